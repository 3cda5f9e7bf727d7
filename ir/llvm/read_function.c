/* Functions: their headers, blocks and local names. A value that is used before its definition is
 * a placeholder until then. */
#include "ir/build.h"
#include "ir/front.h"
#include "ir/llvm/reader.h"

/* A name or a number in a function: a value or a block. */
typedef struct Local {
    Value *value;
    Block *block;
    Token first; /* its first use, if that came before the definition */
    bool defined;
} Local;

static Local *find_local(Reader *r, Str name, uint64_t number)
{
    void **slot = name.len ? map_slot(&r->scratch, &r->local_names, name)
                           : intmap_slot(&r->scratch, &r->local_numbers, number);
    if (!*slot)
        *slot = ARENA_NEW(&r->scratch, Local);
    return *slot;
}

static Str current_name(Reader *r)
{
    return r->lexer.token.numbered ? (Str){0} : lexer_name(&r->lexer, r->arena);
}

static Local *current_local(Reader *r)
{
    Local *local = find_local(r, current_name(r), r->lexer.token.number);
    if (!local->value && !local->block) {
        local->first = r->lexer.token;
        VEC_PUSH(&r->scratch, &r->forward, local);
    }
    return local;
}

void add_operand(Reader *r, Value *value, uint32_t start)
{
    VEC_PUSH(&r->temporary, &r->operands, (Operand){value, {start, r->lexer.last_end}});
}

static Value *read_local(Reader *r, const Type *type)
{
    Local *local = current_local(r);
    if (local->block)
        fail_at(r, here(r), "'%.*s' is a label, not a value", STR_ARG(lexer_text(&r->lexer)));
    if (!local->value)
        local->value = inst_new(&r->scratch, OP_ARG, type, 0, NULL);
    if (local->value->type != type)
        fail_at(r, here(r), "'%.*s' has the type '%s', not '%s'", STR_ARG(lexer_text(&r->lexer)),
                type_text(r, local->value->type), type_text(r, type));
    advance(r);
    return local->value;
}

Value *read_operand(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    Value *value = at(r, TOKEN_LOCAL) ? read_local(r, type) : read_constant(r, type);
    add_operand(r, value, start);
    return value;
}

Value *read_typed_operand(Reader *r)
{
    return read_operand(r, read_value_type(r));
}

void read_target(Reader *r)
{
    if (!at(r, TOKEN_LOCAL))
        fail_expected(r, "a label");
    Local *local = current_local(r);
    if (local->value)
        fail_at(r, here(r), "'%.*s' is a value, not a label", STR_ARG(lexer_text(&r->lexer)));
    if (!local->block)
        local->block = block_new(r->function, current_name(r));
    VEC_PUSH(&r->temporary, &r->targets, (Target){local->block, {here(r), r->lexer.token.end}});
    advance(r);
}

void read_label(Reader *r)
{
    if (!accept_key(r, KEY_LABEL))
        fail_expected(r, "'label'");
    read_target(r);
}

/* ---- Definitions */

/* The name that a definition gives, if any. */
typedef struct {
    Str name;
    uint64_t number;
    uint32_t offset;
    bool is_given;
} Naming;

static Naming read_naming(Reader *r, int kind)
{
    Naming naming = {.number = r->next_number, .offset = here(r), .is_given = at(r, kind)};
    if (naming.is_given) {
        naming.name = current_name(r);
        naming.number = naming.name.len ? naming.number : r->lexer.token.number;
        advance(r);
    }
    return naming;
}

static Local *define_local(Reader *r, const Naming *naming)
{
    if (naming->number < r->next_number || naming->number >= UINT32_MAX)
        fail_at(r, naming->offset, "numbers must rise, and the next free one is %llu",
                (unsigned long long)r->next_number);
    if (!naming->name.len)
        r->next_number = naming->number + 1;
    Local *local = find_local(r, naming->name, naming->number);
    if (local->defined)
        fail_at(r, naming->offset, "'%%%.*s' is defined twice", STR_ARG(naming->name));
    local->defined = true;
    return local;
}

static void define_value(Reader *r, const Naming *naming, Value *value)
{
    Local *local = define_local(r, naming);
    if (local->block)
        fail_at(r, local->first.start, "this names a value, not a label");
    if (local->value && local->value->type != value->type)
        fail_at(r, local->first.start, "this value has the type '%s', not '%s'",
                type_text(r, value->type), type_text(r, local->value->type));
    if (local->value)
        value_replace_uses(local->value, value);
    local->value = value;
    value->name = naming->name;
}

static Block *define_block(Reader *r)
{
    const Naming naming = read_naming(r, TOKEN_LABEL);
    Local *local = define_local(r, &naming);
    if (local->value)
        fail_at(r, local->first.start, "this names a label, not a value");
    if (!local->block)
        local->block = block_new(r->function, naming.name);
    local->block->offset = naming.offset;
    function_append_block(r->function, local->block);
    return local->block;
}

void give_up_body(Reader *r)
{
    if (r->unreadable && at(r, TOKEN_WORD) && current_key(r) == KEY_UNKNOWN)
        longjmp(*r->unreadable, 1);
}

static void read_block(Reader *r)
{
    Block *block = define_block(r);
    do {
        if (at(r, '}') || at(r, TOKEN_LABEL))
            fail_at(r, here(r), "the block before this does not end in a terminator");
        const Naming naming = read_naming(r, TOKEN_LOCAL);
        if (naming.is_given)
            expect(r, '=');
        give_up_body(r);
        Value *inst = read_inst(r);
        inst->offset = naming.offset;
        block_append(block, inst);
        if (inst->type != r->void_type)
            define_value(r, &naming, inst);
        else if (naming.is_given)
            fail_at(r, naming.offset, "this instruction has no result to name");
    } while (!op_has(block->last->op, TRAIT_TERMINATOR));
}

static void read_blocks(Reader *r)
{
    if (at(r, '}'))
        fail_at(r, here(r), "a function's body needs at least one block");
    while (!at(r, '}')) {
        if (current_key(r) == KEY_USELISTORDER)
            skip_use_order(r);
        else if (at(r, TOKEN_END) || current_key(r) == KEY_DEFINE || current_key(r) == KEY_DECLARE)
            fail_expected(r, "'}'");
        else
            read_block(r);
    }
    advance(r);
    VEC_EACH (Local *, local, &r->forward) {
        const Token first = (*local)->first;
        if (!(*local)->defined)
            fail_at(r, first.start, "'%.*s' is not defined", (int)(first.end - first.start),
                    r->lexer.text.ptr + first.start);
    }
}

static bool try_blocks(Reader *r)
{
    jmp_buf unreadable;
    r->unreadable = &unreadable;
    if (setjmp(unreadable)) {
        r->unreadable = NULL;
        return false;
    }
    read_blocks(r);
    r->unreadable = NULL;
    return true;
}

/* Of an unknown opcode, flag or type not even the type of the result can be told, nor whether it
 * ends its block. So the whole body becomes one opaque instruction. */
static void read_body(Reader *r)
{
    const Lexer start = r->lexer;
    const uint32_t calls = r->calls.len, unaligned = r->unaligned.len, nodes = r->node_uses.len;
    expect(r, '{');
    if (try_blocks(r))
        return;
    Function *function = r->function;
    const Str before = {r->lexer.text.ptr + r->counted, here(r) - r->counted};
    for (size_t i = 0; i < before.len; i++)
        r->newlines += before.ptr[i] == '\n';
    r->counted = here(r);
    function->left_alone = str_format(r->arena, "'%.*s' on line %u is not known",
                                      STR_ARG(lexer_text(&r->lexer)), r->newlines + 1);
    r->depth = r->types.len = r->members.len = r->needs = 0;
    r->calls.len = calls, r->unaligned.len = unaligned, r->node_uses.len = nodes;
    function->blocks.len = 0;
    VEC_EACH (Value *, arg, &function->args)
        (*arg)->uses = NULL, (*arg)->use_count = 0;
    Block *block = function_add_block(function, (Str){0});
    front_mark_opaque(r->context, build(block, OP_OPAQUE_TERMINATOR, r->void_type, 0, NULL),
                      function->left_alone, (Str){0});
    r->lexer = start;
    skip_group(r);
}

/* ---- Headers */

static void read_parameters(Reader *r, FunctionSyntax *syntax)
{
    Function *function = r->function;
    VEC(uint32_t) numbers = {0};
    VEC(const Type *) types = {0};
    expect(r, '(');
    for (bool first = !at(r, ')'); first || accept(r, ','); first = false) {
        function->variadic = accept(r, TOKEN_ELLIPSIS);
        if (function->variadic)
            break;
        const uint32_t start = here(r);
        Value *arg = function_add_arg(function, read_value_type(r), (Str){0});
        Attributes list = {0};
        read_attrs(r, AT_PARAMETER, &list);
        arg->attrs = share_attrs(r, &list);
        arg->offset = start;
        check_attrs(r, start, arg->attrs, arg->type);
        const Naming naming = read_naming(r, TOKEN_LOCAL);
        define_value(r, &naming, arg);
        VEC_PUSH(r->arena, &numbers, (uint32_t)naming.number);
        VEC_PUSH(&r->scratch, &types, arg->type);
    }
    expect(r, ')');
    syntax->numbers = numbers.items;
    syntax->type =
        type_function(r->context, function->result, types.items, types.len, function->variadic);
}

/* Gives the function the name at which `name` stands. */
static Global *publish(Reader *r, Lexer name, unsigned space)
{
    const Lexer rest = r->lexer;
    r->lexer = name;
    Symbol *symbol = current_symbol(r, space);
    Global *global = symbol->global;
    if (symbol->defined)
        fail_at(r, here(r), "'@%.*s' is defined twice", STR_ARG(global->name));
    r->lexer = rest;
    symbol->defined = true;
    global->function = r->function;
    r->function->name = global->name;
    VEC_PUSH(r->arena, &r->module->functions, r->function);
    return global;
}

static Global *read_header(Reader *r, FunctionSyntax *syntax)
{
    Attributes before = {0};
    read_attrs(r, AT_RESULT | AT_GLOBAL, &before);
    const uint32_t start = here(r);
    const Type *result = read_type(r);
    const Lexer name = r->lexer;
    if (result->kind == TYPE_FUNCTION || !accept(r, TOKEN_GLOBAL))
        fail_expected(r, "the name of a function");
    Function *function = r->function = function_new(r->module, r->arena, (Str){0}, result);
    function->offset = syntax->span.start;
    function->syntax = syntax;
    function->result_attrs = before.attrs;
    check_attrs(r, start, &before.attrs, result);
    syntax->function = function;
    function->convention = before.convention;
    read_parameters(r, syntax);
    /* Only unnamed_addr may come before the address space. */
    Attributes list = {.linking = before.linking, .marks = before.marks};
    read_attrs(r, AT_FUNCTION | AT_GLOBAL, &list);
    unsigned space = r->module->layout.program_space;
    if (current_key(r) == KEY_ADDRSPACE && attrs_are_empty(&list.attrs) && !list.has_groups) {
        space = read_address_space(r, 0);
        read_attrs(r, AT_FUNCTION | AT_GLOBAL, &list);
    }
    keep_function_attrs(r, &list, &function->attrs);
    function->personality = list.personality;
    if (list.attrs.align)
        add_record(
            r, &list.linking,
            (Attr){ROW_PLACED, STR("align"), .node = node_number(r->context, list.attrs.align)});
    Global *global = publish(r, name, space);
    link_global(global, &list);
    return global;
}

void read_function(Reader *r)
{
    FunctionSyntax *syntax = ARENA_NEW(r->arena, FunctionSyntax);
    const bool has_body = current_key(r) == KEY_DEFINE;
    syntax->span.start = here(r);
    r->needs = 0;
    advance(r);
    const uint32_t first_use = r->node_uses.len;
    while (at(r, TOKEN_METADATA))
        read_global_attachment(r, NULL);
    Global *global = read_header(r, syntax);
    for (uint32_t i = first_use; i < r->node_uses.len; i++)
        r->node_uses.items[i].global = global;
    if (has_body) {
        while (at(r, TOKEN_METADATA))
            read_global_attachment(r, global);
        syntax->body = r->lexer.token.end;
        read_body(r);
    }
    syntax->span.end = r->lexer.last_end;
    syntax->needs = r->needs;
    r->function = NULL;
    r->local_names = (Map){0};
    r->local_numbers = (IntMap){0};
    r->forward.items = NULL;
    r->forward.len = r->forward.cap = 0;
    r->next_number = 0;
    arena_reset(&r->scratch);
}
