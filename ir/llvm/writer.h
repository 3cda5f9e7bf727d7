/* The parts of the writer. Instructions are always written from their fields. What only the
 * syntax knows is added when a function is written back into the module that it was read from. */
#ifndef IR_LLVM_WRITER_H
#define IR_LLVM_WRITER_H

#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"

/* The intrinsics that the text so far calls and its module does not declare. */
typedef struct {
    Arena arena;
    Map by_name; /* their signatures */
    Buf text;
} Declarations;

/* Unless they are NULL, these two choose the names of globals and structs. */
typedef struct {
    Str (*global)(void *context, const Global *global);
    Str (*type)(void *context, const Type *type);
    void *context;
    /* NULL, or gives the number under which it has written the node. */
    unsigned (*node)(void *context, const MetaNode *node);
} Renamer;

typedef struct {
    Buf *out;
    const Module *module; /* of the function being written; NULL for a lone type or constant */
    unsigned version;
    bool in_place; /* the module's own metadata and attribute groups surround the text */
    Renamer renamer;
    Declarations *declarations;           /* NULL if none are wanted */
    Arena scratch;                        /* for one function */
    const Str *value_names, *block_names; /* by id, without the sigil */
} Writer;

#define PUT(w, literal) buf_str((w)->out, STR(literal))

/* NULL unless the module was read from LLVM text. */
static inline const ModuleSyntax *module_syntax(const Module *module)
{
    return module && module->dialect == &llvm_dialect ? module->syntax : NULL;
}

/* ---- write_value.c */

void write_global_name(Writer *w, Str name);
void write_type(Writer *w, const Type *type);
void write_struct_body(Writer *w, const Type *type);
void write_value(Writer *w, const Value *value);
void write_typed(Writer *w, const Value *value);
/* Each flag follows a space. */
void write_flags(Writer *w, const Value *inst);
/* Text of the source, with its globals and types renamed if need be. */
void write_source_text(Writer *w, Str text);

/* ---- write_attrs.c. Each attribute follows a space. */

void write_attrs(Writer *w, const Attrs *attrs);
void write_function_attrs(Writer *w, const Attrs *attrs);
/* The hints in a list of attributes, and those that are not modelled if `attrs` still has any. */
void write_unheld_attrs(Writer *w, Str text, const Attrs *attrs);
void write_attachments(Writer *w, const Value *inst, const InstSyntax *syntax);

/* ---- write_inst.c and write_call.c */

/* Without indentation or a last newline. */
void write_inst(Writer *w, const Value *inst);
void write_label(Writer *w, const Block *block);
void write_call(Writer *w, const Value *inst, const InstSyntax *syntax);

/* ---- write_module.c */

/* `more` holds ATTR_ bits that every argument is given. */
void write_function(Writer *w, const Function *function, Str name, uint32_t more);
/* Appends the declarations, and frees them. */
void declarations_finish(Declarations *declarations, Buf *out);
/* By id, as the function is written back into its module. */
const Str *block_names_in_place(Arena *arena, const Function *function);

/* ---- write_labels.c */

/* The module's text begins at `start`. */
void mend_block_addresses(Buf *out, size_t start, const Module *module);

/* ---- write_pairs.c */

/* A module that was not read from LLVM text. */
void write_built_module(Buf *out, const Module *module);

#endif
