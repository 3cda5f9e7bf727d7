/* The instances of a form: its types, times its predicates, times its goals, times its flags.
 *
 * Not every combination of flags needs a proof. A flag only adds poison, so an instruction of the
 * pattern is at its hardest with no flags but those that a condition reads, unless the result
 * reuses it. And the result is poison under several kept flags only if it is under one of them, so
 * each `keep` is a goal of its own. That may fail for several nsz, whose forms are never trusted.
 */
#include "rule/gate/prove.h"

#include "ir/llvm/llvm.h"
#include "rule/extent.h"

enum { MAX_SWITCHES = 12, MAX_PREDICATES = 3 };

/* Flags that an instruction of the pattern may or may not have. */
typedef struct {
    const Expr *inst;
    Flags flags;
} Switch;

typedef struct {
    Proof *proof;
    Binding *binding;
    Arena scratch;
    Goal goal;
    Switch switches[MAX_SWITCHES];
    unsigned switch_count;
    bool commuted; /* the commuted form has been proved */
    bool stopped;
} Walk;

/* ---- Types, for people */

void type_set_add(TypeSet *set, const Binding *binding)
{
    set->is_sample |= extent_takes_samples(binding->form);
    bool chose = false;
    for (unsigned pass = 0; pass < 2 && !chose; pass++) {
        VEC_EACH (TypeVar *, it, &binding->form->vars) {
            const Type *type = binding->types[(*it)->index];
            if ((*it)->sorts & (SORT_SHAPE | SORT_PRED) ||
                !(pass ? (*it)->matched : extent_chooses(binding->form, *it)))
                continue;
            chose = true;
            set->pointers |= type->kind == TYPE_PTR;
            set->formats |= type->kind == TYPE_FLOAT ? 1U << type->format : 0;
            if (type->kind == TYPE_INT && type->width <= BITS_MAX_WIDTH)
                set->widths |= (Bits)1 << (type->width - 1);
        }
    }
}

unsigned typing_width(const Binding *binding)
{
    TypeSet set = {0};
    type_set_add(&set, binding);
    unsigned widest = set.widths ? bits_length(set.widths) : 1;
    for (unsigned format = 0; format < IEEE_FORMAT_COUNT; format++)
        if (set.formats >> format & 1 && ieee_info(format)->width > widest)
            widest = ieee_info(format)->width;
    return widest;
}

static void separate(Buf *out)
{
    buf_text(out, out->len ? ", " : "");
}

Str type_set_text(Arena *arena, const TypeSet *set)
{
    Buf out = {0};
    for (unsigned low = 1, high; low <= BITS_MAX_WIDTH; low = high + 1) {
        high = low;
        if (!(set->widths >> (low - 1) & 1))
            continue;
        while (high < BITS_MAX_WIDTH && set->widths >> high & 1)
            high++;
        separate(&out);
        buf_printf(&out, high > low ? "%u-%u" : "%u", low, high);
    }
    for (unsigned format = 0; format < IEEE_FORMAT_COUNT; format++) {
        if (set->formats >> format & 1) {
            separate(&out);
            buf_text(&out, ieee_info(format)->name);
        }
    }
    if (set->pointers) {
        separate(&out);
        buf_text(&out, "ptr");
    }
    if (set->is_sample)
        buf_text(&out, " (some combinations)");
    return buf_finish(arena, &out);
}

static Str describe_instance(const Walk *walk)
{
    const Binding *binding = walk->binding;
    Buf out = {0};
    VEC_EACH (Expr *, it, &binding->form->exprs) {
        const Expr *expr = *it;
        if ((expr->kind != EXPR_INPUT && expr->kind != EXPR_SYMBOL) || !expr->text.len)
            continue;
        separate(&out);
        buf_str(&out, expr->text);
        if (expr->scalar->sorts & SORT_PRED) {
            buf_printf(&out, " = %.*s", STR_ARG(pred_name(binding->slots[expr->id].pred)));
        } else {
            buf_text(&out, ": ");
            llvm_write_type(&out, binding_type(binding, expr));
        }
    }
    if (binding->form->choices.len) {
        separate(&out);
        buf_str(&out, binding->form->choices);
    }
    if (walk->goal.keep) {
        separate(&out);
        buf_printf(&out, "keeping %.*s", STR_ARG(flag_name(walk->goal.keep->flag)));
    }
    return buf_finish(walk->proof->arena, &out);
}

/* ---- One instance */

static bool make_pair(Walk *walk, const Goal *goal, Pair *pair)
{
    const GateOptions *options = walk->proof->options;
    arena_reset(&walk->scratch);
    if (!instance_pair(&walk->scratch, walk->binding, goal, pair))
        return false;
    if (walk->binding->form->from_alive) {
        pair->undef = options->no_undef_inputs ? UNDEF_NEVER : UNDEF_WHOLE;
        pair->no_poison_inputs = options->no_poison_inputs;
    }
    return true;
}

static void record_failure(Walk *walk, const Pair *pair, Outcome outcome)
{
    GateResult *result = &walk->proof->result;
    walk->stopped = true;
    if (outcome.verdict != VERDICT_REFUTED && !verdict_holds(result->outcome.verdict))
        return;
    Buf listing = {0};
    if (pair) {
        llvm_write_function(&listing, pair->before);
        buf_text(&listing, "=>\n");
        llvm_write_function(&listing, pair->after);
    }
    result->outcome = outcome;
    result->instance = describe_instance(walk);
    result->listing = buf_finish(walk->proof->arena, &listing);
}

/* A pair that calls sin or its like is never refuted, since their results are not specified. */
static bool shows_an_input(const Pair *pair, Verdict verdict)
{
    FOR_INSTS (inst, pair->before->blocks.items[0])
        if (op_has(inst->op, TRAIT_INEXACT) && verdict == VERDICT_UNKNOWN)
            return true;
    return verdict == VERDICT_REFUTED;
}

static void probe_firing(Walk *walk)
{
    Proof *proof = walk->proof;
    const Form *form = walk->binding->form;
    const bool may_be_undefined = form->from_alive || form->result->kind == EXPR_SPECIAL;
    const Goal goal = {.kind = may_be_undefined ? GOAL_NEVER_APPLIES : GOAL_NEVER_DEFINED};
    Pair pair;
    if (may_be_undefined && !form->conditions.len)
        proof->can_fire = true;
    else if (make_pair(walk, &goal, &pair))
        proof->can_fire = shows_an_input(
            &pair,
            proof->options->verify(proof->options->state, proof->arena, &pair, true).verdict);
}

/* False if there is no such instance. */
static bool prove_instance(Walk *walk)
{
    Proof *proof = walk->proof;
    Pair pair;
    if (!make_pair(walk, &walk->goal, &pair))
        return false;
    const Outcome outcome =
        proof->options->verify(proof->options->state, proof->arena, &pair, proof->is_variant);
    proof->applies = true;
    proof->result.instances += verdict_holds(outcome.verdict) || outcome.verdict == VERDICT_REFUTED;
    if (!verdict_holds(outcome.verdict))
        record_failure(walk, &pair, outcome);
    else if (proof->result.outcome.verdict == VERDICT_PROVED)
        proof->result.outcome = outcome;
    return true;
}

static void set_commuted(Walk *walk, bool commuted)
{
    VEC_EACH (Expr *, it, &walk->binding->form->exprs) {
        const Op op = (*it)->op;
        const bool commutes = op_has(op, TRAIT_COMMUTES) || op == OP_ICMP || op == OP_FCMP;
        walk->binding->slots[(*it)->id].swapped = commuted && commutes && (*it)->kind == EXPR_INST;
    }
}

static bool any_commuted(const Binding *binding)
{
    VEC_EACH (Expr *, it, &binding->form->exprs)
        if ((*it)->in_pattern && binding->slots[(*it)->id].swapped)
            return true;
    return false;
}

/* Whether an opcode commutes does not depend on the rule, so one commuted instance checks it. */
static void prove_commuted(Walk *walk)
{
    walk->commuted = true;
    set_commuted(walk, true);
    if (any_commuted(walk->binding) && !walk->binding->form->from_alive)
        prove_instance(walk);
    set_commuted(walk, false);
}

/* ---- Flags */

static void add_switch(Walk *walk, const Expr *inst, Flags flags)
{
    const Binding *binding = walk->binding;
    const bool on_floats = type_is_float(binding_scalar(binding, inst)) ||
                           type_is_float(binding_scalar(binding, inst->args[inst->arg_count - 1]));
    flags &= op_info(inst->op)->flags & (on_floats ? ~0U : ~(Flags)FLAG_FAST);
    for (unsigned i = 0; i < walk->switch_count && i < MAX_SWITCHES; i++)
        if (walk->switches[i].inst == inst && walk->switches[i].flags == flags)
            return;
    if (flags && walk->switch_count++ < MAX_SWITCHES)
        walk->switches[walk->switch_count - 1] = (Switch){inst, flags};
}

static void add_tested_flags(Walk *walk, const Expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_FLAG) {
        add_switch(walk, expr->args[0], expr->flags & ~expr->args[0]->flags);
        return;
    }
    add_tested_flags(walk, expr->pred_expr);
    for (unsigned i = 0; i < expr->arg_count; i++)
        add_tested_flags(walk, expr->args[i]);
}

static void find_switches(Walk *walk)
{
    const Form *form = walk->binding->form;
    walk->switch_count = 0;
    if (form->from_alive)
        return;
    add_tested_flags(walk, form->pattern);
    add_tested_flags(walk, form->result);
    VEC_EACH (Expr *, condition, &form->conditions)
        add_tested_flags(walk, *condition);
    add_tested_flags(walk, walk->goal.keep ? walk->goal.keep->condition : NULL);
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *inst = *it;
        if (inst->kind != EXPR_INST || !inst->reused)
            continue;
        const Flags matter = inst->poison_settles ? FLAG_NSZ : FLAG_NSZ | FLAG_MAKES_POISON;
        for (Flags loose = matter & ~inst->flags; loose; loose &= loose - 1)
            add_switch(walk, inst, loose & -loose);
    }
}

static void set_flags(Walk *walk, unsigned switched_on)
{
    Binding *binding = walk->binding;
    const Goal *goal = &walk->goal;
    VEC_EACH (Expr *, it, &binding->form->exprs) {
        const Expr *expr = *it;
        binding->slots[expr->id].flags =
            expr == goal->altered ? expr->flags ^ goal->flag : expr->flags;
        if (expr->kind == EXPR_INST && goal->everywhere)
            binding->slots[expr->id].flags |= goal->flag & op_info(expr->op)->flags;
        if (expr->kind == EXPR_FLAG && goal->all_keeps)
            binding->slots[expr->args[0]->id].flags |=
                expr->flags & op_info(expr->args[0]->op)->flags;
    }
    for (unsigned i = 0; i < walk->switch_count; i++)
        binding->slots[walk->switches[i].inst->id].flags |=
            switched_on >> i & 1 ? walk->switches[i].flags : 0;
}

static bool is_excluded(const Walk *walk)
{
    const Keep *keep = walk->goal.keep;
    VEC_EACH (Expr *, condition, &walk->binding->form->conditions)
        if (!walk->goal.dropped && instance_is_excluded(walk->binding, *condition))
            return true;
    return keep && keep->condition && instance_is_excluded(walk->binding, keep->condition);
}

/* Returns whether it had an instance. */
static bool prove_goal(Walk *walk, const Keep *keep, bool all_keeps)
{
    walk->goal = walk->proof->variant;
    walk->goal.root_only = walk->proof->options->root_only;
    walk->goal.keep = keep;
    walk->goal.all_keeps = all_keeps;
    find_switches(walk);
    if (walk->switch_count > MAX_SWITCHES)
        record_failure(walk, NULL,
                       (Outcome){VERDICT_UNKNOWN, .reason = STR("too many flags matter")});
    bool found = false;
    for (unsigned on = 0; !walk->stopped && on < 1U << (all_keeps ? 0 : walk->switch_count); on++) {
        set_flags(walk, on);
        if (is_excluded(walk) || !prove_instance(walk))
            continue;
        found = true;
        if (!walk->stopped && !walk->proof->can_fire && !walk->proof->is_variant)
            probe_firing(walk);
        if (!walk->stopped && !walk->commuted && !walk->proof->is_variant)
            prove_commuted(walk);
    }
    return found;
}

/* ---- Goals, predicates and types */

static bool prove_goals(Walk *walk)
{
    const Form *form = walk->binding->form;
    if (!prove_goal(walk, NULL, false))
        return false;
    /* A licence means nothing by itself, so those are kept all at once. */
    bool keeps_license = false;
    VEC_EACH (Keep, keep, &form->keeps) {
        const bool is_plain_license =
            keep->flag & FLAG_LICENSES && (!keep->condition || !keep->condition->depends);
        keeps_license |= is_plain_license;
        if (!is_plain_license)
            prove_goal(walk, keep, false);
    }
    if (keeps_license)
        prove_goal(walk, NULL, true);
    return true;
}

static bool prove_predicates(Walk *walk, unsigned from_id, unsigned depth)
{
    const Form *form = walk->binding->form;
    for (unsigned id = from_id; id < form->exprs.len; id++) {
        const Expr *expr = form->exprs.items[id];
        if (expr->kind != EXPR_SYMBOL || !(expr->scalar->sorts & SORT_PRED))
            continue;
        if (depth == MAX_PREDICATES)
            record_failure(
                walk, NULL,
                (Outcome){VERDICT_UNKNOWN, .reason = STR("too many predicate variables")});
        bool found = false;
        for (size_t i = 0; i < COUNT_OF(all_preds) && !walk->stopped; i++) {
            walk->binding->slots[id].pred = all_preds[i];
            if (expr->scalar->sorts & (all_preds[i] & PRED_INTEGER ? SORT_ICMP : SORT_FCMP))
                found |= prove_predicates(walk, id + 1, depth + 1);
        }
        return found;
    }
    return prove_goals(walk);
}

static bool prove_typing(void *state, Binding *binding)
{
    Walk *walk = state;
    TypeSet chosen = {0};
    type_set_add(&chosen, binding);
    const unsigned least = walk->proof->least_width, only = walk->proof->only_width;
    if ((only && typing_width(binding) != only) ||
        (least && chosen.widths & (((Bits)1 << (least - 1)) - 1)))
        return true;
    if (prove_predicates(walk, 0, 0) && !walk->stopped)
        type_set_add(&walk->proof->proved, binding);
    return !walk->stopped;
}

void prove_form(Proof *proof, const Form *form)
{
    Arena arena = {0};
    Binding binding = binding_new(proof->module, &arena, form);
    Walk walk = {.proof = proof, .binding = &binding};
    const bool all_widths = !proof->is_variant && (proof->options->all_widths || form->from_alive);
    if (!extent_visit(&binding, all_widths, prove_typing, &walk) &&
        verdict_holds(proof->result.outcome.verdict))
        proof->result.outcome =
            (Outcome){VERDICT_UNKNOWN, .reason = STR("too many types are free")};
    arena_release(&walk.scratch);
    arena_release(&arena);
}
