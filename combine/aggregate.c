/* extractvalue and insertvalue. */
#include "combine/analysis/shape.h"
#include "combine/entries.h"

enum { LONGEST_CHAIN = 16 };

static unsigned first_index(const Value *inst)
{
    return inst->op == OP_INSERTVALUE ? 2 : 1;
}

static unsigned index_count(const Value *inst)
{
    return inst->arg_count - first_index(inst);
}

/* How many leading indices the two share. */
static unsigned shared_indices(const Value *a, const Value *b)
{
    unsigned count = 0;
    while (count < index_count(a) && count < index_count(b) &&
           value_arg(a, first_index(a) + count) == value_arg(b, first_index(b) + count))
        count++;
    return count;
}

/* What `extract` selects, taken from `from` after skipping that many of its indices. */
static Value *extract_from(Rewrite *rewrite, const Value *extract, Value *from, unsigned skipped)
{
    const unsigned count = extract->arg_count - skipped;
    if (count == 1)
        return from;
    Value **args = ARENA_ARRAY(rewrite->arena, Value *, count);
    for (unsigned i = 0; i < count; i++)
        args[i] = i ? value_arg(extract, skipped + i) : from;
    return rewrite_emit(rewrite, OP_EXTRACTVALUE, 0, extract->type, count, args);
}

static Value *extract_inserted(Rewrite *rewrite, Value *extract)
{
    Value *from = value_arg(extract, 0);
    for (unsigned steps = 0; steps < LONGEST_CHAIN && from->op == OP_INSERTVALUE; steps++) {
        const unsigned shared = shared_indices(extract, rewrite_see(rewrite, from));
        if (shared == index_count(from))
            return extract_from(rewrite, extract, value_arg(from, 1), shared);
        if (shared == index_count(extract))
            break;
        from = value_arg(from, 0);
    }
    return from == value_arg(extract, 0) ? NULL : extract_from(rewrite, extract, from, 0);
}

static bool falls_apart(const Value *arm)
{
    return value_is_constant(arm) || arm->op == OP_INSERTVALUE;
}

/* extract (select c, A, B) => select c, (extract A), (extract B), where an arm falls apart. */
static Value *extract_selected(Rewrite *rewrite, Value *extract)
{
    const Value *select = value_arg(extract, 0);
    if (select->op != OP_SELECT)
        return NULL;
    const Value *left = value_arg(select, 1), *right = value_arg(select, 2);
    if (value_is_constant(left) + value_is_constant(right) < (select->use_count == 1 ? 1 : 2) &&
        !(falls_apart(left) && falls_apart(right) && select->use_count <= LONGEST_CHAIN &&
          shape_is_only_taken_apart(select)))
        return NULL;
    rewrite_see(rewrite, value_arg(extract, 0));
    Value *a = extract_from(rewrite, extract, value_arg(select, 1), 0);
    Value *b = extract_from(rewrite, extract, value_arg(select, 2), 0);
    return rewrite_select(rewrite, value_arg(select, 0), a, b);
}

/* An insertion that a later one of its chain overwrites. */
static Value *skip_overwritten(Rewrite *rewrite, Value *insert)
{
    Value *chain[LONGEST_CHAIN] = {insert};
    for (unsigned count = 1; count < LONGEST_CHAIN; count++) {
        Value *earlier = chain[count] = value_arg(chain[count - 1], 0);
        if (earlier->op != OP_INSERTVALUE || earlier->use_count != 1)
            return NULL;
        if (shared_indices(insert, earlier) < index_count(insert))
            continue;
        Value *whole = value_arg(earlier, 0);
        while (count--) {
            Value *copy = inst_clone(rewrite->arena, chain[count]);
            inst_set_arg(copy, 0, whole);
            whole = rewrite_add(rewrite, copy);
        }
        return whole;
    }
    return NULL;
}

/* Insertions that put back together the aggregate that their members came from. */
static Value *reassemble(Rewrite *rewrite, Value *insert)
{
    const uint64_t count = insert->type->count;
    Value *source = NULL, *link = insert;
    uint64_t filled = 0;
    if (count > LONGEST_CHAIN)
        return NULL;
    for (unsigned steps = 0; steps < count && link->op == OP_INSERTVALUE; steps++) {
        Value *member = value_arg(link, 1);
        if (index_count(link) != 1 || member->op != OP_EXTRACTVALUE || index_count(member) != 1 ||
            !shared_indices(link, member) || (source && value_arg(member, 0) != source))
            break;
        source = value_arg(rewrite_see(rewrite, member), 0);
        filled |= (uint64_t)1 << wide_word(value_arg(link, 2)->bits, 0);
        link = value_arg(rewrite_see(rewrite, link), 0);
    }
    if (!source || source->type != insert->type)
        return NULL;
    return filled == word_mask(count) || link == source || link->op == OP_POISON ? source : NULL;
}

bool combine_aggregate(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_EXTRACTVALUE)
        return rewrite_commit_root(rewrite, "extract-inserted", extract_inserted(rewrite, root)) ||
               rewrite_commit_root(rewrite, "extract-selected", extract_selected(rewrite, root));
    if (root->op != OP_INSERTVALUE)
        return false;
    if (value_arg(root, 1)->op == OP_POISON)
        return rewrite_commit_root(rewrite, "insert-poison", value_arg(root, 0));
    return rewrite_commit_root(rewrite, "reassemble", reassemble(rewrite, root)) ||
           rewrite_commit_root(rewrite, "insert-overwritten", skip_overwritten(rewrite, root));
}
