/* Grows an expression from its result down, so that every instruction matters. Leaves prefer the
 * values and constants that the function has already, since folds need repeats. */
#include "fuzz/input/generate.h"

#include "fuzz/input/edit.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/validate.h"

enum { ATTEMPTS = 12 };

unsigned generate_width(Generator *g)
{
    static const unsigned widths[] = {1, 2, 3,  4,  4,  5,  7,  8,  8,  8,
                                      8, 8, 16, 16, 32, 32, 33, 64, 128};
    const unsigned width = SAMPLE_OF(&g->random, widths);
    return g->max_width && width > g->max_width ? 1 + random_below(&g->random, g->max_width)
                                                : width;
}

static const Type *random_float(Generator *g)
{
    static const IeeeFormat formats[] = {IEEE_HALF,  IEEE_HALF,   IEEE_FLOAT,
                                         IEEE_FLOAT, IEEE_DOUBLE, IEEE_BFLOAT};
    return type_float(g->module->context, SAMPLE_OF(&g->random, formats));
}

static const Type *random_vector(Generator *g, const Type *scalar)
{
    static const unsigned lanes[] = {2, 2, 2, 3, 4, 1};
    return type_vector(g->module->context, scalar, SAMPLE_OF(&g->random, lanes));
}

/* An integer or float type shaped like `like`, and often one that the function uses. */
static const Type *random_like(Generator *g, const Function *function, const Type *like,
                               bool is_float)
{
    Context *context = g->module->context;
    const Type *scalar = is_float ? random_float(g) : type_int(context, generate_width(g));
    if (function->args.len && !one_in(g, 3)) {
        const Type *used = function->args.items[random_below(&g->random, function->args.len)]->type;
        if (type_scalar(used)->kind == scalar->kind)
            scalar = type_scalar(used);
    }
    return type_shaped_like(context, like, scalar);
}

Pred generate_pred(Generator *g, Op compare)
{
    static const Pred preds[] = {PRED_EQ,  PRED_EQ,  PRED_NE,  PRED_NE,  PRED_UGT, PRED_UGE,
                                 PRED_ULT, PRED_ULE, PRED_SGT, PRED_SGE, PRED_SLT, PRED_SLE};
    return compare == OP_ICMP ? SAMPLE_OF(&g->random, preds)
                              : (Pred)random_below(&g->random, PRED_FTRUE + 1);
}

Flags generate_possible_flags(const Generator *g, const Value *inst)
{
    return edit_possible_flags(g->module, inst) &
           (has(g, WITH_LICENSES) ? ~0U : ~(Flags)FLAG_LICENSES);
}

const Type *generate_type(Generator *g)
{
    const Type *type = has(g, WITH_FLOATS) && !one_in(g, 3)
                           ? random_float(g)
                           : type_int(g->module->context, generate_width(g));
    return has(g, WITH_VECTORS) && !one_in(g, 4) ? random_vector(g, type) : type;
}

const Attrs *generate_attrs(Generator *g, const Type *type)
{
    Arena *arena = &g->module->context->arena;
    Attrs *attrs = ARENA_NEW(arena, Attrs);
    const bool only_noundef = one_in(g, 3);
    attrs->set = (only_noundef || one_in(g, 4)) && type->kind != TYPE_VOID ? ATTR_NOUNDEF : 0;
    if (only_noundef)
        return attrs;
    if (type_is_float(type)) {
        attrs->nofpclass =
            (uint16_t)(one_in(g, 2) ? CLASS_NAN : random_below(&g->random, CLASS_ALL));
    } else if (type_is_int(type)) {
        AttrRange *range = ARENA_NEW(arena, AttrRange);
        range->low = sample_bits(arena, &g->random, type_scalar(type));
        range->high = sample_bits(arena, &g->random, type_scalar(type));
        attrs->ranges = range;
        attrs->range_count = !wide_equal(range->low, range->high);
    } else if (type->kind == TYPE_PTR) {
        attrs->set |= one_in(g, 2) ? ATTR_NONNULL : 0;
        attrs->align = one_in(g, 3) ? 4 : 0;
        attrs->dereferenceable = one_in(g, 3) ? 8 : 0;
    }
    return attrs;
}

/* ---- Leaves */

static Wide random_bits(Generator *g, const Function *function, const Type *scalar)
{
    const Value *like = NULL;
    unsigned seen = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (value_arg(inst, i)->op == OP_CONST && one_in(g, ++seen))
                    like = value_arg(inst, i);
    return like && one_in(g, 3) ? sample_near(function->arena, &g->random, scalar, like->bits)
                                : sample_bits(function->arena, &g->random, scalar);
}

static Value *random_hole(Generator *g, const Type *type)
{
    Context *context = g->module->context;
    return has(g, WITH_UNDEF) && one_in(g, 2) ? constant_undef(context, type)
                                              : constant_poison(context, type);
}

Value *generate_constant(Generator *g, const Function *function, const Type *type)
{
    Context *context = g->module->context;
    const Type *scalar = type_scalar(type);
    if (one_in(g, 60))
        return random_hole(g, type);
    if (!type->width)
        return constant_zero(context, type);
    Value *constant = constant_bits(context, type, random_bits(g, function, scalar));
    while (type->kind == TYPE_VECTOR && one_in(g, 3)) {
        Value *lane = one_in(g, 2)
                          ? random_hole(g, scalar)
                          : constant_bits(context, scalar, random_bits(g, function, scalar));
        constant =
            edit_with_lane(context, constant, random_below(&g->random, type_lanes(type)), lane);
    }
    return constant;
}

static Value *random_leaf(Generator *g, Value *place, const Type *type)
{
    Function *function = place->block->function;
    Value *leaf = NULL;
    unsigned seen = 0;
    VEC_EACH (Value *, arg, &function->args)
        if ((*arg)->type == type && one_in(g, ++seen))
            leaf = *arg;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->type == type && value_dominates(inst, place) && one_in(g, ++seen))
                leaf = inst;
    if (leaf && !one_in(g, 1 + seen * seen))
        return leaf;
    leaf = function_add_arg(function, type, STR(""));
    if (has(g, WITH_ATTRIBUTES) && one_in(g, 8))
        leaf->attrs = generate_attrs(g, type);
    return leaf;
}

/* ---- Instructions */

/* The types of an instruction's operands, and the constants that some of them must be. */
typedef struct {
    unsigned count;
    const Type *types[3];
    Value *fixed[3];
    const Type *pointee;
} Signature;

static Value *random_index(Generator *g, unsigned limit)
{
    Context *context = g->module->context;
    return constant_int(context, type_int(context, 32), random_below(&g->random, limit));
}

static Value *random_mask(Generator *g, const Type *result, unsigned limit)
{
    Context *context = g->module->context;
    const Type *index = type_int(context, 32);
    Value *mask =
        constant_splat(context, type_shaped_like(context, result, index), random_index(g, limit));
    for (unsigned i = one_in(g, 5) ? type_lanes(result) : 0; i < type_lanes(result); i++)
        mask =
            edit_with_lane(context, mask, i,
                           one_in(g, 8) ? constant_poison(context, index) : random_index(g, limit));
    return mask;
}

static const Type *same_size(Generator *g, const Type *type)
{
    Context *context = g->module->context;
    const unsigned bits = type->width * type_lanes(type),
                   lanes = has(g, WITH_VECTORS) ? 1U << random_below(&g->random, 3) : 1;
    if (!bits || bits % lanes ||
        (g->max_width && bits / lanes > g->max_width && !has(g, WITH_FLOATS)))
        return NULL;
    const Type *scalar = has(g, WITH_FLOATS) && !type_is_float(type) ? random_float(g) : NULL;
    if (!scalar || scalar->width != bits / lanes)
        scalar = type_int(context, bits / lanes);
    return lanes == 1 ? scalar : type_vector(context, scalar, lanes);
}

static Signature own_signature(Generator *g, const Function *function, Op op, const Type *type)
{
    Context *context = g->module->context;
    const Type *scalar = type_scalar(type), *index = type_int(context, 32),
               *pointer = type_ptr(context, 0);
    const Type *vector = one_in(g, 2) && type != scalar ? type : random_vector(g, scalar);
    Value *lane =
        one_in(g, 4) ? NULL : random_index(g, type_lanes(op == OP_INSERTELEMENT ? type : vector));
    switch (op) {
    case OP_EXTRACTELEMENT: return (Signature){2, {vector, index}, .fixed = {NULL, lane}};
    case OP_INSERTELEMENT:
        return (Signature){3, {type, scalar, index}, .fixed = {NULL, NULL, lane}};
    case OP_SHUFFLEVECTOR:
        return (Signature){3,
                           {vector, vector},
                           .fixed = {NULL, NULL, random_mask(g, type, 2 * type_lanes(vector))}};
    case OP_VECTOR_REVERSE: return (Signature){1, .types = {type}};
    case OP_LOAD: return (Signature){1, .types = {pointer}};
    case OP_PTRMASK:
        return (Signature){
            2, .types = {type, type_int(context, layout_index_bits(&g->module->layout, pointer))}};
    case OP_GEP:
        return (Signature){2,
                           {type, type_int(context, one_in(g, 3) ? 8 : 64)},
                           .pointee = type_int(context, one_in(g, 2) ? 8 : 32)};
    case OP_EXTRACTVALUE: {
        const bool flag = type_is_bool(type);
        const Type *number = flag ? random_like(g, function, type, false) : type;
        return (Signature){2,
                           {type_with_overflow(context, number)},
                           .fixed = {NULL, constant_int(context, index, flag)}};
    }
    default: return (Signature){0};
    }
}

/* A guess, which validation has yet to pass. */
static Signature signature_of(Generator *g, const Function *function, Op op, const Type *type)
{
    Context *context = g->module->context;
    const OpForm form = op_info(op)->form;
    const Type *a = type, *pointer = type_ptr(context, 0), *flag = type_int(context, 1);
    switch (form) {
    case FORM_LEAF:
    case FORM_OWN: return own_signature(g, function, op, type);
    case FORM_SELECT:
        return (Signature){
            3, .types = {one_in(g, 4) ? flag : type_shaped_like(context, type, flag), type, type}};
    case FORM_FP_INT:
        return (Signature){2,
                           .types = {type, type_shaped_like(context, type, type_int(context, 32))}};
    case FORM_FPCLASS:
        a = random_like(g, function, type, true);
        return (Signature){2, {a}, .fixed = {NULL, random_index(g, CLASS_ALL + 1)}};
    case FORM_REDUCE_FROM:
        return (Signature){2, .types = {type, random_vector(g, type_scalar(type))}};
    case FORM_REDUCE_INT:
    case FORM_REDUCE_FP: a = random_vector(g, type_scalar(type)); break;
    case FORM_OVERFLOW: a = type->kind == TYPE_STRUCT ? type->fields[0] : NULL; break;
    case FORM_BITCAST: a = same_size(g, type); break;
    case FORM_PTR_TO_INT: a = pointer; break;
    case FORM_ICMP:
        a = has(g, WITH_MEMORY) && one_in(g, 3) ? pointer : random_like(g, function, type, false);
        break;
    case FORM_CMP3:
    case FORM_TRUNC:
    case FORM_EXTEND:
    case FORM_INT_TO_FP:
    case FORM_INT_TO_PTR: a = random_like(g, function, type, false); break;
    case FORM_FCMP:
    case FORM_FPTRUNC:
    case FORM_FPEXT:
    case FORM_FP_TO_INT: a = random_like(g, function, type, true); break;
    case FORM_INT1:
    case FORM_INT2:
    case FORM_INT3:
    case FORM_FP1:
    case FORM_FP2:
    case FORM_FP3:
    case FORM_FREEZE: break;
    }
    return (Signature){a ? form_arity(form) : 0, .types = {a, a, a}};
}

static bool is_allowed(const Generator *g, const Type *type)
{
    return (has(g, WITH_VECTORS) || type->kind != TYPE_VECTOR) &&
           (has(g, WITH_FLOATS) || !type_is_float(type)) &&
           (has(g, WITH_MEMORY) || !type_is_ptr(type));
}

Value *generate_inst(Generator *g, Value *place, Op op, const Type *type, unsigned depth)
{
    Function *function = place->block->function;
    if (op_has(op, TRAIT_DERIVED) ||
        type_is_aggregate(type) != (op_info(op)->form == FORM_OVERFLOW))
        return NULL;
    const Signature signature = signature_of(g, function, op, type);
    Value *inst = inst_new(function->arena, op, type, signature.count, signature.fixed);
    for (unsigned i = 0; i < signature.count; i++) {
        if (signature.fixed[i])
            continue;
        if (!is_allowed(g, signature.types[i]))
            return NULL;
        inst_set_arg(inst, i, constant_zero(edit_context(function), signature.types[i]));
    }
    inst->pointee = signature.pointee;
    inst->pred = op == OP_ICMP || op == OP_FCMP ? generate_pred(g, op) : 0;
    if (!signature.count || validate_inst(g->module, inst) || !edit_can_write(g->module, inst))
        return NULL;
    while (one_in(g, 3))
        edit_toggle_flag(inst, sample_bit(&g->random, generate_possible_flags(g, inst)));
    for (unsigned i = 0; i < signature.count; i++) {
        if (signature.fixed[i])
            continue;
        const Type *wanted = signature.types[i];
        const bool is_constant =
            signature.count > 1 && !type_is_aggregate(wanted) && one_in(g, i ? 2 : 12);
        inst_set_arg(inst, i,
                     is_constant
                         ? generate_constant(g, function, wanted)
                         : generate_value(g, place, wanted, depth - (depth && one_in(g, 3))));
    }
    inst_insert_before(inst, place);
    if (op_has(op, TRAIT_INTRINSIC) && has(g, WITH_ATTRIBUTES) && one_in(g, 10))
        inst->attrs = generate_attrs(g, type);
    return inst;
}

static Op random_op(Generator *g, const Type *type)
{
    static const Op integers[] = {OP_ADD,  OP_SUB,  OP_MUL,    OP_AND,  OP_OR,   OP_XOR,  OP_SHL,
                                  OP_LSHR, OP_ASHR, OP_SELECT, OP_ZEXT, OP_SEXT, OP_TRUNC};
    static const Op booleans[] = {OP_ICMP, OP_ICMP, OP_ICMP, OP_ICMP, OP_FCMP,
                                  OP_FCMP, OP_AND,  OP_OR,   OP_XOR,  OP_SELECT};
    static const Op floats[] = {OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FNEG, OP_FABS, OP_SELECT};
    static const Op pairs[] = {OP_UADDO, OP_SADDO, OP_USUBO, OP_SSUBO, OP_UMULO, OP_SMULO};
    static const Op vectors[] = {OP_SHUFFLEVECTOR, OP_SHUFFLEVECTOR, OP_INSERTELEMENT, OP_BITCAST};
    if (type_is_aggregate(type))
        return SAMPLE_OF(&g->random, pairs);
    if (type_is_ptr(type))
        return one_in(g, 4) ? OP_SELECT : one_in(g, 8) ? OP_PTRMASK : OP_GEP;
    if (has(g, WITH_MEMORY) && one_in(g, has(g, WITH_STACK) ? 2 : has(g, WITH_LOOPS) ? 3 : 5))
        return OP_LOAD;
    if (type->kind == TYPE_VECTOR && one_in(g, 6))
        return SAMPLE_OF(&g->random, vectors);
    if (one_in(g, 2))
        return (Op)random_below(&g->random, OP_COUNT);
    return type_is_float(type)  ? SAMPLE_OF(&g->random, floats)
           : type_is_bool(type) ? SAMPLE_OF(&g->random, booleans)
                                : SAMPLE_OF(&g->random, integers);
}

/* A few bytes into an object, so that accesses overlap and are seldom out of bounds. */
static Value *near_address(Generator *g, Value *place, const Type *pointer)
{
    static const int offsets[] = {1, 2, 4, 4, 8, -4};
    Context *context = g->module->context;
    Value *base = random_leaf(g, place, pointer);
    if (one_in(g, 2))
        return base;
    Value *offset = constant_int(context, type_int(context, 64), SAMPLE_OF(&g->random, offsets));
    Value *gep = edit_insert(place, OP_GEP, pointer, ARGS(base, offset));
    gep->pointee = type_int(context, 8);
    if (one_in(g, 2))
        edit_toggle_flag(gep, FLAG_INBOUNDS);
    return gep;
}

/* An element at or near a loop's counter, which is its header's last phi; NULL outside loops. */
static Value *array_address(Generator *g, Value *place, const Type *pointer)
{
    Context *context = g->module->context;
    Function *function = place->block->function;
    Value *index = NULL, *base = NULL;
    unsigned seen = 0;
    for (const Block *block = place->block; block;
         block = block->idom == block ? NULL : block->idom) {
        Value *last = block_body(block)->prev;
        if (last && last->type->kind == TYPE_INT && one_in(g, ++seen))
            index = last;
    }
    if (!index)
        return NULL;
    if (one_in(g, 3)) {
        Value *by = constant_int(context, index->type,
                                 one_in(g, 3) ? -1 : 1 + (int)random_below(&g->random, 3));
        index = edit_insert(place, one_in(g, 3) ? OP_MUL : OP_ADD, index->type, ARGS(index, by));
        index->flags = one_in(g, 2) ? FLAG_NSW : 0;
    }
    if (index->type->width < 64 && one_in(g, 2))
        index = edit_insert(place, one_in(g, 2) ? OP_ZEXT : OP_SEXT, type_int(context, 64),
                            ARGS(index));
    seen = 0;
    VEC_EACH (Value *, arg, &function->args)
        if ((*arg)->type == pointer && one_in(g, ++seen))
            base = *arg;
    if (!base || one_in(g, 1 + seen * seen)) {
        base = function_add_arg(function, pointer, STR(""));
        base->attrs =
            one_in(g, 2) ? arena_copy(function->arena, &(Attrs){.set = ATTR_NOALIAS}, sizeof(Attrs))
                         : NULL;
    }
    Value *gep = edit_insert(place, OP_GEP, pointer, ARGS(base, index));
    gep->pointee = function->result->width ? function->result : type_int(context, 32);
    if (!one_in(g, 4))
        edit_toggle_flag(gep, FLAG_INBOUNDS);
    return gep;
}

Value *generate_value(Generator *g, Value *place, const Type *type, unsigned depth)
{
    Value *element = type->kind == TYPE_PTR && has(g, WITH_LOOPS) && !one_in(g, 5)
                         ? array_address(g, place, type)
                         : NULL;
    if (element)
        return element;
    if (type->kind == TYPE_PTR && has(g, WITH_STACK) && !(depth && one_in(g, 4)))
        return near_address(g, place, type);
    Value *called = has(g, WITH_CALLEES) && depth && !type_is_aggregate(type) && one_in(g, 4)
                        ? generate_call(g, place, type, depth - 1)
                        : NULL;
    if (called)
        return called;
    for (unsigned i = 0; (depth || type_is_aggregate(type)) && i < ATTEMPTS; i++) {
        const Op op = random_op(g, type);
        Value *inst = op_has(op, TRAIT_INEXACT)
                          ? NULL
                          : generate_inst(g, place, op, type, depth - (depth > 0));
        if (inst)
            return inst;
    }
    return random_leaf(g, place, type);
}
