rb_cold_layer(cases axes.cpp case.cpp function.cpp input_cache.cpp input_layout.cpp)
target_link_libraries(rb_cases PUBLIC rb_jit rb_machine rb_oracle)
