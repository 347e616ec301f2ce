# What `cmake --install` and the .deb hold: the library, the three commands, the manual and the
# example kernels.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data_dir ${CMAKE_INSTALL_DATADIR}/reducebench)

# A library outside the system's folders must still be found once the program is installed.
set_target_properties(reducebench reducebench_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS reducebench)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/reducebench)
install(TARGETS reducebench_library EXPORT reducebench
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/include/reducebench TYPE INCLUDE)
install(EXPORT reducebench NAMESPACE reducebench:: FILE reducebenchConfig.cmake
  DESTINATION ${package_dir})
# What works with one version works with every later one.
write_basic_package_version_file(reducebenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/reducebenchConfigVersion.cmake DESTINATION ${package_dir})

install(DIRECTORY scripts/reducebench_tools DESTINATION ${data_dir} PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH bin_to_data
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/reducebench)
foreach(command IN ITEMS report compare)
  set(launcher ${PROJECT_BINARY_DIR}/install/reducebench-${command})
  configure_file(cmake/python-command.in ${launcher} @ONLY)
  install(PROGRAMS ${launcher} TYPE BIN)
endforeach()

install(DIRECTORY kernels/examples DESTINATION ${data_dir})
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The reducebench authors")
set(CPACK_PACKAGE_DESCRIPTION "Verifies and times sums, dot products and other reductions on the host
and on OpenCL and CUDA devices, beside the best libraries. With the C++ library that runs them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "python3 (>= 3.10), python3-jinja2, python3-matplotlib, python3-scipy")
# Loaded at run time, as is CUDA: the program works without them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, libopenblas0")
include(CPack)
