# These see only what a user does: the public headers and the shared library.
rb_test(api SOURCES device_test.cpp errors_test.cpp host_test.cpp opencl_test.cpp
  LIBRARIES reducebench::reducebench rb_options OpenCL::OpenCL)
target_compile_definitions(api_test PRIVATE CL_TARGET_OPENCL_VERSION=120)

if(RB_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED QUIET)
  target_sources(api_test PRIVATE cuda_test.cpp)
  target_link_libraries(api_test PRIVATE CUDA::cudart_static)
  target_compile_definitions(api_test PRIVATE RB_HAS_CUDA)
endif()

rb_pytest(installed test_installed.py BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
