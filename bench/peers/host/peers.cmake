if(REDUCEBENCH_OPTIONAL)
  find_package(TBB 2021 CONFIG QUIET)
  find_package(OpenBLAS CONFIG QUIET)
endif()

target_sources(rb_peers PRIVATE host/openblas.cpp host/standard_library.cpp)
target_compile_definitions(rb_peers PRIVATE
  RB_OPENBLAS_VERSION="${OpenBLAS_VERSION}" RB_TBB_VERSION="${TBB_VERSION}")

add_library(rb_parallel_algorithms INTERFACE)
if(TBB_FOUND)
  target_link_libraries(rb_parallel_algorithms INTERFACE TBB::tbb)
  target_compile_definitions(rb_parallel_algorithms INTERFACE TBB_VERSION_TEXT="${TBB_VERSION}")
endif()
target_link_libraries(rb_peers PRIVATE rb_parallel_algorithms)

# rb_standard_calls(NAME FLAGS...) compiles the standard algorithms as the function NAME_call.
# par_unseq vectorises only under -fopenmp-simd, and a user's build may fuse multiply-adds.
function(rb_standard_calls name)
  add_library(rb_${name}_calls OBJECT host/standard_calls.cpp)
  target_include_directories(rb_${name}_calls PRIVATE ${PROJECT_BINARY_DIR}/layers/peers)
  target_link_libraries(rb_${name}_calls PRIVATE rb_core rb_parallel_algorithms)
  target_compile_definitions(rb_${name}_calls PRIVATE STANDARD_CALL=${name}_call)
  target_compile_options(rb_${name}_calls PRIVATE -fopenmp-simd ${ARGN})
  # Clang warns of each loop in the standard library that a sanitizer keeps scalar.
  target_compile_options(rb_${name}_calls PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  target_sources(rb_peers PRIVATE $<TARGET_OBJECTS:rb_${name}_calls>)
endfunction()
set_source_files_properties(host/standard_calls.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The baseline comes first: of an inline function that all three share, the linker keeps the first.
rb_standard_calls(baseline)
get_target_property(has_highway rb_host HAS_HIGHWAY)
if(has_highway AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mf16c)
  rb_standard_calls(avx2 ${avx2})
  rb_standard_calls(avx512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
  target_compile_definitions(rb_peers PRIVATE HAS_X86_CALLS)
endif()
