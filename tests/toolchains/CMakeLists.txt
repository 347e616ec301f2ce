# Only the stage `toolchains` of .ci/run has the compilers that this needs, so it builds and runs it.
if(RB_HAS_CUDA)
  add_executable(other_gpus_test EXCLUDE_FROM_ALL other_gpus_test.cpp)
  target_link_libraries(other_gpus_test PRIVATE rb_api rb_cuda GTest::gtest_main)
endif()
