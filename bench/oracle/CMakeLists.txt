rb_layer(oracle
  float_sum_oracle.cpp integer_oracle.cpp mantissa_pattern.cpp natural.cpp pattern.cpp
  selecting_oracle.cpp special_inputs.cpp total_pattern.cpp verdict.cpp winner_pattern.cpp)
target_link_libraries(rb_oracle PUBLIC rb_inputs)
