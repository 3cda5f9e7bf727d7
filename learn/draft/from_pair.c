/* Reading an example into a draft. Each use of a constant gets a variable of its own, and steps
 * share a type only where the rule language would infer that they do. */
#include "learn/draft/draft.h"

enum { NO_STEP = DRAFT_STEPS, TRUTH = DRAFT_STEPS };

typedef struct {
    Draft *draft;
    Shape *shape;
    const Reading *reading;
    const Function *function; /* being read */
    const Pair *pair;
    Diag *diag;
    uint8_t parents[DRAFT_STEPS + 1]; /* a union-find of types, with i1 last */
} Reader;

static unsigned refuse(Reader *reader, const Value *at, const char *what, Str name)
{
    const uint32_t offset = at && at->offset ? at->offset : reader->function->offset;
    if (!diag_failed(reader->diag))
        diag_at(reader->diag, &reader->function->module->source, offset, "a rule cannot %s%.*s",
                what, STR_ARG(name));
    return NO_STEP;
}

static bool is_before(const Reader *reader)
{
    return reader->function == reader->pair->before;
}

static unsigned add_step(Reader *reader, const Value *value, DraftStep step)
{
    Shape *shape = reader->shape;
    if (shape->step_count == DRAFT_STEPS)
        return refuse(reader, NULL, "be learned from an example this large", STR(""));
    const unsigned index = shape->step_count++;
    step.in_pattern = is_before(reader);
    step.origin = value;
    shape->steps[index] = step;
    reader->parents[index] = index;
    return index;
}

/* The lane that stands for all; NULL if there is none. */
static const Value *first_lane(const Value *constant)
{
    for (unsigned i = 0; constant->op == OP_AGGREGATE && i < constant->arg_count; i++)
        if (value_arg(constant, i)->op == OP_CONST && constant->type->kind == TYPE_VECTOR)
            return value_arg(constant, i);
    return constant->op == OP_CONST ? constant : NULL;
}

/* ---- Steps */

static bool is_cut(const Reader *reader, const Value *value)
{
    VEC_EACH (const Value *, cut, &reader->reading->cuts)
        if (*cut == value)
            return true;
    return false;
}

/* Whether a value of `after` is one of `before` over again, perhaps with more flags. */
static bool repeats(const Value *new, const Value *old)
{
    if (new->op != old->op || new->type != old->type || value_is_constant(new))
        return new == old;
    if (new->op == OP_ARG)
        return new->id == old->id;
    if (old->flags & ~new->flags || new->pointee != old->pointee ||
        new->arg_count != old->arg_count || new->op == OP_FREEZE)
        return false;
    const bool commutes = op_has(new->op, TRAIT_COMMUTES) || new->op == OP_ICMP;
    for (unsigned swap = 0; swap <= commutes; swap++) {
        bool same = new->pred == (swap && new->op == OP_ICMP ? pred_swapped(old->pred) : old->pred);
        for (unsigned i = 0; same && i < new->arg_count; i++)
            same = repeats(value_arg(new, i), value_arg(old, i < 2 ? i ^ swap : i));
        if (same)
            return true;
    }
    return false;
}

static unsigned find_step(const Reader *reader, const Value *value)
{
    for (unsigned i = 0; i < reader->shape->step_count && !value_is_constant(value); i++) {
        const DraftStep *step = &reader->shape->steps[i];
        const bool may_reuse = !is_before(reader) && step->in_pattern &&
                               i != reader->shape->pattern &&
                               (!reader->reading->rebuilds || step->operation.op == OP_ARG);
        if (reader->shape->steps[i].origin == value ||
            (may_reuse && repeats(value, reader->shape->steps[i].origin)))
            return i;
    }
    return NO_STEP;
}

/* The size of what a getelementptr steps over, if a rule can have it; else 0. */
static unsigned stride_of(const Value *inst)
{
    const Layout *layout = &inst->block->function->module->layout;
    const bool is_simple =
        inst->op == OP_GEP && inst->arg_count == 2 && inst->type->kind == TYPE_PTR;
    return is_simple && layout_alloc_size(layout, inst->pointee) <= UINT16_MAX
               ? layout_alloc_size(layout, inst->pointee)
               : 0;
}

bool draft_can_have(const Value *inst)
{
    if (inst->op == OP_SHUFFLEVECTOR)
        return inst->type == value_arg(inst, 0)->type && inst->type->count <= 64 &&
               !constant_holds(value_arg(inst, 2), OP_UNDEF);
    return inst->op == OP_GEP ? stride_of(inst) : rule_op_arity(inst->op) && inst->arg_count <= 3;
}

static unsigned read_value(Reader *reader, const Value *value, const Value *user, unsigned depth)
{
    const unsigned known = find_step(reader, value);
    if (known != NO_STEP)
        return known;
    if (value_is_constant(value)) {
        const bool is_null = value->op == OP_ZERO && type_is_ptr(value->type);
        return first_lane(value) || is_null || value->op == OP_POISON || value->op == OP_UNDEF
                   ? add_step(reader, value, (DraftStep){0})
                   : refuse(reader, user, "have a constant of this kind", STR(""));
    }
    const bool is_opaque = !draft_can_have(value) || depth == DRAFT_STEPS;
    const bool is_input = value->op == OP_ARG || (depth && is_cut(reader, value));
    if (!is_input && is_opaque)
        return refuse(reader, value, "match or build this ", op_info(value->op)->name);
    if (is_input)
        return is_before(reader) ? add_step(reader, value, (DraftStep){0})
                                 : refuse(reader, user, "read what its pattern does not", STR(""));
    DraftStep step = {{value->op, value->pred, value->flags, stride_of(value)},
                      .count = value->arg_count};
    for (unsigned i = 0; i < value->arg_count; i++)
        if ((step.args[i] = read_value(reader, value_arg(value, i), value, depth + 1)) == NO_STEP)
            return NO_STEP;
    return add_step(reader, value, step);
}

static unsigned read_function(Reader *reader, const Function *function)
{
    reader->function = function;
    const Value *last = function->blocks.items[0]->last;
    if (last->op != OP_RET)
        return refuse(reader, last, "have control flow", STR(""));
    if (!last->arg_count)
        return refuse(reader, last, "do without a result", STR(""));
    if (is_before(reader) && !value_is_inst(value_arg(last, 0)))
        return refuse(reader, last, "do without an instruction in its pattern", STR(""));
    return read_value(reader, value_arg(last, 0), last, 0);
}

/* ---- Types */

static const Type *lane_type(const Value *value)
{
    const Type *type = value->type;
    return type_scalar(type->kind == TYPE_STRUCT && type->count ? type->fields[0] : type);
}

static unsigned find(const Reader *reader, unsigned step)
{
    while (reader->parents[step] != step)
        step = reader->parents[step];
    return step;
}

/* The representative is i1, or else the earliest step. */
static void unite(Reader *reader, unsigned a, unsigned b)
{
    a = find(reader, a);
    b = find(reader, b);
    const unsigned kept = a == TRUTH || b == TRUTH ? TRUTH : a < b ? a : b;
    reader->parents[a] = reader->parents[b] = kept;
}

static void infer_step(Reader *reader, unsigned index)
{
    const DraftStep *step = &reader->shape->steps[index];
    const Op op = step->operation.op;
    const OpForm form = op_info(op)->form;
    if (form == FORM_LEAF || op_has(op, TRAIT_CAST) || form == FORM_FP_TO_INT)
        return;
    const unsigned first = op == OP_SELECT;
    const bool has_index = op == OP_EXTRACTVALUE || op == OP_EXTRACTELEMENT ||
                           op == OP_INSERTELEMENT || op == OP_INSERTVALUE || op == OP_GEP ||
                           op == OP_SHUFFLEVECTOR || form == FORM_FP_INT || form == FORM_FPCLASS;
    const bool of_overflow =
        (op == OP_EXTRACTVALUE || op == OP_INSERTVALUE) &&
        !value_is_zero(reader->shape->steps[step->args[step->count - 1]].origin);
    for (unsigned i = first + 1; i < step->count - (unsigned)has_index; i++)
        unite(reader, of_overflow ? TRUTH : step->args[first], step->args[i]);
    if (first)
        unite(reader, TRUTH, step->args[0]);
    const bool tests = form == FORM_ICMP || form == FORM_FCMP || form == FORM_FPCLASS ||
                       (of_overflow && op == OP_EXTRACTVALUE);
    if (form != FORM_CMP3)
        unite(reader, index, tests ? TRUTH : step->args[first]);
}

static unsigned sorts_of(const Type *type)
{
    return type->kind == TYPE_INT ? SORT_INT : type->kind == TYPE_FLOAT ? SORT_FLOAT : SORT_PTR;
}

/* A type that only the result has is taken to be one of the pattern's, if they are equal. */
static bool choose_type(Reader *reader, unsigned index)
{
    Draft *draft = reader->draft;
    DraftStep *step = &reader->shape->steps[index];
    const Type *type = lane_type(reader->shape->steps[index].origin);
    bool is_offset = false;
    for (const DraftStep *it = step; it < reader->shape->steps + reader->shape->step_count; it++)
        is_offset |= it->operation.op == OP_GEP && find(reader, it->args[1]) == index;
    const bool merges = is_offset || !step->in_pattern || reader->reading->merges_types;
    step->opens = true;
    if (type_is_bool(type))
        return true;
    for (unsigned i = TYPE_OF_WIDTHS + 1; i < draft->type_count && merges; i++) {
        if (draft->types[i].type == type) {
            draft->types[step->type = i].is_merged = true;
            draft->types[i].is_offset |= is_offset;
            return true;
        }
    }
    if (draft->type_count == DRAFT_TYPES || !(type->width || type->kind == TYPE_PTR)) {
        refuse(reader, reader->shape->steps[index].origin, "have this type, or so many", STR(""));
        return false;
    }
    draft->types[step->type = draft->type_count++] =
        (DraftType){sorts_of(type), type, .is_fixed = true, .is_offset = is_offset,
                    .is_nameless = !step->in_pattern};
    draft->example->types[step->type] = scalar_of(type);
    draft->can_run &= scalar_of(type).width != 0;
    return true;
}

static bool infer_types(Reader *reader)
{
    Shape *shape = reader->shape;
    reader->parents[TRUTH] = TRUTH;
    for (unsigned i = 0; i < shape->step_count; i++)
        infer_step(reader, i);
    unite(reader, shape->pattern, shape->result);
    for (unsigned i = 0; i < shape->step_count; i++) {
        const unsigned first = find(reader, i);
        if (first == i && !choose_type(reader, i))
            return false;
        shape->steps[i].type = first == TRUTH ? TYPE_OF_TRUTH : shape->steps[first].type;
    }
    return true;
}

/* ---- Leaves */

static const Calc *read_constant(const Draft *draft, unsigned type, const Value *constant)
{
    const Value *lane = first_lane(constant);
    Calc model = {CALC_NUMBER, .type = type};
    if (!lane) {
        model.kind = constant->op == OP_ZERO ? CALC_NUMBER : CALC_POISON;
        model.text = constant->op == OP_ZERO ? "null" : op_info(constant->op)->name.ptr;
        return calc_new(draft, model);
    }
    const Scalar scalar = scalar_of(lane->type);
    if (scalar.format) {
        model.real = real_of(scalar, bits_of_wide(lane->bits));
    } else if (scalar.width) {
        model.number = bits_sext(bits_of_wide(lane->bits), scalar.width, BITS_MAX_WIDTH);
    } else {
        Buf text = {0};
        if (type_is_float(lane->type))
            ieee_print(&text, type_scalar(lane->type)->format, lane->bits);
        else
            wide_print(&text, lane->bits, true);
        model.text = buf_finish(draft->arena, &text).ptr;
    }
    return calc_new(draft, model);
}

static bool read_leaf(Reader *reader, unsigned index)
{
    Draft *draft = reader->draft;
    DraftStep *step = &reader->shape->steps[index];
    const Value *value = reader->shape->steps[index].origin;
    Variable variable = {ROLE_INPUT, step->type, .origin = value};
    if (value_is_constant(value)) {
        step->calc = variable.value = variable.given = read_constant(draft, step->type, value);
        variable.role = step->in_pattern ? ROLE_SYMBOL : ROLE_UNKNOWN;
        draft->can_run &= value->op != OP_UNDEF;
        if (!first_lane(value) || step->type == TYPE_OF_TRUTH)
            return true;
    }
    if (draft->variable_count == DRAFT_VARIABLES) {
        refuse(reader, NULL, "be learned from an example with so many operands", STR(""));
        return false;
    }
    if (variable.given && scalar_of(value->type).width)
        draft->example->values[draft->variable_count] = bits_of_wide(first_lane(value)->bits);
    draft->variables[draft->variable_count] = variable;
    step->calc = calc_variable(draft, draft->variable_count++);
    return true;
}

/* An operand that is part of what an instruction is gets no variable that could be freed. */
static void read_operands(Reader *reader, unsigned index)
{
    Draft *draft = reader->draft;
    DraftStep *steps = reader->shape->steps;
    const Op op = steps[index].operation.op;
    DraftStep *last = &steps[steps[index].args[steps[index].count - 1]];
    const Value *inst = reader->shape->steps[index].origin;
    const bool picks_lanes = op == OP_EXTRACTELEMENT || op == OP_SHUFFLEVECTOR;
    draft->picks_lanes |= picks_lanes;
    draft->can_run &= picks_lanes ||
                      (compute_knows(op) && type_lanes(inst->type) ==
                                                type_lanes(value_arg(inst, op == OP_SELECT)->type));
    if (last->operation.op != OP_ARG || last->calc->kind != CALC_VARIABLE)
        return;
    Variable *variable = &draft->variables[last->calc->index];
    variable->is_lane = op == OP_EXTRACTELEMENT;
    variable->is_amount = op_has(op, TRAIT_SHIFTS) || op == OP_FSHL || op == OP_FSHR;
    if (op == OP_EXTRACTVALUE || op == OP_INSERTVALUE || op == OP_IS_FPCLASS ||
        op == OP_SHUFFLEVECTOR) {
        variable->given = NULL;
        last->opens = false;
        draft->types[last->type].is_nameless = true;
    }
}

bool draft_from_pair(Draft *draft, Arena *arena, const Pair *pair, const Reading *reading,
                     Diag *diag)
{
    *draft = draft_new(arena, pair->before->module->context, 1);
    draft->example = ARENA_NEW(arena, Row);
    for (unsigned i = 0; i < draft->type_count; i++)
        draft->example->types[i] = scalar_of(draft->types[i].type);
    Shape *shape = draft->shapes;
    Reader reader = {draft, shape, reading, .pair = pair, .diag = diag};
    if ((shape->pattern = read_function(&reader, pair->before)) == NO_STEP ||
        (shape->result = read_function(&reader, pair->after)) == NO_STEP || !infer_types(&reader))
        return false;
    draft->adds_flags =
        repeats(shape->steps[shape->result].origin, shape->steps[shape->pattern].origin);
    for (unsigned i = 0; i < shape->step_count; i++) {
        if (shape->steps[i].count)
            read_operands(&reader, i);
        else if (!read_leaf(&reader, i))
            return false;
    }
    return true;
}
