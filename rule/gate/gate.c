/* What the gate asks of a rule: that each form is proved, can fire, and makes progress. */
#include "rule/gate/gate.h"

#include "combine/match/witness.h"
#include "rule/extent.h"
#include "rule/gate/prove.h"
#include "rule/set.h"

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
    if (options->advise && (verdict_holds(verdict) || verdict == VERDICT_REFUTED))
        proof.result.advice = gate_advise(&proof, rule);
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

/* ---- Listing */

typedef struct {
    TypeSet types;
    bool is_trusted;
} Extent;

static bool note_typing(void *state, Binding *binding)
{
    Extent *extent = state;
    type_set_add(&extent->types, binding);
    extent->is_trusted |= extent_is_trusted(binding);
    return true;
}

static void list_for_lines(Buf *out, const ForList *list)
{
    if (!list)
        return;
    list_for_lines(out, list->outer);
    buf_printf(out, "for %.*s\n", STR_ARG(list->text));
}

static void list_rule(Buf *out, Module *module, const Rule *rule)
{
    Arena arena = {0};
    Extent extent = {0};
    const Forms *forms = rule_forms(rule);
    VEC_EACH (Form *, it, forms) {
        Binding binding = binding_new(module, &arena, *it);
        extent_visit(&binding, (*it)->from_alive, note_typing, &extent);
    }
    const Source *source = rule_source(rule);
    const Str text = rule_text(rule);
    list_for_lines(out, rule->lists);
    buf_printf(out, "%.*s\n  # %s:%u; pack %s; %u form%s; proved where it applies at %.*s%s\n\n",
               STR_ARG(text), source->name,
               source_position(source, (size_t)(text.ptr - source->text.ptr)).line, rule_pack(rule),
               forms->len, forms->len == 1 ? "" : "s",
               STR_ARG(type_set_text(&arena, &extent.types)),
               extent.is_trusted ? "" : "; always checked as it fires");
    arena_release(&arena);
}

void gate_list_rules(Buf *out, const RuleSet *set)
{
    Context context = {0};
    Module *module = module_new(&context);
    for (unsigned i = 0; i < rules_count(set); i++)
        list_rule(out, module, rules_at(set, i));
    arena_release(&context.arena);
}

unsigned gate_add_witnesses(Module *module, const Rule *rule)
{
    const Forms *forms = rule_forms(rule);
    unsigned count = 0;
    VEC_EACH (Form *, it, forms) {
        const Str name = str_format(&module->context->arena, "%s.%u", rule_name(rule), count);
        Function *witness = (*it)->can_apply ? witness_find(module, *it, name, 0) : NULL;
        if (witness)
            function_publish(witness, 0);
        count += witness != NULL;
    }
    return count;
}
