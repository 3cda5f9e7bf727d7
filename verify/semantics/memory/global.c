/* Whether two modules mean the same by a global. An optimizer may raise the alignment of one that
 * it defines, and change nothing else. */
#include "verify/semantics/memory/global.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/object.h"

typedef struct {
    const Global *before, *after;
} Namesakes;

typedef struct {
    Encoder *e;
    VEC(Namesakes) pending; /* initializers may name each other without end */
} Comparison;

uint64_t global_alignment(const Encoder *e, const Global *global)
{
    const bool is_sized = global->type && layout_is_sized(e->layout, global->type);
    return global->align || !is_sized ? global->align : layout_align(e->layout, global->type);
}

static void put_off(Comparison *c, const Global *before, const Global *after)
{
    if (before == after || ptrmap_get(&c->e->objects->compared, before))
        return;
    ptrmap_put(c->e->arena, &c->e->objects->compared, before, c->e);
    VEC_PUSH(c->e->arena, &c->pending, (Namesakes){before, after});
}

static bool same_constant(Comparison *c, const Value *a, const Value *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->op != b->op || !type_same_shape(a->type, b->type) || a->op == OP_CONST)
        return false;
    if (a->op == OP_GLOBAL) {
        put_off(c, a->global, b->global);
        return str_equal(a->global->name, b->global->name);
    }
    if (a->op == OP_BYTES || a->op == OP_CONSTEXPR)
        return str_equal(a->text, b->text) &&
               (a->op == OP_BYTES || same_constant(c, a->expression, b->expression));
    /* Expressions get here with equal texts, in which the name of a type may yet mean another. */
    bool same =
        a->arg_count == b->arg_count && (!a->pointee || type_same_shape(a->pointee, b->pointee));
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = same_constant(c, value_arg(a, i), value_arg(b, i));
    return same;
}

static bool same_global(Comparison *c, const Global *before, const Global *after)
{
    if (before->address->type != after->address->type ||
        before->may_be_null != after->may_be_null || before->may_merge != after->may_merge ||
        !attr_lists_equal(before->unmodelled, after->unmodelled))
        return false;
    if (!before->type || !after->type)
        return !before->type && !after->type;
    const uint64_t old = global_alignment(c->e, before), new = global_alignment(c->e, after);
    return type_same_shape(before->type, after->type) &&
           before->is_constant == after->is_constant &&
           (old == new || (old < new && before->initializer && !(before->marks & MARK_INEXACT))) &&
           !before->initializer == !after->initializer &&
           same_constant(c, before->initializer, after->initializer) &&
           same_constant(c, before->definition, after->definition);
}

static bool finish(Comparison *c)
{
    while (c->pending.len && !encoder_failed(c->e)) {
        const Namesakes next = VEC_POP(&c->pending);
        if (!same_global(c, next.before, next.after))
            encoder_unsupported(c->e, "global that differs: @%.*s", STR_ARG(next.before->name));
    }
    return !encoder_failed(c->e);
}

bool constants_agree(Encoder *e, const Value *before, const Value *after)
{
    Comparison c = {.e = e};
    return same_constant(&c, before, after) && finish(&c);
}

bool globals_agree(Encoder *e, const Global *a, const Global *b)
{
    const bool is_in_order = module_find_global(e->pair->before->module, a->name) == a;
    Comparison c = {.e = e};
    put_off(&c, is_in_order ? a : b, is_in_order ? b : a);
    return finish(&c);
}
