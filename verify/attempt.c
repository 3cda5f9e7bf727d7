/* Deciding a pair: by parts, then whole, and last by running it.
 *
 * Whole, it takes up to three passes. In the first the source copies the target's choices and
 * reads, which needs no quantifier and proves nearly all that is right. The second has no undef
 * inputs, and refutes nearly all that is wrong. The third is exact. */
#include <stdlib.h>

#include "ir/llvm/llvm.h"
#include "verify/align/align.h"
#include "verify/attempt.h"
#include "verify/explain/explain.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/function.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/region.h"

/* How many times a loop may go round, unless the options say. Large functions get fewer. */
enum { DEFAULT_UNROLL = 8 };
/* In values. */
enum { LARGE = 24 };
/* For the warning that the source always has UB. */
enum { UB_BUDGET = 15000 };

struct Verifier {
    Terms *ts, *lemma_terms;
};

Verifier *verifier_new(void)
{
    Verifier *verifier = heap_resize(NULL, sizeof *verifier);
    *verifier = (Verifier){terms_new(false), terms_new(false)};
    return verifier;
}

void verifier_free(Verifier *verifier)
{
    if (!verifier)
        return;
    terms_free(verifier->ts);
    terms_free(verifier->lemma_terms);
    free(verifier);
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"proved",  "licensed", "refuted",
                                                     "bounded", "unknown",  "unsupported"};
    return names[verdict];
}

const char *fault_sentence(Fault fault)
{
    static const char *const sentences[] = {
        [FAULT_NONE] = "",
        [FAULT_UB] = "Source is more defined than target",
        [FAULT_DOMAIN] = "Source and target don't have the same return domain",
        [FAULT_POISON] = "Target is more poisonous than source",
        [FAULT_UNDEF] = "Target's return value is more undefined",
        [FAULT_VALUE] = "Value mismatch",
        [FAULT_MEMORY] = "Mismatch in memory",
    };
    return sentences[fault];
}

/* ---- One pass */

static Encoder blank_encoder(Attempt *a)
{
    return (Encoder){.ts = a->ts,
                     .arena = terms_arena(a->ts),
                     .pair = a->pair,
                     .smt = &a->smt,
                     .call_refines = call_refines,
                     .choose_twin = align_twin,
                     .unroll = {a->unroll[SOURCE], a->unroll[TARGET]},
                     .minds_permissions = a->minds_permissions,
                     .plain = a->options->z3_only};
}

/* Ends the life of every earlier term. False if the encoder failed. */
static bool attempt_encode(Attempt *a, Pass pass)
{
    Encoder *e = &a->encoder;
    terms_reset(a->ts, a->options->z3_only);
    *e = blank_encoder(a);
    e->pass = pass;
    e->keep_steps = a->options->explain;
    encoding_begin(e);
    for (SideId id = TARGET + 1; id-- > SOURCE;) {
        function_enter(e, id);
        region_run(region_new(e, &a->loops[id], NULL));
    }
    encoding_end(e);
    if (!encoder_failed(e))
        a->refinement = refinement_of(e);
    a->refinement.guess = align_choices;
    return !encoder_failed(e);
}

/* Spends no more than one part in `share` of what is left. */
static SmtAnswer attempt_solve(Attempt *a, SmtQuery query, unsigned share)
{
    SmtOptions *smt = &a->smt;
    const uint64_t budget = smt->budget;
    const double deadline = smt->deadline;
    if (budget > smt->spent)
        smt->budget = smt->spent + (budget - smt->spent + share - 1) / share;
    if (deadline > 0 && share > 1)
        smt->deadline -= (deadline - smt_clock()) * (share - 1) / share;
    const SmtAnswer answer = smt_solve(a->ts, &query, smt);
    smt->budget = budget;
    smt->deadline = deadline;
    return answer;
}

/* For what only improves the report: has a budget of its own. */
static SmtAnswer attempt_probe(Attempt *a, SmtQuery query, uint64_t budget)
{
    return smt_solve(a->ts, &query, &(SmtOptions){.budget = budget, .deadline = a->smt.deadline});
}

static void make_query(Attempt *a)
{
    Term any = a->refinement.doubt;
    for (unsigned i = 0; i < FAULT_COUNT; i++)
        any = term_or(a->ts, any, a->refinement.faults[i]);
    a->query = refinement_query(&a->refinement, any);
}

static SmtAnswer find_fault(Attempt *a, bool may_be_retried)
{
    const Encoder *e = &a->encoder;
    make_query(a);
    if (encoder_failed(e))
        return (SmtAnswer){SMT_UNKNOWN, .reason = "too large"};
    /* Without undef inputs the query would be the same, unless the target reads one again. */
    return attempt_solve(a, a->query, may_be_retried && e->choices->reread ? 2 : 1);
}

static Outcome conclude(Attempt *a, Verdict verdict, SmtRung rung, Str reason)
{
    return (Outcome){.verdict = verdict,
                     .rung = str_of(smt_rung_name(rung)),
                     .reason = str_copy(a->arena, reason)};
}

static Outcome in_doubt(Attempt *a, SmtRung rung, const char *lead, Str reason)
{
    return conclude(
        a, VERDICT_UNKNOWN, rung,
        str_format(a->encoder.arena, "%s what is only approximated: %.*s", lead, STR_ARG(reason)));
}

static Outcome attempt_refute(Attempt *a, SmtAnswer answer)
{
    const Explanation found =
        explain_model(a->arena, &a->refinement, a->query, answer.model, a->options->explain);
    return (Outcome){found.fault ? VERDICT_REFUTED : VERDICT_UNKNOWN, found.fault,
                     .rung = str_of(smt_rung_name(answer.rung)), found.reason, found.example};
}

static Outcome attempt_give_up(Attempt *a, SmtAnswer answer)
{
    if (!a->options->explain || a->has_fallback)
        return (Outcome){VERDICT_UNKNOWN, .reason = str_copy(a->arena, str_of(answer.reason))};
    const Str advice = explain_open(a->arena, &a->refinement, a->holds_without_undef);
    return (Outcome){VERDICT_UNKNOWN,
                     .reason = str_format(a->arena, "%s: %.*s", answer.reason, STR_ARG(advice))};
}

static Outcome not_encoded(Attempt *a)
{
    const Encoder *e = &a->encoder;
    if (e->unsupported.len)
        return (Outcome){VERDICT_UNSUPPORTED, .reason = str_copy(a->arena, e->unsupported)};
    if (a->smt.deadline > 0 && smt_clock() > a->smt.deadline)
        return (Outcome){VERDICT_UNKNOWN,
                         .reason = STR("timeout while comparing the parts of a large pair")};
    return (Outcome){VERDICT_UNKNOWN,
                     .reason = e->choices->reread
                                   ? STR("too large to encode, through values that may be "
                                         "undef; noundef on the arguments would help")
                                   : STR("too large to encode")};
}

static Term source_is_defined(const Attempt *a)
{
    return term_and(a->ts, a->encoder.facts, term_not(a->ts, a->refinement.source_ub));
}

static bool is_always_ub(Attempt *a)
{
    return !term_is_false(a->refinement.source_ub) &&
           attempt_probe(a, (SmtQuery){.formula = source_is_defined(a)}, UB_BUDGET).status ==
               SMT_UNSAT;
}

static Outcome holds(Attempt *a, SmtRung rung)
{
    Terms *ts = a->ts;
    const Encoder *e = &a->encoder;
    const Term beyond = term_or(ts, e->sides[SOURCE].beyond, e->sides[TARGET].beyond);
    const Doubt doubt = approximations_doubt(e, CLAIM_PROOF, NULL);
    if (doubt.always)
        return in_doubt(a, rung, "a proof would rest on", doubt.reason);
    Outcome outcome = conclude(a, VERDICT_PROVED, rung, STR(""));
    if (!term_is_false(beyond) &&
        attempt_solve(a, (SmtQuery){.formula = term_and(ts, source_is_defined(a), beyond)}, 2)
                .status != SMT_UNSAT) {
        outcome.verdict = VERDICT_BOUNDED;
        outcome.reason =
            str_format(a->arena,
                       "it holds while no loop goes round more than %u times in the source and %u "
                       "in the target",
                       a->unroll[SOURCE], a->unroll[TARGET]);
    }
    outcome.always_ub = a->options->detect_ub && is_always_ub(a);
    return outcome;
}

/* The answer shows a fault, or a run of which nothing can be proved. Only a fault that rests on no
 * approximation refutes. */
static Outcome fails(Attempt *a, SmtAnswer answer)
{
    Terms *ts = a->ts;
    Refinement *r = &a->refinement;
    const Doubt of_proof = approximations_doubt(&a->encoder, CLAIM_PROOF, answer.model);
    Doubt doubt = approximations_doubt(&a->encoder, CLAIM_REFUTATION, answer.model);
    const bool bars_proof = model_holds(answer.model, of_proof.when);
    for (unsigned i = 0; i < FAULT_COUNT; i++)
        r->faults[i] = term_and(ts, r->faults[i], term_not(ts, doubt.when));
    r->doubt = term_bool(ts, false);
    if (!doubt.reason.len && !of_proof.reason.len)
        return attempt_refute(a, answer);
    make_query(a);
    const bool stands = !a->query.universal.len && model_holds(answer.model, a->query.formula);
    const SmtAnswer believed = stands ? answer : attempt_solve(a, a->query, 1);
    if (believed.status == SMT_SAT)
        return attempt_refute(a, believed);
    return bars_proof || !doubt.reason.len
               ? in_doubt(a, answer.rung, "a proof would rest on", of_proof.reason)
               : in_doubt(a, answer.rung, "a counterexample was found, but may rest on",
                          doubt.reason);
}

static Outcome run_passes(Attempt *a)
{
    const Encoder *e = &a->encoder;
    const bool encoded = attempt_encode(a, PASS_GUESS);
    SmtAnswer answer = {SMT_UNKNOWN, .reason = NULL};
    if (!encoded && (e->unsupported.len || !e->choices->inputs.len))
        return not_encoded(a);
    if (encoded) {
        do
            answer = find_fault(a, true);
        while (answer.status == SMT_SAT && e->choices->delicate &&
               ++a->refinement.freeze_guess < GUESSED_ROWS);
        if (answer.status == SMT_UNSAT)
            return holds(a, answer.rung);
        if (answer.status == SMT_SAT && !e->choices->guessed && !e->choices->delicate)
            return fails(a, answer);
        if (answer.status == SMT_UNKNOWN && !e->choices->reread)
            return attempt_give_up(a, answer);
    }
    const Outcome too_large = encoded ? (Outcome){0} : not_encoded(a);
    const bool ties_arguments = e->choices->ties_arguments;

    if (!attempt_encode(a, PASS_NO_UNDEF))
        return not_encoded(a);
    const bool is_exact = a->pair->undef == UNDEF_NEVER;
    answer = find_fault(a, false);
    if (answer.status == SMT_UNSAT && !is_exact) {
        a->holds_without_undef = term_is_false(e->sides[SOURCE].beyond);
        if (!encoded)
            return too_large;
        if (ties_arguments && attempt_encode(a, PASS_PICK) &&
            (answer = find_fault(a, true)).status == SMT_UNSAT && !e->choices->delicate)
            return holds(a, answer.rung);
        if (!attempt_encode(a, PASS_EXACT))
            return not_encoded(a);
        answer = find_fault(a, false);
    }
    if (answer.status == SMT_UNSAT && e->choices->delicate)
        answer = (SmtAnswer){SMT_UNKNOWN, answer.rung,
                             .reason = "no one outcome of the source's choices was found"};
    return answer.status == SMT_UNSAT ? holds(a, answer.rung)
           : answer.status == SMT_SAT ? fails(a, answer)
                                      : attempt_give_up(a, answer);
}

/* With no bound asked for, the bound is doubled for as long as the answers keep coming. */
static Outcome run_bounds(Attempt *a)
{
    const unsigned asked[] = {a->options->before_unroll, a->options->after_unroll};
    const bool deepens =
        !asked[SOURCE] && !asked[TARGET] && (a->loops[SOURCE].all.len || a->loops[TARGET].all.len);
    Outcome best = {.verdict = VERDICT_UNKNOWN};
    for (unsigned bound = deepens ? 1 : DEFAULT_UNROLL; bound <= DEFAULT_UNROLL; bound *= 2) {
        for (SideId id = SOURCE; id <= TARGET; id++)
            a->unroll[id] = asked[id] ? asked[id] : bound;
        a->has_fallback = best.verdict == VERDICT_BOUNDED;
        const Outcome outcome = run_passes(a);
        if (outcome.verdict == VERDICT_UNKNOWN && a->has_fallback)
            break;
        best = outcome;
        if (best.verdict != VERDICT_BOUNDED)
            break;
    }
    return best;
}

/* In at most three quarters of what is left. */
static Outcome run_parts(Attempt *a)
{
    SmtOptions *smt = &a->smt;
    const SmtOptions whole = *smt;
    smt->budget -= smt->budget > smt->spent ? (smt->budget - smt->spent) / 4 : 0;
    smt->deadline -= smt->deadline > 0 ? (smt->deadline - smt_clock()) / 4 : 0;
    Arena arena = {0};
    LemmaStore store = {a->lemma_terms, .arena = &arena};
    Pair pair = *a->pair;
    Loops loops[] = {a->loops[SOURCE], a->loops[TARGET]};
    pair.before = loops_with_edge_blocks(&arena, pair.before, &loops[SOURCE]);
    loops_find(&arena, pair.before, &loops[SOURCE]);
    Encoder blank = blank_encoder(a);
    blank.pair = &pair;
    Str reason = {0};
    const bool is_proved =
        parts_prove(&a->encoder, &blank, loops, align_guide(&arena, &pair, loops), &store, &reason);
    const Outcome outcome = conclude(a, is_proved ? VERDICT_PROVED : VERDICT_UNKNOWN, store.highest,
                                     is_proved ? STR("") : reason);
    arena_release(&arena);
    smt->budget = whole.budget;
    smt->deadline = whole.deadline;
    return outcome;
}

/* Without loops, and with few instructions, and fewer calls and accesses. */
static bool is_small(const Attempt *a)
{
    unsigned count = 0;
    FOR_BLOCKS (block, a->pair->before)
        FOR_INSTS (inst, block)
            count += op_has(inst->op, TRAIT_READS | TRAIT_WRITES);
    return count <= 3 && a->pair->before->value_count <= LARGE && !a->loops[SOURCE].all.len &&
           !a->loops[TARGET].all.len;
}

static bool has_floats(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (type_is_float(inst->type) || inst->op == OP_FCMP)
                return true;
    return false;
}

/* Whether one operation chooses among NaNs that another has chosen. */
static bool chains_floats(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; type_is_float(inst->type) && i < inst->arg_count; i++)
                if (inst_chooses(inst) && value_is_inst(value_arg(inst, i)) &&
                    type_is_float(value_arg(inst, i)->type))
                    return true;
    return false;
}

/* Gives `run` so many units, or all if few more are left. Returns whether that was enough. */
static bool run_briefly(Attempt *a, Outcome (*run)(Attempt *), uint64_t units, Outcome *outcome)
{
    SmtOptions *smt = &a->smt;
    const uint64_t budget = smt->budget;
    const bool has_more = !budget || budget > smt->spent + 4 * units;
    smt->budget = has_more ? smt->spent + units : budget;
    *outcome = run(a);
    const bool is_spent = a->encoder.too_large || smt->spent + units / 2 > smt->budget;
    smt->budget = budget;
    return !has_more || outcome->verdict != VERDICT_UNKNOWN || !is_spent;
}

/* Memory is often far quicker whole, and a chain of floats by parts, though each is otherwise tried
 * the other way first. So too, by parts, is a guess of the optimizer's without floats, unless a
 * short look at the whole settles it. Returns whether the pair is decided. */
static bool run_glances(Attempt *a, Outcome *outcome)
{
    enum { GLANCE = VERIFY_USUAL_BUDGET / 100 };
    const bool has_little = a->smt.budget && a->smt.budget <= a->smt.spent + 12 * GLANCE;
    if (has_little ? !is_small(a) || !a->options->expects_proof || has_floats(a->pair->before)
                   : is_small(a) && !chains_floats(a->pair->before))
        return false;
    const uint64_t units = has_little ? GLANCE / 10 : is_small(a) ? GLANCE : 3 * GLANCE;
    if (run_briefly(a, run_bounds, units, outcome) &&
        (is_small(a) || outcome->verdict == VERDICT_PROVED || outcome->verdict == VERDICT_REFUTED))
        return true;
    return is_small(a) && run_briefly(a, run_parts, 2 * GLANCE, outcome) &&
           outcome->verdict == VERDICT_PROVED;
}

/* A small pair is tried whole for a moment first, since only that can refute it. */
static Outcome run_parts_or_bounds(Attempt *a)
{
    enum { BRIEFLY = VERIFY_USUAL_BUDGET / 4 };
    const VerifyOptions *options = a->options;
    const unsigned size = a->pair->before->value_count;
    const bool has_loops = a->loops[SOURCE].all.len || a->loops[TARGET].all.len;
    if (options->z3_only || (has_loops && (options->before_unroll || options->after_unroll)))
        return run_bounds(a);
    Outcome brief;
    if (!has_loops && size <= LARGE && run_glances(a, &brief))
        return brief;
    if (is_small(a) && a->pair->before->blocks.len == 1 && size <= LARGE / 2)
        return run_bounds(a);
    if (is_small(a) && run_briefly(a, run_bounds, BRIEFLY, &brief))
        return brief;
    Outcome parts = run_parts(a);
    if (parts.verdict == VERDICT_PROVED) {
        parts.always_ub = options->detect_ub && size <= 8 * LARGE &&
                          attempt_encode(a, PASS_GUESS) && is_always_ub(a);
        return parts;
    }
    /* Running a large pair refutes it more often than encoding it does. */
    if (size > 4 * LARGE && a->smt.deadline > 0)
        a->smt.deadline -= (a->smt.deadline - smt_clock()) / 2;
    Outcome whole = run_bounds(a);
    if (parts.reason.len && (whole.verdict == VERDICT_UNKNOWN || whole.verdict == VERDICT_BOUNDED))
        whole.reason =
            str_format(a->arena, "%.*s; %.*s", STR_ARG(whole.reason), STR_ARG(parts.reason));
    return whole;
}

/* A pair that is exact must hold again where its permissions to rewrite may change any result. */
static Outcome with_permissions(Attempt *a, Outcome exact, uint64_t budget)
{
    Pair pair = *a->pair;
    pair.undef = UNDEF_NEVER;
    VerifyOptions options = *a->options;
    options.explain = options.detect_ub = false;
    Attempt again = *a;
    again.pair = &pair, again.options = &options, again.minds_permissions = true;
    again.smt.budget = budget ? budget + a->smt.spent : 0;
    const Outcome outcome = run_parts_or_bounds(&again);
    a->smt.spent = again.smt.spent;
    a->smt.out_of_memory = again.smt.out_of_memory;
    if (outcome.verdict == VERDICT_PROVED || outcome.verdict == VERDICT_BOUNDED)
        return outcome.verdict == VERDICT_PROVED ? exact : outcome;
    return (Outcome){VERDICT_UNKNOWN,
                     .reason = STR("the target may have reassoc, arcp, contract or "
                                   "afn where the source does not")};
}

static Outcome attempt_decide(Attempt *a)
{
    /* Most pairs that are licensed are not exact, and showing that can take all the time there is.
     */
    enum { EFFORT_ONCE_LICENSED = VERIFY_USUAL_BUDGET / 10 };
    Outcome licensed = {VERDICT_LICENSED, .rung = STR("reals")};
    terms_reset(a->ts, a->options->z3_only);
    const bool is_licensed = license_pair(a->ts, a->arena, a->pair, &a->smt, &licensed.reason);
    if (is_licensed)
        a->smt.budget = a->smt.spent + EFFORT_ONCE_LICENSED;
    Outcome outcome = run_parts_or_bounds(a);
    if ((outcome.verdict == VERDICT_PROVED || outcome.verdict == VERDICT_BOUNDED) &&
        license_is_held(a->pair->after))
        outcome =
            with_permissions(a, outcome, is_licensed ? EFFORT_ONCE_LICENSED : a->options->budget);
    const bool differs = outcome.verdict == VERDICT_REFUTED && outcome.fault != FAULT_UB &&
                         outcome.fault != FAULT_POISON;
    const Str doubt = differs && license_is_in_doubt(a->pair)
                          ? STR("only straight-line code without memory or calls can be licensed")
                          : licensed.reason;
    if (differs && doubt.len)
        outcome = (Outcome){
            VERDICT_UNKNOWN,
            .reason = str_format(a->arena, "the values differ, as fast-math flags may permit; %.*s",
                                 STR_ARG(doubt))};
    const bool is_open = outcome.verdict == VERDICT_REFUTED || outcome.verdict == VERDICT_UNKNOWN;
    return is_licensed && is_open ? licensed : outcome;
}

/* What the solver leaves open may yet be refuted by running it, in the last part of the time. */
static Outcome decide_or_run(Attempt *a, bool is_shallow)
{
    enum { RUNNING_SHARE = 8, RUNNING_STEPS = 8000000 };
    const VerifyOptions *options = a->options;
    const double deadline = a->smt.deadline;
    a->smt.deadline -= options->timeout / RUNNING_SHARE;
    const Outcome outcome =
        is_shallow ? attempt_decide(a)
                   : (Outcome){VERDICT_UNKNOWN, .reason = STR("loops are nested too deeply")};
    const bool is_as_asked =
        outcome.verdict == VERDICT_BOUNDED && (options->before_unroll || options->after_unroll);
    if (verdict_holds(outcome.verdict) || outcome.verdict == VERDICT_REFUTED || is_as_asked)
        return outcome;
    const uint64_t most = options->budget ? options->budget / RUNNING_SHARE : RUNNING_STEPS;
    const uint64_t enough = is_shallow && is_small(a) ? RUNNING_STEPS / 64 + a->smt.spent : most;
    const uint64_t steps = enough < most ? enough : most;
    const Explanation found =
        explain_by_running(a->arena, a->pair, steps, deadline, options->explain);
    return found.fault ? (Outcome){VERDICT_REFUTED, found.fault, .rung = STR("running"),
                                   found.reason, found.example}
                       : outcome;
}

Outcome verify_plain_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                          const VerifyOptions *options)
{
    Attempt attempt = {
        .ts = verifier->ts,
        .lemma_terms = verifier->lemma_terms,
        .arena = arena,
        .pair = pair,
        .options = options,
        .smt = {.budget = options->budget,
                .expects_unsat = options->expects_proof,
                .deadline = options->timeout > 0 ? smt_clock() + options->timeout : 0,
                .dump_folder = options->dump_dir,
                .dump_name = options->dump_dir ? str_copy(arena, pair->name).ptr : NULL}};
    const bool is_shallow = loops_find(arena, pair->before, &attempt.loops[SOURCE]) &&
                            loops_find(arena, pair->after, &attempt.loops[TARGET]);
    if (options->z3_only || !pair_is_identical(pair)) {
        Outcome outcome = decide_or_run(&attempt, is_shallow);
        outcome.out_of_memory = attempt.smt.out_of_memory;
        if (outcome.out_of_memory && outcome.verdict == VERDICT_UNKNOWN)
            outcome.reason = STR("out of memory; a larger --max-mem may help");
        if (attempt.smt.dump_failed)
            return (Outcome){VERDICT_UNKNOWN, .reason = STR("--dump-smt could not write a query")};
        return outcome;
    }
    const bool always_ub = options->detect_ub && is_shallow &&
                           attempt_encode(&attempt, PASS_GUESS) && is_always_ub(&attempt);
    return (Outcome){VERDICT_PROVED, .always_ub = always_ub, .rung = STR("identical")};
}
