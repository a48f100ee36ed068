# What `cmake --install` installs, and CPack packs.
include(GNUInstallDirs)

set(manual_dir ${PROJECT_BINARY_DIR}/manual)
add_executable(write_manual analyzer/manual/main.c)
target_link_libraries(write_manual PRIVATE poolscope_manual)
target_compile_options(write_manual PRIVATE ${STRICT_WARNINGS})
set(manual_files ${manual_dir}/poolscope.1 ${manual_dir}/poolscope ${manual_dir}/_poolscope)
file(MAKE_DIRECTORY ${manual_dir})
add_custom_command(OUTPUT ${manual_files} DEPENDS write_manual WORKING_DIRECTORY ${manual_dir}
  COMMAND write_manual man > poolscope.1
  COMMAND write_manual bash > poolscope
  COMMAND write_manual zsh > _poolscope)
add_custom_target(manual ALL DEPENDS ${manual_files})

install(TARGETS poolscope)
install(FILES ${manual_dir}/poolscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual_dir}/poolscope DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manual_dir}/_poolscope DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY samples/deploy DESTINATION ${CMAKE_INSTALL_DOCDIR}/samples USE_SOURCE_PERMISSIONS)

# libiberty has no shared library, so even a dynamic build holds its code.
set(linked_in ${archive_of_iberty})
if(link_statically)
  find_library(archive_of_c libc.a)
  list(TRANSFORM library_names PREPEND archive_of_ OUTPUT_VARIABLE variables)
  foreach(variable IN LISTS variables ITEMS archive_of_c)
    list(APPEND linked_in ${${variable}})
  endforeach()
endif()
install(CODE "set(archives ${linked_in})\nset(doc_dir ${CMAKE_INSTALL_DOCDIR})")
install(SCRIPT cmake/package/notices.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells which thread pool is in trouble, why, and what to do")
set(CPACK_PACKAGE_DESCRIPTION "poolscope reads a live process, a core, a thread dump or a recording from
outside, with no agent and no pause. It finds starved and saturated pools,
deadlocks and leaks in JVM, native and Python programs.")
set(CPACK_PACKAGE_CONTACT "poolscope developers" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_FILE_NAME poolscope-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/package/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
if(NOT link_statically)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
