rb_test(host
  SOURCES bare_openblas.cpp device_test.cpp exact_test.cpp forms_test.cpp host_input.cpp oracle_test.cpp
    peers_test.cpp strategies_test.cpp tuned_test.cpp
  LIBRARIES rb_catalogue ${CMAKE_DL_LIBS})
# It picks out millions of elements one by one.
set_source_files_properties(forms_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
