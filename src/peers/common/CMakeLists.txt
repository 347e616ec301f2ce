rb_layer(peer_common absence.cpp outbox_reducer.cpp)
target_link_libraries(rb_peer_common PUBLIC rb_jit)
