# packages_of(RESULT FILE...) lists the Debian packages that installed the files.
function(packages_of result)
  set(patterns)
  foreach(file IN LISTS ARGN)
    file(REAL_PATH "${file}" file)
    # dpkg knows some files of /usr/lib under /lib.
    string(REGEX REPLACE "^/usr/" "*/" pattern "${file}")
    list(APPEND patterns "${pattern}")
  endforeach()
  # One query, since each reads dpkg's whole database.
  execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners ERROR_VARIABLE unowned
                  RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(failed)
    message(FATAL_ERROR "A file is from no Debian package, so its licence is unknown:\n${unowned}")
  endif()
  string(REPLACE "\n" ";" packages "${owners}")
  list(TRANSFORM packages REPLACE ":.*" "")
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
