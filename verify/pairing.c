/* These checks establish what ir/pair.h promises of every pair. */
#include "verify/pairing.h"

#include "ir/llvm/llvm.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/inferred.h"
#include "verify/semantics/calls/library.h"
#include "verify/semantics/memory/uses.h"
#include "verify/survey.h"

Function *pairing_find(const Module *module, Str name)
{
    const Global *global = module_find_global(module, name);
    return global && global->function && global->function->blocks.len ? global->function : NULL;
}

/* llc adds its target's layout to MIR that has none. Without one, only the byte order and the size
 * of a plain pointer were assumed. */
static bool layouts_agree(const Module *before, const Module *after)
{
    const Type *pointer = type_ptr(after->context, 0);
    if (before->dialect && before->dialect->is_machine && !before->layout.text.len)
        return before->layout.big_endian == after->layout.big_endian &&
               layout_index_bits(&after->layout, pointer) == 64 &&
               layout_pointer_bits(&after->layout, pointer) == 64;
    return layout_same(&before->layout, &after->layout);
}

bool pairing_check_modules(const Module *before, const Module *after, Diag *diag)
{
    const char *difference = before->dialect != after->dialect ? "language"
                             : !layouts_agree(before, after)   ? "data layout"
                                                               : NULL;
    return !difference || diag_about(diag, after->source.name, "its %s is not that of %s",
                                     difference, before->source.name);
}

/* ---- Whole modules */

PRINTF_LIKE(4)
static void add_change(Arena *arena, ModuleChanges *changes, Str name, const char *format, ...)
{
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    VEC_PUSH(arena, changes, (ModuleChange){name, buf_finish(arena, &text).ptr, false});
}

static Module *read_embedded(const Module *module)
{
    const Str all = module->embedded;
    const size_t skipped = strcspn(all.ptr, "\n");
    const Source source = source_of_text(&module->context->arena, module->source.name,
                                         (Str){all.ptr + skipped, all.len - skipped});
    return llvm_read(module->context, &source, &(Diag){0});
}

/* A memory operand names a tuple of metadata by its number. */
static bool redefines_tuples(Arena *arena, Str before, Str after)
{
    Map lines = {0};
    const Str texts[] = {before, after};
    for (const Str *text = texts; text < texts + COUNT_OF(texts); text++)
        for (const char *p = text->ptr; p < text->ptr + text->len; p += strcspn(p, "\n") + 1) {
            p += strspn(p, " \t");
            const Str line = {p, strcspn(p, ";\n")};
            if (*p != '!' || !str_find(line, "!{"))
                continue;
            void **old = map_slot(arena, &lines, (Str){p, strcspn(p, " =\n")});
            if (*old && !str_equal(line, *(const Str *)*old))
                return true;
            *old = arena_copy(arena, &line, sizeof line);
        }
    return false;
}

/* llc writes it in its own way, so other text need not be another module. */
static bool embeds_another(Arena *arena, const Module *before, const Module *after)
{
    if (!before->embedded.len || !after->embedded.len ||
        str_equal(before->embedded, after->embedded))
        return false;
    Module *old = read_embedded(before), *new = read_embedded(after);
    if (!old || !new || redefines_tuples(arena, before->embedded, after->embedded))
        return true;
    old->layout = new->layout;
    VEC_EACH (Function *, function, &old->functions) {
        const Function *partner = pairing_find(new, (*function)->name);
        if (partner && !pair_same_header(*function, partner))
            return true;
    }
    return pairing_compare_modules(arena, old, new, false).len;
}

static void compare_properties(Arena *arena, ModuleChanges *changes, const Module *before,
                               const Module *after)
{
    const Module *sides[] = {before, after};
    if (before->triple.len && !str_equal(before->triple, after->triple))
        add_change(arena, changes, STR("target triple"), "module: its target triple differs");
    if (embeds_another(arena, before, after))
        add_change(arena, changes, STR("LLVM module"), "module: its embedded LLVM module differs");
    for (unsigned i = 0; i < 2 && !changes->len; i++)
        VEC_EACH (const Attr, attr, &sides[i]->linking)
            if (!attr_is_among(attr, sides[1 - i]->linking))
                add_change(arena, changes, attr->name, "module: %.*s differs", STR_ARG(attr->name));
}

/* A variable that nothing can write is a constant, where the target makes use of that. */
static void note_constants(Module *before, const Module *after)
{
    VEC_EACH (Global *, global, &before->globals) {
        const Global *namesake = module_find_global(after, (*global)->name);
        if ((*global)->survey & SURVEY_UNWRITTEN && (*global)->initializer &&
            (*global)->linking.len == 1 && (!namesake || namesake->is_constant))
            (*global)->is_constant = true;
    }
}

/* A direct call is judged with its caller, but no pair shows what an indirect one reaches. */
static bool changes_unseen_calls(Arena *arena, const Global *old, const Global *new)
{
    if (!old->function || !new->function || (global_is_exact(old) && global_is_exact(new)) ||
        old->survey &new->survey & SURVEY_UNSEEN || str_starts(old->name, STR("llvm.")))
        return false;
    return !pair_same_header(old->function, new->function) &&
           !inferred_for_any_call(arena, old, new->function);
}

/* Empty if it is in none. An alias is in that of what it stands for. */
static Str comdat_of(const Global *global)
{
    const Value *aliasee = global->definition;
    bool is_alias = false;
    VEC_EACH (const Attr, attr, &global->unmodelled)
        is_alias |= attr->kind == ROW_ALIAS;
    while (is_alias && aliasee && aliasee->op == OP_CONSTEXPR && aliasee->expression)
        aliasee = value_arg(aliasee->expression, 0);
    if (is_alias && aliasee && aliasee->op == OP_GLOBAL)
        global = aliasee->global;
    VEC_EACH (const Attr, attr, &global->linking) {
        const MetaNode *name = node_member(attr->node, 0, NODE_TEXT);
        if (str_is(attr->name, "comdat"))
            return name ? (Str){name->text.ptr + 1, name->text.len - 1} : global->name;
    }
    return (Str){0};
}

/* The linker takes a comdat whole from any one module, so each must have all its members. */
static bool is_needed(const Global *global, const Map *kept_comdats)
{
    const Str comdat = global->marks & MARK_INTERNAL ? (Str){0} : comdat_of(global);
    return global_is_defined(global) &&
           (!(global->marks & MARK_DISCARDABLE) || (comdat.len && map_get(kept_comdats, comdat)));
}

/* NULL if the target may have it, though the source does not. A table or a string is judged with
 * the functions that use it. */
static const char *novelty_of(const Global *new)
{
    if (global_is_defined(new))
        return new->initializer &&new->marks &MARK_INTERNAL &&new->linking.len == 1
                   ? NULL
                   : "a new definition";
    const bool links = new->function &&
                       (str_starts(new->name, STR("llvm.")) || name_has_meaning(new->name)) &&
                       !new->linking.len && !(new->marks &MARK_LOCAL);
    return links || new->survey &SURVEY_UNUSED ? NULL : "a new declaration, which may not link";
}

/* A refined callee may read more, order more strongly, and give a pointer in place of poison. These
 * are the promises of `own` that it could then break, unless it makes them itself. */
static bool promises_more(const Attrs *own, const Attrs *callee, unsigned reads)
{
    enum { BITS = ATTR_NOSYNC | ATTR_NOALIAS | ATTR_READNONE | ATTR_WRITEONLY };
    return own && (own->set & BITS & ~(callee ? callee->set : 0) ||
                   own->denied & reads & ~(callee ? callee->denied : 0) ||
                   attrs_captures(callee) & ~attrs_captures(own));
}

static bool call_rests_on_body(const Value *call)
{
    const Function *callee = call_callee(call);
    const Attrs promised = callee_promises(call);
    const bool is_defined = callee && callee->blocks.len;
    if (!is_defined && (library_find(call) || promised.set & ATTR_NOCALLBACK))
        return false;
    bool rests =
        promises_more(&call->block->function->attrs, &promised, DENY_READS & ~DENY_ARG_READ);
    for (unsigned i = 0; is_defined && i < callee->args.len; i++)
        rests |= promises_more(inst_arg_attrs(call, i), callee->args.items[i]->attrs, 0);
    return rests || (is_defined && (promises_more(call->attrs, &callee->result_attrs, 0) ||
                                    promises_more(call->call ? &call->call->function : NULL,
                                                  &callee->attrs, DENY_READS)));
}

/* Whether it keeps some promise only by what the body of a callee happens to do. */
static bool rests_on_bodies(Arena *arena, const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst_is_call(inst) && call_rests_on_body(inst))
                return true;
    VEC_EACH (Value *, arg, &function->args) {
        const bool is_unread = attrs_has((*arg)->attrs, ATTR_READNONE | ATTR_WRITEONLY) ||
                               function->attrs.denied & DENY_ARG_READ;
        const unsigned kept = USE_KEPT | (type_is_ptr(function->result) ? USE_CAPTURES : 0);
        const unsigned barred =
            (is_unread ? USE_READS : 0) | (attrs_has((*arg)->attrs, ATTR_NOCAPTURE) ? kept : 0);
        const unsigned uses = barred && type_is_ptr((*arg)->type) ? pointer_uses(arena, *arg) : 0;
        if (uses & USE_PASSED && uses & barred)
            return true;
    }
    return false;
}

/* Whether a function that some call may reach is not as it was. */
static bool changes_a_callee(const Module *before, const Module *after, const Function *caller)
{
    VEC_EACH (Function *, each, &after->functions) {
        const Global *new = module_find_global(after, (*each)->name);
        const Pair pair = {new->name, pairing_find(before, new->name), *each,
                           .undef = after->undef};
        if (*each != caller && (*each)->blocks.len && pair.before &&
            !(new->survey &SURVEY_UNUSED) && !pair_is_identical(&pair))
            return true;
    }
    return false;
}

/* What follows from the headers of functions holds of the target only if all of those are judged.
 */
static void keep_old_facts(const Module *before, Module *after)
{
    VEC_EACH (Global *, global, &after->globals) {
        const Global *old = module_find_global(before, (*global)->name);
        (*global)->survey &= (old ? old->survey : 0) | ~(SURVEY_BELOW_NORECURSE | SURVEY_CLOSED);
    }
}

ModuleChanges pairing_compare_modules(Arena *arena, Module *before, Module *after, bool is_whole)
{
    ModuleChanges changes = {0};
    GlobalComparison c = {.arena = arena, .layout = &before->layout};
    survey_module(before);
    survey_module(after);
    if (!is_whole)
        keep_old_facts(before, after);
    note_constants(before, after);
    compare_properties(arena, &changes, before, after);
    const uint32_t of_module = changes.len;
    Map comdats = {0};
    VEC_EACH (Global *, global, &after->globals)
        if (comdat_of(*global).len)
            *map_slot(arena, &comdats, comdat_of(*global)) = *global;
    VEC_EACH (Global *, each, &before->globals) {
        const Global *old = *each, *new = module_find_global(after, old->name);
        /* Their pair deals with signatures that differ. */
        if (pairing_find(before, old->name) && pairing_find(after, old->name) &&
            !functions_fit(old->function, new->function))
            continue;
        const char *change = new                        ? global_change(&c, old, new)
                             : is_needed(old, &comdats) ? "lost its definition"
                                                        : NULL;
        if (!change && new &&changes_unseen_calls(arena, old, new))
            change = "other attributes, and its address is taken";
        if (change)
            add_change(arena, &changes, old->name, "module: @%.*s has %s", STR_ARG(old->name),
                       change);
    }
    VEC_EACH (Global *, each, &after->globals) {
        const Global *new = *each;
        const char *novelty = module_find_global(before, new->name) ? NULL : novelty_of(new);
        if (novelty)
            add_change(arena, &changes, new->name, "module: @%.*s is %s", STR_ARG(new->name),
                       novelty);
        else if (new->function && rests_on_bodies(arena, new->function) &&
                 changes_a_callee(before, after, new->function))
            add_change(arena, &changes, new->name,
                       "module: @%.*s promises what its callees do not, and one may have changed",
                       STR_ARG(new->name));
    }
    for (uint32_t i = of_module; i < changes.len; i++) {
        ModuleChange *change = &changes.items[i];
        const Global *old = module_find_global(before, change->name);
        change->is_local = global_is_defined(old ? old : module_find_global(after, change->name));
    }
    return changes;
}

/* Whether it may be UB to pass the second parameter what the first takes. */
static bool asks_more(const Attrs *old, const Attrs *new)
{
    static const Attrs none;
    old = old ? old : &none;
    return new && (new->set & ~old->set &(ATTR_NOUNDEF | ATTR_NONNULL | ATTR_WRITABLE) ||
                   new->range_count || new->nofpclass & ~old->nofpclass ||
                   new->align > old->align || new->dereferenceable > old->dereferenceable ||
                   new->dereferenceable_or_null > old->dereferenceable_or_null);
}

/* If g' refines g, then a program that calls g' refines the one that calls g, and what is left to
 * show is f' against f with both calling g'. Around a cycle of calls that argument rests on itself,
 * which is sound for all promises but that of coming to an end, and those that bind on entry. */
static bool may_lend(const Global *old, const Global *new)
{
    enum { ENDS = ATTR_WILLRETURN | ATTR_MUSTPROGRESS | ATTR_SPECULATABLE };
    const Function *before = old->function, *after = new->function;
    if (!global_is_exact(old) || !global_is_exact(new) || !functions_fit(before, after))
        return false;
    bool needs_ground = after->attrs.set & ~before->attrs.set & ENDS;
    for (uint32_t i = 0; i < before->args.len; i++)
        needs_ground |= asks_more(before->args.items[i]->attrs, after->args.items[i]->attrs);
    return !needs_ground || old->survey & new->survey &SURVEY_GROUNDED;
}

/* The target's callee, if the source's call is to be of that; or else NULL. */
static const Global *callee_to_lend(const Value *inst, const Module *from, bool is_whole)
{
    const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
    const Global *new = callee ? module_find_global(from, callee->name) : NULL;
    if (!new || !new->function)
        return NULL;
    const bool may = inferred_from_library(inst, new->function) ||
                     (is_whole && may_lend(value_arg(inst, inst->arg_count - 1)->global, new));
    return may && !pair_same_header(callee, new->function) && !call_gains_from(inst, new->function)
               ? new
               : NULL;
}

/* Whether nothing but a call enters the function, as a driver does a kernel. */
static bool is_only_called(const Function *function)
{
    const Str word = function->convention;
    return !function->variadic && (!word.len || str_is(word, "fastcc") || str_is(word, "coldcc") ||
                                   str_is(word, "x86_thiscallcc"));
}

void pairing_lend_callees(Arena *arena, Pair *pair, bool is_whole)
{
    const Function *before = pair->before, *after = pair->after;
    const Global *own = module_find_global(before->module, before->name);
    const Global *namesake = module_find_global(after->module, after->name);
    /* The convention is a private matter if every caller is among the pairs. */
    const bool is_private = is_whole && own && own->marks & MARK_INTERNAL && namesake &&
                            own->survey & namesake->survey & SURVEY_UNSEEN &&
                            !str_equal(before->convention, after->convention) &&
                            is_only_called(before) && is_only_called(after);
    bool any = is_private;
    FOR_BLOCKS (block, before)
        FOR_INSTS (inst, block)
            any = any || callee_to_lend(inst, after->module, is_whole);
    if (!any)
        return;
    Function *copy = function_clone(arena, before);
    FOR_BLOCKS (block, copy)
        FOR_INSTS (inst, block) {
            const Global *new = callee_to_lend(inst, after->module, is_whole);
            if (new)
                inst_set_arg(inst, inst->arg_count - 1, new->address);
        }
    copy->convention = is_private ? after->convention : before->convention;
    pair->before = copy;
}

/* ---- One pair */

/* Under two names, only the kind of linkage need be the same. */
static const char *linkage_problem(const Function *before, const Function *after)
{
    enum { KIND = MARK_WEAK | MARK_COPY | MARK_INTERNAL | MARK_DISCARDABLE };
    const Global *old = module_find_global(before->module, before->name);
    const Global *new = module_find_global(after->module, after->name);
    if (!old || !new ||
        (!((old->marks ^ new->marks) & KIND & ~MARK_MAY_MERGE) &&
         old->address->type == new->address->type &&
         (!str_equal(old->name, new->name) || global_keeps_linking(old, new))))
        return NULL;
    return "linkage: the two functions differ in it, or in visibility or section";
}

bool pairing_make(Function *before, Function *after, Pair *pair, const char **unsupported,
                  Diag *diag)
{
    Module *module = before->module;
    const Global *global = module_find_global(module, before->name);
    *pair = (Pair){before->name, before, after, .undef = module->undef};
    if (module == after->module && global && !global->survey)
        survey_module(module);
    *unsupported = module->dialect->match_signatures
                       ? module->dialect->match_signatures(before, after)
                       : linkage_problem(before, after);
    if (*unsupported || functions_fit(before, after))
        return true;
    if (module != after->module && global && global->marks & MARK_INTERNAL) {
        *unsupported = "signature: that of this internal function has changed";
        return true;
    }
    return diag_at(diag, &after->module->source, after->offset,
                   "the signature of @%.*s differs from that of its source, @%.*s",
                   STR_ARG(after->name), STR_ARG(before->name));
}
