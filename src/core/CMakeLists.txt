rb_layer(core
  geometry.cpp machine.cpp offsets.cpp partial_format.cpp problem.cpp processor.cpp
  text.cpp thread_pool.cpp value.cpp)
target_include_directories(rb_core PUBLIC ${PROJECT_SOURCE_DIR}/src/include)
target_compile_definitions(rb_core PUBLIC RB_VERSION="${PROJECT_VERSION}")
target_link_libraries(rb_core PUBLIC fmt::fmt ${CMAKE_DL_LIBS} PRIVATE Threads::Threads)
