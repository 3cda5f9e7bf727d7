/* A callee is held against itself with the new header. That proof may rest on the new promises of
 * its own callees, once they are proved, so none rests on itself. */
#include "verify/lending.h"

#include "ir/global.h"
#include "support/clock.h"
#include "verify/semantics/calls/callee.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    Cache *cache;
    Verifier *verifier;
    Arena *arena;
    const Module *before, *after;
    VerifyOptions options;
    double deadline;
    IntMap lent; /* for each global that has been looked at, the one to call */
} Lender;

static Function *with_header(Arena *arena, const Function *body, const Function *header)
{
    Function *function = function_clone(arena, body);
    function->attrs = header->attrs;
    function->result_attrs = header->result_attrs;
    for (uint32_t i = 0; i < function->args.len; i++)
        function->args.items[i]->attrs = header->args.items[i]->attrs;
    return function;
}

/* Its callers may pass it anything, whatever is assumed of their own inputs. */
static bool is_proved(Lender *l, const Function *before, const Function *after)
{
    const Pair pair = {before->name, before, after, .undef = l->before->undef};
    if (l->deadline > 0)
        l->options.timeout = (l->deadline - clock_seconds()) / 2;
    return (l->deadline <= 0 || l->options.timeout > 0) &&
           cache_verify(l->cache, l->verifier, l->arena, &pair, &l->options).verdict ==
               VERDICT_PROVED;
}

static const Function *with_callees(Lender *l, const Function *caller, unsigned depth);

/* NULL if it is not shown to keep them. */
static Function *with_promises(Lender *l, const Function *old, const Function *new, unsigned depth)
{
    Function *promising = with_header(l->arena, old, new);
    if (is_proved(l, old, promising))
        return promising;
    const Function *body = depth < MAX_DEPTH ? with_callees(l, old, depth + 1) : old;
    promising = with_header(l->arena, body, new);
    return body != old && is_proved(l, body, promising) ? promising : NULL;
}

static Global *callee_for(Lender *l, Global *old, unsigned depth)
{
    Global *lent = ptrmap_get(&l->lent, old);
    if (lent)
        return lent;
    ptrmap_put(l->arena, &l->lent, old, old);
    const Global *new = module_find_global(l->after, old->name);
    if (!new || !new->function || !global_is_exact(old) || !global_is_exact(new) ||
        !functions_fit(old->function, new->function) ||
        !str_equal(old->function->convention, new->function->convention) ||
        pair_same_header(old->function, new->function))
        return old;
    Function *promising = with_promises(l, old->function, new->function, depth);
    if (!promising)
        return old;
    lent = global_new(l->arena, old->name, old->address->type);
    Value *address = lent->address;
    *lent = *old;
    lent->address = address, lent->function = promising;
    ptrmap_put(l->arena, &l->lent, old, lent);
    return lent;
}

/* The function of the source's module that the instruction calls, if it has a body. */
static Global *called_by(const Lender *l, const Value *inst)
{
    const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
    return callee && callee->module == l->before && callee->blocks.len
               ? value_arg(inst, inst->arg_count - 1)->global
               : NULL;
}

static const Function *with_callees(Lender *l, const Function *caller, unsigned depth)
{
    bool any = false;
    FOR_BLOCKS (block, caller)
        FOR_INSTS (inst, block) {
            Global *old = called_by(l, inst);
            any |= old && callee_for(l, old, depth) != old;
        }
    if (!any)
        return caller;
    Function *copy = function_clone(l->arena, caller);
    FOR_BLOCKS (block, copy)
        FOR_INSTS (inst, block) {
            const Global *lent =
                called_by(l, inst) ? callee_for(l, called_by(l, inst), depth) : NULL;
            if (lent && !call_gains_from(inst, lent->function))
                inst_set_arg(inst, inst->arg_count - 1, lent->address);
        }
    return copy;
}

const Function *lending_prove(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                              const VerifyOptions *options)
{
    Lender l = {cache,
                verifier,
                arena,
                pair->before->module,
                pair->after->module,
                {options->budget, .z3_only = options->z3_only},
                .deadline = options->timeout > 0 ? clock_seconds() + options->timeout : 0};
    return l.before == l.after ? pair->before : with_callees(&l, pair->before, 0);
}
