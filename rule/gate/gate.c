/* What the gate asks of a rule: that each form is proved, can fire, and makes progress. */
#include "rule/gate/gate.h"

#include "rule/extent.h"
#include "rule/gate/prove.h"

static void refuse(Proof *proof, const Form *form, const char *reason)
{
    if (!verdict_holds(proof->result.outcome.verdict))
        return;
    proof->result.outcome = (Outcome){VERDICT_UNKNOWN, .reason = str_of(reason)};
    proof->result.instance = form ? form->choices : STR("");
}

static void check_progress(Proof *proof, const Form *form)
{
    if (form->from_alive || form->measure <= form->allowed)
        return;
    refuse(proof, form,
           form->measure == MEASURE_TIES
               ? "the result is no smaller than the pattern, so rewriting might not end; "
                 "if it is the canonical form, say why with 'tie'"
               : "the result costs more than the pattern; if that is meant, say why with 'grows'");
}

GateResult gate_prove(Arena *arena, const Rule *rule, const GateOptions *options)
{
    Context context = {0};
    Proof proof = {arena, module_new(&context), options, .is_variant = false};
    const Forms *forms = rule_forms(rule);
    bool fires = false, is_bounded = false;
    for (unsigned i = 0; i < forms->len && proof.result.outcome.verdict != VERDICT_REFUTED; i++) {
        const Form *form = forms->items[i];
        proof.can_fire = proof.applies = false;
        prove_form(&proof, form);
        if (proof.applies && !proof.can_fire)
            refuse(&proof, form,
                   "the rule can never fire: its conditions are false, or its pattern is poison or "
                   "UB");
        fires |= proof.can_fire;
        is_bounded |= extent_is_cut(form, options->all_widths);
    }
    if (!fires)
        refuse(&proof, NULL, "the rule can never fire: no types suit it");
    const Verdict verdict = proof.result.outcome.verdict;
    proof.result.is_sound = verdict_holds(verdict);
    VEC_EACH (Form *, it, forms)
        check_progress(&proof, *it);
    GateResult result = proof.result;
    /* Alive's rules cannot declare their widths, so one is worth what has been proved of it. */
    if (verdict == VERDICT_UNKNOWN && proof.proved.widths && fires && forms->items[0]->from_alive)
        result.outcome.verdict = VERDICT_BOUNDED;
    if (verdict == VERDICT_PROVED && proof.proved.is_sample && forms->items[0]->from_alive)
        result.outcome =
            (Outcome){VERDICT_BOUNDED,
                      .reason = STR("too many widths are free to try all their combinations")};
    result.widths = type_set_text(arena, &proof.proved);
    if (is_bounded && result.outcome.verdict == VERDICT_PROVED) {
        result.outcome.verdict = VERDICT_BOUNDED;
        result.outcome.reason = STR("proved at the widths that it declares");
        result.bound_declared = true;
    }
    arena_release(&context.arena);
    return result;
}
