/* The guide's entry points, and what it makes of a proof that failed. */
#include "ir/llvm/llvm.h"
#include "verify/align/align.h"
#include "verify/align/aligner.h"

enum { MAX_ENCODINGS = 24, MAX_SPENT_IN_VAIN = 50000 };

static void begin(Guide *guide, Parts *parts)
{
    Aligner *a = (Aligner *)guide;
    a->parts = parts, a->e = parts->e;
    a->graph = NULL, a->samples = NULL, a->matching = NULL, a->cutting = NULL, a->joins = NULL;
    a->confidence = EFFORT_LIKELY;
    a->spent_well = a->e->smt->spent;
}

static const uint8_t *parties(Guide *guide, const Block *block, const Way *ways, unsigned count)
{
    return joins_parties((Aligner *)guide, block, ways, count);
}

static void at_block(Guide *guide, const Block *block)
{
    Aligner *a = (Aligner *)guide;
    /* Such an encoding proves nothing, and goes on only to find what else a loop may do. */
    if (!a->parts->induction->hulls->grew)
        a->spent_well = a->e->smt->spent;
    a->e->too_large |= a->e->smt->spent > a->spent_well + MAX_SPENT_IN_VAIN;
    if (a->e->side->id == TARGET)
        joins_at_block(a);
    match_at_block(a, block);
    a->confidence = EFFORT_SURE;
    if (a->e->side->id == SOURCE)
        cuts_at_block(a, block);
}

static void before(Guide *guide, const Value *inst)
{
    Aligner *a = (Aligner *)guide;
    if (!encoder_failed(a->e))
        match_before(a, inst);
    if (a->e->side->id == TARGET)
        joins_before(a, inst);
    const Cut *open = a->parts->induction->open;
    a->confidence = open && open->sweep ? EFFORT_KEEN : EFFORT_LIKELY;
}

static void after(Guide *guide, const Value *inst)
{
    Aligner *a = (Aligner *)guide;
    match_after(a, inst);
    a->confidence = EFFORT_KEEN;
}

static uint32_t event(Guide *guide, const Call *call, unsigned nth)
{
    return match_event((Aligner *)guide, call, nth);
}

void describe_block(Buf *out, const Block *block)
{
    Arena arena = {0};
    const Str name = llvm_block_names(&arena, block->function)[block->id];
    buf_printf(out, "%%%.*s", STR_ARG(name));
    arena_release(&arena);
}

void describe_value(Buf *out, const Value *value)
{
    if (value->type->kind == TYPE_VOID || !value_is_inst(value)) {
        buf_printf(out, "%s%.*s", value_is_inst(value) ? "a " : "%",
                   STR_ARG(value_is_inst(value) ? op_info(value->op)->name : value->name));
        return;
    }
    Arena arena = {0};
    const Str name = llvm_value_names(&arena, value->block->function)[value->id];
    buf_printf(out, "%%%.*s", STR_ARG(name));
    arena_release(&arena);
}

static const char *side_of(const Aligner *a, const Value *inst)
{
    return inst->block->function == a->pair->before ? "source" : "target";
}

static void explain_question(const Aligner *a, Buf *out, const Question *question)
{
    const Value *source = question->source ? match_find(a, NULL, question->source) : NULL;
    const Value *target = question->target ? match_find(a, NULL, question->target) : NULL;
    const Value *place = NULL;
    VEC_EACH (const Path *, path, &a->parts->lemmas.here)
        for (const Path *at = *path; at && !place; at = at->parent)
            place = match_find(a, at->guard, NULL);
    if (place) {
        buf_text(out, "in block ");
        describe_block(out, place->block);
        buf_printf(out, " of the %s, ", side_of(a, place));
    }
    if (question->ask == ASK_NEVER) {
        buf_text(out, "the calls, the memory or the UB of the two could not be related");
        return;
    }
    const Value *const values[] = {target, source};
    for (unsigned i = 0; i < 1U + (question->ask == ASK_REFINES); i++) {
        buf_text(out, i ? " could not be related to " : "");
        if (values[i])
            describe_value(out, values[i]);
        buf_printf(out, "%s of the %s", values[i] ? "" : "a value",
                   values[i] ? side_of(a, values[i])
                   : i       ? "source"
                             : "target");
    }
    buf_text(out, question->ask == ASK_REFINES ? "" : " could not be shown to cause no UB");
}

static bool retry(Guide *guide, Arena *arena, Str *reason)
{
    Aligner *a = (Aligner *)guide;
    Encoder *e = a->e;
    const Question *stuck = &a->parts->lemmas.stuck;
    const bool is_spent = smt_exhausted(e->smt);
    Buf text = {0};
    if (!is_spent && !cuts_explain(a, &text) && stuck->given)
        explain_question(a, &text, stuck);
    if (text.len && !a->is_exact)
        *reason = str_copy(arena, buf_view(&text));
    buf_release(&text);
    if (is_spent || e->unsupported.len || ++a->encodings >= MAX_ENCODINGS)
        return false;
    if (cuts_retry(a))
        return true;
    if (!stuck->given && !a->parts->induction->has_failed)
        return false;
    bool *next = a->is_thorough ? &a->is_exact : &a->is_thorough;
    const bool was_tried = *next;
    *next = true;
    return !was_tried;
}

Guide *align_guide(Arena *arena, const Pair *pair, const Loops loops[2])
{
    Aligner *a = ARENA_NEW(arena, Aligner);
    *a = (Aligner){{begin, parties, at_block, before, after, event, focus_on, retry},
                   arena,
                   pair,
                   .loops = loops};
    /* A loop that is split in two needs facts about how each part ends. */
    a->is_thorough = loops[TARGET].all.len > loops[SOURCE].all.len && loops[SOURCE].all.len;
    return &a->guide;
}
