include(generate.cmake)
rb_embed_kernels(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
rb_instantiate_operators(${CMAKE_CURRENT_BINARY_DIR}/generated/scalar_operators.inc)

rb_layer(jit
  expression.cpp kernel_device.cpp kernel_reducer.cpp kernel_strategy.cpp launch_plan.cpp
  partial_kernel.cpp preprocessor.cpp source_text.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(rb_jit SYSTEM PUBLIC
  ${PROJECT_SOURCE_DIR}/kernels ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(rb_jit PUBLIC rb_core)
