include(generate.cmake)
rb_embed_kernels(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
rb_instantiate_operators(${CMAKE_CURRENT_BINARY_DIR}/generated/scalar_operators.inc)

rb_layer(jit
  expression.cpp host_fold.cpp kernel_device.cpp kernel_file.cpp kernel_strategy.cpp
  launch_plan.cpp plain_arguments.cpp plain_device.cpp plain_reducer.cpp plain_strategy.cpp
  preprocessor.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_include_directories(rb_jit SYSTEM PUBLIC
  ${PROJECT_SOURCE_DIR}/kernels ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(rb_jit PUBLIC rb_core)
