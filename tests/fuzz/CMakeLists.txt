option(REDUCEBENCH_FUZZ "Build fuzz_input with libFuzzer; needs clang and REDUCEBENCH_SANITIZE" OFF)

add_executable(fuzz_input fuzz_input.cpp)
target_link_libraries(fuzz_input PRIVATE rb_inputs)
if(REDUCEBENCH_FUZZ)
  target_compile_options(rb_inputs PRIVATE -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
  target_link_options(fuzz_input PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz_input PRIVATE replay.cpp)
endif()

file(GLOB corpus CONFIGURE_DEPENDS corpus/*)
add_test(NAME fuzz_corpus COMMAND fuzz_input ${corpus})
