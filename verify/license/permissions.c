/* Whether the permissions to rewrite that a target has are the source's. A permission belongs to an
 * instruction, so each effect of the target is traced back beside the same effect of the source.
 * Where the source's expression has a permission throughout, the target's may have it anywhere.
 * Elsewhere the two must keep one shape, and each operation may only lose permissions. */
#include "verify/license/graph.h"

enum { MAX_DEPTH = 1000 };

/* Of all that a value is computed from. */
typedef struct {
    Flags has, lacks; /* permissions that some operation has, and that some strict one lacks */
    uint64_t inputs;  /* a bit for each argument, modulo 64 */
    uint64_t hash;    /* of the computation, flags aside */
} Summary;

typedef struct {
    Summary *of; /* by id */
    VEC(const Value *) effects;
    Summary reached; /* by all the effects together */
    Flags anywhere;  /* in dead code too */
} Body;

typedef struct {
    Arena arena;
    Body bodies[SIDE_COUNT];
    Map answers;
} Sides;

/* A callee may be a function of libm, and two roundings may be contracted into one. */
static Flags permissions(const Value *inst)
{
    const bool matters = license_matters(inst->op) || inst->op == OP_CALL || inst->op == OP_FPTRUNC;
    return matters ? inst->flags & FLAG_LICENSES : 0;
}

/* Whether the operation does no more than set a sign, as -0.0 - x and x * 1.0 do. */
static bool is_idle(const Value *inst)
{
    const bool adds = inst->op == OP_FADD || inst->op == OP_FSUB;
    if (!adds && inst->op != OP_FMUL && inst->op != OP_FDIV)
        return false;
    Arena arena = {0};
    bool idle = false;
    for (unsigned i = inst->op == OP_FDIV; i < 2; i++) {
        const Value *c = value_arg(inst, i);
        if (c->op != OP_CONST)
            continue;
        const IeeeFormat format = type_scalar(c->type)->format;
        const Wide unit = ieee_from_int(&arena, format, wide_of(&arena, 1, !adds), false, NULL);
        const Wide difference = wide_xor(&arena, unit, c->bits);
        idle |= wide_is_zero(difference) || wide_is_smin(difference);
    }
    arena_release(&arena);
    return idle;
}

/* Whether it computes a float in a way that a permission could change. */
static bool is_strict(const Value *inst)
{
    if (inst->op == OP_CALL)
        return type_is_float(inst->type);
    return op_info(inst->op)->flags & FLAG_REASSOC && op_has(inst->op, TRAIT_CHOOSES) &&
           !op_has(inst->op, TRAIT_CAST) && !is_idle(inst);
}

/* Tracing stops at these: any effect may have fed them. */
static bool is_opaque(const Value *value)
{
    return value->op == OP_PHI || value->op == OP_CALL || op_has(value->op, TRAIT_READS);
}

static bool is_effect(const Value *inst)
{
    return inst->op != OP_ASSUME && inst->op != OP_DEBUG &&
           (inst->op == OP_PHI || inst->op == OP_CALL ||
            op_has(inst->op, TRAIT_WRITES | TRAIT_STAYS | TRAIT_TERMINATOR));
}

static Summary summary_of(const Body *body, const Value *value)
{
    if (value->op == OP_GLOBAL)
        return (Summary){.hash = hash_bytes(value->global->name)};
    return value_is_constant(value) ? (Summary){.hash = (uintptr_t)value} : body->of[value->id];
}

static void include(Summary *whole, Summary part)
{
    whole->has |= part.has;
    whole->lacks |= part.lacks;
    whole->inputs |= part.inputs;
}

/* `opaque` is what an opaque value is taken to come from. */
static void summarize(Body *body, const Function *function, Summary opaque)
{
    for (uint32_t i = 0; i < function->args.len; i++)
        body->of[function->args.items[i]->id] =
            (Summary){.inputs = (uint64_t)1 << i % 64, .hash = i + 1};
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            Summary it = {permissions(inst), is_strict(inst) ? ~inst->flags & FLAG_LICENSES : 0,
                          .hash = hash_mix(inst->op, inst->pred)};
            for (unsigned i = 0; inst->op != OP_PHI && i < inst->arg_count; i++) {
                const Summary operand = summary_of(body, value_arg(inst, i));
                it.hash +=
                    hash_mix(i < 2 && op_has(inst->op, TRAIT_COMMUTES) ? 0 : i, operand.hash);
                if (!is_opaque(inst))
                    include(&it, operand);
            }
            if (is_opaque(inst))
                include(&it, opaque);
            body->of[inst->id] = it;
        }
}

static Body body_of(Arena *arena, const Function *function)
{
    Body body = {.of = ARENA_ARRAY(arena, Summary, function->value_count)};
    summarize(&body, function, (Summary){0});
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            body.anywhere |= permissions(inst);
            if (!is_effect(inst))
                continue;
            VEC_PUSH(arena, &body.effects, inst);
            body.reached.has |= permissions(inst);
            for (unsigned i = 0; i < inst->arg_count; i++)
                include(&body.reached, summary_of(&body, value_arg(inst, i)));
        }
    return body;
}

static bool covers(Sides *sides, const Value *source, const Value *target, Flags above,
                   unsigned depth);

static bool covers_operands(Sides *sides, const Value *source, const Value *target, Flags above,
                            unsigned depth)
{
    if (source->arg_count != target->arg_count || permissions(target) & ~permissions(source))
        return false;
    const bool may_swap =
        source->arg_count > 1 && (op_has(source->op, TRAIT_COMMUTES) || source->op == OP_FSUB);
    bool covered = false;
    for (unsigned swap = 0; swap <= may_swap && !covered; swap++) {
        covered = true;
        for (unsigned i = 0; i < source->arg_count && covered; i++)
            covered = covers(sides, value_arg(source, i < 2 ? i ^ swap : i), value_arg(target, i),
                             above, depth + 1);
    }
    return covered;
}

static bool has_floats(Summary summary)
{
    return summary.has | summary.lacks;
}

/* Steps over an operation of one side that only moves values, or their signs. */
static bool covers_past(Sides *sides, const Value *source, const Value *target, Side side,
                        Flags above, unsigned depth)
{
    const Value *inst = side == SOURCE ? source : target;
    if (value_is_constant(inst) || is_opaque(inst) || is_strict(inst) ||
        (side == TARGET && permissions(inst)))
        return false;
    bool any = false;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *operand = value_arg(inst, i);
        if (!has_floats(summary_of(&sides->bodies[side], operand)))
            continue;
        any = true;
        if (!covers(sides, side == SOURCE ? operand : source, side == SOURCE ? target : operand,
                    above, depth + 1))
            return false;
    }
    return any;
}

static bool covers_by_shape(Sides *sides, const Value *source, const Value *target, Flags above,
                            unsigned depth)
{
    if (is_opaque(source) && source->op == target->op)
        return !(permissions(target) & ~permissions(source));
    const bool both_strict = is_strict(source) && is_strict(target);
    const bool alike = both_strict || source->op == target->op;
    if (alike && !value_is_constant(source) && !is_opaque(source) && !is_opaque(target) &&
        source->arg_count &&
        covers_operands(sides, source, target, both_strict ? permissions(target) : above, depth))
        return true;
    return covers_past(sides, source, target, TARGET, above, depth) ||
           covers_past(sides, source, target, SOURCE, above, depth);
}

/* `above` has the permissions of the target's operation that reads `target`. That operation must
 * not have taken over work that was strict. */
static bool covers(Sides *sides, const Value *source, const Value *target, Flags above,
                   unsigned depth)
{
    const Summary given = summary_of(&sides->bodies[SOURCE], source);
    const Summary taken = summary_of(&sides->bodies[TARGET], target);
    if (!(taken.has & ~given.has) && !((taken.has | above) & given.lacks) &&
        !(taken.has && taken.inputs & ~given.inputs))
        return true;
    if (taken.has & ~given.has || value_is_constant(source) || value_is_constant(target) ||
        depth == MAX_DEPTH)
        return false;
    const uint32_t key[] = {source->id, target->id, above};
    const Str name = {arena_copy(&sides->arena, key, sizeof key), sizeof key};
    const bool *known = map_get(&sides->answers, name);
    if (known)
        return *known;
    const bool covered = covers_by_shape(sides, source, target, above, depth);
    *map_slot(&sides->arena, &sides->answers, name) =
        arena_copy(&sides->arena, &covered, sizeof covered);
    return covered;
}

static bool effects_line_up(const Body *source, const Body *target)
{
    bool alike = source->effects.len == target->effects.len;
    for (uint32_t i = 0; alike && i < source->effects.len; i++)
        alike = source->effects.items[i]->op == target->effects.items[i]->op &&
                source->effects.items[i]->arg_count == target->effects.items[i]->arg_count;
    return alike;
}

/* What a computation that both sides have has gained, wherever it stands among the rest. */
static Flags gained_in_place(Sides *sides, const Pair *pair)
{
    IntMap had = {0};
    Flags gained = 0;
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        VEC_EACH (Block *, block, &(side == SOURCE ? pair->before : pair->after)->ordered)
            FOR_INSTS (inst, *block) {
                void **slot =
                    intmap_slot(&sides->arena, &had, sides->bodies[side].of[inst->id].hash);
                if (side == SOURCE && is_strict(inst)) {
                    Flags *flags = *slot = *slot ? *slot : ARENA_NEW(&sides->arena, Flags);
                    *flags |= permissions(inst);
                } else if (side == TARGET && *slot) {
                    gained |= permissions(inst) & ~*(Flags *)*slot;
                }
            }
    return gained;
}

/* An operation by its kind, the sizes of its constants and the arguments behind it. */
static uint64_t outline_of(Arena *arena, const Body *body, const Value *inst)
{
    uint64_t hash = hash_mix(inst->op == OP_FSUB ? OP_FADD : inst->op, body->of[inst->id].inputs);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (arg->op == OP_CONST)
            hash += hash_mix(
                0, wide_word(wide_and(arena, arg->bits, wide_smax(arena, arg->bits.width)), 0));
    }
    return hash;
}

/* Whether more operations of some outline have the permission, or lack it, on this side. */
static bool has_more(Sides *sides, const Pair *pair, Side side, Flags permission, bool with)
{
    IntMap counts = {0};
    bool more = false;
    for (unsigned own = 0; own < 2; own++) {
        const Side which = own ? side : !side;
        VEC_EACH (Block *, block, &(which == SOURCE ? pair->before : pair->after)->ordered)
            FOR_INSTS (inst, *block) {
                if (!is_strict(inst) || !inst->use_count || !(inst->flags & permission) == with)
                    continue;
                void **slot = intmap_slot(&sides->arena, &counts,
                                          outline_of(&sides->arena, &sides->bodies[which], inst));
                int *count = *slot = *slot ? *slot : ARENA_NEW(&sides->arena, int);
                more |= (*count += own ? 1 : -1) > 0;
            }
    }
    return more;
}

/* Shapes cannot tell which operation became which, if one without a permission has gone and one
 * with it has come. */
static Flags may_have_moved(Sides *sides, const Pair *pair)
{
    Flags moved = 0;
    for (Flags left = sides->bodies[TARGET].anywhere & sides->bodies[SOURCE].reached.lacks; left;
         left &= left - 1)
        if (has_more(sides, pair, TARGET, left & -left, true) &&
            has_more(sides, pair, SOURCE, left & -left, false))
            moved |= left & -left;
    return moved;
}

/* Some of the target's permissions if any is unaccounted for, else none. */
static Flags invented(Sides *sides, const Pair *pair)
{
    Body *source = &sides->bodies[SOURCE], *target = &sides->bodies[TARGET];
    *source = body_of(&sides->arena, pair->before);
    *target = body_of(&sides->arena, pair->after);
    const Flags gained = (target->anywhere & ~source->anywhere) | gained_in_place(sides, pair) |
                         may_have_moved(sides, pair);
    if (gained)
        return gained;
    /* Without a match, the whole source counts as one expression. */
    const Flags wanted = target->reached.has;
    if (!effects_line_up(source, target))
        return wanted & (source->reached.lacks | ~source->reached.has);
    summarize(source, pair->before, source->reached);
    for (uint32_t i = 0; i < source->effects.len; i++)
        if (!covers_operands(sides, source->effects.items[i], target->effects.items[i], 0, 0))
            return wanted & source->reached.lacks ? wanted & source->reached.lacks : wanted;
    return 0;
}

static bool has_permissions(const Function *function)
{
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block)
            if (permissions(inst))
                return true;
    return false;
}

Str license_invented(Arena *arena, const Pair *pair)
{
    Sides sides = {0};
    const Flags flags = has_permissions(pair->after) ? invented(&sides, pair) : 0;
    arena_release(&sides.arena);
    if (!flags)
        return (Str){0};
    return str_format(arena, "the target has %.*s where the source does not",
                      STR_ARG(flag_name(flags & -flags)));
}

/* Whether the source has a permission on something that the target does not compute. */
static bool uses_permission(Arena *arena, const Pair *pair)
{
    const Body source = body_of(arena, pair->before), target = body_of(arena, pair->after);
    IntMap kept = {0};
    for (uint32_t id = 0; id < pair->after->value_count; id++)
        *intmap_slot(arena, &kept, target.of[id].hash) = arena;
    VEC_EACH (Block *, block, &pair->before->ordered)
        FOR_INSTS (inst, *block)
            if (permissions(inst) && !intmap_get(&kept, source.of[inst->id].hash))
                return true;
    return false;
}

bool license_is_in_doubt(const Pair *pair)
{
    Arena scratch = {0};
    const bool in_doubt = has_permissions(pair->before) && uses_permission(&scratch, pair) &&
                          !graph_build(&scratch, pair, &(Graph){0});
    arena_release(&scratch);
    return in_doubt;
}
