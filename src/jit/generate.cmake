# C++ made from the files under kernels/. Editing one of those runs CMake again.
set(kernels ${PROJECT_SOURCE_DIR}/kernels)

function(rb_write_if_changed file text)
  file(WRITE ${file}.new "${text}")
  configure_file(${file}.new ${file} COPYONLY)
endfunction()

function(rb_embed_kernels output)
  file(GLOB_RECURSE names RELATIVE ${kernels} CONFIGURE_DEPENDS ${kernels}/*)
  list(FILTER names EXCLUDE REGEX "^examples/|(^|/)\\.")
  set(entries "")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels}/${name})
    file(READ ${kernels}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  rb_write_if_changed(${output} "#include \"core/made_once.h\"
#include \"jit/launch_plan.h\"
const rb::Files& rb::embedded_files() {
return made_once([] { return Files{\n${entries}}; });\n}\n")
endfunction()

# One specialisation of ScalarOperator for each operator and each type on its "//@ types" line.
function(rb_instantiate_operators output)
  set(integers i32 u32 i64 u64)
  set(reals f16 bf16 f32 f64)
  set(complexes c64 c128)

  # No macro may outlive the struct that it was defined for.
  file(GLOB_RECURSE headers ${kernels}/ops/*.h)
  set(undefines "")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "#define [A-Za-z_0-9]+" defines "${text}")
    list(TRANSFORM defines REPLACE "#define (.*)" "#undef \\1\n")
    list(APPEND undefines ${defines})
  endforeach()
  list(REMOVE_DUPLICATES undefines)
  list(JOIN undefines "" undefines)

  set(code "")
  file(GLOB operators RELATIVE ${kernels}/ops ${kernels}/ops/*.h)
  foreach(header IN LISTS operators)
    file(STRINGS ${kernels}/ops/${header} classes REGEX "^//@ types ")
    string(REGEX MATCHALL "integers|reals|complexes" classes "${classes}")
    string(REGEX REPLACE "\\.h$" "" op ${header})
    string(REGEX REPLACE "^(and|or|xor)$" "bit_\\1" op ${op})
    foreach(class IN LISTS classes)
      foreach(type IN LISTS ${class})
        string(TOUPPER TYPE_${type} macro)
        string(APPEND code "#define ${macro} 1
template <> struct ScalarOperator<Op::${op}, Type::${type}> {
#include \"ops/element.h\"\n#include \"ops/${header}\"\n};\n#undef ${macro}\n${undefines}")
      endforeach()
    endforeach()
  endforeach()
  rb_write_if_changed(${output} "${code}")
endfunction()
