#include "combine/match/index.h"

#include "combine/builtin.h"

typedef VEC(Candidate) Candidates;

typedef struct Index {
    /* By the root's opcode: the rules that make no instruction, and the others. */
    Candidates candidates[OP_COUNT][2];
    IntMap shortlists;   /* what index_find has worked out from them so far */
    unsigned rule_count; /* how many of the set's rules it has looked at */
} Index;

static void add(Index *index, const Pack *pack, Candidate candidate)
{
    const Sketch *sketch = candidate.sketch;
    if (candidate.rule->pack == pack)
        VEC_PUSH(&candidate.rule->set->arena, &index->candidates[sketch->op][sketch->makes_inst],
                 candidate);
}

/* Adds the next rule, or all the built-in ones if they are next. */
static void add_next(Index *index, RuleSet *set, const Pack *pack)
{
    Rule *const *rules = set->rules.items + index->rule_count;
    if (rules[0]->source == builtin_rule_sources) {
        const Sketch *sketch = builtin_sketches;
        for (; sketch->op != OP_ARG; sketch++)
            add(index, pack, (Candidate){sketch, rules[sketch->rule], NULL});
        index->rule_count += sketch->rule;
        return;
    }
    VEC_EACH (Form *, form, rule_forms(rules[0])) {
        if (!(*form)->can_apply)
            continue;
        Sketch *sketch = ARENA_NEW(&set->arena, Sketch);
        *sketch = sketch_of(*form, index->rule_count);
        add(index, pack, (Candidate){sketch, rules[0], *form});
    }
    index->rule_count++;
}

static Index *index_of(RuleSet *set, Pack *pack)
{
    Index *index = pack->index = pack->index ? pack->index : ARENA_NEW(&set->arena, Index);
    while (index->rule_count < set->rules.len) {
        index->shortlists = (IntMap){0};
        add_next(index, set, pack);
    }
    return index;
}

static bool admits(const Sketch *sketch, Pred pred, const OpMask *masks, bool swapped)
{
    return sketch->operands[0] & masks[swapped] && sketch->operands[1] & masks[!swapped] &&
           sketch->operands[2] & masks[2] && (sketch->pred == ANY_PRED || sketch->pred == pred);
}

static Listed *shortlist(RuleSet *set, const Index *index, const Value *root, const OpMask *masks)
{
    const bool commutes =
        root->op == OP_ICMP || root->op == OP_FCMP || op_has(root->op, TRAIT_COMMUTES);
    const Pred swapped = pred_swapped(root->pred);
    VEC(Listed) list = {0};
    arena_reset(&set->scratch);
    for (unsigned group = 0; group < COUNT_OF(index->candidates[0]); group++)
        VEC_EACH (Candidate, it, &index->candidates[root->op][group])
            if (admits(it->sketch, root->pred, masks, false) ||
                (commutes && admits(it->sketch, swapped, masks, true)))
                VEC_PUSH(&set->scratch, &list, (Listed){it->sketch->needs, it});
    VEC_PUSH(&set->scratch, &list, (Listed){0});
    return arena_copy(&set->arena, list.items, list.len * sizeof *list.items);
}

const Listed *index_find(RuleSet *set, Pack *pack, const Value *root)
{
    static const Listed none = {0};
    Index *index = index_of(set, pack);
    if (!index->candidates[root->op][0].len && !index->candidates[root->op][1].len)
        return &none;
    OpMask masks[SKETCHED_OPERANDS];
    uint64_t key = (uint64_t)root->op << 8 | root->pred;
    for (unsigned i = 0; i < SKETCHED_OPERANDS; i++) {
        masks[i] = op_mask(i < root->arg_count ? value_arg(root, i)->op : OP_ARG);
        key = key << 6 | __builtin_ctzll(masks[i]);
    }
    Listed *list = intmap_get(&index->shortlists, key);
    if (!list) {
        list = shortlist(set, index, root, masks);
        *intmap_slot(&set->arena, &index->shortlists, key) = list;
    }
    return list;
}
