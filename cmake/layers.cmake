set(STRICT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wvla -Wundef -Wwrite-strings)
if(POOLSCOPE_WERROR)
  list(APPEND STRICT_WARNINGS -Werror)
endif()

# One library for FOLDER. It may include base and the layers named after it, and no others:
# the lint step reads these calls.
function(add_layer folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(poolscope_${name} STATIC ${sources})
  target_compile_options(poolscope_${name} PRIVATE ${STRICT_WARNINGS})
  if(name STREQUAL "base")
    target_include_directories(poolscope_base PUBLIC ${PROJECT_SOURCE_DIR}/analyzer ${PROJECT_SOURCE_DIR})
    target_link_libraries(poolscope_base PUBLIC libraries)
  else()
    list(TRANSFORM ARGN PREPEND poolscope_ OUTPUT_VARIABLE uses)
    target_link_libraries(poolscope_${name} PUBLIC ${uses} poolscope_base)
  endif()
endfunction()
