#include "verify/refine/relation.h"

#include "ir/alias.h"
#include "ir/validate.h"
#include "verify/refine/sweep.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/tags.h"
#include "verify/semantics/names.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    Parts *p;
    const Cut *cut;
    Moment moment;
} Scope;

static bool comes_before(const Value *value, const Block *block)
{
    return !value_is_inst(value) || (value->block != block && block_dominates(value->block, block));
}

static bool is_of(const Function *function, const Value *value)
{
    if (value_is_inst(value))
        return value->block && value->block->function == function;
    VEC_EACH (Value *, arg, &function->args)
        if (*arg == value)
            return true;
    return false;
}

/* A value must be one that the cut makes unknown, or else one that its trips leave as it is. */
static Cells leaf(const Scope *s, const Expr *expr)
{
    Encoder *e = s->p->e;
    const Value *value = expr->value;
    const Cut *cut = s->cut;
    const Visit *visit = cut->visit;
    if (cut->sweep && value == cut->sweep->count) {
        const Cells done = cells_new(e, 1);
        done.items[0] = cell_of_term(e, cut->sweep->latest.done);
        return done;
    }
    if (value_is_constant(value))
        return value->op == OP_CONSTEXPR ? (Cells){0} : value_cells(e, value);
    if (is_of(e->pair->before, value)) {
        const Cells *first = expr->on_entry ? ptrmap_get(&cut->on_entry, value) : NULL;
        const bool is_there =
            value->use_count && (comes_before(value, cut->block) ||
                                 (value->op == OP_PHI && value->block == cut->block));
        return first ? *first : is_there ? e->sides[SOURCE].values[value->id] : (Cells){0};
    }
    if (!visit || !is_of(e->pair->after, value))
        return (Cells){0};
    const Cells *const phis[] = {visit->entered, visit->any, visit->next};
    unsigned index = 0;
    for (const Value *phi = visit->loop->header->first; phi->op == OP_PHI; phi = phi->next, index++)
        if (phi == value)
            return phis[expr->on_entry ? ON_ENTRY : s->moment][index];
    return comes_before(value, visit->loop->header) ? e->sides[TARGET].values[value->id]
                                                    : (Cells){0};
}

/* No cells, if it is not an expression that may be used here. */
static Cells evaluate(const Scope *s, const Expr *expr, unsigned depth)
{
    Encoder *e = s->p->e;
    const Value *inst = expr->value;
    if (!expr->args)
        return leaf(s, expr);
    if (depth > MAX_DEPTH || !value_is_inst(inst) || !compute_is_pure(inst) ||
        validate_inst(e->pair->before->module, inst))
        return (Cells){0};
    Cells *operands = ARENA_ARRAY(e->arena, Cells, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        operands[i] = evaluate(s, expr->args[i], depth + 1);
        if (!operands[i].len ||
            !type_same_shape(expr->args[i]->value->type, value_arg(inst, i)->type))
            return (Cells){0};
    }
    return compute_on(e, inst, operands);
}

Cells relation_on_entry(Parts *p, const Cut *cut, const Expr *expr)
{
    return evaluate(&(Scope){p, cut, ON_ENTRY}, expr, 0);
}

static bool is_well_formed(const Scope *s, const Relation *relation)
{
    const Type *type = relation->expr->value->type;
    const Value *value = relation->value;
    if (relation->kind == RELATION_BINDS)
        return is_of(s->p->e->pair->before, value) && type_same_shape(type, value->type) &&
               induction_forgets(&s->p->loops[SOURCE], s->cut->block, value);
    if (relation->kind >= RELATION_KEEPS)
        return value->op == OP_LOAD && is_of(s->p->e->pair->before, value) &&
               type_same_shape(type, value->type) && !type_is_aggregate(type) &&
               type->kind != TYPE_VECTOR &&
               relation->address->value->type == value_arg(value, 0)->type;
    if (relation->kind == RELATION_BASED)
        return type->kind == TYPE_PTR;
    return relation->kind == RELATION_DEFINED ||
           (type_scalar(type)->kind == TYPE_INT && type_scalar(type)->width == 1);
}

static unsigned size_of(const Encoder *e, const Relation *relation)
{
    return (scalar_width(e, relation->value->type) + 7) / 8;
}

/* The bytes keep their !tbaa only if no write with another can come between the two sides. */
static void forget_bytes(const Scope *s, const Relation *relation)
{
    Encoder *e = s->p->e;
    Footprint *footprint = &s->cut->hull->footprint;
    State *now = &e->side->now;
    const Memory *before = now->memory;
    Place place = relation->place;
    VEC_EACH (Written, written, &footprint->written)
        if (place.type && written->reach & place.reach && written->type != place.type &&
            !(written->type && tbaa_apart(written->type, place.type)))
            place.type = NULL;
    for (unsigned i = 0; i < size_of(e, relation); i++)
        now->memory = memory_store(e, now->memory, place_after(e, place, i), NULL,
                                   name_unknown(e, 8, footprint->escaped | REACH_PUBLIC, true, true,
                                                (Name){.detail = NULL}));
    Hulls *hulls = s->p->induction->hulls;
    hulls->grew |= footprint_add(hulls->arena, footprint, before, now->memory);
}

/* Writes with another !tbaa miss the bytes only if the source does access them with theirs. */
static bool is_apart_from_writes(const Scope *s, const Relation *relation, Term guard)
{
    Encoder *e = s->p->e;
    const Place place = relation->place;
    const Term size = term_uint(e->ts, place.address->width, size_of(e, relation));
    VEC_EACH (Written, written, &s->cut->hull->footprint.written)
        if (written->reach & place.reach && tbaa_apart(written->type, place.type))
            return lemma_never(e->lemmas, tags_lack(e, guard, place, size, false), true);
    return true;
}

/* What the source would load. Bytes that it owns must be the same ones on every trip. */
static Cells loaded(const Scope *s, Relation *relation)
{
    Encoder *e = s->p->e;
    const Value *load = relation->value;
    const Cells pointer = evaluate(s, relation->address, 0);
    if (!pointer.len || encoder_failed(e))
        return (Cells){0};
    const Cell *cell = pointer.items[0];
    const Place place = {cell->base.object,
                         pointer_address(e, value_arg(load, 0)->type, cell->base.bits), cell->reach,
                         .align = inst_align(load), .type = attrs_node(load->attrs, ROW_TBAA)};
    if (relation->kind == RELATION_OWNS && relation->place.address &&
        (place.object != relation->place.object || place.address != relation->place.address))
        return (Cells){0};
    relation->place = place;
    if (relation->kind == RELATION_OWNS && s->moment == ON_ANY_TRIP)
        forget_bytes(s, relation);
    const Cells cells = cells_new(e, 1);
    cells.items[0] = memory_load(e, e->side->now.memory, place, load->type);
    return cells;
}

const Memory *relations_except(Parts *p, const Cut *cut, Moment moment)
{
    Encoder *e = p->e;
    const Memory *memory = e->side->now.memory;
    const Scope scope = {p, cut, moment};
    VEC_EACH (Relation, relation, &cut->relations) {
        if (moment == ON_ENTRY && relation->kind == RELATION_OWNS &&
            is_well_formed(&scope, relation))
            loaded(&scope, relation);
        Place place = relation->place;
        place.type = NULL;
        if (relation->kind == RELATION_OWNS && !relation->failed_on_entry && place.address)
            memory = memory_store(e, memory, place, relation->value->type,
                                  cell_poison(e, relation->value->type));
    }
    return memory;
}

static Scalar evaluate_based(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    return (Scalar){term_eq(e->ts, args[0].object, args[1].bits), args[0].poison, NULL};
}

/* What the relation claims something of, or else what it claims. */
static Cells subject(const Scope *s, Relation *relation)
{
    Encoder *e = s->p->e;
    if (relation->kind == RELATION_KEEPS)
        return relation->kept = s->moment == ON_ENTRY ? loaded(s, relation) : relation->kept;
    const Cells cells = evaluate(s, relation->expr, 0);
    if (relation->kind != RELATION_BASED || !cells.len)
        return cells;
    relation->kept = s->moment == ON_ENTRY ? cells : relation->kept;
    Cell *const args[] = {cells.items[0], cell_of_term(e, relation->kept.items[0]->base.object)};
    const Cells is_based = cells_new(e, 1);
    is_based.items[0] = cell_make(e, (Recipe){.evaluate = evaluate_based}, args, COUNT_OF(args));
    return is_based;
}

static bool apply(const Scope *s, Relation *relation, Term guard)
{
    static const Ask asks[] = {[RELATION_BINDS] = ASK_REFINES,   [RELATION_HOLDS] = ASK_NOT_FALSE,
                               [RELATION_BASED] = ASK_NOT_FALSE, [RELATION_DEFINED] = ASK_DEFINED,
                               [RELATION_KEEPS] = ASK_REFINES,   [RELATION_LOADS] = ASK_REFINES,
                               [RELATION_OWNS] = ASK_REFINES};
    Encoder *e = s->p->e;
    const bool binds = relation->kind == RELATION_BINDS;
    if (!is_well_formed(s, relation))
        return false;
    const Cells cells = subject(s, relation);
    const bool loads = relation->kind >= RELATION_KEEPS;
    const Cells own = !cells.len ? cells
                      : loads    ? loaded(s, relation)
                      : binds    ? e->side->values[relation->value->id]
                                 : cells;
    if (!cells.len || own.len != cells.len || encoder_failed(e))
        return false;
    if (relation->kind == RELATION_OWNS && s->moment == ON_STEP &&
        !is_apart_from_writes(s, relation, guard))
        return false;
    if (s->moment == ON_ANY_TRIP)
        relation->premises[0] = e->lemmas->premises.len;
    for (unsigned i = 0; i < cells.len; i++) {
        Cell *cell = cells.items[i];
        const Question question = {asks[relation->kind], guard,
                                   binds || loads ? own.items[i] : NULL, cell, .is_hunch = true};
        if (s->moment != ON_ANY_TRIP && !lemma_holds(e->lemmas, question))
            return false;
        if (s->moment == ON_ANY_TRIP && question.ask == ASK_NOT_FALSE)
            lemma_assume(e->lemmas,
                         (Premise){path_of(e, guard),
                                   .fact = term_or(e->ts, cell->base.poison, cell->base.bits)});
        if (s->moment == ON_ANY_TRIP && relation->kind == RELATION_DEFINED)
            lemma_assume(e->lemmas, (Premise){path_of(e, guard), .defined = cell});
    }
    if (s->moment == ON_ANY_TRIP)
        relation->premises[1] = e->lemmas->premises.len;
    if (loads && s->moment == ON_ANY_TRIP)
        lemma_stand_in(e->lemmas, guard, own.items[0], cells.items[0]);
    if (binds)
        region_set(s->p->region, relation->value, cells);
    return true;
}

static bool apply_round(const Scope *s, unsigned round, Term guard)
{
    Lemmas *l = s->p->e->lemmas;
    bool all = true;
    VEC_EACH (Relation, relation, &s->cut->relations) {
        const RelationKind kind = relation->kind;
        if ((kind == RELATION_BINDS  ? 0U
             : kind == RELATION_OWNS ? 1
                                     : 2) != round ||
            relation->failed_on_entry || relation->failed_on_step || apply(s, relation, guard))
            continue;
        all = false;
        *(s->moment == ON_ENTRY ? &relation->failed_on_entry : &relation->failed_on_step) = true;
        for (uint32_t i = relation->premises[0]; i < relation->premises[1]; i++)
            l->premises.items[i] =
                (Premise){l->premises.items[i].path, .fact = term_bool(l->e->ts, true)};
    }
    return all;
}

/* What changes the state comes first, so that each fact is checked of what it is assumed of. One
 * that fails on a step is withdrawn, and those that rested on it are found at once. */
bool relations_apply(Parts *p, Cut *cut, Moment moment, Term guard)
{
    const Scope scope = {p, cut, moment};
    bool all = apply_round(&scope, 0, guard);
    all &= apply_round(&scope, 1, guard);
    VEC_EACH (Relation, relation, &cut->relations) {
        relation->is_idle = moment == ON_STEP && relation->kind == RELATION_HOLDS;
        for (uint32_t i = relation->premises[0]; i < relation->premises[1]; i++)
            relation->is_idle &= !p->lemmas.premises.items[i].is_used;
    }
    while (!apply_round(&scope, 2, guard) && moment == ON_STEP)
        continue;
    VEC_EACH (const Relation, relation, &cut->relations)
        all &= !relation->failed_on_step || relation->is_idle;
    return all;
}
