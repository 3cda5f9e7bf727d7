/* The rungs that read bit-vectors as integers. */
#include "smt/integer/integers.h"

#include "smt/rewrite/propagate.h"
#include "smt/rewrite/simplify.h"

enum { MAX_TERMS = 1500, MAX_WIDTH = 1024, ALGEBRA_LIMIT = 50000 };

static int signedness(TermOp op)
{
    if (op == TERM_SDIV || op == TERM_SREM || op == TERM_SMUL_OVERFLOW)
        return 4;
    if (op == TERM_UDIV || op == TERM_UREM || op == TERM_UMUL_OVERFLOW)
        return -4;
    return op == TERM_SLT || op == TERM_SEXT || op == TERM_SADD_OVERFLOW ? 1
           : op == TERM_ULT || op == TERM_UADD_OVERFLOW                  ? -1
                                                                         : 0;
}

/* False if the formula is too large; either way the caller releases the system. */
static bool integers_init(Integers *in, Solver *solver, Term formula, uint64_t limit)
{
    *in = (Integers){.ts = solver->ts, .al = &in->system.algebra};
    system_init(&in->system, solver, false, limit);
    const Cone cone = cone_of(in->ts, &in->al->arena, &formula, 1);
    int votes = 0;
    for (uint32_t i = 0; i < cone.len; i++) {
        if (cone.nodes[i].term->width > MAX_WIDTH)
            return false;
        const Term a = cone.nodes[i].term;
        votes += signedness(a->op);
        if (a->op == TERM_SEXT || a->op == TERM_CONCAT)
            ptrmap_put(&in->al->arena, &in->extensions, a->args[a->count - 1], (void *)a);
    }
    in->is_signed = votes > 0;
    return cone.len <= MAX_TERMS;
}

typedef struct {
    Integers in;
    IntMap classes; /* by width and normal form: the first term that had them */
} Merger;

static Term merge(void *context, Term old, const Term *args)
{
    Merger *m = context;
    Algebra *al = m->in.al;
    const Term a = term_rebuild(m->in.ts, old, args);
    if (a->width == 1 || term_is_const(a) || al->failed)
        return a;
    const Poly form = int_reduce(&m->in, int_residue(&m->in, a), a->width);
    if (al->failed)
        return a;
    if (poly_degree(form) == 0)
        return term_const(m->in.ts, big_to_wide(al, poly_offset(al, form), a->width));
    void **first = intmap_slot(&al->arena, &m->classes, (uint64_t)a->width << 32 | form->id);
    return *first ? *first : (*first = (void *)a);
}

Term merge_equal_polynomials(Solver *solver, Term formula, bool by_bits, uint64_t limit)
{
    Merger m = {0};
    if (integers_init(&m.in, solver, formula, limit)) {
        m.in.by_bits = by_bits;
        formula = term_map(solver->ts, formula, merge, &m);
    }
    system_release(&m.in.system);
    return formula;
}

/* Premises come first, and bounds before all, so that the rest is read in their light. */
static Term encode_formula(Integers *in, Term formula)
{
    const TermVec conjuncts = formula_conjuncts(in->ts, formula);
    Term all = term_bool(in->ts, true);
    VEC_EACH (Term, it, &conjuncts)
        if ((*it)->op == TERM_NOT)
            ptrmap_put(&in->al->arena, &in->excluded, (*it)->args[0], in);
    for (unsigned pass = 0; pass < 4; pass++) {
        for (uint32_t i = conjuncts.len; i-- > 0;) {
            const Term conjunct = conjuncts.items[i];
            const Term atom = conjunct->op == TERM_NOT ? conjunct->args[0] : conjunct;
            const bool guards = atom->op >= TERM_UADD_OVERFLOW && atom->op <= TERM_SMUL_OVERFLOW;
            const bool divides = conjunct->op == TERM_EQ && is_zero(conjunct->args[1]);
            if (pass != (!(atom->traits & TRAIT_ARITHMETIC) ? 0
                         : divides                          ? 1
                         : guards && atom != conjunct       ? 2
                                                            : 3))
                continue;
            const Term truth = int_truth(in, conjunct);
            all = term_and(in->ts, all, truth);
            int_assume(in, truth);
        }
    }
    return all;
}

static SmtAnswer by_propositions(Integers *in, Term encoded)
{
    enum { LIMIT = 500, MAX_PROPOSITIONS = 200 };
    const Closure closure = system_close(&in->system, encoded);
    if (closure.propositions.len > MAX_PROPOSITIONS)
        return answer_open(RUNG_POLYNOMIAL);
    const Term all = term_and(in->ts, int_order_lemmas(in, &closure), encoded);
    const bool refuted = solve_by_diagram(in->system.solver, all, LIMIT).status == SMT_UNSAT;
    return refuted && !in->al->failed ? answer_unsat(RUNG_POLYNOMIAL)
                                      : answer_open(RUNG_POLYNOMIAL);
}

static SmtAnswer ask(Integers *in, Term formula, Term encoded, Engine engine, uint64_t limit)
{
    const Term closed = system_close(&in->system, encoded).formula;
    const SmtAnswer answer = system_solve(&in->system, closed, engine, limit);
    return answer.status == SMT_SAT ? answer_replay(RUNG_INTEGER, answer.model, formula) : answer;
}

typedef enum { METHOD_NORMAL_FORM, METHOD_LINEAR, METHOD_NONLINEAR } Method;

static SmtAnswer solve_encoded(Integers *in, Term formula, Method method, uint64_t limit)
{
    const Term encoded = encode_formula(in, formula);
    if (method == METHOD_NORMAL_FORM)
        return by_propositions(in, encoded);
    const Closure closure = system_close(&in->system, encoded);
    if (closure.products.len == 0) {
        const SmtAnswer answer = ask(in, formula, encoded, ENGINE_OLD_LINEAR, limit / 4);
        return answer.status == SMT_UNKNOWN ? ask(in, formula, encoded, ENGINE_LINEAR, limit)
                                            : answer;
    }
    if (method == METHOD_NONLINEAR)
        return ask(in, formula, encoded, ENGINE_NONLINEAR, limit);
    const Term lemmas = int_product_lemmas(in, &closure);
    return ask(in, formula, term_and(in->ts, encoded, lemmas), ENGINE_LINEAR, limit);
}

/* A test for divisibility multiplies a variable by the huge inverse of a small odd number. Taking
 * that product as the variable leaves only the small number. */
static Term undo_inverse(Terms *ts, Term formula, Eliminated *eliminated)
{
    const TermList terms = term_subterms(ts, &formula, formula->traits & TRAIT_SCALE ? 1 : 0);
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        if (!has_constant(a, TERM_MUL) || a->args[0]->op != TERM_VAR || !(a->args[1]->ones & 1))
            continue;
        const Wide factor = a->args[1]->value, inverse = odd_inverse(&ts->arena, factor);
        if (wide_sign_bits(inverse) <= wide_sign_bits(factor) + a->width / 8)
            continue;
        const Term value = term_mul(ts, term_var(ts, a->width, NULL), term_const(ts, inverse));
        VEC_PUSH(&ts->arena, &eliminated->variables, a->args[0]);
        VEC_PUSH(&ts->arena, &eliminated->values, value);
        return term_substitute(ts, formula, a->args, &value, 1);
    }
    return formula;
}

static SmtAnswer solve_with(Solver *solver, Term original, Method method, uint64_t limit)
{
    Eliminated eliminated = {0};
    const Term formula = undo_inverse(solver->ts, original, &eliminated);
    Integers in;
    SmtAnswer answer = answer_open(RUNG_INTEGER);
    if (integers_init(&in, solver, formula, limit < ALGEBRA_LIMIT ? limit : ALGEBRA_LIMIT))
        answer = solve_encoded(&in, formula, method, limit);
    system_release(&in.system);
    if (answer.status != SMT_SAT)
        return answer;
    eliminated_restore(&eliminated, answer.model);
    return answer_replay(answer.rung, answer.model, original);
}

SmtAnswer solve_by_normal_form(Solver *solver, Term formula, uint64_t limit)
{
    return solve_with(solver, formula, METHOD_NORMAL_FORM, limit);
}

SmtAnswer solve_by_linear_integers(Solver *solver, Term formula, uint64_t limit)
{
    return solve_with(solver, formula, METHOD_LINEAR, limit);
}

SmtAnswer solve_by_nonlinear_integers(Solver *solver, Term formula, uint64_t limit)
{
    return solve_with(solver, formula, METHOD_NONLINEAR, limit);
}
