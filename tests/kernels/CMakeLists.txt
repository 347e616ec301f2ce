rb_test(kernels
  SOURCES broken_kernels_test.cpp outputs_test.cpp property_test.cpp rig.cpp shipped_faults_test.cpp
  LIBRARIES rb_measure rb_worker)

# A group larger than the device's limit is one of the shipped faults.
add_test(NAME kernels_in_small_groups
  COMMAND kernels_test --gtest_filter=*TailOfALaterPass/opencl)
set_tests_properties(kernels_in_small_groups PROPERTIES ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=16)

if(RB_HAS_CUDA)
  rb_test(cuda_compile SOURCES cuda_compile_test.cpp LIBRARIES rb_cuda rb_export)
endif()

rb_pytest(exact_fractions test_exact_fractions.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
rb_pytest(under_oclgrind test_under_oclgrind.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
rb_pytest(vector_exp test_vector_exp.py REDUCEBENCH=$<TARGET_FILE:reducebench>)
