#include "learn/infer/trial.h"

#include <math.h>

#include "interp/interp.h"
#include "interp/sample.h"

enum { MOST_BITS_TRIED_WHOLE = 10, SAMPLED_POINTS = 512, POINTS_PER_POISON_INPUT = 12 };

/* ---- Values */

Bits scalar_convert(Bits bits, Scalar from, Scalar to)
{
    const Op op = from.format ? (to.format ? OP_ARG : OP_FPTOSI_SAT)
                  : to.format ? OP_SITOFP
                              : OP_SEXT;
    Bits result = 0;
    if (op == OP_ARG)
        return real_bits(to, real_of(from, bits));
    compute((Operation){op, .flags = 0}, from, to, (Bits[3]){bits}, &result);
    return result;
}

static Bits random_bits(Random *random)
{
    const Bits high = random_next(random);
    return high << 64 | random_next(random);
}

static Bits random_integer(Random *random, unsigned width)
{
    const unsigned count = random_below(random, width);
    Bits bits;
    switch (random_below(random, 8)) {
    case 0: bits = (Bits)1 << count; break;
    case 1: bits = bits_mask(count + 1); break;
    case 2: bits = count; break;
    case 3:
    case 4: bits = random_bits(random) & bits_mask(count + 1); break;
    default: return random_bits(random);
    }
    const unsigned twist = random_below(random, 8);
    return twist == 0 ? ~bits : twist == 1 ? -bits : bits;
}

static Bits random_float(Random *random, Scalar type)
{
    static const double edges[] = {0, 0, 0.5, 1, 1, 2, INFINITY, NAN};
    const Bits sign = random_one_in(random, 3) ? bits_sign(type.width) : 0;
    const Bits edge = real_bits(type, edges[random_below(random, COUNT_OF(edges))]);
    const int exponent = (int)random_below(random, 24) - 6;
    switch (random_below(random, 10)) {
    case 0:
    case 9: return sign | edge;
    case 1: return sign | ((edge + random_below(random, 3) - 1) & bits_mask(type.width - 1));
    case 2: return sign | real_bits(type, ldexp(1, exponent));
    case 8: return random_integer(random, type.width);
    case 3:
    case 4: return sign | real_bits(type, random_below(random, 1U << random_below(random, 12)));
    case 5:
    case 6: return sign | real_bits(type, ldexp(random_below(random, 64), exponent - 6));
    default: return random_bits(random);
    }
}

static Bits random_relative(const Draft *draft, const Row *row, Scalar type, Random *random)
{
    const unsigned index = random_below(random, draft->variable_count);
    const Variable *other = &draft->variables[index];
    Bits bits = row->values[index];
    if (other->value)
        calc_evaluate(draft, other->value, row, &bits);
    bits = scalar_convert(bits, row->types[other->type], type);
    const unsigned twist = random_below(random, 8);
    if (twist == 0)
        bits = type.format ? bits ^ bits_sign(type.width) : -bits;
    else if (twist == 1 && !type.format)
        bits ^= (Bits)1 << random_below(random, type.width);
    else if (twist == 2)
        bits = type.format ? real_bits(type, real_of(type, bits) + random_below(random, 3) - 1)
                           : (Bits)1 << bits % type.width;
    return bits + random_below(random, 3) - 1;
}

void row_vary(const Draft *draft, Row *row, unsigned variable, Random *random)
{
    const Variable *it = &draft->variables[variable];
    const Scalar type = row->types[it->type];
    const unsigned sorts = draft->types[it->type].sorts;
    Bits bits;
    if (sorts & SORT_PRED)
        bits = sample_pred(random, sorts & SORT_ICMP, true);
    else if (it->role == ROLE_FLAG)
        bits = random_one_in(random, 6);
    else if (it->is_amount && it->role != ROLE_INPUT && !random_one_in(random, 16))
        bits = random_below(random, type.width);
    else if (random_one_in(random, it->role == ROLE_INPUT ? 2 : 5))
        bits = random_relative(draft, row, type, random);
    else
        bits = type.format ? random_float(random, type) : random_integer(random, type.width);
    row->values[variable] = bits & bits_mask(type.width);
}

void row_vary_inputs(const Draft *draft, Row *row, Random *random)
{
    row->poison = 0;
    for (VariableSet left = draft_free(draft, ROLE_INPUT); left; left &= left - 1) {
        row_vary(draft, row, __builtin_ctz(left), random);
        row->poison |= random_one_in(random, 32) ? left & -left : 0;
    }
}

bool row_is_assumed(const Draft *draft, const Function *before, const Row *row)
{
    bool assumes = false;
    VEC_EACH (Value *, arg, &before->args)
        assumes |= (*arg)->attrs != NULL;
    FOR_INSTS (inst, before->blocks.items[0])
        assumes |= inst->op == OP_ASSUME;
    if (!assumes || row->poison & draft_free(draft, ROLE_INPUT))
        return !assumes;
    Arena arena = {0};
    Datum *args = ARENA_ARRAY(&arena, Datum, before->args.len);
    for (unsigned i = 0; i < before->args.len; i++) {
        args[i] = datum_new(&arena, &before->module->layout, before->args.items[i]->type);
        for (unsigned input = 0; input < draft->variable_count; input++)
            for (unsigned lane = 0; lane < args[i].count; lane++)
                if (draft->variables[input].origin == before->args.items[i])
                    args[i].lanes[lane].bits =
                        bits_to_wide(&arena, row->values[input], args[i].lanes[lane].bits.width);
    }
    const Run run = interp_run(&arena, before, &(World){.args = args});
    const bool assumed = run.end == RUN_RETURNED && run.result.lanes[0].state == LANE_DEFINED;
    arena_release(&arena);
    return assumed;
}

/* ---- One point */

typedef struct {
    const Draft *draft;
    const Shape *shape;
    Row *row;
    Operation operations[DRAFT_STEPS];
    Bits values[DRAFT_STEPS];
    bool poison[DRAFT_STEPS];
    Flags leeway; /* that the pattern's fast-math flags give */
    /* Of the pattern's steps, over the points so far. */
    Bits first[DRAFT_STEPS];
    uint8_t seen[DRAFT_STEPS]; /* a bit for each operand that it has differed from, and VARIES */
    unsigned defined_points;
} Machine;

enum { VARIES = 1 << 3 };

static bool is_input(const Machine *machine, const DraftStep *step)
{
    if (step->count || step->calc->kind != CALC_VARIABLE)
        return false;
    const Variable *variable = &machine->draft->variables[step->calc->index];
    return variable->role == ROLE_INPUT && !variable->value;
}

bool trial_suits(const Draft *draft, const Row *row)
{
    const Shape *shape = &draft->shapes[row->shape];
    for (const DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        const Scalar from = row->types[shape->steps[step->args[0]].type];
        if (step->count && !step->resizes &&
            !compute_suits(step->operation.op, from, row->types[step->type]))
            return false;
    }
    return true;
}

static void set_kept_flags(Machine *machine, bool asks)
{
    const Shape *shape = machine->shape;
    for (const DraftKeep *keep = shape->keeps; keep < shape->keeps + shape->keep_count; keep++) {
        if (keep->source_count || (keep->condition && keep->condition->asks) != asks)
            continue;
        Flags *flags = &machine->operations[keep->step].flags;
        *flags = (*flags & ~keep->flag) | shape->steps[keep->step].operation.flags;
        if (!keep->condition || calc_holds(machine->draft, keep->condition, machine->row))
            *flags |= keep->flag;
    }
}

static bool meets_conditions(const Machine *machine, bool asks)
{
    const Shape *shape = machine->shape;
    for (unsigned i = 0; i < shape->condition_count; i++)
        if (shape->conditions[i]->asks == asks &&
            !calc_holds(machine->draft, shape->conditions[i], machine->row))
            return false;
    return true;
}

/* Computes what does not depend on the inputs. False if the rule does not apply. */
static bool start(Machine *machine, const Draft *draft, Row *row)
{
    const Shape *shape = &draft->shapes[row->shape];
    machine->draft = draft;
    machine->shape = shape;
    machine->row = row;
    machine->leeway = machine->defined_points = 0;
    if (!meets_conditions(machine, false))
        return false;
    for (unsigned i = 0; i < shape->step_count; i++) {
        const DraftStep *step = &shape->steps[i];
        machine->operations[i] = step->operation;
        machine->seen[i] = 0;
        machine->values[i] = 0;
        if (!step->calc || is_input(machine, step))
            continue;
        machine->poison[i] = !calc_evaluate(draft, step->calc, row, &machine->values[i]);
        if (step->count)
            machine->operations[i].pred = (Pred)machine->values[i];
        else if (machine->poison[i] && step->calc->kind != CALC_POISON &&
                 (step->in_pattern || !calc_mentions(draft, step->calc)))
            return false;
    }
    set_kept_flags(machine, false);
    for (unsigned i = 0; i < shape->step_count && shape->steps[i].in_pattern; i++)
        machine->leeway |= machine->operations[i].flags & (FLAG_NSZ | FLAG_LICENSES);
    return true;
}

static void run_choice(Machine *machine, unsigned index)
{
    const DraftStep *step = &machine->shape->steps[index];
    const unsigned taken = step->args[machine->values[step->args[0]] ? 1 : 2];
    const Flags flags = machine->operations[index].flags;
    const Scalar type = machine->row->types[step->type];
    const unsigned barred =
        (flags & FLAG_NNAN ? CLASS_NAN : 0) | (flags & FLAG_NINF ? CLASS_INF : 0);
    machine->values[index] = machine->values[taken];
    machine->poison[index] =
        machine->poison[step->args[0]] || machine->poison[taken] ||
        (barred && type.format && real_class(type, machine->values[taken]) & barred);
}

/* The poison that a pair is built from does not count. */
static void run_insertion(Machine *machine, unsigned index)
{
    const DraftStep *step = &machine->shape->steps[index];
    const unsigned whole = step->args[0], part = step->args[1];
    const Bits mask = bits_mask(machine->row->types[step->type].width);
    const bool is_base = !machine->shape->steps[whole].count;
    const Bits old = is_base ? 0 : machine->values[whole], new = machine->values[part];
    machine->values[index] =
        machine->values[step->args[2]] ? (old & mask) | (new ? mask + 1 : 0) : (old & ~mask) | new;
    machine->poison[index] = machine->poison[part] || (!is_base && machine->poison[whole]);
}

/* False on UB, and where the pattern freezes poison and so may give anything. */
static bool run_step(Machine *machine, unsigned index)
{
    const DraftStep *step = &machine->shape->steps[index];
    const Row *row = machine->row;
    const Op op = step->operation.op;
    Bits args[3] = {0};
    bool poison = false;
    for (unsigned i = 0; i < step->count; i++) {
        args[i] = machine->values[step->args[i]];
        poison |= machine->poison[step->args[i]];
    }
    const Scalar to = row->types[step->type];
    if (op == OP_SELECT) {
        run_choice(machine, index);
    } else if (op == OP_INSERTVALUE) {
        run_insertion(machine, index);
    } else if (op == OP_EXTRACTELEMENT || op == OP_SHUFFLEVECTOR) {
        machine->values[index] = args[0];
        machine->poison[index] = machine->poison[step->args[0]];
    } else if (op == OP_GEP) {
        const Scalar offset = row->types[machine->shape->steps[step->args[1]].type];
        machine->poison[index] =
            compute_address(machine->operations[index], offset, args, &machine->values[index]) ||
            poison;
    } else if (op == OP_FREEZE) {
        machine->values[index] = poison ? 0x5a5a5a5b & bits_mask(to.width) : args[0];
        machine->poison[index] = false;
        return !poison || !step->in_pattern;
    } else {
        const bool is_signed_division = op == OP_SDIV || op == OP_SREM;
        if (op_has(op, TRAIT_DIVIDES) &&
            (machine->poison[step->args[1]] ||
             (poison && is_signed_division && args[1] == bits_mask(to.width))))
            return false;
        const Scalar from = row->types[machine->shape->steps[step->args[0]].type];
        const Computed computed =
            compute(machine->operations[index], from, to, args, &machine->values[index]);
        machine->poison[index] = poison || computed != COMPUTED;
        return computed != COMPUTED_UB;
    }
    return true;
}

static bool run_side(Machine *machine, bool of_pattern)
{
    const Shape *shape = machine->shape;
    Row *row = machine->row;
    for (unsigned i = 0; i < shape->step_count; i++) {
        const DraftStep *step = &shape->steps[i];
        if (step->in_pattern != of_pattern)
            continue;
        if (step->count && !run_step(machine, i))
            return false;
        if (is_input(machine, step)) {
            machine->values[i] = row->values[step->calc->index];
            machine->poison[i] = row->poison & step->calc->mentions;
        } else if (step->label) {
            const VariableSet label = variable_set(step->label - 1);
            row->values[step->label - 1] = machine->values[i];
            row->poison = machine->poison[i] ? row->poison | label : row->poison & ~label;
        }
    }
    return true;
}

/* Whether a NaN that the step gives may be any. */
static bool is_loose(const Machine *machine, unsigned index)
{
    const DraftStep *step = &machine->shape->steps[index];
    if (step->operation.op == OP_SELECT)
        return is_loose(machine, step->args[machine->values[step->args[0]] ? 1 : 2]);
    return op_has(step->operation.op, TRAIT_CHOOSES) ||
           (step->count && is_loose(machine, step->args[0]));
}

static bool is_close_enough(const Machine *machine, Scalar type, Bits old, Bits new)
{
    const double a = real_of(type, old), b = real_of(type, new);
    if (isnan(a) && isnan(b))
        return is_loose(machine, machine->shape->pattern);
    if (a == b)
        return machine->leeway & FLAG_NSZ;
    const bool is_ordinary = fabs(a) > 1e-3 && fabs(a) < 1e3;
    return machine->leeway & FLAG_LICENSES && (!is_ordinary || fabs(a - b) < fabs(a) / 16);
}

static Trial run_point(Machine *machine)
{
    const Shape *shape = machine->shape;
    if (!run_side(machine, true) || !meets_conditions(machine, true))
        return TRIAL_IDLE;
    set_kept_flags(machine, true);
    if (!run_side(machine, false))
        return TRIAL_FAILS;
    const DraftStep *result = &shape->steps[shape->result];
    if (machine->poison[shape->pattern])
        return !result->count && result->calc->kind == CALC_POISON ? TRIAL_HOLDS : TRIAL_IDLE;
    const Bits old = machine->values[shape->pattern], new = machine->values[shape->result];
    const Scalar type = machine->row->types[shape->steps[shape->pattern].type];
    return !machine->poison[shape->result] &&
                   (old == new || (type.format && is_close_enough(machine, type, old, new)))
               ? TRIAL_HOLDS
               : TRIAL_FAILS;
}

Trial trial_point(const Draft *draft, Row *row)
{
    Machine machine;
    return start(&machine, draft, row) ? run_point(&machine) : TRIAL_IDLE;
}

/* ---- Many points */

static bool passes(Machine *machine)
{
    const Trial trial = run_point(machine);
    const Shape *shape = machine->shape;
    for (unsigned i = 0; trial == TRIAL_HOLDS && i <= shape->pattern; i++) {
        const DraftStep *step = &shape->steps[i];
        if (!machine->defined_points)
            machine->first[i] = machine->values[i];
        machine->seen[i] |= machine->first[i] != machine->values[i] ? VARIES : 0;
        for (unsigned arg = 0; arg < step->count; arg++)
            if (machine->values[step->args[arg]] != machine->values[i] ||
                shape->steps[step->args[arg]].type != step->type)
                machine->seen[i] |= 1U << arg;
    }
    machine->defined_points += trial == TRIAL_HOLDS;
    return trial != TRIAL_FAILS;
}

/* An instruction is dull if it is a constant or a copy of an operand. */
static unsigned dullness_of(const Machine *machine)
{
    unsigned count = machine->defined_points <= 2;
    for (unsigned i = 0; i <= machine->shape->pattern; i++) {
        const unsigned operands = machine->shape->steps[i].count;
        count += operands && machine->seen[i] != (VARIES | word_mask(operands));
    }
    return count;
}

Trial trial_instance(const Draft *draft, Row *row, Random *random)
{
    Machine machine;
    if (!start(&machine, draft, row))
        return TRIAL_IDLE;
    if (!passes(&machine))
        return TRIAL_FAILS;
    const VariableSet inputs = draft_free(draft, ROLE_INPUT);
    unsigned bits = 0;
    for (VariableSet left = inputs; left; left &= left - 1)
        bits += row->types[draft->variables[__builtin_ctz(left)].type].width;
    const unsigned points = bits <= MOST_BITS_TRIED_WHOLE ? 1U << bits : SAMPLED_POINTS;
    const unsigned all = points + POINTS_PER_POISON_INPUT * __builtin_popcount(inputs);
    for (unsigned point = 0; point < all; point++) {
        /* Any odd factor visits every point, and this one goes far with each. */
        unsigned digits = ~(point * 0x9e3779b1U), index = 0;
        row->poison = 0;
        for (VariableSet left = inputs; left; left &= left - 1, index++) {
            const unsigned input = __builtin_ctz(left);
            const unsigned width = row->types[draft->variables[input].type].width;
            if (point >= points && (point - points) / POINTS_PER_POISON_INPUT == index)
                row->poison |= left & -left;
            if (bits > MOST_BITS_TRIED_WHOLE || point >= points) {
                row_vary(draft, row, input, random);
            } else {
                row->values[input] = digits & word_mask(width);
                digits >>= width;
            }
        }
        if (!passes(&machine))
            return TRIAL_FAILS;
    }
    row->poison = 0;
    row->dullness = dullness_of(&machine);
    return machine.defined_points ? TRIAL_HOLDS : TRIAL_IDLE;
}
