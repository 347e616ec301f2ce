rb_cold_layer(results
  benchmark_rows.cpp result_document.cpp result_file.cpp winner.cpp)
target_link_libraries(rb_results PUBLIC rb_catalogue)
