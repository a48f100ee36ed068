# Puts the files of rules/ into LIBRARY, parsed, as the table that catalog/embedded.h declares.
function(embed_rules library)
  add_executable(embed analyzer/catalog/embed/main.c analyzer/catalog/tree.c)
  target_include_directories(embed PRIVATE analyzer)
  target_link_libraries(embed PRIVATE libraries)
  target_compile_options(embed PRIVATE ${STRICT_WARNINGS})

  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} rules/catalog/*.yaml rules/checks/*.yaml)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/trees)
  set(trees "")
  set(blocks "")
  set(rows "")
  foreach(file IN LISTS files)
    string(MAKE_C_IDENTIFIER ${file} symbol)
    set(tree ${PROJECT_BINARY_DIR}/trees/${symbol})
    add_custom_command(OUTPUT ${tree} COMMAND embed ${PROJECT_SOURCE_DIR}/${file} ${tree}
                       DEPENDS embed ${PROJECT_SOURCE_DIR}/${file} VERBATIM)
    list(APPEND trees ${tree})
    string(APPEND blocks "extern const struct node ${symbol}[];\n__asm__(\".pushsection .rodata\\n.balign 4\\n"
           "${symbol}: .incbin \\\"${tree}\\\"\\n.popsection\");\n")
    string(APPEND rows "    {\"${file}\", ${symbol}},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded_rules.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include \"catalog/embedded.h\"\n@blocks@const struct embedded_file embedded_files[] = {\n@rows@    {0},\n};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${trees}")
  target_sources(${library} PRIVATE ${source})
endfunction()
