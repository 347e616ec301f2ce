rb_test(host
  SOURCES bench.cpp device_test.cpp exact_test.cpp peers_test.cpp strategies_test.cpp sweep_test.cpp
    tuned_test.cpp
  LIBRARIES rb_host rb_host_peers rb_data rb_oracle)
# With more threads than CPUs, one that spins keeps the others waiting.
set_tests_properties(host PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
