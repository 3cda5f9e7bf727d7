/* LLVM's textual IR, as releases 15 to 22 and the main branch write it. */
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

bool module_is_llvm(const Module *module);

/* Has the debug records that name an instruction, which has no other use, compute it from its
 * operands. It does nothing in another language. */
void llvm_restate_debug(Value *inst);

/* Whether two definitions that were read have one header, but for names, linkage and debug
 * information. */
bool llvm_headers_agree(const Function *a, const Function *b);
/* A tail call that passes the function's arguments on to one whose header agrees. It is opaque. */
Value *llvm_forwarding_call(Function *function, const Function *callee);
/* Gives a copy of the function, which has another name, its header and its debug information. The
 * linker keeps one of that name, which no other library can see. */
void llvm_move_header(Function *function, Function *copy);
/* The attributes that bear on how the function's code is generated, each after a space. */
Str llvm_code_attributes(Arena *arena, const Function *function);
/* Gives a function that was built a header with these attributes. It is internal unless it is to
 * be linked as by llvm_move_header. */
void llvm_define(Function *function, bool is_common, Str attributes);
/* Whether it asks the code generator for what no pair shows: to be told apart from its like, to
 * keep its caller's frame, or to bypass the cache, say. */
bool llvm_inst_must_stay(const Value *inst);
/* Of a copy that is to stand in another function. */
void llvm_forget_metadata(Arena *arena, Value *copy);

/* For reports, from the fields alone, so for any language's functions. One of another
 * language that is as it was read is given in its own words. */
void llvm_write_type(Buf *out, const Type *type);
void llvm_write_constant(Buf *out, const Value *constant);
void llvm_write_function(Buf *out, const Function *function);
/* The names that llvm_write_function gives to the values, by id and without the sigil. */
const Str *llvm_value_names(Arena *arena, const Function *function);
const Str *llvm_block_names(Arena *arena, const Function *function);

/* Collects pairs as one file of @src_NAME and @tgt_NAME functions, with the types, globals and
 * declarations that they need. Names are made legal and unique. A pair may be freed once added. */
typedef struct PairFile PairFile;
PairFile *llvm_pairs_new(void);
void llvm_pairs_add(PairFile *file, const Pair *pair);
/* Writes the file and frees the collection. */
void llvm_pairs_finish(PairFile *file, Buf *out);
/* Such a file of one pair, which that release reads, with the bodies of the source's callees. */
void llvm_write_pair(Buf *out, const Pair *pair, unsigned version);

#endif
