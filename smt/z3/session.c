#include "smt/z3/session.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Z3 survives a lack of memory in a search, but not while a context or a formula is being made. */
static bool has_room(uint64_t terms)
{
    enum { BYTES_TO_START = 40 << 20, BYTES_PER_TERM = 512 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return true;
    void *volatile room = malloc(BYTES_TO_START + terms * BYTES_PER_TERM);
    const bool found = room;
    free(room);
    return found;
}

bool session_open(Session *session, Solver *solver, uint64_t terms)
{
    if (!has_room(terms)) {
        solver->options->out_of_memory = true;
        return false;
    }
    Z3_config config = Z3_mk_config();
    *session = (Session){.z3 = Z3_mk_context(config), .weight = 1};
    Z3_del_config(config);
    Z3_set_error_handler(session->z3, NULL);
    return true;
}

void session_close(Session *session)
{
    if (session->model)
        Z3_model_dec_ref(session->z3, session->model);
    Z3_del_context(session->z3);
}

static Z3_tactic chain(Z3_context z3, const char *const *names)
{
    Z3_tactic first = Z3_mk_tactic(z3, names[0]);
    Z3_tactic_inc_ref(z3, first);
    if (!names[1])
        return first;
    Z3_tactic rest = chain(z3, names + 1);
    Z3_tactic both = Z3_tactic_and_then(z3, first, rest);
    Z3_tactic_inc_ref(z3, both);
    Z3_tactic_dec_ref(z3, first);
    Z3_tactic_dec_ref(z3, rest);
    return both;
}

static void configure(const Session *session, Z3_solver z3_solver, double deadline, uint64_t units)
{
    Z3_context z3 = session->z3;
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    if (units < UINT_MAX)
        Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), units ? units : 1);
    const double milliseconds = (deadline - smt_clock()) * 1000 + 2;
    if (deadline > 0 && milliseconds < INT_MAX)
        Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "timeout"),
                           milliseconds > 1 ? (unsigned)milliseconds : 1);
    /* Z3 would otherwise catch the user's interrupt. */
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    if (session->old_arithmetic)
        Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"), 2);
    Z3_solver_set_params(z3, z3_solver, params);
    Z3_params_dec_ref(z3, params);
}

static uint64_t units_used(Z3_context z3, Z3_solver z3_solver)
{
    Z3_stats stats = Z3_solver_get_statistics(z3, z3_solver);
    if (!stats)
        return 0;
    Z3_stats_inc_ref(z3, stats);
    uint64_t units = 0;
    for (unsigned i = 0; i < Z3_stats_size(z3, stats); i++)
        if (strcmp(Z3_stats_get_key(z3, stats, i), "rlimit count") == 0)
            units = Z3_stats_is_uint(z3, stats, i)
                        ? Z3_stats_get_uint_value(z3, stats, i)
                        : (uint64_t)Z3_stats_get_double_value(z3, stats, i);
    Z3_stats_dec_ref(z3, stats);
    return units;
}

SmtStatus session_check(Session *session, Solver *solver, Z3_ast formula,
                        const char *const *tactics, uint64_t limit)
{
    enum { SESSION_COST = 5000 };
    Z3_context z3 = session->z3;
    if ((session->reason = solver_exhausted(solver)))
        return SMT_UNKNOWN;
    Z3_tactic tactic = chain(z3, tactics);
    Z3_solver z3_solver = Z3_mk_solver_from_tactic(z3, tactic);
    Z3_solver_inc_ref(z3, z3_solver);
    configure(session, z3_solver, solver->options->deadline,
              solver_allowance(solver, limit) / session->weight);
    errno = 0;
    Z3_solver_assert(z3, z3_solver, formula);
    Z3_lbool result = Z3_get_error_code(z3) == Z3_OK ? Z3_solver_check(z3, z3_solver) : Z3_L_UNDEF;
    if (Z3_get_error_code(z3) != Z3_OK)
        result = Z3_L_UNDEF;
    solver->options->out_of_memory |= result == Z3_L_UNDEF && errno == ENOMEM;
    if (result == Z3_L_TRUE && (session->model = Z3_solver_get_model(z3, z3_solver)))
        Z3_model_inc_ref(z3, session->model);
    solver->options->spent += SESSION_COST + session->weight * units_used(z3, z3_solver);
    Z3_solver_dec_ref(z3, z3_solver);
    Z3_tactic_dec_ref(z3, tactic);
    if (result == Z3_L_FALSE || session->model)
        return session->model ? SMT_SAT : SMT_UNSAT;
    session->reason = solver_exhausted(solver);
    if (!session->reason)
        session->reason = "Z3 gave up";
    return SMT_UNKNOWN;
}

Wide session_value(Session *session, Arena *arena, Z3_ast ast, unsigned width)
{
    Z3_ast numeral;
    Wide value;
    if (Z3_model_eval(session->z3, session->model, ast, true, &numeral) &&
        Z3_is_numeral_ast(session->z3, numeral) &&
        wide_parse(arena, str_of(Z3_get_numeral_string(session->z3, numeral)), 10, width, &value,
                   NULL))
        return value;
    return wide_zero(arena, width);
}

Z3_ast z3_connective(Z3_context z3, Term a, const Z3_ast *args)
{
    switch (a->op) {
    case TERM_CONST: return term_is_true(a) ? Z3_mk_true(z3) : Z3_mk_false(z3);
    case TERM_NOT: return Z3_mk_not(z3, args[0]);
    case TERM_AND: return Z3_mk_and(z3, 2, args);
    case TERM_OR: return Z3_mk_or(z3, 2, args);
    case TERM_XOR: return Z3_mk_xor(z3, args[0], args[1]);
    default: assert(a->op == TERM_ITE); return Z3_mk_ite(z3, args[0], args[1], args[2]);
    }
}

const char *smt_backend_version(void)
{
    return Z3_get_full_version();
}
