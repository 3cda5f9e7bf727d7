/* A pair with scalable vectors is verified at each vscale that its source allows, which is a power
 * of two. Where there is no greatest, a few are tried, and that is a proof only if all the work is
 * lane by lane: a lane that goes wrong then does so in a vector of its own copies, of any length.
 */
#include "ir/llvm/restate.h"
#include "verify/attempt.h"
#include "verify/semantics/tie.h"

enum { TRIED_WITHOUT_BOUND = 3 };

typedef struct {
    unsigned least, most;
    bool is_complete;
} Scales;

static Scales scales_of(const Function *source, unsigned needs)
{
    const MetaNode *range = attrs_node(&source->attrs, ROW_VSCALE_RANGE);
    const uint64_t low = node_value(node_member(range, 0, NODE_NUMBER), 1);
    const uint64_t high = range ? node_value(node_member(range, 1, NODE_NUMBER), low) : 0;
    const bool is_sound = low && low <= MAX_VSCALE && !(low & (low - 1)) && (!high || high >= low);
    const unsigned least = is_sound ? (unsigned)low : 1;
    if (!(needs & RESTATE_SCALABLE))
        return (Scales){1, 1, true};
    if (is_sound && high && high <= MAX_VSCALE)
        return (Scales){least, (unsigned)high, true};
    return (Scales){least, least << (TRIED_WITHOUT_BOUND - 1), false};
}

/* It has done its work once vscale is fixed. */
static void drop_range(Function *function)
{
    AttrList *list = &function->attrs.unmodelled;
    const Attr *range = attrs_find(&function->attrs, ROW_VSCALE_RANGE);
    if (range) {
        *list = attr_list_with(function->arena, *list, *range);
        list->len--;
    }
}

/* A few lanes cannot show that the source can follow many which each take another read. */
static bool may_mix_reads(const Pair *pair)
{
    bool may = false;
    for (unsigned i = 0; pair->undef != UNDEF_NEVER && i < pair->before->args.len; i++) {
        const Value *arg = pair->before->args.items[i];
        may |= (pair->undef == UNDEF_PARTIAL || arg->type->kind != TYPE_VECTOR) &&
               !attrs_has(arg->attrs, ATTR_NOUNDEF) && !argument_is_read_once(pair->after, i);
    }
    return may;
}

static Outcome verify_at(Verifier *verifier, Arena *arena, const Pair *pair,
                         const VerifyOptions *options, unsigned vscale, bool *is_lanewise)
{
    Reading reading = {.vscale = vscale};
    if ((llvm_needs_restating(pair->before) | llvm_needs_restating(pair->after)) & RESTATE_LABELS &&
        !str_equal(pair->before->name, pair->after->name))
        reading = (Reading){vscale, pair->after->name, pair->before->name};
    const Restated before = llvm_restate(arena, pair->before, reading);
    const Restated after = llvm_restate(arena, pair->after, reading);
    if (!before.function || !after.function)
        return (Outcome){VERDICT_UNSUPPORTED,
                         .reason = before.function ? after.problem : before.problem};
    const MetaNode *range = attrs_node(&pair->after->attrs, ROW_VSCALE_RANGE);
    if (range && range != attrs_node(&pair->before->attrs, ROW_VSCALE_RANGE))
        return (Outcome){VERDICT_UNSUPPORTED,
                         .reason = STR("attribute: vscale_range, which differs")};
    drop_range(before.function);
    drop_range(after.function);
    Pair fixed = *pair;
    fixed.before = before.function;
    fixed.after = after.function;
    *is_lanewise = before.is_lanewise && after.is_lanewise && !may_mix_reads(&fixed);
    const Outcome outcome = verify_pair(verifier, arena, &fixed, options);
    /* The address of a block stands for that of the same label, though another might serve. */
    if (outcome.verdict == VERDICT_REFUTED && before.labels != after.labels &&
        !(before.is_closed && after.is_closed))
        return (Outcome){VERDICT_UNKNOWN,
                         .reason = STR("the two take the addresses of different blocks")};
    return outcome;
}

Outcome verify_scalable_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                             const VerifyOptions *options)
{
    const unsigned needs = llvm_needs_restating(pair->before) | llvm_needs_restating(pair->after);
    const Scales scales = scales_of(pair->before, needs);
    VerifyOptions share = *options;
    Outcome worst = {VERDICT_PROVED, .rung = {0}};
    const double deadline = smt_clock() + options->timeout;
    unsigned reached = 0;
    for (unsigned vscale = scales.least; vscale <= scales.most; reached = vscale, vscale *= 2) {
        bool is_lanewise = false;
        if (reached && options->timeout > 0 && (share.timeout = deadline - smt_clock()) <= 0)
            break;
        Outcome outcome = verify_at(verifier, arena, pair, &share, vscale, &is_lanewise);
        if (!(needs & RESTATE_SCALABLE) || (is_lanewise && verdict_holds(outcome.verdict)))
            return outcome;
        if (outcome.verdict == VERDICT_REFUTED || (!reached && outcome.verdict > VERDICT_BOUNDED)) {
            outcome.reason = str_format(arena, "%.*s%swith vscale = %u", STR_ARG(outcome.reason),
                                        outcome.reason.len ? ", " : "", vscale);
            return outcome;
        }
        if (outcome.verdict > VERDICT_BOUNDED)
            break;
        worst = outcome.verdict >= worst.verdict ? outcome : worst;
    }
    if (scales.is_complete && 2 * reached > scales.most)
        return worst;
    worst.reason =
        str_format(arena, "%.*s%sit holds for each vscale from %u to %u", STR_ARG(worst.reason),
                   worst.reason.len ? "; " : "", scales.least, reached);
    worst.verdict = VERDICT_BOUNDED;
    return worst;
}
