/* Tests that differ from a rule's first in one way. Each is a copy of that function, made under a
 * twist. Those that do not do as they are meant to are dropped later, so twists may be bold. */
#include "ir/validate.h"
#include "learn/llvm/cases.h"

typedef enum {
    TWIST_COMMUTED,
    TWIST_VECTOR,
    TWIST_POISON_LANE,
    TWIST_FLAG,
    TWIST_OTHER_USES,
    TWIST_NO_FLAG,
    TWIST_CONSTANT,
    TWIST_UNDEFINED,
} TwistKind;

typedef struct {
    TwistKind kind;
    const Value *at; /* the one value that it applies to, if any */
    Flags flag;
} Twist;

typedef struct {
    Module *module;
    Context *context;
    const Function *model;
    Cases *cases;
} Varier;

static const Type *twisted_type(const Varier *varier, const Twist *twist, const Type *type)
{
    if (twist->kind != TWIST_VECTOR && twist->kind != TWIST_POISON_LANE)
        return type;
    if (type->kind == TYPE_STRUCT)
        return type_with_overflow(varier->context, twisted_type(varier, twist, type->fields[0]));
    return type->kind == TYPE_VECTOR ? type : type_vector(varier->context, type, 2);
}

static Value *twisted_constant(const Varier *varier, const Twist *twist, const Value *user,
                               unsigned index)
{
    Context *context = varier->context;
    Value *constant = value_arg(user, index);
    if (index && (user->op == OP_EXTRACTVALUE || user->op == OP_IS_FPCLASS))
        return constant;
    if (twist->kind == TWIST_CONSTANT && twist->at == user && constant->op == OP_CONST)
        return constant_bits(context, constant->type,
                             wide_add_small(&context->arena, constant->bits, 1));
    const Type *type = twisted_type(varier, twist, constant->type);
    if (type == constant->type)
        return constant;
    Value *second = twist->kind == TWIST_POISON_LANE && !op_has(user->op, TRAIT_DIVIDES)
                        ? constant_poison(context, constant->type)
                        : constant;
    return constant_aggregate(context, type, (Value *[]){constant, second});
}

static void add_use(const Varier *varier, Block *block, Value *value)
{
    Context *context = varier->context;
    const Type *type = value->type->kind == TYPE_STRUCT ? value->type->fields[0] : value->type;
    const Str name = str_format(
        &context->arena, "use.%s%c%u%s", type->kind == TYPE_VECTOR ? "v" : "",
        type_is_float(type) ? 'f' : 'i', type->width, type == value->type ? "" : ".pair");
    const Global *callee = module_find_global(varier->module, name);
    if (!callee) {
        Function *function =
            function_new(varier->module, &context->arena, name, type_void(context));
        function_add_arg(function, value->type, STR(""));
        callee = function_publish(function);
    }
    Value *call = build(block, OP_CALL, type_void(context), ARGS(value, callee->address));
    call->pointee = type_function(context, call->type, &value->type, 1, false);
}

static Value *twisted_inst(const Varier *varier, const Twist *twist, const Value *old, Block *block,
                           Value *const *copies)
{
    Value *args[3] = {0};
    const bool commutes = twist->kind == TWIST_COMMUTED && twist->at == old;
    for (unsigned i = 0; i < old->arg_count; i++)
        args[commutes && i < 2 ? 1 - i : i] = value_is_constant(value_arg(old, i))
                                                  ? twisted_constant(varier, twist, old, i)
                                                  : copies[value_arg(old, i)->id];
    Value *inst =
        build(block, old->op, twisted_type(varier, twist, old->type), old->arg_count, args);
    inst->pred = commutes ? pred_swapped(old->pred) : old->pred;
    inst->flags = old->flags;
    inst->pointee = old->pointee;
    if (twist->kind == TWIST_NO_FLAG && twist->at == old)
        inst->flags &= ~twist->flag;
    if (twist->kind == TWIST_FLAG)
        inst->flags |= flags_completed(twist->flag) & op_info(old->op)->flags;
    if (validate_inst(varier->module, inst))
        inst->flags = old->flags;
    if (twist->kind == TWIST_OTHER_USES && old->next->op != OP_RET)
        add_use(varier, block, inst);
    return inst;
}

static void add_variant(const Varier *varier, Twist twist, Str name, const char *comment)
{
    Arena *arena = &varier->context->arena;
    const Function *model = varier->model;
    Function *function = function_new(varier->module, arena, STR(""), type_void(varier->context));
    Value **copies = ARENA_ARRAY(arena, Value *, model->value_count);
    VEC_EACH (Value *, it, &model->args) {
        const Value *arg = *it;
        copies[arg->id] =
            function_add_arg(function, twisted_type(varier, &twist, arg->type), arg->name);
        copies[arg->id]->attrs = twist.at == arg ? NULL : arg->attrs;
    }
    Block *block = function_add_block(function, STR(""));
    FOR_INSTS (old, model->blocks.items[0])
        if (old->op == OP_RET)
            build_return(block, ARGS(copies[value_arg(old, 0)->id]));
        else
            copies[old->id] = twisted_inst(varier, &twist, old, block, copies);
    const Case variant = {name, str_of(comment), function, twist.kind < TWIST_NO_FLAG,
                          twist.kind == TWIST_OTHER_USES};
    if (validate_function(function, &(Diag){0}))
        VEC_PUSH(arena, varier->cases, variant);
}

static Str numbered(const Varier *varier, const char *name, unsigned *count)
{
    return str_format(&varier->context->arena, "%s%u", name, ++*count);
}

static void add_negatives(const Varier *varier)
{
    unsigned flags = 0, constants = 0, inputs = 0;
    VEC_EACH (Value *, arg, &varier->model->args)
        if ((*arg)->attrs)
            add_variant(varier, (Twist){TWIST_UNDEFINED, *arg, 0},
                        numbered(varier, "negative_unknown", &inputs),
                        "nothing is known of one input");
    FOR_INSTS (inst, varier->model->blocks.items[0]) {
        for (Flags left = inst->flags; left; left &= left - 1)
            add_variant(varier, (Twist){TWIST_NO_FLAG, inst, left & -left},
                        numbered(varier, "negative_flag", &flags), "one flag is missing");
        if (inst->op != OP_RET)
            add_variant(varier, (Twist){TWIST_CONSTANT, inst, 0},
                        numbered(varier, "negative_constant", &constants),
                        "one constant is off by one");
    }
}

void cases_add_variants(Module *module, const Form *form, Cases *cases)
{
    const Varier varier = {module, module->context, cases->items[0].function, cases};
    unsigned commuted = 0;
    Flags possible = 0;
    FOR_INSTS (inst, varier.model->blocks.items[0]) {
        const bool commutes = op_has(inst->op, TRAIT_COMMUTES) || inst->op == OP_ICMP;
        if (commutes && !value_is_constant(value_arg(inst, 1)))
            add_variant(&varier, (Twist){TWIST_COMMUTED, inst, 0},
                        numbered(&varier, "commuted", &commuted), "");
        const bool on_floats =
            inst->arg_count && type_is_float(value_arg(inst, inst->arg_count - 1)->type);
        possible |= op_info(inst->op)->flags & ~inst->flags & (on_floats ? ~0U : ~(Flags)FLAG_FAST);
    }
    if (form->is_lanewise) {
        add_variant(&varier, (Twist){.kind = TWIST_VECTOR}, STR("vector"), "");
        add_variant(&varier, (Twist){.kind = TWIST_POISON_LANE}, STR("vector_poison"), "");
    }
    for (possible &= FLAG_MAKES_POISON | FLAG_NSZ; possible; possible &= possible - 1)
        add_variant(&varier, (Twist){TWIST_FLAG, NULL, possible & -possible},
                    flag_name(possible & -possible), "");
    if (function_size(varier.model) > 2)
        add_variant(&varier, (Twist){.kind = TWIST_OTHER_USES}, STR("multi_use"), "");
    add_negatives(&varier);
}
