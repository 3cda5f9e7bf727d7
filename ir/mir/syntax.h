/* The syntax that the parts of the MIR front end share.
 *
 * A function's arguments are the physical registers that it reads on entry and the addresses that
 * it names; its results are the physical registers that it sets before it returns. Every other
 * instruction that touches a physical register is opaque, so no rewrite matches through one. */
#ifndef IR_MIR_SYNTAX_H
#define IR_MIR_SYNTAX_H

#include "ir/derived.h"

enum { MIR_MAX_LANES = 256 };

typedef struct Line Line;
typedef struct MachineBlock MachineBlock;

/* A virtual register. */
typedef struct Reg {
    Str name; /* without the sigil */
    /* An integer, a pointer or a vector of integers; else opaque, named by its class and type. */
    const Type *type;
    const Line *def;
    unsigned use_count;
    /* MIR does not tell floats from integers. Registers that pass values on unchanged form a group,
     * which holds floats if any member is used as one. */
    struct Reg *group;
    bool floats;
    Value *value; /* a stand-in of no block and no id until it is defined */
} Reg;

typedef struct {
    Str text;
    Str use;       /* the part that names `reg`, if it is read */
    Reg *reg;      /* NULL if it is no virtual register */
    bool is_plain; /* nothing but that register and its type */
    MachineBlock *block;
} MachineOperand;

/* How an opcode's operands differ from those of the IR's. */
typedef enum {
    AS_IS,
    AS_CONSTANT,
    AS_COPY,
    AS_ADDRESS,
    AS_ROTATE,
    AS_ZERO_POISON,
    AS_SEXT_INREG,
    AS_BUILD_VECTOR,
    AS_DIVREM,
    AS_CARRY,
    AS_DIFFERENCE,
    AS_EXTENDING_LOAD,
    AS_ASSERTION,
} Variant;

typedef struct {
    const char *name;
    Op op;
    Variant variant;
} Opcode;

struct Line {
    Str text; /* without its indentation and comment */
    Str opcode;
    const Opcode *known; /* NULL if the opcode is not understood */
    Flags flags;
    Str hints;    /* the flags that mean nothing here, each followed by a space */
    Str physical; /* the physical registers that are defined before the '=' */
    Str memory;   /* what follows "::" */
    Str location;
    VEC(Reg *) defs;
    VEC(MachineOperand) operands;
    bool is_result;      /* it is the copy of a result to its register, and so part of the return */
    bool is_branch;      /* it names a block, or leaves for one, and is not a phi */
    const Value *access; /* the load or store that `memory` describes */
};

struct MachineBlock {
    Str header; /* its label, successors and live-ins */
    Str name;   /* such as "bb.3" */
    bool lists_successors;
    VEC(MachineBlock *) successors;
    VEC(Line *) lines;
    Block *block;
};

/* What an argument's `syntax` is. */
typedef struct {
    Str key;            /* the register or the address */
    const char *opcode; /* that reads it */
    const Line *assertion;
} Input;

/* A number among a function's fields that its code relies on. */
typedef struct {
    Str name; /* such as "stack 0 size" */
    int64_t value;
    bool may_grow;
} Setting;

typedef struct {
    Str name;
    Str body; /* from its first block to the end of its last instruction */
    Str left_alone;
    bool unreadable; /* its instructions are beyond us, and were not all parsed */
    VEC(MachineBlock *) blocks;
    VEC(Reg *) regs;
    VEC(Setting) settings;
    Map regs_by_name, blocks_by_name;
    uint64_t next_number; /* above those of all its registers */
    Str results;          /* where its returns leave their values; empty if it has none */
    IntMap constants;     /* the first Reg that holds each */
} MachineFunction;

typedef struct {
    Context *context;
    Arena *arena;
    Module *module;
    Diag *diag;

    unsigned index_width; /* of the index of a vector's element */
    uint32_t attributes;  /* the ATTR_ bits that any function may have */
    Map floats, ranges;   /* by their text, those that have been read */
} Mir;

/* ---- parse.c */

PRINTF_LIKE(3) bool mir_fail(const Mir *m, const char *at, const char *format, ...);
/* Reads "s32", "p0" or "<4 x s32>". The type is opaque if it is not understood, and NULL if the
 * text is no type. */
const Type *mir_parse_type(const Mir *m, Str text);
/* `body` is the text of the YAML field. */
bool mir_parse_body(Mir *m, MachineFunction *function, Str body);

/* ---- dialect.c */

const Opcode *mir_opcode_named(Str name);
/* NULL if there is none. */
const Opcode *mir_opcode_of(Op op, Variant variant);
extern const Dialect mir_dialect;

/* ---- lower.c and compute.c */

typedef struct {
    Mir *m;
    MachineFunction *machine;
    Function *function;
    Block *block;
    const Line *line;
    Emitter emitter; /* appends to `block`, for `line` */
    Map inputs;
    IntMap casts;    /* from a value to itself as floats, or as integers */
    bool past_entry; /* a physical register may have changed */
} MirLowering;

bool mir_lower(Mir *m, MachineFunction *machine, uint32_t offset);

/* The type of the register's value: its own, or floats of that size. */
const Type *mir_held_type(const Mir *m, Reg *reg);
/* Floats of the size of `type`, or NULL if there are none. */
const Type *mir_float_type(Context *context, const Type *type);
/* The register's value as `type`, which has its size; or if that is NULL, as it is held. */
Value *mir_read_reg(MirLowering *l, Reg *reg, const Type *type);
void mir_define(MirLowering *l, Reg *reg, Value *value);
/* Which of a known line's registers hold floats. */
bool mir_takes_floats(const Line *line);
bool mir_gives_floats(const Line *line);
/* Whether a known line has nnan or ninf, which LLVM believes of any opcode, where the IR has none.
 */
bool mir_has_stray_flags(const Line *line);
/* Lowers a line that only computes, loads or stores. False if it is not understood, or after an
 * error. */
bool mir_lower_computation(MirLowering *l, Line *line);

/* The `syntax` of a cast that only gives a shift's amount the type of its other operand. */
extern const Line mir_amount_cast;

/* ---- write.c */

void mir_write(Buf *out, const Module *module);

static inline bool mir_is_modelled(const Type *type)
{
    return type->kind != TYPE_OPAQUE;
}

static inline bool mir_is_amount(Op op, unsigned index)
{
    if (op == OP_FSHL || op == OP_FSHR)
        return index == 2;
    return index > 0 && (op_has(op, TRAIT_SHIFTS) || op == OP_UBFX || op == OP_SBFX);
}

#endif
