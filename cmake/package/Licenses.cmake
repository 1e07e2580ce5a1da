# packages_of(RESULT FILE...) lists the Debian packages that installed the files.
function(packages_of result)
  set(packages)
  foreach(file IN LISTS ARGN)
    file(REAL_PATH "${file}" file)
    # dpkg knows some files of /usr/lib under /lib.
    string(REGEX REPLACE "^/usr/" "*/" pattern "${file}")
    execute_process(COMMAND dpkg-query --search "${pattern}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(NOT owner MATCHES "^[^:]+")
      message(FATAL_ERROR "${file} is from no Debian package, so its licence is unknown.")
    endif()
    list(APPEND packages ${CMAKE_MATCH_0})
  endforeach()
  set(${result} ${packages} PARENT_SCOPE)
endfunction()

# add_licenses(PREFIX PACKAGE...) copies the packages' copyright files and the licences that those
# refer to, and records which sources the packages were built from.
function(add_licenses prefix)
  set(folder "${prefix}/share/doc/slicewise/licenses")
  file(MAKE_DIRECTORY "${folder}/common-licenses")
  foreach(package IN LISTS ARGN)
    file(COPY_FILE /usr/share/doc/${package}/copyright "${folder}/${package}.txt")
    file(READ "${folder}/${package}.txt" copyright)
    string(REGEX MATCHALL "common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${copyright}")
    foreach(reference IN LISTS references)
      file(COPY_FILE /usr/share/${reference} "${folder}/${reference}")
    endforeach()
  endforeach()
  execute_process(
    COMMAND dpkg-query --show [[--showformat=${Package}: Debian source package ${source:Package} ${source:Version}\n]] ${ARGN}
    OUTPUT_FILE "${folder}/SOURCES" COMMAND_ERROR_IS_FATAL ANY)
endfunction()
