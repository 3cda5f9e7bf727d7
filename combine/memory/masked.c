/* Masked loads, stores, gathers and scatters. They are calls, and so are proved as those of the
 * library are. Their operands are counted from the end, where all releases agree. */
#include "combine/entries.h"
#include "combine/vector/lanes.h"
#include "ir/cfg.h"

typedef struct {
    Rewrite *rewrite;
    Value *call, *mask;
    bool loads;
    unsigned data; /* the operand that is stored, or that fills the lanes that are not loaded */
} Masked;

static Value *with_data(const Masked *access, Value *data)
{
    Value *call = inst_clone(access->rewrite->arena, access->call);
    inst_set_arg(call, access->data, data);
    rewrite_insert(access->rewrite, call);
    return call;
}

/* `value` is NULL for a store. */
static void replace(const Masked *access, Value *value)
{
    if (access->loads)
        rewrite_replace(access->rewrite, access->call, value);
    else
        rewrite_erase(access->rewrite, access->call);
}

static bool drop_unread_lanes(const Masked *access)
{
    Rewrite *rewrite = access->rewrite;
    Value *data = value_arg(access->call, access->data);
    if (access->mask->op != OP_AGGREGATE || !moves_lanes(data) || data->use_count != 1)
        return false;
    Origin lanes[MAX_LANES];
    for (unsigned i = 0; i < data->type->count; i++)
        lanes[i] = (access->loads ? value_is_all_ones : value_is_zero)(value_arg(access->mask, i))
                       ? (Origin){.of = constant_poison(rewrite->context, data->type->element)}
                       : trace_lane(rewrite, (Origin){data, i, true}, true);
    replace(access, with_data(access, assemble_lanes(rewrite, data->type, lanes)));
    return rewrite_gain(rewrite).count > 0;
}

/* A select of the lanes that were loaded has the others for the load's own. */
static bool absorb_select(const Masked *access)
{
    Rewrite *rewrite = access->rewrite;
    Value *call = access->call, *select = value_only_user(call);
    if (!select || select->op != OP_SELECT || select->block != call->block)
        return false;
    Value *condition = value_arg(select, 0);
    const bool is_first = value_arg(select, 1) == call;
    Value *other = value_arg(select, is_first ? 2 : 1);
    if (!value_dominates(other, call) ||
        (is_first ? condition != access->mask
                  : shape_not(rewrite_see(rewrite, access->mask)) != condition &&
                        shape_not(rewrite_see(rewrite, condition)) != access->mask))
        return false;
    rewrite_replace(rewrite, select, with_data(access, other));
    return inst_is_removable(call);
}

bool combine_masked_access(Rewrite *rewrite, Value *root)
{
    static const char *const names[] = {"llvm.masked.load.", "llvm.masked.gather.",
                                        "llvm.masked.store.", "llvm.masked.scatter."};
    const Function *callee = inst_callee(root);
    size_t kind = 0;
    while (kind < COUNT_OF(names) && !str_starts(callee->name, str_of(names[kind])))
        kind++;
    if (kind == COUNT_OF(names) || root->arg_count < 4)
        return false;
    const bool loads = kind < 2;
    const unsigned last = root->arg_count - 2;
    const Masked access = {rewrite, root, value_arg(root, last - loads), loads, loads ? last : 0};
    Value *data = value_arg(root, access.data);
    if (!is_short_vector(data->type) || type_lanes(access.mask->type) != data->type->count ||
        root->type != (loads ? data->type : type_void(rewrite->context)))
        return false;
    if (value_is_zero(access.mask))
        replace(&access, data);
    else if (!drop_unread_lanes(&access) && (abandon(rewrite) || !absorb_select(&access)))
        return false;
    rewrite_see(rewrite, value_arg(root, root->arg_count - 1));
    return rewrite_commit(rewrite, "masked-access", ORIGIN_SPECULATIVE);
}
