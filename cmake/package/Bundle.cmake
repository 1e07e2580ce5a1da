# Copies every library of the programs but the C library's into PREFIX/lib, and lists the originals in RESULT.
function(bundle_libraries prefix result)
  file(GLOB programs "${prefix}/bin/*")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
  file(MAKE_DIRECTORY "${prefix}/lib")
  foreach(library IN LISTS libraries)
    # One file under the name that the loader asks for, since a .vsix cannot hold links.
    cmake_path(GET library FILENAME name)
    file(COPY_FILE "${library}" "${prefix}/lib/${name}")
  endforeach()
  # Unlike RUNPATH, RPATH holds for the libraries' own libraries, and outranks an LLVM in LD_LIBRARY_PATH.
  # libLLVM and libMLIR come with a RUNPATH of the same value.
  execute_process(COMMAND patchelf --force-rpath --set-rpath "$ORIGIN/../lib" ${programs} COMMAND_ERROR_IS_FATAL ANY)
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()
