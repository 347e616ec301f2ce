rb_layer(opencl amd_topology.cpp api.cpp opencl_device.cpp opencl_program.cpp survey.cpp)
target_link_libraries(rb_opencl PUBLIC rb_jit OpenCL::OpenCL)
target_compile_definitions(rb_opencl PUBLIC
  CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_TARGET_OPENCL_VERSION=120)
