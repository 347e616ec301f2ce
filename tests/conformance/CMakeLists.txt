rb_test(conformance
  SOURCES device_checks_test.cpp history_test.cpp LIBRARIES rb_conformance rb_opencl rb_cuda)
target_compile_definitions(conformance_test PRIVATE RB_HAS_CUDA=$<BOOL:${RB_HAS_CUDA}>)
