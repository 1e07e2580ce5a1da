include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/slicewise)
get_property(layers GLOBAL PROPERTY SLICEWISE_LAYERS)
set_target_properties(slicewise-cli PROPERTIES EXPORT_NAME main)
set_target_properties(slicewise lsp-program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The packages hold this component alone.
install(TARGETS slicewise lsp-program COMPONENT Runtime)
install(FILES LICENSE TYPE DOC COMPONENT Runtime)
install(SCRIPT cmake/InstallGenerated.cmake COMPONENT Runtime)
function(install_generated artifact destination)
  install(CODE "install_output([[$<TARGET_FILE:slicewise>]] ${artifact} [[${destination}]])" COMPONENT Runtime)
endfunction()
install_generated(man ${CMAKE_INSTALL_MANDIR}/man1/slicewise.1)
install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/slicewise)
install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_slicewise)
install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/slicewise.fish)
install_generated(schema ${CMAKE_INSTALL_DATADIR}/slicewise/slicewise.schema.json)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Development)
install(TARGETS ${layers} EXPORT slicewiseTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/slicewise)
install(DIRECTORY server/include/ TYPE INCLUDE)
install(EXPORT slicewiseTargets NAMESPACE slicewise:: DESTINATION ${package_folder})

configure_file(cmake/slicewiseConfig.cmake.in slicewiseConfig.cmake @ONLY)
write_basic_package_version_file(slicewiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/slicewiseConfig.cmake ${PROJECT_BINARY_DIR}/slicewiseConfigVersion.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()
