/* The rung that turns a circuit into a decision diagram. */
#include <assert.h>

#include "smt/bits/bdd.h"
#include "smt/bits/circuit.h"
#include "smt/bits/expand.h"
#include "smt/rung.h"

enum { STEPS_PER_UNIT = 16, MAX_CUTS = 6 };

typedef struct {
    Solver *solver;
    Circuit circuit;
    Bdds bdds;
    uint32_t *inputs, levels; /* the gate at each level */
    Bdd *of_gate;             /* BDD_FAILED until it is built */
    VEC(uint32_t) stack;
} Diagram;

/* Either way the caller closes it. */
static bool diagram_open(Diagram *d, Solver *solver, const Term *roots, unsigned count,
                         uint64_t limit)
{
    enum { MOST_UNITS = 1 << 19 };
    limit = solver_allowance(solver, limit < MOST_UNITS ? limit : MOST_UNITS);
    *d = (Diagram){.solver = solver};
    if (!circuit_build(&d->circuit, solver->ts, roots, count, limit * STEPS_PER_UNIT))
        return false;
    Arena *arena = &d->circuit.arena;
    uint32_t *inputs = arena_take(arena, d->circuit.gates.len * sizeof *inputs);
    for (uint32_t gate = 1; gate < d->circuit.gates.len; gate++)
        if (gate_is_input(d->circuit.gates.items[gate]))
            inputs[d->levels++] = gate;
    const uint32_t *order = solver_order_bits(arena, &d->circuit.cone, d->levels);
    if (!order || d->levels > BDD_MAX_LEVELS)
        return false;
    d->inputs = arena_take(arena, d->levels * sizeof *inputs);
    bdds_init(&d->bdds);
    d->bdds.max_steps = limit * STEPS_PER_UNIT;
    const size_t size = d->circuit.gates.len * sizeof(Bdd);
    d->of_gate = memset(arena_take(arena, size), 0xff, size);
    d->of_gate[0] = BDD_FALSE;
    for (uint32_t level = 0; level < d->levels; level++) {
        d->inputs[level] = inputs[order[level]];
        d->of_gate[d->inputs[level]] = bdd_variable(&d->bdds, level);
    }
    return true;
}

static void diagram_close(Diagram *d)
{
    d->solver->options->spent += 4 + (d->bdds.steps + d->circuit.gates.len) / STEPS_PER_UNIT;
    bdds_release(&d->bdds);
    arena_release(&d->circuit.arena);
}

/* The wire's diagram; if there is none yet, its gate is put on the stack. */
static Bdd demand(Diagram *d, Wire wire)
{
    if (d->of_gate[wire / 2] != BDD_FAILED)
        return d->of_gate[wire / 2] ^ (wire & 1);
    VEC_PUSH(&d->circuit.arena, &d->stack, wire / 2);
    return BDD_FAILED;
}

/* Builds only the gates that matter: none behind a select that turns out to be constant. */
static Bdd build(Diagram *d, Wire wire)
{
    d->stack.len = 0;
    demand(d, wire);
    while (d->stack.len) {
        const uint32_t index = VEC_LAST(&d->stack);
        const Gate gate = d->circuit.gates.items[index];
        assert(!gate_is_input(gate)); /* each has a level */
        const Bdd select = demand(d, gate.select);
        if (select == BDD_FAILED)
            continue;
        const Bdd high = select == BDD_FALSE ? BDD_FALSE : demand(d, gate.high);
        if (high == BDD_FAILED)
            continue;
        const Bdd low = select == BDD_TRUE ? BDD_FALSE : demand(d, gate.low);
        if (low == BDD_FAILED)
            continue;
        if ((d->of_gate[index] = bdd_ite(&d->bdds, select, high, low)) == BDD_FAILED)
            return BDD_FAILED;
        d->stack.len--;
    }
    return demand(d, wire);
}

/* A model of `f`, which is not false, with zeros wherever it can from the top down. */
static Model *first_model(Diagram *d, Bdd f)
{
    bool *values = ARENA_ARRAY(&d->circuit.arena, bool, d->circuit.gates.len);
    while (f != BDD_TRUE) {
        const uint32_t level = bdd_level(&d->bdds, f);
        values[d->inputs[level]] = bdd_branch(&d->bdds, f, level, false) == BDD_FALSE;
        f = bdd_branch(&d->bdds, f, level, values[d->inputs[level]]);
    }
    return circuit_model(&d->circuit, d->solver->ts, values);
}

/* The conjunction of the roots, without any that take more than their share of the steps. */
static Bdd conjoin(Diagram *d, unsigned count, bool *complete)
{
    const uint64_t end = d->bdds.max_steps;
    Bdd all = BDD_TRUE;
    *complete = true;
    for (unsigned i = 0; i < count; i++)
        if (circuit_root(&d->circuit, i) == WIRE_FALSE)
            return BDD_FALSE;
    for (unsigned i = 0; i < count && all != BDD_FALSE; i++) {
        const uint64_t left = d->bdds.steps < end ? end - d->bdds.steps : 0;
        d->bdds.max_steps = end - (i + 1 < count ? left / 4 : 0);
        const Bdd next = build(d, circuit_root(&d->circuit, i));
        const Bdd both = next == BDD_FAILED ? next : bdd_ite(&d->bdds, all, next, BDD_FALSE);
        *complete &= both != BDD_FAILED;
        all = both == BDD_FAILED ? all : both;
    }
    return all;
}

/* A comparison that selects between words would be copied into the diagram of each of their bits.
 * A new variable, with an equation to define it, stands for it at a fraction of that cost. */
typedef struct {
    Terms *ts;
    Term conditions[MAX_CUTS], variables[MAX_CUTS];
    unsigned count;
} Cuts;

static Term cut_condition(void *context, Term old, const Term *args)
{
    Cuts *cuts = context;
    const bool selects = old->op == TERM_ITE || (old->op == TERM_SEXT && args[0]->width == 1);
    if (!selects || old->width < 12 || args[0]->count == 0)
        return NULL;
    unsigned i = 0;
    while (i < cuts->count && cuts->conditions[i] != args[0])
        i++;
    if (i == MAX_CUTS)
        return NULL;
    if (i == cuts->count) {
        cuts->conditions[i] = args[0];
        cuts->variables[cuts->count++] = term_var(cuts->ts, 1, NULL);
    }
    if (old->op == TERM_SEXT)
        return term_sext(cuts->ts, cuts->variables[i], old->width);
    return term_ite(cuts->ts, cuts->variables[i], args[1], args[2]);
}

SmtAnswer solve_by_diagram(Solver *solver, Term formula, uint64_t limit)
{
    Terms *ts = solver->ts;
    Cuts cuts = {.ts = ts};
    TermVec roots =
        formula_conjuncts(ts, term_map(ts, term_lower(ts, formula), cut_condition, &cuts));
    for (unsigned i = 0; i < cuts.count; i++)
        VEC_PUSH(&ts->arena, &roots, term_eq(ts, cuts.variables[i], cuts.conditions[i]));
    SmtAnswer answer = answer_open(RUNG_BDD);
    Diagram d;
    if (diagram_open(&d, solver, roots.items, roots.len, limit)) {
        bool complete;
        const Bdd all = conjoin(&d, roots.len, &complete);
        if (all == BDD_FALSE)
            answer = answer_unsat(RUNG_BDD);
        else if (complete)
            answer = answer_replay(RUNG_BDD, first_model(&d, all), formula);
    }
    diagram_close(&d);
    return answer;
}

static bool *bound_levels(Diagram *d, unsigned first_root, unsigned count)
{
    bool *bound = ARENA_ARRAY(&d->circuit.arena, bool, d->levels);
    for (unsigned i = first_root; i < first_root + count; i++) {
        const uint32_t index = d->circuit.cone.roots[i];
        for (unsigned bit = 0; bit < d->circuit.cone.nodes[index].term->width; bit++)
            bound[bdd_level(&d->bdds, d->of_gate[d->circuit.bits[index][bit] / 2])] = true;
    }
    return bound;
}

SmtAnswer solve_forall_by_diagram(Solver *solver, Term formula, TermList universal, uint64_t limit)
{
    Terms *ts = solver->ts;
    TermVec roots = formula_conjuncts(ts, term_lower(ts, formula));
    const unsigned count = roots.len;
    for (uint32_t i = 0; i < universal.len; i++)
        VEC_PUSH(&ts->arena, &roots, universal.items[i]);
    SmtAnswer answer = answer_open(RUNG_BDD);
    Diagram d;
    if (diagram_open(&d, solver, roots.items, roots.len, limit)) {
        bool complete;
        const Bdd body = conjoin(&d, count, &complete);
        const Bdd all = bdd_forall(&d.bdds, body, bound_levels(&d, count, universal.len));
        if (all == BDD_FALSE)
            answer = answer_unsat(RUNG_BDD);
        else if (complete && all != BDD_FAILED)
            answer =
                (SmtAnswer){.status = SMT_SAT, .rung = RUNG_BDD, .model = first_model(&d, all)};
    }
    diagram_close(&d);
    return answer;
}

typedef struct {
    Diagram diagram;
    Term variable;
    bool *values;
    TermVec found;
    unsigned most;
} Listing;

static bool list_from(Listing *listing, Bdd f, uint32_t level)
{
    Diagram *d = &listing->diagram;
    Terms *ts = d->solver->ts;
    if (f == BDD_FALSE)
        return true;
    if (level == d->levels) {
        Model *model = circuit_model(&d->circuit, ts, listing->values);
        VEC_PUSH(&ts->arena, &listing->found,
                 term_const(ts, model_value(model, listing->variable)));
        return listing->found.len <= listing->most;
    }
    for (unsigned value = 0; value < 2; value++) {
        listing->values[d->inputs[level]] = value;
        if (!list_from(listing, bdd_branch(&d->bdds, f, level, value), level + 1))
            return false;
    }
    return true;
}

bool diagram_list_values(Solver *solver, Term condition, Term variable, unsigned most,
                         TermVec *values)
{
    enum { LIMIT = 5000 };
    Listing listing = {.variable = variable, .most = most};
    Diagram *d = &listing.diagram;
    bool listed = false;
    if (diagram_open(d, solver, (Term[]){term_lower(solver->ts, condition), variable}, 2, LIMIT)) {
        const Bdd f = build(d, circuit_root(&d->circuit, 0));
        listing.values = ARENA_ARRAY(&d->circuit.arena, bool, d->circuit.gates.len);
        listed = f != BDD_FAILED && list_from(&listing, f, 0);
    }
    diagram_close(d);
    *values = listing.found;
    return listed;
}
