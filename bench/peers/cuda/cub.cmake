# Sets cub_version and cub_include_dir, and enables CUDA, if CUB can be built. how_to_get_cub says
# what is lacking: for CUB itself or, failing that, for its atomic, reproducible and fixed-size modes.
set(newer_cccl "install CCCL 3.2 or later and rebuild with -DREDUCEBENCH_CCCL_DIR=its folder")

if(REDUCEBENCH_CCCL_DIR)
  get_filename_component(cub_roots ${REDUCEBENCH_CCCL_DIR} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
else()
  set(cub_roots ${CUDAToolkit_INCLUDE_DIRS})
endif()
find_path(cub_include_dir cub/version.cuh
  PATHS ${cub_roots} PATH_SUFFIXES include/cccl include cccl NO_DEFAULT_PATH NO_CACHE)
if(NOT cub_include_dir)
  if(REDUCEBENCH_CCCL_DIR)
    message(FATAL_ERROR "No cub/version.cuh under ${cub_roots}: correct REDUCEBENCH_CCCL_DIR")
  endif()
  set(how_to_get_cub ${newer_cccl})
  return()
endif()

file(STRINGS ${cub_include_dir}/cub/version.cuh definition REGEX "^#define CUB_VERSION [0-9]+")
string(REGEX MATCH "[0-9]+" number "${definition}")
math(EXPR major "${number} / 100000")
math(EXPR minor "${number} / 100 % 1000")
math(EXPR patch "${number} % 100")
if(major LESS 3)
  set(how_to_get_cub ${newer_cccl})
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 20)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  string(REPLACE "." "" capabilities "${capabilities}")
  list(REMOVE_DUPLICATES capabilities)
  # nvcc refuses GPUs that it has dropped or never knew.
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code
    OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(JOIN known "|" known)
  list(FILTER capabilities INCLUDE REGEX "^(${known})$")
  if(failed OR NOT capabilities)
    set(capabilities 75-virtual)  # PTX, which the driver compiles for any GPU since Turing
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${capabilities}" CACHE STRING "GPUs that CUB is compiled for")
endif()

# One trial compilation tells whether nvcc is there and accepts the host compiler.
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE})
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/trial.cu "#include <type_traits>\n__global__ void f() {}\n")
  execute_process(COMMAND ${nvcc} -ccbin ${CMAKE_CUDA_HOST_COMPILER} -std=c++20 -c trial.cu
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(how_to_get_cub
      "install nvcc, name a compiler that it accepts in CMAKE_CUDA_HOST_COMPILER, and rebuild")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")
endif()
if(NOT CMAKE_CUDA_COMPILER_LAUNCHER)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
enable_language(CUDA)
set(cub_version ${major}.${minor}.${patch})
set(how_to_get_cub "this mode is not in CUB ${cub_version}, so ${newer_cccl}")
