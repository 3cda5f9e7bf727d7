/* Opcodes, their flags and predicates. The table itself is ops.def. */
#ifndef IR_OPS_H
#define IR_OPS_H

#include "support/str.h"

typedef enum {
#define OP(id, ...) OP_##id,
#include "ir/ops.def"
#undef OP
    OP_COUNT
} Op;

/* id and spelling, in the order in which LLVM prints them. */
/* clang-format off */
#define IR_FLAGS(X)                                                                             \
    X(INBOUNDS, "inbounds") X(NUSW, "nusw") X(NUW, "nuw") X(NSW, "nsw") X(EXACT, "exact")       \
    X(DISJOINT, "disjoint") X(NNEG, "nneg") X(SAMESIGN, "samesign")                             \
    X(MIN_POISON, "min_poison") X(ZERO_POISON, "zero_poison")                                   \
    X(REASSOC, "reassoc") X(NNAN, "nnan") X(NINF, "ninf") X(NSZ, "nsz") X(ARCP, "arcp")         \
    X(CONTRACT, "contract") X(AFN, "afn") X(VOLATILE, "volatile") X(TAIL, "tail")               \
    X(UNUSED, "unused")
/* clang-format on */

#define AS_INDEX(id, name) FLAG_INDEX_##id,
enum { IR_FLAGS(AS_INDEX) FLAG_COUNT };
#undef AS_INDEX

/* FLAG_INBOUNDS always comes with FLAG_NUSW. */
#define AS_BIT(id, name) FLAG_##id = 1 << FLAG_INDEX_##id,
enum { IR_FLAGS(AS_BIT) };
#undef AS_BIT

enum {
    FLAG_WRAP = FLAG_NUW | FLAG_NSW,
    /* Permissions to rewrite, as opposed to promises about values. */
    FLAG_LICENSES = FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN,
    FLAG_FAST = FLAG_LICENSES | FLAG_NNAN | FLAG_NINF | FLAG_NSZ,
    FLAG_MAKES_POISON = FLAG_INBOUNDS | FLAG_NUSW | FLAG_WRAP | FLAG_EXACT | FLAG_DISJOINT |
                        FLAG_NNEG | FLAG_SAMESIGN | FLAG_MIN_POISON | FLAG_ZERO_POISON | FLAG_NNAN |
                        FLAG_NINF,
};
typedef uint32_t Flags;

/* How operand and result types relate. T is an integer type and F a float type, or vectors of
 * them; within one operation all vectors have as many lanes. */
typedef enum {
    FORM_LEAF,
    FORM_INT1,        /* T -> T */
    FORM_INT2,        /* T, T -> T */
    FORM_INT3,        /* T, T, T -> T */
    FORM_FP1,         /* F -> F */
    FORM_FP2,         /* F, F -> F */
    FORM_FP3,         /* F, F, F -> F */
    FORM_FP_INT,      /* F, T -> F; T may be a scalar beside a vector */
    FORM_FPCLASS,     /* F, constant i32 -> i1 */
    FORM_ICMP,        /* T, T -> i1; or pointers */
    FORM_FCMP,        /* F, F -> i1 */
    FORM_CMP3,        /* T, T -> an integer of two bits or more */
    FORM_OVERFLOW,    /* T, T -> {T, i1} */
    FORM_SELECT,      /* i1, any, the same -> the same; the i1 may be a scalar beside vectors */
    FORM_FREEZE,      /* any -> the same */
    FORM_TRUNC,       /* T -> narrower */
    FORM_EXTEND,      /* T -> wider */
    FORM_FPTRUNC,     /* F -> narrower */
    FORM_FPEXT,       /* F -> wider */
    FORM_FP_TO_INT,   /* F -> T */
    FORM_INT_TO_FP,   /* T -> F */
    FORM_PTR_TO_INT,  /* pointer -> T */
    FORM_INT_TO_PTR,  /* T -> pointer */
    FORM_BITCAST,     /* any -> as many bits */
    FORM_REDUCE_INT,  /* vector of T -> T */
    FORM_REDUCE_FP,   /* vector of F -> F */
    FORM_REDUCE_FROM, /* F, vector of F -> F */
    FORM_OWN,         /* see the opcode */
} OpForm;

typedef enum {
    TRAIT_CONSTANT = 1 << 0,
    TRAIT_COMMUTES = 1 << 1, /* in its first two operands */
    TRAIT_ASSOCIATES = 1 << 2,
    TRAIT_LANEWISE = 1 << 3, /* each lane of the result depends on that lane of the operands */
    TRAIT_CAST = 1 << 4,     /* an instruction spelled "op x to type" */
    TRAIT_INTRINSIC = 1 << 5,
    TRAIT_DIVIDES = 1 << 6, /* UB on some divisors */
    TRAIT_SHIFTS = 1 << 7,  /* poison if the amount is the width or more */
    TRAIT_CHOOSES = 1 << 8, /* nondeterministic even without nsz: a freeze, or the bits of a NaN */
    TRAIT_INEXACT = 1 << 9, /* a libm function, whose rounding is not specified */
    TRAIT_READS = 1 << 10,
    TRAIT_WRITES = 1 << 11,
    TRAIT_ALLOCATES = 1 << 12,
    TRAIT_STAYS = 1 << 13, /* not dead for lack of uses, though it may write nothing */
    TRAIT_TERMINATOR = 1 << 14,
    TRAIT_DERIVED = 1 << 15, /* expanded into others before it is run or verified */
} OpTrait;

typedef struct {
    Str name;
    OpForm form;
    Flags flags;
    unsigned traits;
    int cost; /* a plain instruction is 2 */
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

static inline const OpInfo *op_info(Op op)
{
    return &op_table[op];
}

/* Whether the opcode has any of the traits. */
static inline bool op_has(Op op, unsigned traits)
{
    return op_table[op].traits & traits;
}

/* How many operands the form takes; 0 for FORM_LEAF and FORM_OWN. */
unsigned form_arity(OpForm form);

/* `flag` is a single bit. */
Str flag_name(Flags flag);
/* 0 if there is none. "fast" gives FLAG_FAST. */
Flags flag_named(Str name);

/* The low bits of a predicate are the IeeeOrder outcomes on which it holds. */
enum { PRED_ORDERS = 15, PRED_INTEGER = 16, PRED_SIGNED = 32 };

/* clang-format off */
#define IR_PREDS(X)                                                                             \
    X(FFALSE, "false", 0) X(FOEQ, "oeq", 1) X(FOGT, "ogt", 2) X(FOGE, "oge", 3)                 \
    X(FOLT, "olt", 4) X(FOLE, "ole", 5) X(FONE, "one", 6) X(FORD, "ord", 7)                     \
    X(FUNO, "uno", 8) X(FUEQ, "ueq", 9) X(FUGT, "ugt", 10) X(FUGE, "uge", 11)                   \
    X(FULT, "ult", 12) X(FULE, "ule", 13) X(FUNE, "une", 14) X(FTRUE, "true", 15)               \
    X(EQ, "eq", 17) X(UGT, "ugt", 18) X(UGE, "uge", 19) X(ULT, "ult", 20) X(ULE, "ule", 21)     \
    X(NE, "ne", 22) X(SGT, "sgt", 50) X(SGE, "sge", 51) X(SLT, "slt", 52) X(SLE, "sle", 53)
/* clang-format on */

#define AS_ENUM(id, name, code) PRED_##id = (code),
typedef enum { IR_PREDS(AS_ENUM) } Pred;
#undef AS_ENUM

/* Those of floats come first, each at its own code. */
#define AS_PRED(id, name, code) PRED_##id,
static const Pred all_preds[] = {IR_PREDS(AS_PRED)};
#undef AS_PRED

Str pred_name(Pred pred);
/* `op` is OP_ICMP or OP_FCMP. */
bool pred_named(Op op, Str name, Pred *pred);

/* Holds of (b, a) when `pred` holds of (a, b). */
static inline Pred pred_swapped(Pred pred)
{
    return (Pred)((pred & ~6U) | (pred & 2U) << 1 | (pred & 4U) >> 1);
}

static inline Pred pred_inverse(Pred pred)
{
    return (Pred)(pred ^ (pred & PRED_INTEGER ? 7U : 15U));
}

static inline bool pred_is_signed(Pred pred)
{
    return pred & PRED_SIGNED;
}

static inline bool pred_is_equality(Pred pred)
{
    return pred == PRED_EQ || pred == PRED_NE;
}

/* The same integer order under the given reading; eq and ne stay as they are. */
static inline Pred pred_with_sign(Pred pred, bool is_signed)
{
    return (Pred)(is_signed && !pred_is_equality(pred) ? pred | PRED_SIGNED : pred & ~PRED_SIGNED);
}

#endif
