rb_test(jit SOURCES launch_plan_test.cpp LIBRARIES rb_jit)
