/* The target reads its cell through the open ones. Each time that it comes to a closed cell that
 * varies, it gets a member of that set: first the names themselves, and then new variables. The
 * source repeats the target's reads where it can. A premise holds of all reads, so it is stated of
 * the first ones, the second ones and so on. Undef thus costs only what the open part makes it. */
#include "verify/refine/lemma.h"

#include "verify/refine/answer.h"
#include "verify/refine/loads.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/function.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/names.h"
#include "verify/semantics/tie.h"

enum { MAX_STEPS = 20000, MAX_DEPTH = 400, MAX_GENERATIONS = 4, SPLIT_DEPTH = 3 };

typedef struct {
    VEC(Scalar) of_target;
    unsigned taken;
    Scalar frozen;        /* of an open freeze */
    VEC(uint64_t) routes; /* of the target's reads; see tie.h */
} Reads;

typedef struct {
    Lemmas *l;
    Encoder *e;
    const Question *question;
    const Focus *focus;
    IntMap reads;
    IntMap expanded[MAX_GENERATIONS + 1];
    TermVec universal, chosen; /* the source's choices, and the target's */
    unsigned generations, steps, depth;
    uint64_t most_terms; /* each read makes its own, so a graph that is open costs as a tree */
    IntMap ties;
    uint64_t route;
    Bindings bindings;
    bool is_free; /* the source is in a value of which all the lanes are seen */
} Query;

/* ---- Premises */

bool lemma_is_under(const Lemmas *l, const Path *path)
{
    VEC_EACH (const Path *, here, &l->here)
        if ((*here)->depth >= path->depth && path_common(*here, path) == path)
            return true;
    return !path->depth;
}

typedef VEC(const Path *) PathVec;

static void note_single(Lemmas *l, const Cell *cell, const Path *path)
{
    void **slot = intmap_slot(l->e->arena, &l->definitions, (uintptr_t)cell);
    PathVec *paths = *slot = *slot ? *slot : ARENA_NEW(l->e->arena, PathVec);
    if (paths->len && path_common(VEC_LAST(paths), path) == VEC_LAST(paths))
        return;
    VEC_PUSH(l->e->arena, paths, path);
    for (unsigned i = 0; i < cell->count; i++)
        if (cell->args[i]->varies && cell_keeps_undef(cell, i))
            note_single(l, cell->args[i], path);
}

void lemma_assume(Lemmas *l, Premise premise)
{
    VEC_PUSH(l->e->arena, &l->premises, premise);
    if (premise.defined)
        note_single(l, premise.defined, premise.path);
}

void lemma_stand_in(Lemmas *l, Term guard, const Cell *cell, Cell *other)
{
    const Premise premise = {path_of(l->e, guard), .defined = other};
    ptrmap_put(l->e->arena, &l->stand_ins, cell, arena_copy(l->e->arena, &premise, sizeof premise));
}

/* The two terms whose conjunction this is, if there are such. */
static bool conjuncts_of(Terms *ts, Term term, Term parts[2])
{
    const bool is_negated = term->op == TERM_NOT;
    const Term inner = is_negated ? term->args[0] : term;
    if (inner->op != (is_negated ? TERM_OR : TERM_AND))
        return false;
    for (unsigned i = 0; i < 2; i++)
        parts[i] = is_negated ? term_not(ts, inner->args[i]) : inner->args[i];
    return true;
}

static void assume_parts(Lemmas *l, const Path *path, Term fact, unsigned depth)
{
    Term parts[2];
    if (!depth || !conjuncts_of(l->e->ts, fact, parts))
        lemma_assume(l, (Premise){path, .fact = fact});
    else
        for (unsigned i = 0; i < 2; i++)
            assume_parts(l, path, parts[i], depth - 1);
}

static void gather_premises(Lemmas *l)
{
    Encoder *e = l->e;
    const Side *source = &e->sides[SOURCE];
    for (; l->facts < e->each_fact.len; l->facts++)
        lemma_assume(
            l, (Premise){path_of(e, term_bool(e->ts, true)), .fact = e->each_fact.items[l->facts]});
    for (; l->ub < source->ub.len; l->ub++) {
        const Demand *ub = &source->ub.items[l->ub];
        assume_parts(l, path_of(e, ub->guard), term_not(e->ts, ub->condition), SPLIT_DEPTH);
    }
    for (; l->checks < source->checks.len; l->checks++) {
        const Check *check = &source->checks.items[l->checks];
        if (check->definedness)
            lemma_assume(l, (Premise){path_of(e, check->guard), .defined = check->cell});
    }
    for (; l->paths < e->paths->all.len; l->paths++) {
        const Path *path = e->paths->all.items[l->paths];
        lemma_assume(l, (Premise){path, .fact = path->step});
    }
}

/* ---- Reads */

static bool is_single(const Query *q, const Cell *cell)
{
    const PathVec *paths = ptrmap_get(&q->l->definitions, cell);
    for (unsigned i = paths ? paths->len : 0; i-- > 0;)
        if (lemma_is_under(q->l, paths->items[i]))
            return true;
    return !cell_varies(cell);
}

static bool is_open(const Query *q, Cell *cell)
{
    if (!cell->name)
        return !cell->input;
    return ptrmap_get(&q->focus->open, cell) && name_meaning(q->e, cell, q->focus->steps).bits;
}

static Reads *reads_of(Query *q, const Cell *cell)
{
    void **slot = intmap_slot(q->l->scratch, &q->reads, (uintptr_t)cell);
    return *slot = *slot ? *slot : ARENA_NEW(q->l->scratch, Reads);
}

static Term unknown_like(Encoder *e, const Cell *cell, Term term)
{
    return term && name_owner(e, term) == cell ? term_var(e->ts, term->width, "read") : term;
}

/* A set that has poison in it is as good as poison: the source may read that each time, and the
 * target can read nothing worse. Tied lanes may not be poison all at once. */
static Scalar another_member(Encoder *e, const Cell *cell)
{
    const Scalar base = cell->base;
    Scalar member = {unknown_like(e, cell, base.bits),
                     cell->tied ? unknown_like(e, cell, base.poison) : base.poison,
                     unknown_like(e, cell, base.object)};
    if (cell->input && cell->input->undef)
        member.bits = term_ite(e->ts, cell->input->undef, member.bits, base.bits);
    return member;
}

static Term pick(Query *q, unsigned width)
{
    const Term variable = term_var(q->e->ts, width, "choice");
    VEC_PUSH(q->l->scratch, &q->universal, variable);
    return variable;
}

static Scalar read(Query *q, Cell *cell, SideId side);

static Scalar evaluate(Query *q, Cell *cell, SideId side)
{
    Encoder *e = q->e;
    Cell *unfolded = name_unfolded(e, cell, q->focus->steps);
    const uint64_t route = q->route;
    if (unfolded) {
        /* No mark has told this use of what the name hides from others. */
        q->route = side == TARGET && !cell->tied ? ++q->l->routes : route;
        q->depth++;
        const Scalar value = read(q, unfolded, side);
        q->depth--;
        q->route = route;
        return value;
    }
    Scalar *args = ARENA_ARRAY(q->l->scratch, Scalar, cell->count);
    bool at_base = true;
    const bool was_free = q->is_free;
    q->route = tie_route(cell, route, &q->l->routes);
    q->is_free |= cell->recipe.link == LINK_END;
    q->depth++;
    for (unsigned i = 0; i < cell->count; i++) {
        const Scalar *base = &cell->args[i]->base;
        args[i] = read(q, cell->args[i], side);
        at_base &= args[i].bits == base->bits && args[i].poison == base->poison &&
                   args[i].object == base->object;
    }
    q->depth--;
    q->route = route;
    q->is_free = was_free;
    const bool is_chosen = q->question->may_choose && cell == q->question->source && side == SOURCE;
    for (unsigned i = 0; side == TARGET && i < cell->choices.len; i++)
        VEC_PUSH(q->l->scratch, &q->chosen, cell->choices.items[i]);
    if (at_base && !is_chosen)
        return cell->name && cell->recipe.freezes ? cell->name->meaning : cell->base;

    Side *running = e->side;
    uint32_t made = e->choices->universals.len, targets = e->choices->of_target.len;
    e->side = &e->sides[side];
    e->choices->is_open = is_chosen;
    const Scalar value = cell_evaluate(e, cell, args, NULL);
    e->choices->is_open = false;
    e->side = running;
    for (; is_chosen && made < e->choices->universals.len; made++)
        VEC_PUSH(q->l->scratch, &q->universal, e->choices->universals.items[made].variable);
    for (; targets < e->choices->of_target.len; targets++)
        VEC_PUSH(q->l->scratch, &q->chosen, e->choices->of_target.items[targets]);
    return value;
}

/* Such a freeze has read its operand once, apart from any other read. */
static bool freezes_a_set(const Cell *cell)
{
    return cell->recipe.freezes && cell->args[0]->varies;
}

static Scalar repeat(Query *q, Reads *reads)
{
    if (!q->focus->source_picks)
        return reads->of_target.items[reads->taken++ % reads->of_target.len];
    Scalar value = reads->of_target.items[0];
    for (unsigned i = 1; i < reads->of_target.len; i++)
        value = scalar_ite(q->e->ts, pick(q, 1), reads->of_target.items[i], value);
    return value;
}

/* The target's read by that route, or NULL. */
static const Scalar *read_by(const Reads *reads, uint64_t route)
{
    for (unsigned i = 0; i < reads->routes.len; i++)
        if (reads->routes.items[i] == route)
            return &reads->of_target.items[i];
    return NULL;
}

/* A read of the target's that the source may follow, at best one that it has not yet; or NULL. */
static const Scalar *follow(Query *q, const Cell *cell)
{
    const Reads *reads = reads_of(q, cell);
    for (unsigned again = 0; again < 2; again++)
        for (unsigned i = 0; i < reads->routes.len; i++) {
            const Binding binding = {cell, q->route, true, reads->routes.items[i]};
            if (bindings_follow(&q->bindings, cell, binding.followed) == again &&
                bindings_add(q->l->scratch, &q->bindings, binding))
                return &reads->of_target.items[i];
        }
    return NULL;
}

/* Lemmas that see one lane each, and know nothing of each other, agree on the ties if in each the
 * source reads what the target read by the same route. */
static Scalar read_tied(Query *q, Cell *cell)
{
    const bool is_tie = cell->recipe.link == LINK_TIE, may_open = is_open(q, cell);
    const uint64_t key = hash_mix(q->route, (uintptr_t)cell);
    const Scalar *known =
        !q->is_free ? read_by(reads_of(q, cell), q->route) : intmap_get(&q->ties, key);
    if (!known && q->is_free && cell->recipe.link != LINK_USE &&
        !(may_open && q->focus->source_picks))
        known = follow(q, cell);
    if (known)
        return *known;
    if (!may_open ||
        (q->is_free ? !bindings_add(q->l->scratch, &q->bindings, (Binding){cell, .route = q->route})
                    : is_tie)) {
        q->steps += MAX_STEPS;
        return cell->base;
    }
    const Scalar value = evaluate(q, cell, SOURCE);
    if (is_tie)
        *intmap_slot(q->l->scratch, &q->ties, key) =
            arena_copy(q->l->scratch, &value, sizeof value);
    return value;
}

static Scalar read(Query *q, Cell *cell, SideId side)
{
    Encoder *e = q->e;
    q->steps += q->depth > MAX_DEPTH || terms_count(e->ts) > q->most_terms ? MAX_STEPS : 1;
    if (q->steps > MAX_STEPS)
        return cell->base;
    const Premise *stand_in = side == SOURCE ? ptrmap_get(&q->l->stand_ins, cell) : NULL;
    if (stand_in && lemma_is_under(q->l, stand_in->path) && !reads_of(q, cell)->of_target.len)
        cell = stand_in->defined;
    Reads *reads = reads_of(q, cell);
    if (freezes_a_set(cell) && is_open(q, cell) && !reads->frozen.bits) {
        const uint64_t route = q->route;
        q->route = ++q->l->routes;
        reads->frozen = evaluate(q, cell, TARGET);
        q->route = route;
    }
    const bool is_root = q->question->may_choose && cell == q->question->source;
    if (!is_root && is_single(q, cell))
        return cell->base;
    const Term undef = cell->input ? cell->input->undef : NULL;
    if (side == SOURCE && undef && reads->taken >= reads->of_target.len &&
        (term_is_true(undef) || q->focus->source_picks))
        return (Scalar){term_ite(e->ts, undef, pick(q, cell->base.bits->width), cell->base.bits),
                        cell->base.poison, cell->base.object};
    if (side == SOURCE && cell->tied)
        return read_tied(q, cell);
    const Scalar *known = cell->recipe.link == LINK_TIE ? read_by(reads, q->route) : NULL;
    if (known)
        return *known;
    if (side == SOURCE && reads->of_target.len)
        return repeat(q, reads);
    const Scalar value = is_open(q, cell)                     ? evaluate(q, cell, side)
                         : reads->of_target.len || cell->tied ? another_member(e, cell)
                                                              : cell->base;
    if (side == TARGET) {
        VEC_PUSH(q->l->scratch, &reads->of_target, value);
        VEC_PUSH(q->l->scratch, &reads->routes, q->route);
        q->generations =
            reads->of_target.len > q->generations ? reads->of_target.len : q->generations;
    }
    return value;
}

/* ---- Opening the names */

static Term part_of(const Cell *cell, Term variable, Scalar value)
{
    return variable == cell->base.bits     ? value.bits
           : variable == cell->base.poison ? value.poison
                                           : value.object;
}

static Term expand(Query *q, Term term, unsigned generation);

static Term expand_name(Query *q, Cell *cell, Term name, unsigned generation)
{
    const Path *path = path_find(q->e, name);
    if (path && path->step != name && lemma_is_under(q->l, path))
        return term_bool(q->e->ts, true);
    const Reads *reads = ptrmap_get(&q->reads, cell);
    const unsigned count = reads ? reads->of_target.len : 0;
    /* The nth reads of two lanes need not be of one value. */
    if (generation && cell->tied && !is_open(q, cell) && !is_single(q, cell))
        return term_var(q->e->ts, name->width, "read");
    if (generation && count && !cell->tied)
        return expand(q, part_of(cell, name, reads->of_target.items[(generation - 1) % count]), 0);
    if (!is_open(q, cell))
        return cell->name && cell->name->image && name == cell->base.bits
                   ? expand(q, cell->name->image, 0)
                   : name;
    if (freezes_a_set(cell))
        return reads && reads->frozen.bits ? expand(q, part_of(cell, name, reads->frozen), 0)
                                           : name;
    /* A choice goes with the operands that it was made for. */
    return expand(q, part_of(cell, name, name_meaning(q->e, cell, q->focus->steps)),
                  cell->varies && !cell->choices.len ? generation : 0);
}

/* In generation 0 each name is the base. In a later one it is that read of the target's. */
static Term expand(Query *q, Term term, unsigned generation)
{
    Term result = term_is_const(term) ? term : ptrmap_get(&q->expanded[generation], term);
    if (result)
        return result;
    q->steps += q->depth > MAX_DEPTH ? MAX_STEPS : 1;
    if (q->steps > MAX_STEPS)
        return term;
    q->depth++;
    Cell *cell = name_owner(q->e, term);
    Term *args = ARENA_ARRAY(q->l->scratch, Term, term->count);
    bool is_same = true;
    for (unsigned i = 0; i < term->count; i++)
        is_same &= (args[i] = expand(q, term->args[i], generation)) == term->args[i];
    result = cell      ? expand_name(q, cell, term, generation)
             : is_same ? term
                       : term_rebuild(q->e->ts, term, args);
    q->depth--;
    ptrmap_put(q->l->scratch, &q->expanded[generation], term, (void *)result);
    return result;
}

/* ---- One attempt */

static Term premise_in(Query *q, const Premise *premise, unsigned generation)
{
    Terms *ts = q->e->ts;
    if (premise->fact)
        return expand(q, premise->fact, generation);
    const Scalar base = premise->defined->base;
    const Term parts[] = {base.bits, base.object};
    Term holds = term_not(ts, expand(q, base.poison, generation));
    for (unsigned i = 0; i < COUNT_OF(parts) && parts[i]; i++)
        holds = term_and(ts, holds,
                         term_eq(ts, expand(q, parts[i], 0), expand(q, parts[i], generation)));
    return holds;
}

/* Whether a branch is known to go one way for every read. Of one that only the target has, that is
 * still to be shown. */
static bool is_decided(const Query *q, Term step)
{
    const TermList names = term_variables(q->e->ts, &step, 1);
    for (unsigned i = 0; i < names.len; i++) {
        const Cell *cell = name_owner(q->e, names.items[i]);
        if (cell && !is_single(q, cell))
            return false;
    }
    return true;
}

/* The premises that say outright whether a name is true. From here on it is that constant. */
static Term take_literals(Query *q)
{
    Terms *ts = q->e->ts;
    Term all = term_bool(ts, true);
    VEC_EACH (uint32_t, index, &q->focus->premises) {
        const Premise *premise = *index < q->l->premises.len ? &q->l->premises.items[*index] : NULL;
        const Term fact = premise ? premise->fact : NULL;
        const Term name = fact && fact->op == TERM_NOT ? fact->args[0] : fact;
        if (!name || name->op != TERM_VAR || !lemma_is_under(q->l, premise->path))
            continue;
        const Term meaning = expand(q, name, 0);
        all = term_and(ts, all, name == fact ? meaning : term_not(ts, meaning));
        ptrmap_put(q->l->scratch, &q->expanded[0], name, (void *)term_bool(ts, name == fact));
    }
    return all;
}

static Term with_premises(Query *q, Term formula)
{
    Terms *ts = q->e->ts;
    VEC_EACH (uint32_t, index, &q->focus->premises) {
        if (*index >= q->l->premises.len)
            continue;
        const Premise *premise = &q->l->premises.items[*index];
        Term holds = premise_in(q, premise, 0);
        const bool is_under = lemma_is_under(q->l, premise->path);
        const bool of_all_reads = q->generations && (premise->fact != premise->path->step ||
                                                     is_decided(q, premise->fact));
        for (unsigned g = 1; of_all_reads && g <= q->generations && g <= MAX_GENERATIONS; g++)
            holds = term_and(ts, holds, premise_in(q, premise, g));
        if (!is_under)
            holds = term_implies(ts, expand(q, premise->path->guard, 0), holds);
        formula = term_and(ts, formula, holds);
    }
    return term_is_const(formula) ? formula : term_and(ts, formula, objects_facts(q->e, formula));
}

static Term failure(Query *q, Term *wanted)
{
    Terms *ts = q->e->ts;
    const Question *question = q->question;
    if (question->ask == ASK_NEVER)
        return term_bool(ts, true);
    const Scalar target = read(q, question->target, TARGET);
    *wanted = target.bits;
    for (unsigned i = 0; !cell_varies(question->target) && i < question->target->choices.len; i++)
        VEC_PUSH(q->l->scratch, &q->chosen, question->target->choices.items[i]);
    if (question->ask == ASK_NOT_TRUE)
        return target.bits;
    if (question->ask == ASK_NOT_FALSE)
        return term_not(ts, term_or(ts, target.poison, target.bits));
    if (question->ask == ASK_DEFINED) {
        q->route = ++q->l->routes;
        const Scalar again = read(q, question->target, TARGET);
        return term_or(ts, target.poison, scalars_differ(q->e, again, target));
    }
    const Scalar source = read(q, question->source, SOURCE);
    if (q->e->promises->sees_address && q->universal.len)
        return term_bool(ts, true);
    return term_or(ts, promises_bar(q->e, source, target),
                   term_and(ts, term_not(ts, source.poison),
                            term_or(ts, target.poison, scalars_differ(q->e, source, target))));
}

static bool attempt(Lemmas *l, const Question *question, const Focus *focus)
{
    Query q = {l, l->e, question, .focus = focus, .is_free = question->is_alone || question->lanes};
    q.most_terms = terms_count(l->e->ts) + 2 * focus->budget;
    for (unsigned i = 0; question->lanes && i < question->lanes->len; i++)
        VEC_PUSH(l->scratch, &q.bindings, question->lanes->items[i]);
    Term wanted = NULL;
    const Term fails = term_and(l->e->ts, question->given, failure(&q, &wanted));
    const Term literals = take_literals(&q);
    const Goal goal = {with_premises(&q, term_and(l->e->ts, expand(&q, fails, 0), literals)),
                       {q.universal.items, q.universal.len},
                       {q.chosen.items, q.chosen.len},
                       wanted && q.universal.len ? expand(&q, wanted, 0) : NULL,
                       focus->budget,
                       &l->witness};
    l->witness = (Witness){0};
    l->e->smt->spent += q.steps / 16;
    if (q.steps > MAX_STEPS || !goal_is_unsatisfiable(l->store, l->scratch, &goal, l->e->smt))
        return false;
    VEC_EACH (uint32_t, index, &focus->premises)
        if (*index < l->premises.len)
            l->premises.items[*index].is_used = true;
    while (question->lanes && question->lanes->len < q.bindings.len) {
        const Binding binding = q.bindings.items[question->lanes->len];
        VEC_PUSH(l->e->arena, question->lanes, binding);
    }
    return true;
}

static void find_guards(Lemmas *l, Term given, unsigned depth)
{
    const Path *path = path_find(l->e, given);
    if (path)
        VEC_PUSH(l->e->arena, &l->here, path);
    for (const Path *at = path ? path->joins : NULL; at && depth && l->here.len < 8;
         at = at->parent->joins)
        find_guards(l, at->step, depth - 1);
    for (unsigned i = 0; given->op == TERM_AND && depth && i < given->count; i++)
        find_guards(l, given->args[i], depth - 1);
}

bool lemma_holds(Lemmas *l, Question question)
{
    enum { CONJUNCT_DEPTH = 6 };
    if (term_is_false(question.given) ||
        (question.ask == ASK_REFINES && cell_same(question.source, question.target) &&
         (!question.lanes || !question.source->tied ||
          bindings_add(l->e->arena, question.lanes, (Binding){question.source, .follows = true}))))
        return true;
    if (question.ask == ASK_REFINES && !question.is_leaf && !question.lanes &&
        loads_relate(l, &question))
        return true;
    gather_premises(l);
    l->here.len = 0;
    find_guards(l, question.given, CONJUNCT_DEPTH);
    arena_reset(l->scratch);
    bool holds = false;
    for (unsigned i = 0; !holds && !l->stuck.given && encoder_may_go_on(l->e); i++) {
        Focus focus = {0};
        if (!l->focus(l->guide, &question, i, &focus))
            break;
        holds = attempt(l, &question, &focus);
    }
    if (!holds && !question.is_hunch && !l->stuck.given)
        l->stuck = question;
    return holds;
}

bool lemma_never(Lemmas *l, Term condition, bool is_hunch)
{
    TermVec parts = {0};
    IntMap seen = {0};
    VEC_PUSH(l->e->arena, &parts, condition);
    while (parts.len) {
        const Term part = VEC_POP(&parts);
        if (ptrmap_get(&seen, part))
            continue;
        ptrmap_put(l->e->arena, &seen, part, l);
        for (unsigned i = 0; part->op == TERM_OR && i < part->count; i++)
            VEC_PUSH(l->e->arena, &parts, part->args[i]);
        if (part->op != TERM_OR &&
            !lemma_holds(l, (Question){ASK_NEVER, part, .is_hunch = is_hunch}))
            return false;
    }
    return true;
}

static bool implies_parts(Lemmas *l, Term given, Term fact, unsigned depth)
{
    Term parts[2];
    if (!depth || !conjuncts_of(l->e->ts, fact, parts))
        return lemma_implies(l, given, fact, false);
    return implies_parts(l, given, parts[0], depth - 1) &&
           implies_parts(l, given, parts[1], depth - 1);
}

bool lemma_excuses(Lemmas *l, const Demand *ub)
{
    return implies_parts(l, ub->guard, term_not(l->e->ts, ub->condition), SPLIT_DEPTH);
}

bool lemma_implies(Lemmas *l, Term given, Term condition, bool is_hunch)
{
    const Path *path = path_find(l->e, given), *wider = path_find(l->e, condition);
    if (path && wider && path_common(path, wider) == wider)
        return true;
    const Term fails = term_and(l->e->ts, given, term_not(l->e->ts, condition));
    return lemma_holds(l, (Question){ASK_NEVER, fails, .is_hunch = is_hunch});
}
