/* Small proofs about parts of a large pair, which the solver could not take whole.
 *
 * An optimizer changes a large function in many small ways, and one changed term makes all that is
 * built on it differ. So where the source branches, accesses memory or calls, its term is replaced
 * by an equal one of the target. And each condition that is left is first tried against the few
 * demands of the source that concern the same values. Both only drop premises and make variables
 * of subterms, which is sound, and neither is needed for any answer. */
#include "verify/semantics/local.h"

enum { MAX_NODES = 300, MAX_RANKED = 4, MAX_FACTS = 12, MAX_DEPTH = 200, LOCAL_BUDGET = 60000 };

/* Which unknowns a term is made of, as a Bloom filter. */
typedef uint64_t Support;

/* A guard, and one that it implies. */
typedef struct Path {
    const struct Path *parent;
    unsigned depth;
    Term condition;    /* of the branch that leads here, if one does */
    VEC(Term) demands; /* the source has UB if it gets here and one of them holds */
} Path;

/* A value of the target where it branches, accesses memory, calls or merges. */
typedef struct {
    Scalar value;
    Cell *cell;
    unsigned unmet; /* how many more times the target has it so than the source has yet */
} Anchor;

struct Local {
    IntMap computed; /* the bits of the target's integer operations */
    IntMap atoms, supports, paths, answers, variables;
    IntMap anchored; /* by their bits */
    VEC(Anchor *) anchors;
    uint64_t spent;
};

void local_start(Encoder *e)
{
    e->local = ARENA_NEW(e->arena, struct Local);
}

/* Rewriting takes a concatenation apart, so its parts are the atoms. */
static void add_atom(Encoder *e, Term term)
{
    for (; term->op == TERM_CONCAT; term = term->args[1])
        add_atom(e, term->args[0]);
    ptrmap_put(e->arena, &e->local->atoms, term, e);
}

void local_atom(Encoder *e, const Cell *cell)
{
    const Term terms[] = {cell->base.bits, cell->base.poison, cell->base.object};
    for (unsigned i = 0; e->local && i < COUNT_OF(terms); i++)
        if (terms[i])
            add_atom(e, terms[i]);
}

static bool is_atom(const Encoder *e, Term term)
{
    return term->op == TERM_VAR || term->op == TERM_APPLY || ptrmap_get(&e->local->atoms, term);
}

static Support support_of(Encoder *e, Term term, unsigned depth)
{
    if (term_is_const(term))
        return 0;
    if (is_atom(e, term) || depth > MAX_DEPTH)
        return (Support)1 << hash_mix(0, term->id) % 64;
    const Support *known = ptrmap_get(&e->local->supports, term);
    if (known)
        return *known;
    Support support = 0;
    for (unsigned i = 0; i < term->count; i++)
        support |= support_of(e, term->args[i], depth + 1);
    ptrmap_put(e->arena, &e->local->supports, term, arena_copy(e->arena, &support, sizeof support));
    return support;
}

/* The terms that are most like a given one, best first. */
typedef struct {
    Support wanted;
    Term terms[MAX_RANKED];
    unsigned scores[MAX_RANKED], len;
} Ranking;

static void rank(Encoder *e, Ranking *ranking, Term term)
{
    const Support support = support_of(e, term, 0), wanted = ranking->wanted;
    const unsigned score = support & wanted ? 64 * __builtin_popcountll(support & wanted) /
                                                  __builtin_popcountll(support | wanted)
                                            : 0;
    unsigned at = ranking->len;
    while (at && ranking->scores[at - 1] < score)
        at--;
    for (unsigned i = 0; i < ranking->len; i++)
        at = ranking->terms[i] == term ? MAX_RANKED : at;
    if (!score || at >= MAX_RANKED)
        return;
    ranking->len += ranking->len < MAX_RANKED;
    for (unsigned i = ranking->len - 1; i > at; i--)
        ranking->terms[i] = ranking->terms[i - 1], ranking->scores[i] = ranking->scores[i - 1];
    ranking->terms[at] = term, ranking->scores[at] = score;
}

/* ---- One small proof */

typedef struct {
    Encoder *e;
    Arena arena;
    IntMap seen[2], copies;
    bool cuts_common;
    unsigned variables;
} Cutter;

static void visit(Cutter *c, IntMap *seen, Term term)
{
    if (term_is_const(term) || is_atom(c->e, term) || seen->len > MAX_NODES ||
        ptrmap_get(seen, term))
        return;
    ptrmap_put(&c->arena, seen, term, c);
    for (unsigned i = 0; i < term->count; i++)
        visit(c, seen, term->args[i]);
}

/* The variables are used again and again, so that questions of one shape are one term. */
static Term cut(Cutter *c, Term term)
{
    Encoder *e = c->e;
    Term copy = term_is_const(term) ? term : ptrmap_get(&c->copies, term);
    if (copy)
        return copy;
    const unsigned sides = !!ptrmap_get(&c->seen[0], term) + !!ptrmap_get(&c->seen[1], term);
    if (!sides || (sides == 2 && c->cuts_common)) {
        const uint64_t key = (uint64_t)c->variables++ << 32 | term->width;
        void **slot = intmap_slot(e->arena, &e->local->variables, key);
        *slot = *slot ? *slot : (void *)term_var(e->ts, term->width, "part");
        copy = *slot;
    } else {
        Term *args = ARENA_ARRAY(&c->arena, Term, term->count);
        for (unsigned i = 0; i < term->count; i++)
            args[i] = cut(c, term->args[i]);
        copy = term_rebuild(e->ts, term, args);
    }
    ptrmap_put(&c->arena, &c->copies, term, (void *)copy);
    return copy;
}

static bool is_unsatisfiable(Encoder *e, Term formula)
{
    struct Local *local = e->local;
    const void *known = ptrmap_get(&local->answers, formula);
    if (known || term_is_const(formula))
        return known ? known == formula : term_is_false(formula);
    SmtOptions options = {.budget = LOCAL_BUDGET, .deadline = e->smt->deadline};
    const bool may_ask = local->spent < (e->smt->budget ? e->smt->budget / 2 : UINT64_MAX);
    const bool is_unsat =
        may_ask && smt_solve(e->ts, &(SmtQuery){.formula = formula}, &options).status == SMT_UNSAT;
    local->spent += options.spent;
    e->smt->spent += options.spent;
    ptrmap_put(e->arena, &local->answers, formula, is_unsat ? (void *)formula : local);
    return is_unsat;
}

/* Whether `given` implies that a and b are equal, or if b is NULL that a is false. What the two
 * sides share is first taken for unknown, and then looked into. */
static bool implies(Encoder *e, Term given, Term a, Term b)
{
    Terms *ts = e->ts;
    Cutter c = {.e = e};
    visit(&c, &c.seen[0], a);
    visit(&c, &c.seen[1], b ? b : given);
    visit(&c, &c.seen[0], b ? given : a);
    bool holds = false;
    for (unsigned round = 0; round < 2 && !holds; round++) {
        c.copies = (IntMap){0}, c.variables = 0, c.cuts_common = !round;
        Term fails = cut(&c, a);
        fails = b ? term_ne(ts, fails, cut(&c, b)) : fails;
        holds = is_unsatisfiable(e, term_and(ts, cut(&c, given), fails));
    }
    arena_release(&c.arena);
    return holds;
}

/* ---- Guards */

static Path *path_of(Encoder *e, Term guard)
{
    void **slot = intmap_slot(e->arena, &e->local->paths, (uintptr_t)guard);
    if (!*slot)
        *slot = ARENA_NEW(e->arena, Path);
    return *slot;
}

static void extend(Encoder *e, Term guard, const Path *parent)
{
    if (!parent || ptrmap_get(&e->local->paths, guard))
        return;
    *path_of(e, guard) = (Path){parent, parent->depth + 1, NULL, {0}};
}

void local_narrow(Encoder *e, Term guard, Term wider, Term condition)
{
    if (!e->local || ptrmap_get(&e->local->paths, guard))
        return;
    extend(e, guard, path_of(e, wider));
    path_of(e, guard)->condition = condition;
}

void local_join(Encoder *e, Term guard, Term a, Term b)
{
    if (!e->local)
        return;
    const Path *x = path_of(e, a), *y = path_of(e, b);
    while (x && y && x != y) {
        if (x->depth > y->depth)
            x = x->parent;
        else
            y = y->parent;
    }
    extend(e, guard, x == y ? x : NULL);
}

void local_demand(Encoder *e, Term condition)
{
    if (!e->local || e->side->id != SOURCE)
        return;
    Path *path = path_of(e, e->side->now.guard);
    VEC_PUSH(e->arena, &path->demands, condition);
}

/* ---- Conditions */

static Term facts_about(Encoder *e, Support support)
{
    Term facts = term_bool(e->ts, true);
    unsigned count = 0;
    VEC_EACH (Term, fact, &e->each_fact)
        if (!(support_of(e, *fact, 0) & ~support) && count++ < MAX_FACTS)
            facts = term_and(e->ts, facts, *fact);
    return facts;
}

/* What holds where `guard` does, of the values in a term. */
static Term premises_for(Encoder *e, Term guard, Term term)
{
    Terms *ts = e->ts;
    Ranking ranking = {.wanted = support_of(e, term, 0)}, branches = ranking;
    for (const Path *path = path_of(e, guard); path; path = path->parent) {
        if (path->condition)
            rank(e, &branches, path->condition);
        e->work += path->demands.len / 16;
        for (unsigned i = path->demands.len; i-- > 0;) {
            if (path->demands.items[i] == term)
                return term_not(ts, term);
            rank(e, &ranking, path->demands.items[i]);
        }
    }
    Term given = term_bool(ts, true);
    for (unsigned i = 0; i < ranking.len; i++)
        given = term_and(ts, given, term_not(ts, ranking.terms[i]));
    for (unsigned i = 0; i < branches.len; i++)
        given = term_and(ts, given, branches.terms[i]);
    return given;
}

bool local_excuses(Encoder *e, Term guard, Term condition)
{
    if (!e->local || term_is_const(condition) || !encoder_step(e))
        return term_is_false(condition);
    const Term given = premises_for(e, guard, condition);
    if (implies(e, given, condition, NULL))
        return true;
    const Term facts = facts_about(e, support_of(e, given, 0) | support_of(e, condition, 0));
    return implies(e, term_and(e->ts, given, facts), condition, NULL);
}

/* ---- Values */

/* A term of the target that equals the cell's bits unless they are poison, or NULL. */
static Term find_equal(Encoder *e, const Cell *cell, Term given)
{
    Terms *ts = e->ts;
    const Term bits = cell->base.bits;
    Ranking ranking = {.wanted = support_of(e, bits, 0)};
    given = term_and(ts, given, term_not(ts, cell->base.poison));
    e->work += e->local->anchors.len / 16;
    VEC_EACH (Anchor *, anchor, &e->local->anchors)
        if ((*anchor)->value.bits->width == bits->width && (*anchor)->unmet)
            rank(e, &ranking, (*anchor)->value.bits);
    for (unsigned i = 0; i < ranking.len; i++) {
        for (unsigned negated = 0; negated <= (bits->width == 1); negated++) {
            const Term other = negated ? term_not(ts, ranking.terms[i]) : ranking.terms[i];
            if (other == bits || implies(e, given, bits, other))
                return other;
        }
    }
    return NULL;
}

static Anchor *anchor_of(const Encoder *e, Term bits)
{
    Anchor *anchor = ptrmap_get(&e->local->anchored, bits);
    return anchor || bits->width > 1 ? anchor
                                     : ptrmap_get(&e->local->anchored, term_not(e->ts, bits));
}

static void add_anchor(Encoder *e, Cell *cell)
{
    Anchor *anchor = ptrmap_get(&e->local->anchored, cell->base.bits);
    if (!anchor) {
        anchor = arena_copy(e->arena, &(Anchor){cell->base, cell, 0}, sizeof *anchor);
        ptrmap_put(e->arena, &e->local->anchored, cell->base.bits, anchor);
        VEC_PUSH(e->arena, &e->local->anchors, anchor);
    }
    anchor->unmet++;
}

Term local_bits(Encoder *e, Cell *cell, Term guard)
{
    Term bits = cell->base.bits;
    if (!e->local || term_is_const(bits) || !encoder_step(e))
        return bits;
    if (e->side->id == TARGET) {
        add_anchor(e, cell);
        return bits;
    }
    const Term always = term_bool(e->ts, true);
    Term equal = anchor_of(e, bits) ? bits : find_equal(e, cell, always);
    /* What holds everywhere serves the cell's other uses too. */
    if (equal && !cell->input)
        cell->base.bits = equal;
    const Term given = equal ? always : premises_for(e, guard, bits);
    equal = given == always ? equal : find_equal(e, cell, given);
    Anchor *anchor = equal ? anchor_of(e, equal) : NULL;
    if (anchor && anchor->unmet)
        anchor->unmet--;
    return equal ? equal : bits;
}

Cell *local_cell(Encoder *e, Cell *cell, Term guard)
{
    const Term bits = local_bits(e, cell, guard);
    if (!e->local || e->side->id == TARGET || cell_varies(cell))
        return cell;
    const Anchor *anchor = ptrmap_get(&e->local->anchored, bits);
    const Scalar own = cell->base;
    if (!anchor || cell_same(anchor->cell, cell) || cell_varies(anchor->cell) ||
        own.object != anchor->value.object ||
        !local_excuses(e, guard,
                       term_and(e->ts, term_not(e->ts, own.poison), anchor->value.poison)))
        return cell;
    /* If they are poison alike, the source has lost nothing, and a counterexample will stand. */
    e->guessed = e->guessed ||
                 !local_excuses(e, guard,
                                term_and(e->ts, own.poison, term_not(e->ts, anchor->value.poison)));
    return anchor->cell;
}

/* The unsigned form of a signed operation, and when the two differ. */
static Term unsigned_form(Terms *ts, const Cell *cell, Term *differs)
{
    const Op op = cell->recipe.inst->op;
    const Term a = cell->args[0]->base.bits, b = cell->args[cell->count - 1]->base.bits;
    *differs = op == OP_ASHR ? term_sign(ts, a) : term_or(ts, term_sign(ts, a), term_sign(ts, b));
    if (op == OP_SEXT)
        return term_zext(ts, a, cell->base.bits->width);
    if (op == OP_ASHR)
        return term_lshr(ts, a, b);
    if (op == OP_SDIV || op == OP_SREM)
        return term_binary(ts, op == OP_SDIV ? TERM_UDIV : TERM_UREM, a, b);
    return NULL;
}

Cell *local_computed(Encoder *e, Cell *cell)
{
    Terms *ts = e->ts;
    if (e->local && e->side->id == TARGET)
        ptrmap_put(e->arena, &e->local->computed, cell->base.bits, cell);
    if (!e->local || cell_varies(cell) || ptrmap_get(&e->local->computed, cell->base.bits))
        return cell;
    Term differs;
    const Term form = unsigned_form(ts, cell, &differs), poison = cell->base.poison;
    if (!form || !ptrmap_get(&e->local->computed, form) ||
        !local_excuses(e, e->side->now.guard, term_and(ts, term_not(ts, poison), differs)))
        return cell;
    Cell *same = cell_fixed(e, (Scalar){form, poison, NULL});
    same->frozen = cell->frozen;
    return same;
}
