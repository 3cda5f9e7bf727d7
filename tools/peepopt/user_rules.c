#include "tools/peepopt/user_rules.h"

#include "learn/retell.h"
#include "tools/language.h"
#include "tools/terminal.h"

bool user_rules_add(Arena *arena, RuleSet *set, const Words *paths, Diag *diag)
{
    VEC_EACH (const char *, path, paths) {
        Source *source = ARENA_NEW(arena, Source);
        Language language;
        Diag ignored = {0};
        const bool is_alive =
            language_choose(*path, NULL, &language, &ignored) && language == LANGUAGE_ALIVE;
        if (!source_read(arena, *path, source, diag) ||
            !rules_add_source(set, source, is_alive ? RULES_ALIVE : RULES_NATIVE, diag))
            return false;
    }
    return true;
}

typedef struct {
    Cache *cache;
    Verifier *verifier;
} Prover;

static Outcome verify(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    const Prover *prover = state;
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET, .explain = !is_probe};
    return cache_verify(prover->cache, prover->verifier, arena, pair, &options);
}

static void print_failure(const Rule *rule, const GateResult *result)
{
    const Source *source = rule_source(rule);
    const Position at = source_position(source, rule_text(rule).ptr - source->text.ptr);
    const bool is_wrong = result->outcome.verdict == VERDICT_REFUTED;
    terminal_complain("%s:%u:%u: error: rule %s is %s", source->name, at.line, at.column,
                      rule_name(rule),
                      is_wrong                    ? "refuted"
                      : gate_needs_marker(result) ? "sound, but refused"
                                                  : "undecided");
    if (result->instance.len)
        terminal_complain(" at %.*s", STR_ARG(result->instance));
    terminal_complain(": %.*s\n%.*s%.*s", STR_ARG(result->outcome.reason), STR_ARG(result->listing),
                      STR_ARG(result->outcome.example));
    if (!is_wrong && result->listing.len)
        terminal_complain(
            "note: the budget is fixed here; declare `widths` in the rule, and each wider "
            "instance is proved as it fires\n");
}

Verdict user_rules_prove(const RuleSet *set, unsigned first, Cache *cache)
{
    if (first == rules_count(set))
        return VERDICT_PROVED;
    Prover prover = {cache, verifier_new()};
    const GateOptions options = {.verify = verify, .state = &prover};
    Verdict worst = VERDICT_PROVED;
    Arena arena = {0};
    for (unsigned i = first; i < rules_count(set); i++, arena_reset(&arena)) {
        GateResult result = gate_prove(&arena, rules_at(set, i), &options);
        retell_example(&arena, rules_at(set, i), &options, &result);
        const Verdict verdict = result.outcome.verdict;
        if (verdict_holds(verdict) || (verdict == VERDICT_BOUNDED && result.bound_declared))
            continue;
        print_failure(rules_at(set, i), &result);
        if (worst != VERDICT_REFUTED)
            worst = verdict == VERDICT_REFUTED ? verdict : VERDICT_UNKNOWN;
    }
    arena_release(&arena);
    verifier_free(prover.verifier);
    return worst;
}
