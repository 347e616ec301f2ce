cmake_minimum_required(VERSION 3.22)
project(reducebench VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Verified parallel reduction benchmarks for every device")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(REDUCEBENCH_TESTS "Build the tests" OFF)
option(REDUCEBENCH_WERROR "Treat warnings as errors" OFF)
option(REDUCEBENCH_SANITIZE "Build with ASan and UBSan" OFF)
option(REDUCEBENCH_UNITY "Compile each folder as one file, which is several times faster" ON)
option(REDUCEBENCH_OPTIONAL "Use the optional dependencies that are found" ON)
option(REDUCEBENCH_CUDA "Build the CUDA back end if a toolkit is found" ${REDUCEBENCH_OPTIONAL})
option(REDUCEBENCH_PYTHON_PACKAGE "Build the Python package, for Python_EXECUTABLE" OFF)
set(REDUCEBENCH_PYTHON /usr/bin/python3 CACHE FILEPATH
  "The Python of the tests, and of the installed reducebench-report and reducebench-compare")

include(cmake/Layer.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
add_subdirectory(bench)
include(cmake/Install.cmake)
if(REDUCEBENCH_PYTHON_PACKAGE)
  add_subdirectory(python)
endif()

if(REDUCEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
