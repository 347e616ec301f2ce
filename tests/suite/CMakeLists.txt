rb_test(suite SOURCES lab_test.cpp LIBRARIES rb_suite)
