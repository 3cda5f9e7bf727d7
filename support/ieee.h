/* Floating-point arithmetic on bit patterns, through MPFR and never the host's. Results round to
 * nearest, ties to even, unless a mode is given. Arithmetic whose result is a NaN returns
 * ieee_nan: which NaNs a program may see instead is the business of the IR's semantics. */
#ifndef SUPPORT_IEEE_H
#define SUPPORT_IEEE_H

#include "support/wide.h"

/* id, LLVM's name, width, exponent bits, precision (the leading bit counted) */
#define IEEE_FORMATS(X)             \
    X(HALF, "half", 16, 5, 11)      \
    X(BFLOAT, "bfloat", 16, 8, 8)   \
    X(FLOAT, "float", 32, 8, 24)    \
    X(DOUBLE, "double", 64, 11, 53) \
    X(X87, "x86_fp80", 80, 15, 64)  \
    X(QUAD, "fp128", 128, 15, 113)

#define AS_ENUM(id, ...) IEEE_##id,
typedef enum {
    IEEE_FORMATS(AS_ENUM) IEEE_FORMAT_COUNT,
    /* The format of no type: x86_fp80's numbers, with the leading bit implied as in the others. */
    IEEE_X87_PACKED = IEEE_FORMAT_COUNT
} IeeeFormat;
#undef AS_ENUM

typedef struct {
    const char *name;
    unsigned width, exponent_bits, precision;
} IeeeInfo;

static inline const IeeeInfo *ieee_info(IeeeFormat format)
{
#define AS_ROW(id, ...) {__VA_ARGS__},
    static const IeeeInfo table[] = {IEEE_FORMATS(AS_ROW){"x86_fp79", 79, 15, 64}};
#undef AS_ROW
    return &table[format];
}

/* The bits of llvm.is.fpclass and nofpclass. */
enum {
    CLASS_SNAN = 1 << 0,
    CLASS_QNAN = 1 << 1,
    CLASS_NEG_INF = 1 << 2,
    CLASS_NEG_NORMAL = 1 << 3,
    CLASS_NEG_SUBNORMAL = 1 << 4,
    CLASS_NEG_ZERO = 1 << 5,
    CLASS_POS_ZERO = 1 << 6,
    CLASS_POS_SUBNORMAL = 1 << 7,
    CLASS_POS_NORMAL = 1 << 8,
    CLASS_POS_INF = 1 << 9,
    CLASS_NAN = CLASS_SNAN | CLASS_QNAN,
    CLASS_INF = CLASS_NEG_INF | CLASS_POS_INF,
    CLASS_NORMAL = CLASS_NEG_NORMAL | CLASS_POS_NORMAL,
    CLASS_SUBNORMAL = CLASS_NEG_SUBNORMAL | CLASS_POS_SUBNORMAL,
    CLASS_ZERO = CLASS_NEG_ZERO | CLASS_POS_ZERO,
    CLASS_ALL = (1 << 10) - 1,
};

/* One bit each, as in the encoding of fcmp's predicates. */
typedef enum { ORDER_EQUAL = 1, ORDER_GREATER = 2, ORDER_LESS = 4, ORDER_NONE = 8 } IeeeOrder;

typedef enum { ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO } IeeeRounding;

/* IEEE_FMOD is frem: the remainder of the division rounded toward zero. */
typedef enum { IEEE_ADD, IEEE_SUB, IEEE_MUL, IEEE_DIV, IEEE_FMOD } IeeeBinary;

/* Positive and quiet, with no other payload. */
Wide ieee_nan(Arena *arena, IeeeFormat format);
Wide ieee_infinity(Arena *arena, IeeeFormat format, bool negative);

unsigned ieee_class(IeeeFormat format, Wide a);
IeeeOrder ieee_compare(IeeeFormat format, Wide a, Wide b);

Wide ieee_binary(Arena *arena, IeeeFormat format, IeeeBinary op, Wide a, Wide b);
Wide ieee_fma(Arena *arena, IeeeFormat format, Wide a, Wide b, Wide c);
Wide ieee_sqrt(Arena *arena, IeeeFormat format, Wide a);
Wide ieee_ldexp(Arena *arena, IeeeFormat format, Wide a, Wide exponent);
Wide ieee_round_integral(Arena *arena, IeeeFormat format, IeeeRounding mode, Wide a);

/* `exact`, unless NULL, tells whether the value was kept. */
Wide ieee_convert(Arena *arena, IeeeFormat from, IeeeFormat to, Wide a, bool *exact);
Wide ieee_from_int(Arena *arena, IeeeFormat format, Wide a, bool is_signed, bool *exact);
/* Rounds toward zero. Returns false if that does not fit, and then saturates (a NaN gives 0). */
bool ieee_to_int(Arena *arena, IeeeFormat format, Wide a, unsigned width, bool is_signed,
                 Wide *result);

/* Reads a number such as -1.5e3 or 0x1.8p3. False on other text. */
bool ieee_parse(Arena *arena, IeeeFormat format, Str text, Wide *result);
/* For people: a short decimal that reads back the same, or "inf", "-inf", "nan". */
void ieee_print(Buf *out, IeeeFormat format, Wide a);

#endif
