find_package(CLI11 2.1 REQUIRED)

add_executable(reducebench
  check.cpp devices.cpp export.cpp flags.cpp list.cpp main.cpp options.cpp run.cpp session.cpp
  tune.cpp
  console/answers.cpp console/cells.cpp console/checks.cpp console/findings.cpp console/output.cpp
  console/progress.cpp console/timings.cpp)
target_include_directories(reducebench PRIVATE .)
target_link_libraries(reducebench PRIVATE rb_suite CLI11::CLI11)
set_target_properties(reducebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(reducebench PRIVATE $<$<CONFIG:Release>:-O0>)
