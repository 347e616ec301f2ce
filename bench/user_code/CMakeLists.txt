rb_cold_layer(user_code
  argument_lists.cpp arguments.cpp conventions.cpp kernel_source.cpp matrix.cpp opencl_signature.cpp
  partials.cpp signature.cpp user_reducer.cpp user_strategy.cpp)
target_link_libraries(rb_user_code PUBLIC rb_cases PRIVATE rb_cuda rb_opencl)
if(RB_HAS_CUDA)
  target_sources(rb_user_code PRIVATE cuda_signature.cpp nvcc.cpp)
  target_compile_definitions(rb_user_code PRIVATE RB_HAS_CUDA)
endif()
