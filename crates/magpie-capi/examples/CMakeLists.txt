cmake_minimum_required(VERSION 3.16)
project(tiles C)

find_package(Magpie 0.2 REQUIRED)

add_executable(tiles tiles.c)
target_link_libraries(tiles PRIVATE Magpie::magpie)

add_executable(tiles-static tiles.c)
target_link_libraries(tiles-static PRIVATE Magpie::magpie-static)
