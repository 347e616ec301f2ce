rb_layer(core half.cpp machine.cpp problem.cpp source.cpp text.cpp value.cpp)
target_link_libraries(rb_core PUBLIC fmt::fmt)
