/* From a model to a refutation: the earliest kind of fault, on inputs that are as plain as can be
 * had cheaply, checked by the interpreter. */
#include "verify/explain/model.h"
#include "verify/semantics/calls/callee.h"

/* What each further query for a better example may cost. */
enum { POLISH_BUDGET = 100000, MAX_SHRINK_TRIES = 2000 };

typedef struct {
    const Refinement *r;
    Model *model;
    Fault fault;
    SmtQuery query; /* for that fault */
    unsigned tries;
} Search;

/* The model leaves the source's choices open, so they are set to the best guess. */
static void choose_for_source(Model *model, const SmtQuery *query)
{
    for (unsigned i = 0; query->candidate_count && i < query->universal.len; i++)
        model_set(model, query->universal.items[i], model_value(model, query->candidates[i]));
}

static bool try_query(Search *s, Fault fault, Term also)
{
    const Encoder *e = s->r->e;
    SmtQuery query = refinement_query(s->r, s->r->faults[fault]);
    query.formula = term_and(e->ts, also, query.formula);
    const SmtAnswer answer = smt_solve(
        e->ts, &query, &(SmtOptions){.budget = POLISH_BUDGET, .deadline = e->smt->deadline});
    if (answer.status != SMT_SAT)
        return false;
    choose_for_source(answer.model, &query);
    *s = (Search){s->r, answer.model, fault, query, 0};
    return true;
}

static Term no_input_is_undef(const Encoder *e)
{
    Term none = term_bool(e->ts, true);
    VEC_EACH (Input *, input, &e->choices->inputs)
        if ((*input)->undef && !term_is_const((*input)->undef))
            none = term_and(e->ts, none, term_not(e->ts, (*input)->undef));
    return none;
}

/* Each unknown object is small, and starts at a round address of its own. */
static Term objects_are_tidy(const Encoder *e)
{
    enum { SPACING_BITS = 12, NUMBER_BITS = 4 };
    Terms *ts = e->ts;
    Term tidy = term_bool(ts, true);
    VEC_EACH (Scalar, bounded, &e->objects->bounded) {
        const unsigned width = bounded->bits->width;
        if (width <= SPACING_BITS + NUMBER_BITS)
            continue;
        const Term number = term_extract(ts, bounded->object, 0, NUMBER_BITS);
        const Term base = term_concat(ts, number, term_uint(ts, SPACING_BITS, 0));
        const Term size = term_apply(ts, "size", width, &bounded->object, 1);
        tidy = term_and(ts, tidy, term_eq(ts, bounded->object, term_zext(ts, number, OBJECT_BITS)));
        tidy = term_and(ts, tidy, term_eq(ts, bounded->bits, term_zext(ts, base, width)));
        tidy = term_and(ts, tidy, term_ult(ts, size, term_uint(ts, width, 256)));
    }
    return tidy;
}

static bool try_value(Search *s, Term variable, Wide value)
{
    const Wide old = model_value(s->model, variable);
    if (wide_equal(old, value))
        return true;
    if (s->tries++ > MAX_SHRINK_TRIES)
        return false;
    model_set(s->model, variable, value);
    if (model_holds(s->model, s->query.formula))
        return true;
    model_set(s->model, variable, old);
    return false;
}

static void shrink(Search *s, Term variable)
{
    static const int plain[] = {0, 1, -1, 2, -2, 3, 4};
    Arena *arena = s->r->e->arena;
    const unsigned width = variable->width;
    for (unsigned i = 0; i < COUNT_OF(plain); i++)
        if (try_value(s, variable, wide_of_signed(arena, width, plain[i])))
            return;
    if (try_value(s, variable, wide_smin(arena, width)) ||
        try_value(s, variable, wide_smax(arena, width)))
        return;
    for (unsigned bit = width; bit-- > 0 && width <= 128;) {
        const Wide others = wide_not(arena, wide_one_bit(arena, width, bit));
        try_value(s, variable, wide_and(arena, model_value(s->model, variable), others));
    }
}

static void polish(Search *s)
{
    const Encoder *e = s->r->e;
    const Term always = term_bool(e->ts, true), defined = no_input_is_undef(e);
    for (Fault fault = FAULT_UB; fault < s->fault; fault++)
        if (!term_is_false(s->r->faults[fault]) && try_query(s, fault, always))
            break;
    const bool is_defined = model_holds(s->model, defined) || try_query(s, s->fault, defined);
    const Term tidy = term_and(e->ts, objects_are_tidy(e), is_defined ? defined : always);
    if (!model_holds(s->model, tidy))
        try_query(s, s->fault, tidy);
    if (s->query.universal.len)
        return;
    const TermList variables = term_variables(e->ts, &s->query.formula, 1);
    s->tries = terms_count(e->ts) / 16;
    for (unsigned flags = 2; flags-- > 0;)
        for (unsigned i = 0; i < variables.len; i++)
            if ((variables.items[i]->width == 1) == flags)
                shrink(s, variables.items[i]);
}

static const Sink *failing_sink(const Refinement *r, Model *model, Fault fault)
{
    VEC_EACH (Sink, sink, &r->sinks) {
        const bool is_poison = model_holds(model, sink->target.poison);
        if (sink_fault(sink, is_poison) == fault && model_holds(model, sink->fails))
            return sink;
    }
    return NULL;
}

static Str reason_for(Arena *arena, Fault fault, const Sink *sink)
{
    if (!sink || !sink->call)
        return fault == FAULT_DOMAIN
                   ? STR("the calls differ in number, in order or in their attributes")
                   : str_of(fault_sentence(fault));
    const Function *callee = call_callee(sink->call->inst);
    return str_format(arena, "a call of %s%.*s %s", callee ? "@" : "a pointer",
                      STR_ARG(callee ? callee->name : STR("")),
                      sink->place.object ? "sees other memory" : "is passed another value");
}

Explanation explain_model(Arena *arena, const Refinement *r, SmtQuery query, Model *model,
                          bool in_full)
{
    Search s = {r, model, FAULT_UB, query, 0};
    choose_for_source(s.model, &s.query);
    while (s.fault < FAULT_MEMORY && !model_holds(s.model, r->faults[s.fault]))
        s.fault++;
    if (in_full) {
        s.query = refinement_query(r, r->faults[s.fault]);
        polish(&s);
    }
    const Sink *sink = failing_sink(r, s.model, s.fault);
    Explanation explanation = {s.fault, .reason = reason_for(arena, s.fault, sink)};
    const Term races = r->e->history->races;
    const bool is_race = s.fault == FAULT_MEMORY && !sink && races && model_holds(s.model, races);
    if (is_race)
        explanation.reason = STR("the target stores to a byte that the source does not, which "
                                 "another thread may be using");
    if (!in_full)
        return explanation;

    Buf text = {0};
    ShownBytes memory = {0};
    const char *why = NULL;
    const Confirmation confirmation = example_replay(r->e, s.model, &why, &memory);
    example_write(&text, r->e, s.model, sink, &memory);
    if (is_race)
        buf_printf(&text, "\nNOTE: Memory ends the same, but %s.\n", explanation.reason.ptr);
    else if (confirmation == EXAMPLE_UNCLEAR)
        buf_printf(&text, "\nNOTE: The example was not replayed: %s.\n", why);
    explanation.example = buf_finish(arena, &text);
    if (confirmation != EXAMPLE_CONTRADICTED)
        return explanation;
    return (Explanation){FAULT_NONE,
                         STR("the interpreter does not confirm the solver's "
                             "counterexample; please report this"),
                         explanation.example};
}
