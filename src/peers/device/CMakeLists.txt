rb_layer(device_peer outbox_reducer.cpp)
target_link_libraries(rb_device_peer PUBLIC rb_jit)
