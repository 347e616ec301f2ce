rb_test(inputs SOURCES cancelling_test.cpp generator_test.cpp input_file_test.cpp text_file_test.cpp
  LIBRARIES rb_inputs rb_oracle)

add_executable(print_input print_input.cpp)
target_link_libraries(print_input PRIVATE rb_inputs)

rb_pytest(inputs_against_numpy test_against_numpy.py PRINT_INPUT=$<TARGET_FILE:print_input>)
