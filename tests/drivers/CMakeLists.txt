rb_test(opencl_drivers SOURCES mailbox_test.cpp opencl_test.cpp LIBRARIES rb_opencl ${CMAKE_DL_LIBS})
# With one thread, no work-group starts while another waits.
set_tests_properties(opencl_drivers PROPERTIES ENVIRONMENT POCL_MAX_PTHREAD_COUNT=1 TIMEOUT 300)

if(NOT RB_HAS_CUDA)
  return()
endif()

rb_test(cuda_drivers SOURCES cuda_test.cpp LIBRARIES rb_cuda ${CMAKE_DL_LIBS})
target_compile_definitions(cuda_drivers_test PRIVATE FAKES="${CMAKE_CURRENT_BINARY_DIR}")

# rb_fake(FOLDER NAME VERSION SOURCE [DEFINITION...]) builds FOLDER/libNAME.so.VERSION.
function(rb_fake folder name version source)
  set(target fake_${folder}_${name})
  add_library(${target} SHARED ${source})
  target_compile_definitions(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_dependencies(cuda_drivers_test ${target})
endfunction()

rb_fake(driver cuda 1 fake_cuda.cpp)
rb_fake(bare_driver cuda 1 empty.cpp)
foreach(major IN ITEMS 11 12 13)
  string(REPLACE 11 11.2 version ${major})
  rb_fake(${major} nvrtc ${version} fake_nvrtc.cpp MAJOR=${major})
  rb_fake(${major} nvrtc-builtins ${major}.2 empty.cpp)
endforeach()
