rb_layer(oracle
  arrangement.cpp envelope.cpp float_sum_oracle.cpp integer_oracle.cpp logsumexp_oracle.cpp mantissa_pattern.cpp
  marker_pattern.cpp output_trials.cpp outputs_judge.cpp partition.cpp pattern.cpp
  selecting_oracle.cpp special_inputs.cpp total_pattern.cpp truths.cpp verdict.cpp
  winner_design.cpp winner_pattern.cpp)
target_link_libraries(rb_oracle PUBLIC rb_inputs)
