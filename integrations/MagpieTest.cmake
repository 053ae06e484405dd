# CTest tests for a 3DS homebrew project. Call enable_testing() in the top CMakeLists.txt.
#
# magpie_add_snapshot_test(NAME name SUITE folder PROGRAM file.3dsx [DEPENDS target...])
#   Runs the program, and compares its screens with the snapshots in the folder. The target `name-update` builds
#   DEPENDS, and stores the screens as the snapshots.
#
# magpie_add_exec_test(NAME name PROGRAM file.3dsx [ARGUMENTS argument...])
#   Runs the program until it exits, and passes if its status is 0.
#
# A relative SUITE is in the source folder, and a relative PROGRAM in the build folder.
include_guard(GLOBAL)

# Magpie runs on the computer that builds, not on the one that the toolchain targets.
find_program(MAGPIE_EXECUTABLE magpie NO_CMAKE_FIND_ROOT_PATH DOC "The magpie command")

# Without Magpie the project still builds, and the tests fail for want of the command.
if(NOT MAGPIE_EXECUTABLE)
  message(STATUS "magpie was not found: set MAGPIE_EXECUTABLE to run its tests")
endif()

# Stops with a message unless the caller parsed each of these keywords into arg_KEYWORD, and nothing else.
function(_magpie_require caller)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller} does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword IN LISTS ARGN)
    if(NOT DEFINED arg_${keyword})
      message(FATAL_ERROR "${caller} needs ${keyword}")
    endif()
  endforeach()
endfunction()

function(magpie_add_snapshot_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SUITE;PROGRAM" "DEPENDS")
  _magpie_require(magpie_add_snapshot_test NAME SUITE PROGRAM)
  get_filename_component(suite "${arg_SUITE}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(command "${MAGPIE_EXECUTABLE}" test "${suite}" --program "${arg_PROGRAM}")

  add_test(NAME "${arg_NAME}" COMMAND ${command} --page "${arg_NAME}-failures.html")
  add_custom_target("${arg_NAME}-update" COMMAND ${command} --update VERBATIM)
  if(arg_DEPENDS)
    add_dependencies("${arg_NAME}-update" ${arg_DEPENDS})
  endif()
endfunction()

function(magpie_add_exec_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;PROGRAM" "ARGUMENTS")
  _magpie_require(magpie_add_exec_test NAME PROGRAM)
  add_test(NAME "${arg_NAME}" COMMAND "${MAGPIE_EXECUTABLE}" exec "${arg_PROGRAM}" ${arg_ARGUMENTS})
endfunction()
