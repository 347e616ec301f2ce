rb_cold_layer(worker
  channel.cpp interruption.cpp messages.cpp race_detector.cpp runner.cpp serve.cpp
  worker.cpp)
target_link_libraries(rb_worker PUBLIC rb_conformance rb_functions PRIVATE rb_measure)
