rb_layer(inputs
  array_file.cpp atomic_file.cpp cancelling.cpp column.cpp decimal.cpp encoding.cpp file.cpp
  fortran_order.cpp generator.cpp input_file.cpp npy.cpp rows.cpp sample.cpp
  scalar.cpp segments.cpp source.cpp table.cpp text_file.cpp write_npy.cpp)
target_link_libraries(rb_inputs PUBLIC rb_core)
# A square root that may set errno does not vectorise.
target_compile_options(rb_inputs PRIVATE -fno-math-errno)

# Part of the C library on most systems, but not where GNU's libiconv is installed.
find_package(Iconv REQUIRED)
target_link_libraries(rb_inputs PRIVATE Iconv::Iconv)
