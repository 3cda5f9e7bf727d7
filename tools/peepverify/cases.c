/* Reading modules and pairing their functions. Nothing that looks like half of a pair is passed
 * over in silence, so a misspelled name cannot pass for a proof. */
#include "tools/peepverify/cases.h"

#include "tools/installed.h"
#include "tools/language.h"

typedef struct {
    Context *context;
    const Settings *settings;
    Cases *cases;
    Diag *diag;
} Loader;

static Module *read_module(Loader *loader, const char *path)
{
    Language language;
    Source source;
    if (!language_choose(path, loader->settings->language, &language, loader->diag) ||
        !installed_read(&loader->context->arena, path, &source, loader->diag))
        return NULL;
    Module *module = language_read(language, loader->context, &source, loader->diag);
    loader->cases->unparsed = !module;
    return module;
}

static const Function *defined(const Module *module, Str name)
{
    const Global *global = module_find_global(module, name);
    return global && global->function && global->function->blocks.len ? global->function : NULL;
}

static bool same_signature(const Function *a, const Function *b)
{
    if (a->args.len != b->args.len || a->variadic != b->variadic ||
        !type_same_shape(a->result, b->result))
        return false;
    for (uint32_t i = 0; i < a->args.len; i++)
        if (!type_same_shape(a->args.items[i]->type, b->args.items[i]->type))
            return false;
    return true;
}

static const char *error_at(Loader *loader, const Function *function, const char *what, Str other)
{
    Diag diag = {0};
    diag_at(&diag, &function->module->source, function->offset, "@%.*s %s @%.*s",
            STR_ARG(function->name), what, STR_ARG(other));
    return str_copy(&loader->context->arena, str_of(diag.message)).ptr;
}

static bool is_wanted(const Loader *loader, Str name)
{
    const Settings *settings = loader->settings;
    VEC_EACH (const char *, wanted, &settings->functions)
        if (str_is(name, *wanted))
            return true;
    return !settings->functions.len ||
           (loader->cases->one_file && settings->personality == AS_ALIVE_TV);
}

static UndefModel undef_model(const Settings *settings, const Module *module)
{
    if (settings->no_undef || module->undef == UNDEF_NEVER)
        return UNDEF_NEVER;
    return settings->partial_undef ? UNDEF_PARTIAL : UNDEF_WHOLE;
}

static void add_pair(Loader *loader, Str name, const Function *before, const Function *after)
{
    const Settings *settings = loader->settings;
    Arena *arena = &loader->context->arena;
    Case item = {
        .pair = {name, before, after, undef_model(settings, before->module), settings->no_poison}};
    if (!same_signature(before, after))
        item.error = error_at(loader, after, "has a different signature from the source function",
                              before->name);
    VEC_PUSH(arena, &loader->cases->list, item);
    if (settings->bidirectional && !item.error) {
        item.pair.name = str_format(arena, "%.*s (reverse)", STR_ARG(name));
        item.pair.before = after;
        item.pair.after = before;
        item.reversed = true;
        VEC_PUSH(arena, &loader->cases->list, item);
    }
}

/* Whether the name is the prefix alone, or followed by digits, or by `_` and anything. */
static bool split_name(Str name, const char *prefix, Str *suffix)
{
    const size_t len = strlen(prefix);
    if (!str_starts(name, str_of(prefix)))
        return false;
    *suffix = (Str){name.ptr + len, name.len - len};
    for (size_t i = 0; i < suffix->len && suffix->ptr[0] != '_'; i++)
        if (suffix->ptr[i] < '0' || suffix->ptr[i] > '9')
            return false;
    return true;
}

static void pair_by_prefix(Loader *loader, const Function *function)
{
    const Settings *settings = loader->settings;
    Arena *arena = &loader->context->arena;
    Str suffix;
    const bool is_src = split_name(function->name, settings->src_prefix, &suffix);
    if (!is_src && !split_name(function->name, settings->tgt_prefix, &suffix))
        return;
    const Str name = suffix.len > 1 && suffix.ptr[0] == '_'
                         ? (Str){suffix.ptr + 1, suffix.len - 1}
                         : str_format(arena, "%s%.*s", settings->src_prefix, STR_ARG(suffix));
    if (!is_wanted(loader, name))
        return;
    const Str partner_name = str_format(
        arena, "%s%.*s", is_src ? settings->tgt_prefix : settings->src_prefix, STR_ARG(suffix));
    const Function *partner = defined(function->module, partner_name);
    if (partner && is_src)
        add_pair(loader, name, function, partner);
    if (!partner && settings->personality == AS_PEEPVERIFY)
        VEC_PUSH(arena, &loader->cases->list,
                 (Case){.pair.name = name,
                        .error = error_at(loader, function, "lacks its partner", partner_name)});
}

static bool pair_modules(Loader *loader, const Module *before, const Module *after)
{
    Arena *arena = &loader->context->arena;
    if (before->dialect != after->dialect)
        return diag_about(loader->diag, after->source.name, "its language is not that of %s",
                          before->source.name);
    if (!str_equal(before->layout.text, after->layout.text))
        return diag_about(loader->diag, after->source.name, "its data layout is not that of %s",
                          before->source.name);
    VEC_EACH (Function *, it, &before->functions) {
        const Str name = (*it)->name;
        if (!(*it)->blocks.len || !is_wanted(loader, name))
            continue;
        const Function *partner = defined(after, name);
        if (partner)
            add_pair(loader, name, *it, partner);
        else
            VEC_PUSH(arena, &loader->cases->warnings,
                     str_format(arena, "%s: warning: @%.*s is not defined here, and is not checked",
                                after->source.name, STR_ARG(name))
                         .ptr);
    }
    return true;
}

static bool pair_with_optimized(Loader *loader, const Module *before, const char *passes)
{
    Source source;
    if (!installed_optimize(&loader->context->arena, &before->source, passes, &source,
                            loader->diag))
        return false;
    const Module *after = language_read(LANGUAGE_LLVM, loader->context, &source, loader->diag);
    return after && pair_modules(loader, before, after);
}

bool cases_load(Context *context, const Settings *settings, Cases *cases, Diag *diag)
{
    Loader loader = {context, settings, cases, diag};
    const Module *first = read_module(&loader, settings->files.items[0]);
    if (!first)
        return false;
    if (settings->files.len == 2) {
        const Module *second = read_module(&loader, settings->files.items[1]);
        return second && pair_modules(&loader, first, second);
    }
    const bool as_alive_tv = settings->personality == AS_ALIVE_TV;
    cases->one_file = as_alive_tv || !settings->passes;
    if (cases->one_file)
        VEC_EACH (Function *, it, &first->functions)
            if ((*it)->blocks.len)
                pair_by_prefix(&loader, *it);
    if (cases->list.len || (!as_alive_tv && !settings->passes))
        return true;
    cases->one_file = false;
    return pair_with_optimized(&loader, first, settings->passes ? settings->passes : "O2");
}
