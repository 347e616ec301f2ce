rb_layer(catalogue catalogue.cpp host_probe.cpp)
target_link_libraries(rb_catalogue PUBLIC rb_api rb_user_code
  PRIVATE rb_cuda_peers rb_host_peers rb_opencl_peers)
