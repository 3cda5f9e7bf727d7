/* Whether the permissions to rewrite that a target has are the source's. A permission belongs to an
 * instruction, so each effect of the target is traced back beside the same effect of the source.
 * Where the source's expression has a permission throughout, the target's may have it anywhere.
 * Elsewhere the two must keep one shape, and each operation may only lose permissions. Shapes tell
 * which part became which only if one alone has changed, so several count as one expression. */
#include "verify/license/graph.h"

enum { MAX_DEPTH = 1000, OF_CAST = 32 };

/* Flags. Those of a conversion lie OF_CAST bits higher: arithmetic neither lends nor lacks them. */
typedef uint64_t Permissions;

/* Of all that a value is computed from. */
typedef struct {
    Permissions has, lacks; /* that some operation has, and that some strict one lacks */
    Permissions usable;     /* that stand where they permit some rewrite */
    Permissions offers;     /* that an operation which reads it could make use of */
    uint64_t inputs;        /* a bit for each argument, modulo 64 */
    uint64_t hash;          /* of the computation, flags aside */
} Summary;

typedef struct {
    Summary *of; /* by id */
    VEC(const Value *) effects;
    Summary reached;      /* by all the effects together */
    Permissions anywhere; /* in dead code too */
} Body;

typedef struct {
    Arena arena;
    Body bodies[SIDE_COUNT];
    Map answers;
} Sides;

static bool converts(const Value *inst)
{
    return inst->op == OP_FPTRUNC || inst->op == OP_FPEXT;
}

static Permissions placed(const Value *inst, Flags flags)
{
    return (Permissions)(flags & FLAG_LICENSES) << (converts(inst) ? OF_CAST : 0);
}

/* A callee may be a function of libm, and two roundings may be contracted into one. */
static Permissions permissions(const Value *inst)
{
    const bool matters = license_matters(inst->op) || inst->op == OP_CALL || converts(inst);
    return matters ? placed(inst, inst->flags) : 0;
}

/* Whether the operation does no more than set a sign, as -0.0 - x and x * 1.0 do. */
static bool is_idle(const Value *inst)
{
    const bool adds = inst->op == OP_FADD || inst->op == OP_FSUB;
    if (!license_is_basic(inst->op))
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
    if (inst_is_call(inst))
        return type_is_float(inst->type);
    return op_info(inst->op)->flags & FLAG_REASSOC && op_has(inst->op, TRAIT_CHOOSES) &&
           !op_has(inst->op, TRAIT_CAST) && !is_idle(inst);
}

/* An addition or a product alone has nothing to be rewritten with. */
static Permissions usable(const Value *inst, Permissions offered)
{
    const Permissions of_basic = offered | (inst->op == OP_FDIV ? FLAG_ARCP : 0);
    if (!is_strict(inst))
        return 0;
    return license_is_basic(inst->op) ? permissions(inst) & of_basic : permissions(inst);
}

/* Tracing stops at these: any effect may have fed them. */
static bool is_opaque(const Value *value)
{
    return value->op == OP_PHI || op_has(value->op, TRAIT_READS);
}

static bool is_effect(const Value *inst)
{
    return inst->op != OP_DEBUG &&
           (is_opaque(inst) || inst_may_trap(inst) ||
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
    whole->usable |= part.usable;
    whole->offers |= part.offers;
    whole->inputs |= part.inputs;
}

static Summary summary_of_inst(const Body *body, const Value *inst)
{
    Summary it = {.offers = is_opaque(inst) ? FLAG_REASSOC | FLAG_CONTRACT : 0,
                  .hash = hash_mix(inst->op, inst->pred)};
    for (unsigned i = 0; inst->op != OP_PHI && i < inst->arg_count; i++) {
        const Summary operand = summary_of(body, value_arg(inst, i));
        it.hash += hash_mix(i < 2 && op_has(inst->op, TRAIT_COMMUTES) ? 0 : i, operand.hash);
        if (!is_opaque(inst))
            include(&it, operand);
    }
    it.has |= permissions(inst);
    it.lacks |= is_strict(inst) || converts(inst) ? placed(inst, ~inst->flags) : 0;
    it.usable |= usable(inst, it.offers);
    const bool adds = inst->op == OP_FADD || inst->op == OP_FSUB;
    if (is_strict(inst))
        it.offers |= permissions(inst) & (FLAG_REASSOC | (adds ? 0 : FLAG_CONTRACT));
    return it;
}

/* `opaque` is what an opaque value is taken to come from. If given, it also tells them apart. */
static void summarize(Body *body, const Function *function, const Summary *opaque)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < function->args.len; i++)
        body->of[function->args.items[i]->id] =
            (Summary){.inputs = (uint64_t)1 << i % 64, .hash = i + 1};
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            Summary it = summary_of_inst(body, inst);
            if (opaque && is_opaque(inst)) {
                include(&it, *opaque);
                it.hash = hash_mix(inst->op, count++);
            }
            body->of[inst->id] = it;
        }
}

static Body body_of(Arena *arena, const Function *function)
{
    Body body = {.of = ARENA_ARRAY(arena, Summary, function->value_count)};
    summarize(&body, function, NULL);
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            body.anywhere |= permissions(inst);
            if (!is_effect(inst))
                continue;
            VEC_PUSH(arena, &body.effects, inst);
            include(&body.reached, body.of[inst->id]);
            for (unsigned i = 0; i < inst->arg_count; i++)
                include(&body.reached, summary_of(&body, value_arg(inst, i)));
        }
    return body;
}

/* Operands that stand in the same places on both sides. */
typedef struct {
    Summary changed[SIDE_COUNT], kept[SIDE_COUNT];
    unsigned changes;
    bool steers; /* the operation, a condition, an index, an address or an edge has changed */
} Places;

static void add_place(const Sides *sides, Places *places, const Value *source, const Value *target)
{
    const Summary given = summary_of(&sides->bodies[SOURCE], source);
    const Summary taken = summary_of(&sides->bodies[TARGET], target);
    const bool is_changed = given.hash != taken.hash;
    Summary *into = is_changed ? places->changed : places->kept;
    include(&into[SOURCE], given);
    include(&into[TARGET], taken);
    places->changes += is_changed;
    places->steers |=
        is_changed && !type_is_float(source->type) && !type_is_aggregate(source->type);
}

/* Whether a value with a permission may have come to stand for one without. */
static bool may_have_moved(const Places *places)
{
    Summary loose[SIDE_COUNT] = {0};
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        if (places->changes > 1)
            include(&loose[side], places->changed[side]);
        if (places->steers)
            include(&loose[side], places->kept[side]);
    }
    return loose[TARGET].has & loose[SOURCE].lacks;
}

static bool covers(Sides *sides, const Value *source, const Value *target, Permissions above,
                   unsigned depth);

static bool covers_operands(Sides *sides, const Value *source, const Value *target,
                            Permissions above, unsigned depth)
{
    if (source->arg_count != target->arg_count || permissions(target) & ~permissions(source))
        return false;
    const bool may_swap =
        source->arg_count > 1 && (op_has(source->op, TRAIT_COMMUTES) || source->op == OP_FSUB);
    bool covered = false;
    for (unsigned swap = 0; swap <= may_swap && !covered; swap++) {
        Places places = {.steers = source->op != target->op || source->pred != target->pred ||
                                   (swap && !op_has(source->op, TRAIT_COMMUTES))};
        covered = true;
        for (unsigned i = 0; i < source->arg_count && covered; i++) {
            const Value *own = value_arg(source, i < 2 ? i ^ swap : i);
            add_place(sides, &places, own, value_arg(target, i));
            covered = covers(sides, own, value_arg(target, i), above, depth + 1);
        }
        covered &= !may_have_moved(&places);
    }
    return covered;
}

static bool has_floats(Summary summary)
{
    return summary.has | summary.lacks;
}

/* Steps over an operation of one side that only moves values, or their signs. */
static bool covers_past(Sides *sides, const Value *source, const Value *target, Side side,
                        Permissions above, unsigned depth)
{
    const Value *inst = side == SOURCE ? source : target;
    if (value_is_constant(inst) || is_opaque(inst) || is_strict(inst) ||
        (side == TARGET && permissions(inst)))
        return false;
    /* Another lane, or other bits, may be another computation. */
    const bool keeps_lanes =
        op_has(inst->op, TRAIT_LANEWISE) && (type_is_float(inst->type) || type_is_bool(inst->type));
    if (!keeps_lanes && summary_of(&sides->bodies[TARGET], target).has &
                            summary_of(&sides->bodies[SOURCE], source).lacks)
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

static bool covers_by_shape(Sides *sides, const Value *source, const Value *target,
                            Permissions above, unsigned depth)
{
    if (is_opaque(source) && source->op == target->op)
        return sides->bodies[SOURCE].of[source->id].hash ==
               sides->bodies[TARGET].of[target->id].hash;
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
static bool covers(Sides *sides, const Value *source, const Value *target, Permissions above,
                   unsigned depth)
{
    const Summary given = summary_of(&sides->bodies[SOURCE], source);
    const Summary taken = summary_of(&sides->bodies[TARGET], target);
    const bool gains = taken.has & ~given.has || taken.usable & ~given.usable;
    if (!gains && !((taken.has | above) & given.lacks) &&
        !(taken.has && taken.inputs & ~given.inputs))
        return true;
    if (gains || value_is_constant(source) || value_is_constant(target) || depth == MAX_DEPTH)
        return false;
    const uint64_t key[] = {source->id, target->id, above};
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
                source->effects.items[i]->arg_count == target->effects.items[i]->arg_count &&
                source->effects.items[i]->target_count == target->effects.items[i]->target_count;
    return alike;
}

static bool covers_effects(Sides *sides)
{
    Places places = {0};
    for (uint32_t i = 0; i < sides->bodies[SOURCE].effects.len; i++) {
        const Value *source = sides->bodies[SOURCE].effects.items[i];
        const Value *target = sides->bodies[TARGET].effects.items[i];
        if (!covers_operands(sides, source, target, 0, 0))
            return false;
        for (unsigned k = 0; k < source->arg_count; k++)
            add_place(sides, &places, value_arg(source, k), value_arg(target, k));
        places.steers |= source->block->id != target->block->id;
        for (unsigned k = 0; k < source->target_count; k++)
            places.steers |= source->targets[k]->id != target->targets[k]->id;
    }
    return !may_have_moved(&places);
}

/* How many operations that may be rewritten repeat another of their block. Each could then give
 * another result. */
static unsigned count_repeats(Arena *arena, const Body *body, const Function *function)
{
    IntMap seen = {0};
    unsigned count = 0;
    VEC_EACH (Block *, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            const Summary *it = &body->of[inst->id];
            void **slot = intmap_slot(arena, &seen, hash_mix(it->hash, (*block)->id));
            count += *slot && permissions(inst) & it->usable;
            *slot = arena;
        }
    return count;
}

/* Some of the target's permissions if any is unaccounted for, else none. */
static Permissions invented(Sides *sides, const Pair *pair)
{
    Body *source = &sides->bodies[SOURCE], *target = &sides->bodies[TARGET];
    *source = body_of(&sides->arena, pair->before);
    *target = body_of(&sides->arena, pair->after);
    const Permissions wanted = target->reached.has, mixed = wanted & source->reached.lacks;
    const Permissions gained = (target->anywhere & ~source->anywhere) |
                               (wanted & ~source->reached.has) |
                               (target->reached.usable & ~source->reached.usable);
    summarize(source, pair->before, &source->reached);
    summarize(target, pair->after, &(Summary){.has = mixed});
    if (gained || count_repeats(&sides->arena, target, pair->after) >
                      count_repeats(&sides->arena, source, pair->before))
        return gained ? gained : wanted;
    /* Without a match, the whole source counts as one expression. */
    if (!effects_line_up(source, target))
        return mixed;
    return covers_effects(sides) ? 0 : mixed ? mixed : wanted;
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
    const Permissions all = has_permissions(pair->after) ? invented(&sides, pair) : 0;
    const Flags flags = (Flags)(all | all >> OF_CAST);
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
