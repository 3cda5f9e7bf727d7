cmake_minimum_required(VERSION 3.18)
project(peep VERSION 0.1.0 LANGUAGES C)

option(PEEP_SANITIZE "Build with ASan and UBSan" OFF)
option(PEEP_FUZZERS "Build libFuzzer programs for the readers; needs clang" OFF)
option(PEEP_WERROR "Treat warnings as errors" OFF)
include(CTest)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Assertions guard the verifier, so the default build keeps them.
if(PEEP_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g1)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    $<$<BOOL:${PEEP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE PEEP_VERSION="${PROJECT_VERSION}")

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET z3 gmp mpfr sqlite3 jansson)

# A cached verdict's key covers these folders. tests/layers.py checks that the verifier uses no other.
set(verifier_folders support ir interp smt verify)
foreach(folder ${verifier_folders})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.[ch] ${folder}/*.def)
  list(APPEND verifier_files ${files})
endforeach()
file(GLOB_RECURSE other_files CONFIGURE_DEPENDS
     rule/*.c apply/*.c combine/*.c learn/*.c fuzz/*.c tools/*.c)
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS combine/builtin/*.rules)
file(GLOB_RECURSE combine_files CONFIGURE_DEPENDS apply/*.c combine/*.c)
file(GLOB mains CONFIGURE_DEPENDS tools/peep*.c)
list(FILTER other_files EXCLUDE REGEX "/tools/(peep[^/]*|library.c|sketch_rules.c)$")

function(generate name script)
  set(script ${PROJECT_SOURCE_DIR}/cmake/${script}.cmake)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${script} ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${name}.c -DROOT=${PROJECT_SOURCE_DIR} -DNAME=${name}
            "-DFILES=${ARGN}" -P ${script})
endfunction()
generate(verifier_hash verifier_hash ${verifier_files})
generate(builtin_rule_sources embed ${rule_files})
generate(combine_names names ${combine_files})
generate(prelude_sources embed ${PROJECT_SOURCE_DIR}/rule/prelude.rules)

# What it takes to read rules is apart, since a program made of it sketches the built-in ones.
set(core_files ${verifier_files} ${other_files})
file(GLOB base_files CONFIGURE_DEPENDS support/*.c ir/*.c ir/*/*.c rule/*.c rule/alive/*.c
     combine/match/sketch.c)
list(REMOVE_ITEM core_files ${base_files})
add_library(peep_base STATIC ${base_files} builtin_rule_sources.c prelude_sources.c)
target_include_directories(peep_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(peep_base PUBLIC PkgConfig::DEPS m)
add_executable(sketch_rules tools/sketch_rules.c)
target_link_libraries(sketch_rules peep_base)
set_target_properties(sketch_rules PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(OUTPUT builtin_sketches.c COMMAND sketch_rules builtin_sketches.c
                   DEPENDS sketch_rules)

add_library(peep_core STATIC ${core_files} verifier_hash.c combine_names.c builtin_sketches.c)
# Neither changes a result, and without them the loops over floats are not vectorized.
set_source_files_properties(smt/term/rows.c smt/bits/enumerate.c
                            PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
target_link_libraries(peep_core PUBLIC peep_base)

foreach(main ${mains})
  get_filename_component(tool ${main} NAME_WE)
  add_executable(${tool} ${main})
  target_link_libraries(${tool} peep_core)
  list(APPEND tools ${tool})
endforeach()

# Optimizing at link time takes a tenth off peepopt's time. The other programs do without, to build
# quickly.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT PEEP_SANITIZE AND NOT CMAKE_BUILD_TYPE)
  # GCC's own memset, a `rep stos`, takes longer to start than the library's takes to finish.
  foreach(library peep_base peep_core)
    target_compile_options(${library} PRIVATE -flto -ffat-lto-objects -fno-builtin-memset)
  endforeach()
  target_link_options(peep_base INTERFACE
                      $<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,peepopt>,-flto=auto,-fno-lto>)
endif()

# The library exports include/peep.h and nothing else.
add_library(peep SHARED tools/library.c)
target_link_libraries(peep PRIVATE peep_core)
set_target_properties(peep PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(peep PRIVATE $<$<NOT:$<BOOL:${PEEP_SANITIZE}>>:LINKER:--no-undefined>)
target_include_directories(peep INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

add_custom_target(tools DEPENDS ${tools} peep)
include(packaging/install.cmake)

if(PEEP_FUZZERS)
  add_subdirectory(tests/fuzzers)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
