rb_cold_layer(export exporter.cpp launcher.cpp tidy.cpp)
target_link_libraries(rb_export PUBLIC rb_catalogue)
