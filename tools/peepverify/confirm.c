#include "tools/peepverify/confirm.h"

#include "rule/extent.h"
#include "rule/gate/prove.h"

/* No further width is begun once a rule has had this many instances. */
enum { ENOUGH_INSTANCES = 16 };

static bool note_width(void *widths, Binding *binding)
{
    *(Bits *)widths |= (Bits)1 << (typing_width(binding) - 1);
    return true;
}

/* With bit 0 for width 1. */
static Bits widths_of(Proof *proof, const Forms *forms)
{
    Bits widths = 0;
    VEC_EACH (Form *, form, forms) {
        Binding binding = binding_new(proof->module, proof->arena, *form);
        extent_visit(&binding, proof->options->all_widths, note_width, &widths);
    }
    return widths;
}

/* Whether every instance of every form holds at that width. */
static bool holds_at(Proof *proof, const Forms *forms, unsigned width)
{
    proof->only_width = width;
    VEC_EACH (Form *, form, forms) {
        prove_form(proof, *form);
        if (proof->result.outcome.verdict != VERDICT_PROVED)
            return false;
    }
    return true;
}

void confirm_rule(Arena *arena, const Rule *rule, const GateOptions *options, GateResult *result)
{
    Context context = {0};
    Proof proof = {arena, module_new(&context), options, .can_fire = true};
    const Forms *forms = rule_forms(rule);
    TypeSet confirmed = {0};
    for (Bits left = widths_of(&proof, forms); left && proof.result.instances < ENOUGH_INSTANCES;
         left &= left - 1) {
        if (!holds_at(&proof, forms, bits_length(left & -left)))
            break;
        confirmed = proof.proved;
    }
    result->confirmed = type_set_text(arena, &confirmed);
    if (proof.result.outcome.verdict == VERDICT_REFUTED) {
        *result = proof.result;
        result->outcome.reason = str_format(arena, "Z3 alone disagrees with the proof: %.*s",
                                            STR_ARG(result->outcome.reason));
    } else if (!result->confirmed.len) {
        result->unconfirmed = str_format(arena, "Z3 alone does not decide %.*s within the budget",
                                         STR_ARG(proof.result.instance));
    }
    arena_release(&context.arena);
}
