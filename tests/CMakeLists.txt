include(support/programs.cmake)

pkg_check_modules(CMOCKA cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka is not installed, so the tests are not built")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(test_support PUBLIC ${STRICT_WARNINGS})
target_link_libraries(test_support PUBLIC poolscope_base cmocka)

# Each *_test.c is one program, labelled with its folder. The folder's other sources are its helpers.
foreach(folder unit live screens)
  add_custom_target(${folder}_tests)
  set(libraries test_support poolscope_cli)

  file(GLOB_RECURSE helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  if(helpers)
    add_library(${folder}_helpers STATIC ${helpers})
    target_link_libraries(${folder}_helpers PUBLIC ${libraries})
    set(libraries ${folder}_helpers)
  endif()

  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${libraries})
    add_dependencies(${name} poolscope programs)
    add_dependencies(${folder}_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 1200)
  endforeach()
endforeach()

add_dependencies(manual_test manual)

# A healthy sample stays healthy only while it gets its share of the CPU.
set_tests_properties(verdict_test framework_test size_test python_verdict_test PROPERTIES RUN_SERIAL ON)

include(fuzz/fuzz.cmake OPTIONAL)
