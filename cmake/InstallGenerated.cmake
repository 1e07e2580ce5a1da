# Installs what `slicewise generate` prints. This runs at install time, so that it
# does not matter which targets were built, and no two installs share a file.
function(install_output program artifact destination)
  if(NOT IS_ABSOLUTE "${destination}")
    set(destination "${CMAKE_INSTALL_PREFIX}/${destination}")
  endif()
  set(file "$ENV{DESTDIR}${destination}")
  message(STATUS "Installing: ${file}")
  execute_process(COMMAND "${program}" generate ${artifact} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${file}" "${text}")
  file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${destination}" PARENT_SCOPE)
endfunction()
