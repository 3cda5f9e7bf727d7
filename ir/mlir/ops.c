/* The operations that are understood: their names, their custom syntax and their properties. */
#include <stdlib.h>

#include "ir/constant.h"
#include "ir/mlir/syntax.h"

/* clang-format off */
static const Spelling spellings[] = {
    {"arith.constant", OP_CONST, 0},      {"ub.poison", OP_POISON, 0},
    {"arith.addi", OP_ADD, 0},            {"arith.subi", OP_SUB, 0},
    {"arith.muli", OP_MUL, 0},            {"arith.andi", OP_AND, 0},
    {"arith.ori", OP_OR, 0},              {"arith.xori", OP_XOR, 0},
    {"arith.divui", OP_UDIV, 0},          {"arith.divsi", OP_SDIV, 0},
    {"arith.remui", OP_UREM, 0},          {"arith.remsi", OP_SREM, 0},
    {"arith.ceildivui", OP_CEILDIVU, 0},  {"arith.ceildivsi", OP_CEILDIVS, 0},
    {"arith.floordivsi", OP_FLOORDIVS, 0}, {"arith.shli", OP_SHL, 0},
    {"arith.shrui", OP_LSHR, 0},          {"arith.shrsi", OP_ASHR, 0},
    {"arith.minsi", OP_SMIN, 0},          {"arith.maxsi", OP_SMAX, 0},
    {"arith.minui", OP_UMIN, 0},          {"arith.maxui", OP_UMAX, 0},
    {"arith.mului_extended", OP_UMULH, 0}, {"arith.mulsi_extended", OP_SMULH, 0},
    {"arith.addui_extended", OP_UADDO, 0}, {"arith.select", OP_SELECT, 0},
    {"arith.cmpi", OP_ICMP, 0},           {"arith.cmpf", OP_FCMP, 0},
    {"arith.trunci", OP_TRUNC, 0},        {"arith.bitcast", OP_BITCAST, 0},
    {"arith.extui", OP_ZEXT, 0},          {"arith.extsi", OP_SEXT, 0},
    {"arith.index_cast", OP_INDEX_CAST, 0}, {"arith.index_castui", OP_INDEX_CASTUI, 0},
    {"arith.truncf", OP_FPTRUNC, 0},      {"arith.extf", OP_FPEXT, 0},
    {"arith.fptoui", OP_FPTOUI, 0},       {"arith.fptosi", OP_FPTOSI, 0},
    {"arith.uitofp", OP_UITOFP, 0},       {"arith.sitofp", OP_SITOFP, 0},
    {"arith.addf", OP_FADD, 0},           {"arith.subf", OP_FSUB, 0},
    {"arith.mulf", OP_FMUL, 0},           {"arith.divf", OP_FDIV, 0},
    {"arith.remf", OP_FREM, 0},           {"arith.negf", OP_FNEG, 0},
    {"arith.minimumf", OP_MINIMUM, 0},    {"arith.maximumf", OP_MAXIMUM, 0},
    {"arith.minnumf", OP_MINNUM, 0},      {"arith.maxnumf", OP_MAXNUM, 0},
    {"math.absi", OP_ABS, 0},             {"math.ctpop", OP_CTPOP, 0},
    {"math.ctlz", OP_CTLZ, 0},            {"math.cttz", OP_CTTZ, 0},
    {"math.absf", OP_FABS, 0},            {"math.copysign", OP_COPYSIGN, 0},
    {"math.floor", OP_FLOOR, 0},          {"math.ceil", OP_CEIL, 0},
    {"math.round", OP_ROUND, 0},          {"math.roundeven", OP_ROUNDEVEN, 0},
    {"math.trunc", OP_FTRUNC, 0},         {"math.fma", OP_FMA, 0},
    {"math.sqrt", OP_SQRT, 0},            {"math.sin", OP_SIN, 0},
    {"math.cos", OP_COS, 0},              {"math.exp", OP_EXP, 0},
    {"math.exp2", OP_EXP2, 0},            {"math.log", OP_LOG, 0},
    {"math.log2", OP_LOG2, 0},            {"math.log10", OP_LOG10, 0},
    {"math.powf", OP_POW, 0},             {"math.fpowi", OP_POWI, 0},
    {"math.isnan", OP_IS_FPCLASS, CLASS_NAN},
    {"math.isinf", OP_IS_FPCLASS, CLASS_INF},
    {"math.isnormal", OP_IS_FPCLASS, CLASS_NORMAL},
    {"math.isfinite", OP_IS_FPCLASS, CLASS_ALL & ~(CLASS_NAN | CLASS_INF)},
    {"cf.br", OP_BR, 0},                  {"cf.cond_br", OP_BR, 0},
    {"cf.switch", OP_SWITCH, 0},          {"func.return", OP_RET, 0},
    {"ub.unreachable", OP_UNREACHABLE, 0},
};

/* By their numbers in generic form. */
static const Pred integer_preds[] = {
    PRED_EQ, PRED_NE, PRED_SLT, PRED_SLE, PRED_SGT, PRED_SGE, PRED_ULT, PRED_ULE, PRED_UGT, PRED_UGE,
};
static const Pred float_preds[] = {
    PRED_FFALSE, PRED_FOEQ, PRED_FOGT, PRED_FOGE, PRED_FOLT, PRED_FOLE, PRED_FONE, PRED_FORD,
    PRED_FUEQ,   PRED_FUGT, PRED_FUGE, PRED_FULT, PRED_FULE, PRED_FUNE, PRED_FUNO, PRED_FTRUE,
};
/* clang-format on */

const Spelling *mlir_spelling_of(const Value *inst)
{
    const uint64_t classes = inst->op == OP_IS_FPCLASS ? value_arg(inst, 1)->bits.word : 0;
    for (const Spelling *row = spellings; row < spellings + COUNT_OF(spellings); row++)
        if (row->op == inst->op && row->classes == classes)
            return row;
    return NULL;
}

void mlir_recognize(Node *node)
{
    node->op = OP_OPAQUE;
    for (const Spelling *row = spellings; row < spellings + COUNT_OF(spellings); row++)
        if (str_is(node->name, row->name)) {
            node->spelling = row;
            node->op = row->op;
            return;
        }
}

Flags mlir_flags(Op op)
{
    const bool has_none = op == OP_SELECT || op == OP_PHI || op_info(op)->form == FORM_INT_TO_FP;
    return has_none ? 0 : op_info(op)->flags & (FLAG_WRAP | FLAG_EXACT | FLAG_FAST);
}

bool mlir_is_cast(Op op)
{
    return op_has(op, TRAIT_CAST) || op == OP_INDEX_CAST || op == OP_INDEX_CASTUI;
}

unsigned mlir_result_count(Op op)
{
    if (op_has(op, TRAIT_TERMINATOR))
        return 0;
    return op == OP_UMULH || op == OP_SMULH || op == OP_UADDO ? 2 : 1;
}

static unsigned operand_count(Op op)
{
    return mlir_is_cast(op) || op == OP_IS_FPCLASS ? 1 : form_arity(op_info(op)->form);
}

void mlir_parse_operands(Mlir *m, Node *node)
{
    for (bool more = mlir_kind(m, m->at) == LEX_VALUE; more;) {
        VEC_PUSH(m->arena, &node->operands, (Operand){.token = m->at++});
        more = mlir_kind(m, m->at + 1) == LEX_VALUE && mlir_accept(m, ',');
    }
}

/* Parses "<nsw, nuw>". */
static bool parse_flags(Mlir *m, Node *node, Flags allowed)
{
    if (!mlir_expect(m, '<', "'<'"))
        return false;
    /* A test of class may have flags, and is then not understood. */
    const bool ignored = node->op == OP_IS_FPCLASS;
    do {
        const Flags flag = flag_named(mlir_text(m, m->at));
        if (!mlir_accept_word(m, "none") &&
            !((flag & allowed & (ignored ? FLAG_FAST : mlir_flags(node->op))) && m->at++))
            return mlir_fail(m, m->at, "not a flag of %.*s", STR_ARG(node->name));
        node->flags |= flag;
    } while (mlir_accept(m, ','));
    return mlir_expect(m, '>', "'>'");
}

/* MLIR takes a flag or a rounding mode from among these too. */
static bool parse_attributes(Mlir *m, Node *node)
{
    const uint32_t open = m->at;
    if (mlir_kind(m, open) != '{')
        return true;
    m->at = mlir_after(m, open);
    return mlir_parse_properties(m, node, open);
}

/* Parses "%a, %b : T, U", which may be empty. */
static bool parse_typed_operands(Mlir *m, Node *node)
{
    const uint32_t first = node->operands.len;
    mlir_parse_operands(m, node);
    for (uint32_t i = first; i < node->operands.len; i++)
        if (!mlir_expect(m, i == first ? ':' : ',', "a type for each operand") ||
            !(node->operands.items[i].type = mlir_parse_type(m)))
            return false;
    return true;
}

static bool parse_successor(Mlir *m, Node *node)
{
    Successor successor = {.token = m->at, .first = node->operands.len};
    if (!mlir_expect(m, LEX_LABEL, "a block") ||
        (mlir_accept(m, '(') && !(parse_typed_operands(m, node) && mlir_expect(m, ')', "')'"))))
        return false;
    successor.count = node->operands.len - successor.first;
    VEC_PUSH(m->arena, &node->successors, successor);
    return true;
}

/* The next tokens are "N, N". */
static bool parse_weights(Mlir *m, Node *node)
{
    node->weights[0] = mlir_text(m, m->at);
    node->weights[1] = mlir_text(m, m->at + 2);
    return mlir_expect(m, LEX_NUMBER, "a weight") && mlir_expect(m, ',', "two weights") &&
           mlir_expect(m, LEX_NUMBER, "a weight");
}

static bool parse_branch(Mlir *m, Node *node)
{
    if (str_is(node->name, "cf.cond_br")) {
        VEC_PUSH(m->arena, &node->operands, (Operand){m->at, type_int(m->context, 1), NULL});
        if (!mlir_expect(m, LEX_VALUE, "a condition"))
            return false;
        if (mlir_accept_word(m, "weights") &&
            !(mlir_expect(m, '(', "'('") && mlir_expect(m, '[', "'['") && parse_weights(m, node) &&
              mlir_expect(m, ']', "']'") && mlir_expect(m, ')', "')'")))
            return false;
        if (!mlir_expect(m, ',', "','") || !parse_successor(m, node) || !mlir_expect(m, ',', "','"))
            return false;
    }
    return parse_successor(m, node);
}

static bool parse_switch(Mlir *m, Node *node)
{
    if (!parse_typed_operands(m, node))
        return false;
    if (node->operands.len != 1 || node->operands.items[0].type->kind != TYPE_INT)
        return mlir_fail(m, node->name_at, "cf.switch needs one integer");
    if (!mlir_expect(m, ',', "','") || !mlir_expect(m, '[', "'['"))
        return false;
    if (!mlir_accept_word(m, "default"))
        return mlir_fail(m, m->at, "expected 'default'");
    while (mlir_expect(m, ':', "':'") && parse_successor(m, node)) {
        if (!mlir_accept(m, ','))
            return mlir_expect(m, ']', "']'");
        Value *value = mlir_parse_scalar(m, node->operands.items[0].type);
        if (!value)
            return false;
        VEC_PUSH(m->arena, &node->cases, value);
    }
    return false;
}

/* The keywords between the operands and the attributes. */
static bool parse_modifiers(Mlir *m, Node *node)
{
    static const char *const other_roundings[] = {"downward", "upward", "toward_zero",
                                                  "to_nearest_away"};
    if ((mlir_flags(node->op) & FLAG_EXACT) && mlir_accept_word(m, "exact"))
        node->flags |= FLAG_EXACT;
    if (node->op == OP_FPTRUNC && !mlir_accept_word(m, "to_nearest_even"))
        for (unsigned i = 0; i < COUNT_OF(other_roundings); i++)
            node->unmodelled |= mlir_accept_word(m, other_roundings[i]);
    if (mlir_accept_word(m, "overflow"))
        return parse_flags(m, node, FLAG_WRAP);
    return !mlir_accept_word(m, "fastmath") || parse_flags(m, node, FLAG_FAST);
}

/* Parses ": T", ": T to U" or ": T, U", and works out the types that they imply. */
static bool parse_types(Mlir *m, Node *node)
{
    const Op op = node->op;
    const Type *first = mlir_expect(m, ':', "':' and a type") ? mlir_parse_type(m) : NULL;
    if (!first)
        return false;
    const bool needs_two = mlir_is_cast(op) || op == OP_UADDO || op == OP_POWI;
    const bool has_two = mlir_is_cast(op) ? mlir_accept_word(m, "to")
                                          : (needs_two || op == OP_SELECT) && mlir_accept(m, ',');
    if (needs_two && !has_two)
        return mlir_fail(m, m->at, "expected %s and a type", mlir_is_cast(op) ? "'to'" : "','");
    const Type *second = has_two ? mlir_parse_type(m) : first;
    if (!second)
        return false;
    VEC_EACH (Operand, operand, &node->operands)
        operand->type = op == OP_SELECT ? second : first;
    if (op == OP_SELECT)
        node->operands.items[0].type = has_two ? first : type_int(m->context, 1);
    if (op == OP_POWI)
        node->operands.items[1].type = second;
    node->results.items[0]->type = op == OP_POWI ? first : second;
    if (op == OP_ICMP || op == OP_FCMP || op == OP_IS_FPCLASS)
        node->results.items[0]->type = first->width ? type_with_width(m->context, first, 1) : NULL;
    if (node->results.len == 2) {
        node->results.items[0]->type = first;
        node->results.items[1]->type = second;
    }
    return true;
}

static bool check_operand_count(Mlir *m, const Node *node)
{
    const unsigned count = operand_count(node->op);
    return node->operands.len == count ||
           mlir_fail(m, node->name_at, "%.*s takes %u operand%s", STR_ARG(node->name), count,
                     count == 1 ? "" : "s");
}

static bool parse_computation(Mlir *m, Node *node)
{
    if (node->op == OP_ICMP || node->op == OP_FCMP) {
        if (!pred_named(node->op, mlir_unquoted(m, m->at), &node->pred))
            return mlir_fail(m, m->at, "expected a predicate of %.*s", STR_ARG(node->name));
        m->at++;
        if (!mlir_expect(m, ',', "','"))
            return false;
    }
    mlir_parse_operands(m, node);
    if (!check_operand_count(m, node) || !parse_modifiers(m, node) || !parse_attributes(m, node))
        return false;
    if (node->op == OP_POISON && mlir_kind(m, m->at) == '<') {
        node->unmodelled = true;
        m->at = mlir_after(m, m->at);
    }
    return parse_types(m, node);
}

bool mlir_parse_custom(Mlir *m, Node *node)
{
    bool parsed = true;
    switch (node->op) {
    case OP_CONST:
        return parse_attributes(m, node) &&
               mlir_parse_constant(m, &node->constant, &node->results.items[0]->type);
    case OP_RET: return parse_attributes(m, node) && parse_typed_operands(m, node);
    case OP_BR: parsed = parse_branch(m, node); break;
    case OP_SWITCH: parsed = parse_switch(m, node); break;
    case OP_UNREACHABLE: break;
    default: return parse_computation(m, node);
    }
    return parsed && parse_attributes(m, node);
}

static uint64_t number_at(const Mlir *m, uint32_t token)
{
    const Str text = mlir_text(m, token);
    const int base = str_starts(text, STR("0x")) ? 16 : 10;
    return mlir_kind(m, token) == LEX_NUMBER ? strtoull(text.ptr, NULL, base) : UINT64_MAX;
}

static bool parse_predicate(Mlir *m, Node *node)
{
    const uint64_t number = number_at(m, m->at);
    const bool is_int = node->op == OP_ICMP;
    if (number >= (is_int ? COUNT_OF(integer_preds) : COUNT_OF(float_preds)))
        return mlir_fail(m, m->at, "expected the number of a predicate");
    node->pred = is_int ? integer_preds[number] : float_preds[number];
    return true;
}

/* The next tokens are "dense<...> : vector<NxT>". */
static bool parse_case_values(Mlir *m, Node *node)
{
    const Type *type = node->operands.len ? node->operands.items[0].type : NULL;
    if (!type || type->kind != TYPE_INT || !mlir_accept_word(m, "dense") || !mlir_accept(m, '<'))
        return mlir_fail(m, m->at, "expected the values of the cases");
    node->unmodelled |= mlir_kind(m, m->at) == LEX_STRING;
    mlir_accept(m, '[');
    while (!node->unmodelled) {
        Value *value = mlir_parse_scalar(m, type);
        VEC_PUSH(m->arena, &node->cases, value);
        if (!value || !mlir_accept(m, ','))
            return value != NULL;
    }
    return true;
}

static bool parse_property(Mlir *m, Node *node, Str key, bool *is_inherent)
{
    const Type *type = NULL;
    *is_inherent = true;
    if ((str_is(key, "overflowFlags") && mlir_flags(node->op) & FLAG_WRAP) ||
        str_is(key, "fastmath"))
        return mlir_expect(m, '#', "flags") &&
               parse_flags(m, node, str_is(key, "fastmath") ? FLAG_FAST : FLAG_WRAP);
    if (str_is(key, "isExact") && (mlir_flags(node->op) & FLAG_EXACT))
        return node->flags |= FLAG_EXACT, true;
    if (str_is(key, "predicate") && (node->op == OP_ICMP || node->op == OP_FCMP))
        return node->has_pred = true, parse_predicate(m, node);
    if (str_is(key, "value") && node->op == OP_CONST)
        return mlir_parse_constant(m, &node->constant, &type);
    if (str_is(key, "value") && node->op == OP_POISON)
        return node->unmodelled |= !str_is(mlir_text(m, m->at), "#ub.poison"), true;
    if (str_is(key, "roundingmode"))
        return node->unmodelled |= number_at(m, m->at) != 0, true;
    if (str_is(key, "case_values") && node->op == OP_SWITCH)
        return parse_case_values(m, node);
    if (str_is(key, "branch_weights") && node->op == OP_BR)
        return m->at += 4, parse_weights(m, node);
    /* How operands divide among successors follows from the blocks' arguments. */
    *is_inherent = str_is(key, "operandSegmentSizes") || str_is(key, "case_operand_segments");
    return true;
}

bool mlir_parse_properties(Mlir *m, Node *node, uint32_t open)
{
    const uint32_t resume = m->at, close = mlir_after(m, open) - 1;
    const bool are_properties = mlir_kind(m, open - 1) == '<';
    bool any_inherent = false;
    for (uint32_t key = open + 1; key < close; key++) {
        bool is_inherent;
        m->at = key + 2;
        if (!parse_property(m, node, mlir_unquoted(m, key), &is_inherent))
            return false;
        /* With an escape, the key may be any. */
        node->unmodelled |= (are_properties && !is_inherent) || str_find(mlir_text(m, key), "\\");
        any_inherent |= is_inherent;
        while (key < close && mlir_kind(m, key) != ',')
            key = mlir_after(m, key);
    }
    if (!any_inherent && !are_properties)
        node->attributes = mlir_span(m, open, close + 1);
    m->at = resume;
    return true;
}

static bool check_generic(Mlir *m, Node *node)
{
    const unsigned targets = node->op == OP_SWITCH              ? node->cases.len + 1
                             : str_is(node->name, "cf.cond_br") ? 2
                                                                : node->op == OP_BR;
    if (node->regions.len || (node->successors.len != targets && !node->unmodelled))
        return mlir_fail(m, node->name_at, "%.*s takes %u successors and no region",
                         STR_ARG(node->name), targets);
    if ((node->op == OP_SWITCH || targets == 2) && !node->operands.len)
        return mlir_fail(m, node->name_at, "%.*s needs an operand", STR_ARG(node->name));
    if ((node->op == OP_ICMP || node->op == OP_FCMP) && !node->has_pred)
        return mlir_fail(m, node->name_at, "%.*s needs a predicate", STR_ARG(node->name));
    if (node->constant && node->constant->type != node->results.items[0]->type)
        return mlir_fail(m, node->name_at, "the constant's type is not the result's");
    return op_has(node->op, TRAIT_TERMINATOR) || check_operand_count(m, node);
}

bool mlir_finish_node(Mlir *m, Node *node)
{
    if (node->op == OP_OPAQUE || (node->generic && !check_generic(m, node)))
        return node->op == OP_OPAQUE;
    if (!op_has(node->op, TRAIT_TERMINATOR)) {
        VEC_EACH (Operand, operand, &node->operands)
            node->unmodelled |= !operand->type->width;
        VEC_EACH (Def *, result, &node->results)
            node->unmodelled |= !(*result)->type || !(*result)->type->width;
        node->unmodelled |= node->op == OP_CONST && !node->constant;
        node->unmodelled |= node->op == OP_IS_FPCLASS && node->flags;
    }
    /* A tensor of a dynamic shape may be empty, and then no division of it is UB. */
    if (!node->unmodelled && (op_has(node->op, TRAIT_DIVIDES) || node->op == OP_POISON))
        node->unmodelled = !mlir_type_is_static(node->results.items[0]->type);
    if (node->unmodelled) {
        node->op = OP_OPAQUE;
    } else if (node->op == OP_POISON) {
        node->op = OP_CONST;
        node->constant = constant_poison(m->context, node->results.items[0]->type);
    }
    return true;
}
