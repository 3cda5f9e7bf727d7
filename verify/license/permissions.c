/* Which permissions to rewrite a target gives itself, and which of the source's it may have used.
 * Instructions are matched by what they compute, flags aside. One that the source has too may keep
 * the permissions that it has there, and of several such one must be as strict as the strictest; a
 * new one may have those of the instructions that went. */
#include "verify/license/graph.h"

/* What the instructions that compute one thing have in common, on each side. */
typedef struct {
    bool in[SIDE_COUNT];
    Flags some[SIDE_COUNT], all[SIDE_COUNT]; /* permissions */
    Flags flags;                             /* of the source, whether they matter or not */
} Computation;

typedef struct {
    Arena arena;
    Map by_key;
    VEC(Computation *) all;
} Computations;

static Flags permissions(const Value *inst)
{
    /* A callee may be a function of libm. */
    return license_matters(inst->op) || inst->op == OP_CALL ? inst->flags & FLAG_LICENSES : 0;
}

/* The key must outlive the table. */
static Computation *intern(Computations *table, Str key)
{
    void **slot = map_slot(&table->arena, &table->by_key, key);
    if (!*slot) {
        *slot = ARENA_NEW(&table->arena, Computation);
        VEC_PUSH(&table->arena, &table->all, *slot);
    }
    return *slot;
}

/* An address that is the same on both sides. `known` has it for arguments and instructions. */
static uintptr_t identity_of(Computations *table, const uintptr_t *known, const Value *value)
{
    if (value->op == OP_GLOBAL)
        return (uintptr_t)intern(table,
                                 str_format(&table->arena, "@%.*s", STR_ARG(value->global->name)));
    return value_is_constant(value) ? (uintptr_t)value : known[value->id];
}

/* Phis of one type are taken to be alike, since control flow may have changed. */
static Computation *computation_of(Computations *table, const uintptr_t *known, const Value *inst)
{
    enum { HEAD = 4 };
    const unsigned count = inst->op == OP_PHI ? 0 : inst->arg_count;
    uintptr_t *key = ARENA_ARRAY(&table->arena, uintptr_t, HEAD + count);
    key[1] = inst->op; /* after a zero, which no name starts with */
    key[2] = inst->pred;
    key[3] = inst->type->width;
    for (unsigned i = 0; i < count; i++)
        key[HEAD + i] = identity_of(table, known, value_arg(inst, i));
    if (op_has(inst->op, TRAIT_COMMUTES) && key[HEAD] > key[HEAD + 1]) {
        const uintptr_t first = key[HEAD];
        key[HEAD] = key[HEAD + 1];
        key[HEAD + 1] = first;
    }
    return intern(table, (Str){(const char *)key, (HEAD + count) * sizeof *key});
}

static void add_side(Computations *table, const Pair *pair, Side side)
{
    const Function *function = side == SOURCE ? pair->before : pair->after;
    uintptr_t *known = ARENA_ARRAY(&table->arena, uintptr_t, function->value_count);
    for (uint32_t i = 0; i < function->args.len; i++)
        known[function->args.items[i]->id] = i + 1;
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            Computation *it = computation_of(table, known, inst);
            known[inst->id] = (uintptr_t)it;
            it->some[side] |= permissions(inst);
            it->all[side] = (it->in[side] ? it->all[side] : FLAG_LICENSES) & permissions(inst);
            it->flags |= side == SOURCE ? inst->flags & FLAG_LICENSES : 0;
            it->in[side] = true;
        }
}

static bool has_licenses(const Function *function)
{
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block)
            if (inst->flags & FLAG_LICENSES)
                return true;
    return false;
}

/* What became of the permissions. */
typedef struct {
    Flags used;     /* those of the source's instructions that went */
    Flags invented; /* those of the target that nothing accounts for */
} Change;

static Change compare_sides(const Pair *pair)
{
    Computations table = {0};
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        add_side(&table, pair, side);
    Change change = {0};
    Flags freed = 0, wanted = 0;
    VEC_EACH (Computation *, each, &table.all) {
        const Computation *it = *each;
        if (!it->in[TARGET]) {
            change.used |= it->some[SOURCE];
            freed |= it->flags;
        } else if (!it->in[SOURCE]) {
            wanted |= it->some[TARGET];
        } else {
            change.invented |=
                (it->some[TARGET] & ~it->some[SOURCE]) | (it->all[TARGET] & ~it->all[SOURCE]);
        }
    }
    change.invented |= wanted & ~freed;
    arena_release(&table.arena);
    return change;
}

bool license_is_in_doubt(const Pair *pair)
{
    if (!has_licenses(pair->before) || !compare_sides(pair).used)
        return false;
    Arena scratch = {0};
    const bool in_doubt = !graph_build(&scratch, pair, &(Graph){0});
    arena_release(&scratch);
    return in_doubt;
}

Str license_invented(Arena *arena, const Pair *pair)
{
    const Flags invented = has_licenses(pair->after) ? compare_sides(pair).invented : 0;
    if (!invented)
        return (Str){0};
    return str_format(arena, "the target has %.*s where the source does not",
                      STR_ARG(flag_name(invented & -invented)));
}
