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

/* The global that a constant points into, if its inrange leaves out no byte of that. */
static const Global *wholly_in_range(const Layout *layout, const Value *gep)
{
    const MetaNode *range = gep && gep->op == OP_GEP ? attrs_node(gep->attrs, ROW_INRANGE) : NULL;
    if (!range || range->count != 2 || value_arg(gep, 0)->op != OP_GLOBAL ||
        gep->type->kind != TYPE_PTR)
        return NULL;
    const Global *global = value_arg(gep, 0)->global;
    const Type *type = gep->pointee;
    uint64_t offset = 0;
    for (unsigned i = 1; i < gep->arg_count; i++) {
        const Value *index = value_arg(gep, i);
        if (index->op != OP_CONST || wide_is_negative(index->bits) ||
            wide_active_bits(index->bits) > 24)
            return NULL;
        const unsigned at = (unsigned)wide_word(index->bits, 0);
        const bool is_field = i > 1 && type->kind == TYPE_STRUCT;
        offset += is_field ? layout_field_offset(layout, type, at) : 0;
        type = i > 1 ? type_member(type, at) : type;
        offset += is_field ? 0 : at * layout_alloc_size(layout, type);
    }
    return global->type && layout_is_sized(layout, global->type) &&
                   offset + node_value(range->members[0], 1 - offset) == 0 &&
                   offset + node_value(range->members[1], -offset) ==
                       layout_alloc_size(layout, global->type)
               ? global
               : NULL;
}

/* Such a range says only that the pointer is not compared with those to other objects. */
void global_check_range(Encoder *e, const Value *gep)
{
    const Global *global = wholly_in_range(e->layout, gep);
    bool is_old = e->side->id == SOURCE;
    if (global && is_old)
        approximate(e, SOURCE_LOSES, NULL, "inrange");
    for (uint32_t k = 0; global && !is_old && k < e->pair->before->blocks.len; k++)
        FOR_INSTS (inst, e->pair->before->blocks.items[k])
            for (unsigned i = 0; i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                const Global *old =
                    arg->op == OP_CONSTEXPR ? wholly_in_range(e->layout, arg->expression) : NULL;
                is_old |= old && str_equal(old->name, global->name);
            }
    if (!global || !is_old)
        encoder_unsupported(
            e, "constant expression: an inrange that is new, or covers part of its global");
}
