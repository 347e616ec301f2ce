# Each library brings headers of its own, so little would be shared.
set(CMAKE_UNITY_BUILD OFF)
rb_layer(peers peers.cpp)
target_link_libraries(rb_peers PUBLIC rb_cases PRIVATE rb_cuda rb_host rb_opencl)
include(host/peers.cmake)
include(opencl/peers.cmake)
include(cuda/peers.cmake)
