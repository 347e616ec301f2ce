include(generate.cmake)
rb_embed_kernels(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
rb_instantiate_operators(${CMAKE_CURRENT_BINARY_DIR}/generated/scalar_operators.inc)

rb_layer(jit
  expression.cpp host_fold.cpp kernel_device.cpp kernel_file.cpp kernel_strategy.cpp
  launch_plan.cpp plan_reducer.cpp preprocessor.cpp source_text.cpp
  plain/arguments.cpp plain/device.cpp plain/reducer.cpp plain/strategy.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_include_directories(rb_jit SYSTEM PUBLIC
  ${PROJECT_SOURCE_DIR}/kernels ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(rb_jit PUBLIC rb_core)
