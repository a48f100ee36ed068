# The target "libraries": everything that poolscope links, statically where it can.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED glib-2.0>=2.72)

set(library_names glib-2.0 jansson yaml archive lz4 iberty dw elf zstd z lzma bz2 ncursesw tinfo)
set(link_statically ${POOLSCOPE_STATIC})
if(POOLSCOPE_SANITIZE)
  set(link_statically OFF)
endif()
foreach(name IN LISTS library_names)
  find_library(archive_of_${name} lib${name}.a)
  if(link_statically AND NOT archive_of_${name})
    message(STATUS "No lib${name}.a here, so poolscope is linked dynamically")
    set(link_statically OFF)
  endif()
endforeach()

# Some compilers, as conda-forge's, add a run path, with which a static PIE crashes at its start.
if(link_statically)
  include(CheckSourceRuns)
  block()
    set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
    set(CMAKE_REQUIRED_FLAGS -fPIE)
    check_source_runs(C "int main(void) { return 0; }" static_pie_runs)
  endblock()
  if(NOT static_pie_runs)
    message(STATUS "This compiler's static programs do not run, so poolscope is linked dynamically")
    set(link_statically OFF)
  endif()
endif()

add_library(libraries INTERFACE)
target_include_directories(libraries SYSTEM INTERFACE ${GLIB_INCLUDE_DIRS})
target_link_libraries(libraries INTERFACE ${library_names} m pthread)
target_compile_definitions(libraries INTERFACE _GNU_SOURCE POOLSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(libraries INTERFACE -ffunction-sections -fdata-sections
                       -fstack-protector-strong -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_options(libraries INTERFACE -Wl,--build-id,--gc-sections,-z,relro,-z,now)

if(POOLSCOPE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # GLib's callbacks are cast to one type by design.
  target_compile_options(libraries INTERFACE ${sanitizers} $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
  target_link_options(libraries INTERFACE ${sanitizers})
endif()

# For the product alone: cmocka has no archive, so tests always link dynamically.
add_library(product_linkage INTERFACE)
if(link_statically)
  target_link_options(product_linkage INTERFACE -static-pie -Wl,--wrap=dlopen)
endif()

# Across files, the product is a tenth faster. Fat objects let the tests link without that wait.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT POOLSCOPE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  target_compile_options(libraries INTERFACE -flto=auto -ffat-lto-objects)
  target_link_options(libraries INTERFACE
                      $<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,poolscope>,-flto=auto,-fno-lto>)
endif()
