# Each NAME_test.c is a cmocka program. The other sources here are helpers that all may use.
# Tests run in the project's root, and find the tools through PEEP_BIN.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE helpers CONFIGURE_DEPENDS *.c)
set(programs ${helpers})
list(FILTER programs INCLUDE REGEX "_test\\.c$")
list(FILTER helpers EXCLUDE REGEX "_test\\.c$|/tests/fuzzers/")

add_library(test_helpers STATIC ${helpers})
target_link_libraries(test_helpers PUBLIC peep_core PkgConfig::CMOCKA)

foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(${name} ${program})
  target_link_libraries(${name} test_helpers)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # With ASan's usual 256 MiB, a test spends a sixth of its time in faulting pages in.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "PEEP_BIN=${PROJECT_BINARY_DIR}/bin;ASAN_OPTIONS=quarantine_size_mb=32")
endforeach()
target_link_libraries(library_test peep)
# The longest go first, so that they do not run alone at the end.
set_tests_properties(install_test peepfuzz_test pairs_test induction_test PROPERTIES COST 1000)

# For the warnings and the linter; tests/fuzzers/ builds the programs.
add_library(fuzzed_readers OBJECT fuzzers/readers.c)
target_link_libraries(fuzzed_readers peep_core)

# The tests build the example against an installed copy; this is for the warnings and the linter.
add_executable(example ../examples/optimize.c)
target_link_libraries(example peep)
set_target_properties(example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
