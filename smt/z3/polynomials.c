/* A system of polynomial constraints in Z3's arithmetic. */
#include "smt/integer/system.h"
#include "smt/z3/session.h"

typedef struct {
    System *system;
    Z3_context z3;
    Z3_sort sort;
    bool linear, has_products;
    bool is_dense; /* a coefficient is large, and no small multiple of a power of two */
    IntMap terms;
    TermVec booleans; /* the variables that are not propositions */
    Z3_ast *atoms;
} Emitter;

static Z3_ast emit_formula(Emitter *e, Term formula);

static Z3_ast emit_big(Emitter *e, Big value)
{
    char *digits = arena_take(&e->system->algebra.arena, mpz_sizeinbase(value, 10) + 2);
    return Z3_mk_numeral(e->z3, mpz_get_str(digits, 10, value), e->sort);
}

/* A number; or, for an idempotent atom, its condition. */
static Z3_ast emit_atom(Emitter *e, uint32_t index)
{
    const Term condition = e->system->atoms.items[index].condition;
    if (!e->atoms[index])
        e->atoms[index] =
            condition ? emit_formula(e, condition) : Z3_mk_fresh_const(e->z3, "a", e->sort);
    return e->atoms[index];
}

static Z3_ast emit_summand(Emitter *e, Summand summand)
{
    Z3_context z3 = e->z3;
    const Monomial product = system_numeric_part(e->system, summand.monomial);
    e->has_products |= product->degree > 1;
    e->is_dense |= summand.monomial->degree &&
                   mpz_sizeinbase(summand.coefficient, 2) > mpz_scan1(summand.coefficient, 0) + 16;
    Z3_ast value =
        product->degree ? emit_atom(e, product->atoms[0]) : emit_big(e, e->system->algebra.one);
    if (e->linear && product->degree > 1)
        value = Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)product->id), e->sort);
    for (uint32_t i = 1; !e->linear && i < product->degree; i++)
        value = Z3_mk_mul(z3, 2, (Z3_ast[]){value, emit_atom(e, product->atoms[i])});
    for (uint32_t i = 0; i < summand.monomial->degree; i++) {
        const uint32_t atom = summand.monomial->atoms[i];
        if (!e->system->atoms.items[atom].condition)
            continue;
        Z3_ast condition = emit_atom(e, atom);
        value = Z3_mk_ite(z3, condition, value, emit_big(e, e->system->algebra.zero));
    }
    return Z3_mk_mul(z3, 2, (Z3_ast[]){emit_big(e, summand.coefficient), value});
}

static Z3_ast emit_variable(Emitter *e, Term variable)
{
    Algebra *al = &e->system->algebra;
    const Proposition *proposition = system_meaning(e->system, variable);
    if (!proposition) {
        VEC_PUSH(&al->arena, &e->booleans, variable);
        return Z3_mk_fresh_const(e->z3, "b", Z3_mk_bool_sort(e->z3));
    }
    const Poly poly = proposition->poly;
    Z3_ast *summands = ARENA_ARRAY(&al->arena, Z3_ast, poly->len);
    for (uint32_t i = 0; i < poly->len; i++)
        summands[i] = emit_summand(e, poly->items[i]);
    Z3_ast sum = Z3_mk_add(e->z3, poly->len, summands);
    return (proposition->is_equation ? Z3_mk_eq : Z3_mk_ge)(e->z3, sum, emit_big(e, al->zero));
}

/* Recurses once for each atom whose condition speaks of an older one. */
static Z3_ast emit_formula(Emitter *e, Term formula)
{
    Arena *arena = &e->system->algebra.arena;
    const Cone cone = cone_of(e->system->solver->ts, arena, &formula, 1);
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        if (intmap_get(&e->terms, a->id))
            continue;
        Z3_ast args[3] = {0};
        for (uint32_t k = 0; k < a->count; k++)
            args[k] = intmap_get(&e->terms, a->args[k]->id);
        Z3_ast ast = a->op == TERM_VAR ? emit_variable(e, a) : z3_connective(e->z3, a, args);
        *intmap_slot(arena, &e->terms, a->id) = ast;
    }
    return intmap_get(&e->terms, formula->id);
}

static Model *read_model(Emitter *e, Session *session)
{
    System *system = e->system;
    Model *model = model_new(system->solver->ts);
    for (uint32_t i = 0; i < system->atoms.len; i++) {
        const Term origin = system->atoms.items[i].origin;
        if (origin && e->atoms[i])
            model_set(model, origin,
                      session_value(session, &system->algebra.arena, e->atoms[i], origin->width));
    }
    Z3_ast one = emit_big(e, system->algebra.one), zero = emit_big(e, system->algebra.zero);
    VEC_EACH (Term, variable, &e->booleans) {
        Z3_ast bit = Z3_mk_ite(e->z3, intmap_get(&e->terms, (*variable)->id), one, zero);
        model_set(model, *variable, session_value(session, NULL, bit, 1));
    }
    return model;
}

SmtAnswer system_solve(System *system, Term formula, Engine engine, uint64_t limit)
{
    static const char *const integers[] = {"simplify", "solve-eqs", "smt", NULL};
    static const char *const reals[] = {"qfnra-nlsat", NULL};
    Session session;
    if (system->algebra.failed || solver_exhausted(system->solver) ||
        !session_open(&session, system->solver, system->algebra.steps))
        return answer_open(RUNG_INTEGER);
    Emitter e = {.system = system, .z3 = session.z3, .linear = engine != ENGINE_NONLINEAR};
    e.sort = system->is_real ? Z3_mk_real_sort(e.z3) : Z3_mk_int_sort(e.z3);
    e.atoms = ARENA_ARRAY(&system->algebra.arena, Z3_ast, system->atoms.len);
    Z3_ast ast = emit_formula(&e, formula);
    /* The newer solver's cuts make dense coefficients grow, and it does not count their cost.
     * The dense ones that only bound products do no such harm. */
    session.old_arithmetic = engine == ENGINE_OLD_LINEAR;
    session.weight = session.old_arithmetic                              ? 1
                     : e.is_dense && !e.has_products && !system->is_real ? 32
                                                                         : 2;
    SmtAnswer answer = answer_open(RUNG_INTEGER);
    if (!system->algebra.failed)
        answer.status =
            session_check(&session, system->solver, ast, system->is_real ? reals : integers, limit);
    if (answer.status == SMT_SAT && !system->is_real)
        answer.model = read_model(&e, &session);
    session_close(&session);
    return answer;
}
