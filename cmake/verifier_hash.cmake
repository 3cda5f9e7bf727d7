# Writes OUTPUT, which defines a hash of FILES: the sources on which a verdict depends.
foreach(path ${FILES})
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "const char verifier_hash[] = \"${hash}\";\n")
