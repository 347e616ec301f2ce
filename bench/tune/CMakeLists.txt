rb_cold_layer(tune search.cpp tasks.cpp tuner.cpp tuning_file.cpp)
target_link_libraries(rb_tune PUBLIC rb_select)
