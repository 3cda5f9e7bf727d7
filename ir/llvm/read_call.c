/* Calls, invokes and callbr. A call of an intrinsic that has an opcode becomes that opcode.
 * Any other has its arguments, then the operands of its bundles, and last its callee. */
#include "ir/llvm/reader.h"

static Value *read_asm(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    while (accept(r, TOKEN_WORD))
        continue;
    if (!accept(r, TOKEN_STRING) || !accept(r, ',') || !accept(r, TOKEN_STRING))
        fail_expected(r, "the text and the constraints of the assembly");
    return text_constant(r, type, start, NULL);
}

/* Leaves the callee out of the operands, for now. `symbol` is set if it is a global. */
static Operand read_callee(Reader *r, const Type *type, Symbol **symbol)
{
    const uint32_t start = here(r);
    if (at(r, TOKEN_GLOBAL)) {
        *symbol = current_symbol(r, type->address_space);
        advance(r);
        add_operand(r, (*symbol)->global->address, start);
    } else if (current_key(r) == KEY_ASM) {
        add_operand(r, read_asm(r, type), start);
    } else {
        read_operand(r, type);
    }
    return VEC_POP(&r->operands);
}

static void read_metadata_argument(Reader *r, Draft *draft, const Type *type)
{
    const uint32_t start = here(r), before = r->operands.len;
    read_metadata_operand(r);
    if (r->operands.len > before)
        draft->opaque = STR("a value as metadata");
    else if (draft->op != OP_DEBUG)
        add_operand(r, text_constant(r, type, start, NULL), start);
}

/* Leaves their types on the stack of types. Returns whether any has attributes. */
static bool read_arguments(Reader *r, Draft *draft)
{
    bool has_attrs = false;
    r->arg_attrs.len = r->arg_texts.len = 0;
    expect(r, '(');
    for (bool first = !at(r, ')'); first || accept(r, ','); first = false) {
        if (accept(r, TOKEN_ELLIPSIS)) {
            draft->opaque = STR("musttail");
            break;
        }
        const uint32_t start = here(r);
        const bool is_metadata = current_key(r) == KEY_METADATA;
        const unsigned scalables = r->scalables;
        const Type *type = read_value_type(r);
        draft->inserts_scalable |= r->types.len == 1 && r->scalables > scalables;
        const Attrs *attrs = NULL;
        Str text = {0};
        if (at_attribute(r)) {
            Attributes list = {0};
            read_attrs(r, AT_PARAMETER, &list);
            attrs = share_attrs(r, &list);
            check_attrs(r, start, attrs, type);
            text = list.text;
            has_attrs = true;
        }
        if (is_metadata)
            read_metadata_argument(r, draft, type);
        else
            read_operand(r, type);
        VEC_PUSH(&r->temporary, &r->types, type);
        VEC_PUSH(&r->temporary, &r->arg_attrs, attrs);
        VEC_PUSH(&r->temporary, &r->arg_texts, text);
    }
    expect(r, ')');
    return has_attrs;
}

static void read_bundles(Reader *r, Draft *draft, CallSyntax *syntax)
{
    VEC(Bundle) bundles = {0};
    do {
        Bundle bundle = {.tag = lexer_text(&r->lexer)};
        if (!at(r, TOKEN_STRING))
            fail_expected(r, "the tag of an operand bundle");
        const Str tag = lexer_string(&r->lexer, r->arena);
        advance(r);
        expect(r, '(');
        for (bool first = !at(r, ')'); first || accept(r, ','); first = false, bundle.count++) {
            if (current_key(r) == KEY_METADATA)
                read_metadata_argument(r, draft, read_type(r));
            else
                read_typed_operand(r);
        }
        expect(r, ')');
        VEC_PUSH(r->arena, &bundles, bundle);
        add_record(r, &draft->more,
                   (Attr){ROW_BUNDLE, tag, .node = node_number(r->context, bundle.count)});
    } while (accept(r, ','));
    expect(r, ']');
    syntax->bundles = bundles.items;
    syntax->bundle_count = bundles.len;
}

static void read_destinations(Reader *r, Draft *draft)
{
    expect_word(r, "to");
    read_label(r);
    if (draft->op == OP_INVOKE) {
        expect_word(r, "unwind");
        read_label(r);
    } else {
        read_opaque(r, draft, "[");
    }
}

static CallAttrs *call_attrs(Reader *r, Draft *draft)
{
    if (!draft->call)
        draft->call = ARENA_NEW(r->arena, CallAttrs);
    return draft->call;
}

/* Takes out the arguments that the opcode holds in another way. Returns how many came first. */
static unsigned adapt_intrinsic(Reader *r, Draft *draft, uint32_t start)
{
    const Flags flag = intrinsic_flag(draft->op);
    const bool is_lifetime = draft->op == OP_LIFETIME_START || draft->op == OP_LIFETIME_END;
    if (draft->flags & ~op_info(draft->op)->flags)
        fail_at(r, start, "this intrinsic takes no fast-math flags");
    if (flag) {
        const Value *last = r->operands.len ? VEC_POP(&r->operands).value : NULL;
        if (!last || last->op != OP_CONST || last->type != type_int(r->context, 1))
            fail_at(r, start, "the last argument of this intrinsic must be true or false");
        draft->flags |= value_is_zero(last) ? 0 : flag;
    }
    if (r->operands.len != 1U + is_lifetime || !(is_lifetime || draft->op == OP_SCOPE_DECL))
        return 0;
    draft->call_syntax->extra = r->operands.items[0].value;
    r->operands.items[0] = VEC_POP(&r->operands);
    return 1;
}

static void keep_arg_attrs(Reader *r, Draft *draft, unsigned skipped)
{
    draft->call_syntax->arg_attrs =
        arena_copy(r->arena, r->arg_texts.items, r->arg_texts.len * sizeof(Str));
    const Attrs **attrs = NULL;
    for (unsigned i = 0; i < r->operands.len && i + skipped < r->arg_attrs.len; i++) {
        if (!r->arg_attrs.items[i + skipped])
            continue;
        attrs = attrs ? attrs : ARENA_ARRAY(r->arena, const Attrs *, r->operands.len);
        attrs[i] = r->arg_attrs.items[i + skipped];
        call_attrs(r, draft)->args = attrs;
    }
}

/* The index of a scalable part of a vector counts in multiples of vscale. */
static void scale_index(Reader *r)
{
    Value **index = r->operands.len ? &VEC_LAST(&r->operands).value : NULL;
    if (index && (*index)->op == OP_CONST)
        *index = constant_int(r->context, (*index)->type,
                              (int64_t)(wide_clamp((*index)->bits, UINT32_MAX) * r->vscale));
}

/* Reads the type of the callee or of its result, the callee, and the arguments. */
static Operand read_invocation(Reader *r, Draft *draft, bool *has_arg_attrs)
{
    const unsigned space = read_address_space(r, r->module->layout.program_space);
    const unsigned scalables = r->scalables;
    const Type *type = read_type(r);
    if (r->vscale && type->kind == TYPE_FUNCTION && !type->variadic && r->scalables > scalables)
        fail_at(r, here(r), "a call with scalable vectors must not spell out its type");
    Symbol *symbol = NULL;
    const Operand callee =
        read_callee(r, space ? type_ptr(r->context, space) : r->ptr_type, &symbol);
    if (symbol && draft->op == OP_CALL)
        draft->op = symbol->op;
    r->needs |= symbol ? symbol->needs : 0;
    const bool gives_scalable = r->scalables > scalables;
    *has_arg_attrs = read_arguments(r, draft);
    if (r->vscale &&
        (draft->op == OP_VECTOR_EXTRACT ? gives_scalable
                                        : draft->op == OP_VECTOR_INSERT && draft->inserts_scalable))
        scale_index(r);
    /* At one vscale, nothing else would tell them from fixed vectors. */
    if (r->vscale && r->scalables > scalables &&
        (!symbol || (type->kind == TYPE_FUNCTION && type->variadic)))
        fail_at(r, here(r), "a call with scalable vectors must be direct, and not variadic");
    if (type->kind != TYPE_FUNCTION)
        type = type_function(r->context, type, r->types.items, r->types.len, false);
    draft->call_syntax->type = type;
    draft->call_syntax->callee = callee.value;
    draft->call_syntax->arg_count = r->types.len;
    draft->type = type->element;
    r->types.len = 0;
    return callee;
}

void read_call(Reader *r, Draft *draft, Keyword marker)
{
    const uint32_t start = here(r);
    CallSyntax *syntax = draft->call_syntax = ARENA_NEW(r->arena, CallSyntax);
    draft->flags = read_flags(r, draft->op);
    if (at_attribute(r)) {
        Attributes result = {0};
        read_attrs(r, AT_RESULT, &result);
        draft->attrs = share_attrs(r, &result);
        draft->convention = result.convention;
        syntax->result_attrs = result.text;
    }
    bool has_arg_attrs;
    const Operand callee = read_invocation(r, draft, &has_arg_attrs);
    check_attrs(r, start, draft->attrs, draft->type);
    if (at_attribute(r)) {
        Attributes list = {0};
        read_attrs(r, AT_FUNCTION, &list);
        keep_function_attrs(r, &list, &call_attrs(r, draft)->function);
        syntax->function_attrs = list.text;
    }
    if (accept(r, '[')) {
        draft->op = op_has(draft->op, TRAIT_INTRINSIC) ? OP_CALL : draft->op;
        read_bundles(r, draft, syntax);
    }
    if (callee.value->op == OP_CONSTEXPR && str_starts(callee.value->text, STR("asm")))
        add_record(r, &draft->more, (Attr){ROW_ASSEMBLY, .name = STR("inline assembly")});
    if (marker == KEY_NOTAIL)
        add_record(r, &draft->more, (Attr){ROW_NOTAIL, .name = STR("notail")});
    if (op_has(draft->op, TRAIT_TERMINATOR))
        read_destinations(r, draft);
    if (marker == KEY_MUSTTAIL)
        draft->opaque = r->function->left_alone = STR("musttail");
    unsigned skipped = 0;
    if (op_has(draft->op, TRAIT_INTRINSIC)) {
        skipped = adapt_intrinsic(r, draft, start);
    } else if (draft->op != OP_DEBUG) {
        VEC_PUSH(&r->temporary, &r->operands, callee);
        draft->pointee = syntax->type;
        draft->flags |= marker == KEY_TAIL ? FLAG_TAIL : 0;
    }
    if (has_arg_attrs)
        keep_arg_attrs(r, draft, skipped);
    syntax->marker = marker;
    syntax->call = draft->call;
}

/* ---- Once every callee is known */

static void note_on_call(Reader *r, Value *inst, Attr attr)
{
    CallAttrs *call = inst->call ? (CallAttrs *)inst->call : ARENA_NEW(r->arena, CallAttrs);
    add_record(r, &call->function.unmodelled, attr);
    inst->call = ((CallSyntax *)((const InstSyntax *)inst->syntax)->call)->call = call;
}

static void note_convention(Reader *r, const CallSite *site)
{
    note_on_call(
        r, site->inst,
        (Attr){ROW_CONVENTION, .name = site->convention.len ? site->convention : STR("ccc")});
}

/* An intrinsic needs no declaration. The module does not list the one that is made for it. */
static Function *declare_intrinsic(Reader *r, Global *global, const Type *type)
{
    Function *function = global->function =
        function_new(r->module, r->arena, global->name, type->element);
    function->variadic = type->variadic;
    for (unsigned i = 0; i < type->count; i++)
        function_add_arg(function, type->fields[i], (Str){0});
    return function;
}

static void finish_call(Reader *r, const CallSite *site)
{
    Value *inst = site->inst;
    const Value *address = value_arg(inst, inst->arg_count - 1);
    const Function *callee = inst_callee(inst);
    if (!callee && address->op == OP_GLOBAL && str_starts(address->global->name, STR("llvm.")))
        callee = declare_intrinsic(r, address->global, inst->pointee);
    const FunctionSyntax *header = callee ? callee->syntax : NULL;
    if (header && header->type != inst->pointee)
        note_on_call(r, inst,
                     (Attr){ROW_OTHER_TYPE, .name = STR("a call whose type is not its callee's")});
    if (!str_equal(site->convention, callee ? callee->convention : (Str){0}))
        note_convention(r, site);
}

static bool has_stack_objects(const Function *function)
{
    VEC_EACH (Value *, arg, &function->args)
        if ((*arg)->attrs && (*arg)->attrs->byval)
            return true;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_ALLOCA)
                return true;
    return false;
}

void finish_calls(Reader *r)
{
    const Function *scanned = NULL;
    bool has_stack = false;
    VEC_EACH (CallSite, site, &r->calls) {
        Value *inst = site->inst;
        VEC_EACH (const Attr, attr, &site->more)
            note_on_call(r, inst, *attr);
        if (inst_is_call(inst)) {
            finish_call(r, site);
            continue;
        }
        if (site->convention.len && op_has(inst->op, TRAIT_INTRINSIC))
            note_convention(r, site);
        /* `tail` promises that the stack is not touched, and these opcodes have no flag for it. */
        const InstSyntax *syntax = inst->syntax;
        if (syntax->call->marker != KEY_TAIL || !op_has(inst->op, TRAIT_WRITES))
            continue;
        if (scanned != inst->block->function)
            has_stack = has_stack_objects(scanned = inst->block->function);
        if (has_stack)
            note_on_call(r, inst, (Attr){ROW_TAIL, .name = STR("tail")});
    }
}
