/* What a function may do with a pointer, read off its text, and the promises that rest on that.
 * A promise such as readonly is not encoded. Where the text shows that it is kept, nothing is lost.
 * Otherwise ignoring it is sound in the source, and the target is unsupported. */
#include "verify/memory.h"

static void join(Attrs *into, const Attrs *more)
{
    if (!more)
        return;
    into->set |= more->set;
    into->denied |= more->denied;
    into->byval = into->byval ? into->byval : more->byval;
    into->unmodelled = into->unmodelled.len ? into->unmodelled : more->unmodelled;
}

Attrs call_promises(const Value *call)
{
    const Function *callee = inst_callee(call);
    Attrs all = {0};
    join(&all, call->call ? &call->call->function : NULL);
    join(&all, callee ? &callee->attrs : NULL);
    return all;
}

Attrs call_arg_promises(const Value *call, unsigned index)
{
    const Function *callee = inst_callee(call);
    Attrs all = {0};
    join(&all, inst_arg_attrs(call, index));
    join(&all, callee && index < callee->args.len ? callee->args.items[index]->attrs : NULL);
    return all;
}

unsigned call_arg_uses(const Value *call, unsigned index)
{
    const Attrs arg = call_arg_promises(call, index);
    const unsigned denied = call_promises(call).denied;
    if (arg.byval)
        return USE_PASSED | USE_READS;
    const bool reads = !(arg.set & (ATTR_READNONE | ATTR_WRITEONLY)) && !(denied & DENY_ARG_READ);
    const bool writes = !(arg.set & (ATTR_READNONE | ATTR_READONLY)) && !(denied & DENY_ARG_WRITE);
    return USE_PASSED | (reads ? USE_READS : 0) | (writes ? USE_WRITES : 0) |
           (arg.set & ATTR_NOCAPTURE ? 0 : USE_CAPTURES);
}

/* What one use does; 0 if it only derives another pointer. */
static unsigned use_of(const Use *use)
{
    const Value *user = use->user;
    const unsigned index = (unsigned)(use - user->args);
    switch (user->op) {
    case OP_GEP:
    case OP_PTRMASK:
    case OP_BITCAST:
    case OP_FREEZE:
    case OP_SELECT:
    case OP_PHI: return 0;
    case OP_LOAD: return USE_READS;
    case OP_STORE: return index ? USE_WRITES : USE_CAPTURES | USE_LOST;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return index ? USE_READS : USE_WRITES;
    case OP_LIFETIME_START: return USE_MARKED | USE_STARTED;
    case OP_LIFETIME_END: return USE_MARKED;
    case OP_ICMP: return USE_COMPARED;
    case OP_RET: return USE_CAPTURES;
    case OP_CALL: return call_arg_uses(user, index);
    default: return USE_CAPTURES | USE_LOST;
    }
}

unsigned pointer_uses(Arena *arena, const Value *pointer)
{
    VEC(const Value *) pending = {0};
    IntMap seen = {0};
    unsigned uses = 0;
    VEC_PUSH(arena, &pending, pointer);
    while (pending.len) {
        const Value *value = VEC_POP(&pending);
        FOR_USES (use, value) {
            const unsigned own = use->user->op == OP_DEBUG ? 0 : use_of(use);
            const bool derives =
                !own || (own & USE_PASSED && own & USE_CAPTURES && type_is_ptr(use->user->type));
            uses |= own;
            if (derives && !ptrmap_get(&seen, use->user)) {
                ptrmap_put(arena, &seen, use->user, use->user);
                VEC_PUSH(arena, &pending, use->user);
            }
        }
    }
    return uses;
}

static void not_shown(Encoder *e, const char *promise)
{
    if (e->side->id == SOURCE)
        encoder_approximate(e, "the attribute %s", promise);
    else
        encoder_unsupported(e, "attribute: %s, which the target does not plainly keep", promise);
}

static void check_argument(Encoder *e, const Value *arg, const Attrs *in_source)
{
    const uint32_t set = arg->attrs->set;
    if (set & ~(in_source ? in_source->set : 0) & (ATTR_NOALIAS | ATTR_WRITABLE))
        not_shown(e, set & ATTR_NOALIAS ? "noalias" : "writable");
    if (set & ATTR_WRITABLE)
        encoder_approximate(e, "the attribute writable");
    if (!(set & (ATTR_READNONE | ATTR_READONLY | ATTR_WRITEONLY | ATTR_NOCAPTURE | ATTR_NOFREE)))
        return;
    unsigned uses = pointer_uses(e->arena, arg);
    if (uses & USE_LOST)
        uses |= USE_READS | USE_WRITES;
    if (uses & USE_WRITES && set & (ATTR_READNONE | ATTR_READONLY))
        not_shown(e, set & ATTR_READNONE ? "readnone" : "readonly");
    if (uses & USE_READS && set & (ATTR_READNONE | ATTR_WRITEONLY))
        not_shown(e, set & ATTR_READNONE ? "readnone" : "writeonly");
    if (uses & USE_CAPTURES && set & ATTR_NOCAPTURE)
        not_shown(e, "captures(none)");
    if (uses & (USE_PASSED | USE_LOST) && uses & USE_WRITES && set & ATTR_NOFREE)
        not_shown(e, "nofree");
}

/* The DENY_ bits that an access through the pointer may break. */
static unsigned access_breaks(const Value *pointer, unsigned uses)
{
    while (pointer->op == OP_GEP || pointer->op == OP_BITCAST)
        pointer = value_arg(pointer, 0);
    if (pointer->op == OP_ALLOCA ||
        (pointer->op == OP_ARG && pointer->attrs && pointer->attrs->byval))
        return 0;
    if (pointer->op == OP_GLOBAL && pointer->global->is_constant)
        uses &= ~USE_READS;
    const unsigned kinds = (pointer->op != OP_GLOBAL ? DENY_ARG_READ | DENY_ARG_WRITE : 0) |
                           (pointer->op != OP_ARG ? DENY_OTHER_READ | DENY_OTHER_WRITE : 0);
    return kinds & ((uses & USE_READS ? DENY_READS : 0) | (uses & USE_WRITES ? DENY_WRITES : 0));
}

static void check_inst(Encoder *e, const Value *inst, const Attrs *promised)
{
    const bool is_call = inst->op == OP_CALL;
    if (!op_has(inst->op, TRAIT_READS | TRAIT_WRITES))
        return;
    const Attrs call = is_call ? call_promises(inst) : (Attrs){0};
    unsigned breaks = is_call ? ~call.denied & ~(DENY_ARG_READ | DENY_ARG_WRITE) : 0;
    for (unsigned i = 0; i + is_call < inst->arg_count; i++)
        if (type_is_ptr(value_arg(inst, i)->type))
            breaks |= access_breaks(value_arg(inst, i), use_of(&inst->args[i]));
    if (breaks & promised->denied)
        not_shown(e, "memory");
    const uint32_t lacking = promised->set & ~call.set & (ATTR_NOFREE | ATTR_NOSYNC);
    if (is_call && lacking && (call.denied & DENY_WRITES) != DENY_WRITES)
        not_shown(e, lacking & ATTR_NOFREE ? "nofree" : "nosync");
}

void promises_check(Encoder *e)
{
    const Function *function = e->side->function, *source = e->pair->before;
    if (function->attrs.unmodelled.len)
        encoder_unsupported(e, "attribute: %.*s", STR_ARG(function->attrs.unmodelled));
    if ((function->attrs.set ^ source->attrs.set) & ATTR_NULL_IS_VALID)
        encoder_unsupported(e, "attribute: null_pointer_is_valid on one side only");
    if (function->attrs.set & ~source->attrs.set & ATTR_SPECULATABLE)
        not_shown(e, "speculatable");
    if (function->result_attrs.set & ~source->result_attrs.set & ATTR_NOALIAS)
        not_shown(e, "noalias");
    for (unsigned i = 0; i < function->args.len; i++)
        if (function->args.items[i]->attrs)
            check_argument(e, function->args.items[i], source->args.items[i]->attrs);
    if (function->attrs.denied || attrs_has(&function->attrs, ATTR_NOFREE | ATTR_NOSYNC))
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block)
                check_inst(e, inst, &function->attrs);
}
