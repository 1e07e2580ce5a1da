# CPack runs this on the installed files, before it packs them.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Licenses.cmake)

set(prefix "${CPACK_TEMPORARY_INSTALL_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(compiled_in llvm-22-dev libmlir-22-dev nlohmann-json3-dev libcli11-dev libdtl-dev libboost-context1.74-dev
                libcereal-dev libz3-dev)

if(CPACK_GENERATOR STREQUAL DEB)
  use_debian_layout("${prefix}")
  add_licenses("${prefix}" ${compiled_in})
else()
  bundle_libraries("${prefix}" libraries)
  packages_of(bundled ${libraries})
  add_licenses("${prefix}" ${compiled_in} ${bundled})
endif()
# A packager's umask must not keep users out.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_INSTALL_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
