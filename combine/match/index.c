#include "combine/match/index.h"

enum { INDEXED_OPERANDS = 3 };

/* A rule that may match an instruction whose operands have these opcodes. */
typedef struct {
    OpMask operands[INDEXED_OPERANDS];
    Rule *rule;
} Candidate;

typedef VEC(Candidate) Candidates;

typedef struct Index {
    /* By the root's opcode: the rules that make no instruction, and the others. */
    Candidates candidates[OP_COUNT][2];
    IntMap shortlists;   /* what index_find has worked out from them so far */
    unsigned rule_count; /* how many of the set's rules it has looked at */
} Index;

enum { MAX_LOOKUPS = 8 }; /* of lists and definitions, one within another */

#define ANY_OPCODE (~(OpMask)0)

typedef struct {
    Rule *rule;
    const ForList *lists; /* NULL within a definition */
    unsigned depth;
} Place;

static Place deeper(Place place, const ForList *lists)
{
    return (Place){place.rule, lists, place.depth + 1};
}

static void add_candidate(Rule *rule, Op op, bool makes_inst, Candidate candidate)
{
    Candidates *list = &rule->pack->index->candidates[op][makes_inst];
    if (op_has(op, TRAIT_COMMUTES) || op == OP_ICMP || op == OP_FCMP) {
        Candidate swapped = candidate;
        swapped.operands[0] = candidate.operands[1];
        swapped.operands[1] = candidate.operands[0];
        if (candidate.operands[0] != candidate.operands[1])
            VEC_PUSH(&rule->set->arena, list, swapped);
    }
    VEC_PUSH(&rule->set->arena, list, candidate);
}

/* The opcodes that an instruction called `head` may have. */
static OpMask head_mask(Place place, Str head)
{
    if (place.depth > MAX_LOOKUPS)
        return ANY_OPCODE;
    OpMask mask = 0;
    unsigned column;
    const ForList *list = lists_find(place.lists, head, &column);
    for (unsigned i = column; list && i < list->items.len; i += list->name_count)
        mask |= head_mask(deeper(place, list->outer), list->items.items[i]->text);
    if (list)
        return mask;
    const Op op = set_op_named(place.rule->set, head);
    const Def *def = op ? NULL : scope_find(place.rule->scope, head);
    for (const Phrase *body = def ? def->bodies : NULL; body; body = body->next)
        mask |= body->kind == PHRASE_LIST ? head_mask(deeper(place, NULL), body->text) : ANY_OPCODE;
    return op ? op_mask(op) : def ? mask : ANY_OPCODE;
}

static bool is_flag(Place place, const Phrase *phrase)
{
    unsigned column;
    const ForList *list = lists_find(place.lists, phrase->text, &column);
    phrase = list ? list->items.items[column] : phrase;
    return phrase->kind == PHRASE_NAME && phrase->text.len > 2 &&
           (flag_named(phrase->text) || str_is(phrase->text, "none"));
}

static OpMask operand_mask(Place place, const Phrase *phrase)
{
    unsigned column;
    if (phrase->kind == PHRASE_LIST)
        return head_mask(place, phrase->text);
    const bool is_symbol = phrase->kind == PHRASE_NAME && phrase->text.ptr[0] <= 'Z' &&
                           !place.depth && !lists_find(place.lists, phrase->text, &column);
    return phrase->kind != PHRASE_NAME || is_symbol ? op_mask(OP_CONST) : ANY_OPCODE;
}

/* The masks of the first operands of a list, flags aside. */
typedef struct {
    OpMask masks[INDEXED_OPERANDS + 1];
} Operands;

/* `params` name the operands that were `given` to the definition in whose body the list stands. */
static Operands operands_of(Place place, const Phrase *list, const Phrase *params,
                            const Operands *given)
{
    Operands operands;
    const Phrase *arg = list->args;
    while (arg && is_flag(place, arg))
        arg = arg->next;
    for (unsigned i = 0; i < COUNT_OF(operands.masks); i++, arg = arg ? arg->next : NULL) {
        operands.masks[i] = arg ? operand_mask(place, arg) : ANY_OPCODE;
        const Phrase *param = arg && arg->kind == PHRASE_NAME ? params : NULL;
        for (unsigned j = 0; param && j < COUNT_OF(operands.masks); j++, param = param->next)
            if (str_equal(param->text, arg->text))
                operands.masks[i] = given->masks[j];
    }
    return operands;
}

/* Returns false if it cannot tell what the root is. */
static bool add_root(Place place, Str head, const Operands *operands, bool makes_inst)
{
    if (place.depth > MAX_LOOKUPS)
        return false;
    unsigned column;
    const ForList *list = lists_find(place.lists, head, &column);
    for (unsigned i = column; list && i < list->items.len; i += list->name_count)
        if (!add_root(deeper(place, list->outer), list->items.items[i]->text, operands, makes_inst))
            return false;
    if (list)
        return true;
    const Op op = set_op_named(place.rule->set, head);
    if (op) {
        Candidate candidate = {.rule = place.rule};
        memcpy(candidate.operands, operands->masks + (op == OP_ICMP || op == OP_FCMP),
               sizeof candidate.operands);
        add_candidate(place.rule, op, makes_inst, candidate);
        return true;
    }
    const Def *def = scope_find(place.rule->scope, head);
    for (const Phrase *body = def ? def->bodies : NULL; body; body = body->next) {
        const Operands inner = operands_of(deeper(place, NULL), body, def->params, operands);
        if (body->kind != PHRASE_LIST ||
            !add_root(deeper(place, NULL), body->text, &inner, makes_inst))
            return false;
    }
    return def != NULL;
}

static OpMask expr_mask(const Expr *expr)
{
    return expr->kind == EXPR_INPUT ? ANY_OPCODE
                                    : op_mask(expr->kind == EXPR_INST ? expr->op : OP_CONST);
}

static Candidate candidate_of(Rule *rule, const Expr *root)
{
    Candidate candidate = {.rule = rule};
    for (unsigned i = 0; i < INDEXED_OPERANDS; i++)
        candidate.operands[i] = i < root->arg_count ? expr_mask(root->args[i]) : ANY_OPCODE;
    return candidate;
}

/* A built-in rule is compiled only when an instruction first looks as if it might match. */
static void add_rule(Rule *rule)
{
    if (!rule->compiled) {
        bool makes_inst;
        const Phrase *pattern = rule_pattern(rule, &makes_inst);
        const Place place = {rule, rule->lists, 0};
        const Operands operands = operands_of(place, pattern, NULL, NULL);
        if (pattern->kind == PHRASE_LIST && add_root(place, pattern->text, &operands, makes_inst))
            return;
    }
    const Forms *forms = rule_forms(rule);
    VEC_EACH (Form *, it, forms) {
        const Expr *pattern = (*it)->pattern, *result = (*it)->result;
        if ((*it)->can_apply)
            add_candidate(rule, pattern->op, result->kind == EXPR_INST && !result->in_pattern,
                          candidate_of(rule, pattern));
    }
}

static Index *index_of(RuleSet *set, Pack *pack)
{
    Index *index = pack->index = pack->index ? pack->index : ARENA_NEW(&set->arena, Index);
    for (; index->rule_count < set->rules.len; index->rule_count++) {
        index->shortlists = (IntMap){0};
        if (set->rules.items[index->rule_count]->pack == pack)
            add_rule(set->rules.items[index->rule_count]);
    }
    return index;
}

/* ---- Searching */

static bool admits(const Candidate *candidate, const OpMask *masks, bool swapped)
{
    return candidate->operands[0] & masks[swapped] && candidate->operands[1] & masks[!swapped] &&
           candidate->operands[2] & masks[2];
}

static bool form_admits(const Form *form, const Value *root, const OpMask *masks)
{
    const bool compares = root->op == OP_ICMP || root->op == OP_FCMP;
    const bool commutes = compares || op_has(root->op, TRAIT_COMMUTES);
    const Expr *pattern = form->pattern;
    if (pattern->op != root->op)
        return false;
    const Candidate candidate = candidate_of(NULL, pattern);
    for (unsigned swapped = 0; swapped <= commutes; swapped++)
        if ((!compares || pattern->pred_expr ||
             pattern->pred == (swapped ? pred_swapped(root->pred) : root->pred)) &&
            admits(&candidate, masks, swapped))
            return true;
    return false;
}

/* Adds a member to a set of up to 64, and returns whether it was there already. */
static bool is_repeated(uint64_t *set, unsigned member)
{
    const bool had = *set >> member & 1;
    *set |= (uint64_t)1 << member;
    return had;
}

/* Two uses of a symbol need not be one constant, as they may differ in their poison lanes. */
static void note_expr(Vicinity *needs, uint64_t *met, const Expr *expr, Repeats where)
{
    if (expr->kind == EXPR_NUMBER && !expr->is_big)
        needs->numbers |= (uint64_t)1 << (uint64_t)expr->number % 64;
    if (!expr_is_constant(expr) && expr->id < 64 && is_repeated(met, expr->id) && !needs->repeats)
        needs->repeats = where;
}

static Vicinity needs_of(const Expr *pattern)
{
    const TypeVar *first = pattern->args[0]->scalar;
    Vicinity needs = {.width = first->sorts == SORT_INT ? first->size : 0};
    uint64_t met = 0;
    for (unsigned i = 0; i < pattern->arg_count; i++)
        note_expr(&needs, &met, pattern->args[i], REPEATS_OPERAND);
    for (unsigned i = 0; i < pattern->arg_count; i++) {
        const Expr *operand = pattern->args[i];
        for (unsigned k = 0; operand->kind == EXPR_INST && k < operand->arg_count; k++) {
            needs.below |= operand->args[k]->kind == EXPR_INPUT ? 0 : expr_mask(operand->args[k]);
            note_expr(&needs, &met, operand->args[k], REPEATS_BELOW);
        }
    }
    return needs;
}

static void note_value(Vicinity *found, uint64_t *met, const Value *value, Repeats where)
{
    if (value->op == OP_CONST && value->type->kind == TYPE_INT && value->bits.width >= 6)
        found->numbers |= (uint64_t)1 << wide_word(value->bits, 0) % 64;
    else if (value->op == OP_CONST || value->op == OP_AGGREGATE)
        found->numbers = UINT64_MAX;
    if (is_repeated(met, hash_mix(0, (uintptr_t)value) % 64) && !found->repeats)
        found->repeats = where;
}

Vicinity index_vicinity(const Value *root)
{
    Vicinity found = {.width = value_arg(root, 0)->type->width};
    uint64_t met = 0;
    for (unsigned i = 0; i < root->arg_count; i++)
        note_value(&found, &met, value_arg(root, i), REPEATS_OPERAND);
    for (unsigned i = 0; i < root->arg_count; i++) {
        const Value *operand = value_arg(root, i);
        if (operand->op == OP_PHI || op_has(operand->op, TRAIT_READS))
            continue;
        for (unsigned k = 0; k < operand->arg_count; k++) {
            found.below |= op_mask(value_arg(operand, k)->op);
            note_value(&found, &met, value_arg(operand, k), REPEATS_BELOW);
        }
    }
    return found;
}

static Listed *shortlist(RuleSet *set, const Index *index, const Value *root, const OpMask *masks)
{
    VEC(Listed) list = {0};
    for (unsigned group = 0; group < COUNT_OF(index->candidates[0]); group++) {
        const Rule *last = NULL;
        VEC_EACH (Candidate, it, &index->candidates[root->op][group]) {
            if (it->rule == last || !admits(it, masks, false))
                continue;
            const Forms *forms = rule_forms(last = it->rule);
            VEC_EACH (Form *, form, forms)
                if (form_admits(*form, root, masks))
                    VEC_PUSH(&set->arena, &list, (Listed){*form, needs_of((*form)->pattern)});
        }
    }
    VEC_PUSH(&set->arena, &list, (Listed){0});
    return list.items;
}

const Listed *index_find(RuleSet *set, Pack *pack, const Value *root)
{
    static const Listed none = {0};
    Index *index = index_of(set, pack);
    if (!index->candidates[root->op][0].len && !index->candidates[root->op][1].len)
        return &none;
    OpMask masks[INDEXED_OPERANDS];
    uint64_t key = (uint64_t)root->op << 8 | root->pred;
    for (unsigned i = 0; i < INDEXED_OPERANDS; i++) {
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
