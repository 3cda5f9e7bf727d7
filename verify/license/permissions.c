/* Which permissions to rewrite a target gives itself, and which of the source's it may have used.
 * Instructions are matched by what they compute, flags aside. One that the source has too may keep
 * the permissions that it has there, and of several such one must be as strict as the strictest; a
 * new one may have those of the instructions that went. */
#include "verify/license/graph.h"

/* Of the instructions that compute one thing. */
typedef struct {
    Flags some, all;
} Granted;

/* The permissions that one function gives to each computation, by its number. */
typedef struct {
    uint64_t *numbers; /* by value id */
    IntMap granted;    /* to Granted */
} Numbering;

static uint64_t number_of(const Numbering *numbering, const Value *value)
{
    return value_is_constant(value)
               ? hash_mix(1, value->op == OP_CONST ? wide_hash(value->bits) : 0)
               : numbering->numbers[value->id];
}

static uint64_t number_inst(const Numbering *numbering, const Value *inst)
{
    uint64_t number = hash_mix(hash_mix(inst->op, inst->pred), inst->type->width);
    const unsigned unordered = op_has(inst->op, TRAIT_COMMUTES) ? 2 : 0;
    for (unsigned i = 0; inst->op != OP_PHI && i < inst->arg_count; i++)
        number += hash_mix(hash_mix(inst->op, i < unordered ? 0 : i),
                           number_of(numbering, value_arg(inst, i)));
    return hash_mix(0, number);
}

static Flags permissions(const Value *inst)
{
    /* A callee may be a function of libm. */
    return license_matters(inst->op) || inst->op == OP_CALL ? inst->flags & FLAG_LICENSES : 0;
}

static Numbering number_function(Arena *arena, const Function *function)
{
    Numbering numbering = {.numbers = ARENA_ARRAY(arena, uint64_t, function->value_count)};
    for (uint32_t i = 0; i < function->args.len; i++)
        numbering.numbers[function->args.items[i]->id] = hash_mix(2, i);
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            numbering.numbers[inst->id] = number_inst(&numbering, inst);
            void **slot = intmap_slot(arena, &numbering.granted, numbering.numbers[inst->id]);
            if (!*slot)
                *slot = arena_copy(arena, &(Granted){0, FLAG_LICENSES}, sizeof(Granted));
            Granted *granted = *slot;
            granted->some |= permissions(inst);
            granted->all &= permissions(inst);
        }
    return numbering;
}

/* Those of the instructions whose numbers `other` lacks; with no `other`, of all. */
static Flags permissions_outside(const Function *function, const Numbering *own,
                                 const Numbering *other)
{
    Flags flags = 0;
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block)
            if (!other || !intmap_get(&other->granted, own->numbers[inst->id]))
                flags |= inst->flags & FLAG_LICENSES;
    return flags;
}

bool license_is_in_doubt(const Pair *pair)
{
    if (!permissions_outside(pair->before, NULL, NULL))
        return false;
    Arena scratch = {0};
    const Numbering before = number_function(&scratch, pair->before);
    const Numbering after = number_function(&scratch, pair->after);
    Flags freed = 0;
    VEC_EACH (Block *, block, &pair->before->ordered)
        FOR_INSTS (inst, *block)
            if (!intmap_get(&after.granted, before.numbers[inst->id]))
                freed |= permissions(inst);
    const bool in_doubt = freed && !graph_build(&scratch, pair, &(Graph){0});
    arena_release(&scratch);
    return in_doubt;
}

Str license_invented(Arena *arena, const Pair *pair)
{
    if (!permissions_outside(pair->after, NULL, NULL))
        return (Str){0};
    Arena scratch = {0};
    const Numbering before = number_function(&scratch, pair->before);
    const Numbering after = number_function(&scratch, pair->after);
    const Flags freed = permissions_outside(pair->before, &before, &after);
    Flags invented = 0;
    VEC_EACH (Block *, block, &pair->after->ordered)
        FOR_INSTS (inst, *block) {
            const Granted *old = intmap_get(&before.granted, after.numbers[inst->id]);
            const Granted *new = intmap_get(&after.granted, after.numbers[inst->id]);
            invented |=
                old ? (new->some & ~old->some) | (new->all & ~old->all) : new->some & ~freed;
        }
    arena_release(&scratch);
    if (!invented)
        return (Str){0};
    return str_format(arena, "the target has %.*s where the source does not",
                      STR_ARG(flag_name(invented & -invented)));
}
