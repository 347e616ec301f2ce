rb_extension(_suite module.cpp python_interpreter.cpp)
target_link_libraries(_suite PRIVATE rb_cli)
