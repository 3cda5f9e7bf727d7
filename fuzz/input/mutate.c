/* Each mutation changes a function in place around one instruction, or returns false if it does not
 * apply there. It need not keep the function well formed: a mutant that is not is thrown away. */
#include "fuzz/input/mutate.h"

#include "fuzz/input/copy.h"
#include "fuzz/input/edit.h"
#include "interp/sample.h"
#include "ir/cfg.h"
#include "ir/constant.h"

enum { ATTEMPTS = 24 };

typedef bool Mutation(Generator *g, Value *inst);

/* An operand that may change, or NULL. */
static Use *random_operand(Generator *g, Value *inst)
{
    const unsigned index = random_below(&g->random, inst->arg_count);
    return inst->arg_count && edit_operand_is_free(inst, index) ? &inst->args[index] : NULL;
}

static bool replace(Use *use, Value *value)
{
    const bool changes = value && use->value != value;
    if (changes)
        inst_set_arg(use->user, (unsigned)(use - use->user->args), value);
    return changes;
}

/* Where the instructions that compute the operand must go. */
static Value *place_of(const Use *use)
{
    Value *user = use->user;
    return user->op == OP_PHI ? user->targets[use - user->args]->last : user;
}

static bool toggle_flag(Generator *g, Value *inst)
{
    const Flags flag = sample_bit(&g->random, generate_possible_flags(g, inst));
    edit_toggle_flag(inst, flag);
    return flag;
}

static bool change_pred(Generator *g, Value *inst)
{
    const Pred old = inst->pred;
    if (inst->op == OP_ICMP || inst->op == OP_FCMP)
        inst->pred = generate_pred(g, inst->op);
    return inst->pred != old;
}

/* Neighbours in the table are akin, such as lshr and ashr. */
static bool change_op(Generator *g, Value *inst)
{
    const OpForm form = op_info(inst->op)->form;
    for (unsigned i = 0; i < ATTEMPTS && form != FORM_OWN; i++) {
        const unsigned reach = one_in(g, 2) ? 2 : 40;
        const Op op = (Op)((inst->op + OP_COUNT - reach + random_below(&g->random, 2 * reach + 1)) %
                           OP_COUNT);
        if (op == inst->op || op_info(op)->form != form ||
            op_has(op, TRAIT_DERIVED | TRAIT_INEXACT))
            continue;
        inst->op = op;
        inst->flags &= edit_possible_flags(g->module, inst);
        inst->attrs = NULL;
        inst->call = NULL;
        return true;
    }
    return false;
}

static bool swap_operands(Generator *g, Value *inst)
{
    Use *a = random_operand(g, inst), *b = random_operand(g, inst);
    if (!a || !b || inst->op == OP_PHI || a->value->type != b->value->type)
        return false;
    Value *first = a->value;
    return replace(a, b->value) && replace(b, first);
}

static bool change_constant(Generator *g, Value *inst)
{
    Use *use = random_operand(g, inst);
    if (!use || !constant_is_literal(use->value) || !use->value->type->width)
        return false;
    const Function *function = inst->block->function;
    const Value *old = use->value;
    Value *new = old->op == OP_CONST &&one_in(g, 2)
                     ? constant_bits(edit_context(function), old->type,
                                     sample_near(function->arena, &g->random,
                                                 type_scalar(old->type), old->bits))
                     : generate_constant(g, function, old->type);
    /* A fold often needs two constants to be equal. */
    const Values insts = one_in(g, 3) ? edit_instructions(function) : (Values){0};
    VEC_EACH (Value *, other, &insts)
        for (unsigned i = 0; i < (*other)->arg_count; i++)
            if (value_arg(*other, i) == old && edit_operand_is_free(*other, i))
                inst_set_arg(*other, i, new);
    replace(use, new);
    return new != old;
}

/* Includes a shuffle's mask. */
static bool change_lane(Generator *g, Value *inst)
{
    Context *context = g->module->context;
    const unsigned index = random_below(&g->random, inst->arg_count);
    Value *old = inst->arg_count ? value_arg(inst, index) : NULL;
    if (!old || !constant_is_literal(old) || old->type->kind != TYPE_VECTOR)
        return false;
    const Type *scalar = old->type->element;
    Value *lane;
    if (one_in(g, 2))
        lane = (g->features & WITH_UNDEF) && one_in(g, 2) ? constant_undef(context, scalar)
                                                          : constant_poison(context, scalar);
    else if (edit_operand_is_free(inst, index))
        lane = generate_constant(g, inst->block->function, scalar);
    else
        lane = constant_int(context, scalar,
                            random_below(&g->random, 2 * type_lanes(value_arg(inst, 0)->type)));
    return replace(
        &inst->args[index],
        edit_with_lane(context, old, random_below(&g->random, type_lanes(old->type)), lane));
}

static bool reuse_operand(Generator *g, Value *inst)
{
    Use *use = random_operand(g, inst);
    const Values insts = edit_instructions(inst->block->function);
    const Use *other = random_operand(g, insts.items[random_below(&g->random, insts.len)]);
    return use && other && other->user->block->function == inst->block->function &&
           other->value->type == use->value->type && value_dominates(other->value, place_of(use)) &&
           replace(use, other->value);
}

static bool grow_operand(Generator *g, Value *inst)
{
    Use *use = random_operand(g, inst);
    if (!use)
        return false;
    const Type *type = use->value->type;
    return replace(use, one_in(g, 3) ? generate_constant(g, inst->block->function, type)
                                     : generate_value(g, place_of(use), type, one_in(g, 2)));
}

/* Puts a new instruction between an operand and one or all of its users. */
static bool wrap_operand(Generator *g, Value *inst)
{
    Use *use = random_operand(g, inst);
    if (!use || value_is_constant(use->value))
        return false;
    Value *old = use->value;
    const bool everywhere = one_in(g, 2);
    Value *first =
        block_body(value_is_inst(old) ? old->block : inst->block->function->blocks.items[0]);
    Value *place = !everywhere                               ? place_of(use)
                   : value_is_inst(old) && old->op != OP_PHI ? old->next
                                                             : first;
    Values users = {0};
    FOR_USES (each, old)
        VEC_PUSH(inst->block->function->arena, &users, each->user);
    Value *wrapper = generate_value(g, place, old->type, 1);
    for (unsigned i = 0; i < wrapper->arg_count && wrapper->next == place; i++) {
        if (value_arg(wrapper, i)->type == old->type && edit_operand_is_free(wrapper, i) &&
            !wrapper->use_count) {
            inst_set_arg(wrapper, i, old);
            break;
        }
    }
    for (unsigned i = 0; everywhere && i < users.len; i++)
        for (unsigned j = 0; j < users.items[i]->arg_count; j++)
            if (value_arg(users.items[i], j) == old)
                inst_set_arg(users.items[i], j, wrapper);
    replace(use, wrapper);
    return wrapper != old;
}

/* `and` and `or` on booleans become the selects that stop poison, which many folds forget. */
static bool make_logical(Generator *g, Value *inst)
{
    if ((inst->op != OP_AND && inst->op != OP_OR) || !type_is_bool(inst->type))
        return false;
    const bool swapped = one_in(g, 2), is_or = inst->op == OP_OR;
    Value *other = value_arg(inst, !swapped),
          *limit = constant_int(g->module->context, inst->type, is_or);
    Value *args[] = {value_arg(inst, swapped), is_or ? limit : other, is_or ? other : limit};
    value_replace_uses(inst, edit_insert(inst, OP_SELECT, inst->type, COUNT_OF(args), args));
    return true;
}

static bool add_use(Generator *g, Value *inst)
{
    if (!(g->features & WITH_CALLS) || inst->type->kind == TYPE_VOID)
        return false;
    generate_call_with(g, inst->op == OP_PHI ? block_body(inst->block) : inst->next, inst,
                       &(Attrs){0});
    return true;
}

static bool add_assumption(Generator *g, Value *inst)
{
    const Use *use = random_operand(g, inst);
    if (!use || value_is_constant(use->value))
        return false;
    generate_assumption(g, place_of(use), use->value);
    return true;
}

static bool add_statement(Generator *g, Value *inst)
{
    if (!has(g, WITH_MEMORY | WITH_CALLEES) || inst->op == OP_PHI || !inst->type->width)
        return false;
    generate_statement(g, inst->next, inst->type);
    return true;
}

/* A loop then goes on where it ended, which its other tests may have taken for impossible. */
static bool swap_targets(Generator *g, Value *inst)
{
    (void)g;
    if (inst->op != OP_BR || inst->target_count != 2)
        return false;
    inst_set_targets(inst->block->function->arena, inst, 2,
                     (Block *[]){inst->targets[1], inst->targets[0]});
    cfg_build(inst->block->function);
    return true;
}

static bool drop_statement(Generator *g, Value *inst)
{
    (void)g;
    if (inst->type->kind != TYPE_VOID || op_has(inst->op, TRAIT_TERMINATOR))
        return false;
    inst_remove(inst);
    return true;
}

static bool change_attrs(Generator *g, Value *inst)
{
    const Use *use = random_operand(g, inst);
    if (!use || !(g->features & WITH_ATTRIBUTES))
        return false;
    Value *value = use->value;
    if (value->op == OP_ARG || op_has(value->op, TRAIT_INTRINSIC) || value->op == OP_LOAD ||
        value->op == OP_CALL)
        value->attrs = value->attrs && one_in(g, 2) ? NULL : generate_attrs(g, value->type);
    else if (inst->op == OP_RET)
        inst->block->function->result_attrs = *generate_attrs(g, value->type);
    else
        return false;
    return true;
}

/* A mutation that is listed twice is made twice as often. */
static Mutation *const slight_mutations[] = {toggle_flag,     toggle_flag,   change_pred,
                                             change_op,       swap_operands, change_constant,
                                             change_constant, change_lane,   reuse_operand};
static Mutation *const deep_mutations[] = {
    grow_operand,   wrap_operand,   make_logical, make_logical, add_use,
    add_assumption, drop_statement, change_attrs, change_attrs, change_lane,
    toggle_flag,    add_statement,  swap_targets};

static Value *random_inst(Generator *g, const Function *function)
{
    const Values insts = edit_instructions(function);
    return insts.items[random_below(&g->random, insts.len)];
}

static bool mutate_once(Generator *g, Function *function, bool slightly)
{
    for (unsigned i = 0; i < ATTEMPTS; i++) {
        Mutation *mutation = slightly || one_in(g, 2) ? SAMPLE_OF(&g->random, slight_mutations)
                                                      : SAMPLE_OF(&g->random, deep_mutations);
        Value *inst = random_inst(g, function);
        Generator here = *g;
        here.features &= inst->block->function == function ? ~0U : ~(unsigned)WITH_BODIES;
        const bool is_made = mutation(&here, inst);
        g->random = here.random;
        if (is_made)
            return true;
    }
    return false;
}

static Retyping random_retyping(Generator *g, const Function *seed)
{
    Retyping retyping = {0};
    const Value *inst = random_inst(g, seed);
    const Type *type = inst->arg_count ? value_arg(inst, 0)->type : inst->type;
    if (type_is_int(type) && one_in(g, type->width == 1 ? 12 : type->width < 6 ? 2 : 3)) {
        retyping.from_width = type->width;
        retyping.to_width =
            type->width >= 6 && one_in(g, 2) ? 1 + random_below(&g->random, 4) : generate_width(g);
    } else if (type_is_float(type) && one_in(g, 3)) {
        retyping.from_format = type_scalar(type)->format;
        retyping.to_format = (IeeeFormat)random_below(&g->random, IEEE_DOUBLE + 1);
    }
    if ((g->features & WITH_VECTORS) && one_in(g, 4)) {
        retyping.from_lanes = type_lanes(type);
        retyping.to_lanes = retyping.from_lanes == 1 ? 2 : 1 + random_below(&g->random, 4);
    }
    return retyping;
}

/* A seed's constants often suit one rewrite so well that another never gets its turn. */
static void redraw_constants(Generator *g, Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < 2 * inst->arg_count; i++)
                change_constant(g, inst);
}

Function *mutate_function(Generator *g, const Function *seed)
{
    for (unsigned i = 0; i < ATTEMPTS / 4; i++) {
        const Retyping retyping = random_retyping(g, seed);
        Function *mutant = copy_function(g->module, seed, &retyping);
        if (!mutant)
            continue;
        const bool retyped = retyping.from_width || retyping.from_lanes, redrawn = one_in(g, 4);
        if (redrawn)
            redraw_constants(g, mutant);
        for (bool more = !(retyped || redrawn) || one_in(g, 2); more; more = one_in(g, 2))
            mutate_once(g, mutant, false);
        edit_tidy(mutant);
        if (edit_is_sound(mutant))
            return mutant;
    }
    return NULL;
}

Function *mutate_slightly(Generator *g, const Function *seed)
{
    for (unsigned i = 0; i < ATTEMPTS / 4; i++) {
        Function *mutant = copy_function(g->module, seed, NULL);
        if (mutant && mutate_once(g, mutant, true) && edit_is_sound(mutant))
            return mutant;
    }
    return NULL;
}

Function *mutate_masking(Generator *g, const Function *seed)
{
    Function *mutant = copy_function(g->module, seed, NULL);
    for (unsigned i = 0; mutant && i < seed->args.len; i++) {
        Value *arg = mutant->args.items[i];
        if (!type_is_int(arg->type))
            continue;
        Value *mask = function_add_arg(mutant, arg->type, STR(""));
        Value *masked =
            edit_insert(block_body(mutant->blocks.items[0]), one_in(g, 2) ? OP_AND : OP_OR,
                        arg->type, 2, (Value *[]){mask, mask});
        value_replace_uses(arg, masked);
        inst_set_arg(masked, 0, arg);
    }
    return mutant && edit_is_sound(mutant) ? mutant : NULL;
}
