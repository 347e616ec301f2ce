rb_cold_layer(select
  baseline.cpp check_schedule.cpp function_flags.cpp geometries.cpp kernel_flags.cpp pick.cpp
  schedule.cpp workloads.cpp)
target_link_libraries(rb_select PUBLIC rb_results rb_worker)
