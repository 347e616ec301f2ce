rb_test(search SOURCES search_test.cpp LIBRARIES rb_tune)

if(RB_HAS_CUDA)
  rb_test(cuda_signature SOURCES cuda_signature_test.cpp LIBRARIES rb_user_code)
  target_compile_definitions(cuda_signature_test PRIVATE
    RB_EXAMPLES="${PROJECT_SOURCE_DIR}/kernels/examples")
endif()

foreach(topic IN ITEMS corpus loading mistakes tune export)
  rb_pytest(user_code_${topic} test_${topic}.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
endforeach()
