/* What attributes and metadata mean, for a value, a function or a call.
 * A reader sorts each one into three kinds: those held here; hints that change no behaviour, which
 * only its writer remembers; and all others, which set `unmodelled`. Metadata such as !range and
 * !noundef is held like the attribute of that name. */
#ifndef IR_ATTRS_H
#define IR_ATTRS_H

#include "ir/type.h"

/* clang-format off */
#define IR_ATTRS(X)                                                                             \
    X(NOUNDEF, "noundef") X(NONNULL, "nonnull") X(NOALIAS, "noalias") X(RETURNED, "returned")   \
    X(NOCAPTURE, "nocapture") X(READNONE, "readnone") X(READONLY, "readonly")                   \
    X(WRITEONLY, "writeonly") X(WRITABLE, "writable") X(NOFREE, "nofree")                       \
    X(ZEROEXT, "zeroext") X(SIGNEXT, "signext")                                                 \
    X(NORETURN, "noreturn") X(WILLRETURN, "willreturn") X(NOUNWIND, "nounwind")                 \
    X(MUSTPROGRESS, "mustprogress") X(NOSYNC, "nosync") X(SPECULATABLE, "speculatable")         \
    X(NULL_IS_VALID, "null_pointer_is_valid") X(STRICTFP, "strictfp") X(OPTNONE, "optnone")
/* clang-format on */

#define AS_INDEX(id, name) ATTR_INDEX_##id,
enum { IR_ATTRS(AS_INDEX) ATTR_COUNT };
#undef AS_INDEX

#define AS_BIT(id, name) ATTR_##id = 1 << ATTR_INDEX_##id,
enum { IR_ATTRS(AS_BIT) };
#undef AS_BIT

/* The function has a "denormal-fp-math" mode other than ieee. */
enum { ATTR_FLUSHES_DENORMALS = 1 << ATTR_COUNT };

/* The accesses that memory(...) rules out. */
enum {
    DENY_ARG_READ = 1 << 0,
    DENY_ARG_WRITE = 1 << 1,
    DENY_INACCESSIBLE_READ = 1 << 2,
    DENY_INACCESSIBLE_WRITE = 1 << 3,
    DENY_OTHER_READ = 1 << 4,
    DENY_OTHER_WRITE = 1 << 5,
    DENY_READS = DENY_ARG_READ | DENY_INACCESSIBLE_READ | DENY_OTHER_READ,
    DENY_WRITES = DENY_ARG_WRITE | DENY_INACCESSIBLE_WRITE | DENY_OTHER_WRITE,
};

/* From `low` up to but not including `high`, wrapping; empty if they are equal. */
typedef struct {
    Wide low, high;
} AttrRange;

/* All zero says nothing. Attrs are shared, and not changed once their module has been read. */
typedef struct {
    uint32_t set;       /* ATTR_ bits */
    uint16_t nofpclass; /* CLASS_ bits */
    uint8_t denied;     /* DENY_ bits */
    unsigned range_count;
    const AttrRange *ranges; /* the value is poison unless it lies in one of them */
    uint64_t align, dereferenceable, dereferenceable_or_null;
    const Type *byval;
    Str unmodelled; /* lists, with "; " between, what may matter and is not held here */
} Attrs;

/* What the site of a call or an intrinsic says beyond its result. */
typedef struct {
    Attrs function;
    const Attrs *const *args; /* NULL, or for each operand NULL or its attributes */
} CallAttrs;

static inline bool attrs_has(const Attrs *attrs, uint32_t bits)
{
    return attrs && (attrs->set & bits);
}

#endif
