# Puts files where, and as, Debian expects them.
function(use_debian_layout prefix)
  file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")
  file(RENAME "${prefix}/share/doc/slicewise/LICENSE" "${prefix}/share/doc/slicewise/copyright")
  execute_process(COMMAND gzip --best --no-name "${prefix}/share/man/man1/slicewise.1" COMMAND_ERROR_IS_FATAL ANY)
endfunction()
