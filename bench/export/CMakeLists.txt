rb_cold_layer(export exporter.cpp launcher.cpp strategy_launcher.cpp tidy.cpp user_launcher.cpp)
target_link_libraries(rb_export PUBLIC rb_catalogue)
