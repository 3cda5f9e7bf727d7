/* Guesses what holds of a loop's phis on every trip. */
#include "ir/constant.h"
#include "support/bits.h"
#include "verify/align/counter.h"
#include "verify/align/guesser.h"

void guess_comparison(Guesser *g, Pred pred, const Expr *x, const Expr *y)
{
    guess(g, RELATION_HOLDS, NULL, expr_compare(&g->build, pred, x, y));
}

void guess_bounds(Guesser *g, const Value *phi, const Value *near, SideId side, unsigned depth)
{
    static const Pred rising[] = {PRED_SLT, PRED_ULT, PRED_SLE, PRED_ULE};
    Builder *b = &g->build;
    const Loops *loops = &g->a->loops[side];
    const Loop *loop = loops->innermost[phi->block->id];
    const int64_t step = counter_of(loops, loop, phi).step;
    FOR_USES (use, near) {
        const Value *user = use->user;
        if (!loop_holds(loops, loop, user->block))
            continue;
        const bool moves = op_has(user->op, TRAIT_CAST) || user->op == OP_ADD || user->op == OP_GEP;
        if (moves && depth)
            guess_bounds(g, phi, user, side, depth - 1);
        const Value *limit = user->op == OP_ICMP ? value_arg(user, use == user->args) : NULL;
        if (!limit || (value_is_inst(limit) && loop_holds(loops, loop, limit->block)))
            continue;
        for (unsigned i = 0; i < 2 * COUNT_OF(rising); i++) {
            const Pred pred = i % 2 ? pred_swapped(rising[i / 2]) : rising[i / 2];
            const Op extend = pred_is_signed(pred) ? OP_SEXT : OP_ZEXT;
            const Type *type = phi->type->width > limit->type->width ? phi->type : limit->type;
            if ((i % 2 ? step <= 0 : step >= 0) && !(type_is_ptr(type) && pred_is_signed(pred)))
                guess_comparison(g, pred, expr_resize(b, extend, expr_value(b, phi), type),
                                 expr_resize(b, extend, expr_value(b, limit), type));
        }
    }
}

/* Two counters keep their distance, and the lanes of a vector keep theirs from a counter. */
static void tie_counters(Guesser *g, const Value *phi, Counter own)
{
    Builder *b = &g->build;
    VEC_EACH (const Value *, it, &g->phis) {
        const Value *other = *it;
        const Counter theirs = counter_of(&g->a->loops[TARGET], g->cut->visit->loop, other);
        if (other == phi || other->type->kind != TYPE_INT || !theirs.step ||
            own.step % theirs.step ||
            (phi->type == other->type && own.step == theirs.step && phi->id < other->id))
            continue;
        const Type *type =
            type_is_ptr(phi->type) ? type_int(b->context, 64) : type_scalar(phi->type);
        const Expr *gone = expr_binary(b, OP_SUB, expr_value(b, other), expr_on_entry(b, other));
        const Expr *moved = expr_binary(b, OP_MUL, expr_resize(b, OP_SEXT, gone, type),
                                        expr_int(b, type, own.step / theirs.step));
        const Expr *start = expr_on_entry(b, phi);
        guess_comparison(g, PRED_EQ, expr_value(b, phi),
                         type_is_ptr(phi->type)
                             ? expr_offset(b, start, moved)
                             : expr_binary(b, OP_ADD, start, expr_splat(b, moved, phi->type)));
    }
}

/* The widths, as a set, that the phi is cut down to by the target or by a binding. */
static unsigned narrow_widths(const Guesser *g, const Value *phi)
{
    unsigned widths = 0;
    FOR_USES (use, phi)
        widths |= use->user->op == OP_TRUNC ? use->user->type->width : 0;
    VEC_EACH (const Relation, relation, &g->cut->relations)
        if (relation->expr->args && relation->expr->args[0]->value == phi)
            widths |=
                relation->expr->value->op == OP_TRUNC ? relation->expr->value->type->width : 0;
    return widths;
}

/* The largest that the value can be, if the phi is no larger than `own`; or UINT64_MAX. */
static uint64_t largest(const Value *value, const Value *phi, uint64_t own, unsigned depth)
{
    if (value->type->kind != TYPE_INT || value->type->width > 64)
        return UINT64_MAX;
    const uint64_t all = word_mask(value->type->width);
    if (value->op == OP_CONST || value == phi)
        return value == phi ? own : value->bits.word;
    if (!depth || !value_is_inst(value) || !value->arg_count || value->arg_count > 8)
        return all;
    uint64_t of[8] = {0}, most = 0;
    for (unsigned i = value->op == OP_SELECT; i < value->arg_count; i++) {
        of[i] = largest(value_arg(value, i), phi, own, depth - 1);
        most = of[i] > most ? of[i] : most;
    }
    const bool is_fixed = value->arg_count == 2 && value_arg(value, 1)->op == OP_CONST;
    uint64_t result = all;
    switch (value->op) {
    case OP_ZEXT:
    case OP_TRUNC:
    case OP_PHI:
    case OP_SELECT:
    case OP_UMAX: result = most; break;
    case OP_AND:
    case OP_UMIN:
    case OP_UREM: result = of[0] < of[1] ? of[0] : of[1]; break;
    case OP_OR:
    case OP_XOR: result = word_mask(64 - (unsigned)__builtin_clzll(most | 1)); break;
    case OP_ADD: result = most >> 32 ? all : of[0] + of[1]; break;
    case OP_MUL: result = most >> 32 ? all : of[0] * of[1]; break;
    case OP_SHL: result = most >> 32 || of[1] > 31 ? all : of[0] << of[1]; break;
    case OP_LSHR: result = is_fixed && of[1] < 64 ? of[0] >> of[1] : of[0]; break;
    default: break;
    }
    return result < all ? result : all;
}

/* A phi that is made anew from narrow values on each trip. */
static void guess_largest(Guesser *g, const Value *phi)
{
    enum { DEPTH = 5 };
    Builder *b = &g->build;
    uint64_t bound = 0;
    for (unsigned i = 0; i < 2 * phi->arg_count; i++) {
        const uint64_t next = largest(value_arg(phi, i % phi->arg_count), phi, bound, DEPTH);
        if (next > bound && i >= phi->arg_count)
            return;
        bound = next > bound ? next : bound;
    }
    if (phi->type->width <= 64 && bound < word_mask(phi->type->width - 1))
        guess_comparison(g, PRED_ULE, expr_value(b, phi), expr_int(b, phi->type, (int64_t)bound));
}

/* A relation may not divide. Times the inverse of an odd number, its multiples are the smallest. */
static void guess_multiple(Guesser *g, const Expr *expr, uint64_t odd)
{
    Builder *b = &g->build;
    const Type *type = expr->value->type;
    const uint64_t inverse = (uint64_t)bits_odd_inverse(odd);
    guess_comparison(g, PRED_ULE, expr_binary(b, OP_MUL, expr, expr_int(b, type, (int64_t)inverse)),
                     expr_int(b, type, (int64_t)(word_mask(type->width) / odd)));
}

void guess_facts(Guesser *g, const Value *phi, SideId side, bool is_thorough)
{
    Builder *b = &g->build;
    const Loops *loops = &g->a->loops[side];
    const Counter counter = counter_of(loops, loops->innermost[phi->block->id], phi);
    const Expr *own = expr_value(b, phi), *start = expr_on_entry(b, phi);
    const Type *type = phi->type;
    const bool is_int = type->kind == TYPE_INT && type->width > 1;
    const Value *next = counter_next(loops, loops->innermost[phi->block->id], phi);
    const Op op = next ? next->op : OP_PHI;
    const bool may_be_narrow = counter.step || counter.stride || op == OP_PHI || op == OP_SELECT ||
                               op == OP_AND || op == OP_LSHR || op_has(op, TRAIT_CAST);
    if (is_int && op != OP_MUL && op != OP_XOR)
        guess_comparison(g, PRED_SGE, own, expr_int(b, type, 0));
    if (is_int && !counter.step && !counter.stride && side == TARGET)
        guess_largest(g, phi);
    if (is_thorough && type->kind == TYPE_INT && !is_int)
        guess(g, RELATION_DEFINED, NULL, own);
    if (!is_thorough || (!is_int && type->kind != TYPE_PTR && !counter.step))
        return;
    if (may_be_narrow || op == OP_GEP || op == OP_ADD)
        guess(g, RELATION_DEFINED, NULL, own);
    if (side == TARGET && counter.step)
        tie_counters(g, phi, counter);
    if (type->kind == TYPE_VECTOR)
        return;
    guess_bounds(g, phi, phi, side, 2);
    if (type->kind == TYPE_PTR) {
        guess_comparison(g, PRED_NE, own, expr_value(b, constant_zero(b->context, type)));
        return;
    }
    if (counter.step) {
        guess_comparison(g, counter.step > 0 ? PRED_SGE : PRED_SLE, own, start);
        guess_comparison(g, counter.step > 0 ? PRED_UGE : PRED_ULE, own, start);
    }
    const int64_t low = counter.step & -counter.step;
    if (low > 1)
        guess_comparison(
            g, PRED_EQ,
            expr_binary(b, OP_AND, expr_binary(b, OP_SUB, own, start), expr_int(b, type, low - 1)),
            expr_int(b, type, 0));
    if (g->cut->trips & (g->cut->trips - 1) && counter.step > low && type->width <= 64)
        guess_multiple(g, expr_binary(b, OP_SUB, own, start), (uint64_t)(counter.step / low));
    const unsigned widths = narrow_widths(g, phi);
    for (unsigned width = 8; width < type->width && width < 64 && may_be_narrow; width *= 2)
        for (Op extend = OP_ZEXT; extend <= OP_SEXT && (widths & width || !counter.step); extend++)
            guess_comparison(
                g, PRED_ULT,
                expr_binary(b, OP_ADD, own,
                            expr_int(b, type, extend == OP_SEXT ? (int64_t)1 << (width - 1) : 0)),
                expr_int(b, type, (int64_t)1 << width));
}
