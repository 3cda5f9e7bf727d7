/* The samples are those of the very pair that a proof would get, in which phis are choices and path
 * conditions are assumptions. Random inputs seldom meet them all, so each round aims every row at
 * one that it fails. Pointers are taken for their addresses. */
#include "combine/integer/guess/probe.h"

#include "apply/slice/slice.h"
#include "combine/integer/guess/aim.h"
#include "combine/memory/address.h"

enum { MOST_ROUNDS = 48, ADDRESS_BITS = 64 };

typedef struct {
    const Module *module;
    Arena *arena;
    Sampler sampler;
    Subterm **terms; /* of the function being read, by value id */
    VEC(const Subterm *) goals;
    bool failed;
} Probe;

/* 0 if the value cannot be sampled. */
static unsigned width_of(const Value *value)
{
    if (value->type->kind == TYPE_PTR)
        return ADDRESS_BITS;
    return value->type->kind == TYPE_INT && value->type->width <= 64 ? value->type->width : 0;
}

static Subterm *add(Probe *probe, Subterm term)
{
    Sampler *sampler = &probe->sampler;
    Subterm *made = arena_copy(probe->arena, &term, sizeof term);
    made->column = arena_take(probe->arena, sizeof(Column));
    for (unsigned row = 0; row < BATCH_SIZE && !term.arg_count; row++) {
        made->column->bits[row] = term.constant;
        made->column->poison[row] = 0;
    }
    probe->failed |= sampler->target_count + sampler->constant_count + sampler->input_count ==
                     SAMPLER_MOST_TERMS;
    if (!probe->failed)
        sampler_list(sampler, made);
    return made;
}

static Subterm *number(Probe *probe, unsigned width, uint64_t bits)
{
    return add(probe, (Subterm){.op = OP_CONST, .width = width, .constant = bits});
}

static Subterm *binary(Probe *probe, Op op, Subterm *a, Subterm *b)
{
    return add(probe, (Subterm){.op = op, .width = a->width, .arg_count = 2, .args = {a, b}});
}

static void require(Probe *probe, Pred pred, Subterm *a, Subterm *b)
{
    const Subterm goal = {.op = OP_ICMP, .pred = pred, .width = 1, .arg_count = 2, .args = {a, b}};
    VEC_PUSH(probe->arena, &probe->goals, add(probe, goal));
}

static Subterm *input(Probe *probe, const Value *value)
{
    const unsigned width = width_of(value);
    if (!width)
        return NULL;
    Subterm *term = add(probe, (Subterm){.op = OP_ARG, .width = width});
    if (value->attrs && value->attrs->range_count == 1) {
        const uint64_t low = value->attrs->ranges->low.word, high = value->attrs->ranges->high.word;
        require(probe, PRED_ULT, binary(probe, OP_SUB, term, number(probe, width, low)),
                number(probe, width, (high - low) & word_mask(width)));
    }
    return term;
}

static Subterm *term_of(Probe *probe, const Value *value)
{
    if (!value_is_constant(value))
        return probe->terms[value->id];
    if (!width_of(value))
        return NULL;
    Subterm *term = number(probe, width_of(value), value->op == OP_CONST ? value->bits.word : 0);
    for (unsigned row = 0; row < BATCH_SIZE && value->op == OP_POISON; row++)
        term->column->poison[row] = 1;
    return term;
}

static Subterm *address(Probe *probe, const Value *gep)
{
    Subterm *base = term_of(probe, value_arg(gep, 0)), *index;
    const Layout *layout = &probe->module->layout;
    int64_t offset;
    if (gep_constant_offset(probe->module, gep, &offset))
        return binary(probe, OP_ADD, base, number(probe, ADDRESS_BITS, (uint64_t)offset));
    if (gep->arg_count != 2 || !layout_is_sized(layout, gep->pointee) ||
        !(index = term_of(probe, value_arg(gep, 1))) || index->width != ADDRESS_BITS)
        return input(probe, gep);
    const uint64_t size = layout_alloc_size(layout, gep->pointee);
    if (size != 1)
        index = binary(probe, OP_MUL, index, number(probe, ADDRESS_BITS, size));
    return binary(probe, OP_ADD, base, index);
}

/* What cannot be run is an input. */
static Subterm *operation(Probe *probe, const Value *inst)
{
    const OpForm form = op_info(inst->op)->form;
    const bool can_run = form == FORM_INT1 || form == FORM_INT2 || form == FORM_INT3 ||
                         form == FORM_ICMP || form == FORM_SELECT || form == FORM_TRUNC ||
                         form == FORM_EXTEND;
    if (inst->op == OP_GEP && width_of(inst))
        return address(probe, inst);
    if (!can_run || !width_of(inst) || op_has(inst->op, TRAIT_DERIVED) || inst->op == OP_EXPECT)
        return input(probe, inst);
    Subterm term = {.op = inst->op,
                    .pred = inst->pred,
                    .flags = inst->flags,
                    .width = width_of(inst),
                    .arg_count = inst->arg_count};
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (!(term.args[i] = term_of(probe, value_arg(inst, i))))
            return input(probe, inst);
    return add(probe, term);
}

/* Returns its result. The second function has the arguments of the first. */
static Subterm *read_function(Probe *probe, const Function *function, const Function *first)
{
    Subterm **earlier = probe->terms;
    probe->terms = ARENA_ARRAY(probe->arena, Subterm *, function->value_count);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        probe->terms[arg->id] = first ? earlier[first->args.items[i]->id] : input(probe, arg);
    }
    FOR_INSTS (inst, function->blocks.items[0]) {
        if (inst->op == OP_RET)
            return inst->arg_count ? term_of(probe, value_arg(inst, 0)) : NULL;
        if (inst->op == OP_ASSUME)
            VEC_PUSH(probe->arena, &probe->goals, term_of(probe, value_arg(inst, 0)));
        else
            probe->terms[inst->id] = operation(probe, inst);
    }
    return NULL;
}

/* ---- Searching */

/* Rows differ in the size of their numbers, and most have ones that overflow nothing. */
static void draw(Sampler *sampler, const Subterm *input)
{
    static const uint8_t sizes[] = {2, 3, 5, 7, 10, 14, 24, 0};
    const unsigned size = sizes[sampler->row % COUNT_OF(sizes)];
    const uint64_t dice = random_next(&sampler->random);
    const uint64_t bits = size ? dice & word_mask(size) : sampler_number(sampler, input->width);
    input->column->bits[sampler->row] = bits & word_mask(input->width);
}

/* One of the goals that the row fails, or NULL. */
static const Subterm *unmet_goal(Probe *probe)
{
    const unsigned count = probe->goals.len, row = probe->sampler.row;
    for (unsigned i = 0, at = random_below(&probe->sampler.random, count); i < count; i++, at++) {
        const Subterm *goal = probe->goals.items[at < count ? at : at - count];
        if (!goal->column->bits[row] || goal->column->poison[row])
            return goal;
    }
    return NULL;
}

/* Draws anew one of the inputs that may have made the term poison. */
static void redraw(Sampler *sampler, const Subterm *term)
{
    while (term->arg_count) {
        const Subterm *next = term->args[random_below(&sampler->random, term->arg_count)];
        for (unsigned i = 0; i < term->arg_count; i++)
            if (next->op == OP_CONST ||
                (term->args[i]->column->poison[sampler->row] && term->op != OP_SELECT))
                next = term->args[i];
        term = next;
    }
    if (term->op == OP_ARG)
        draw(sampler, term);
}

static bool meets_goals(Probe *probe)
{
    Sampler *sampler = &probe->sampler;
    BatchStatus status = {0};
    for (unsigned i = 0; i < sampler->input_count; i++)
        for (sampler->row = 0; sampler->row < BATCH_SIZE; sampler->row++)
            draw(sampler, sampler->inputs[i]);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        const Subterm *unmet[BATCH_SIZE];
        for (unsigned i = 0; i < sampler->target_count; i++)
            term_run(&status, (Subterm *)sampler->targets[i]);
        for (sampler->row = 0; sampler->row < BATCH_SIZE; sampler->row++)
            if (!(unmet[sampler->row] = unmet_goal(probe)))
                return true;
        for (sampler->row = 0; sampler->row < BATCH_SIZE; sampler->row++) {
            const Subterm *goal = unmet[sampler->row];
            if (goal->column->poison[sampler->row])
                redraw(sampler, goal);
            else
                sampler_aim(sampler, goal, 1);
        }
    }
    return false;
}

bool probe_passes(const Rewrite *rewrite)
{
    const Plan plan = plan_make(rewrite);
    const Pair *pair = plan_flaw(&plan) ? NULL : slice_rewrite(&plan, "probe", true);
    if (!pair)
        return false;
    Probe probe = {.module = rewrite->module, .arena = rewrite->arena};
    Subterm *before = read_function(&probe, pair->before, NULL);
    Subterm *after = read_function(&probe, pair->after, pair->before);
    if (!before || !after)
        return false;
    require(&probe, PRED_NE, before, after);
    return !probe.failed && (!probe.sampler.input_count || !meets_goals(&probe));
}
