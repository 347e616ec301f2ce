rb_test(data SOURCES generator_test.cpp input_file_test.cpp text_file_test.cpp
  LIBRARIES rb_data rb_oracle)

add_executable(print_input print_input.cpp)
target_link_libraries(print_input PRIVATE rb_data)

set(REDUCEBENCH_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy and pytest")
add_test(NAME data_against_numpy COMMAND ${REDUCEBENCH_PYTHON} -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/test_against_numpy.py)
set_tests_properties(data_against_numpy PROPERTIES
  ENVIRONMENT PRINT_INPUT=$<TARGET_FILE:print_input>)
