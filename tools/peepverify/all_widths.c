#include "tools/peepverify/all_widths.h"

#include "ir/llvm/llvm.h"
#include "rule/gate/prove.h"
#include "rule/widths.h"

/* Widths that were left out for one reason. */
typedef struct {
    Str reason;
    TypeSet widths;
} Gap;

/* Of all widths, under one reading of the constants. */
typedef struct {
    TypeSet proved;
    unsigned count;
    VEC(Gap) gaps;
    Outcome outcome; /* the first that is not a proof; a refutation comes before the others */
    Widening at;
} Sweep;

static Bits bit_for(unsigned width)
{
    return (Bits)1 << (width - 1);
}

static void add_gap(Arena *arena, Sweep *sweep, Str reason, unsigned width)
{
    VEC_EACH (Gap, gap, &sweep->gaps)
        if (str_equal(gap->reason, reason)) {
            gap->widths.widths |= bit_for(width);
            return;
        }
    VEC_PUSH(arena, &sweep->gaps, (Gap){reason, {.widths = bit_for(width)}});
}

/* False if it is undecided, and so no wider one is worth trying. */
static bool try_width(Arena *arena, const Pair *pair, const GateOptions *options, Widening how,
                      Sweep *sweep)
{
    const Widened widened = pair_widen(arena, pair, how);
    if (widened.obstacle.len) {
        add_gap(arena, sweep, widened.obstacle, how.width);
        return true;
    }
    const Outcome outcome = options->verify(options->state, arena, &widened.pair, true);
    const Verdict verdict = outcome.verdict, worst = sweep->outcome.verdict;
    if (verdict == VERDICT_REFUTED && widened.has_numbers) {
        add_gap(arena, sweep, STR("it is wrong with its constants kept as numbers"), how.width);
        return true;
    }
    if (verdict_holds(verdict)) {
        sweep->proved.widths |= bit_for(how.width);
        sweep->count++;
    }
    if (worst != VERDICT_REFUTED && (verdict == VERDICT_REFUTED || verdict > worst)) {
        sweep->outcome = outcome;
        sweep->at = how;
    }
    return verdict_holds(verdict) || verdict == VERDICT_REFUTED;
}

static Sweep sweep_widths(Arena *arena, const Pair *pair, const GateOptions *options,
                          bool reads_width)
{
    Sweep sweep = {0};
    for (unsigned width = 1; width <= BITS_MAX_WIDTH; width += width < 64 ? 1 : 64)
        if (!try_width(arena, pair, options, (Widening){width, reads_width}, &sweep))
            break;
    return sweep;
}

static void show_refutation(Arena *arena, const Pair *pair, const GateOptions *options, Widening at,
                            GateResult *result)
{
    const Pair widened = pair_widen(arena, pair, at).pair;
    const Outcome explained = options->verify(options->state, arena, &widened, false);
    if (explained.verdict == VERDICT_REFUTED)
        result->outcome = explained;
    Buf listing = {0};
    llvm_write_function(&listing, widened.before);
    buf_text(&listing, "=>\n");
    llvm_write_function(&listing, widened.after);
    result->listing = buf_finish(arena, &listing);
    result->instance = str_format(arena, "i%u", at.width);
}

void all_widths_prove(Arena *arena, const Pair *pair, const GateOptions *options,
                      GateResult *result)
{
    /* The 7 of an i8 may be a number or may follow the width; take what the proofs bear out. */
    Sweep sweep = sweep_widths(arena, pair, options, true);
    const Widening as_numbers = {2 * pair_width(pair), false};
    if ((sweep.gaps.len || sweep.outcome.verdict == VERDICT_REFUTED) &&
        pair_widen(arena, pair, as_numbers).has_numbers) {
        const Sweep other = sweep_widths(arena, pair, options, false);
        sweep = other.count > sweep.count ? other : sweep;
    }
    if (sweep.outcome.verdict == VERDICT_REFUTED) {
        result->outcome = sweep.outcome;
        show_refutation(arena, pair, options, sweep.at, result);
    } else if (!verdict_holds(sweep.outcome.verdict)) {
        result->outcome.verdict = VERDICT_BOUNDED;
        result->outcome.reason = str_format(arena, "it is undecided at i%u: %.*s", sweep.at.width,
                                            STR_ARG(sweep.outcome.reason));
    } else if (sweep.outcome.verdict == VERDICT_LICENSED) {
        result->outcome = sweep.outcome;
    }
    result->widths = type_set_text(arena, &sweep.proved);
    Buf notes = {0};
    VEC_EACH (const Gap, gap, &sweep.gaps)
        buf_printf(&notes, "note: it does not carry over to %s: %.*s\n",
                   type_set_text(arena, &gap->widths).ptr, STR_ARG(gap->reason));
    result->advice = buf_finish(arena, &notes);
}
