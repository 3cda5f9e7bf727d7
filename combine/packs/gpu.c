/* What is cheaper on a GPU: small divisions through floats, and counting lanes in place of adding
 * one value up over them. */
#include "combine/analysis/analysis.h"
#include "combine/packs/lowering.h"
#include "ir/float_division.h"

static bool is_small(Rewrite *rewrite, Value *operand, bool is_signed)
{
    const unsigned width = operand->type->width;
    if (width <= FLOAT_DIVISION_BITS + (unsigned)is_signed)
        return true;
    const unsigned spare = width - FLOAT_DIVISION_BITS;
    return is_signed ? analysis_has_sign_bits(rewrite, operand, spare)
                     : analysis_bits_are_zero(rewrite, operand,
                                              wide_high_mask(rewrite->arena, width, spare));
}

/* The verifier knows the sequence by its form, so none of it may be folded yet. */
static Value *place_verbatim(void *state, Value *inst)
{
    Rewrite *rewrite = state;
    rewrite_insert(rewrite, inst);
    return inst;
}

/* Only AMD's GPUs have the reciprocal, and only they keep their stack in address space 5. */
static bool targets_amdgpu(const Module *module)
{
    return module->layout.text.len && str_find(module->layout.text, "-A5");
}

bool gpu_division(Rewrite *rewrite, Value *root)
{
    const bool is_signed = root->op == OP_SDIV || root->op == OP_SREM;
    const bool wants_rest = root->op == OP_UREM || root->op == OP_SREM;
    if (!(is_signed || wants_rest || root->op == OP_UDIV) || type_is_index(root->type) ||
        value_is_constant(value_arg(root, 1)) ||
        attrs_has(&rewrite->function->attrs, ATTR_STRICTFP) ||
        !is_small(rewrite, value_arg(root, 0), is_signed) ||
        !is_small(rewrite, value_arg(root, 1), is_signed))
        return false;
    Context *context = rewrite->context;
    const Type *integer = type_with_width(context, root->type, 32);
    const Op extend = is_signed ? OP_SEXT : OP_ZEXT;
    Value *real =
        constant_zero(context, type_shaped_like(context, integer, type_float(context, IEEE_FLOAT)));
    Value *a = lowering_steady(rewrite, value_arg(root, 0));
    Value *b = lowering_steady(rewrite, value_arg(root, 1));
    FloatDivision division = {.is_signed = is_signed,
                              .has_rcp = targets_amdgpu(rewrite->module) &&
                                         integer->kind != TYPE_VECTOR &&
                                         lowering_has(rewrite, OP_RCP, real),
                              .has_math = lowering_has(rewrite, OP_FMA, real)};
    division.a = rewrite_resize(rewrite, extend, a, integer);
    division.b = rewrite_resize(rewrite, extend, b, integer);
    const Emitter verbatim = {context, rewrite->arena, place_verbatim, rewrite};
    Value *result = float_division_emit(&verbatim, &division);
    if (wants_rest)
        result = rewrite_binary(rewrite, OP_SUB, 0, division.a,
                                rewrite_binary(rewrite, OP_MUL, 0, result, division.b));
    return rewrite_commit_root(rewrite, "divide-through-floats",
                               rewrite_resize(rewrite, extend, result, root->type));
}

/* The scalar in every lane of `vector`, or NULL. */
static Value *splat_of(Rewrite *rewrite, Value *vector)
{
    if (vector->op == OP_CONST)
        return constant_member(rewrite->context, vector, 0);
    if (vector->op == OP_SHUFFLEVECTOR && value_is_zero(value_arg(vector, 2))) {
        Value *first = value_arg(rewrite_see(rewrite, vector), 0);
        const bool sets_lane_0 =
            first->op == OP_INSERTELEMENT && value_is_zero(value_arg(first, 2));
        return sets_lane_0 ? value_arg(rewrite_see(rewrite, first), 1) : NULL;
    }
    Value *scalar = vector->op == OP_INSERTELEMENT ? value_arg(vector, 1) : NULL;
    for (uint64_t lane = vector->type->count; scalar && lane-- > 0; vector = value_arg(vector, 0))
        if (rewrite_see(rewrite, vector)->op != OP_INSERTELEMENT ||
            value_arg(vector, 1) != scalar || value_arg(vector, 2)->op != OP_CONST ||
            wide_clamp(value_arg(vector, 2)->bits, UINT64_MAX) != lane)
            return NULL;
    return scalar;
}

static Value *summed_lanes(const Value *inst)
{
    return inst->op == OP_REDUCE_ADD || inst->op == OP_REDUCE_XOR ? value_arg(inst, 0) : NULL;
}

/* A select of one value in the active lanes, and of 0 in the others. */
typedef struct {
    Value *uniform; /* NULL if it is no such thing */
    unsigned arm;
} Masked;

static Masked masked_uniform(Rewrite *rewrite, Value *select)
{
    if (!select || select->op != OP_SELECT || value_arg(select, 0)->type->kind != TYPE_VECTOR)
        return (Masked){0};
    const unsigned arm = value_is_zero(value_arg(rewrite_see(rewrite, select), 1)) ? 2 : 1;
    const bool is_masked = value_is_zero(value_arg(select, 3 - arm));
    return (Masked){is_masked ? splat_of(rewrite, value_arg(select, arm)) : NULL, arm};
}

/* With no lane active the sum is 0, even if the value is poison; but a product would be poison. */
bool gpu_freeze_uniform(Rewrite *rewrite, Value *root)
{
    const Value *user = value_only_user(root);
    const Masked masked = masked_uniform(rewrite, user && summed_lanes(user) ? root : NULL);
    if (!masked.uniform || analysis_is_defined(rewrite, masked.uniform))
        return false;
    Context *context = rewrite->context;
    Value *frozen = rewrite_emit(rewrite, OP_FREEZE, 0, masked.uniform->type, ARGS(masked.uniform));
    Value *poison = constant_poison(context, root->type);
    Value *lane = constant_zero(context, type_int(context, 64));
    Value *first =
        rewrite_emit(rewrite, OP_INSERTELEMENT, 0, root->type, ARGS(poison, frozen, lane));
    Value *zeros = constant_zero(context, type_with_width(context, root->type, 32));
    rewrite_set_operand(
        rewrite, root, masked.arm,
        rewrite_emit(rewrite, OP_SHUFFLEVECTOR, 0, root->type, ARGS(first, poison, zeros)));
    return rewrite_commit(rewrite, "freeze-uniform", ORIGIN_EXACT);
}

bool gpu_uniform_reduction(Rewrite *rewrite, Value *root)
{
    Value *lanes = summed_lanes(root);
    const Masked masked = masked_uniform(rewrite, lanes);
    if (!masked.uniform || !analysis_is_defined(rewrite, masked.uniform))
        return false;
    Value *mask = masked.arm == 2 ? rewrite_not(rewrite, value_arg(lanes, 0)) : value_arg(lanes, 0);
    Value *ones = rewrite_resize(rewrite, OP_ZEXT, mask, lanes->type);
    Value *count = rewrite_rebuild(rewrite, root, 0, &ones);
    return rewrite_commit_root(rewrite, "uniform-lane-sum",
                               rewrite_binary(rewrite, OP_MUL, 0, masked.uniform, count));
}

/* The last step of the above. Taken at once, the three are beyond the solver at 32 lanes. */
bool gpu_lane_count(Rewrite *rewrite, Value *root)
{
    Value *ones = summed_lanes(root);
    if (!ones || ones->op != OP_ZEXT || !type_is_bool(value_arg(ones, 0)->type))
        return false;
    const Type *bits = type_int(rewrite->context, type_lanes(ones->type));
    Value *mask =
        rewrite_emit(rewrite, OP_BITCAST, 0, bits, ARGS(value_arg(rewrite_see(rewrite, ones), 0)));
    Value *count = rewrite_resize(rewrite, OP_ZEXT,
                                  rewrite_emit(rewrite, OP_CTPOP, 0, bits, ARGS(mask)), root->type);
    if (root->op == OP_REDUCE_XOR)
        count = rewrite_binary(rewrite, OP_AND, 0, count,
                               constant_int(rewrite->context, root->type, 1));
    return rewrite_commit_root(rewrite, "count-lanes", count);
}
