rb_test(peers SOURCES cuda_peers_test.cpp opencl_peers_test.cpp outputs_test.cpp trial.cpp
  LIBRARIES rb_measure)
