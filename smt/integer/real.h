/* Identities over the real numbers, for rewrites that fast-math flags license. Expressions are
 * made in a store's arena and end with its terms. */
#ifndef SMT_INTEGER_REAL_H
#define SMT_INTEGER_REAL_H

#include "smt/solve.h"

/* A real number or a truth value. */
typedef const struct RealNode *Real;

typedef enum {
    REAL_NEG, /* one operand */
    REAL_ADD,
    REAL_SUB,
    REAL_MUL,
    REAL_DIV, /* x / 0 is some unknown function of x: assume that divisors are not zero */
    REAL_EQ,
    REAL_LT,
    REAL_LE,
    REAL_NOT, /* one operand */
    REAL_AND,
    REAL_OR,
    REAL_ITE, /* three operands; chooses between numbers */
} RealOp;

/* The unknown that stands for this term: the same term gives the same unknown. */
Real real_unknown(Terms *ts, Term key);
Real real_of_bool(Terms *ts, bool value);
Real real_of_int(Terms *ts, int64_t value);
/* The exact value of a finite float. */
Real real_of_float(Terms *ts, IeeeFormat format, Wide bits);
/* Unused operands are NULL. */
Real real_op(Terms *ts, RealOp op, Real a, Real b, Real c);

/* Whether `claim` can fail where `assumption`, which may be NULL, holds. */
SmtStatus real_deny(Terms *ts, Real assumption, Real claim, SmtOptions *options);

#endif
