# The same programs as compilers and packagers may build them.
function(add_stripped_program name source)
  add_program(${name} ${source} -g0 ${ARGN})
  if(TARGET ${name})
    target_link_options(${name} PRIVATE -s)
  endif()
endfunction()

set(shapes ${CMAKE_CURRENT_LIST_DIR}/stack_shapes.c)
add_program(stack_shapes_unoptimised ${shapes} -O0)
add_program(stack_shapes_frame_pointers ${shapes} -fno-omit-frame-pointer)
add_stripped_program(stack_shapes_stripped ${shapes})
add_program(stack_shapes_static ${shapes} -static)

set(samples ${PROJECT_SOURCE_DIR}/samples/native)
add_stripped_program(lock_cycle_static_stripped ${samples}/lock_cycle.c -static)
add_program(starved_pool_no_dwarf ${samples}/starved_pool.cpp -g0)
add_stripped_program(starved_pool_stripped ${samples}/starved_pool.cpp -static)
add_program(tail_call_pool_no_plt ${CMAKE_CURRENT_LIST_DIR}/tail_call_pool.c -fno-plt)
