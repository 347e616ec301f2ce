set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(rb_version BYPRODUCTS ${version_source} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
    -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    -DTYPE=$<CONFIG> -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake)
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

rb_cold_layer(machine
  fleet.cpp google_benchmark.cpp inventory.cpp load.cpp missing_devices.cpp timing_hazards.cpp
  ${version_source})
target_link_libraries(rb_machine PUBLIC rb_core benchmark::benchmark)
add_dependencies(rb_machine rb_version)
