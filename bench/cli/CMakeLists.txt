find_package(CLI11 2.1 REQUIRED)

rb_layer(cli
  check.cpp console/answers.cpp console/cells.cpp console/checks.cpp console/findings.cpp
  console/output.cpp console/progress.cpp console/timings.cpp console/winners.cpp devices.cpp
  export.cpp flags.cpp kernel_advice.cpp list.cpp options.cpp run.cpp session.cpp tune.cpp
  kernel_inference.cpp user_function_flags.cpp user_kernel_flags.cpp)
target_link_libraries(rb_cli PUBLIC rb_export rb_tune PRIVATE CLI11::CLI11)
target_compile_options(rb_cli PRIVATE $<$<CONFIG:Release>:-O0>)

add_executable(reducebench main.cpp)
target_link_libraries(reducebench PRIVATE rb_cli)
add_dependencies(reducebench reducebench_library)  # they are installed together
set_target_properties(reducebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
