rb_test(measure SOURCES harness_test.cpp outputs_test.cpp LIBRARIES rb_measure rb_worker)

if(RB_HAS_CUDA)
  add_library(fake_nvml SHARED fake_nvml.cpp)
  set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
  rb_test(throttling SOURCES throttling_test.cpp LIBRARIES rb_cuda ${CMAKE_DL_LIBS})
  add_dependencies(throttling_test fake_nvml)
  target_compile_definitions(throttling_test PRIVATE FAKE_NVML="$<TARGET_FILE:fake_nvml>")
endif()
