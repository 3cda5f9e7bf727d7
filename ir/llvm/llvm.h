/* LLVM's textual IR, as releases 15 to 22 write it. */
#ifndef IR_LLVM_LLVM_H
#define IR_LLVM_LLVM_H

#include "ir/pair.h"

/* Reads a module and checks that it is well formed. The source must outlive the context.
 * Returns NULL and a located error otherwise. */
Module *llvm_read(Context *context, const Source *source, Diag *diag);

/* An empty module, for functions that are built. */
Module *llvm_new_module(Context *context);

/* Writes a module, read or built, in the spellings of its llvm_version. */
void llvm_write(Buf *out, const Module *module);

/* Sets FLAG_UNUSED on the scope declarations that the function's metadata no longer needs, and
 * returns whether it found a new one. It does nothing to a function of another language. */
bool llvm_mark_unused_scopes(Function *function);
/* The number of the scope that an instruction declares, or UINT64_MAX if that cannot be told. */
uint64_t llvm_declared_scope(const Value *declaration);
/* Whether the function's metadata may need the declaration of that scope. */
bool llvm_scope_is_used(const Function *function, uint64_t scope);

/* For reports, from the fields alone, so for any language's functions. One of another
 * language that is as it was read is given in its own words. */
void llvm_write_type(Buf *out, const Type *type);
void llvm_write_constant(Buf *out, const Value *constant);
void llvm_write_function(Buf *out, const Function *function);
/* The names that llvm_write_function gives to the values, by id and without the sigil. */
const Str *llvm_value_names(Arena *arena, const Function *function);

/* What the fields do not hold of an instruction that was read from LLVM's text: an opaque one's
 * own words, the tags of its operand bundles, and the contents of its unmodelled metadata. Equal
 * descriptions mean the same, in any module. False, with nothing written, for other instructions.
 */
bool llvm_describe(Buf *out, const Value *inst);
/* The tag, in its quotes, and the number of operands of a call's bundle; false past the last. */
bool llvm_bundle(const Value *call, unsigned index, Str *tag, unsigned *count);
/* As spelled; empty for the usual convention, and for no personality. `function` may be NULL. */
Str llvm_convention(const Function *function);
Str llvm_personality(const Function *function);

/* Collects pairs as one file of @src_NAME and @tgt_NAME functions, with the types, globals and
 * declarations that they need. Names are made legal and unique. A pair may be freed once added. */
typedef struct PairFile PairFile;
PairFile *llvm_pairs_new(void);
void llvm_pairs_add(PairFile *file, const Pair *pair);
/* Writes the file and frees the collection. */
void llvm_pairs_finish(PairFile *file, Buf *out);

#endif
