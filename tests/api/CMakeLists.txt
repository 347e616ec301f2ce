# These see only what a user does: the public headers and the shared library.
rb_test(api SOURCES device_test.cpp errors_test.cpp host_test.cpp opencl_test.cpp partial_test.cpp
  semantics_test.cpp LIBRARIES reducebench::reducebench rb_options OpenCL::OpenCL)
target_compile_definitions(api_test PRIVATE CL_TARGET_OPENCL_VERSION=120
  FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

# test_installed.py builds these. They are named here to tell clang-tidy how they compile.
set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
add_library(users_programs OBJECT EXCLUDE_FROM_ALL
  ${examples}/host.cpp ${examples}/opencl.cpp ${examples}/outputs.cpp
  in_parallel_regions.cpp uses_tuning.cpp)
set_target_properties(users_programs PROPERTIES UNITY_BUILD OFF)
target_link_libraries(users_programs PRIVATE reducebench::reducebench)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_search_module(MPI QUIET IMPORTED_TARGET ompi-c mpich)
endif()
if(MPI_FOUND)
  target_sources(users_programs PRIVATE ${examples}/mpi.cpp)
  target_link_libraries(users_programs PRIVATE PkgConfig::MPI)
endif()

if(RB_HAS_CUDA_TOOLKIT)
  find_package(CUDAToolkit REQUIRED QUIET)
  target_sources(api_test PRIVATE cuda_test.cpp)
  target_link_libraries(api_test PRIVATE CUDA::cudart_static)
  target_compile_definitions(api_test PRIVATE RB_HAS_CUDA)
  target_sources(users_programs PRIVATE ${examples}/cuda.cpp)
  target_link_libraries(users_programs PRIVATE CUDA::cudart_static)
endif()

rb_pytest(installed test_installed.py BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
