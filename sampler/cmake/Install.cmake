# The library, its headers, and what find_package(hwscope) and pkg-config read. All of it can be moved as a whole.
include(CMakePackageConfigHelpers)

install(TARGETS libhwscope EXPORT hwscope)
install(DIRECTORY include/hwscope TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hwscope)
install(EXPORT hwscope NAMESPACE hwscope:: FILE hwscopeConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hwscopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hwscopeConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hwscope.pc.in hwscope.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hwscope.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
