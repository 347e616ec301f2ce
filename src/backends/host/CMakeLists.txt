rb_layer(host axis_reducer.cpp batch_reducer.cpp compensated.cpp device.cpp exact.cpp gather.cpp
  isa.cpp layout.cpp long_accumulator.cpp partials.cpp plain_first.cpp reader.cpp scalar_loop.cpp
  segment_reducer.cpp threaded_strategy.cpp tuned.cpp walker.cpp)
target_link_libraries(rb_host PUBLIC rb_core PRIVATE rb_jit)
# These loops take the short ends of an input, where vectorising them would only slow the build.
set_source_files_properties(scalar_loop.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(REDUCEBENCH_OPTIONAL)
  find_package(hwy 1.0.3 CONFIG QUIET)
endif()
if(hwy_FOUND)
  set(lanes simd/certified_lanes.cpp simd/partial_lanes.cpp simd/rounded_lanes.cpp
    simd/unrounded_lanes.cpp)
  target_sources(rb_host PRIVATE simd/highway.cpp ${lanes})
  set_source_files_properties(simd/highway.cpp ${lanes} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # They are vectorised and unrolled by hand, so more would only slow the build.
  set_source_files_properties(${lanes} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  target_link_libraries(rb_host PRIVATE hwy::hwy)
else()
  message(STATUS "No Highway (libhwy-dev): the host back end runs portable loops")
  target_sources(rb_host PRIVATE simd/absent.cpp)
endif()
set_target_properties(rb_host PROPERTIES HAS_HIGHWAY "${hwy_FOUND}")
