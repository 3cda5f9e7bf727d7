#include "verify/semantics/memory/uses.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/library.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/object.h"

unsigned call_arg_uses(const Value *call, unsigned index)
{
    const Attrs arg = call_arg_promises(call, index);
    const unsigned denied = callee_promises(call).denied, captures = call_arg_captures(call, index);
    if (arg.byval)
        return USE_PASSED | USE_READS;
    if (call_frees(call, index))
        return USE_PASSED | USE_WRITES;
    const bool reads = !(arg.set & (ATTR_READNONE | ATTR_WRITEONLY)) && !(denied & DENY_ARG_READ);
    const bool writes = !(arg.set & (ATTR_READNONE | ATTR_READONLY)) && !(denied & DENY_ARG_WRITE);
    /* A callee that writes nothing can keep it only in its result; a pointer there is followed. */
    const bool can_keep =
        (captures & CAPTURES_PROVENANCE && (denied & DENY_WRITES) != DENY_WRITES) ||
        (call->type->kind != TYPE_VOID && !type_is_ptr(call->type));
    const bool gives =
        captures & (CAPTURES_PROVENANCE | CAPTURES_PROVENANCE << CAPTURES_IN_RESULT) ||
        arg.set & ATTR_RETURNED;
    return USE_PASSED | (library_find(call) ? 0 : USE_SHOWN) | (reads ? USE_READS : 0) |
           (writes ? USE_WRITES : 0) | (captures ? USE_COMPARED : 0) |
           (gives ? USE_CAPTURES | (can_keep ? USE_KEPT : 0) : 0);
}

unsigned pointer_use(const Use *use)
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
    case OP_STORE: return index ? USE_WRITES : USE_CAPTURES | USE_LOST | USE_SHOWN;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return index ? USE_READS : USE_WRITES;
    case OP_LIFETIME_START: return USE_MARKED | USE_STARTED;
    case OP_LIFETIME_END: return USE_MARKED;
    case OP_ICMP: return USE_COMPARED;
    case OP_RET: return USE_CAPTURES | USE_SHOWN;
    case OP_CALL:
    case OP_INVOKE: return call_arg_uses(user, index);
    default: return USE_READS | USE_WRITES | USE_CAPTURES | USE_LOST | USE_SHOWN;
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
            const unsigned own = use->user->op == OP_DEBUG ? 0 : pointer_use(use);
            const bool derives =
                !own || (own & USE_PASSED && own & USE_CAPTURES && type_is_ptr(use->user->type));
            uses |= own | (use->user->flags & FLAG_VOLATILE ? USE_COMPARED : 0);
            if (derives && !ptrmap_get(&seen, use->user)) {
                ptrmap_put(arena, &seen, use->user, use->user);
                VEC_PUSH(arena, &pending, use->user);
            }
        }
    }
    return uses;
}
