#include "smt/term/model.h"

#include <assert.h>

#include "smt/term/store.h"

/* A variable, or an application to constants, and its value. */
typedef struct {
    Term key, value;
} Binding;

typedef struct {
    Wide value;
    uint64_t version; /* of the model, when this was computed */
} Computed;

struct Model {
    Terms *ts;
    VEC(Binding) bindings;
    IntMap bound;    /* the id of a key to its latest value */
    IntMap computed; /* an id to a Computed */
    uint64_t version;
    TermVec stack, constants;
    VEC(Wide) args;
};

Model *model_new(Terms *ts)
{
    Model *model = ARENA_NEW(&ts->arena, Model);
    model->ts = ts;
    return model;
}

static void bind(Model *model, Term key, Term value)
{
    assert(key->width == value->width);
    Arena *arena = &model->ts->arena;
    *intmap_slot(arena, &model->bound, key->id) = (void *)value;
    VEC_PUSH(arena, &model->bindings, (Binding){key, value});
    model->version++;
}

static Term key_of(Model *model, Term leaf, const Wide *args)
{
    if (leaf->op == TERM_VAR)
        return leaf;
    model->constants.len = 0;
    for (uint32_t i = 0; i < leaf->count; i++)
        VEC_PUSH(&model->ts->arena, &model->constants, term_const(model->ts, args[i]));
    return store_intern(model->ts, leaf, model->constants.items);
}

void model_set(Model *model, Term variable, Wide value)
{
    assert(variable->op == TERM_VAR);
    bind(model, variable, term_const(model->ts, value));
}

/* Gives the function of `application` this result on these operand values, unless it has one. */
static void model_define(Model *model, Term application, const Wide *args, Wide result)
{
    const Term key = key_of(model, application, args);
    if (!intmap_get(&model->bound, key->id))
        bind(model, key, term_const(model->ts, result));
}

void model_assign(Model *model, Term leaf, Wide value)
{
    if (leaf->op == TERM_VAR) {
        model_set(model, leaf, value);
        return;
    }
    Wide *args = ARENA_ARRAY(&model->ts->arena, Wide, leaf->count);
    for (uint32_t i = 0; i < leaf->count; i++)
        args[i] = model_value(model, leaf->args[i]);
    model_define(model, leaf, args, value);
}

void model_merge(Model *model, const Model *other)
{
    VEC_EACH (const Binding, binding, &other->bindings)
        bind(model, binding->key, binding->value);
}

Term model_function(Model *model, Term application, const Term *args)
{
    Terms *ts = model->ts;
    Term result = term_zero(ts, application->width);
    VEC_EACH (const Binding, binding, &model->bindings) {
        const Term key = binding->key;
        if (key->op != TERM_APPLY || key->function != application->function)
            continue;
        Term here = term_bool(ts, true);
        for (uint32_t i = 0; i < key->count; i++)
            here = term_and(ts, here, term_eq(ts, args[i], key->args[i]));
        result = term_ite(ts, here, binding->value, result);
    }
    return result;
}

static const Wide *known_value(const Model *model, Term a)
{
    if (term_is_const(a))
        return &a->value;
    const Computed *computed = intmap_get(&model->computed, a->id);
    return computed && computed->version == model->version ? &computed->value : NULL;
}

static void compute(Model *model, Term a, const Wide *args)
{
    Arena *arena = &model->ts->arena;
    Wide value;
    model->ts->work += op_is_float(a->op) ? 10 : 2;
    if (a->op == TERM_VAR || a->op == TERM_APPLY) {
        const Term bound = intmap_get(&model->bound, key_of(model, a, args)->id);
        value = bound ? bound->value : wide_zero(arena, a->width);
    } else {
        value = term_compute(arena, a, args);
    }
    void **slot = intmap_slot(arena, &model->computed, a->id);
    if (!*slot)
        *slot = ARENA_NEW(arena, Computed);
    *(Computed *)*slot = (Computed){value, model->version};
}

Wide model_value(Model *model, Term term)
{
    Arena *arena = &model->ts->arena;
    VEC_PUSH(arena, &model->stack, term);
    while (model->stack.len) {
        const Term a = VEC_LAST(&model->stack);
        if (known_value(model, a)) {
            model->stack.len--;
            continue;
        }
        model->args.len = 0;
        for (uint32_t i = 0; i < a->count; i++) {
            const Wide *value = known_value(model, a->args[i]);
            if (value)
                VEC_PUSH(arena, &model->args, *value);
            else
                VEC_PUSH(arena, &model->stack, a->args[i]);
        }
        if (model->args.len == a->count)
            compute(model, a, model->args.items);
    }
    return *known_value(model, term);
}

bool model_holds(Model *model, Term condition)
{
    assert(condition->width == 1);
    return model_value(model, condition).word;
}
