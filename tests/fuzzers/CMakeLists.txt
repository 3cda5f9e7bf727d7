# One libFuzzer program for each language: fuzz_llvm, fuzz_mlir and so on.
#
#   CC=clang cmake -B build-fuzz -DPEEP_FUZZERS=ON -DPEEP_SANITIZE=ON
#   cmake --build build-fuzz --target fuzz_llvm
#   mkdir found && build-fuzz/bin/fuzz_llvm found corpus/llvm
target_compile_options(peep_base PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(peep_core PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(peep_base INTERFACE -fsanitize=fuzzer-no-link)
foreach(language LLVM MLIR MIR ALIVE RULES)
  string(TOLOWER fuzz_${language} name)
  add_executable(${name} readers.c)
  target_compile_definitions(${name} PRIVATE FUZZED_LANGUAGE=LANGUAGE_${language})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} peep_core)
endforeach()
