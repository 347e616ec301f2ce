# The compiler options of every target. Contraction is off because a fused multiply-add would
# change generated data, and break compensated sums, from one machine to the next.
add_library(rb_options INTERFACE)
target_compile_options(rb_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-ffp-contract=off;-fno-semantic-interposition>")
# GCC 12 sees overlaps that are not there inside std::string (its bug 105329).
target_compile_options(rb_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
if(REDUCEBENCH_WERROR)
  target_compile_options(rb_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(REDUCEBENCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(rb_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_link_options(rb_options INTERFACE ${sanitizers})
endif()

# Reading the standard library and fmt takes longer than compiling most of our files does.
set(CMAKE_UNITY_BUILD ${REDUCEBENCH_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# rb_layer(NAME SOURCES...) makes the current folder the library rb_NAME. Its headers are reached
# through a link that only its dependents see, so an include against the layering fails to build.
function(rb_layer name)
  add_library(rb_${name} STATIC ${ARGN})
  file(RELATIVE_PATH prefix ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "^(src|bench)/" "" prefix ${prefix})
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  get_filename_component(parent ${root}/${prefix} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${prefix} SYMBOLIC)
  target_include_directories(rb_${name} PUBLIC ${root})
  target_link_libraries(rb_${name} PUBLIC rb_options)
endfunction()

# The same for a folder with nothing hot in it, where full optimisation would only slow the build.
function(rb_cold_layer name)
  rb_layer(${name} ${ARGN})
  target_compile_options(rb_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
