/* Whether a value may be poison or undef, and where its poison goes. */
#include "combine/analysis/shape.h"
#include "combine/analysis/state.h"

enum { MAX_STEPS = 24, MAX_SPREAD = 4 };
enum { NO_POISON = 1, NO_UNDEF = 2 };

static bool is_below(const Value *constant, uint64_t limit)
{
    for (unsigned i = 0; constant->op == OP_AGGREGATE && i < constant->arg_count; i++)
        if (!is_below(value_arg(constant, i), limit))
            return false;
    return constant->op == OP_AGGREGATE ||
           (constant->op == OP_CONST && wide_clamp(constant->bits, limit) < limit);
}

/* Whether the result depends on the operands alone, or on a choice of its own. */
static bool only_computes(const Value *inst)
{
    return value_is_inst(inst) && inst->op != OP_PHI &&
           !op_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_STAYS);
}

bool inst_may_create_poison(const Value *inst, Flags flags)
{
    const Op op = inst->op;
    if ((flags & FLAG_MAKES_POISON) || inst->attrs || (inst->call && inst->call->args))
        return true;
    if (op_has(op, TRAIT_SHIFTS))
        return !is_below(value_arg(inst, 1), inst->type->width);
    if (op == OP_EXTRACTELEMENT || op == OP_INSERTELEMENT)
        return !is_below(value_arg(inst, inst->arg_count - 1),
                         type_lanes(value_arg(inst, 0)->type));
    if (op == OP_SHUFFLEVECTOR)
        return !is_below(value_arg(inst, 2), UINT32_MAX);
    return op == OP_FPTOUI || op == OP_FPTOSI || op == OP_ADDRSPACECAST ||
           op_has(op, TRAIT_DERIVED) || !(only_computes(inst) || op == OP_PHI);
}

/* Whether the program would have branched on poison, or assumed it, if the value were poison. */
static bool premise_defines(Rewrite *rewrite, const Value *value)
{
    const unsigned count = analysis_scope(rewrite)->premise_count;
    for (unsigned i = 0; i < count; i++) {
        const Premise *premise = &rewrite->analysis->premises[i];
        const bool is_compared =
            premise->subjects[0][0] == value || premise->subjects[1][0] == value;
        if ((premise->assume || premise->edge.from) &&
            (premise->condition == value || is_compared)) {
            premise_see(rewrite, premise);
            if (premise->condition != value)
                rewrite_see(rewrite, premise->condition);
            return true;
        }
    }
    return false;
}

static bool is_free_of(Rewrite *rewrite, Value *value, unsigned kinds, unsigned *steps)
{
    if (value_is_constant(value))
        return !constant_holds(value, OP_CONSTEXPR) &&
               !((kinds & NO_POISON) && constant_holds(value, OP_POISON)) &&
               !((kinds & NO_UNDEF) && constant_holds(value, OP_UNDEF));
    if (attrs_has(value->attrs, ATTR_NOUNDEF))
        return true;
    if (value->op == OP_FREEZE || value->op == OP_ALLOCA)
        return rewrite_see(rewrite, value);
    if (kinds == NO_POISON && premise_defines(rewrite, value))
        return true;
    if (!only_computes(value) || value->op == OP_ANYEXT || !*steps)
        return false;
    --*steps;
    if ((kinds & NO_POISON) && inst_may_create_poison(value, value->flags))
        return false;
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!is_free_of(rewrite, value_arg(value, i), kinds, steps))
            return false;
    return rewrite_see(rewrite, value);
}

static bool proves_free_of(Rewrite *rewrite, Value *value, unsigned kinds)
{
    if (rewrite->module->undef == UNDEF_NEVER)
        kinds &= ~NO_UNDEF;
    const Evidence mark = evidence_mark(rewrite);
    unsigned steps = MAX_STEPS;
    return !kinds || is_free_of(rewrite, value, kinds, &steps) || evidence_retract(rewrite, mark);
}

bool analysis_not_poison(Rewrite *rewrite, Value *value)
{
    return proves_free_of(rewrite, value, NO_POISON);
}

bool analysis_not_undef(Rewrite *rewrite, Value *value)
{
    return proves_free_of(rewrite, value, NO_UNDEF);
}

bool analysis_is_defined(Rewrite *rewrite, Value *value)
{
    return proves_free_of(rewrite, value, NO_POISON | NO_UNDEF);
}

/* How many leading operands make a lane of the result poison when that lane of theirs is. */
static unsigned spreading_operands(const Value *inst)
{
    if (inst->op == OP_SELECT || inst->op == OP_EXPECT)
        return 1;
    if (inst->op == OP_EXTRACTVALUE)
        return op_info(value_arg(inst, 0)->op)->form == FORM_OVERFLOW;
    return op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_FREEZE ? inst->arg_count : 0;
}

static bool spreads_to(Rewrite *rewrite, const Value *a, Value *b, unsigned depth)
{
    if (a == b)
        return op_info(b->op)->form != FORM_OVERFLOW || rewrite_see(rewrite, b);
    for (unsigned i = 0; depth && i < spreading_operands(b); i++)
        if (spreads_to(rewrite, a, value_arg(b, i), depth - 1))
            return rewrite_see(rewrite, b);
    return false;
}

static bool poison_implies(Rewrite *rewrite, Value *a, Value *b, unsigned depth)
{
    if (spreads_to(rewrite, a, b, MAX_SPREAD) || analysis_not_poison(rewrite, a))
        return true;
    if (!depth || !(op_has(a->op, TRAIT_LANEWISE) || spreading_operands(a)) ||
        inst_may_create_poison(a, a->flags))
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (!poison_implies(rewrite, value_arg(a, i), b, depth - 1))
            return false;
    return rewrite_see(rewrite, a);
}

bool analysis_poison_implies(Rewrite *rewrite, Value *a, Value *b)
{
    const Evidence mark = evidence_mark(rewrite);
    return poison_implies(rewrite, a, b, MAX_SPREAD) || evidence_retract(rewrite, mark);
}
