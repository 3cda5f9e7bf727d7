/* The gate is run twice with a prover that proves nothing: first to see which types it visits, and
 * then to collect its pairs at the plainest of them. */
#include "ir/llvm/llvm.h"
#include "learn/llvm/llvm.h"

typedef struct {
    PairFile *file; /* NULL in the first run */
    Bits best;
} Collector;

/* Lowest for many different widths, of a byte or more but else narrow. */
static Bits oddness_of(const Pair *pair)
{
    const Function *before = pair->before;
    uint64_t widths = 0;
    VEC_EACH (Value *, arg, &before->args)
        widths |= (*arg)->type->width > 1 ? (uint64_t)1 << ((*arg)->type->width - 2) % 63 : 0;
    FOR_INSTS (inst, before->blocks.items[0])
        widths |= inst->type->width > 1 ? (uint64_t)1 << (inst->type->width - 2) % 63 : 0;
    const bool is_narrow = !widths || widths & word_mask(8 - 2);
    return (Bits)(64 * is_narrow + 64 - __builtin_popcountll(widths)) << 64 |
           (is_narrow ? ~widths : widths);
}

static Outcome collect(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    (void)arena;
    Collector *collector = state;
    const Bits oddness = oddness_of(pair);
    if (!is_probe && oddness < collector->best)
        collector->best = oddness;
    if (!is_probe && collector->file && oddness == collector->best)
        llvm_pairs_add(collector->file, pair);
    return (Outcome){.verdict = is_probe ? VERDICT_REFUTED : VERDICT_PROVED};
}

/* The pairs of a lone rule need not bear its name: they are @src, @src.1 and so on. */
static void write_plainly(Buf *out, const char *text, const char *name)
{
    for (const char *at = text; *at; at++) {
        const bool follows_side =
            at - text >= 4 && (!memcmp(at - 4, "@src", 4) || !memcmp(at - 4, "@tgt", 4));
        if (follows_side && *name && !strncmp(at + 1, name, strlen(name)))
            at += strlen(name);
        else
            buf_char(out, *at);
    }
}

void export_proof(Buf *out, const RuleSet *rules)
{
    PairFile *file = llvm_pairs_new();
    for (unsigned i = 0; i < rules_count(rules); i++) {
        Arena arena = {0};
        Collector collector = {NULL, ~(Bits)0};
        const GateOptions options = {.verify = collect, .state = &collector};
        gate_prove(&arena, rules_at(rules, i), &options);
        collector.file = file;
        gate_prove(&arena, rules_at(rules, i), &options);
        arena_release(&arena);
    }
    buf_text(
        out,
        "; Check with alive-tv or peepverify. An argument whose name has a capital is a constant.\n"
        "; After a rule's first pair come those for its other forms, and for each flag that it "
        "keeps.\n");
    Buf text = {0};
    llvm_pairs_finish(file, &text);
    write_plainly(out, buf_view(&text).ptr,
                  rules_count(rules) == 1 ? rule_name(rules_at(rules, 0)) : "");
    buf_release(&text);
}
