/* Terms in Z3's bit-vector and floating-point theories, for solving and for dumping. Only standard
 * SMT-LIB operations are used. */
#include <ctype.h>
#include <inttypes.h>

#include "smt/bits/expand.h"
#include "smt/term/float.h"
#include "smt/z3/session.h"
#include "support/file.h"

/* A term in each of the sorts that it has been wanted in. */
typedef struct {
    Z3_ast bits, truth, number;
    IeeeFormat format; /* of `number` */
} Views;

typedef struct {
    Z3_context z3;
    Arena arena;
    Cone cone;
    Views *views;
    VEC(Z3_app) defined; /* the variables that stand for the bits of floats */
    Z3_ast definitions;
} Translation;

static Z3_ast numeral(Z3_context z3, Wide value)
{
    Buf digits = {0};
    wide_print(&digits, value, false);
    Z3_ast ast = Z3_mk_numeral(z3, buf_view(&digits).ptr, Z3_mk_bv_sort(z3, value.width));
    buf_release(&digits);
    return ast;
}

static Z3_sort float_sort(Z3_context z3, IeeeFormat format)
{
    return Z3_mk_fpa_sort(z3, ieee_info(format)->exponent_bits, ieee_info(format)->precision);
}

/* Names begin with a letter and a number, so that no two are alike and none is reserved. */
static Z3_symbol symbol(Translation *t, char kind, uint32_t id, const char *label)
{
    char *name = (char *)str_format(&t->arena, "%c%u_%.40s", kind, id, label ? label : "").ptr;
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    return Z3_mk_string_symbol(t->z3, name);
}

static Z3_ast bits_of_number(Translation *t, uint32_t index)
{
    Z3_context z3 = t->z3;
    const Views *views = &t->views[index];
    const Wide nan = ieee_nan(&t->arena, views->format);
    Z3_ast bits = Z3_mk_const(z3, symbol(t, 'b', index, NULL), Z3_mk_bv_sort(z3, nan.width));
    Z3_ast same = Z3_mk_fpa_to_fp_bv(z3, bits, float_sort(z3, views->format));
    VEC_PUSH(&t->arena, &t->defined, Z3_to_app(z3, bits));
    t->definitions =
        Z3_mk_and(z3, 2, (Z3_ast[]){t->definitions, Z3_mk_eq(z3, same, views->number)});
    return Z3_mk_ite(z3, Z3_mk_fpa_is_nan(z3, views->number), numeral(z3, nan), bits);
}

static Z3_ast bit(Z3_context z3, bool value)
{
    return Z3_mk_unsigned_int(z3, value, Z3_mk_bv_sort(z3, 1));
}

static Z3_ast as_bits(Translation *t, uint32_t index)
{
    Views *views = &t->views[index];
    if (!views->bits && views->truth) {
        Z3_ast one = bit(t->z3, true);
        views->bits = Z3_mk_ite(t->z3, views->truth, one, bit(t->z3, false));
    } else if (!views->bits) {
        views->bits = bits_of_number(t, index);
    }
    return views->bits;
}

static Z3_ast as_truth(Translation *t, uint32_t index)
{
    Views *views = &t->views[index];
    if (!views->truth)
        views->truth = Z3_mk_eq(t->z3, views->bits, bit(t->z3, true));
    return views->truth;
}

static Z3_ast as_number(Translation *t, uint32_t index, IeeeFormat format)
{
    if (t->views[index].number && t->views[index].format == format)
        return t->views[index].number;
    Z3_ast bits = as_bits(t, index);
    return Z3_mk_fpa_to_fp_bv(t->z3, bits, float_sort(t->z3, format));
}

static Z3_ast rounding(Z3_context z3, IeeeRounding mode)
{
    static Z3_ast (*const modes[])(Z3_context) = {
        [ROUND_EVEN] = Z3_mk_fpa_rne, [ROUND_AWAY] = Z3_mk_fpa_rna,    [ROUND_UP] = Z3_mk_fpa_rtp,
        [ROUND_DOWN] = Z3_mk_fpa_rtn, [ROUND_TO_ZERO] = Z3_mk_fpa_rtz,
    };
    return modes[mode](z3);
}

static Z3_ast translate_number(Translation *t, const ConeNode *node)
{
    Z3_context z3 = t->z3;
    const Term a = node->term;
    Z3_ast even = rounding(z3, ROUND_EVEN), x[3] = {0};
    Z3_sort sort = float_sort(z3, a->format);
    if (a->op == TERM_FROM_INT) {
        /* Z3 mishandles very narrow integers. */
        Z3_ast wider =
            (a->mode ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, 2, as_bits(t, node->args[0]));
        return Z3_mk_fpa_to_fp_signed(z3, even, wider, sort);
    }
    for (uint32_t i = 0; i < a->count; i++)
        x[i] = as_number(t, node->args[i], a->op == TERM_FCONVERT ? a->mode : a->format);
    switch (a->op) {
    case TERM_FADD: return Z3_mk_fpa_add(z3, even, x[0], x[1]);
    case TERM_FMUL: return Z3_mk_fpa_mul(z3, even, x[0], x[1]);
    case TERM_FDIV: return Z3_mk_fpa_div(z3, even, x[0], x[1]);
    case TERM_FMA: return Z3_mk_fpa_fma(z3, even, x[0], x[1], x[2]);
    case TERM_FSQRT: return Z3_mk_fpa_sqrt(z3, even, x[0]);
    case TERM_FROUND: return Z3_mk_fpa_round_to_integral(z3, rounding(z3, a->mode), x[0]);
    default: return Z3_mk_fpa_to_fp_float(z3, even, x[0], sort);
    }
}

static Z3_ast translate_application(Translation *t, const ConeNode *node)
{
    const Term a = node->term;
    Z3_sort *sorts = ARENA_ARRAY(&t->arena, Z3_sort, a->count);
    Z3_ast *args = ARENA_ARRAY(&t->arena, Z3_ast, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        sorts[i] = Z3_mk_bv_sort(t->z3, a->args[i]->width);
        args[i] = as_bits(t, node->args[i]);
    }
    Z3_symbol name = symbol(t, 'f', a->function->id, a->function->name);
    Z3_func_decl function =
        Z3_mk_func_decl(t->z3, name, a->count, sorts, Z3_mk_bv_sort(t->z3, a->width));
    return Z3_mk_app(t->z3, function, a->count, args);
}

static Z3_ast translate_binary(Translation *t, const ConeNode *node)
{
    static Z3_ast (*const makers[])(Z3_context, Z3_ast, Z3_ast) = {
        [TERM_AND] = Z3_mk_bvand,   [TERM_OR] = Z3_mk_bvor,       [TERM_XOR] = Z3_mk_bvxor,
        [TERM_ADD] = Z3_mk_bvadd,   [TERM_SUB] = Z3_mk_bvsub,     [TERM_MUL] = Z3_mk_bvmul,
        [TERM_UDIV] = Z3_mk_bvudiv, [TERM_UREM] = Z3_mk_bvurem,   [TERM_SDIV] = Z3_mk_bvsdiv,
        [TERM_SREM] = Z3_mk_bvsrem, [TERM_SHL] = Z3_mk_bvshl,     [TERM_LSHR] = Z3_mk_bvlshr,
        [TERM_ASHR] = Z3_mk_bvashr, [TERM_EQ] = Z3_mk_eq,         [TERM_ULT] = Z3_mk_bvult,
        [TERM_SLT] = Z3_mk_bvslt,   [TERM_CONCAT] = Z3_mk_concat,
    };
    Z3_ast a = as_bits(t, node->args[0]);
    return makers[node->term->op](t->z3, a, as_bits(t, node->args[1]));
}

static Z3_ast translate_bits(Translation *t, const ConeNode *node)
{
    Z3_context z3 = t->z3;
    const Term a = node->term;
    switch (a->op) {
    case TERM_CONST: return numeral(z3, a->value);
    case TERM_VAR:
        return Z3_mk_const(z3, symbol(t, 'v', a->id, a->name), Z3_mk_bv_sort(z3, a->width));
    case TERM_APPLY: return translate_application(t, node);
    case TERM_NOT: return Z3_mk_bvnot(z3, as_bits(t, node->args[0]));
    case TERM_EXTRACT:
        return Z3_mk_extract(z3, a->low + a->width - 1, a->low, as_bits(t, node->args[0]));
    case TERM_SEXT:
        return Z3_mk_sign_ext(z3, a->width - a->args[0]->width, as_bits(t, node->args[0]));
    case TERM_ITE: {
        Z3_ast condition = as_truth(t, node->args[0]), then = as_bits(t, node->args[1]);
        return Z3_mk_ite(z3, condition, then, as_bits(t, node->args[2]));
    }
    case TERM_TO_INT: {
        Z3_ast x = as_number(t, node->args[0], a->format);
        Z3_ast wider = Z3_mk_fpa_to_sbv(z3, rounding(z3, ROUND_TO_ZERO), x, a->width + 2);
        return Z3_mk_extract(z3, a->width - 1, 0, wider);
    }
    default: return translate_binary(t, node);
    }
}

static Z3_ast translate_connective(Translation *t, const ConeNode *node)
{
    Z3_ast x[3] = {0};
    for (uint32_t i = 0; i < node->term->count; i++)
        x[i] = as_truth(t, node->args[i]);
    return z3_connective(t->z3, node->term, x);
}

static Views translate_node(Translation *t, const ConeNode *node)
{
    const Term a = node->term;
    if (a->width == 1 && (a->op == TERM_NOT || a->op == TERM_ITE || op_is_bitwise(a->op)))
        return (Views){.truth = translate_connective(t, node)};
    if (op_is_predicate(a->op))
        return (Views){.truth = translate_binary(t, node)};
    if (op_is_float(a->op) && a->op != TERM_TO_INT)
        return (Views){.number = translate_number(t, node), .format = a->format};
    return (Views){.bits = translate_bits(t, node)};
}

static Term expand(void *context, Term old, const Term *args)
{
    return term_expand(context, old->op, args);
}

/* Leaves only what translate_node knows, and TERM_TO_INT only where its operand fits. */
static Term standardize(void *context, Term old, const Term *args)
{
    Terms *ts = context;
    /* SMT-LIB lacks the first two. Z3 fails on the third, in formats with few digits. */
    if (old->op == TERM_FMOD || old->op == TERM_FLDEXP ||
        (old->op == TERM_FROUND && old->format == IEEE_BFLOAT))
        return term_map(ts, float_expand(ts, old, args), expand, ts);
    if (old->op != TERM_TO_INT)
        return term_expand(ts, old->op, args);
    const Term fits = term_float_fits_int(ts, old->format, args[0], old->width, old->mode);
    const Term saturated = float_saturated(ts, old->format, args[0], old->width, old->mode);
    return term_ite(ts, fits, term_rebuild(ts, old, args), saturated);
}

/* The formula has been standardized. */
static Z3_ast translate(Translation *t, Terms *ts, Term formula, TermList universal)
{
    TermVec roots = {0};
    VEC_PUSH(&t->arena, &roots, formula);
    for (uint32_t i = 0; i < universal.len; i++)
        VEC_PUSH(&t->arena, &roots, universal.items[i]);
    t->definitions = Z3_mk_true(t->z3);
    t->cone = cone_of(ts, &t->arena, roots.items, roots.len);
    t->views = ARENA_ARRAY(&t->arena, Views, t->cone.len);
    for (uint32_t i = 0; i < t->cone.len; i++)
        t->views[i] = translate_node(t, &t->cone.nodes[i]);
    Z3_ast body = as_truth(t, t->cone.roots[0]);
    if (t->defined.len)
        body = universal.len ? Z3_mk_implies(t->z3, t->definitions, body)
                             : Z3_mk_and(t->z3, 2, (Z3_ast[]){t->definitions, body});
    if (!universal.len)
        return body;
    for (uint32_t i = 0; i < universal.len; i++)
        VEC_PUSH(&t->arena, &t->defined, Z3_to_app(t->z3, as_bits(t, t->cone.roots[i + 1])));
    return Z3_mk_forall_const(t->z3, 1, t->defined.len, t->defined.items, 0, NULL, body);
}

static Model *read_model(Translation *t, Session *session, Terms *ts)
{
    Model *model = model_new(ts);
    for (uint32_t i = 0; i < t->cone.len; i++) {
        const Term a = t->cone.nodes[i].term;
        if (a->op == TERM_VAR || a->op == TERM_APPLY)
            model_assign(model, a, session_value(session, &t->arena, as_bits(t, i), a->width));
    }
    return model;
}

/* Roughly how many adders Z3 would make of it. */
static uint64_t circuit_size(Terms *ts, Term formula)
{
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &formula, 1);
    uint64_t size = 0;
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        const uint64_t width =
            a->count && a->args[0]->width > a->width ? a->args[0]->width : a->width;
        const bool is_square = (a->op >= TERM_MUL && a->op <= TERM_SREM) || op_is_float(a->op) ||
                               a->op == TERM_UMUL_OVERFLOW || a->op == TERM_SMUL_OVERFLOW;
        const bool is_deep = (a->op >= TERM_SHL && a->op <= TERM_ASHR) ||
                             (a->op >= TERM_POPCOUNT && a->op <= TERM_CTZ);
        size += is_square ? width * width : is_deep ? 4 * width : width / 4;
    }
    arena_release(&arena);
    return size;
}

/* Z3 does not count the building of a circuit as work, so a budget alone would not bound memory. */
static bool fits_budget(const Solver *solver, Term formula)
{
    enum { UNITS_PER_ADDER = 16 };
    const uint64_t budget = solver->options->budget;
    return !budget || circuit_size(solver->ts, formula) <= budget / UNITS_PER_ADDER;
}

SmtAnswer solve_by_z3(Solver *solver, Term formula, TermList universal, uint64_t limit)
{
    static const char *const quantifiers[] = {"simplify", "smt", NULL};
    static const char *const floats[] = {"simplify", "fpa2bv", "simplify", "qfufbv", NULL};
    static const char *const functions[] = {"qfufbv", NULL};
    static const char *const vectors[] = {"qfbv", NULL};
    const bool has_floats = formula->traits & TRAIT_FLOAT;
    const SmtRung rung = universal.len ? RUNG_QUANTIFIER : has_floats ? RUNG_FLOAT : RUNG_BITVECTOR;
    const char *const *tactics = universal.len                   ? quantifiers
                                 : has_floats                    ? floats
                                 : formula->traits & TRAIT_APPLY ? functions
                                                                 : vectors;
    const char *exhausted = solver_exhausted(solver);
    if (exhausted)
        return answer_unknown(rung, exhausted);
    if (!fits_budget(solver, formula))
        return answer_unknown(rung, "too large for the budget");
    const Term standard = term_map(solver->ts, formula, standardize, solver->ts);
    Session session;
    if (!session_open(&session, solver, terms_count(solver->ts)))
        return answer_unknown(rung, solver_exhausted(solver));
    session.weight = universal.len ? 16 : 1;
    Translation t = {.z3 = session.z3};
    Z3_ast ast = translate(&t, solver->ts, standard, universal);
    SmtAnswer answer = {.status = session_check(&session, solver, ast, tactics, limit),
                        .rung = rung};
    answer.reason = session.reason;
    if (answer.status == SMT_SAT)
        answer.model = read_model(&t, &session, solver->ts);
    arena_release(&t.arena);
    session_close(&session);
    return answer.model && !universal.len ? answer_replay(rung, answer.model, formula) : answer;
}

void smt_dump_query(Solver *solver, const SmtQuery *query, SmtStatus status)
{
    static const char *const statuses[] = {
        [SMT_UNSAT] = "unsat", [SMT_SAT] = "sat", [SMT_UNKNOWN] = "unknown"};
    SmtOptions *options = solver->options;
    const Term standard = term_map(solver->ts, query->formula, standardize, solver->ts);
    Session session;
    if (!session_open(&session, solver, terms_count(solver->ts))) {
        options->dump_failed = true;
        return;
    }
    Translation t = {.z3 = session.z3};
    Z3_ast ast = translate(&t, solver->ts, standard, query->universal);
    Z3_set_ast_print_mode(t.z3, Z3_PRINT_SMTLIB2_COMPLIANT);
    const char *text =
        Z3_benchmark_to_smtlib_string(t.z3, "peep", "ALL", statuses[status], "", 0, NULL, ast);
    char *name =
        (char *)str_format(&t.arena, "%.200s", options->dump_name ? options->dump_name : "query")
            .ptr;
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) || *c == '-' || (*c == '.' && c != name) ? *c : '_';
    const Str path = str_format(&t.arena, "%s/%s-%016" PRIx64 ".smt2", options->dump_folder, name,
                                hash_bytes(str_of(text)));
    Diag diag = {0};
    options->dump_failed |= !file_write(path.ptr, str_of(text), &diag);
    arena_release(&t.arena);
    session_close(&session);
}
