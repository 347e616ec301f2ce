add_library(rb_peer_trial STATIC trial.cpp)
target_link_libraries(rb_peer_trial PUBLIC rb_core PRIVATE rb_data rb_oracle GTest::gtest)
target_compile_options(rb_peer_trial PRIVATE -O0)

rb_test(opencl_peers SOURCES opencl_peers_test.cpp LIBRARIES rb_opencl_peers rb_opencl rb_peer_trial)
rb_test(cuda_peers SOURCES cuda_peers_test.cpp LIBRARIES rb_cuda_peers rb_cuda rb_peer_trial)
