foreach(folder IN ITEMS core jit backends api)
  add_subdirectory(${folder})
endforeach()

# The library that is installed. The suite links the same objects statically, because it also uses
# the internal headers.
add_library(reducebench_library SHARED $<TARGET_OBJECTS:rb_api>)
add_library(reducebench::reducebench ALIAS reducebench_library)
target_link_libraries(reducebench_library PRIVATE rb_api)
target_include_directories(reducebench_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(reducebench_library INTERFACE cxx_std_20)
# It is never unloaded, because its threads never end.
target_link_options(reducebench_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(reducebench_library PROPERTIES
  OUTPUT_NAME reducebench EXPORT_NAME reducebench VERSION ${PROJECT_VERSION} SOVERSION 0)
