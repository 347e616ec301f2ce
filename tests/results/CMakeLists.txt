rb_test(results SOURCES winner_test.cpp LIBRARIES rb_results)
