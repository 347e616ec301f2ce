if(REDUCEBENCH_OPTIONAL)
  find_path(CLBLAST_INCLUDE_DIR clblast.h)
  find_library(CLBLAST_LIBRARY NAMES clblast libclblast.so.1)
  find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute/core.hpp)
endif()

rb_layer(opencl_peers opencl_peers.cpp support.cpp)
target_link_libraries(rb_opencl_peers PUBLIC rb_peer_common PRIVATE rb_opencl)

if(REDUCEBENCH_OPTIONAL AND CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
  target_sources(rb_opencl_peers PRIVATE clblast.cpp)
  target_include_directories(rb_opencl_peers SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
  target_link_libraries(rb_opencl_peers PRIVATE ${CLBLAST_LIBRARY})
  target_compile_definitions(rb_opencl_peers PRIVATE RB_HAS_CLBLAST)
endif()

if(REDUCEBENCH_OPTIONAL AND BOOST_COMPUTE_INCLUDE_DIR)
  target_sources(rb_opencl_peers PRIVATE boost_compute.cpp)
  # Its host code only assembles kernel text, which -O3 takes far longer to compile.
  set_source_files_properties(boost_compute.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  target_include_directories(rb_opencl_peers SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
  target_compile_definitions(rb_opencl_peers PRIVATE RB_HAS_BOOST_COMPUTE)
endif()
