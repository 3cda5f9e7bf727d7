/* The SSA IR that all three languages are read into.
 *
 * Every operand is a Value: an argument, a constant or an instruction. An operation with several
 * results returns a struct. Constants are interned, belong to no function and keep no use list.
 * An instruction is listed as a use of its operands only while it is in a block, so one that is
 * built and never inserted leaves no trace.
 *
 * Fields hold everything that has a meaning. `syntax` holds whatever else the front end needs in
 * order to write the thing back, and is NULL on what was built rather than read. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/attrs/attrs.h"
#include "ir/ops.h"
#include "ir/target/layout.h"
#include "support/source.h"

typedef struct Value Value;
typedef struct Use Use;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Global Global;
typedef struct Module Module;

struct Use {
    Value *value, *user;
    Use *next, **link; /* in the value's list; `link` is the pointer that points here */
};

struct Value {
    Op op : 16;
    Pred pred : 8;
    unsigned align_log2 : 6; /* of a load, a store or an alloca */
    bool swapped : 1;        /* a br whose targets are no longer in the order of its syntax */
    bool pinned : 1;         /* an instruction whose operands must stay the values they are */
    Flags flags;
    const Type *type;
    Use *args;
    uint32_t arg_count;
    uint32_t id;        /* below its function's value_count; 0 on constants and until inserted */
    uint32_t use_count; /* debug uses aside */
    uint32_t offset;    /* in the source */
    Use *uses;
    union {
        struct { /* instructions */
            Block *block;
            Value *prev, *next;
            uint64_t order; /* rises along the block */
        };
        Wide bits;
        Global *global;
        struct {
            Str text;
            const Value *expression; /* an instruction in no block, with constant operands */
        };
    };
    Block **targets;
    uint32_t target_count;
    const Type *pointee;
    const Attrs *attrs;    /* of an argument or a result; NULL if none */
    const CallAttrs *call; /* NULL if none */
    Str name;              /* as spelled, without the sigil; empty if it only has a number */
    Str location;          /* debug location, in the front end's words; inherited by rewrites */
    const void *syntax;
};

struct Block {
    Function *function;
    Value *first, *last, *last_phi;
    uint32_t id; /* its index in the function */
    uint32_t offset;
    Str name;
    const void *syntax;
    /* Set by cfg_build. */
    VEC(Block *) preds; /* one entry for each edge */
    Block *idom;
    uint32_t dom_in, dom_out; /* both 0 if unreachable */
    uint32_t rank;            /* its index in the function's `ordered` */
};

/* A declaration has no blocks. */
struct Function {
    Module *module;
    Arena *arena;
    Str name;
    const Type *result;
    bool variadic;
    bool changed; /* since it was read */
    bool has_addressed_blocks;
    Function *twin; /* NULL, or its body has become a call of this */
    Str left_alone; /* why the optimizer must not touch it, if so */
    Str text;       /* as it was read, if that was not in LLVM IR */
    VEC(Value *) args;
    VEC(Block *) blocks;
    VEC(Block *) ordered; /* the reachable blocks in reverse post-order; set by cfg_build */
    Attrs attrs, result_attrs;
    Str convention;     /* as spelled; empty for the usual one */
    Value *personality; /* NULL if it has none */
    uint32_t value_count;
    uint32_t offset;
    const void *syntax;
    unsigned
        library_note; /* the verifier's, of what a declaration's name means; 0 until it looks */
};

struct Global {
    Str name;
    Value *address;
    Function *function; /* if it is one */
    const Type *type;   /* of a variable's contents */
    /* A variable's initial value, or NULL if it has none or the linker may replace it. */
    Value *initializer;
    Value *definition;   /* the initial value even so, or what an alias stands for */
    uint64_t align;      /* 0 if not given */
    bool is_constant;    /* never written */
    bool may_be_null;    /* extern_weak */
    bool may_merge;      /* its address may be another global's: unnamed_addr, or an alias */
    unsigned marks;      /* the MARK_ bits of its linkage */
    unsigned survey;     /* SURVEY_ bits of ir/global.h, once they have been found */
    AttrList unmodelled; /* as in Attrs: an alias, an ifunc, thread_local */
    AttrList linking;    /* the records with ROLE_LINKING */
};

/* What a front end can write. */
typedef struct {
    /* Whether a new instruction of this opcode and these types can be written, flags aside; or a
     * new operand that is this constant. */
    bool (*can_write)(const Module *module, const Value *inst);
    Flags (*writable_flags)(const Module *module, Op op);
    void (*write)(Buf *out, const Module *module);
    /* NULL where signatures are spelled out. Otherwise it gives two functions that are to be
     * compared the same arguments, and returns NULL or why they cannot be compared. */
    const char *(*match_signatures)(Function *a, Function *b);
    /* NULL, or else the language wants fewer operations above cheaper ones, and this tells which
     * instructions are written as part of another. */
    bool (*is_part)(const Value *inst);
    /* NULL, or else it gives the function with branches in place of the regions that it knows. */
    const Function *(*expand_regions)(Arena *arena, const Function *function);
    /* NULL, or else it gives what a poison lane of a constant is written as. */
    Value *(*poison_lane)(Context *context, const Type *type);
    bool is_machine;        /* it is machine code, whose blocks are laid out in order */
    bool takes_either_zero; /* its minnum and maxnum do not order -0 before +0 */
} Dialect;

/* What one read of an input may give, short of poison. */
typedef enum {
    UNDEF_NEVER,   /* always the same value */
    UNDEF_WHOLE,   /* for each lane, always the same value or else anything */
    UNDEF_PARTIAL, /* any member of an unknown set */
} UndefModel;

/* Releases. The last stands for the main branch, once a module shows its syntax. */
enum { OLDEST_LLVM = 15, NEWEST_LLVM = 22, NEXT_LLVM = 23 };

struct Module {
    Context *context;
    Source source;
    const Dialect *dialect;
    unsigned llvm_version; /* the release whose spellings the output keeps to */
    UndefModel undef;      /* of the values in its real code */
    Layout layout;
    Str triple;
    Str embedded;      /* of machine code: its LLVM module, from the line before that */
    bool has_odd_nans; /* its target gives NaNs with payloads of its own */
    AttrList linking;  /* its assembly, and what it tells the linker */
    VEC(Function *) functions;
    VEC(Global *) globals; /* functions too */
    Map globals_by_name;
    const void *syntax;
};

#define FOR_BLOCKS(it, function)                                                   \
    for (Block **it##_at = (function)->blocks.items, *it;                          \
         it##_at && it##_at < (function)->blocks.items + (function)->blocks.len && \
         (it = *it##_at, true);                                                    \
         it##_at++)
/* The body of these two must not remove the current item. */
#define FOR_INSTS(it, block) for (Value *it = (block)->first; it; it = it->next)
#define FOR_USES(it, value) for (Use *it = (value)->uses; it; it = it->next)

/* ---- Modules, functions and blocks */

/* With LLVM's default layout and version 22, and UNDEF_PARTIAL. */
Module *module_new(Context *context);
Global *module_find_global(const Module *module, Str name);
/* Finds the global, or adds one that has only a name and an address. */
Global *module_global(Module *module, Str name, unsigned address_space);
/* A global that no module lists. */
Global *global_new(Arena *arena, Str name, const Type *pointer);

static inline bool module_can_write(const Module *module, const Value *value)
{
    return !module->dialect || module->dialect->can_write(module, value);
}

/* A function that the module does not list, living in `arena`. */
Function *function_new(Module *module, Arena *arena, Str name, const Type *result);
/* Lists it in its module, and makes it the global of its name. */
Global *function_publish(Function *function);
Value *function_add_arg(Function *function, const Type *type, Str name);
Block *function_add_block(Function *function, Str name);
/* For forward references: a block that joins the function later. */
Block *block_new(Function *function, Str name);
void function_append_block(Function *function, Block *block);
const Type *function_type(const Function *function);
/* Instructions, debug ones aside. */
unsigned function_size(const Function *function);
/* An unlisted copy in `arena`, with its CFG built. */
Function *function_clone(Arena *arena, const Function *function);

/* The first instruction that is not a phi. */
Value *block_body(const Block *block);

/* ---- Values */

static inline Value *value_arg(const Value *value, unsigned index)
{
    return value->args[index].value;
}

static inline bool value_is_constant(const Value *value)
{
    return op_has(value->op, TRAIT_CONSTANT);
}

static inline bool value_is_inst(const Value *value)
{
    return op_info(value->op)->form != FORM_LEAF;
}

static inline uint64_t inst_align(const Value *inst)
{
    return (uint64_t)1 << inst->align_log2;
}

static inline const Attrs *inst_arg_attrs(const Value *inst, unsigned index)
{
    return inst->call && inst->call->args ? inst->call->args[index] : NULL;
}

/* For messages: what an opaque instruction is. */
static inline Str inst_opaque_name(const Value *inst)
{
    const Attr *opaque = attrs_find(inst->attrs, ROW_OPAQUE);
    return opaque ? opaque->name : (Str){0};
}

static inline bool inst_is_call(const Value *inst)
{
    return inst->op == OP_CALL || inst->op == OP_INVOKE;
}

static inline bool inst_is_opaque(const Value *inst)
{
    return inst->op == OP_OPAQUE || inst->op == OP_OPAQUE_TERMINATOR;
}

/* The user, if the value has exactly one use. */
Value *value_only_user(const Value *value);
/* The function that a call or an invoke names, or NULL if it is indirect. */
Function *inst_callee(const Value *inst);

/* The operand of a phi for one of its block's predecessors. */
Value *phi_value(const Value *phi, const Block *from);
/* In bytes; 0 if it is not a known constant. */
uint64_t alloca_size(const Module *module, const Value *alloca);

/* An instruction in no block. If `args` is NULL the operands are to be set later. */
Value *inst_new(Arena *arena, Op op, const Type *type, unsigned arg_count, Value *const *args);
/* A copy in no block, with the same operands and targets. */
Value *inst_clone(Arena *arena, const Value *inst);
void inst_set_targets(Arena *arena, Value *inst, unsigned count, Block *const *targets);
void inst_set_arg(Value *inst, unsigned index, Value *value);

void block_append(Block *block, Value *inst);
void inst_insert_before(Value *inst, Value *place);
void inst_move_to_end(Value *inst, Block *block);
/* Takes out an instruction that only debug records use; they name poison from then on. */
void inst_remove(Value *inst);
void value_replace_uses(Value *old, Value *replacement);

/* ---- Properties of one instruction */

/* A load, a store, a memcpy, a memmove or a memset. */
bool inst_is_access(const Value *inst);
/* OP_LOAD or OP_STORE, if it is that or else an atomic one that orders nothing; or its own opcode.
 */
Op inst_access_op(const Value *inst);
/* Whether a null pointer for that operand is as bad as poison. */
bool inst_needs_nonnull(const Value *inst, unsigned index);
/* Whether it may be UB, or do anything but compute its result from its operands. */
bool inst_may_trap(const Value *inst);
/* Whether it may read, or write, memory that the program can see. */
bool inst_may_read(const Value *inst);
bool inst_may_write(const Value *inst);
/* Whether the next instruction is sure to run after it, short of UB. */
bool inst_falls_through(const Value *inst);
/* Whether it may be dropped when nothing uses its result. */
bool inst_is_removable(const Value *inst);
/* Whether two runs on equal, fully defined operands may give different results. */
bool inst_chooses(const Value *inst);

#endif
