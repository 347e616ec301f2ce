rb_cold_layer(measure
  batch_invariance.cpp budget.cpp ceiling.cpp check_inputs.cpp diagnosis.cpp event_timer.cpp
  harness.cpp input_buffer.cpp outputs.cpp pattern_trials.cpp prepared_case.cpp probes.cpp
  strategy_checks.cpp timing.cpp user_verification.cpp verifier.cpp
  convention_search.cpp)
target_link_libraries(rb_measure PUBLIC rb_catalogue)
