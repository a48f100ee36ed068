# Run by CPack on the staged files: what Debian wants otherwise than `cmake --install` leaves it.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE ${share}/doc/poolscope/changelog
    "poolscope (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * CHANGELOG.md lists the changes.\n\n"
    " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
  execute_process(COMMAND gzip -9n ${share}/man/man1/poolscope.1 ${share}/doc/poolscope/changelog
                  COMMAND_ERROR_IS_FATAL ANY)
  if(NOT CPACK_DEBIAN_PACKAGE_SHLIBDEPS)
    file(MAKE_DIRECTORY ${share}/lintian/overrides)
    file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/poolscope)
  endif()
endif()
