rb_layer(data
  array_file.cpp column.cpp computed.cpp convert.cpp decimal.cpp digest.cpp encoding.cpp file.cpp
  fortran_order.cpp generator.cpp input_file.cpp npy.cpp parallel.cpp rows.cpp sample.cpp scalar.cpp
  strided.cpp table.cpp text_file.cpp)
target_link_libraries(rb_data PUBLIC rb_core PRIVATE OpenMP::OpenMP_CXX)
# A square root that may set errno does not vectorise.
target_compile_options(rb_data PRIVATE -fno-math-errno)
