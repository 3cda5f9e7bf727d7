#include "learn/example/generalize.h"

#include "ir/llvm/llvm.h"

static void list(Buf *out, const char *opening)
{
    buf_text(out, out->len ? ", " : opening);
}

static void describe_fixed(Buf *out, Draft *draft)
{
    static const char opening[] = "these stayed fixed: ";
    for (unsigned type = 0; type < draft->type_count; type++) {
        if (may_free_type(draft, type) && draft->types[type].is_fixed) {
            list(out, opening);
            llvm_write_type(out, draft->types[type].type);
        }
    }
    for (unsigned i = 0; i < draft->variable_count; i++) {
        const Variable *variable = &draft->variables[i];
        if (variable->role == ROLE_SYMBOL && variable->given && variable->value &&
            variable->value->kind == CALC_NUMBER && !is_idiom(draft, i)) {
            list(out, opening);
            calc_print(out, draft, variable->value);
        }
    }
}

static Learned failure(Arena *arena, LearnedEnd end, const Pair *example, Str why, Str details)
{
    const Source *source = &example->before->module->source;
    const Position at = source_position(source, example->before->offset);
    return (Learned){end, .notes = str_format(arena, "%s:%u:%u: error: %.*s\n%.*s", source->name,
                                              at.line, at.column, STR_ARG(why), STR_ARG(details))};
}

static Learned write_rule(Arena *arena, Draft *draft, Str name)
{
    Buf text = {0}, fixed = {0};
    draft_print(&text, draft, name);
    describe_fixed(&fixed, draft);
    Learned learned = {LEARNED, .text = buf_finish(arena, &text)};
    if (fixed.len)
        learned.notes = str_format(arena, "%.*s: note: %s\n", STR_ARG(name), buf_view(&fixed).ptr);
    buf_release(&fixed);
    return learned;
}

static Learned generalize_proved(Learner *learner, Arena *arena, Arena *scratch,
                                 const Pair *example, Str name)
{
    Draft draft;
    Diag diag = {0};
    if (!ground(learner, scratch, example, &draft, &diag))
        return (Learned){LEARNED_NOTHING, .notes = str_format(arena, "%s\n", diag.message)};
    Flags wanted[DRAFT_STEPS] = {0};
    for (unsigned i = 0; i < draft.shapes->step_count; i++) {
        DraftStep *step = &draft.shapes->steps[i];
        wanted[i] = step->operation.flags;
        if (!step->in_pattern && !draft.adds_flags)
            step->operation.flags = 0;
    }
    Survey survey = {0};
    if (!draft.can_run || !free_constants(learner, &draft, &survey) || draft.picks_lanes)
        free_by_proof(learner, &draft);
    polish(learner, &draft, &survey, wanted);
    return write_rule(arena, &draft, name);
}

Learned generalize(Learner *learner, Arena *arena, const Pair *example, Str name)
{
    learner_say(learner, "proving the example");
    const Outcome outcome = learner_verify(learner, arena, example, false);
    if (!verdict_holds(outcome.verdict)) {
        const bool is_wrong = outcome.verdict == VERDICT_REFUTED;
        const Str why = str_format(arena, "the example is %s: %.*s",
                                   is_wrong ? "wrong" : "not proved", STR_ARG(outcome.reason));
        return failure(arena, is_wrong ? LEARNED_WRONG : LEARNED_NOTHING, example, why,
                       outcome.example);
    }
    Arena scratch = {0};
    const Learned learned = generalize_proved(learner, arena, &scratch, example, name);
    arena_release(&scratch);
    return learned;
}
