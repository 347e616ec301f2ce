rb_layer(catalogue catalogue.cpp read_probe.cpp)
target_link_libraries(rb_catalogue PUBLIC rb_api rb_functions rb_user_code rb_peers)
