/* What twins and stretches have in common. A new function is named for its contents, so that the
 * linker keeps one copy where many modules make it. */
#include "apply/share.h"

#include <inttypes.h>

bool inst_may_see_frame(const Value *inst)
{
    static const char *const blind[] = {
        "llvm.x86.sse",      "llvm.x86.avx",       "llvm.aarch64.neon.",
        "llvm.prefetch",     "llvm.trap",          "llvm.ubsantrap",
        "llvm.masked.",      "llvm.eh.typeid.for", "llvm.threadlocal.address",
        "llvm.load.relative"};
    if (inst_is_opaque(inst))
        return !attrs_has(inst->attrs, ATTR_TAME | ATTR_LANDS) &&
               !(inst->attrs && inst->attrs->atomic);
    if (!inst_is_call(inst))
        return false;
    const Function *callee = inst_callee(inst);
    return callee ? str_starts(callee->name, STR("llvm.")) && !STR_STARTS_ANY(callee->name, blind)
                  : value_is_constant(value_arg(inst, inst->arg_count - 1));
}

static const Global *global_of(const Function *function)
{
    return module_find_global(function->module, function->name);
}

bool function_is_exact(const Function *function)
{
    const unsigned marks = global_of(function)->marks;
    return (marks & MARK_LOCAL) && !(marks & (MARK_INEXACT | MARK_REPLACEABLE));
}

bool function_is_common(const Function *function)
{
    return (global_of(function)->marks & (MARK_INEXACT | MARK_REPLACEABLE | MARK_COPY)) ==
           MARK_INEXACT;
}

static bool has_comdat(const Global *global)
{
    VEC_EACH (const Attr, attr, &global->linking)
        if (str_is(attr->name, "comdat"))
            return true;
    return false;
}

bool function_has_comdat(const Function *function)
{
    return has_comdat(global_of(function));
}

bool function_is_plain(const Function *function)
{
    const Global *global = global_of(function);
    VEC_EACH (const Attr, attr, &global->linking)
        if (attr->kind == ROW_LINKED && !str_is(attr->name, "comdat"))
            return false;
    return !function->left_alone.len && !function->has_addressed_blocks &&
           (!function->convention.len || str_is(function->convention, "fastcc")) &&
           !global->address->type->address_space &&
           !attrs_find_role(&function->attrs, ROLE_UNMODELLED | ROLE_AGREEMENT);
}

Function *function_bare_copy(Arena *arena, const Function *function)
{
    Function *copy = function_clone(arena, function);
    FOR_BLOCKS (block, copy)
        for (Value *inst = block->first; inst; inst = inst->next)
            if (inst->op == OP_DEBUG)
                inst_remove(inst);
    return function_clone(arena, copy);
}

void function_redirect(Function *function, const Function *callee, Value *address)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst_is_call(inst) && inst_callee(inst) == callee)
                inst_set_arg(inst, inst->arg_count - 1, address);
}

/* ---- Names */

static bool is_literal_string(const Value *value)
{
    const Global *global = value->op == OP_GLOBAL ? value->global : NULL;
    return global && (global->marks & MARK_INTERNAL) && global->is_constant && global->may_merge &&
           global->initializer && global->initializer->op == OP_BYTES && !global->unmodelled.len &&
           !has_comdat(global);
}

/* Whether any copy of a string would do for that operand, since its address is not kept. */
static bool reads_bytes_alone(const Value *inst, unsigned index)
{
    const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
    if (!callee)
        return inst->op == OP_LOAD || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
    const Str name = callee->name;
    return (index < callee->args.len && !attrs_captures(callee->args.items[index]->attrs)) ||
           str_is(name, "__assert_fail") ||
           (str_starts(name, STR("_ZSt")) &&
            memmem(name.ptr, name.len, "__throw_", strlen("__throw_")));
}

static bool is_portable(const Value *constant)
{
    if (constant->op == OP_GLOBAL)
        return !(constant->global->marks & MARK_INTERNAL);
    const Value *parts = constant->op == OP_CONSTEXPR ? constant->expression : constant;
    for (unsigned i = 0; parts && i < parts->arg_count; i++)
        if (!is_portable(value_arg(parts, i)))
            return false;
    return parts;
}

/* It may give any name a meaning of the module's own, unless it is the line of <iostream>. */
static bool has_assembly(const Module *module)
{
    const Str harmless = STR(".globl _ZSt21ios_base_library_initv");
    VEC_EACH (const Attr, attr, &module->linking) {
        for (unsigned i = 0; str_is(attr->name, "module asm") && i < attr->node->count; i++) {
            const Str line = attr->node->members[i]->text;
            if (!str_equal(line, harmless))
                return true;
        }
    }
    return false;
}

bool function_is_portable(const Function *function, bool any_strings)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                if (value_is_constant(arg) && !is_portable(arg) &&
                    !(is_literal_string(arg) && (any_strings || reads_bytes_alone(inst, i))))
                    return false;
            }
        }
    }
    return !has_assembly(function->module) &&
           (!function->personality || is_portable(function->personality));
}

static Value *without_name(Arena *arena, IntMap *made, const Value *address)
{
    Value *copy = ptrmap_get(made, address);
    if (!copy) {
        copy = inst_new(arena, OP_GLOBAL, address->type, 0, NULL);
        copy->global = arena_copy(arena, address->global, sizeof(Global));
        copy->global->name = STR("");
        ptrmap_put(arena, made, address, copy);
    }
    return copy;
}

Str function_name_by_contents(const Function *function, Str attributes)
{
    Arena arena = {0};
    Buf key = {0};
    IntMap strings = {0};
    const Global *itself = global_of(function); /* which it may be a copy of */
    Function *copy = function_bare_copy(&arena, function);
    function_redirect(copy, itself ? itself->function : function,
                      global_new(&arena, STR(""), type_ptr(function->module->context, 0))->address);
    FOR_BLOCKS (block, copy)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (is_literal_string(value_arg(inst, i)))
                    inst_set_arg(inst, i, without_name(&arena, &strings, value_arg(inst, i)));
    pair_key(&key, &(Pair){.before = copy, .after = copy});
    buf_str(&key, attributes);
    buf_text(&key, PEEP_VERSION); /* another release numbers the opcodes in its own way */
    const uint64_t high = hash_bytes(buf_view(&key));
    for (size_t i = 0; i < key.len; i++)
        key.data[i] = (char)(key.data[i] ^ (char)(hash_mix(1, i) >> 8));
    const uint64_t low = hash_bytes(buf_view(&key));
    buf_release(&key);
    arena_release(&arena);
    return str_format(&function->module->context->arena, "peep.%016" PRIx64 "%016" PRIx64, high,
                      low);
}

bool judge_copies(Judge *judge, void *state, const char *name, const Value *root,
                  const Function *before, const Function *after)
{
    const Pair pair = {
        .name = str_of(name), .before = before, .after = after, .undef = before->module->undef};
    return judge(
        state, &(Proposal){.name = name, .kind = ORIGIN_SPECULATIVE, .root = root, .whole = &pair});
}
