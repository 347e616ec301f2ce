if(REDUCEBENCH_CUDA)
  find_package(CUDAToolkit 11.2 QUIET)
endif()

if(REDUCEBENCH_CUDA AND CUDAToolkit_FOUND AND TARGET CUDA::nvrtc)
  message(STATUS "CUDA back end: toolkit ${CUDAToolkit_VERSION}")
  rb_layer(cuda
    cuda_buffer.cpp cuda_device.cpp cuda_program.cpp driver.cpp nvrtc_compiler.cpp
    plain_compiler.cpp shared_library.cpp survey.cpp throttling.cpp)
  # Only the headers: the libraries are loaded at run time, so the program starts without them.
  target_include_directories(rb_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(rb_cuda PRIVATE ${CMAKE_DL_LIBS})
  set(nvrtc_version ${CUDAToolkit_VERSION_MAJOR})
  if(nvrtc_version EQUAL 11)
    set(nvrtc_version 11.2)
  endif()
  list(GET CUDAToolkit_INCLUDE_DIRS 0 include_dir)
  target_compile_definitions(rb_cuda PRIVATE RB_CUDA_INCLUDE_DIR="${include_dir}"
    RB_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}" RB_NVRTC_FILE="libnvrtc.so.${nvrtc_version}")
  set(RB_HAS_CUDA ON CACHE INTERNAL "")
else()
  message(STATUS "CUDA back end: not built")
  rb_layer(cuda not_built.cpp)
  set(RB_HAS_CUDA OFF CACHE INTERNAL "")
endif()
target_link_libraries(rb_cuda PUBLIC rb_jit)
