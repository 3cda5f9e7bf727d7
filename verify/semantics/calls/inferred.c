/* Most attributes follow from the function's row in library.c. The others are listed here.
 */
#include "verify/semantics/calls/inferred.h"

#include "ir/global.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/library.h"

typedef struct {
    const char *name, *kind;
    int sizes[2], pointer, alignment; /* operands; -1 for none */
} Allocator;

static const Allocator allocators[] = {
    {"malloc", "alloc,uninitialized", {0, -1}, -1, -1},
    {"calloc", "alloc,zeroed", {0, 1}, -1, -1},
    {"aligned_alloc", "alloc,uninitialized,aligned", {1, -1}, -1, 0},
    {"realloc", "realloc", {1, -1}, 0, -1},
    {"free", "free", {-1, -1}, 0, -1},
    {"strdup", "", {-1, -1}, -1, -1},
    {"strndup", "", {-1, -1}, -1, -1},
};

/* What is true of a function beyond its row there, if it has one. A letter for its result and for
 * each argument: '-' for other than a pointer, and else 'p', or 'n' for noalias, 'h' for not
 * captured, 'o' for only read, 'r' for both. */
typedef struct {
    const char *name, *type, *pointers;
    uint32_t set;
    uint8_t denied;
} Extra;

enum {
    RETURNS = ATTR_WILLRETURN | ATTR_MUSTPROGRESS | ATTR_NOUNWIND | ATTR_NOCALLBACK,
    NO_OTHER = DENY_OTHER_READ | DENY_OTHER_WRITE,
};

static const Extra extras[] = {
    {"realloc", "ppz", "nh-", RETURNS, NO_OTHER},
    {"fopen", "ppp", "nrr", ATTR_NOUNWIND | ATTR_NOFREE, 0},
    {"frexp", "ffp", "--h", RETURNS | ATTR_NOFREE, (DENY_READS | DENY_WRITES) & ~DENY_ARG_WRITE},
    {"strtod", "fpp", "-oh", RETURNS | ATTR_NOFREE, 0},
    {"strtof", "fpp", "-oh", RETURNS | ATTR_NOFREE, 0},
    {"strtol", "lppi", "-oh-", RETURNS | ATTR_NOFREE, 0},
    {"strtoul", "lppi", "-oh-", RETURNS | ATTR_NOFREE, 0},
    {"strtoll", "qppi", "-oh-", RETURNS | ATTR_NOFREE, 0},
    {"strtoull", "qppi", "-oh-", RETURNS | ATTR_NOFREE, 0},
    {"abort", "v", "-", ATTR_NORETURN | ATTR_NOUNWIND | ATTR_NOFREE, 0},
    {"__cxa_throw", "vppp", "-ppp", ATTR_NORETURN, 0},
};

static const Extra *extra_of(const Value *call)
{
    const Function *callee = call_is_builtin(call) ? call_callee(call) : NULL;
    for (const Extra *extra = extras; callee && extra < extras + COUNT_OF(extras); extra++)
        if (str_is(callee->name, extra->name) && library_may_have(callee, extra->type))
            return extra;
    return NULL;
}

/* It is UB to give an indeterminate value to a stream or an allocator, and none gives one back. */
static Attrs implied_at(const Value *call, unsigned place)
{
    const Library *row = library_find(call);
    const Extra *extra = extra_of(call);
    Attrs implied = library_promises(call, place);
    const char letter = !extra || place > call->arg_count
                            ? '-'
                            : extra->pointers[(place + 1) % (call->arg_count + 1)];
    if (row ? row->kind == LIBRARY_STREAMS || row->kind >= LIBRARY_ALLOCATES
            : extra && extra->pointers[0] == 'n')
        implied.set |= ATTR_NOUNDEF;
    implied.set |= (letter == 'n' ? ATTR_NOALIAS : 0) |
                   (strchr("hr", letter) ? ATTR_NOCAPTURE : 0) |
                   (strchr("or", letter) ? ATTR_READONLY : 0);
    if (extra && place > call->arg_count) {
        implied.set |= extra->set;
        implied.denied |= extra->denied;
    }
    return implied;
}

static bool is_about_allocating(AttrKind kind)
{
    return kind == ROW_ALLOCKIND || kind == ROW_ALLOCSIZE || kind == ROW_ALLOCALIGN ||
           kind == ROW_ALLOCPTR || kind == ROW_ALLOC_FAMILY;
}

static bool allocator_has(const Allocator *allocator, const Attr *attr, int place)
{
    const MetaNode *kind = node_member(attr->node, 0, NODE_STRING);
    switch (attr->kind) {
    case ROW_ALLOCKIND: return kind && kind->text.len && str_is(kind->text, allocator->kind);
    case ROW_ALLOCPTR: return place == allocator->pointer;
    case ROW_ALLOCALIGN: return place == allocator->alignment;
    case ROW_ALLOCSIZE:
        for (unsigned i = 0; i < 2; i++)
            if (node_value(node_member(attr->node, i, NODE_NUMBER), UINT64_MAX) !=
                (uint64_t)allocator->sizes[i])
                return false;
        return allocator->sizes[0] >= 0;
    case ROW_ALLOC_FAMILY:
        return attr->node && (str_is(attr->name, "alloc-family")
                                  ? str_is(attr->node->text, "malloc")
                                  : str_is(attr->node->text, "calloc") && allocator == allocators);
    default: return false;
    }
}

static const Allocator *allocator_of(const Value *call)
{
    for (unsigned i = 0; i < COUNT_OF(allocators); i++)
        if (str_is(call_callee(call)->name, allocators[i].name))
            return &allocators[i];
    return NULL;
}

bool inferred_of_allocator(const Value *call, const Attr *attr, unsigned place)
{
    const Library *row = is_about_allocating(attr->kind) ? library_find(call) : NULL;
    const Allocator *allocator = row ? allocator_of(call) : NULL;
    return allocator ? allocator_has(allocator, attr, (int)place)
                     : row && row->kind >= LIBRARY_ALLOCATES;
}

static bool records_follow(const Value *call, unsigned place, const Attrs *old, const Attrs *new)
{
    const Allocator *allocator = allocator_of(call);
    FOR_ATTRS (attr, old)
        if (attr_row(attr)->role != ROLE_PROMISE && !attr_is_among(attr, new->unmodelled))
            return false;
    FOR_ATTRS (attr, new)
        if (attr->kind != ROW_MEMORY && attr->kind != ROW_CAPTURES &&
            !attr_is_among(attr, old->unmodelled) &&
            !(allocator && allocator_has(allocator, attr, (int)place)))
            return false;
    return true;
}

static bool place_follows(const Value *call, unsigned place, const Attrs *old, const Attrs *new)
{
    static const Attrs none;
    const Attrs implied = implied_at(call, place);
    old = old ? old : &none;
    new = new ? new : &none;
    return !(new->set & ~(old->set | implied.set)) &&
           !(old->set & ~new->set &(ATTR_ZEROEXT | ATTR_SIGNEXT | ATTR_STRICTFP)) &&
           !(attrs_denied_by_place(new) &
             ~(attrs_denied_by_place(old) | attrs_denied_by_place(&implied))) &&
           !(attrs_captures(old) & attrs_captures(&implied) & ~attrs_captures(new)) &&
           new->align <= old->align &&new->dereferenceable <=
               old->dereferenceable &&new->dereferenceable_or_null <=
               old->dereferenceable_or_null &&
           !(new->nofpclass & ~old->nofpclass) && !new->range_count && !new->byval &&
           !old->byval &&records_follow(call, place, old, new);
}

bool inferred_from_library(const Value *call, const Function *declared)
{
    const Function *own = call_callee(call);
    if (!(library_find(call) || extra_of(call)) || declared->blocks.len ||
        !functions_fit(own, declared) || str_starts(own->name, STR("llvm.")) ||
        !str_equal(own->convention, declared->convention))
        return false;
    for (unsigned i = 0; i < own->args.len; i++)
        if (!place_follows(call, i, own->args.items[i]->attrs, declared->args.items[i]->attrs))
            return false;
    return place_follows(call, call->arg_count, &own->result_attrs, &declared->result_attrs) &&
           place_follows(call, call->arg_count + 1, &own->attrs, &declared->attrs);
}

bool inferred_for_any_call(Arena *arena, const Global *own, const Function *declared)
{
    const Function *callee = own->function;
    const unsigned count = callee->args.len;
    const Type **parameters = ARENA_ARRAY(arena, const Type *, count);
    Use *operands = ARENA_ARRAY(arena, Use, count + 1);
    for (unsigned i = 0; i < count; i++) {
        operands[i].value = callee->args.items[i];
        parameters[i] = callee->args.items[i]->type;
    }
    operands[count].value = own->address;
    Function caller = {.module = callee->module};
    Block block = {.function = &caller};
    const Value call = {.op = OP_CALL,
                        .type = callee->result,
                        .pointee = type_function(callee->module->context, callee->result,
                                                 parameters, count, callee->variadic),
                        .args = operands,
                        .arg_count = count + 1,
                        .block = &block};
    return inferred_from_library(&call, declared);
}
