#[[
magpie_add_host_library(<name> LIBCTRU <folder> CITRO3D <folder>)

Adds the static library <name>: the GPU code of libctru and all of citro3d, compiled for this PC from checkouts of
their sources, over Magpie's host layer. A program that links it gets their headers and the flags that they need.
The project must enable C and CXX.
#]]
function(magpie_add_host_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBCTRU;CITRO3D" "")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_LIBCTRU OR NOT arg_CITRO3D)
    message(FATAL_ERROR "usage: magpie_add_host_library(<name> LIBCTRU <folder> CITRO3D <folder>)")
  endif()
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "C" IN_LIST languages OR NOT "CXX" IN_LIST languages)
    message(FATAL_ERROR "magpie_add_host_library: libctru is written in C and C++, so enable both in project()")
  endif()

  get_filename_component(libctru "${arg_LIBCTRU}" ABSOLUTE)
  get_filename_component(citro3d "${arg_CITRO3D}" ABSOLUTE)
  # libctru's repository keeps the library in a folder of the same name.
  if(EXISTS "${libctru}/libctru/source")
    string(APPEND libctru "/libctru")
  endif()
  foreach(source IN ITEMS "${libctru}/source/gfx.c" "${citro3d}/source/renderqueue.c")
    if(NOT EXISTS "${source}")
      message(FATAL_ERROR "magpie_add_host_library: ${source} is missing. "
        "Give checkouts of libctru and citro3d: devkitPro's packages have only their headers.")
    endif()
  endforeach()

  file(GLOB libctru_sources
    "${libctru}/source/gfx.c"
    "${libctru}/source/gpu/*.c"
    "${libctru}/source/util/decompress/*.c"
    "${libctru}/source/util/rbtree/*.c"
    "${libctru}/source/allocator/*.cpp")
  file(GLOB_RECURSE citro3d_sources "${citro3d}/source/*.c")

  add_library(${name} STATIC ${libctru_sources} ${citro3d_sources})
  target_include_directories(${name} SYSTEM PUBLIC
    "${libctru}/include" "${citro3d}/include" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include")
  target_compile_definitions(${name} PUBLIC __3DS__ PRIVATE CITRO3D_BUILD)
  # The first two options are the console's own. The libraries cast pointers to 32 bits, which is sound because the
  # linear heap and VRAM lie at their addresses on a console. They also shift into the sign bit throughout, and the
  # reports of that would bury the program's own.
  target_compile_options(${name}
    PUBLIC -fshort-enums -funsigned-char
      "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpermissive>"
      "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fms-extensions>"
    PRIVATE -w -fno-sanitize=undefined)
  # A position-independent executable leaves those addresses free.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON INTERFACE_POSITION_INDEPENDENT_CODE ON)
  target_link_options(${name} INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-pie>")
  target_link_libraries(${name} PUBLIC Magpie::magpie-host m)
endfunction()
