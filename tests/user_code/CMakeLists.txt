rb_test(search SOURCES search_test.cpp LIBRARIES rb_tune)

if(RB_HAS_CUDA)
  rb_test(cuda_signature SOURCES cuda_signature_test.cpp LIBRARIES rb_user_code)
  target_compile_definitions(cuda_signature_test PRIVATE
    RB_EXAMPLES="${PROJECT_SOURCE_DIR}/kernels/examples")
  rb_test(cuda_export SOURCES cuda_export_test.cpp LIBRARIES rb_export)
  target_compile_definitions(cuda_export_test PRIVATE
    RB_EXAMPLES="${PROJECT_SOURCE_DIR}/kernels/examples" RB_NVCC="${CMAKE_CUDA_COMPILER}")
endif()

foreach(topic IN ITEMS conventions corpus loading matrix mistakes tune export tutorial)
  rb_pytest(user_code_${topic} test_${topic}.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
endforeach()
