rb_test(oracle SOURCES pattern_test.cpp verdict_test.cpp LIBRARIES rb_data rb_oracle)

add_executable(print_truth print_truth.cpp)
target_link_libraries(print_truth PRIVATE rb_oracle)

set(REDUCEBENCH_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy and pytest")
add_test(NAME oracle_against_references COMMAND ${REDUCEBENCH_PYTHON} -B -m pytest -q
  -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_against_references.py)
set_tests_properties(oracle_against_references PROPERTIES
  ENVIRONMENT PRINT_TRUTH=$<TARGET_FILE:print_truth>)
