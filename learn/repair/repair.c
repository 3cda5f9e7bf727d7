#include "learn/repair/repair.h"

/* Gives the rule's new text. */
static Str repair_rule(const Repair *repair, Str text, Position at, Learned *learned, Buf *notes)
{
    Arena *arena = repair->arena;
    const char *where = str_format(arena, "%s:%u:%u", repair->path, at.line, at.column).ptr;
    const char *place = str_format(arena, "%s: note: %.*s", where, STR_ARG(repair->name)).ptr;
    const Judgement judgement = repair_judge(repair, text, false);
    const Outcome *outcome = &judgement.gate.outcome;
    if (verdict_holds(outcome->verdict) || judgement.gate.bound_declared) {
        const Str wider = widen(repair, text, place, notes);
        if (wider.ptr == text.ptr)
            buf_printf(notes, "%s is proved as it stands\n", place);
        return wider;
    }
    const bool is_refuted = outcome->verdict == VERDICT_REFUTED;
    Str added = {0};
    const Str mended = is_refuted || judgement.is_undecided ? mend(repair, text, &added) : (Str){0};
    if (mended.len && added.len)
        buf_printf(notes, "%s was refuted, and holds if %.*s\n", place, STR_ARG(added));
    else if (mended.len)
        buf_printf(notes, "%s was undecided, and now declares its widths\n", place);
    const GateResult gate = repair_judge(repair, mended.len ? mended : text, !mended.len).gate;
    if (verdict_holds(gate.outcome.verdict) || gate.bound_declared)
        return mended;
    buf_printf(notes, "%s: error: %.*s is %s%s%.*s: %.*s\n%.*s", where, STR_ARG(repair->name),
               gate.outcome.verdict == VERDICT_REFUTED ? "refuted, and no precondition was found"
                                                       : "not proved",
               gate.instance.len ? "; at " : "", STR_ARG(gate.instance),
               STR_ARG(gate.outcome.reason), STR_ARG(gate.advice));
    learned->end = LEARNED_NOTHING;
    return text;
}

Learned repair_file(Learner *learner, Arena *arena, const Source *file)
{
    RuleSet *set = rules_new();
    Diag diag = {0};
    if (rules_add_source(set, file, RULES_NATIVE, &diag) && !rules_count(set))
        diag_at(&diag, file, 0, "the file has no rule");
    Learned learned = {diag_failed(&diag) ? LEARNED_BAD_INPUT : LEARNED, .text = {0}};
    Buf text = {0}, notes = {0};
    const char *done = file->text.ptr, *end = done + file->text.len;
    for (unsigned i = 0; !diag_failed(&diag) && i < rules_count(set); i++) {
        Str old = rule_text(rules_at(set, i));
        while (old.len && strchr(" \t\n", old.ptr[old.len - 1]))
            old.len--;
        const size_t offset = (size_t)(old.ptr - file->text.ptr);
        Arena scratch = {0};
        const Repair repair = {learner,
                               &scratch,
                               file->name,
                               {file->text.ptr, offset},
                               {old.ptr + old.len, file->text.len - offset - old.len},
                               str_of(rule_name(rules_at(set, i)))};
        learner_start_clock(learner);
        buf_bytes(&text, done, (size_t)(old.ptr - done));
        buf_str(&text, repair_rule(&repair, old, source_position(file, offset), &learned, &notes));
        done = old.ptr + old.len;
        arena_release(&scratch);
    }
    buf_bytes(&text, done, (size_t)(end - done));
    buf_text(&text, text.len && text.data[text.len - 1] != '\n' ? "\n" : "");
    if (diag_failed(&diag))
        buf_printf(&notes, "%s\n", diag.message);
    learned.text = buf_finish(arena, &text);
    learned.notes = buf_finish(arena, &notes);
    rules_free(set);
    return learned;
}
