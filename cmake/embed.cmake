# Puts the files of rules/ into LIBRARY, as the table that catalog/embedded.h declares.
function(embed_rules library)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} rules/catalog/*.yaml rules/checks/*.yaml)
  set(texts "")
  set(rows "")
  foreach(file IN LISTS files)
    string(MAKE_C_IDENTIFIER ${file} symbol)
    string(APPEND texts "extern const char ${symbol}[];\n__asm__(\".pushsection .rodata\\n${symbol}: "
           ".incbin \\\"${PROJECT_SOURCE_DIR}/${file}\\\"\\n.byte 0\\n.popsection\");\n")
    string(APPEND rows "    {\"${file}\", ${symbol}},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded_rules.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include \"catalog/embedded.h\"\n@texts@const struct embedded_file embedded_files[] = {\n@rows@    {0},\n};\n")
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${library} PRIVATE ${source})
endfunction()
