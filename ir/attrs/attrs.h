/* What attributes and metadata say of a value, a function or a call. The table itself is attrs.def.
 * Metadata such as !range and !noundef is held like the attribute of that name. */
#ifndef IR_ATTRS_ATTRS_H
#define IR_ATTRS_ATTRS_H

#include "ir/attrs/node.h"
#include "support/vec.h"

/* What a row means to the verifier. */
typedef enum {
    ROLE_HINT = 1 << 0,       /* nothing: only the writer remembers it */
    ROLE_HELD = 1 << 1,       /* it is a field of Attrs, of a Function or of a Global */
    ROLE_PROMISE = 1 << 2,    /* it only adds UB or poison, so it may be dropped but not invented */
    ROLE_AGREEMENT = 1 << 3,  /* it may be neither gained nor lost */
    ROLE_LINKING = 1 << 4,    /* nor may this, which matters only to the module as a whole */
    ROLE_UNMODELLED = 1 << 5, /* it could mean anything */
} AttrRole;

/* Where it may stand. */
enum {
    AT_PARAMETER = 1 << 0,
    AT_RESULT = 1 << 1,
    AT_FUNCTION = 1 << 2, /* or after the arguments of a call */
    AT_GLOBAL = 1 << 3,
    AT_LOAD = 1 << 4, /* from here on, as metadata */
    AT_STORE = 1 << 5,
    AT_CALL = 1 << 6,
    AT_CAST = 1 << 7, /* inttoptr */
    AT_OTHER = 1 << 8,
    AT_VALUE = AT_PARAMETER | AT_RESULT,
    AT_ACCESS = AT_LOAD | AT_STORE | AT_CALL,
    AT_INST = AT_ACCESS | AT_CAST | AT_OTHER,
};

/* What else is known of it. */
enum {
    MARK_TYPED = 1 << 0, /* its operand is a type, a string or a constant */
    MARK_STRING = 1 << 1,
    MARK_CONSTANT = 1 << 2,
    MARK_FRAGILE = 1 << 3,       /* LLVM restricts the shape of the code around it */
    MARK_INHERITED = 1 << 4,     /* whatever refines a function that keeps it keeps it too */
    MARK_BINDS_CALLERS = 1 << 5, /* it says nothing of the function's own body */
    MARK_NAMES_SCOPES = 1 << 6,  /* its distinct nodes mean nothing outside their function */
    /* Of a global. */
    MARK_EXTERNAL = 1 << 7, /* a variable so marked has no initializer */
    MARK_MAY_BE_NULL = 1 << 8,
    MARK_MAY_MERGE = 1 << 9,    /* its address may be another's */
    MARK_UNNAMED = 1 << 10,     /* its address means nothing to this module */
    MARK_REPLACEABLE = 1 << 11, /* by any other definition, at link time or later */
    MARK_INEXACT = 1 << 12,     /* by an equivalent definition, which may be less refined */
    MARK_COPY = 1 << 13,        /* the true definition is elsewhere */
    MARK_LOCAL = 1 << 14,       /* the loader cannot replace it */
    MARK_INTERNAL = 1 << 15,    /* no other module can name it */
    MARK_DISCARDABLE = 1 << 16, /* no other module relies on this definition */
    MARK_WEAK = MARK_REPLACEABLE | MARK_INEXACT | MARK_MAY_MERGE,
};

typedef enum {
    ROW_UNKNOWN,
#define BIT(id, ...) ROW_##id,
#define ROW(id, ...) ROW_##id,
#include "ir/attrs/attrs.def"
#undef BIT
#undef ROW
    ROW_COUNT
} AttrKind;

enum {
    ATTR_FLUSHES_DENORMALS = 1, /* some mode of attrs_denormals is not ieee */
#define BIT(id, ...) ATTR_##id = 1 << ROW_##id,
#define ROW(...)
#include "ir/attrs/attrs.def"
#undef BIT
#undef ROW
};

typedef struct {
    const char *spellings; /* with spaces between */
    AttrRole role;
    unsigned places, marks;
    uint32_t bit; /* in the `set` of Attrs, if it has one */
} AttrRow;

extern const AttrRow attr_table[ROW_COUNT];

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

/* One use of a row, or of a word that has none. */
typedef struct {
    AttrKind kind;
    Str name;
    const MetaNode *node; /* the metadata, or a tuple of the operands; NULL if there are none */
    const Type *type;
} Attr;

typedef struct {
    const Attr *items;
    uint32_t len;
} AttrList;

typedef enum { ATOMIC_LOAD, ATOMIC_STORE, ATOMIC_RMW, ATOMIC_CMPXCHG, ATOMIC_FENCE } AtomicOp;
typedef enum {
    ORDERING_NONE,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE,
    ORDERING_RELEASE,
    ORDERING_ACQ_REL,
    ORDERING_SEQ_CST,
} Ordering;

/* What an opaque instruction does, if it is an atomic one. Its operands are in LLVM's order, and
 * align_log2 is set. */
typedef struct {
    AtomicOp op;
    Str update; /* of an atomicrmw: "xchg", "add" and so on */
    Str scope;  /* the operand of syncscope; empty for the whole system */
    Ordering ordering, on_failure;
    bool is_weak, is_volatile;
} Atomic;

/* All zero says nothing. Attrs are shared, and not changed once their module has been read. */
typedef struct {
    uint32_t set;       /* ATTR_ bits */
    uint16_t nofpclass; /* CLASS_ bits */
    uint8_t denied;     /* DENY_ bits */
    unsigned range_count;
    const AttrRange *ranges; /* the value is poison unless it lies in one of them */
    uint64_t align, dereferenceable, dereferenceable_or_null;
    const Type *byval;
    const Atomic *atomic;
    AttrList unmodelled; /* what may matter and has no field here */
} Attrs;

/* What the site of a call or an intrinsic says beyond its result. */
typedef struct {
    Attrs function;
    const Attrs *const *args; /* NULL, or for each operand NULL or its attributes */
} CallAttrs;

/* Wherever Attrs are asked, they may be NULL. */
static inline bool attrs_has(const Attrs *attrs, uint32_t bits)
{
    return attrs && (attrs->set & bits);
}

static inline const AttrRow *attr_row(const Attr *attr)
{
    return &attr_table[attr->kind];
}

#define FOR_ATTRS(it, attrs)                          \
    for (const Attr *it = attrs_records(attrs).items; \
         it && it != attrs_records(attrs).items + attrs_records(attrs).len; it++)

static inline AttrList attrs_records(const Attrs *attrs)
{
    return attrs ? attrs->unmodelled : (AttrList){0};
}

/* The first record of that kind, or of one of those roles; or NULL. */
const Attr *attrs_find(const Attrs *attrs, AttrKind kind);
const Attr *attrs_find_role(const Attrs *attrs, unsigned roles);
/* The node of the first record of that kind, or NULL. */
const MetaNode *attrs_node(const Attrs *attrs, AttrKind kind);
bool attr_is_among(const Attr *attr, AttrList list);
bool attr_lists_equal(AttrList a, AttrList b);
bool attrs_are_empty(const Attrs *attrs);
/* The list with one more. It replaces one of its name, as in LLVM, unless it is a bundle. */
AttrList attr_list_with(Arena *arena, AttrList list, Attr attr);

/* The places that memory(...) can name. */
typedef enum {
    PLACE_ARGUMENTS,
    PLACE_INACCESSIBLE,
    PLACE_OTHER,
    PLACE_ERRNO,
    PLACE_TARGET_0,
    PLACE_TARGET_1,
    PLACE_COUNT
} MemoryPlace;

/* Two bits for each place, like DENY_ARG_READ and DENY_ARG_WRITE. `denied` takes the last three
 * places for other memory, and so may deny less. */
unsigned attrs_denied_by_place(const Attrs *attrs);

/* What a callee may keep of a pointer. Each of the greater two includes the lesser. */
enum {
    CAPTURES_NULLNESS = 1,
    CAPTURES_ADDRESS = 3,
    CAPTURES_READING = 4,
    CAPTURES_PROVENANCE = 12,
    CAPTURES_POINTER = CAPTURES_ADDRESS | CAPTURES_PROVENANCE,
    CAPTURES_IN_RESULT = 4, /* a shift: the same four bits again, for what it returns */
    CAPTURES_ALL = CAPTURES_POINTER | CAPTURES_POINTER << CAPTURES_IN_RESULT,
};
unsigned attrs_captures(const Attrs *attrs);

typedef enum {
    DENORMAL_IEEE,
    DENORMAL_PRESERVE_SIGN,
    DENORMAL_POSITIVE_ZERO,
    DENORMAL_DYNAMIC
} DenormalMode;

typedef struct {
    DenormalMode output, input;
} Denormals;

/* Of a function. */
Denormals attrs_denormals(const Attrs *attrs, IeeeFormat format);

#endif
