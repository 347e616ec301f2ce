cmake_minimum_required(VERSION 3.22)
project(examples LANGUAGES CXX)

find_package(reducebench REQUIRED)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE reducebench::reducebench)

add_executable(outputs outputs.cpp)
target_link_libraries(outputs PRIVATE reducebench::reducebench)

# find_package(MPI) fails outright where MPI's commands are installed without its headers.
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_search_module(MPI IMPORTED_TARGET ompi-c mpich)
endif()
if(MPI_FOUND)
  add_executable(mpi mpi.cpp)
  target_link_libraries(mpi PRIVATE reducebench::reducebench PkgConfig::MPI)
endif()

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
