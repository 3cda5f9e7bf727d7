/* The writers behind report.h. */
#ifndef TOOLS_REPORT_FORMATS_H
#define TOOLS_REPORT_FORMATS_H

#include "tools/report/report.h"

void report_html(Buf *out, const Report *report);
void report_junit(Buf *out, const Report *report);

/* Appends text so that HTML and XML both read it as text, in an element or in a quoted attribute.
 * Bytes that neither can hold are spelled as LLVM spells them: \00. */
void markup_text(Buf *out, Str text);
/* The same inside an element; nothing if the text is empty. */
void markup_element(Buf *out, const char *tag, Str text);

#endif
