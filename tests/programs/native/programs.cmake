# The same programs as compilers and packagers may build them.
set(shapes ${CMAKE_CURRENT_LIST_DIR}/stack_shapes.c)
add_program(stack_shapes_unoptimised ${shapes} -O0)
add_program(stack_shapes_frame_pointers ${shapes} -fno-omit-frame-pointer)
add_program(stack_shapes_stripped ${shapes} -s)
add_program(stack_shapes_static ${shapes} -static)

set(samples ${PROJECT_SOURCE_DIR}/samples/native)
add_program(lock_cycle_static_stripped ${samples}/lock_cycle.c -static -s)
add_program(starved_pool_no_dwarf ${samples}/starved_pool.cpp -g0)
add_program(starved_pool_stripped ${samples}/starved_pool.cpp -g0 -static -s)
