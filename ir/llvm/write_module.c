/* Functions and modules. A module that was read is written as its own text, with the bodies of its
 * changed functions replaced and the declarations that they need added. */
#include "ir/llvm/writer.h"

/* ---- Local names. One that is taken or missing gives way to a number. */

typedef struct {
    Arena *arena;
    Map taken;
    uint32_t next_number;
    bool are_spelled; /* they come from LLVM text */
} Namer;

static Str decimal(Arena *arena, uint32_t number)
{
    enum { MOST_DIGITS = 10 };
    char *end = (char *)arena_take(arena, MOST_DIGITS) + MOST_DIGITS, *start = end;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    return (Str){start, (size_t)(end - start)};
}

static Str choose_name(Namer *namer, Str name)
{
    const bool is_numeric = name.len && name.ptr[0] >= '0' && name.ptr[0] <= '9';
    if (name.len && name.ptr[0] != '"' && (is_numeric || !namer->are_spelled) &&
        name_needs_quotes(name)) {
        Buf quoted = {0};
        write_quoted(&quoted, name);
        name = buf_finish(namer->arena, &quoted);
    }
    void **slot = name.len ? map_slot(namer->arena, &namer->taken, name) : NULL;
    if (!slot || *slot)
        return decimal(namer->arena, namer->next_number++);
    *slot = namer;
    return name;
}

/* `header` is given if the arguments must keep the numbers that it has for them. */
static void name_locals(Writer *w, Arena *arena, const Function *function,
                        const FunctionSyntax *header)
{
    Namer namer = {.arena = arena, .are_spelled = w->in_place};
    Str *values = ARENA_ARRAY(arena, Str, function->value_count);
    Str *blocks = ARENA_ARRAY(arena, Str, function->blocks.len);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        if (header && !arg->name.len)
            namer.next_number = header->numbers[i];
        values[arg->id] = choose_name(&namer, arg->name);
    }
    FOR_BLOCKS (block, function) {
        blocks[block->id] = choose_name(&namer, block->name);
        FOR_INSTS (inst, block)
            if (inst->type->kind != TYPE_VOID)
                values[inst->id] = choose_name(&namer, inst->name);
    }
    w->value_names = values;
    w->block_names = blocks;
}

const Str *llvm_value_names(Arena *arena, const Function *function)
{
    Writer w = {0};
    name_locals(&w, arena, function, NULL);
    return w.value_names;
}

const Str *llvm_block_names(Arena *arena, const Function *function)
{
    Writer w = {0};
    name_locals(&w, arena, function, NULL);
    return w.block_names;
}

const Str *block_names_in_place(Arena *arena, const Function *function)
{
    Writer w = {.in_place = true};
    name_locals(&w, arena, function, function->syntax);
    return w.block_names;
}

/* ---- Functions */

/* From just past the opening brace to the closing one. */
static void write_body(Writer *w, const Function *function)
{
    PUT(w, "\n");
    FOR_BLOCKS (block, function) {
        if (block->id)
            PUT(w, "\n");
        if (block->id || block->name.len) {
            buf_str(w->out, w->block_names[block->id]);
            PUT(w, ":\n");
        }
        FOR_INSTS (inst, block) {
            const InstSyntax *debug = inst->op == OP_DEBUG && w->in_place ? inst->syntax : NULL;
            if (inst->op == OP_DEBUG && !debug)
                continue;
            buf_text(w->out, debug && debug->template->text.ptr[0] == '#' ? "    " : "  ");
            write_inst(w, inst);
            PUT(w, "\n");
        }
    }
    PUT(w, "}");
}

static bool has_landing_pads(const Function *function)
{
    FOR_BLOCKS (block, function)
        if (block->last && block->last->op == OP_INVOKE)
            return true;
    return false;
}

static void write_header(Writer *w, const Function *function, Str name, uint32_t more)
{
    const Global *global = module_find_global(function->module, function->name);
    const bool is_global = global && global->function == function;
    buf_text(w->out, function->blocks.len ? "define" : "declare");
    if (is_global && global->may_be_null)
        PUT(w, " extern_weak");
    write_attrs(w, &function->result_attrs);
    PUT(w, " ");
    write_type(w, function->result);
    PUT(w, " ");
    write_global_name(w, name);
    PUT(w, "(");
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        Attrs attrs = arg->attrs ? *arg->attrs : (Attrs){0};
        attrs.set |= more;
        buf_text(w->out, i ? ", " : "");
        write_type(w, arg->type);
        write_attrs(w, &attrs);
        if (function->blocks.len) {
            PUT(w, " ");
            write_value(w, arg);
        }
    }
    buf_text(w->out, !function->variadic ? ")" : function->args.len ? ", ...)" : "...)");
    if (is_global && global->address->type->address_space)
        buf_printf(w->out, " addrspace(%u)", global->address->type->address_space);
    write_function_attrs(w, &function->attrs);
    if (has_landing_pads(function))
        PUT(w, " personality ptr null");
}

void write_function(Writer *w, const Function *function, Str name, uint32_t more)
{
    w->module = function->module;
    name_locals(w, &w->scratch, function, NULL);
    write_header(w, function, name, more);
    if (function->blocks.len) {
        PUT(w, " {");
        write_body(w, function);
    }
    PUT(w, "\n");
    arena_reset(&w->scratch);
}

void llvm_write_function(Buf *out, const Function *function)
{
    if (function->text.len && !function->changed) {
        buf_printf(out, "%.*s\n", STR_ARG(function->text));
        return;
    }
    Writer w = {.out = out, .version = NEWEST_LLVM};
    write_function(&w, function, function->name, 0);
    arena_release(&w.scratch);
}

/* ---- Modules */

bool module_is_llvm(const Module *module)
{
    return module->dialect == &llvm_dialect;
}

void declarations_finish(Declarations *declarations, Buf *out)
{
    if (declarations->text.len)
        buf_char(out, '\n');
    buf_str(out, buf_view(&declarations->text));
    buf_release(&declarations->text);
    arena_release(&declarations->arena);
}

typedef struct {
    uint32_t done;        /* the source before this has been dealt with */
    uint32_t perishables; /* how many have been passed */
} Cursor;

static void copy_source(Writer *w, Cursor *cursor, uint32_t end)
{
    const ModuleSyntax *syntax = module_syntax(w->module);
    const char *text = w->module->source.text.ptr;
    for (; cursor->perishables < syntax->perishables.len; cursor->perishables++) {
        const Perishable each = syntax->perishables.items[cursor->perishables];
        const Span cut = each.span;
        if (cut.start >= end)
            break;
        if (cut.start >= cursor->done && (!each.owner || each.owner->has_addressed_blocks)) {
            buf_bytes(w->out, text + cursor->done, cut.start - cursor->done);
            cursor->done = cut.end;
        }
    }
    buf_bytes(w->out, text + cursor->done, end - cursor->done);
    cursor->done = end;
}

static bool has_header(const Function *function, const FunctionSyntax *syntax)
{
    const Type *type = syntax->type;
    if (!syntax->body || !function->blocks.len || function->result != type->element ||
        function->args.len != type->count)
        return false;
    for (unsigned i = 0; i < type->count; i++)
        if (function->args.items[i]->type != type->fields[i])
            return false;
    return true;
}

/* Its header has been written, unless it has one of its own. */
static void write_in_place(Writer *w, const Function *function)
{
    const FunctionSyntax *syntax = function->syntax;
    buf_str(w->out, syntax->header);
    name_locals(w, &w->scratch, function, syntax);
    write_body(w, function);
    arena_reset(&w->scratch);
}

static void replace_function(Writer *w, Cursor *cursor, const Function *function)
{
    const FunctionSyntax *syntax = function->syntax;
    const bool fits = has_header(function, syntax);
    copy_source(w, cursor, fits && !syntax->header.len ? syntax->body : syntax->span.start);
    if (fits)
        write_in_place(w, function);
    else
        write_function(w, function, function->name, 0);
    cursor->done = syntax->span.end;
}

/* Whether it takes the place of a function of the source. */
static bool is_in_source(const Function *function)
{
    const FunctionSyntax *syntax = function->syntax;
    return syntax && syntax->function && str_equal(function->name, syntax->function->name);
}

/* LLVM 15 and 16 refuse `ptr` once they have met a typed pointer, but not the other way round. */
static void choose_opaque_pointers(Writer *w)
{
    enum { FIRST_WITHOUT_TYPED_POINTERS = 17 };
    const ModuleSyntax *syntax = module_syntax(w->module);
    if (!syntax->typed_pointers || w->version >= FIRST_WITHOUT_TYPED_POINTERS ||
        map_get(&syntax->types, STR("opaque.pointers")))
        return;
    VEC_EACH (Function *, function, &w->module->functions) {
        if ((*function)->changed) {
            PUT(w, "%opaque.pointers = type { ptr }\n");
            return;
        }
    }
}

void llvm_write(Buf *out, const Module *module)
{
    if (!module_syntax(module)) {
        write_built_module(out, module);
        return;
    }
    Declarations declarations = {0};
    Writer w = {.out = out,
                .module = module,
                .version = module->llvm_version,
                .in_place = true,
                .declarations = &declarations};
    const Str source = module->source.text;
    const size_t start = out->len;
    Cursor cursor = {0};
    buf_reserve(out, source.len + source.len / 16);
    choose_opaque_pointers(&w);
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->changed && is_in_source(*function))
            replace_function(&w, &cursor, *function);
    copy_source(&w, &cursor, (uint32_t)source.len);
    if (out->len && out->data[out->len - 1] != '\n')
        PUT(&w, "\n");
    VEC_EACH (Function *, function, &module->functions) {
        const FunctionSyntax *syntax = (*function)->syntax;
        if (is_in_source(*function))
            continue;
        PUT(&w, "\n");
        if (syntax && syntax->header.len) {
            write_in_place(&w, *function);
            PUT(&w, "\n");
        } else {
            write_function(&w, *function, (*function)->name, 0);
        }
    }
    declarations_finish(&declarations, out);
    mend_block_addresses(out, start, module);
    arena_release(&w.scratch);
}
