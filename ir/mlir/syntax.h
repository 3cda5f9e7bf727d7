/* The syntax tree that the parts of the MLIR front end share. Text is lexed, parsed into the tree,
 * has its names resolved, and is lowered; the writer then patches the text from the tree.
 *
 * A *unit* is a region that becomes a function. The regions nested in it are *inlined* in its CFG
 * unless they may be isolated from it: their operation branches to each of them any number of
 * times, and then goes on. So dominance in the CFG is visibility in the text. */
#ifndef IR_MLIR_SYNTAX_H
#define IR_MLIR_SYNTAX_H

#include "ir/ir.h"

/* Any other kind of token is a character of punctuation. */
enum { LEX_END, LEX_WORD, LEX_NUMBER, LEX_STRING, LEX_ARROW, LEX_VALUE = '%', LEX_LABEL = '^' };

typedef struct {
    uint32_t offset, len;
    uint32_t after; /* the next token, or for an opening bracket the one after its partner */
    char kind;
    bool starts_line;
    bool is_unmodelled; /* it is part of a type that is not understood */
} Lexeme;

typedef struct Node Node;
typedef struct Region Region;
typedef struct Label Label;

/* A value: a result, a block's argument, or a *binder*, which an operation's custom syntax
 * declares for its regions. */
typedef struct {
    Str name; /* as a use spells it, without the sigil */
    uint32_t offset;
    const Type *type;        /* NULL until something tells it */
    Str type_text, location; /* of a block's argument */
    Label *label;            /* where it is defined; NULL for a binder */
    unsigned depth;          /* of the regions in which it is visible first */
    Value *value;
} Def;
typedef VEC(Def *) Defs;
typedef VEC(const Type *) Types;

typedef struct {
    uint32_t token;
    const Type *type; /* NULL if the syntax is unknown */
    Def *def;
} Operand;

typedef struct {
    uint32_t token;
    uint32_t first, count; /* its arguments among the operands, for a branch of cf */
    Label *label;
} Successor;

typedef struct {
    const char *name;
    Op op;
    uint16_t classes; /* that an OP_IS_FPCLASS tests for */
} Spelling;

struct Node {
    uint32_t first, name_at, end; /* tokens */
    Str name;
    Op op; /* OP_OPAQUE if it is not understood; OP_CONST for any constant */
    bool generic, has_pred;
    bool unmodelled; /* its name is known, but something else about it is not */
    bool inlines;    /* its regions */
    const Spelling *spelling;
    Flags flags;
    Pred pred;
    Value *constant;
    VEC(Value *) cases;
    Str weights[2], attributes, location;
    Defs results, binders;
    VEC(Operand) operands;
    VEC(Successor) successors;
    VEC(Region *) regions;
    /* Of a func.func. */
    Str symbol;
    bool is_private;
    Types returns;
    /* Ids of blocks: where it was lowered, and where its inlined regions lead. */
    uint32_t block, resume;
};

/* A block. */
struct Label {
    uint32_t first, end; /* the tokens of its header; equal if it has none */
    Region *region;
    Defs args;
    VEC(Node *) nodes;
    bool fixed_args; /* its arguments are not phis */
    Block *block;
};

struct Region {
    uint32_t open, close; /* tokens */
    Node *owner;          /* NULL for the file */
    Region *parent;
    unsigned depth;
    VEC(Label *) labels;
    Map defs, labels_by_name;
    Map *names; /* each name in the outermost function around it, to its Def or to NAME_REUSED */
    unsigned reach;   /* the least depth of a value that it uses */
    bool shadows;     /* it, or a region in it, defines a name that was visible */
    IntMap constants; /* of a unit: the first Node that defines each */
};

typedef struct {
    Context *context;
    Arena *arena;
    Module *module;
    Diag *diag;
    VEC(Lexeme) tokens;
    uint32_t at;              /* the parser's next token */
    uint64_t grouped_results; /* so far, as in "%x:3" */
    Map alias_types, alias_texts;
    const Type *unmodelled; /* stands for every type that is not understood */
    bool has_math, has_ub;
    Region *top;
} Mlir;

#define NAME_REUSED(region) ((void *)(region)->names)

/* ---- lex.c */

bool mlir_lex(Mlir *m);
PRINTF_LIKE(3) bool mlir_fail(const Mlir *m, uint32_t token, const char *format, ...);
/* The text from the first token up to, not including, the other. */
Str mlir_span(const Mlir *m, uint32_t first, uint32_t end);
/* The token's text, without its quotes if it is a string. */
Str mlir_unquoted(const Mlir *m, uint32_t token);
/* These two take the next token if it is of the kind; the second fails if not. */
bool mlir_accept(Mlir *m, char kind);
bool mlir_expect(Mlir *m, char kind, const char *what);
bool mlir_accept_word(Mlir *m, const char *word);

static inline char mlir_kind(const Mlir *m, uint32_t token)
{
    return token < m->tokens.len ? m->tokens.items[token].kind : (char)LEX_END;
}

static inline Str mlir_text(const Mlir *m, uint32_t token)
{
    return mlir_span(m, token, token + 1);
}

static inline uint32_t mlir_after(const Mlir *m, uint32_t token)
{
    return m->tokens.items[token].after;
}

/* ---- types.c. The parsing functions return NULL after an error. */

const Type *mlir_parse_type(Mlir *m);
/* An attribute with its type. `*constant` is NULL if it is not understood. */
bool mlir_parse_constant(Mlir *m, Value **constant, const Type **type);
Value *mlir_parse_scalar(Mlir *m, const Type *type);
const Type *mlir_index_type(Context *context);
void mlir_write_type(Buf *out, const Type *type);
/* Such as "3 : i32". Poison is written as zero. */
void mlir_write_constant(Buf *out, Context *context, const Value *constant);
/* False if the type is not understood or its shape is dynamic. */
bool mlir_type_is_static(const Type *type);
bool mlir_can_write_constant(const Value *constant);

/* ---- ops.c */

const Spelling *mlir_spelling_of(const Value *inst);
Flags mlir_flags(Op op);
bool mlir_is_cast(Op op);
unsigned mlir_result_count(Op op);
/* Sets node->op by the name, before the rest is parsed. */
void mlir_recognize(Node *node);
/* Parses what follows the name of a recognized operation in custom form, short of its location. */
bool mlir_parse_custom(Mlir *m, Node *node);
/* Reads the dictionary at this token, of a recognized operation in generic form. */
bool mlir_parse_properties(Mlir *m, Node *node, uint32_t open);
/* Checks counts once all is parsed, and makes the node opaque if its types are not understood. */
bool mlir_finish_node(Mlir *m, Node *node);
/* Parses "%a, %b", which may be empty. */
void mlir_parse_operands(Mlir *m, Node *node);

/* ---- flow.c */

/* Whether it is an operation of scf whose meaning is known. `node` may be NULL. */
bool mlir_is_structured(const Node *node);
const Function *mlir_expand_regions(Arena *arena, const Function *function);

/* ---- The passes */

bool mlir_resolve(Mlir *m);
bool mlir_lower(Mlir *m);
/* The token's text with aliases expanded. False if that is too long or is kept elsewhere. */
bool mlir_append_meaning(const Mlir *m, Buf *out, uint32_t token);
void mlir_write(Buf *out, const Module *module);
/* Of a product whose block wants both halves, which one operation gives; else NULL. */
Value *mlir_other_half(const Value *inst);
extern const Dialect mlir_dialect;

static inline bool node_is_function(const Node *node)
{
    return node && str_is(node->name, "func.func");
}

#endif
