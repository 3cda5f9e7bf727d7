/* Each round makes every small step from the best function so far, and has the results tried
 * together, smallest first. Only a step that lowers the weight is taken, so it ends. */
#include "fuzz/input/reduce.h"

#include <stdlib.h>

#include "fuzz/input/copy.h"
#include "fuzz/input/edit.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "verify/inline.h"

enum { CANDIDATES_AT_ONCE = 160, CONSTANT_CHOICES = 8, MAX_OPERANDS = 4 };

typedef struct Step Step;
/* Changes a copy at its instruction. False if there is nothing to do. */
typedef bool Shrink(Value *inst, unsigned choice);
struct Step {
    Shrink *shrink; /* NULL to retype */
    unsigned position, choice;
    Retyping retyping;
};
typedef VEC(Step) Steps;

/* ---- Weights: an instruction outweighs all else, then come types, and last the details */

static uint64_t constant_weight(const Value *constant)
{
    uint64_t weight = constant->op == OP_UNDEF ? 40 : constant->op == OP_POISON ? 20 : 0;
    if (constant->op == OP_CONST) {
        const Wide bits = constant->bits;
        weight = type_is_float(constant->type)
                     ? 2 * !wide_is_zero(bits) + wide_popcount(bits) / 4
                     : 2 * (bits.width - wide_sign_bits(bits)) + wide_is_negative(bits) * 3;
        weight = weight < 16 ? weight : 16;
    }
    for (unsigned i = 0; constant->op == OP_AGGREGATE && i < constant->arg_count; i++)
        weight += 20 + constant_weight(value_arg(constant, i));
    return weight;
}

/* Bytes read best, so narrower integers count as bytes. */
static uint64_t type_weight(const Type *type)
{
    const unsigned width = type->width > 8 ? type->width : 8;
    return (type->kind == TYPE_VECTOR ? 256 * type->count : 0) + width;
}

static uint64_t attrs_weight(const Attrs *attrs)
{
    return attrs ? 50 * (uint64_t)(__builtin_popcount(attrs->set) + attrs->range_count +
                                   !!attrs->nofpclass + !!attrs->align + !!attrs->dereferenceable)
                 : 0;
}

static uint64_t weight_of(const Function *function)
{
    uint64_t types = 0, details = attrs_weight(&function->result_attrs);
    VEC_EACH (Value *, arg, &function->args) {
        types += type_weight((*arg)->type);
        details += attrs_weight((*arg)->attrs);
    }
    const Values insts = edit_instructions(function);
    VEC_EACH (Value *const, it, &insts) {
        const Value *inst = *it;
        types += type_weight(inst->type);
        details += 50 * (uint64_t)(__builtin_popcount(inst->flags) + (inst->call != NULL)) +
                   attrs_weight(inst->attrs);
        details += 50 * (uint64_t)inst->target_count;
        for (unsigned i = 0; i < inst->arg_count; i++)
            details +=
                value_is_constant(value_arg(inst, i)) ? constant_weight(value_arg(inst, i)) : 0;
    }
    return ((uint64_t)insts.len << 44) + (types << 20) + details;
}

/* ---- Steps */

static bool has_value(const Value *inst)
{
    return inst->type->kind != TYPE_VOID;
}

/* Returns the instruction's value at once, or with choice 1 in place of the function's result. */
static bool return_early(Value *inst, unsigned choice)
{
    Block *block = inst->block;
    if (!has_value(inst) || block->last->op != OP_RET)
        return false;
    edit_return(block->last, inst);
    while (!choice && block->last->prev != inst && !block->last->prev->use_count)
        inst_remove(block->last->prev);
    return true;
}

/* By a new argument, by zero, or by one of its operands. */
static bool replace_inst(Value *inst, unsigned choice)
{
    Function *function = inst->block->function;
    if (op_has(inst->op, TRAIT_TERMINATOR) || (!has_value(inst) && choice))
        return false;
    if (has_value(inst)) {
        Value *by = choice == 0   ? function_add_arg(function, inst->type, STR(""))
                    : choice == 1 ? constant_zero(edit_context(function), inst->type)
                                  : value_arg(inst, choice - 2);
        if (by->type != inst->type || by == inst)
            return false;
        value_replace_uses(inst, by);
    }
    inst_remove(inst);
    return true;
}

/* The copy that follows drops the blocks and phi operands that this cuts off. */
static bool take_one_edge(Value *inst, unsigned choice)
{
    if (inst->op == OP_PHI || inst->target_count < 2)
        return false;
    Block *block = inst->block;
    Value *jump = inst_new(block->function->arena, OP_BR, inst->type, 0, NULL);
    inst_set_targets(block->function->arena, jump, 1, &inst->targets[choice]);
    inst_remove(inst);
    block_append(block, jump);
    return true;
}

/* Returns the value at the end of its block, which frees it from a loop. No other way returns. */
static bool end_here(Value *inst, unsigned choice)
{
    (void)choice;
    Block *own = inst->block;
    const Type *nothing = own->last->type;
    if (!has_value(inst) || own->last->op == OP_RET)
        return false;
    FOR_BLOCKS (block, own->function)
        if (block == own || block->last->op == OP_RET) {
            inst_remove(block->last);
            build(block, OP_UNREACHABLE, nothing, 0, NULL);
        }
    edit_return(own->last, inst);
    return true;
}

static bool inline_callee(Value *inst, unsigned choice)
{
    (void)choice;
    return inline_call(inst) != INLINING_REFUSED;
}

static bool drop_flag(Value *inst, unsigned choice)
{
    edit_toggle_flag(inst, 1U << choice);
    return true;
}

/* Those of an operand, or past the last one those of the instruction. */
static bool drop_attrs(Value *inst, unsigned choice)
{
    Value *value = choice < inst->arg_count ? value_arg(inst, choice) : inst;
    Attrs *result = &inst->block->function->result_attrs;
    if (value->op == OP_RET && attrs_weight(result)) {
        *result = (Attrs){0};
        return true;
    }
    if (value_is_constant(value) || (!value->attrs && !value->call))
        return false;
    value->attrs = NULL;
    value->call = NULL;
    return true;
}

static Value *simpler_constant(Context *context, Value *old, unsigned choice)
{
    const Type *type = old->type;
    if (choice < 3)
        return constant_int(context, type, (int64_t)choice - 1);
    if (choice == 3)
        return old->op == OP_CONST
                   ? constant_bits(context, type, wide_ashr(&context->arena, old->bits, 1))
                   : constant_poison(context, type);
    if (old->op != OP_AGGREGATE)
        return old;
    /* A splat of one lane, or the same with its neighbour's lane in place of that one. */
    const unsigned lane = choice / 2 % 2 ? old->arg_count - 1 : 0;
    return choice % 2
               ? constant_splat(context, type, value_arg(old, lane))
               : edit_with_lane(context, old, lane, value_arg(old, (lane + 1) % old->arg_count));
}

static bool simplify_constant(Value *inst, unsigned choice)
{
    const unsigned index = choice / CONSTANT_CHOICES;
    Value *old = value_arg(inst, index);
    if (!old->type->width)
        return false;
    inst_set_arg(
        inst, index,
        simpler_constant(edit_context(inst->block->function), old, choice % CONSTANT_CHOICES));
    return value_arg(inst, index) != old;
}

static void add_steps(Arena *arena, Steps *steps, Shrink *shrink, unsigned position, unsigned first,
                      unsigned end)
{
    for (unsigned choice = first; choice < end; choice++)
        VEC_PUSH(arena, steps, (Step){shrink, position, .choice = choice});
}

static void add_retyping(Arena *arena, Steps *steps, Retyping retyping)
{
    VEC_EACH (const Step, step, steps)
        if (!step->shrink && memcmp(&step->retyping, &retyping, sizeof retyping) == 0)
            return;
    VEC_PUSH(arena, steps, (Step){.retyping = retyping});
}

static void add_retypings(Arena *arena, Steps *steps, const Type *type)
{
    static const unsigned widths[] = {4, 8, 16, 32, 64};
    const unsigned lanes = type_lanes(type);
    for (unsigned i = 0;
         i < COUNT_OF(widths) && type_is_int(type) && widths[i] < type->width && type->width > 8;
         i++)
        add_retyping(arena, steps, (Retyping){.from_width = type->width, .to_width = widths[i]});
    for (unsigned i = 0; i < 2 && type_is_float(type); i++)
        add_retyping(arena, steps,
                     (Retyping){.from_format = type_scalar(type)->format,
                                .to_format = i ? IEEE_FLOAT : IEEE_HALF});
    for (unsigned to = 1; to <= 2 && type->kind == TYPE_VECTOR; to++)
        for (unsigned first = 0; first < lanes && first < 8; first++)
            add_retyping(arena, steps,
                         (Retyping){.from_lanes = lanes, .to_lanes = to, .first_lane = first});
}

/* The steps that remove the most come first. */
static Steps list_steps(const Function *function)
{
    Arena *arena = function->arena;
    const Values insts = edit_instructions(function);
    Steps steps = {0};
    for (unsigned at = 0; at < insts.len; at++) {
        const Value *inst = insts.items[at];
        add_steps(arena, &steps, take_one_edge, at, 0, inst->target_count);
        add_steps(arena, &steps, inline_callee, at, 0, edit_body_of(inst) != NULL);
        add_steps(arena, &steps, end_here, at, 0, 1);
        add_steps(arena, &steps, return_early, at, 0, 2);
    }
    for (unsigned at = insts.len; at--;)
        add_steps(arena, &steps, replace_inst, at, 0, 2 + insts.items[at]->arg_count);
    for (unsigned at = 0; at < insts.len; at++) {
        const Value *inst = insts.items[at];
        add_retypings(arena, &steps, inst->type);
        add_steps(arena, &steps, drop_attrs, at, 0, inst->arg_count + 1);
        for (unsigned bit = 0; bit < FLAG_COUNT; bit++)
            add_steps(arena, &steps, drop_flag, at, bit, bit + (inst->flags >> bit & 1));
        for (unsigned i = 0; i < inst->arg_count && i < MAX_OPERANDS; i++) {
            add_retypings(arena, &steps, value_arg(inst, i)->type);
            if (constant_is_literal(value_arg(inst, i)) && edit_operand_is_free(inst, i))
                add_steps(arena, &steps, simplify_constant, at, i * CONSTANT_CHOICES,
                          (i + 1) * CONSTANT_CHOICES);
        }
    }
    return steps;
}

static Function *take_step(Module *module, const Function *best, const Step *step)
{
    Function *copy = copy_function(module, best, &step->retyping);
    if (!copy || !step->shrink)
        return copy;
    const Values insts = edit_instructions(copy);
    Value *inst = step->position < insts.len ? insts.items[step->position] : NULL;
    Function *owner = inst ? inst->block->function : NULL;
    if (!inst || !step->shrink(inst, step->choice))
        return NULL;
    if (step->shrink == take_one_edge || step->shrink == end_here ||
        step->shrink == inline_callee) {
        cfg_build(owner);
        copy = copy_function(module, copy, NULL);
    }
    if (copy)
        edit_tidy(copy);
    return copy && edit_is_sound(copy) ? copy : NULL;
}

/* ---- Rounds */

typedef struct {
    uint64_t weight;
    unsigned step;
    Function *function;
} Candidate;

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->weight != b->weight ? (a->weight > b->weight) - (a->weight < b->weight)
                                  : (int)a->step - (int)b->step;
}

/* Tries steps from `*next` on, and moves that past them. */
static Function *try_steps(Module *module, const Function *best, const Steps *steps, unsigned *next,
                           const Reduction *reduction)
{
    const uint64_t limit = weight_of(best);
    Candidate candidates[CANDIDATES_AT_ONCE];
    unsigned count = 0;
    for (; *next < steps->len && count < CANDIDATES_AT_ONCE; ++*next) {
        Function *function = take_step(module, best, &steps->items[*next]);
        if (function && weight_of(function) < limit)
            candidates[count++] = (Candidate){weight_of(function), *next, function};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    Function *functions[CANDIDATES_AT_ONCE];
    for (unsigned i = 0; i < count; i++)
        functions[i] = candidates[i].function;
    const unsigned failing =
        count ? reduction->find_failing(reduction->state, functions, count) : 0;
    return failing < count ? functions[failing] : NULL;
}

Function *reduce_function(Context *context, const Function *function, const Reduction *reduction)
{
    /* The best function lives in one context while the candidates are made in the other. */
    Context contexts[2] = {0};
    const Function *best =
        copy_function(reduction->new_module(reduction->state, &contexts[0]), function, NULL);
    Steps steps = best ? list_steps(best) : (Steps){0};
    for (unsigned next = 0, spare = 1; next < steps.len;) {
        const Function *smaller =
            try_steps(reduction->new_module(reduction->state, &contexts[spare]), best, &steps,
                      &next, reduction);
        if (smaller) {
            best = copy_function(smaller->module, smaller, NULL);
            steps = list_steps(best);
            next = 0;
            spare = !spare;
        }
        arena_release(&contexts[spare].arena);
        contexts[spare] = (Context){0};
    }
    Function *result =
        best ? copy_function(reduction->new_module(reduction->state, context), best, NULL) : NULL;
    arena_release(&contexts[0].arena);
    arena_release(&contexts[1].arena);
    return result;
}
