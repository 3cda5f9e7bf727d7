# Writes OUTPUT, the manual page of the program TOOL, from its --help.
get_filename_component(name ${TOOL} NAME)
string(TOUPPER ${name} title)
set(peepopt "optimize IR, with a proof of each rewrite")
set(peepverify "prove or refute rewrites and rules")
set(peepfuzz "find miscompilations in an optimizer")

execute_process(COMMAND ${TOOL} --help OUTPUT_VARIABLE text RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${TOOL} --help failed: ${status}")
endif()
string(REPLACE "\\" "\\e" text "${text}")
string(REPLACE "-" "\\-" text "${text}")
string(REPLACE "'" "\\(aq" text "${text}")
string(REPLACE "\n." "\n\\&." text "${text}")
string(REGEX REPLACE "\n +or: " "\n.br\n" text "${text}")
string(REGEX REPLACE "^Usage: ([^\n]*\n(\\.br\n[^\n]*\n)*)" ".SH SYNOPSIS\n\\1.SH DESCRIPTION\n" text
       "${text}")
string(REPLACE "\n\nExit status: " "\n.fi\n.SH EXIT STATUS\n" text "${text}")
string(REPLACE "\n\nExamples:\n" "\n.SH EXAMPLES\n.nf\n" text "${text}")
string(REGEX REPLACE "\n\n([A-Z][^\n]*):\n" "\n.SS \\1\n.nf\n" text "${text}")
string(REPLACE "\n  " "\n" text "${text}")
file(WRITE ${OUTPUT} ".TH ${title} 1 \"\" \"peep ${VERSION}\"\n.SH NAME\n${name} \\- ${${name}}\n"
     "${text}.fi\n.SH SEE ALSO\nThe manual, in ${DOCS} under the same prefix.\n")
