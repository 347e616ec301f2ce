rb_test(core SOURCES core_test.cpp machine_test.cpp thread_pool_test.cpp LIBRARIES rb_core)
