/* Stores of all the parts of one value, side by side, become one store: of the value, of its bytes
 * reversed, or of its halves exchanged. The root is the first of them. */
#include "combine/packs/lowering.h"

enum { MOST_PARTS = 8, LONGEST_GAP = 48 };

typedef struct {
    Value *store;
    Value *whole, *base;
    unsigned index; /* of the part, from the low end */
    int64_t offset;
} Part;

static bool read_part(Rewrite *rewrite, Value *store, Part *part)
{
    Value *value = value_arg(store, 0), *address = value_arg(store, 1);
    const unsigned width = value->type->width;
    if (store->flags || value->op != OP_TRUNC || value->type->kind != TYPE_INT || width % 8)
        return false;
    *part = (Part){store, value_arg(rewrite_see(rewrite, value), 0), address, 0, 0};
    const Value *shift = part->whole;
    if ((shift->op == OP_LSHR || shift->op == OP_ASHR) && value_arg(shift, 1)->op == OP_CONST) {
        const uint64_t amount = wide_clamp(value_arg(shift, 1)->bits, IR_MAX_WIDTH);
        if (amount % width || amount + width > shift->type->width)
            return false;
        part->index = (unsigned)(amount / width);
        part->whole = value_arg(rewrite_see(rewrite, part->whole), 0);
    }
    if (address->op == OP_GEP && value_arg(address, 1)->op == OP_CONST) {
        part->offset = wide_to_signed(value_arg(address, 1)->bits);
        part->base = value_arg(rewrite_see(rewrite, address), 0);
    }
    return part->index < MOST_PARTS && part->offset > INT32_MIN && part->offset < INT32_MAX;
}

/* Fills in `parts` by their indices, and returns how many there are from 0 on with no other.
 * The last store becomes the place for what is added. */
static unsigned find_parts(Rewrite *rewrite, Value *root, Part *parts)
{
    Part first, part;
    if (!read_part(rewrite, root, &first))
        return 0;
    parts[first.index] = first;
    unsigned found = 1, count = first.index + 1, gap = 0;
    for (Value *inst = root->next; inst && gap < LONGEST_GAP; inst = inst->next) {
        gap += inst->op != OP_DEBUG;
        if (inst->op == OP_DEBUG || !inst_may_trap(inst))
            continue;
        if (inst->op != OP_STORE || !read_part(rewrite, inst, &part) || part.whole != first.whole ||
            part.base != first.base || parts[part.index].store ||
            value_arg(inst, 0)->type != value_arg(root, 0)->type)
            break;
        parts[part.index] = part;
        count = part.index < count ? count : part.index + 1;
        found++;
        rewrite->place = inst;
    }
    return found == count ? count : 0;
}

static bool are_spaced(const Part *parts, unsigned count, int64_t step)
{
    for (unsigned i = 1; i < count; i++)
        if (parts[i].offset != parts[i - 1].offset + step)
            return false;
    return true;
}

bool merge_stores(Rewrite *rewrite, Value *root)
{
    Part parts[MOST_PARTS] = {0};
    const unsigned count = find_parts(rewrite, root, parts),
                   width = value_arg(root, 0)->type->width;
    if (count < 2 || (count & (count - 1)) || count * width > 64)
        return false;
    const bool ascends = are_spaced(parts, count, width / 8);
    const bool is_reversed = ascends == rewrite->module->layout.big_endian;
    if (!(ascends || are_spaced(parts, count, -(int64_t)width / 8)) ||
        (is_reversed && width != 8 && count != 2))
        return false;
    const Type *type = type_int(rewrite->context, count * width);
    Value *value = rewrite_resize(rewrite, OP_ZEXT, parts[0].whole, type);
    if (is_reversed && width == 8)
        value = rewrite_emit(rewrite, OP_BSWAP, 0, type, ARGS(value));
    else if (is_reversed)
        value = rewrite_emit(rewrite, OP_FSHL, 0, type,
                             ARGS(value, value, constant_int(rewrite->context, type, width)));
    const Value *lowest = parts[ascends ? 0 : count - 1].store;
    rewrite_rebuild(rewrite, lowest, 0, (Value *[]){value, value_arg(lowest, 1)});
    for (unsigned i = 0; i < count; i++)
        rewrite_erase(rewrite, rewrite_see(rewrite, parts[i].store));
    return rewrite_commit(rewrite, "merge-stores", ORIGIN_EXACT);
}
