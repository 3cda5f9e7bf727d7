/* LLVM text to IR, for tests. */
#include "tests/parse.h"

#include "ir/llvm/llvm.h"
#include "tests/harness.h"

static Module *read_or_fail(Context *context, const Source *source)
{
    Diag diag = {0};
    Module *module = llvm_read(context, source, &diag);
    if (!module)
        fail_msg("%s", diag.message);
    return module;
}

Module *parse_module(Context *context, const char *text)
{
    const Source source = source_of_text(&context->arena, "test.ll", str_of(text));
    return read_or_fail(context, &source);
}

Module *parse_file(Context *context, const char *path)
{
    Diag diag = {0};
    Source source;
    if (!source_read(&context->arena, path, &source, &diag))
        fail_msg("%s", diag.message);
    return read_or_fail(context, &source);
}

Function *parse_function(Context *context, const char *text)
{
    Function *last = NULL;
    const Module *module = parse_module(context, text);
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->blocks.len)
            last = *function;
    assert_non_null(last);
    return last;
}

Pair parse_pair(Context *context, const char *text)
{
    const Module *module = parse_module(context, text);
    return (Pair){.name = STR("src"),
                  .before = parsed_function(module, "src"),
                  .after = parsed_function(module, "tgt"),
                  .undef = UNDEF_WHOLE};
}

Function *parsed_function(const Module *module, const char *name)
{
    const Global *global = module_find_global(module, str_of(name));
    Function *function = global ? global->function : NULL;
    if (!function)
        fail_msg("there is no function @%s", name);
    return function;
}

Value *parsed_value(const Function *function, const char *name)
{
    VEC_EACH (Value *, arg, &function->args)
        if (str_is((*arg)->name, name))
            return *arg;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (str_is(inst->name, name))
                return inst;
    fail_msg("there is no value %%%s", name);
    return NULL;
}

const char *parsed_text(const Function *function)
{
    Buf out = {0};
    llvm_write_function(&out, function);
    return buf_finish(&function->module->context->arena, &out).ptr;
}
