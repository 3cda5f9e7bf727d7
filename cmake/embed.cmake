# Writes OUTPUT, which embeds FILES as the array of Source NAME, ended by one without a name.
foreach(path ${FILES})
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(READ ${path} hex HEX)
  string(LENGTH "${hex}" digits)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  string(APPEND rows "    {\"${name}\", .text = {\"${text}\", ${digits} / 2}},\n")
endforeach()
file(WRITE ${OUTPUT}
     "#include \"support/source.h\"\nconst Source ${NAME}[] = {\n${rows}    {0},\n};\n")
