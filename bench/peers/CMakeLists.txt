# Each library brings headers of its own, so little would be shared.
set(CMAKE_UNITY_BUILD OFF)

add_subdirectory(common)
add_subdirectory(host)
add_subdirectory(opencl)
add_subdirectory(cuda)
