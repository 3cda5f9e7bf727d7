/* Applying rules. The tests go from cheap to dear: the index, the shape of the pattern, types,
 * conditions, and profit. A failure at any of them goes back to try the next commuted form. */
#include "combine/match/match.h"
#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/engine.h"
#include "combine/match/index.h"
#include "combine/match/miss.h"
#include "interp/fold.h"
#include "ir/validate.h"
#include "rule/extent.h"

enum { MAX_ATTEMPTS = 1 << 12 }; /* at commuted forms, for one form at one root */

typedef struct {
    Binding binding;
    Rewrite *rewrite;
    unsigned lanes; /* in which the symbols may differ; 1 if they are all splats */
    unsigned attempts;
    bool committed;
    Miss *miss; /* if not NULL, nothing is committed, and the nearest miss is kept here */
} Matcher;

/* Returns false. */
static bool note_miss(const Matcher *matcher, MissKind kind, unsigned steps, const Expr *expr,
                      const Value *value)
{
    Miss *miss = matcher->miss;
    if (miss && (!miss->form || kind > miss->kind || (kind == miss->kind && steps > miss->steps)))
        *miss = (Miss){kind, matcher->binding.form, steps, expr, value};
    return false;
}

/* ---- Constants */

/* The integer or float constant, with its poison lanes filled in. NULL if it is none such. */
static Value *as_symbol(Matcher *matcher, Value *value)
{
    if (value->op == OP_CONST)
        return value;
    if (value->op != OP_AGGREGATE || !value->type->width || !matcher->binding.form->is_lanewise)
        return NULL;
    Value *filler = NULL;
    bool has_poison = false;
    for (unsigned i = value->arg_count; i--;) {
        Value *lane = value_arg(value, i);
        if (lane->op == OP_CONST)
            filler = lane;
        else if (lane->op == OP_POISON && matcher->binding.form->takes_poison_lanes)
            has_poison = true;
        else
            return NULL;
    }
    if (!has_poison || !filler)
        return filler ? value : NULL;
    Value **lanes = ARENA_ARRAY(matcher->rewrite->arena, Value *, value->arg_count);
    for (unsigned i = 0; i < value->arg_count; i++)
        lanes[i] = value_arg(value, i)->op == OP_CONST ? value_arg(value, i) : filler;
    return constant_aggregate(matcher->rewrite->context, value->type, lanes);
}

static bool holds_in_all_lanes(Matcher *matcher, const Expr *condition)
{
    Binding *binding = &matcher->binding;
    for (binding->lane = 0; binding->lane < matcher->lanes; binding->lane++)
        if (!binding_holds(binding, condition))
            return false;
    return true;
}

/* Whether a constant of the pattern that is not a symbol has the value that it must have. */
static bool has_computed_value(Matcher *matcher, const Expr *expr)
{
    Binding *binding = &matcher->binding;
    const Value *value = binding->slots[expr->id].value;
    if (expr->kind == EXPR_SPECIAL)
        return value == binding_constant(binding, expr, 1);
    for (binding->lane = 0; binding->lane < matcher->lanes; binding->lane++) {
        const Value *lane = value->op == OP_CONST ? value : value_arg(value, binding->lane);
        Wide bits;
        if (lane->op != OP_POISON &&
            !(binding_eval(binding, expr, &bits) && wide_equal(bits, lane->bits)))
            return false;
    }
    return true;
}

/* ---- The result */

static Value *build_result(Matcher *matcher, const Expr *expr)
{
    Binding *binding = &matcher->binding;
    Rewrite *rewrite = matcher->rewrite;
    Slot *slot = &binding->slots[expr->id];
    if (expr_is_constant(expr))
        return binding_constant(binding, expr, matcher->lanes);
    if (slot->value)
        return slot->value;
    Value *args[3] = {0};
    for (unsigned i = 0; i < expr->arg_count; i++)
        if (!(args[i] = build_result(matcher, expr->args[i])))
            return NULL;
    const Op op = binding_op(binding, expr);
    if (op == OP_ARG || (op == OP_FREEZE && analysis_is_defined(rewrite, args[0])))
        return slot->value = args[0];
    Value *inst = binding_inst(binding, rewrite->arena, expr, binding_type(binding, expr), args);
    inst->flags = expr->flags & op_info(op)->flags;
    if (validate_inst(rewrite->module, inst))
        return NULL;
    VEC_EACH (Keep, keep, &binding->form->keeps)
        if (keep->inst == expr && op_info(op)->flags & keep->flag &&
            (!keep->condition || holds_in_all_lanes(matcher, keep->condition)))
            inst->flags |= flags_completed(keep->flag);
    return slot->value = rewrite_add(rewrite, inst);
}

static bool is_profitable(const Form *form, Gain gain)
{
    if (form->allowed == MEASURE_GROWS)
        return true;
    return gain.cost > 0 || (gain.cost == 0 && form->measure <= form->allowed);
}

static bool has_named_type(const Value *value)
{
    bool found = type_scalar(value->type)->name.len;
    for (unsigned i = 0; i < value->arg_count; i++)
        found |= type_scalar(value_arg(value, i)->type)->name.len > 0;
    return found;
}

/* The gate knows nothing of a type such as MLIR's index, which has more than one width. */
static bool is_beyond_gate(const Rewrite *rewrite)
{
    VEC_EACH (Value *, value, &rewrite->seen)
        if (has_named_type(*value))
            return true;
    return has_named_type(rewrite->root);
}

/* The gate knows nothing of attributes, which can make a reused instruction poison. */
static bool may_expose_poison(const Binding *binding)
{
    VEC_EACH (Step, step, &binding->form->steps) {
        const Value *value = binding->slots[step->expr->id].value;
        if (step->expr->kind == EXPR_INST && step->expr->reused && !step->expr->poison_settles &&
            (value->attrs || value->call))
            return true;
    }
    return false;
}

/* ---- The pattern */

static bool bind_types(Matcher *matcher)
{
    Binding *binding = &matcher->binding;
    const Form *form = binding->form;
    binding->types = ARENA_ARRAY(binding->arena, const Type *, form->vars.len);
    matcher->lanes = 1;
    VEC_EACH (Step, step, &form->steps) {
        const Value *value = binding->slots[step->expr->id].value;
        if (!binding_match_type(binding, step->expr, value->type))
            return false;
        if (value->op == OP_AGGREGATE && expr_is_constant(step->expr)) {
            if (matcher->lanes != 1 && matcher->lanes != value->arg_count)
                return false;
            matcher->lanes = value->arg_count;
        }
    }
    return binding_complete(binding) && extent_has_shapes(binding);
}

static bool meets_condition(Matcher *matcher, const Expr *condition)
{
    if (matcher->miss && expr_is_conjunction(condition))
        return meets_condition(matcher, condition->args[0]) &&
               meets_condition(matcher, condition->args[1]);
    return holds_in_all_lanes(matcher, condition) ||
           note_miss(matcher, MISS_CONDITION, 0, condition, NULL);
}

static bool meets_conditions(Matcher *matcher, bool of_facts)
{
    VEC_EACH (Expr *, condition, &matcher->binding.form->conditions)
        if (!((*condition)->depends & ON_FACTS) != of_facts &&
            !meets_condition(matcher, *condition))
            return false;
    return true;
}

static bool has_computed_parts(Matcher *matcher)
{
    Binding *binding = &matcher->binding;
    VEC_EACH (Step, step, &binding->form->steps) {
        const Expr *expr = step->expr;
        const Slot *slot = &binding->slots[expr->id];
        if (expr_is_constant(expr) && expr->kind != EXPR_SYMBOL &&
            !has_computed_value(matcher, expr))
            return note_miss(matcher, MISS_PART, 0, expr, slot->value);
        if (expr->kind == EXPR_INST && expr->pred_expr &&
            binding_pred(binding, expr) !=
                (slot->swapped ? pred_swapped(slot->value->pred) : slot->value->pred))
            return note_miss(matcher, MISS_PART, 0, expr, slot->value);
    }
    return true;
}

/* Of all that a form can tell about its match without asking for facts. */
static uint64_t hash_match(const Binding *binding)
{
    uint64_t hash = hash_mix(0, (uintptr_t)binding->form);
    VEC_EACH (Step, step, &binding->form->steps) {
        const Slot *slot = &binding->slots[step->expr->id];
        const Value *value = slot->value;
        hash = hash_mix(hash,
                        expr_is_constant(step->expr) ? (uintptr_t)value : (uintptr_t)value->type);
        if (step->expr->kind == EXPR_INST)
            hash = hash_mix(hash, (uint64_t)value->flags << 16 | value->pred << 1 | slot->swapped);
    }
    return hash;
}

/* The same types and constants come again and again, so a misfit is remembered. */
static bool fits(Matcher *matcher)
{
    if (matcher->miss)
        return bind_types(matcher) ? has_computed_parts(matcher) && meets_conditions(matcher, false)
                                   : note_miss(matcher, MISS_TYPES, 0, NULL, NULL);
    const uint64_t hash = hash_match(&matcher->binding);
    if (engine_has_failed(matcher->rewrite->engine, hash))
        return false;
    if (bind_types(matcher) && has_computed_parts(matcher) && meets_conditions(matcher, false))
        return true;
    engine_note_failure(matcher->rewrite->engine, hash);
    return false;
}

/* How often the expression reads the input, where two reads may differ. */
static unsigned count_reads(const Expr *expr, const Expr *input)
{
    unsigned count = expr == input;
    for (unsigned i = 0; expr->kind == EXPR_INST && expr->op != OP_FREEZE && i < expr->arg_count;
         i++)
        count += count_reads(expr->args[i], input);
    return count;
}

/* The gate lets both arms of a select read an input, since one is taken. The lanes of a vector may
 * each take another, and so come from two reads of lanes that should vary together. */
static bool mixes_reads(Matcher *matcher)
{
    const Binding *binding = &matcher->binding;
    const Form *form = binding->form;
    VEC_EACH (Step, step, &form->steps) {
        Value *value = binding->slots[step->expr->id].value;
        if (step->expr->kind == EXPR_INPUT && value->type->kind == TYPE_VECTOR &&
            count_reads(form->result, step->expr) > count_reads(form->pattern, step->expr) &&
            !analysis_not_undef(matcher->rewrite, value))
            return true;
    }
    return false;
}

/* A licence is argued over the reals. That says nothing of a lane that is a NaN, an infinity or
 * poison, which a constant may have where the gate saw an unknown. */
static bool may_escape_license(const Binding *binding)
{
    bool needs_license = false, has_odd_constant = false;
    VEC_EACH (Step, step, &binding->form->steps) {
        const Expr *expr = step->expr;
        const Value *value = binding->slots[expr->id].value;
        needs_license |= expr->kind == EXPR_INST && expr->flags & FLAG_LICENSES;
        has_odd_constant |=
            expr->kind == EXPR_INPUT ? value_is_constant(value) : value->op == OP_AGGREGATE;
    }
    return needs_license && has_odd_constant;
}

/* Whether the instruction has uses that its place in the pattern does not account for. */
static bool is_used_elsewhere(const Binding *binding, const Expr *expr)
{
    int uses = 0;
    FOR_USES (use, binding->slots[expr->id].value)
        uses += use->user->op != OP_DEBUG;
    VEC_EACH (Step, step, &binding->form->steps)
        uses -= step->expr == expr;
    return uses > 0;
}

/* match_inst lets no other instruction see a choice. It may still be seen by way of its user, or
 * as one of the pattern's inputs. */
static bool may_share_choice(const Binding *binding)
{
    bool chooses = false, is_shared = false;
    VEC_EACH (Step, step, &binding->form->steps)
        chooses |= step->user && step->expr->kind == EXPR_INST && !step->expr->reused &&
                   inst_chooses(binding->slots[step->expr->id].value);
    VEC_EACH (Step, step, &binding->form->steps)
        is_shared |= chooses && step->user && step->expr->kind == EXPR_INST &&
                     !step->expr->reused && is_used_elsewhere(binding, step->expr);
    return is_shared;
}

static OriginKind origin_of(Binding *binding)
{
    if (may_escape_license(binding) || may_share_choice(binding) || may_expose_poison(binding))
        return ORIGIN_SPECULATIVE;
    return extent_is_trusted(binding) && !is_beyond_gate(binding->asker) ? ORIGIN_GATED_RULE
                                                                         : ORIGIN_RULE;
}

/* Returns whether the rule was proposed, so that no other way to match it need be tried. */
static bool propose(Matcher *matcher)
{
    Binding *binding = &matcher->binding;
    Rewrite *rewrite = matcher->rewrite;
    const Form *form = binding->form;
    if (!fits(matcher) || !meets_conditions(matcher, true)) {
        rewrite_reset(rewrite);
        return false;
    }
    VEC_EACH (Expr *, it, &form->exprs)
        if ((*it)->kind == EXPR_INST && (*it)->in_pattern)
            rewrite_see(rewrite, binding->slots[(*it)->id].value);
        else if ((*it)->kind == EXPR_INST)
            binding->slots[(*it)->id].value = NULL;
    Value *result = mixes_reads(matcher) ? NULL : build_result(matcher, form->result);
    /* A rule that changes only some lanes of a constant may find none to change. */
    if (result && result->type == rewrite->root->type && !shape_same(result, rewrite->root)) {
        rewrite_replace(rewrite, rewrite->root, result);
        const bool pays = is_profitable(form, rewrite_gain(rewrite));
        note_miss(matcher, pays ? MISS_NONE : MISS_PROFIT, 0, NULL, NULL);
        if (pays && !matcher->miss) {
            matcher->committed = rewrite_commit(rewrite, rule_name(form->rule), origin_of(binding));
            return true;
        }
    }
    rewrite_reset(rewrite);
    return note_miss(matcher, MISS_RESULT, 0, NULL, NULL);
}

static bool match_from(Matcher *matcher, const Step *step);

static bool has_other_user(const Value *inst, const Value *user)
{
    FOR_USES (use, inst)
        if (use->user != user && use->user->op != OP_DEBUG)
            return true;
    return false;
}

static bool match_inst(Matcher *matcher, const Step *step, Value *inst)
{
    const Expr *expr = step->expr;
    if (inst->op != expr->op || (inst->flags & expr->flags) != expr->flags ||
        inst->arg_count != expr->arg_count)
        return false;
    if (inst->op == OP_GEP && layout_alloc_size(&matcher->rewrite->module->layout, inst->pointee) !=
                                  (uint64_t)expr->number)
        return false;
    Slot *slots = matcher->binding.slots;
    /* A proof may choose what a freeze gives, or a NaN or the sign of a zero, only if nothing else
     * has seen the choice. */
    if (step->user && !expr->reused && inst->use_count != 1 && inst_chooses(inst) &&
        has_other_user(inst, slots[step->user->id].value))
        return false;
    const bool compares = expr->op == OP_ICMP || expr->op == OP_FCMP;
    const bool commutes = compares || op_has(expr->op, TRAIT_COMMUTES);
    for (unsigned swapped = 0; swapped <= commutes; swapped++) {
        const Pred pred = swapped ? pred_swapped(inst->pred) : inst->pred;
        if (compares && !expr->pred_expr && pred != expr->pred)
            continue;
        if (swapped && ++matcher->attempts > MAX_ATTEMPTS)
            return false;
        if (expr->pred_expr && step->is_first_pred)
            slots[expr->pred_expr->id].pred = pred;
        slots[expr->id] = (Slot){.value = inst, .flags = inst->flags, .swapped = swapped};
        if (match_from(matcher, step + 1))
            return true;
    }
    return false;
}

static bool may_be_number(const Expr *number, const Value *constant)
{
    const uint64_t differing = wide_word(constant->bits, 0) ^ (uint64_t)number->number;
    return !(differing & word_mask(constant->bits.width)) || !type_is_int(constant->type);
}

/* Binds a constant expression. Its value is compared later, unless that is quickly done now. */
static bool match_constant(Matcher *matcher, const Expr *expr, Value *value)
{
    if (expr->kind == EXPR_SPECIAL)
        return expr->op == OP_AGGREGATE ? value_is_constant(value) : value->op == expr->op;
    if (expr->kind == EXPR_NUMBER && !expr->is_big && value->op == OP_CONST)
        return may_be_number(expr, value);
    return as_symbol(matcher, value) != NULL;
}

static bool match_from(Matcher *matcher, const Step *step)
{
    const Form *form = matcher->binding.form;
    Slot *slots = matcher->binding.slots;
    for (; step != form->steps.items + form->steps.len; step++) {
        const Expr *expr = step->expr;
        Value *value = matcher->rewrite->root;
        if (step->user) {
            const Slot *user = &slots[step->user->id];
            value = value_arg(user->value, step->index ^ (user->swapped && step->index < 2));
        }
        if (matcher->miss)
            note_miss(matcher, MISS_SHAPE, (unsigned)(step - form->steps.items), expr, value);
        if (expr->kind == EXPR_SYMBOL && !(value = as_symbol(matcher, value)))
            return false;
        if (!step->is_first && slots[expr->id].value != value)
            return false;
        if (!step->is_first)
            continue;
        if (expr->kind == EXPR_INST)
            return match_inst(matcher, step, value);
        if (expr->kind != EXPR_INPUT && expr->kind != EXPR_SYMBOL &&
            !match_constant(matcher, expr, value))
            return false;
        slots[expr->id].value = value;
    }
    return propose(matcher);
}

static Matcher matcher_new(const Form *form, Rewrite *rewrite, Slot *slots)
{
    return (Matcher){{form, rewrite->module, rewrite->arena, fold_inst, fact_ask_analyses, rewrite,
                      NULL, slots, 0},
                     .rewrite = rewrite};
}

Miss rule_miss(const Rule *rule, Rewrite *rewrite)
{
    Slot slots[FORM_MAX_EXPRS];
    Miss miss = {0};
    VEC_EACH (Form *, form, rule_forms(rule)) {
        Matcher matcher = matcher_new(*form, rewrite, slots);
        matcher.miss = &miss;
        if ((*form)->can_apply && (*form)->pattern->op == rewrite->root->op)
            match_from(&matcher, (*form)->steps.items);
    }
    return miss;
}

bool rules_apply(const RuleSet *set, const char *pack_name, Rewrite *rewrite, Value *root)
{
    Pack *pack = set_find_pack(set, pack_name);
    const Listed *list = pack ? index_find((RuleSet *)set, pack, root) : NULL;
    if (!list || !list->candidate)
        return false;
    Slot slots[FORM_MAX_EXPRS];
    const Vicinity found = vicinity_of(root);
    for (const Listed *it = list; it->candidate; it++) {
        if (!vicinity_has(found, it->needs))
            continue;
        const Form *form = candidate_form(it->candidate);
        Matcher matcher = matcher_new(form, rewrite, slots);
        match_from(&matcher, form->steps.items);
        if (matcher.committed)
            return true;
    }
    return false;
}
