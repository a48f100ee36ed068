# Run by CPack on the staged files: what Debian wants otherwise than `cmake --install` leaves it.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/poolscope.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
