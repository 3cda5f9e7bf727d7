/* What is known of a callee without its body. */
#ifndef VERIFY_SEMANTICS_CALLS_CALLEE_H
#define VERIFY_SEMANTICS_CALLS_CALLEE_H

#include "verify/semantics/calls/call.h"

/* NULL unless the call names a function of its own type. */
const Function *call_callee(const Value *inst);
/* Whether it calls a declaration whose name may be taken for the C library's. */
bool call_is_builtin(const Value *inst);

/* What the site and the callee promise together, `unmodelled` and ranges aside. */
Attrs callee_promises(const Value *inst);
Attrs call_arg_promises(const Value *inst, unsigned index);
/* False if they name different functions. */
bool calls_may_meet(const Call *a, const Call *b);
/* Whether the second promises no more than the first, and passes its arguments in the same way. */
bool call_may_replace(Encoder *e, const Call *before, const Call *after);
/* Whether the call promises no more than the library and `declared` do, which may be NULL. */
bool call_is_as_declared(const Value *inst, const Function *declared);
/* Whether the second may make poison of a value that the first needs defined. LLVM reads what a
 * call and its callee say as one list, and so takes that for UB. The LangRef does not say. */
bool attrs_may_join(const Attrs *first, const Attrs *second);
/* Whether the call's own attributes may come to say more, beside those of that callee. */
bool call_gains_from(const Value *inst, const Function *callee);
/* Whether the site alone passes the arguments as the callee takes them, as an indirect one must. */
bool call_passes_as_declared(const Value *inst);
/* Whether the call may put the running function on a cycle of calls. */
bool call_may_recurse(const Encoder *e, const Value *inst);
/* Notes what is unsupported or approximated about a call. Returns its name, as in Call. */
Str callee_check(Encoder *e, const Value *inst);
/* What they deny, as attrs_denied_by_place has it. */
unsigned call_denied_by_place(const Value *inst);
/* As CAPTURES_ bits. */
unsigned call_arg_captures(const Value *inst, unsigned index);
/* The node of a record that the site or the callee has, or NULL. */
const MetaNode *call_arg_node(const Value *inst, unsigned index, AttrKind kind);
const MetaNode *call_node(const Value *inst, AttrKind kind);
uint32_t call_result_promises(const Value *inst);
/* Whether the callee frees that operand, or may as realloc does. */
bool call_frees(const Value *inst, unsigned index);
/* Whether the site and the declaration say no more than the library's table does. */
bool call_is_plain(const Value *inst, unsigned excused_denials);

#endif
