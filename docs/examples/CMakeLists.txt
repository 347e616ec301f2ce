cmake_minimum_required(VERSION 3.22)
project(examples LANGUAGES CXX)

find_package(reducebench REQUIRED)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE reducebench::reducebench)

add_executable(outputs outputs.cpp)
target_link_libraries(outputs PRIVATE reducebench::reducebench)

find_package(OpenCL)
if(OpenCL_FOUND)
  add_executable(opencl opencl.cpp)
  target_link_libraries(opencl PRIVATE reducebench::reducebench OpenCL::OpenCL)
endif()

find_package(CUDAToolkit)
if(CUDAToolkit_FOUND)
  add_executable(cuda cuda.cpp)
  target_link_libraries(cuda PRIVATE reducebench::reducebench CUDA::cudart_static)
endif()
