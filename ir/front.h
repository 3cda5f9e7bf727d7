/* What the front ends of MLIR and MIR share. Neither language has structs, so one that the IR uses
 * for several results is never written: each use names the member that it wants. */
#ifndef IR_FRONT_H
#define IR_FRONT_H

#include "ir/ir.h"

/* Follows insertvalues and constants. If it comes to an operation with several results instead, it
 * returns NULL and leaves that in `*whole`. */
const Value *front_member(Context *context, const Value **whole, unsigned index);
/* Whether it is an extractvalue or an insertvalue that front_member can follow. */
bool front_is_member_access(const Value *inst);

/* `name` is for messages. `identity`, unless empty, is the operation's text without its values: two
 * operations that have the same one do the same. */
void front_mark_opaque(Context *context, Value *inst, Str name, Str identity);

/* For constants, which are known only once the body that they precede has been written. */
void front_insert(Buf *out, size_t offset, Str text);

#endif
