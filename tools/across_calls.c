/* Which calls to restate is a guess. verify/inline.h makes any choice safe for a proof. */
#include "tools/across_calls.h"

#include <math.h>

#include "ir/cfg.h"
#include "support/clock.h"
#include "verify/inline.h"
#include "verify/lending.h"
#include "verify/semantics/calls/callee.h"

enum { MOST_ROUNDS = 6, MOST_GROWTH = 8, SMALL_SIZE = 1000 };

typedef VEC(Value *) Sites;

typedef struct {
    Function *source; /* NULL if nothing was restated */
    bool has_inlined;
    bool is_exact; /* and each call of a function with a body has its like on the other side */
} Guess;

/* The calls of one side that the other lacks. */
typedef struct {
    Sites of[2];
} Lone;

/* Empty for an indirect call. */
static Str callee_name(const Value *call)
{
    return inst_callee(call) ? inst_callee(call)->name : (Str){0};
}

static Str stem_of(Str name)
{
    const char *dot = name.len ? memchr(name.ptr, '.', name.len) : NULL;
    return dot ? (Str){name.ptr, (size_t)(dot - name.ptr)} : name;
}

static uint64_t hash_of(const Value *call, bool with_operands)
{
    uint64_t hash = hash_bytes(callee_name(call));
    for (unsigned i = 0; with_operands && i + 1 < call->arg_count; i++) {
        const Value *arg = value_arg(call, i);
        hash = hash_mix(hash, arg->op == OP_CONST ? wide_hash(arg->bits)
                                                  : hash_bytes(stem_of(arg->name)) + arg->op);
    }
    return hash;
}

/* Strikes out, in order, the calls that hash alike. */
static void strike_out(Arena *arena, Lone *lone, bool with_operands)
{
    const Lone all = *lone;
    for (unsigned side = 0; side < 2; side++) {
        IntMap others = {0};
        VEC_EACH (Value *, call, &all.of[!side]) {
            void **count = intmap_slot(arena, &others, hash_of(*call, with_operands));
            *count = *count ? *count : ARENA_NEW(arena, unsigned);
            ++*(unsigned *)*count;
        }
        lone->of[side] = (Sites){0};
        VEC_EACH (Value *, call, &all.of[side]) {
            unsigned *count = intmap_get(&others, hash_of(*call, with_operands));
            if (count && *count)
                --*count;
            else
                VEC_PUSH(arena, &lone->of[side], *call);
        }
    }
}

static Lone lone_calls(Arena *arena, const Function *source, const Function *target)
{
    Lone lone = {0};
    for (unsigned side = 0; side < 2; side++)
        FOR_BLOCKS (block, side ? target : source)
            FOR_INSTS (inst, block)
                if (inst_is_call(inst))
                    VEC_PUSH(arena, &lone.of[side], inst);
    strike_out(arena, &lone, true);
    strike_out(arena, &lone, false);
    return lone;
}

static const Global *namesake(const Module *module, const Value *call)
{
    const Global *global = inst_callee(call) ? module_find_global(module, callee_name(call)) : NULL;
    return global && global->function ? global : NULL;
}

static bool has_body(const Module *module, const Value *call)
{
    return namesake(module, call) && namesake(module, call)->function->blocks.len;
}

/* Gives each lone indirect call the callee of the next lone direct one that it can take. */
static bool guess_callees(const Module *module, const Lone *lone)
{
    bool guessed = false;
    uint32_t next = 0;
    VEC_EACH (Value *, call, &lone->of[0])
        for (uint32_t i = next; !inst_callee(*call) && i < lone->of[1].len; i++) {
            const Global *callee = namesake(module, lone->of[1].items[i]);
            if (callee && inline_guess_callee(*call, callee)) {
                guessed = true;
                next = i + 1;
                break;
            }
        }
    return guessed;
}

static Guess make_guess(Arena *arena, const Pair *pair)
{
    const Module *module = pair->before->module;
    Lone lone = lone_calls(arena, pair->before, pair->after);
    bool is_worthwhile = false;
    VEC_EACH (Value *, call, &lone.of[0])
        is_worthwhile |= has_body(module, *call) || !inst_callee(*call);
    if (!is_worthwhile)
        return (Guess){0};
    Guess guess = {function_clone(arena, pair->before), .is_exact = true};
    const size_t largest = SMALL_SIZE + (size_t)MOST_GROWTH * pair->after->value_count;
    bool goes_on = true;
    for (unsigned round = 0;
         lone = lone_calls(arena, guess.source, pair->after), goes_on && round < MOST_ROUNDS;
         round++) {
        goes_on = false;
        VEC_EACH (Value *, call, &lone.of[0]) {
            if (!has_body(module, *call) ||
                guess.source->value_count + inst_callee(*call)->value_count > largest)
                continue;
            const Inlining inlining = inline_call(*call);
            goes_on |= inlining != INLINING_REFUSED;
            guess.is_exact &= inlining != INLINING_NARROWS;
        }
        guess.has_inlined |= goes_on;
    }
    for (unsigned side = 0; side < 2; side++)
        VEC_EACH (Value *, call, &lone.of[side])
            guess.is_exact &= !has_body(module, *call);
    if (!guess_callees(module, &lone) && !guess.has_inlined)
        return (Guess){0};
    cfg_build(guess.source);
    return guess;
}

static Outcome verify_either_way(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                                 const VerifyOptions *options)
{
    const Guess guess = make_guess(arena, pair);
    if (!guess.source)
        return cache_verify(cache, verifier, arena, pair, options);
    Pair pairs[] = {*pair, *pair};
    pairs[true].before = guess.source;
    /* A target that has not grown has more likely just dropped a call that does nothing. */
    const bool restated_first =
        guess.has_inlined && function_size(pair->after) > function_size(pair->before);
    const double deadline = clock_seconds() + options->timeout;
    Outcome outcomes[2];
    for (unsigned turn = 0; turn < 2; turn++) {
        const bool is_restated = turn != restated_first;
        VerifyOptions share = *options;
        if (options->timeout > 0)
            share.timeout = turn ? fmax(deadline - clock_seconds(), options->timeout / 8)
                                 : options->timeout * 3 / 4;
        Outcome *outcome = &outcomes[is_restated];
        *outcome = cache_verify(cache, verifier, arena, &pairs[is_restated], &share);
        const bool can_refute = is_restated ? guess.is_exact : !guess.has_inlined;
        if (verdict_holds(outcome->verdict) || (outcome->verdict == VERDICT_REFUTED && can_refute))
            return *outcome;
    }
    const Outcome *best = &outcomes[outcomes[false].verdict != VERDICT_BOUNDED];
    if (best->verdict != VERDICT_REFUTED)
        return *best;
    return (Outcome){VERDICT_UNKNOWN,
                     .reason =
                         STR("a counterexample was found with the source's calls inlined, but "
                             "may break a promise of those calls")};
}

Outcome verify_across_calls(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                            const VerifyOptions *options)
{
    const double start = clock_seconds();
    VerifyOptions share = *options;
    share.timeout /= 2;
    Pair lent = *pair;
    lent.before = lending_prove(cache, verifier, arena, pair, &share);
    if (options->timeout > 0)
        share.timeout = fmax(options->timeout - (clock_seconds() - start), share.timeout / 2);
    return verify_either_way(cache, verifier, arena, &lent, &share);
}
