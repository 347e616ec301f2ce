add_library(faulty_driver MODULE faulty_driver.cpp)
target_link_libraries(faulty_driver PRIVATE rb_options OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(faulty_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli_\\1" name ${file})
  rb_pytest(${name} ${file}
    REDUCEBENCH=$<TARGET_FILE:reducebench> FAULTY_DRIVER=$<TARGET_FILE:faulty_driver>)
endforeach()
