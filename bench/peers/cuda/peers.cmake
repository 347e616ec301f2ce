set(REDUCEBENCH_CCCL_DIR "" CACHE PATH "CCCL to use in place of the CUDA toolkit's own")

set(how_to_get_cub "install the CUDA toolkit and rebuild")
if(REDUCEBENCH_OPTIONAL AND RB_HAS_CUDA_TOOLKIT)
  find_package(CUDAToolkit REQUIRED QUIET)
  # Only the header: the library is loaded when a case needs it.
  find_path(cublas_include_dir cublas_v2.h HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_CACHE)
  include(cuda/cub.cmake)
endif()

if(cublas_include_dir)
  target_sources(rb_peers PRIVATE cuda/cublas.cpp)
  target_include_directories(rb_peers SYSTEM PRIVATE ${cublas_include_dir})
endif()

if(cub_version)
  message(STATUS "CUB: ${cub_version}, for ${CMAKE_CUDA_ARCHITECTURES}")
  # CMake before 3.25.2 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  add_library(rb_cub_routines OBJECT cuda/cub_default.cu cuda/cub_segmented.cu)
  set_target_properties(rb_cub_routines PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_definitions(rb_cub_routines PRIVATE CCCL_DISABLE_NVTX)
  target_include_directories(rb_cub_routines PRIVATE
    ${PROJECT_SOURCE_DIR}/src/include ${PROJECT_BINARY_DIR}/layers/core
    ${PROJECT_BINARY_DIR}/layers/peers)
  if(REDUCEBENCH_CCCL_DIR)
    target_include_directories(rb_cub_routines PRIVATE ${cub_include_dir})
  endif()
  if(cub_version VERSION_GREATER_EQUAL 3.2)
    set(has_cub_modes ON)
    target_sources(rb_cub_routines PRIVATE cuda/cub_modes.cu)
  endif()
  target_sources(rb_peers PRIVATE cuda/cub.cpp cuda/cub_segments.cpp $<TARGET_OBJECTS:rb_cub_routines>)
  # It was made before they were chosen, and the generator of Makefiles asks for them.
  set_target_properties(rb_peers PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
  set_source_files_properties(cuda/cub.cpp cuda/cub_segments.cpp PROPERTIES
    COMPILE_DEFINITIONS RB_CUB_ARCHITECTURES="${architectures}")
  # The static runtime looks for the driver at its first call, so the program starts without one.
  target_link_libraries(rb_peers PRIVATE CUDA::cudart_static)
endif()

target_compile_definitions(rb_peers PRIVATE
  RB_HAS_CUBLAS=$<BOOL:${cublas_include_dir}> RB_HAS_CUB=$<BOOL:${cub_version}>
  RB_HAS_CUB_MODES=$<BOOL:${has_cub_modes}> RB_CUB_VERSION="${cub_version}"
  "RB_HOW_TO_GET_CUB=\"${how_to_get_cub}\"")
