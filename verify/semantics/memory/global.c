/* See global.h. */
#include "verify/semantics/memory/global.h"

#include "verify/semantics/memory/object.h"

/* Compares what has been put off. */
static bool settle(Encoder *e, GlobalComparison *c)
{
    while (c->pending.len && !encoder_failed(e)) {
        const Namesakes next = VEC_POP(&c->pending);
        const char *change = global_change(c, next.before, next.after);
        if (change)
            encoder_unsupported(e, "global that differs: @%.*s has %s", STR_ARG(next.before->name),
                                change);
    }
    e->objects->compared = c->met;
    return !encoder_failed(e);
}

bool constants_agree(Encoder *e, const Value *before, const Value *after)
{
    GlobalComparison c = {e->arena, e->layout, .met = e->objects->compared};
    const bool same = constants_same(&c, before, after);
    return settle(e, &c) && same;
}

bool globals_agree(Encoder *e, const Global *a, const Global *b)
{
    const bool is_in_order = module_find_global(e->pair->before->module, a->name) == a;
    return constants_agree(e, (is_in_order ? a : b)->address, (is_in_order ? b : a)->address);
}
