/* Advice is found by proving variants of the rule at the per-change widths. A
 * variant changes one flag or leaves out one condition, so each line of advice stands alone. */
#include "learn/advice.h"

#include "rule/gate/prove.h"

typedef struct {
    Arena *arena;
    Module *module;
    const GateOptions *options;
    const Rule *rule;
    const Forms *forms;
    Buf out;
} Adviser;

/* The expression of a form that was written where `model` was, and is of its kind. */
static const Expr *counterpart(const Form *form, const Expr *model)
{
    const Expr *found = NULL;
    VEC_EACH (Expr *, it, &form->exprs)
        if (model && (*it)->offset == model->offset && (*it)->kind == model->kind &&
            (*it)->in_pattern == model->in_pattern)
            found = *it;
    return found;
}

/* Whether the variant holds in every form. Its expressions are those of the first. */
static bool variant_holds(Adviser *adviser, Goal variant)
{
    Proof proof = {adviser->arena, adviser->module, adviser->options, variant, .is_variant = true};
    VEC_EACH (Form *, it, adviser->forms) {
        const Expr *altered = counterpart(*it, variant.altered);
        proof.variant.altered = altered;
        proof.variant.dropped = counterpart(*it, variant.dropped);
        if (altered && !(op_info(altered->op)->flags & variant.flag))
            return false;
        prove_form(&proof, *it);
        if (!verdict_holds(proof.result.outcome.verdict))
            return false;
    }
    return proof.applies;
}

PRINTF_LIKE(3) static void advise(Adviser *adviser, const Expr *about, const char *format, ...)
{
    const Source *source = rule_source(adviser->rule);
    const Position position = source_position(source, about->offset);
    buf_printf(&adviser->out, "%s:%u:%u: note: ", source->name, position.line, position.column);
    va_list args;
    va_start(args, format);
    buf_vprintf(&adviser->out, format, args);
    va_end(args);
    buf_char(&adviser->out, '\n');
}

static Flags kept_flags(const Form *form, const Expr *inst)
{
    Flags flags = 0;
    VEC_EACH (Keep, keep, &form->keeps)
        flags |= keep->inst == inst ? keep->flag : 0;
    return flags;
}

/* Whether the instruction may have the flag where all those of the pattern that can have it do. */
static bool holds_if_pattern_has(Adviser *adviser, const Expr *inst, Flags flag)
{
    return variant_holds(adviser, (Goal){.altered = inst, .flag = flag, .everywhere = true});
}

static void advise_on_result(Adviser *adviser, const Form *form, const Expr *inst)
{
    const Str op = op_info(inst->op)->name;
    const bool on_floats =
        (inst->scalar->sorts | inst->args[0]->scalar->sorts) == SORT_FLOAT || inst->op == OP_FCMP;
    Flags open =
        op_info(inst->op)->flags & FLAG_MAKES_POISON & ~inst->flags & ~kept_flags(form, inst);
    for (open &= on_floats ? ~0U : ~(Flags)FLAG_FAST; open; open &= open - 1) {
        const Flags flag = open & -open;
        if (variant_holds(adviser, (Goal){.altered = inst, .flag = flag}))
            advise(adviser, inst, "this %.*s could always have %.*s", STR_ARG(op),
                   STR_ARG(flag_name(flag)));
        else if (holds_if_pattern_has(adviser, inst, flag))
            advise(adviser, inst, "this %.*s could keep %.*s where the pattern has it throughout",
                   STR_ARG(op), STR_ARG(flag_name(flag)));
    }
}

static void advise_on_flags(Adviser *adviser, const Expr *inst, const char *format)
{
    for (Flags flags = inst->flags; flags; flags &= flags - 1)
        if (variant_holds(adviser, (Goal){.altered = inst, .flag = flags & -flags}))
            advise(adviser, inst, format, STR_ARG(flag_name(flags & -flags)),
                   STR_ARG(op_info(inst->op)->name));
}

static void advise_on_condition(Adviser *adviser, const Expr *condition, uint32_t outer_offset)
{
    /* The parts of a definition are written where it is used, and are not the author's to drop. */
    if (expr_is_conjunction(condition) && condition->args[0]->offset != condition->offset) {
        advise_on_condition(adviser, condition->args[0], condition->offset);
        advise_on_condition(adviser, condition->args[1], condition->offset);
    } else if (condition->kind == EXPR_FACT && condition->asked->kind == FACT_ONE_USE) {
        return;
    } else if (condition->offset != outer_offset &&
               variant_holds(adviser, (Goal){.dropped = condition})) {
        advise(adviser, condition, "the proof does not need this condition");
    }
}

Str advice_for(Arena *arena, const Rule *rule, const GateOptions *options, const GateResult *result)
{
    const bool holds = result->is_sound;
    if (!holds && result->outcome.verdict != VERDICT_REFUTED)
        return STR("");
    Context context = {0};
    Adviser adviser = {arena, module_new(&context), options, rule, rule_forms(rule), {0}};
    const Form *form = adviser.forms->items[0];
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *inst = *it;
        if (inst->kind != EXPR_INST || counterpart(form, inst) != inst)
            continue;
        if (holds && inst->in_pattern)
            advise_on_flags(&adviser, inst, "the proof does not need %.*s on this %.*s");
        else if (holds)
            advise_on_result(&adviser, form, inst);
        else if (!inst->in_pattern)
            advise_on_flags(&adviser, inst, "the rule holds without %.*s on this %.*s");
    }
    VEC_EACH (Keep, keep, &form->keeps)
        if (!holds &&
            variant_holds(&adviser,
                          (Goal){.altered = keep->inst, .flag = keep->flag, .unkept = true}))
            advise(&adviser, keep->inst, "the rule holds if this %.*s does not keep %.*s",
                   STR_ARG(op_info(keep->inst->op)->name), STR_ARG(flag_name(keep->flag)));
    VEC_EACH (Expr *, condition, &form->conditions)
        if (holds)
            advise_on_condition(&adviser, *condition, UINT32_MAX);
    const Str advice = buf_finish(arena, &adviser.out);
    arena_release(&context.arena);
    return advice;
}
