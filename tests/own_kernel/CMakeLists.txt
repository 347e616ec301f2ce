rb_test(search SOURCES search_test.cpp LIBRARIES rb_suite)

if(RB_HAS_CUDA)
  rb_test(plain_cuda SOURCES plain_cuda_test.cpp LIBRARIES rb_cuda)
  target_compile_definitions(plain_cuda_test PRIVATE
    RB_EXAMPLES="${PROJECT_SOURCE_DIR}/kernels/examples")
endif()

foreach(topic IN ITEMS loading mistakes tune export)
  rb_pytest(own_kernel_${topic} test_${topic}.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
endforeach()
