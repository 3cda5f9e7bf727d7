/* The parts of the reader. It makes one pass over the text. What may be defined further on
 * (attribute groups, metadata, callees, struct bodies) is settled after the last line.
 * The first error ends the reading, by a jump to llvm_read. */
#ifndef IR_LLVM_READER_H
#define IR_LLVM_READER_H

#include <setjmp.h>

#include "ir/constant.h"
#include "ir/llvm/syntax.h"

/* A global's name. */
typedef struct {
    Global *global;
    uint32_t offset; /* of its first mention */
    Op op;           /* what a call of it is */
    unsigned needs;  /* the RESTATE_ bits of such a call */
    bool defined;
    bool labels_named; /* a blockaddress names one of its blocks */
} Symbol;

/* A list of attributes as read. */
typedef struct {
    Attrs attrs;
    AttrList linking;
    Str text, convention;
    Value *personality;
    unsigned marks;
    uint8_t denormals[2]; /* of all types and of float: 0 if not given, or else 1 + the mode */
    bool has_groups;
    uint8_t memory_forms; /* a bit for memory(...), and one for the words that it replaced */
} Attributes;

/* Attributes whose text names groups. */
typedef struct {
    Attrs *attrs;
    Str text;
    Function *function; /* that has them, or holds the call that does */
} GroupUse;

/* The metadata of an instruction or of a global, from that offset on. */
typedef struct {
    Value *inst;
    Global *global;
    Str text;
} NodeUse;

typedef struct {
    Value *inst;
    Str convention;
    AttrList more; /* records that are no attributes */
} CallSite;

typedef struct {
    Value *value;
    Span span; /* empty if it is not written as a value */
} Operand;

typedef struct {
    Block *block;
    Span span;
} Target;

/* The instruction being read. */
typedef struct {
    Op op;
    Pred pred;
    Flags flags;
    const Type *type, *pointee;
    uint64_t align;
    Str opaque; /* why it must become opaque, if so */
    const Attrs *attrs;
    CallAttrs *call;
    CallSyntax *call_syntax;
    Str convention;
    AttrList more;
    Atomic atomic;
    bool inserts_scalable; /* the second argument of a call is of a scalable type */
    uint32_t bits;         /* the ATTR_ bits of an opaque one */
} Draft;

enum { SMALL_CONSTANTS = 512 };

typedef struct {
    Lexer lexer;
    Context *context;
    Arena *arena;
    Module *module;
    ModuleSyntax *syntax;
    Diag *diag;
    jmp_buf failed, *unreadable; /* the latter is set within a body */
    unsigned vscale;             /* 0 unless it is read_restated that reads */
    Str alias, owner;            /* as in its Reading */
    unsigned needs, scalables;   /* RESTATE_ bits of the function; scalable types met so far */
    bool in_global;
    uint32_t counted, newlines; /* an offset, and the lines before it */
    Arena temporary;            /* lasts while the module is read */
    Arena scratch;              /* lasts while a function is read */
    Buf buf;
    unsigned depth;

    const Type *void_type, *ptr_type, *label_type;
    bool has_opaque_types;
    IntMap fixed_twins; /* for each scalable vector, the vector of its least size */
    Map symbols, shared_attrs, expressions;
    IntMap nodes; /* by number: what was made of it */
    Value *small_constants[SMALL_CONSTANTS];
    bool states_layout;
    VEC(const MetaNode *) assembly, comdats; /* of the latter, those that are not `any` */
    bool is_later;                           /* it has syntax that LLVM 22 has not */
    bool interposes;                         /* the module has the flag SemanticInterposition */
    VEC(Symbol *) symbol_list;
    VEC(NamedType *) named_types;
    VEC(GroupUse) group_uses;
    VEC(NodeUse) node_uses;
    VEC(uint32_t) named_nodes; /* the offsets of their names */
    VEC(CallSite) calls;
    VEC(Value *) unaligned;
    VEC(Value *) expression_list;

    /* Stacks, for lists that nest. */
    VEC(const Type *) types;
    VEC(Value *) members;

    Function *function;
    Map local_names;
    IntMap local_numbers;
    VEC(struct Local *) forward;
    uint64_t next_number;
    VEC(Operand) operands;
    VEC(Target) targets;
    VEC(const Attrs *) arg_attrs;
    VEC(Str) arg_texts;
} Reader;

/* ---- Errors and tokens: read_module.c */

PRINTF_LIKE(3) _Noreturn void fail_at(Reader *r, uint32_t offset, const char *format, ...);
_Noreturn void fail_expected(Reader *r, const char *what);
void expect_word(Reader *r, const char *word);
bool accept_word(Reader *r, const char *word);
uint64_t read_number(Reader *r, const char *what, uint64_t limit);
void skip_group(Reader *r);
/* Each call of the first, which bounds the recursion, is matched by one of the second. */
void nest(Reader *r);
void unnest(Reader *r);
/* The global that the current token names; it is not passed. */
Symbol *current_symbol(Reader *r, unsigned address_space);
void skip_use_order(Reader *r);
/* Gives the global what the list says of its linkage. */
void link_global(Global *global, const Attributes *list);

static inline uint32_t here(const Reader *r)
{
    return r->lexer.token.start;
}

static inline bool at(const Reader *r, int kind)
{
    return r->lexer.token.kind == kind;
}

static inline Keyword current_key(const Reader *r)
{
    return at(r, TOKEN_WORD) ? r->lexer.token.word->key : KEY_UNKNOWN;
}

static inline void advance(Reader *r)
{
    lexer_next(&r->lexer);
}

static inline bool accept(Reader *r, int kind)
{
    return lexer_accept(&r->lexer, kind);
}

static inline bool accept_key(Reader *r, Keyword key)
{
    return current_key(r) == key && accept(r, TOKEN_WORD);
}

static inline void expect(Reader *r, char mark)
{
    if (!accept(r, mark))
        fail_expected(r, (const char[]){'\'', mark, '\'', 0});
}

/* Passes a comma, unless metadata attachments follow it. */
static inline bool accept_operand_comma(Reader *r)
{
    if (!at(r, ','))
        return false;
    const Lexer before = r->lexer;
    advance(r);
    if (!at(r, TOKEN_METADATA))
        return true;
    r->lexer = before;
    return false;
}

/* ---- read_type.c */

bool at_type(const Reader *r);
const Type *read_type(Reader *r);
/* Neither void nor a function. */
const Type *read_value_type(Reader *r);
unsigned read_address_space(Reader *r, unsigned otherwise);
void read_type_definition(Reader *r);
void finish_types(Reader *r);
/* A scalable vector's twin of fixed size; any other type itself. */
const Type *fixed_twin(const Reader *r, const Type *type);
/* `scalar`, or a vector of it, fixed or scalable, shaped like `like`. */
const Type *shaped_like(Reader *r, const Type *like, const Type *scalar);
/* For messages. */
const char *type_text(Reader *r, const Type *type);

/* ---- read_constant.c */

Value *read_constant(Reader *r, const Type *type);
Value *read_typed_constant(Reader *r);
/* In a restated reading, the address of the block that the current token names; it is not passed.
 */
Value *label_address(Reader *r, Str function, const Type *type);
/* A constant known only by the text from `start` to here. */
Value *text_constant(Reader *r, const Type *type, uint32_t start, const Value *expression);

/* ---- read_attrs.c */

bool at_attribute(const Reader *r);
/* Adds to the list. `places` holds AT_ bits. */
void read_attrs(Reader *r, unsigned places, Attributes *list);
/* A lasting copy, or NULL if the list says nothing. */
const Attrs *share_attrs(Reader *r, const Attributes *list);
void check_attrs(Reader *r, uint32_t offset, const Attrs *attrs, const Type *type);
uint64_t read_alignment(Reader *r);
/* A token, or a tuple of those between parentheses. A named type among them becomes the record's.
 */
const MetaNode *read_operand_node(Reader *r, Attr *attr);
void read_attribute_group(Reader *r);
/* Stores the attributes of a function or a call, which are completed at the end. */
void keep_function_attrs(Reader *r, const Attributes *list, Attrs *attrs);
void finish_attrs(Reader *r);
void add_record(Reader *r, AttrList *list, Attr attr);

/* ---- read_metadata.c */

void read_metadata_definition(Reader *r);
/* Returns their text, or nothing if there is only a debug location. */
Str read_attachments(Reader *r, Value *inst);
/* Passes one kind of metadata and its node, which are added to the global at the end. */
void read_global_attachment(Reader *r, Global *global);
/* Metadata as an operand. The values that it names are added to the operands. */
void read_metadata_operand(Reader *r);
void finish_metadata(Reader *r);

/* ---- read_function.c */

void read_function(Reader *r);
/* At a word that is not known: if that is in a body, jumps to where the body is made opaque. */
void give_up_body(Reader *r);
/* These add to the operands or targets of the instruction being read. */
Value *read_operand(Reader *r, const Type *type);
Value *read_typed_operand(Reader *r);
void add_operand(Reader *r, Value *value, uint32_t start);
void read_target(Reader *r);
void read_label(Reader *r);

/* ---- read_inst.c, read_call.c and read_opaque.c */

/* An instruction, from its opcode on, in no block. */
Value *read_inst(Reader *r);
Flags read_flags(Reader *r, Op op);
Pred read_pred(Reader *r, Op op);
/* The orderings of an atomic access, and an optional alignment. */
void read_orderings(Reader *r, Atomic *atomic);
uint64_t read_trailing_alignment(Reader *r);
void read_call(Reader *r, Draft *draft, Keyword marker);
void finish_calls(Reader *r);
void read_opaque(Reader *r, Draft *draft, const char *grammar);
/* Of the text from `start` to here. It drops the operands that are not written as values. */
const Template *make_template(Reader *r, uint32_t start);
/* What the fields of an opaque instruction are to say of it. */
const Attrs *opaque_attrs(Reader *r, const Draft *draft, const Template *template);

#endif
