rb_layer(machine fleet.cpp inventory.cpp missing_devices.cpp)
target_link_libraries(rb_machine PUBLIC rb_core PRIVATE ${CMAKE_DL_LIBS})
