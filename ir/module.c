/* Modules, globals, functions and blocks. */
#include "ir/cfg.h"
#include "ir/ir.h"

Module *module_new(Context *context)
{
    Module *module = ARENA_NEW(&context->arena, Module);
    module->context = context;
    module->llvm_version = NEWEST_LLVM;
    module->undef = UNDEF_PARTIAL;
    layout_parse(&context->arena, STR(""), &module->layout);
    return module;
}

Global *global_new(Arena *arena, Str name, const Type *pointer)
{
    Global *global = ARENA_NEW(arena, Global);
    global->name = name;
    global->address = inst_new(arena, OP_GLOBAL, pointer, 0, NULL);
    global->address->global = global;
    return global;
}

Global *module_find_global(const Module *module, Str name)
{
    return map_get(&module->globals_by_name, name);
}

Global *module_global(Module *module, Str name, unsigned address_space)
{
    Arena *arena = &module->context->arena;
    void **slot = map_slot(arena, &module->globals_by_name, name);
    if (!*slot) {
        *slot = global_new(arena, name, type_ptr(module->context, address_space));
        VEC_PUSH(arena, &module->globals, *slot);
    }
    return *slot;
}

Function *function_new(Module *module, Arena *arena, Str name, const Type *result)
{
    Function *function = ARENA_NEW(arena, Function);
    function->module = module;
    function->arena = arena;
    function->name = name;
    function->result = result;
    function->value_count = 1;
    return function;
}

Global *function_publish(Function *function)
{
    Module *module = function->module;
    Global *global = module_global(module, function->name, 0);
    global->function = function;
    VEC_PUSH(&module->context->arena, &module->functions, function);
    return global;
}

Value *function_add_arg(Function *function, const Type *type, Str name)
{
    Value *arg = inst_new(function->arena, OP_ARG, type, 0, NULL);
    arg->name = name;
    arg->id = function->value_count++;
    VEC_PUSH(function->arena, &function->args, arg);
    return arg;
}

Block *block_new(Function *function, Str name)
{
    Block *block = ARENA_NEW(function->arena, Block);
    block->function = function;
    block->name = name;
    return block;
}

void function_append_block(Function *function, Block *block)
{
    block->id = function->blocks.len;
    VEC_PUSH(function->arena, &function->blocks, block);
}

Block *function_add_block(Function *function, Str name)
{
    Block *block = block_new(function, name);
    function_append_block(function, block);
    return block;
}

Value *block_body(const Block *block)
{
    return block->last_phi ? block->last_phi->next : block->first;
}

const Type *function_type(const Function *function)
{
    const Type **types = ARENA_ARRAY(function->arena, const Type *, function->args.len);
    for (unsigned i = 0; i < function->args.len; i++)
        types[i] = function->args.items[i]->type;
    return type_function(function->module->context, function->result, types, function->args.len,
                         function->variadic);
}

unsigned function_size(const Function *function)
{
    unsigned size = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            size += inst->op != OP_DEBUG;
    return size;
}

/* `copies` holds the copy of each of the function's values, by id. */
static void clone_block(const Block *block, const Function *into, Value *const *copies)
{
    FOR_INSTS (inst, block) {
        Value *copy = copies[inst->id];
        for (unsigned i = 0; i < inst->arg_count; i++)
            if (value_arg(inst, i)->id)
                inst_set_arg(copy, i, copies[value_arg(inst, i)->id]);
        for (unsigned i = 0; i < inst->target_count; i++)
            copy->targets[i] = into->blocks.items[inst->targets[i]->id];
        block_append(into->blocks.items[block->id], copy);
    }
}

Function *function_clone(Arena *arena, const Function *function)
{
    Function *clone = function_new(function->module, arena, function->name, function->result);
    clone->variadic = function->variadic;
    clone->changed = true;
    clone->left_alone = function->left_alone;
    clone->text = function->text;
    clone->attrs = function->attrs;
    clone->result_attrs = function->result_attrs;
    clone->convention = function->convention;
    clone->personality = function->personality;
    clone->offset = function->offset;
    clone->syntax = function->syntax;
    Value **copies = ARENA_ARRAY(arena, Value *, function->value_count);
    VEC_EACH (Value *, arg, &function->args) {
        Value *copy = copies[(*arg)->id] = function_add_arg(clone, (*arg)->type, (*arg)->name);
        copy->attrs = (*arg)->attrs;
        copy->syntax = (*arg)->syntax;
        copy->offset = (*arg)->offset;
    }
    FOR_BLOCKS (block, function) {
        function_add_block(clone, block->name)->syntax = block->syntax;
        FOR_INSTS (inst, block)
            copies[inst->id] = inst_clone(arena, inst);
    }
    FOR_BLOCKS (block, function)
        clone_block(block, clone, copies);
    cfg_build(clone);
    return clone;
}
