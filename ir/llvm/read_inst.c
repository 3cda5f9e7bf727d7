/* Instructions other than calls. Only as much is checked here as it takes to find a result's type;
 * the rest is left to ir/validate.c. */
#include "ir/llvm/reader.h"

Flags read_flags(Reader *r, Op op)
{
    Flags flags = 0;
    for (; r->lexer.token.word->flags; advance(r)) {
        const Word *word = r->lexer.token.word;
        if (word->flags & ~op_info(op)->flags)
            fail_at(r, here(r), "'%.*s' is not a flag of %.*s", STR_ARG(word->name),
                    STR_ARG(op_info(op)->name));
        flags |= word->flags;
        r->is_later |= word->flags & FLAG_FAST && op_info(op)->form == FORM_INT_TO_FP;
    }
    return flags;
}

Pred read_pred(Reader *r, Op op)
{
    Pred pred;
    if (!pred_named(op, lexer_text(&r->lexer), &pred))
        fail_expected(r, op == OP_ICMP ? "a predicate of icmp" : "a predicate of fcmp");
    advance(r);
    return pred;
}

/* The first of `count` operands, each with its type. */
static const Type *read_typed_operands(Reader *r, unsigned count)
{
    const Type *first = read_typed_operand(r)->type;
    while (--count) {
        expect(r, ',');
        read_typed_operand(r);
    }
    return first;
}

static const Type *operand_type(const Reader *r, unsigned index)
{
    return r->operands.items[index].value->type;
}

static const Type *read_two_of_a_type(Reader *r)
{
    const Type *type = read_typed_operand(r)->type;
    expect(r, ',');
    read_operand(r, type);
    return type;
}

static void add_implicit(Reader *r, uint64_t number)
{
    add_operand(r, constant_int(r->context, type_int(r->context, 32), (int64_t)number),
                r->lexer.last_end);
}

static void read_member_access(Reader *r, Draft *draft)
{
    const unsigned values = draft->op == OP_INSERTVALUE ? 2 : 1;
    const Type *whole = read_typed_operands(r, values), *member = whole;
    expect(r, ',');
    do {
        const uint32_t start = here(r);
        const uint64_t index = read_number(r, "an index", UINT32_MAX);
        if (!type_is_aggregate(member) || index >= member->count)
            fail_at(r, start, "'%s' has no such member", type_text(r, member));
        member = type_member(member, index);
        add_implicit(r, index);
    } while (accept_operand_comma(r));
    draft->type = draft->op == OP_INSERTVALUE ? whole : member;
}

static void read_lane_access(Reader *r, Draft *draft)
{
    const uint32_t start = here(r);
    const Type *vector = read_typed_operands(r, draft->op == OP_EXTRACTELEMENT ? 2 : 3);
    const Type *twin = fixed_twin(r, vector);
    if (twin->kind != TYPE_VECTOR)
        fail_at(r, start, "expected a vector, found '%s'", type_text(r, vector));
    if (draft->op == OP_SHUFFLEVECTOR)
        draft->type = shaped_like(r, operand_type(r, 2), twin->element);
    else
        draft->type = draft->op == OP_INSERTELEMENT ? vector : twin->element;
}

static void read_gep(Reader *r, Draft *draft)
{
    draft->pointee = read_value_type(r);
    expect(r, ',');
    const uint32_t start = here(r);
    draft->type = read_typed_operand(r)->type;
    if (!type_is_ptr(fixed_twin(r, draft->type)))
        fail_at(r, start, "expected a pointer, found '%s'", type_text(r, draft->type));
    while (accept_operand_comma(r)) {
        const Type *index = read_typed_operand(r)->type;
        if (draft->type->kind == TYPE_PTR && index->kind != TYPE_INT)
            draft->type = shaped_like(r, index, draft->type);
    }
}

/* ---- Memory */

static Ordering read_ordering(Reader *r)
{
    static const char *const names[] = {"",        "unordered", "monotonic", "acquire",
                                        "release", "acq_rel",   "seq_cst"};
    for (Ordering ordering = ORDERING_UNORDERED; ordering < COUNT_OF(names); ordering++)
        if (accept_word(r, names[ordering]))
            return ordering;
    return ORDERING_NONE;
}

void read_orderings(Reader *r, Atomic *atomic)
{
    if (accept_word(r, "syncscope")) {
        expect(r, '(');
        atomic->scope = at(r, TOKEN_STRING) ? lexer_string(&r->lexer, r->arena) : (Str){0};
        if (!accept(r, TOKEN_STRING))
            fail_expected(r, "a string");
        expect(r, ')');
    }
    atomic->ordering = read_ordering(r);
    atomic->on_failure = read_ordering(r);
    if (!atomic->ordering)
        fail_expected(r, "an atomic ordering");
}

uint64_t read_trailing_alignment(Reader *r)
{
    if (!accept_operand_comma(r))
        return 0;
    if (!accept_word(r, "align"))
        fail_expected(r, "'align'");
    return read_alignment(r);
}

static void read_access(Reader *r, Draft *draft)
{
    const bool is_atomic = accept_key(r, KEY_ATOMIC);
    draft->flags |= read_flags(r, draft->op);
    if (draft->op == OP_LOAD)
        draft->type = read_value_type(r);
    else
        read_typed_operand(r);
    expect(r, ',');
    read_typed_operand(r);
    if (is_atomic) {
        draft->opaque = draft->op == OP_LOAD ? STR("load atomic") : STR("store atomic");
        draft->atomic.op = draft->op == OP_LOAD ? ATOMIC_LOAD : ATOMIC_STORE;
        draft->bits = ATTR_TAME;
        draft->atomic.is_volatile = draft->flags & FLAG_VOLATILE;
        read_orderings(r, &draft->atomic);
    }
    draft->align = read_trailing_alignment(r);
}

static void read_alloca(Reader *r, Draft *draft)
{
    for (; attr_table[r->lexer.token.word->row].marks & MARK_FRAGILE; advance(r))
        draft->opaque = r->function->left_alone = lexer_text(&r->lexer);
    draft->pointee = read_value_type(r);
    unsigned space = 0;
    while (accept_operand_comma(r)) {
        if (accept_word(r, "align"))
            draft->align = read_alignment(r);
        else if (current_key(r) == KEY_ADDRSPACE)
            space = read_address_space(r, 0);
        else
            read_typed_operand(r);
    }
    if (!r->operands.len)
        add_implicit(r, 1);
    draft->type = type_ptr(r->context, space);
}

/* ---- Control flow */

static void read_phi(Reader *r, Draft *draft)
{
    draft->type = read_value_type(r);
    for (bool first = at(r, '['); first || accept_operand_comma(r); first = false) {
        expect(r, '[');
        read_operand(r, draft->type);
        expect(r, ',');
        read_target(r);
        expect(r, ']');
    }
}

static void read_br(Reader *r)
{
    if (current_key(r) != KEY_LABEL) {
        read_typed_operand(r);
        expect(r, ',');
        read_label(r);
        expect(r, ',');
    }
    read_label(r);
}

static void read_switch(Reader *r)
{
    for (bool first = true; first || !accept(r, ']'); first = false) {
        read_typed_operand(r);
        expect(r, ',');
        read_label(r);
        if (first)
            expect(r, '[');
    }
}

static void read_ret(Reader *r)
{
    const uint32_t start = here(r);
    const Type *type = read_type(r);
    if (type != r->function->result)
        fail_at(r, start, "the function returns '%s', not '%s'", type_text(r, r->function->result),
                type_text(r, type));
    if (type != r->void_type)
        read_operand(r, type);
}

/* ---- Any instruction */

static void read_operands(Reader *r, Draft *draft)
{
    draft->flags = read_flags(r, draft->op);
    switch (draft->op) {
    case OP_ICMP:
    case OP_FCMP:
        draft->pred = read_pred(r, draft->op);
        draft->type = shaped_like(r, read_two_of_a_type(r), type_int(r->context, 1));
        break;
    case OP_SELECT:
        read_typed_operands(r, 3);
        draft->type = operand_type(r, 1);
        break;
    case OP_FNEG:
    case OP_FREEZE: draft->type = read_typed_operand(r)->type; break;
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR: read_lane_access(r, draft); break;
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE: read_member_access(r, draft); break;
    case OP_GEP: read_gep(r, draft); break;
    case OP_ALLOCA: read_alloca(r, draft); break;
    case OP_LOAD:
    case OP_STORE: read_access(r, draft); break;
    case OP_PHI: read_phi(r, draft); break;
    case OP_BR: read_br(r); break;
    case OP_SWITCH: read_switch(r); break;
    case OP_RET: read_ret(r); break;
    case OP_UNREACHABLE: break;
    default:
        if (op_has(draft->op, TRAIT_CAST)) {
            read_typed_operand(r);
            expect_word(r, "to");
            draft->type = read_value_type(r);
        } else {
            draft->type = read_two_of_a_type(r);
        }
    }
}

static void read_debug_record(Reader *r, Draft *draft)
{
    if (!str_starts(lexer_text(&r->lexer), STR("#dbg_")))
        fail_expected(r, "an instruction");
    draft->op = OP_DEBUG;
    advance(r);
    expect(r, '(');
    do
        read_metadata_operand(r);
    while (accept(r, ','));
    expect(r, ')');
}

static void read_draft(Reader *r, Draft *draft)
{
    if (at(r, TOKEN_HASH)) {
        read_debug_record(r, draft);
        return;
    }
    Keyword marker = current_key(r);
    if (marker == KEY_TAIL || marker == KEY_MUSTTAIL || marker == KEY_NOTAIL)
        advance(r);
    else
        marker = KEY_UNKNOWN;
    const Word *word = r->lexer.token.word;
    if (word->key != KEY_OPCODE || (marker && word->op != OP_CALL))
        fail_expected(r, marker ? "'call'" : "an instruction");
    advance(r);
    draft->op = word->op;
    draft->bits = word->bits;
    if (word->is_fragile)
        r->function->left_alone = word->name;
    if (word->op >= OP_OPAQUE)
        draft->opaque = word->name;
    if (word->grammar)
        read_opaque(r, draft, word->grammar);
    else if (word->op == OP_CALL || word->op == OP_INVOKE || word->op == OP_OPAQUE_TERMINATOR)
        read_call(r, draft, marker);
    else
        read_operands(r, draft);
}

/* The type in `type` that has no meaning here, if any. Nesting is limited only later on. */
static const Type *opaque_part(const Type *type, unsigned *budget)
{
    if (!type || type->kind == TYPE_OPAQUE)
        return type;
    if (!*budget || (!type->element && !type->fields))
        return NULL;
    --*budget;
    const Type *part = opaque_part(type->element, budget);
    for (uint64_t i = 0; !part && type->kind == TYPE_STRUCT && i < type->count; i++)
        part = opaque_part(type->fields[i], budget);
    return part;
}

/* Values of such types may be passed on, but whatever works on them is opaque. */
static void note_opaque_types(const Reader *r, Draft *draft)
{
    if (draft->op == OP_CALL || draft->op == OP_PHI || draft->op == OP_DEBUG ||
        draft->op == OP_SCOPE_DECL || op_has(draft->op, TRAIT_TERMINATOR))
        return;
    unsigned budget = IR_MAX_NESTING;
    const Type *part = opaque_part(draft->type, &budget);
    part = part ? part : opaque_part(draft->pointee, &budget);
    VEC_EACH (Operand, operand, &r->operands)
        part = part ? part : opaque_part(operand->value->type, &budget);
    if (part && !(r->vscale && byte_type_width(part) && byte_type_width(part) % 8 == 0))
        draft->opaque = part->name;
}

static Value *make_inst(Reader *r, const Draft *draft)
{
    Value *inst = inst_new(r->arena, draft->op, draft->type, r->operands.len, NULL);
    for (unsigned i = 0; i < inst->arg_count; i++)
        inst->args[i].value = r->operands.items[i].value;
    inst->target_count = r->targets.len;
    if (inst->target_count)
        inst->targets = ARENA_ARRAY(r->arena, Block *, inst->target_count);
    for (unsigned i = 0; i < inst->target_count; i++)
        inst->targets[i] = r->targets.items[i].block;
    inst->pred = draft->pred;
    inst->flags = draft->flags;
    inst->pointee = draft->pointee;
    inst->attrs = draft->attrs;
    inst->call = draft->call;
    inst->pinned = inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END;
    if (draft->align)
        inst->align_log2 = __builtin_ctzll(draft->align);
    else if (inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_ALLOCA ||
             (inst->op == OP_OPAQUE && inst->attrs->atomic && inst->arg_count))
        VEC_PUSH(&r->temporary, &r->unaligned, inst);
    if (draft->call_syntax)
        VEC_PUSH(&r->temporary, &r->calls, (CallSite){inst, draft->convention, draft->more});
    return inst;
}

Value *read_inst(Reader *r)
{
    const uint32_t start = here(r);
    Draft draft = {.type = r->void_type};
    r->operands.len = r->targets.len = 0;
    read_draft(r, &draft);
    if (r->has_opaque_types && !draft.opaque.len)
        note_opaque_types(r, &draft);
    const Template *template =
        draft.op == OP_DEBUG || draft.opaque.len ? make_template(r, start) : NULL;
    if (draft.op == OP_DEBUG)
        draft = (Draft){.op = OP_DEBUG, .type = r->void_type};
    else if (template)
        draft = (Draft){.op = op_has(draft.op, TRAIT_TERMINATOR) ? OP_OPAQUE_TERMINATOR : OP_OPAQUE,
                        .type = draft.type,
                        .align = draft.align,
                        .attrs = opaque_attrs(r, &draft, template)};
    InstSyntax syntax = {.op = draft.op, .call = draft.call_syntax, .template = template};
    Value *inst = make_inst(r, &draft);
    if (at(r, ','))
        syntax.attachments = read_attachments(r, inst);
    if (syntax.call || syntax.template || syntax.attachments.len) {
        syntax.inst = inst;
        syntax.attrs = inst->attrs;
        inst->syntax = arena_copy(r->arena, &syntax, sizeof syntax);
    }
    return inst;
}
