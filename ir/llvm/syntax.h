/* What the reader leaves in the `syntax` fields for the writer. Each piece of text is kept beside
 * the field that was made from it, and is written again only while that field is unchanged. */
#ifndef IR_LLVM_SYNTAX_H
#define IR_LLVM_SYNTAX_H

#include "ir/ir.h"
#include "ir/llvm/lexer.h"
#include "ir/llvm/restate.h"

extern const Dialect llvm_dialect;

typedef struct {
    uint32_t start, end;
} Span;

/* What a rewrite anywhere may make wrong: an order of uses, or an entry of a ThinLTO summary. */
typedef struct {
    Span span;
    const Function *owner; /* if not NULL it is of a local, which only a blockaddress can reach */
} Perishable;

typedef struct {
    const Lexicon *lexicon;
    IntMap nodes;  /* for each number of a metadata node, where its text starts */
    IntMap groups; /* the same for groups of attributes */
    Map types;     /* NamedType, by name */
    VEC(Perishable) perishables;
    Map readings; /* the module as read_restated gives it */
    bool typed_pointers;
} ModuleSyntax;

typedef struct {
    const Type *type;
    Type *body; /* the same, if it is a struct */
    uint32_t offset;
    unsigned needs; /* RESTATE_ bits */
    bool defined;
} NamedType;

typedef struct {
    Span span;
    uint32_t body; /* the offset just past the opening brace */
    const Function *function;
    const Type *type;
    const uint32_t *numbers; /* of the arguments that have no name */
    unsigned needs;          /* RESTATE_ bits */
    Str header;              /* if any, it is written in place of all up to the body */
} FunctionSyntax;

/* Where a template names operand or target `index`. */
typedef struct {
    Span span;
    uint32_t index;
    bool is_target;
} Hole;

/* The text of an opaque or debug instruction; holes are in order and relative to it. */
typedef struct {
    Str text;
    uint32_t hole_count;
    Hole holes[];
} Template;

typedef struct {
    Str tag;
    uint32_t count; /* of operands */
} Bundle;

typedef struct {
    Keyword marker; /* tail or notail */
    uint32_t arg_count, bundle_count;
    const CallAttrs *call;
    Str result_attrs, function_attrs; /* the calling convention is among the first */
    const Str *arg_attrs;             /* by the arguments of the text; NULL if none has any */
    const Bundle *bundles;
    const Value *callee;
    const Type *type;
    const Value *extra; /* the argument of a lifetime or scope marker that is no operand */
} CallSyntax;

typedef struct {
    Op op;
    const Value *inst; /* as opposed to its clones */
    const Attrs *attrs;
    Str attachments; /* from the first comma on */
    const CallSyntax *call;
    const Template *template;
} InstSyntax;

/* A lexer over the whole source, at some of its text. */
Lexer lexer_for(const Module *module, const char *text);
/* Moves a lexer from a reference to metadata to the node's own text.
 * The lexer must be over the whole source. False if there is no such node. */
bool metadata_resolve(const ModuleSyntax *module, Lexer *lexer);

/* ---- For restate.c */

/* Reads scalable vectors as fixed ones, and bytes with true opcodes. A function that needs
 * restating is not validated, and its global has only a declaration. */
Module *read_restated(Context *context, const Source *source, Reading reading, Diag *diag);
/* Of the byte type; 0 for any other. */
unsigned byte_type_width(const Type *type);
/* Rewrites a function of one's own. Returns NULL, or what it cannot do. */
const char *bytes_lower(Function *function);
/* RESTATE_ bits. */
unsigned intrinsic_needs_restating(Str name);

/* ---- Intrinsics */

/* Whether the name is that of the intrinsic, with any types. */
bool intrinsic_is(Str name, const char *stem);
/* OP_CALL if the name is not that of one. */
Op intrinsic_named(Str name);
/* The flag that stands for the intrinsic's last argument, if any. */
Flags intrinsic_flag(Op op);
/* Without its sigil. */
void intrinsic_write_name(Buf *out, const Value *inst);
/* Takes from the declaration each promise that the intrinsic is not known to keep. */
void intrinsic_correct(Function *declaration);

#endif
