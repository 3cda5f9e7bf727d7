/* Reading modules and pairing their functions. Nothing that looks like half of a pair is passed
 * over in silence, so a misspelled name cannot pass for a proof. */
#include "tools/peepverify/cases.h"

#include "combine/builtin.h"
#include "tools/language.h"
#include "verify/pairing.h"

typedef struct {
    Context *context;
    const Settings *settings;
    Cases *cases;
    Diag *diag;
    bool *is_met; /* for each name that --func gives; may be NULL */
    const Source *counted;
    size_t counted_to, newlines;
} Loader;

static void warn_if_empty(Loader *loader, const Source *source)
{
    Arena *arena = &loader->context->arena;
    if (!source->text.len)
        VEC_PUSH(arena, &loader->cases->warnings,
                 str_format(arena, "%s: warning: the file is empty", source->name).ptr);
}

static Module *read_module(Loader *loader, const char *path)
{
    Language language;
    Source source;
    if (!language_choose(path, loader->settings->language, &language, loader->diag) ||
        !installed_read(&loader->context->arena, path, &source, loader->diag))
        return NULL;
    warn_if_empty(loader, &source);
    Module *module = language_read(language, loader->context, &source, loader->diag);
    loader->cases->unparsed = !module;
    return module;
}

static Str place_at(Loader *loader, const Source *source, size_t offset)
{
    /* Places mostly come in order, so each count of lines goes on from the last. */
    if (source != loader->counted || offset < loader->counted_to) {
        loader->counted = source;
        loader->counted_to = loader->newlines = 0;
    }
    for (; loader->counted_to < offset; loader->counted_to++)
        loader->newlines += source->text.ptr[loader->counted_to] == '\n';
    return str_format(&loader->context->arena, "%s:%zu", source->name, loader->newlines + 1);
}

static const char *kept(Loader *loader, const Diag *diag)
{
    return str_copy(&loader->context->arena, str_of(diag->message)).ptr;
}

static void meet(const Loader *loader, Str name)
{
    for (uint32_t i = 0; loader->is_met && i < loader->settings->functions.len; i++)
        loader->is_met[i] |= str_is(name, loader->settings->functions.items[i]);
}

static bool is_wanted(const Loader *loader, Str name)
{
    const Settings *settings = loader->settings;
    meet(loader, name);
    return settings_want(settings, name) ||
           (loader->cases->one_file && settings->personality == AS_ALIVE_TV);
}

void case_pair(Arena *arena, const Settings *settings, Function *before, Function *after,
               Case *item)
{
    Diag mismatch = {0};
    if (!pairing_make(before, after, &item->pair, &item->unsupported, &mismatch))
        item->error = str_copy(arena, str_of(mismatch.message)).ptr;
    item->pair.name = item->name;
    item->pair.no_poison_inputs = settings->no_poison;
    item->pair.undef = settings->no_undef ? UNDEF_NEVER : before->module->undef;
    if (item->pair.undef == UNDEF_PARTIAL && !settings->partial_undef)
        item->pair.undef = UNDEF_WHOLE;
}

static void add_pair(Loader *loader, Str name, Function *before, Function *after)
{
    const Settings *settings = loader->settings;
    Arena *arena = &loader->context->arena;
    Case item = {name, .place = place_at(loader, &before->module->source, before->offset)};
    case_pair(arena, settings, before, after, &item);
    VEC_PUSH(arena, &loader->cases->list, item);
    if (settings->bidirectional && !item.error) {
        item.name = item.pair.name = str_format(arena, "%.*s (reverse)", STR_ARG(name));
        item.pair.before = after;
        item.pair.after = before;
        item.reversed = true;
        VEC_PUSH(arena, &loader->cases->list, item);
    }
}

/* Whether the suffix is empty, or digits, or `_` and anything. */
static bool is_usual_suffix(Str suffix)
{
    for (size_t i = 0; i < suffix.len && suffix.ptr[0] != '_'; i++)
        if (suffix.ptr[i] < '0' || suffix.ptr[i] > '9')
            return false;
    return true;
}

/* Any other suffix makes a pair too, but then neither half needs the other. */
static void pair_by_prefix(Loader *loader, Function *function)
{
    const Settings *settings = loader->settings;
    Arena *arena = &loader->context->arena;
    const char *quote = str_starts(function->name, STR("\"")) ? "\"" : "";
    const Str bare = {function->name.ptr + strlen(quote), function->name.len - 2 * strlen(quote)};
    const Str prefixes[] = {str_of(settings->src_prefix), str_of(settings->tgt_prefix)};
    const bool is_src = str_starts(bare, prefixes[0]) &&
                        (!str_starts(bare, prefixes[1]) || prefixes[0].len >= prefixes[1].len);
    if (!is_src && !str_starts(bare, prefixes[1]))
        return;
    const Str suffix = {bare.ptr + prefixes[!is_src].len, bare.len - prefixes[!is_src].len};
    const Str name = suffix.len > 1 && suffix.ptr[0] == '_'
                         ? (Str){suffix.ptr + 1, suffix.len - 1}
                         : str_format(arena, "%s%.*s", settings->src_prefix, STR_ARG(suffix));
    const bool is_usual = is_usual_suffix(suffix);
    if (!is_wanted(loader, name) || (!is_usual && settings->personality != AS_PEEPVERIFY))
        return;
    const Str partner_name =
        str_format(arena, "%s%s%.*s%s", quote, prefixes[is_src].ptr, STR_ARG(suffix), quote);
    Function *partner = pairing_find(function->module, partner_name);
    if (partner && is_src)
        add_pair(loader, name, function, partner);
    if (partner || !is_usual || settings->personality != AS_PEEPVERIFY)
        return;
    Diag lone = {0};
    diag_at(&lone, &function->module->source, function->offset, "@%.*s lacks its partner @%s",
            STR_ARG(function->name), partner_name.ptr);
    VEC_PUSH(arena, &loader->cases->list, (Case){name, .error = kept(loader, &lone)});
}

/* With --func, other definitions than those named do not count. Alive2 looks at none. */
static bool pair_modules(Loader *loader, Module *before, Module *after)
{
    const Settings *settings = loader->settings;
    Arena *arena = &loader->context->arena;
    if (!pairing_check_modules(before, after, loader->diag))
        return false;
    const ModuleChanges changes =
        pairing_compare_modules(arena, before, after, !settings->functions.len);
    VEC_EACH (Function *, it, &before->functions) {
        const Str name = (*it)->name;
        Function *partner =
            (*it)->blocks.len && is_wanted(loader, name) ? pairing_find(after, name) : NULL;
        const uint32_t index = loader->cases->list.len;
        if (partner)
            add_pair(loader, name, *it, partner);
        if (partner)
            pairing_lend_callees(arena, &loader->cases->list.items[index].pair,
                                 !settings->functions.len);
    }
    VEC_EACH (ModuleChange, change, &changes) {
        if ((!is_wanted(loader, change->name) && (change->is_local || !settings->functions.len)) ||
            (pairing_find(before, change->name) && pairing_find(after, change->name) &&
             settings->functions.len))
            continue;
        if (settings->personality == AS_PEEPVERIFY)
            VEC_PUSH(
                arena, &loader->cases->list,
                (Case){change->name, str_of(after->source.name), .unsupported = change->reason});
        else
            VEC_PUSH(arena, &loader->cases->warnings,
                     str_format(arena, "%s: warning: %s", after->source.name, change->reason).ptr);
    }
    return true;
}

bool cases_add_optimized(Context *context, const Settings *settings, Module *before, const Opt *opt,
                         const char *passes, Cases *cases, Diag *diag)
{
    Arena *arena = &context->arena;
    const Source *input = &before->source;
    const Source output = {str_format(arena, "%s (after opt)", input->name).ptr,
                           .text = installed_run(arena, opt_command(arena, opt, passes),
                                                 input->text, input->name, diag)
                                       .out};
    Module *after = diag_failed(diag) ? NULL : language_read(LANGUAGE_LLVM, context, &output, diag);
    if (!after)
        return false;
    before->llvm_version = after->llvm_version = opt->release;
    return pair_modules(&(Loader){context, settings, cases, .diag = diag}, before, after);
}

static bool load_functions(Loader *loader)
{
    const Settings *settings = loader->settings;
    Cases *cases = loader->cases;
    Module *first = read_module(loader, settings->files.items[0]);
    if (!first)
        return false;
    if (settings->files.len == 2) {
        Module *second = read_module(loader, settings->files.items[1]);
        return second && pair_modules(loader, first, second);
    }
    const bool as_alive_tv = settings->personality == AS_ALIVE_TV;
    cases->one_file = as_alive_tv || !settings->passes;
    if (cases->one_file)
        VEC_EACH (Function *, it, &first->functions)
            if ((*it)->blocks.len)
                pair_by_prefix(loader, *it);
    if (cases->list.len || (!as_alive_tv && !settings->passes))
        return true;
    cases->one_file = false;
    Opt opt;
    VEC_EACH (Function *, it, &first->functions)
        if ((*it)->blocks.len)
            meet(loader, (*it)->name);
    return opt_find(&loader->context->arena, settings->opt, first->source.name, &opt,
                    loader->diag) &&
           cases_add_optimized(loader->context, settings, first, &opt,
                               settings->passes ? settings->passes : "O2", cases, loader->diag);
}

/* Each file is a set of its own, so that its names clash with no other's. */
static RuleSet *new_rule_set(Loader *loader)
{
    RuleSet *set = rules_new();
    VEC_PUSH(&loader->context->arena, &loader->cases->rule_sets, set);
    return set;
}

static void add_rules(Loader *loader, const RuleSet *set, bool is_alive)
{
    for (unsigned i = 0; i < rules_count(set); i++) {
        const Rule *rule = rules_at(set, i);
        const Source *source = rule_source(rule);
        const Case item = {.name = str_of(rule_name(rule)),
                           .place =
                               place_at(loader, source, rule_text(rule).ptr - source->text.ptr),
                           .rule = rule,
                           .is_alive = is_alive};
        if (is_wanted(loader, item.name))
            VEC_PUSH(&loader->context->arena, &loader->cases->list, item);
    }
}

static bool load_rule_file(Loader *loader, const char *path)
{
    Source *source = ARENA_NEW(&loader->context->arena, Source);
    Language language;
    if (!language_choose(path, loader->settings->language, &language, loader->diag) ||
        !source_read(&loader->context->arena, path, source, loader->diag))
        return false;
    const bool is_alive = language == LANGUAGE_ALIVE;
    if (!is_alive && language != LANGUAGE_RULES)
        return diag_about(loader->diag, path, "expected rules, but this is a .%s file",
                          language_name(language));
    warn_if_empty(loader, source);
    RuleSet *set = new_rule_set(loader);
    loader->cases->unparsed =
        !rules_add_source(set, source, is_alive ? RULES_ALIVE : RULES_NATIVE, loader->diag);
    if (!loader->cases->unparsed)
        add_rules(loader, set, is_alive);
    return !loader->cases->unparsed;
}

static bool load_rules(Loader *loader)
{
    if (loader->settings->builtin) {
        RuleSet *set = new_rule_set(loader);
        rules_add_builtin(set);
        add_rules(loader, set, false);
    }
    VEC_EACH (const char *, path, &loader->settings->files)
        if (!load_rule_file(loader, *path))
            return false;
    return true;
}

void cases_release(Cases *cases)
{
    VEC_EACH (RuleSet *, set, &cases->rule_sets)
        rules_free(*set);
}

/* Why there are no cases. */
static const char *lack(const Settings *settings, const Cases *cases)
{
    if (cases->may_be_none)
        return "nothing falls to this shard";
    if (settings->functions.len)
        return "nothing has the name that --func gives";
    if (settings->of_rules)
        return "the file has no rules";
    return cases->one_file
               ? "the file has no @src and @tgt functions; give a second file or --passes"
               : "no function is defined on both sides";
}

bool cases_load(Context *context, const Settings *settings, Cases *cases, Diag *diag)
{
    Loader loader = {context, settings, cases, .diag = diag,
                     .is_met = ARENA_ARRAY(&context->arena, bool, settings->functions.len)};
    if (!(settings->of_rules ? load_rules : load_functions)(&loader))
        return false;
    for (uint32_t i = 0; i < settings->functions.len && cases->list.len; i++) {
        const char *name = settings->functions.items[i];
        if (!loader.is_met[i] && settings->personality == AS_PEEPVERIFY)
            VEC_PUSH(
                &context->arena, &cases->list,
                (Case){str_of(name),
                       .error = str_format(&context->arena,
                                           "%s: error: nothing has the name '%s' that --func gives",
                                           settings->program, name)
                                    .ptr});
    }
    cases->may_be_none = settings->shard.count > 1;
    if (!cases->list.len)
        VEC_PUSH(&context->arena, &cases->warnings,
                 str_format(&context->arena, "%s: warning: nothing was compared: %s",
                            settings->files.len ? settings->files.items[0] : settings->program,
                            lack(settings, cases))
                     .ptr);
    return true;
}
