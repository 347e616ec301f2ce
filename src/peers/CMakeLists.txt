add_subdirectory(common)
add_subdirectory(host)
add_subdirectory(opencl)
add_subdirectory(cuda)
