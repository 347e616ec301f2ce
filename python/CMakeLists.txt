# The Python package. The build leaves one that can be imported in its folder `python`; the install
# component `wheel` is what a wheel holds beside the Python files.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/reducebench)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/reducebench ${package}/bin/reducebench SYMBOLIC)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} reducebench/*)
list(REMOVE_ITEM sources reducebench/__pycache__)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()

set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)

# rb_bundle(TARGET FOLDER PATH) puts a binary in the wheel. PATH leads from it to the libraries that
# it needs, and as an RPATH, unlike a RUNPATH, it also serves those that they need.
function(rb_bundle target folder path)
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH $ORIGIN/${path})
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET bundled DESTINATION ${folder} ${in_wheel})
endfunction()

# rb_extension(NAME SOURCES...) makes the module reducebench.NAME.
function(rb_extension name)
  nanobind_add_module(${name} STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN reducebench ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  # Its symbols stay its own, and it is never unloaded, because its threads never end.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  rb_bundle(${name} reducebench lib)
endfunction()

rb_extension(_library library/module.cpp)
target_link_libraries(_library PRIVATE rb_api)
add_subdirectory(suite)
rb_bundle(reducebench reducebench/bin ../lib)

# Every Linux has the C and C++ run-time libraries.
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION reducebench/lib ${in_wheel}
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so")
