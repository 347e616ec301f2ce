find_package(GTest REQUIRED)

# rb_test(NAME SOURCES... LIBRARIES...) builds and registers the GoogleTest program NAME_test.
function(rb_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising test bodies would take longer than running them.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES LABELS cpp)
endfunction()

# rb_pytest(NAME PATH [VARIABLE=VALUE...]) registers a file or folder of Python tests.
function(rb_pytest name path)
  add_test(NAME ${name} COMMAND ${REDUCEBENCH_PYTHON} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}" LABELS python)
endfunction()

# rb_package_test(NAME PATH) does the same for tests that import the package, if it is built.
function(rb_package_test name path)
  if(NOT REDUCEBENCH_PYTHON_PACKAGE)
    return()
  endif()
  set(REDUCEBENCH_PYTHON ${Python_EXECUTABLE})
  rb_pytest(${name} ${path} PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/scripts
    PYTHONDONTWRITEBYTECODE=1 ${ARGN})
endfunction()

rb_pytest(python_tools python)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
