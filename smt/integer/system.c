#include "smt/integer/system.h"

void system_init(System *system, Solver *solver, bool is_real, uint64_t limit)
{
    enum { MOST_UNITS = 1 << 19 };
    *system = (System){.solver = solver, .is_real = is_real};
    limit = solver_allowance(solver, limit < MOST_UNITS ? limit : MOST_UNITS);
    algebra_init(&system->algebra, limit * ALGEBRA_STEPS_PER_UNIT);
}

void system_release(System *system)
{
    system->solver->options->spent += 1 + system->algebra.steps / ALGEBRA_STEPS_PER_UNIT;
    algebra_release(&system->algebra);
}

Poly system_new_atom(System *system, Atom atom)
{
    VEC_PUSH(&system->algebra.arena, &system->atoms, atom);
    return poly_new_atom(&system->algebra, atom.condition != NULL);
}

Term system_proposition(System *system, Poly poly, bool is_equation)
{
    Terms *ts = system->solver->ts;
    Arena *arena = &system->algebra.arena;
    if (poly_degree(poly) == 0) {
        const int sign = mpz_sgn(poly_offset(&system->algebra, poly));
        return term_bool(ts, is_equation ? sign == 0 : sign >= 0);
    }
    void **slot = intmap_slot(arena, &system->by_poly, 2 * (uint64_t)poly->id + is_equation);
    if (!*slot) {
        const Proposition proposition = {term_var(ts, 1, NULL), poly, is_equation};
        *slot = arena_copy(arena, &proposition, sizeof proposition);
        *intmap_slot(arena, &system->by_variable, proposition.variable->id) = *slot;
    }
    return ((const Proposition *)*slot)->variable;
}

/* Whether `key` is new to the set. */
static bool insert(System *system, IntMap *set, uint64_t key)
{
    void **slot = intmap_slot(&system->algebra.arena, set, key);
    const bool is_new = !*slot;
    *slot = system;
    return is_new;
}

Monomial system_numeric_part(System *system, Monomial monomial)
{
    Algebra *al = &system->algebra;
    uint32_t *atoms = arena_take(&al->arena, monomial->degree * sizeof *atoms), degree = 0;
    for (uint32_t i = 0; i < monomial->degree; i++)
        if (!system->atoms.items[monomial->atoms[i]].condition)
            atoms[degree++] = monomial->atoms[i];
    if (degree == monomial->degree)
        return monomial;
    const Poly part = poly_of_atoms(al, atoms, degree);
    return part->len ? part->items[0].monomial : al->unit;
}

typedef struct {
    Closure closure;
    TermVec pending;
    IntMap variables, atoms, products; /* seen */
} Closing;

static void close_monomial(System *system, Closing *closing, Monomial monomial)
{
    Arena *arena = &system->algebra.arena;
    const Monomial product = system_numeric_part(system, monomial);
    if (product->degree > 1 && insert(system, &closing->products, product->id))
        VEC_PUSH(arena, &closing->closure.products, product);
    for (uint32_t i = 0; i < monomial->degree; i++) {
        const Atom *atom = &system->atoms.items[monomial->atoms[i]];
        if (!insert(system, &closing->atoms, monomial->atoms[i]))
            continue;
        if (atom->condition)
            VEC_PUSH(arena, &closing->pending, atom->condition);
        if (atom->fact) {
            VEC_PUSH(arena, &closing->pending, atom->fact);
            closing->closure.formula =
                term_and(system->solver->ts, closing->closure.formula, atom->fact);
        }
    }
}

Closure system_close(System *system, Term formula)
{
    Closing closing = {.closure.formula = formula};
    VEC_PUSH(&system->algebra.arena, &closing.pending, formula);
    while (closing.pending.len) {
        const TermList variables =
            term_variables(system->solver->ts, closing.pending.items, closing.pending.len);
        closing.pending.len = 0;
        for (uint32_t i = 0; i < variables.len; i++) {
            const Proposition *proposition = system_meaning(system, variables.items[i]);
            if (!proposition || !insert(system, &closing.variables, variables.items[i]->id))
                continue;
            VEC_PUSH(&system->algebra.arena, &closing.closure.propositions, proposition);
            for (uint32_t k = 0; k < proposition->poly->len; k++)
                close_monomial(system, &closing, proposition->poly->items[k].monomial);
        }
    }
    return closing.closure;
}
