# Each *_fuzz.c is a libFuzzer target. An ordinary build links it with replay.c in place of the
# fuzzer, so that the tests can run the cases that once failed. tests/soak/fuzz does the fuzzing.
option(POOLSCOPE_FUZZ "Link tests/fuzz with libFuzzer; needs clang and POOLSCOPE_SANITIZE" OFF)

add_library(fuzz_support STATIC fuzz/exercise.c)
target_link_libraries(fuzz_support PUBLIC test_support poolscope_pipeline poolscope_report)
add_custom_target(fuzzers)

set(dump_seeds unit/dumps)
set(recording_seeds unit/recordings)
set(rules_seeds ../rules/checks ../rules/catalog)

file(GLOB sources CONFIGURE_DEPENDS fuzz/*_fuzz.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REPLACE _fuzz "" kind ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  add_dependencies(fuzzers ${name})
  if(POOLSCOPE_FUZZ)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name} PRIVATE fuzz/replay.c)
  endif()
  # Changes to memory mean nothing without the process: see live/overwritten_test.c.
  if(NOT kind STREQUAL "memory")
    add_test(NAME ${name} COMMAND ${name} fuzz/cases/${kind} ${${kind}_seeds}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 300)
  endif()
endforeach()

target_link_options(memory_fuzz PRIVATE -Wl,--wrap=target_read_batch,--wrap=target_read)
add_dependencies(unit_tests fuzzers)
add_dependencies(live_tests memory_fuzz)
if(POOLSCOPE_FUZZ)
  target_compile_options(libraries INTERFACE -fsanitize=fuzzer-no-link)
endif()
