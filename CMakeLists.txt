cmake_minimum_required(VERSION 4.4)
project(poolscope VERSION 0.2.0 LANGUAGES C)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(FATAL_ERROR "poolscope is for Linux on x86-64, not ${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# clang is for the fuzzers.
set(least_version_GNU 16)
set(least_version_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${least_version_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "poolscope needs GCC ${least_version_GNU} or newer, and ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_VERSION}. Name another in CC, with an empty build directory.")
endif()

option(POOLSCOPE_STATIC "Link one static binary, where the libraries' archives exist" ON)
option(POOLSCOPE_SANITIZE "Build with ASan and UBSan, dynamically linked" OFF)
option(POOLSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests, where cmocka is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/libraries.cmake)
include(cmake/layers.cmake)
include(cmake/embed.cmake)

add_layer(analyzer/base)
add_layer(analyzer/model)
add_layer(analyzer/target)
add_layer(analyzer/symbols target)
add_layer(analyzer/runtime/hotspot model target symbols)
add_layer(analyzer/runtime/native model target symbols)
add_layer(analyzer/runtime/cpython model target symbols)
add_layer(analyzer/formats model)
add_layer(analyzer/catalog model)
add_layer(analyzer/analysis model)
add_layer(analyzer/engine model)
add_layer(analyzer/report model)
add_layer(analyzer/pipeline model target symbols hotspot native cpython formats catalog analysis engine)
add_layer(analyzer/monitor pipeline formats report model)
add_layer(tui pipeline report model)
add_layer(analyzer/cli tui monitor pipeline report model)
add_layer(analyzer/manual cli)

embed_rules(poolscope_catalog)
# Analysis adds up figures that a damaged source can make absurd, which must not be undefined.
target_compile_options(poolscope_analysis PRIVATE -fwrapv)

add_executable(poolscope analyzer/cli/main.c)
target_link_libraries(poolscope PRIVATE poolscope_cli product_linkage)
target_compile_options(poolscope PRIVATE ${STRICT_WARNINGS})

include(cmake/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
