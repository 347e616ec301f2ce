rb_cold_layer(conformance
  atomic_checks.cpp barrier_loops.cpp basic_checks.cpp history.cpp)
target_link_libraries(rb_conformance PUBLIC rb_cases)
