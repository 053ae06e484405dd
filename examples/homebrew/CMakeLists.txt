cmake_minimum_required(VERSION 3.16)
set(MAGPIE_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A checkout of Magpie")

# This part stands for a project's own rules, such as those of devkitPro's toolchain file.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(bricks C ASM)

set(runtime "${MAGPIE_SOURCE}/fixtures/programs/source/runtime")
file(GLOB runtime_sources "${runtime}/*.c" "${runtime}/*.S")
include_directories("${runtime}")
add_compile_options(-march=armv6k -mfloat-abi=hard -mfpu=vfp -O2 -std=gnu2x -ffreestanding -fno-math-errno)
add_link_options(-nostdlib LINKER:--nmagic,--emit-relocs -T "${runtime}/program.ld")
add_library(runtime OBJECT ${runtime_sources})

foreach(program game unit)
  add_executable(${program} source/${program}.c $<TARGET_OBJECTS:runtime>)
  add_custom_command(TARGET ${program} POST_BUILD VERBATIM
    COMMAND python3 "${MAGPIE_SOURCE}/fixtures/programs/pack.py" $<TARGET_FILE:${program}> ${program}.3dsx)
endforeach()

# These lines are all that a project adds.
enable_testing()
include("${MAGPIE_SOURCE}/integrations/MagpieTest.cmake")
magpie_add_snapshot_test(NAME screens SUITE tests PROGRAM game.3dsx DEPENDS game)
magpie_add_exec_test(NAME rules PROGRAM unit.3dsx)
