rb_layer(machine affinity.cpp fleet.cpp inventory.cpp missing_devices.cpp)
target_link_libraries(rb_machine PUBLIC rb_core PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
