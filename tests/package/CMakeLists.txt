rb_package_test(package . BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND})
