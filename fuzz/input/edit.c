#include "fuzz/input/edit.h"

#include "ir/constant.h"
#include "ir/validate.h"

Function *edit_body_of(const Value *inst)
{
    Function *callee = inst->op == OP_CALL ? inst_callee(inst) : NULL;
    return callee && callee->blocks.len ? callee : NULL;
}

static void list_instructions(Arena *arena, const Function *function, bool is_caller,
                              Values *values)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            if (is_caller && edit_body_of(inst))
                list_instructions(arena, edit_body_of(inst), false, values);
            VEC_PUSH(arena, values, inst);
        }
}

Values edit_instructions(const Function *function)
{
    Values values = {0};
    list_instructions(function->arena, function, true, &values);
    return values;
}

static bool indexes_struct(const Value *gep, unsigned index)
{
    const Type *type = gep->pointee;
    for (unsigned i = 2; i < index; i++)
        type = type_member(type, type->kind == TYPE_STRUCT ? value_arg(gep, i)->bits.word : 0);
    return index >= 2 && type->kind == TYPE_STRUCT;
}

bool edit_operand_is_free(const Value *inst, unsigned index)
{
    switch (inst->op) {
    case OP_EXTRACTVALUE:
    case OP_IS_FPCLASS:
    case OP_VECTOR_EXTRACT:
    case OP_SWITCH: return index < 1;
    case OP_INSERTVALUE:
    case OP_VECTOR_INSERT:
    case OP_SHUFFLEVECTOR: return index < 2;
    case OP_ALLOCA:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: return false;
    case OP_CALL: return index + 1 < inst->arg_count;
    case OP_GEP: return !indexes_struct(inst, index);
    default: return true;
    }
}

Flags edit_possible_flags(const Module *module, const Value *inst)
{
    Flags flags = op_info(inst->op)->flags & (FLAG_MAKES_POISON | FLAG_FAST);
    if (inst->op != OP_FCMP && !type_is_float(inst->type))
        flags &= ~FLAG_FAST;
    return module->dialect ? flags & module->dialect->writable_flags(module, inst->op) : flags;
}

void edit_toggle_flag(Value *inst, Flags flag)
{
    inst->flags ^= flag;
    if (flag == FLAG_NUSW)
        inst->flags &= ~FLAG_INBOUNDS;
    if (inst->flags & FLAG_INBOUNDS)
        inst->flags |= FLAG_NUSW;
}

Value *edit_insert(Value *place, Op op, const Type *type, unsigned count, Value *const *args)
{
    Value *inst = inst_new(place->block->function->arena, op, type, count, args);
    inst_insert_before(inst, place);
    return inst;
}

/* It is written only with a function that names it. */
static Value *publish_unlisted(Function *function)
{
    Value *address = function_publish(function)->address;
    function->module->functions.len--;
    return address;
}

Value *edit_declare(Module *module, Str name, const Type *type, const Attrs *attrs)
{
    Arena *arena = &module->context->arena;
    const char *verb = type->element->kind == TYPE_VOID ? "use" : "get";
    for (unsigned number = 0;; name = (Str){0}) {
        const Str tried =
            name.len ? str_copy(arena, name) : str_format(arena, "%s%u", verb, number++);
        const Global *global = module_find_global(module, tried);
        if (!global) {
            Function *function = function_new(module, arena, tried, type->element);
            for (unsigned i = 0; i < type->count; i++)
                function_add_arg(function, type->fields[i], STR(""));
            function->variadic = type->variadic;
            function->attrs = (Attrs){.set = attrs->set, .denied = attrs->denied};
            return publish_unlisted(function);
        }
        const Function *known = global->function;
        if (known &&
            (name.len ||
             (known->attrs.set == attrs->set && known->attrs.denied == attrs->denied)) &&
            function_type(known) == type)
            return global->address;
    }
}

Value *edit_define(Function *function)
{
    function->name = str_format(function->arena, "callee%u", function->module->globals.len);
    return publish_unlisted(function);
}

Value *edit_with_lane(Context *context, Value *vector, unsigned lane, Value *scalar)
{
    const Type *type = vector->type;
    if (type->kind != TYPE_VECTOR)
        return scalar;
    Value **lanes = ARENA_ARRAY(&context->arena, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        lanes[i] = i == lane ? scalar : constant_member(context, vector, i);
    return constant_aggregate(context, type, lanes);
}

void edit_return(Value *ret, Value *value)
{
    Block *block = ret->block;
    Function *function = block->function;
    inst_remove(ret);
    block_append(block, inst_new(function->arena, OP_RET, ret->type, value != NULL, &value));
    function->result = value ? value->type : ret->type;
    function->result_attrs = (Attrs){0};
}

void edit_tidy(Function *function)
{
    const Values insts = edit_instructions(function);
    for (unsigned i = insts.len; i--;)
        if (!insts.items[i]->use_count && inst_is_removable(insts.items[i]))
            inst_remove(insts.items[i]);
    unsigned kept = 0;
    VEC_EACH (Value *, arg, &function->args)
        if ((*arg)->use_count)
            function->args.items[kept++] = *arg;
    function->args.len = kept;
}

bool edit_can_write(const Module *module, const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (constant_is_literal(arg) && !module_can_write(module, arg))
            return false;
    }
    if (inst->op == OP_PTRMASK &&
        value_arg(inst, 1)->type->width != layout_index_bits(&module->layout, inst->type))
        return false;
    if (inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END)
        return value_arg(inst, 0)->op == OP_ALLOCA;
    return inst->op == OP_RET || module_can_write(module, inst);
}

bool edit_is_sound(const Function *function)
{
    if (!validate_function(function, &(Diag){0}))
        return false;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            const Function *body = edit_body_of(inst);
            if (!edit_can_write(function->module, inst) ||
                (body && (function_type(body) != inst->pointee || !edit_is_sound(body))))
                return false;
        }
    return true;
}
