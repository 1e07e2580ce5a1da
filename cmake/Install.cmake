include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/slicewise)
get_property(layers GLOBAL PROPERTY SLICEWISE_LAYERS)
set_target_properties(slicewise-cli PROPERTIES EXPORT_NAME main)
set_target_properties(slicewise lsp-program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS slicewise lsp-program)
install(TARGETS ${layers} EXPORT slicewiseTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/slicewise)
install(DIRECTORY server/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT slicewiseTargets NAMESPACE slicewise:: DESTINATION ${package_folder})

configure_file(cmake/slicewiseConfig.cmake.in slicewiseConfig.cmake @ONLY)
write_basic_package_version_file(slicewiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/slicewiseConfig.cmake ${PROJECT_BINARY_DIR}/slicewiseConfigVersion.cmake
        DESTINATION ${package_folder})
