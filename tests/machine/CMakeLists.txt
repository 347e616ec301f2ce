rb_test(machine SOURCES fleet_test.cpp load_test.cpp missing_devices_test.cpp LIBRARIES rb_machine)
