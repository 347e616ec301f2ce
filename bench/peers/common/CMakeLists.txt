rb_cold_layer(peer_common peers.cpp)
target_link_libraries(rb_peer_common PUBLIC rb_cases)
