/* Files that stand alone: functions written from their fields, with the types and globals that
 * they turn out to name. The functions may come from many modules, so a name is shared only by
 * things that are defined alike; any other gets a suffix. */
#include "ir/derived.h"
#include "ir/llvm/writer.h"

struct PairFile {
    Arena arena;
    unsigned version;
    Str layout;
    const Module *whole; /* NULL, or the functions of this module are written with their bodies */
    Map type_names, global_names; /* for each, the text that it stands for */
    Map pair_names;               /* for each, how often it has been wanted */
    unsigned node_count;
    Buf types, globals, functions, nodes;
    Declarations declarations;
    /* These last while one pair is added. */
    Arena scratch;
    const Module *module;
    IntMap type_choices, node_choices;
    Map global_choices;
    VEC(const Global *) undefined;
};

static Str name_type(void *context, const Type *type);
static Str name_global(void *context, const Global *global);

static unsigned number_node(void *context, const MetaNode *node)
{
    PairFile *file = context;
    const unsigned *known = ptrmap_get(&file->node_choices, node);
    if (known)
        return *known;
    unsigned *number = ARENA_NEW(&file->scratch, unsigned);
    *number = file->node_count++;
    ptrmap_put(&file->scratch, &file->node_choices, node, number);
    Buf text = {0};
    for (unsigned i = 0; i < node->count; i++) {
        const MetaNode *member = node->members[i];
        buf_text(&text, i ? ", " : "");
        if (!member || member->kind == NODE_TUPLE) {
            buf_printf(&text, "!%u", member ? number_node(file, member) : *number);
        } else if (member->kind == NODE_NUMBER) {
            buf_printf(&text, "i64 %llu", (unsigned long long)node_value(member, 0));
        } else {
            buf_char(&text, '!');
            write_quoted(&text, member->text);
        }
    }
    buf_printf(&file->nodes, "!%u = %s!{%.*s}\n", *number, node->identity ? "distinct " : "",
               STR_ARG(buf_view(&text)));
    buf_release(&text);
    return *number;
}

static Writer writer_of(PairFile *file, Buf *out)
{
    return (Writer){.out = out,
                    .module = file->module,
                    .version = file->version,
                    .renamer = {name_global, name_type, file, number_node},
                    .declarations = &file->declarations};
}

static Str *keep(Arena *arena, Str text)
{
    text = str_copy(arena, text);
    return arena_copy(arena, &text, sizeof text);
}

/* The first of `wanted`, `wanted`.1, ... that is free or stands for this text already. */
static Str *claim(PairFile *file, Map *names, Str wanted, Str text, bool *is_new)
{
    const Str bare = str_unquoted(wanted);
    const char *quote = bare.len < wanted.len ? "\"" : "";
    /* Numbers would have to be consecutive. */
    const char *lead = !wanted.len || (wanted.ptr[0] >= '0' && wanted.ptr[0] <= '9') ? "n" : "";
    Str name = str_format(&file->scratch, "%s%.*s", lead, STR_ARG(wanted));
    for (unsigned suffix = 1;; suffix++) {
        const Str *meaning = map_get(names, name);
        *is_new = !meaning;
        if (!meaning)
            *map_slot(&file->arena, names, str_copy(&file->arena, name)) = keep(&file->arena, text);
        if (!meaning || str_equal(*meaning, text))
            return keep(&file->scratch, name);
        name =
            str_format(&file->scratch, "%s%s%.*s.%u%s", quote, lead, STR_ARG(bare), suffix, quote);
    }
}

static Str name_type(void *context, const Type *type)
{
    PairFile *file = context;
    Str *name = ptrmap_get(&file->type_choices, type);
    if (name)
        return *name;
    Buf body = {0};
    Writer w = writer_of(file, &body);
    write_struct_body(&w, type);
    bool is_new;
    name = claim(file, &file->type_names, type->name, buf_view(&body), &is_new);
    ptrmap_put(&file->scratch, &file->type_choices, type, name);
    if (is_new) {
        w.out = &file->types;
        write_type(&w, type);
        buf_printf(w.out, " = type %s\n", buf_view(&body).ptr);
    }
    buf_release(&body);
    return *name;
}

static void write_global(Writer *w, const Global *global, Str name)
{
    if (global->function) {
        Function declaration = *global->function;
        if (declaration.module != ((const PairFile *)w->renamer.context)->whole)
            declaration.blocks.len = 0;
        write_function(w, &declaration, name, 0);
        return;
    }
    write_global_name(w, name);
    buf_text(w->out, global->may_be_null   ? " = extern_weak"
                     : global->initializer ? " ="
                                           : " = external");
    if (global->may_merge)
        PUT(w, " unnamed_addr");
    if (global->address->type->address_space)
        buf_printf(w->out, " addrspace(%u)", global->address->type->address_space);
    buf_text(w->out, global->is_constant ? " constant " : " global ");
    if (global->initializer)
        write_typed(w, global->initializer);
    else if (global->type)
        write_type(w, global->type);
    else
        PUT(w, "i8");
    if (global->align)
        buf_printf(w->out, ", align %llu", (unsigned long long)global->align);
    PUT(w, "\n");
}

static Str name_global(void *context, const Global *global)
{
    PairFile *file = context;
    Str *name = map_get(&file->global_choices, global->name);
    if (name)
        return *name;
    Buf text = {0};
    Writer plain = writer_of(file, &text);
    plain.renamer.global = NULL;
    write_global(&plain, global, global->name);
    arena_release(&plain.scratch);
    /* A callee must not be taken for one half of a pair. */
    const bool is_half = global->function && (str_starts(global->name, STR("src")) ||
                                              str_starts(global->name, STR("tgt")));
    const Str wanted =
        is_half ? str_format(&file->scratch, "callee.%.*s", STR_ARG(global->name)) : global->name;
    bool is_new;
    name = claim(file, &file->global_names, wanted, buf_view(&text), &is_new);
    buf_release(&text);
    *map_slot(&file->scratch, &file->global_choices, global->name) = name;
    /* An intrinsic may be named both as a global and through its opcode. */
    Declarations *declarations = &file->declarations;
    if (is_new && !map_get(&declarations->by_name, *name)) {
        *map_slot(&declarations->arena, &declarations->by_name,
                  str_copy(&declarations->arena, *name)) = declarations;
        VEC_PUSH(&file->scratch, &file->undefined, global);
    }
    return *name;
}

static void add_function(PairFile *file, const Function *function, Str name, uint32_t more)
{
    file->module = function->module;
    if (!file->layout.len)
        file->layout = str_copy(&file->arena, function->module->layout.text);
    Writer w = writer_of(file, &file->functions);
    write_function(&w, function_expanded(&file->scratch, function), name, more);
    w.out = &file->globals;
    for (unsigned i = 0; i < file->undefined.len; i++)
        write_global(&w, file->undefined.items[i], name_global(file, file->undefined.items[i]));
    file->undefined.len = 0;
    arena_release(&w.scratch);
}

PairFile *llvm_pairs_new(void)
{
    Arena arena = {0};
    PairFile *file = ARENA_NEW(&arena, PairFile);
    file->arena = arena;
    file->version = NEWEST_LLVM;
    return file;
}

/* Letters, digits and a few marks, so that it needs no quotes. */
static Str pair_name(PairFile *file, Str wanted)
{
    const Str legal = str_copy(&file->arena, wanted.len ? str_unquoted(wanted) : STR("pair"));
    for (size_t i = 0; i < legal.len; i++)
        if (name_needs_quotes((Str){(const char[]){'_', legal.ptr[i]}, 2}))
            ((char *)legal.ptr)[i] = '_';
    Str name = legal;
    for (unsigned *count; (count = map_get(&file->pair_names, name));)
        name = str_format(&file->arena, "%.*s.%u", STR_ARG(name), ++*count);
    *map_slot(&file->arena, &file->pair_names, name) = ARENA_NEW(&file->arena, unsigned);
    return name;
}

void llvm_pairs_add(PairFile *file, const Pair *pair)
{
    const Str name = pair_name(file, pair->name);
    const bool no_undef = pair->undef == UNDEF_NEVER;
    const uint32_t more = no_undef && pair->no_poison_inputs ? ATTR_NOUNDEF : 0;
    buf_char(&file->functions, '\n');
    /* No attribute rules out only one of the two. */
    if (no_undef != pair->no_poison_inputs)
        buf_printf(&file->functions, "; Check with --disable-%s-input.\n",
                   no_undef ? "undef" : "poison");
    add_function(file, pair->before, str_format(&file->scratch, "src_%.*s", STR_ARG(name)), more);
    buf_char(&file->functions, '\n');
    add_function(file, pair->after, str_format(&file->scratch, "tgt_%.*s", STR_ARG(name)), more);
    arena_reset(&file->scratch);
    file->type_choices = file->node_choices = (IntMap){0};
    file->global_choices = (Map){0};
    file->undefined.items = NULL;
    file->undefined.cap = 0;
}

void llvm_pairs_finish(PairFile *file, Buf *out)
{
    if (file->layout.len)
        buf_printf(out, "target datalayout = \"%s\"\n", file->layout.ptr);
    const size_t start = out->len - (file->layout.len != 0);
    Buf *const parts[] = {&file->types, &file->globals, &file->functions, &file->nodes};
    for (unsigned i = 0; i < COUNT_OF(parts); i++) {
        Str part = buf_view(parts[i]);
        if (part.len && part.ptr[0] == '\n')
            part = (Str){part.ptr + 1, part.len - 1};
        if (part.len && out->len > start)
            buf_char(out, '\n');
        buf_str(out, part);
        buf_release(parts[i]);
    }
    declarations_finish(&file->declarations, out);
    arena_release(&file->scratch);
    Arena arena = file->arena;
    arena_release(&arena);
}

void llvm_write_pair(Buf *out, const Pair *pair, unsigned version)
{
    PairFile *file = llvm_pairs_new();
    file->version = version;
    file->whole = pair->before->module;
    llvm_pairs_add(file, pair);
    llvm_pairs_finish(file, out);
}

void write_built_module(Buf *out, const Module *module)
{
    PairFile *file = llvm_pairs_new();
    file->version = module->llvm_version;
    file->whole = module;
    VEC_EACH (Function *, function, &module->functions) {
        const Str name = (*function)->name;
        *map_slot(&file->scratch, &file->global_choices, name) = keep(&file->scratch, name);
        *map_slot(&file->arena, &file->declarations.by_name, name) = file;
    }
    VEC_EACH (Function *, function, &module->functions) {
        buf_char(&file->functions, '\n');
        add_function(file, *function, (*function)->name, 0);
    }
    llvm_pairs_finish(file, out);
}
