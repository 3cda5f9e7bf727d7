/* Hash-consed bit-vector terms. Equal terms of one store are one pointer. A Boolean is a vector of
 * one bit, and a float is its bit pattern. Every operation is total and agrees with SMT-LIB:
 * x /u 0 is all ones, x %u 0 is x, and a shift by the width or more shifts everything out.
 * Constructors rewrite, so a result may be any term with the value asked for. */
#ifndef SMT_TERM_TERM_H
#define SMT_TERM_TERM_H

#include "support/ieee.h"

typedef struct Terms Terms;
typedef const struct TermNode *Term;

typedef enum {
    TERM_CONST,
    TERM_VAR,
    TERM_APPLY,

    /* term_unary: as wide as the operand. Counting the zeros of 0 gives the width. */
    TERM_NOT,
    TERM_POPCOUNT,
    TERM_CLZ,
    TERM_CTZ,

    /* term_binary: as wide as both operands. */
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_ADD,
    TERM_SUB,
    TERM_MUL,
    TERM_UDIV,
    TERM_UREM,
    TERM_SDIV,
    TERM_SREM,
    TERM_SHL,
    TERM_LSHR,
    TERM_ASHR,

    /* term_binary: Boolean. */
    TERM_EQ,
    TERM_ULT,
    TERM_SLT,
    TERM_UADD_OVERFLOW,
    TERM_SADD_OVERFLOW,
    TERM_SSUB_OVERFLOW, /* the unsigned one is TERM_ULT */
    TERM_UMUL_OVERFLOW,
    TERM_SMUL_OVERFLOW,

    TERM_ITE,
    TERM_EXTRACT,
    TERM_CONCAT,
    TERM_SEXT,

    /* Each as in support/ieee.h. */
    TERM_FADD,
    TERM_FMUL,
    TERM_FDIV,
    TERM_FMOD,
    TERM_FMA,
    TERM_FSQRT,
    TERM_FLDEXP,
    TERM_FROUND,
    TERM_FCONVERT,
    TERM_FROM_INT,
    TERM_TO_INT,
} TermOp;

/* An uninterpreted function. */
typedef struct {
    const char *name;
    unsigned width;
    uint32_t id;
} TermFunction;

struct TermNode {
    TermOp op;
    unsigned width;
    uint32_t id;    /* dense, in order of making: greater than the id of each operand */
    uint32_t count; /* of operands */
    uint32_t hash;
    uint8_t traits; /* which kinds of operation occur in it: see smt/term/store.h */
    uint8_t format; /* the IeeeFormat of a float operation: the result's, or TO_INT's operand's */
    uint8_t mode;   /* FROUND's rounding, FCONVERT's source format, or whether an int is signed */
    union {
        Wide value;                   /* CONST */
        const char *name;             /* VAR */
        const TermFunction *function; /* APPLY */
        unsigned low;                 /* EXTRACT */
    };
    uint64_t zeros, ones; /* known bits, of the low 64 */
    Term args[];
};

typedef struct {
    const Term *items;
    uint32_t len;
} TermList;

/* Make one store and reset it for each pair. A `plain` store folds constants, constant conditions
 * and Boolean operations on a constant, and nothing else; and its queries are proved by Z3's
 * bit-vector and floating-point theories alone. That is --z3-only. */
Terms *terms_new(bool plain);
/* Ends the life of every term, function and model, and of all else in terms_arena. */
void terms_reset(Terms *ts, bool plain);
void terms_free(Terms *ts);
Arena *terms_arena(Terms *ts);
/* Greater than every id so far. */
uint32_t terms_count(const Terms *ts);

/* A new variable each time. The name is copied, may be NULL, and only labels dumped queries. */
Term term_var(Terms *ts, unsigned width, const char *name);
Term term_const(Terms *ts, Wide value);
Term term_uint(Terms *ts, unsigned width, uint64_t value);
Term term_int(Terms *ts, unsigned width, int64_t value);
Term term_bool(Terms *ts, bool value);

/* Applies the function with this name, result width and operand widths. There may be no operand. */
Term term_apply(Terms *ts, const char *name, unsigned width, const Term *args, unsigned count);

Term term_unary(Terms *ts, TermOp op, Term a);
Term term_binary(Terms *ts, TermOp op, Term a, Term b);
Term term_ite(Terms *ts, Term condition, Term then, Term otherwise);
Term term_extract(Terms *ts, Term a, unsigned low, unsigned width);
Term term_concat(Terms *ts, Term high, Term low);
/* To any width: these two truncate if it is smaller. */
Term term_zext(Terms *ts, Term a, unsigned width);
Term term_sext(Terms *ts, Term a, unsigned width);

Term term_not(Terms *ts, Term a);
Term term_neg(Terms *ts, Term a);
Term term_bswap(Terms *ts, Term a);
Term term_bitreverse(Terms *ts, Term a);
Term term_is_zero(Terms *ts, Term a);
Term term_sign(Terms *ts, Term a); /* the top bit */
Term term_implies(Terms *ts, Term a, Term b);
Term term_ne(Terms *ts, Term a, Term b);
Term term_ule(Terms *ts, Term a, Term b);
/* `op` is TERM_ADD, TERM_SUB, TERM_MUL or TERM_SHL. A shift overflows if shifting back does not
 * give `a`. Prefer this to arithmetic in a wider type, which the solver sees through less well. */
Term term_overflows(Terms *ts, TermOp op, bool is_signed, Term a, Term b);
/* The high (left) or low half of `high:low` shifted by amount modulo the width. */
Term term_funnel_shift(Terms *ts, bool left, Term high, Term low, Term amount);

#define TERM_SHORTHAND(name, op)                              \
    static inline Term term_##name(Terms *ts, Term a, Term b) \
    {                                                         \
        return term_binary(ts, op, a, b);                     \
    }
TERM_SHORTHAND(and, TERM_AND)
TERM_SHORTHAND(or, TERM_OR)
TERM_SHORTHAND(xor, TERM_XOR)
TERM_SHORTHAND(add, TERM_ADD)
TERM_SHORTHAND(sub, TERM_SUB)
TERM_SHORTHAND(mul, TERM_MUL)
TERM_SHORTHAND(shl, TERM_SHL)
TERM_SHORTHAND(lshr, TERM_LSHR)
TERM_SHORTHAND(ashr, TERM_ASHR)
TERM_SHORTHAND(eq, TERM_EQ)
TERM_SHORTHAND(ult, TERM_ULT)
TERM_SHORTHAND(slt, TERM_SLT)
#undef TERM_SHORTHAND

/* Floats, with the results of support/ieee.h: a NaN result is ieee_nan. Negation, fabs and copysign
 * are operations on bits. x86_fp80 is not supported. */
Term term_float_binary(Terms *ts, IeeeFormat format, IeeeBinary op, Term a, Term b);
Term term_fma(Terms *ts, IeeeFormat format, Term a, Term b, Term c);
Term term_sqrt(Terms *ts, IeeeFormat format, Term a);
Term term_ldexp(Terms *ts, IeeeFormat format, Term a, Term exponent);
Term term_round_integral(Terms *ts, IeeeFormat format, IeeeRounding mode, Term a);
Term term_float_convert(Terms *ts, IeeeFormat from, IeeeFormat to, Term a);
Term term_float_from_int(Terms *ts, IeeeFormat format, Term a, bool is_signed);
/* Rounds toward zero and saturates; a NaN gives 0. The second tells whether the value fitted. */
Term term_float_to_int(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed);
Term term_float_fits_int(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed);
/* Whether `a` is in one of a set of CLASS_ bits. */
Term term_float_is(Terms *ts, IeeeFormat format, unsigned classes, Term a);
/* Whether the order of a and b is one of a set of IeeeOrder bits, as fcmp's predicates are. */
Term term_float_compare(Terms *ts, IeeeFormat format, unsigned orders, Term a, Term b);

static inline bool term_is_const(Term a)
{
    return a->op == TERM_CONST;
}

static inline bool term_is_true(Term a)
{
    return a->op == TERM_CONST && a->width == 1 && a->value.word;
}

static inline bool term_is_false(Term a)
{
    return a->op == TERM_CONST && a->width == 1 && !a->value.word;
}

/* The operation of `shape` on other operands, through its constructor. */
Term term_rebuild(Terms *ts, Term shape, const Term *args);

/* Replaces each from[i], which may be any term, by to[i], all at once. The second does so in place
 * in several terms. Both take time in proportion to the terms younger than the oldest `from`. */
Term term_substitute(Terms *ts, Term a, const Term *from, const Term *to, unsigned count);
void term_substitute_all(Terms *ts, Term *terms, unsigned term_count, const Term *from,
                         const Term *to, unsigned count);

/* The variables, or all the subterms, that occur in these terms, oldest first. */
TermList term_variables(Terms *ts, const Term *terms, unsigned count);
TermList term_subterms(Terms *ts, const Term *terms, unsigned count);

#endif
