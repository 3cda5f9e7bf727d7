/* A random search for constants, predicates and flags that meet a form's conditions, and for inputs
 * on which its pattern is defined. An input that a fact depends on is then pinned to its value by
 * attributes, from which the analyses can tell any fact that is true of it. */
#include "combine/match/witness.h"

#include "interp/fold.h"
#include "interp/sample.h"
#include "ir/validate.h"
#include "rule/extent.h"
#include "rule/instance.h"

/* A variant starts at a random typing, which often has no witness, so it gives up sooner. */
enum { TRIES_PER_TYPING = 4000, TRIES_OF_A_VARIANT = 200, USUAL_WIDTH = 8 };

typedef struct {
    Str name;
    Random random;
    bool wants_usual_widths;
    Function *found;
    unsigned to_skip; /* typings */
    unsigned tries;   /* at each typing */
} Search;

/* Conditions ask for edges, and for relatives of `last`. */
static Wide random_leaf(Arena *arena, Random *random, const Type *type, Wide last, bool may_be_nan)
{
    Wide bits;
    do
        bits = random_one_in(random, 5) ? sample_near(arena, random, type, last)
                                        : sample_bits(arena, random, type);
    while (!may_be_nan && type->kind == TYPE_FLOAT && (ieee_class(type->format, bits) & CLASS_NAN));
    return bits;
}

static void choose_leaves(Search *search, Binding *binding)
{
    Arena *arena = binding->arena;
    Random *random = &search->random;
    Wide last = wide_zero(arena, 1);
    const unsigned flag_rarity = random_one_in(random, 2) ? 2 : 8;
    VEC_EACH (Expr *, it, &binding->form->exprs) {
        const Expr *expr = *it;
        Slot *slot = &binding->slots[expr->id];
        const Type *type = binding_scalar(binding, expr);
        *slot = (Slot){.flags = expr->flags};
        if (expr->kind == EXPR_FLAG && random_one_in(random, flag_rarity))
            binding->slots[expr->args[0]->id].flags |=
                expr->flags & op_info(expr->args[0]->op)->flags;
        if (expr->kind != EXPR_INPUT && expr->kind != EXPR_SYMBOL)
            continue;
        if (expr->scalar->sorts & SORT_PRED) {
            slot->pred = sample_pred(random, expr->scalar->sorts & SORT_ICMP, false);
        } else if (type->width && expr->scalar->sorts != SORT_PAIR) {
            /* No attribute can pin the sign of a NaN. */
            last = random_leaf(arena, random, type, last, expr->kind == EXPR_SYMBOL);
            slot->value =
                constant_bits(binding->module->context, binding_type(binding, expr), last);
        } else {
            slot->value = constant_zero(binding->module->context, binding_type(binding, expr));
        }
    }
}

typedef enum { TRIAL_FIRES, TRIAL_FAILS, TRIAL_ILL_TYPED } Trial;

/* Gives each instruction its value on the chosen leaves. */
static Trial run_inst(Binding *binding, const Expr *expr)
{
    Value *args[3];
    for (unsigned i = 0; i < expr->arg_count; i++) {
        const Expr *arg = expr->args[i];
        args[i] = expr_is_constant(arg) ? binding_constant(binding, arg, 1)
                                        : binding->slots[arg->id].value;
        if (!args[i])
            return arg->kind == EXPR_NUMBER ? TRIAL_ILL_TYPED : TRIAL_FAILS;
    }
    Slot *slot = &binding->slots[expr->id];
    const Op op = binding_op(binding, expr);
    Value *inst = binding_inst(binding, binding->arena, expr, binding_type(binding, expr), args);
    inst->flags = flags_completed(slot->flags) & op_info(op)->flags;
    if (op != OP_ARG && validate_inst(binding->module, inst))
        return inst->flags & ~expr->flags ? TRIAL_FAILS : TRIAL_ILL_TYPED;
    slot->value = op == OP_ARG ? args[0] : fold_inst(binding->module, inst);
    if (!slot->value)
        slot->value = constant_zero(binding->module->context, inst->type);
    return TRIAL_FIRES;
}

/* Whether the result is the root over again, on these constants. */
static bool changes_nothing(Binding *binding)
{
    const Expr *root = binding->form->pattern, *result = binding->form->result;
    bool same = result->kind == EXPR_INST && result->op == root->op &&
                result->flags == root->flags && !binding->form->keeps.len &&
                binding_pred(binding, result) == binding_pred(binding, root);
    for (unsigned i = 0; same && i < root->arg_count; i++) {
        const Expr *a = root->args[i], *b = result->args[i];
        same = a == b || (expr_is_constant(a) && expr_is_constant(b) &&
                          binding_constant(binding, a, 1) == binding_constant(binding, b, 1));
    }
    return same;
}

static Trial run_trial(Binding *binding, bool wants_defined)
{
    const Form *form = binding->form;
    VEC_EACH (Expr *, condition, &form->conditions)
        if (!((*condition)->depends & ON_FACTS) && !binding_holds(binding, *condition))
            return TRIAL_FAILS;
    VEC_EACH (Expr *, it, &form->exprs) {
        const Trial trial = (*it)->kind == EXPR_INST ? run_inst(binding, *it) : TRIAL_FIRES;
        if (trial != TRIAL_FIRES)
            return trial;
    }
    VEC_EACH (Expr *, condition, &form->conditions)
        if (!binding_holds(binding, *condition))
            return TRIAL_FAILS;
    if (changes_nothing(binding) ||
        (expr_is_constant(form->result) && !binding_constant(binding, form->result, 1)))
        return TRIAL_FAILS;
    return wants_defined && binding->slots[form->pattern->id].value->op == OP_POISON ? TRIAL_FAILS
                                                                                     : TRIAL_FIRES;
}

static void pin(Binding *binding, const Expr *expr, bool to_value, const Attrs **attrs)
{
    for (unsigned i = 0; expr->kind == EXPR_INST && i < expr->arg_count; i++)
        pin(binding, expr->args[i], to_value, attrs);
    if (expr->kind != EXPR_INPUT || (attrs[expr->id] && !to_value))
        return;
    Arena *arena = &binding->module->context->arena;
    const Value *value = binding->slots[expr->id].value;
    Attrs *pinned = ARENA_NEW(arena, Attrs);
    pinned->set = ATTR_NOUNDEF;
    if (to_value && type_is_float(value->type)) {
        pinned->nofpclass = CLASS_ALL & ~ieee_class(type_scalar(value->type)->format, value->bits);
    } else if (to_value && value->op == OP_CONST) {
        const AttrRange range = {value->bits, wide_add_small(arena, value->bits, 1)};
        pinned->range_count = 1;
        pinned->ranges = arena_copy(arena, &range, sizeof range);
    }
    attrs[expr->id] = pinned;
}

static Function *build_witness(Search *search, Binding *binding)
{
    const Form *form = binding->form;
    const Attrs **attrs = ARENA_ARRAY(binding->arena, const Attrs *, form->exprs.len);
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *fact = *it;
        if (fact->kind != EXPR_FACT || fact->asked->kind == FACT_ONE_USE)
            continue;
        for (unsigned i = 0; i < fact_arity(fact->asked); i++)
            pin(binding, fact->args[i], fact->asked->kind >= FACT_IN_PRELUDE, attrs);
    }
    return instance_pattern(binding, search->name, attrs);
}

static bool has_usual_widths(const Binding *binding)
{
    VEC_EACH (TypeVar *, it, &binding->form->vars) {
        const Type *type = binding->types[(*it)->index];
        if (extent_chooses(binding->form, *it) && type->kind == TYPE_INT &&
            type->width < USUAL_WIDTH)
            return false;
    }
    return true;
}

static bool search_typing(void *state, Binding *binding)
{
    Search *search = state;
    if (has_usual_widths(binding) != search->wants_usual_widths)
        return true;
    const bool gives_poison = binding->form->result->kind == EXPR_SPECIAL;
    Trial trial = TRIAL_FAILS;
    for (unsigned try = 0; try < search->tries && trial == TRIAL_FAILS; try++) {
        choose_leaves(search, binding);
        trial = run_trial(binding, !gives_poison);
    }
    search->found = trial == TRIAL_FIRES ? build_witness(search, binding) : NULL;
    return !search->found;
}

static bool count_typing(void *state, Binding *binding)
{
    (void)binding;
    ((Search *)state)->to_skip++;
    return true;
}

static bool search_later_typings(void *state, Binding *binding)
{
    Search *search = state;
    if (search->to_skip) {
        search->to_skip--;
        return true;
    }
    search->wants_usual_widths = has_usual_widths(binding);
    return search_typing(search, binding);
}

Function *witness_find(Module *module, const Form *form, Str name, unsigned variant)
{
    Arena scratch = {0};
    Binding binding = binding_new(module, &scratch, form);
    binding.fold = fold_inst;
    Search search = {
        name, {hash_mix(variant, hash_bytes(name))}, true, .tries = TRIES_OF_A_VARIANT};
    if (variant) {
        extent_visit(&binding, false, count_typing, &search);
        search.to_skip = random_below(&search.random, search.to_skip);
        extent_visit(&binding, false, search_later_typings, &search);
        search.wants_usual_widths = true;
    }
    search.tries = TRIES_PER_TYPING;
    if (!search.found)
        extent_visit(&binding, false, search_typing, &search);
    search.wants_usual_widths = false;
    if (!search.found)
        extent_visit(&binding, false, search_typing, &search);
    arena_release(&scratch);
    return search.found;
}
