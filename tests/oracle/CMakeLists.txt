rb_test(oracle SOURCES outputs_test.cpp pattern_test.cpp verdict_test.cpp
  LIBRARIES rb_inputs rb_oracle)

add_executable(print_truth print_truth.cpp)
target_link_libraries(print_truth PRIVATE rb_oracle)

rb_pytest(oracle_against_references test_against_references.py
  PRINT_TRUTH=$<TARGET_FILE:print_truth>)
