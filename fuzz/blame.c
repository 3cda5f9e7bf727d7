#include "fuzz/blame.h"

#include "fuzz/input/copy.h"
#include "fuzz/input/edit.h"
#include "verify/pairing.h"

enum { EFFORT = 4 };

/* Sends a copy of the function, and judges what comes back. */
static Suspicion try_on(Bench *bench, const Target *target, const Function *function, Case *tried)
{
    Module *module = target_module(target, edit_context(function), function->module->layout.text);
    *tried = (Case){.function = copy_function(module, function, NULL)};
    if (tried->function)
        target_apply(target, tried, 1);
    return case_is_changed(tried) ? bench_judge(bench, tried, EFFORT, true) : SUSPICION_NONE;
}

Str blame_pass(Bench *bench, Case *failed, Suspicion *suspicion)
{
    Context *context = edit_context(failed->function);
    Arena *arena = &context->arena;
    Target target = bench->target;
    if (!target.opt.stages)
        return target.opt.pass;
    const Stages stages = target.opt.stages(target.opt.state, arena, target_text(failed->function));
    VEC_EACH (const Stage, stage, &stages) {
        const Source source = source_of_text(arena, "a pass's input", stage->input);
        const Module *module = target.format.read(context, &source, &(Diag){0});
        const Function *input = module ? pairing_find(module, STR("case0")) : NULL;
        Case tried;
        target.command = stage->command;
        const Suspicion found = input ? try_on(bench, &target, input, &tried) : SUSPICION_NONE;
        if (!found)
            continue;
        bench->target = target;
        *failed = tried;
        *suspicion = found;
        target.command = stage->plainer;
        if (try_on(bench, &target, input, &tried)) {
            bench->target = target;
            *failed = tried;
        }
        return stage->pass;
    }
    return STR("");
}

WrongFlag blame_flag(Bench *bench, Arena *arena, const Case *wrong)
{
    Function *after = function_clone(arena, wrong->pair.after);
    Case mended = *wrong;
    mended.pair.after = after;
    FOR_BLOCKS (block, after)
        FOR_INSTS (inst, block)
            for (Flags rest = inst->flags & (FLAG_MAKES_POISON | FLAG_NSZ); rest;
                 rest &= rest - 1) {
                const Flags flags = inst->flags, flag = rest & -rest;
                edit_toggle_flag(inst, flag);
                if (!bench_judge(bench, &mended, EFFORT, true))
                    return (WrongFlag){str_format(arena, "%.*s on %.*s", STR_ARG(flag_name(flag)),
                                                  STR_ARG(op_info(inst->op)->name)),
                                       after};
                inst->flags = flags;
            }
    return (WrongFlag){0};
}

void blame_last_step(Bench *bench, Case *failed)
{
    const Function *mended = blame_flag(bench, failed->function->arena, failed).mended;
    Case later;
    if (mended && function_size(mended) <= function_size(failed->pair.before) &&
        try_on(bench, &bench->target, mended, &later))
        *failed = later;
}

Str blame_releases(Bench *bench, const Case *failed)
{
    Arena *arena = failed->function->arena;
    const Target *given = &bench->target;
    Str lists[2] = {STR(""), STR("")};
    for (unsigned release = OLDEST_LLVM; given->opt.in_release && release <= NEWEST_LLVM;
         release++) {
        Target target = *given;
        Case tried = {0};
        target.command = given->opt.in_release(arena, given->command, release);
        target.llvm_version = release;
        const bool has_it = target.command && try_on(bench, &target, failed->function, &tried);
        if (tried.fate == FATE_OPTIMIZED)
            lists[has_it] = str_format(arena, "%s opt-%u", lists[has_it].ptr, release);
    }
    return lists[true].len ? str_format(arena, "%s%s%s", lists[true].ptr + 1,
                                        lists[false].len ? ", but not" : "", lists[false].ptr)
                           : STR("");
}
