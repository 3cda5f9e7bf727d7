/* Canonical folds of what only MLIR or MIR has, where no rule can state them. */
#include "combine/analysis/analysis.h"
#include "combine/packs/lowering.h"
#include "combine/packs/packs.h"

/* ---- MLIR */

static bool is_index_cast(const Value *value)
{
    return value->op == OP_INDEX_CAST || value->op == OP_INDEX_CASTUI;
}

/* Two casts as one or none. Whether that is right at both widths is left to the proof. */
static bool join_casts(Rewrite *rewrite, Value *root)
{
    Value *inner = value_arg(root, 0);
    const bool is_resize = inner->op == OP_SEXT || inner->op == OP_ZEXT || inner->op == OP_TRUNC;
    if (!is_index_cast(inner) && !(is_resize && is_index_cast(root)))
        return false;
    Value *x = value_arg(inner, 0);
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        Value *joined = x;
        if (type_is_index(x->type) != type_is_index(root->type))
            joined = rewrite_emit(rewrite, is_signed ? OP_INDEX_CAST : OP_INDEX_CASTUI, 0,
                                  root->type, ARGS(x));
        else if (x->type != root->type)
            joined = rewrite_resize(rewrite, is_signed ? OP_SEXT : OP_ZEXT, x, root->type);
        rewrite_see(rewrite, inner);
        rewrite_replace(rewrite, root, joined);
        if (rewrite_commit(rewrite, "index-cast-chain", ORIGIN_SPECULATIVE))
            return true;
    }
    return false;
}

/* Where the language will not have `select c, 0, 1`. */
static Value *spell_out_select(Rewrite *rewrite, Value *select)
{
    if (!value_is_zero(value_arg(select, 1)) || value_arg(select, 2)->op != OP_CONST ||
        !wide_is_one(value_arg(select, 2)->bits) || select->type->kind != TYPE_INT ||
        module_can_write(rewrite->module, select))
        return NULL;
    return rewrite_resize(rewrite, OP_ZEXT, rewrite_not(rewrite, value_arg(select, 0)),
                          select->type);
}

/* ---- MIR's merges */

static Value *simplify_piece(Rewrite *rewrite, Value *piece)
{
    Value *whole = value_arg(piece, 0);
    const unsigned width = piece->type->width, index = (unsigned)value_arg(piece, 1)->bits.word;
    const bool extends = whole->op == OP_ZEXT || whole->op == OP_SEXT || whole->op == OP_ANYEXT;
    if (whole->op == OP_MERGE && value_arg(whole, 0)->type == piece->type)
        return value_arg(rewrite_see(rewrite, whole), index);
    if (extends && index == 0 && value_arg(whole, 0)->type->width <= width)
        return rewrite_resize(rewrite, whole->op, value_arg(rewrite_see(rewrite, whole), 0),
                              piece->type);
    const Wide ones = wide_low_mask(rewrite->arena, whole->type->width, width);
    return analysis_bits_are_zero(rewrite, whole, wide_shl(rewrite->arena, ones, index * width))
               ? constant_zero(rewrite->context, piece->type)
               : NULL;
}

static Value *simplify_merge(Rewrite *rewrite, const Value *merge)
{
    Value *first = value_arg(merge, 0), *whole = first->op == OP_PIECE ? value_arg(first, 0) : NULL;
    for (unsigned i = 0; whole && i < merge->arg_count; i++) {
        const Value *part = rewrite_see(rewrite, value_arg(merge, i));
        if (part->op != OP_PIECE || value_arg(part, 0) != whole ||
            value_arg(part, 1)->bits.word != i)
            return NULL;
    }
    return whole && whole->type == merge->type ? whole : NULL;
}

static Value *truncate_merge(Rewrite *rewrite, const Value *trunc)
{
    Value *merge = value_arg(trunc, 0);
    if (merge->op != OP_MERGE || value_arg(merge, 0)->type->width < trunc->type->width)
        return NULL;
    return rewrite_resize(rewrite, OP_ZEXT, value_arg(rewrite_see(rewrite, merge), 0), trunc->type);
}

/* ---- What pays only once blocks are laid out and addresses are added up by hand */

/* Makes the next block the one that needs no branch. */
static bool fall_through(Rewrite *rewrite, Value *branch)
{
    Value *test = branch->arg_count ? value_arg(branch, 0) : NULL;
    const unsigned next = branch->block->id + 1;
    if (!test || (test->op != OP_ICMP && test->op != OP_FCMP) || test->use_count != 1 ||
        branch->targets[0]->id != next || branch->targets[1]->id == next)
        return false;
    Value *inverse = inst_clone(rewrite->arena, rewrite_see(rewrite, test));
    inverse->pred = pred_inverse(test->pred);
    rewrite_set_operand(rewrite, branch, 0, rewrite_add(rewrite, inverse));
    rewrite_swap_targets(rewrite, branch);
    return rewrite_commit(rewrite, "branch-falls-through", ORIGIN_EXACT);
}

static bool has_constant_offset(const Value *value)
{
    return value->op == OP_GEP && value_arg(value, 1)->op == OP_CONST;
}

/* An address whose base is a constant or has a constant offset itself, whatever else uses that. */
static Value *join_offsets(Rewrite *rewrite, Value *gep)
{
    Value *base = value_arg(gep, 0), *offset = value_arg(gep, 1);
    const bool is_number = base->op == OP_INTTOPTR && value_arg(base, 0)->op == OP_CONST;
    if (!has_constant_offset(gep) || !(is_number || has_constant_offset(base)))
        return NULL;
    Value *start = value_arg(rewrite_see(rewrite, base), !is_number);
    if (start->type != offset->type)
        return NULL;
    Value *sum = rewrite_binary(rewrite, OP_ADD, 0, start, offset);
    if (is_number)
        return rewrite_emit(rewrite, OP_INTTOPTR, 0, gep->type, ARGS(sum));
    const Flags common = gep->flags & base->flags;
    return rewrite_rebuild(rewrite, gep, common & FLAG_INBOUNDS ? common : common & FLAG_NUW,
                           (Value *[]){value_arg(base, 0), sum});
}

bool combine_dialects(Rewrite *rewrite, Value *root)
{
    const Dialect *dialect = rewrite->module->dialect;
    const bool is_machine = dialect && dialect->is_machine;
    switch (root->op) {
    case OP_TRUNC:
        return rewrite_commit_root(rewrite, "trunc-of-merge", truncate_merge(rewrite, root)) ||
               join_casts(rewrite, root);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_INDEX_CAST:
    case OP_INDEX_CASTUI: return join_casts(rewrite, root);
    case OP_PIECE:
        return rewrite_commit_root(rewrite, "piece-known", simplify_piece(rewrite, root));
    case OP_MERGE:
        return rewrite_commit_root(rewrite, "merge-of-pieces", simplify_merge(rewrite, root));
    case OP_SELECT:
        return rewrite_commit_root(rewrite, "select-as-extension", spell_out_select(rewrite, root));
    case OP_BR: return is_machine && fall_through(rewrite, root);
    case OP_GEP:
        return is_machine &&
               rewrite_commit_root(rewrite, "ptr-add-chain", join_offsets(rewrite, root));
    case OP_STORE: return is_machine && merge_stores(rewrite, root);
    default: return false;
    }
}
