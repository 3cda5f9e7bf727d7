# Writes OUTPUT, which lists in the array NAME each string of FILES that is spelled like a rule's name.
foreach(path ${FILES})
  file(READ ${path} text)
  string(REGEX MATCHALL "\"[a-z][a-z0-9-]+\"" found "${text}")
  list(APPEND names ${found})
endforeach()
list(REMOVE_DUPLICATES names)
list(JOIN names ",\n" rows)
file(WRITE ${OUTPUT} "const char *const ${NAME}[] = {\n${rows},\n0};\n")
