/* Choosing constants for tests, by running the rule as a draft. An input that a fact is about gets
 * the widest aligned range within which the fact holds, since any analysis can read that. */
#include "combine/match/witness.h"
#include "learn/infer/trial.h"
#include "learn/llvm/cases.h"

enum { DRAWS = 60000, CANDIDATES = 60, NO_CONDITION = DRAFT_CLAUSES, MOST_FORMS = 16 };

typedef struct {
    Module *module;
    Context *context;
    Draft draft;
    const Form *form;
    Random random;
} Chooser;

/* Whether every condition holds but `broken`, which does not. */
static bool meets(const Chooser *chooser, const Draft *bare, Row *row, unsigned broken)
{
    const Shape *shape = &chooser->draft.shapes[row->shape];
    for (unsigned asks = 0; asks <= 1; asks++) {
        for (unsigned i = 0; i < shape->condition_count; i++)
            if (shape->conditions[i]->asks == asks &&
                calc_holds(bare, shape->conditions[i], row) == (i == broken))
                return false;
        if (!asks && trial_point(bare, row) == TRIAL_IDLE)
            return false;
    }
    return true;
}

static void draw(Chooser *chooser, Row *row, unsigned draws)
{
    static const uint8_t widths[] = {8, 8, 8, 16, 16, 32, 64, 4};
    const Draft *draft = &chooser->draft;
    for (unsigned type = 0; type < draft->type_count; type++) {
        const DraftType *it = &draft->types[type];
        const unsigned choices = COUNT_OF(widths) - (draws < DRAWS / 2);
        row->types[type] =
            it->is_fixed              ? scalar_of(it->type)
            : it->sorts == SORT_FLOAT ? (draws % 4 || type % 2 ? (Scalar){32, IEEE_FLOAT + 1}
                                                               : (Scalar){64, IEEE_DOUBLE + 1})
            : it->like                ? (Scalar){row->types[it->like].width, 0}
                       : (Scalar){widths[random_below(&chooser->random, choices)], 0};
    }
    for (unsigned i = 0; i < draft->variable_count; i++)
        row_vary(draft, row, i, &chooser->random);
    row->poison = 0;
}

/* Lower is better: narrow, with no dull instruction, and wrong without the condition it breaks. */
static unsigned oddness_of(Chooser *chooser, const Draft *bare, const Row *row, unsigned broken)
{
    Row tried = *row;
    const Trial trial =
        trial_instance(broken == NO_CONDITION ? &chooser->draft : bare, &tried, &chooser->random);
    unsigned oddness =
        trial == TRIAL_FAILS ? 0 : 1000 * (1 + (trial == TRIAL_HOLDS ? tried.dullness : 9U));
    for (unsigned type = 0; type < bare->type_count; type++)
        oddness += row->types[type].width < 8 && !bare->types[type].is_fixed
                       ? 100
                       : row->types[type].width;
    for (unsigned i = 0; i < bare->variable_count; i++)
        oddness += bare->variables[i].role == ROLE_FLAG && row->values[i];
    return oddness;
}

static bool find_row(Chooser *chooser, const Draft *bare, Row *best, unsigned broken)
{
    unsigned least = UINT32_MAX;
    for (unsigned draws = 0, found = 0; draws < DRAWS && found < CANDIDATES; draws++) {
        Row row = {.shape = best->shape};
        draw(chooser, &row, draws);
        if (!trial_suits(bare, &row) || !meets(chooser, bare, &row, broken))
            continue;
        const unsigned oddness = oddness_of(chooser, bare, &row, broken);
        *best = oddness < least ? row : *best;
        least = oddness < least ? oddness : least;
        found++;
    }
    return least != UINT32_MAX;
}

/* ---- From a row to a function */

/* Whether the conditions stay as they are when these low bits of each input vary. */
static bool is_steady(Chooser *chooser, const Draft *bare, const Row *row, const unsigned *loose,
                      unsigned broken)
{
    const Shape *shape = &chooser->draft.shapes[row->shape];
    for (unsigned try = 0; try < 256; try++) {
        Row near = *row;
        for (unsigned i = 0; i < bare->variable_count; i++) {
            const unsigned pick = random_below(&chooser->random, 4);
            const Bits bits = pick == 0 ? 0 : pick == 1 ? ~(Bits)0 : random_next(&chooser->random);
            near.values[i] = (row->values[i] & ~bits_mask(loose[i])) | (bits & bits_mask(loose[i]));
        }
        trial_point(bare, &near);
        for (unsigned i = 0; i < shape->condition_count; i++)
            if (i != broken && !calc_holds(bare, shape->conditions[i], &near))
                return false;
    }
    return true;
}

static bool asks_defined(const Form *form, Str name)
{
    VEC_EACH (Expr *, it, &form->exprs)
        if ((*it)->kind == EXPR_FACT && (*it)->asked->kind < FACT_ONE_USE &&
            str_equal((*it)->args[0]->text, name))
            return true;
    return false;
}

static const Attrs *attrs_for(Chooser *chooser, const Draft *bare, const Row *row, unsigned *loose,
                              unsigned input, unsigned broken)
{
    Arena *arena = &chooser->context->arena;
    const Scalar type = row->types[bare->variables[input].type];
    Attrs attrs = {.set =
                       asks_defined(chooser->form, bare->variables[input].name) ? ATTR_NOUNDEF : 0};
    for (loose[input] = type.width; loose[input] && !is_steady(chooser, bare, row, loose, broken);)
        loose[input]--;
    if (loose[input] < type.width && type.format) {
        attrs.nofpclass = CLASS_ALL & ~real_class(type, row->values[input]);
    } else if (loose[input] < type.width) {
        const Bits low = row->values[input] & ~bits_mask(loose[input]);
        const AttrRange range = {
            bits_to_wide(arena, low, type.width),
            bits_to_wide(arena, low + bits_mask(loose[input]) + 1, type.width)};
        attrs.range_count = 1;
        attrs.ranges = arena_copy(arena, &range, sizeof range);
    }
    return attrs.set || loose[input] < type.width ? arena_copy(arena, &attrs, sizeof attrs) : NULL;
}

static Value *build_step(Chooser *chooser, Block *block, const Row *row, unsigned index,
                         Value **values)
{
    const Draft *draft = &chooser->draft;
    const Shape *shape = &draft->shapes[row->shape];
    const DraftStep *step = &shape->steps[index];
    const Type *type = scalar_type(chooser->context, row->types[step->type]);
    Bits bits = step->operation.pred;
    if (step->calc && !calc_evaluate(draft, step->calc, row, &bits))
        return constant_poison(chooser->context, type);
    if (!step->count)
        return constant_bits(chooser->context, type, bits_to_wide(draft->arena, bits, type->width));
    Value *args[3] = {0};
    for (unsigned i = 0; i < step->count; i++)
        args[i] = values[step->args[i]];
    if (op_info(step->operation.op)->form == FORM_OVERFLOW)
        type = type_with_overflow(chooser->context, type);
    Value *inst = build(block, step->operation.op, type, step->count, args);
    inst->pred = (Pred)bits;
    inst->flags = step->operation.flags;
    for (const DraftKeep *keep = shape->keeps; keep < shape->keeps + shape->keep_count; keep++)
        inst->flags |=
            keep->step == index && calc_holds(draft, keep->condition, row) ? keep->flag : 0;
    return inst;
}

static Function *build_case(Chooser *chooser, const Draft *bare, const Row *row, unsigned broken)
{
    const Shape *shape = &bare->shapes[row->shape];
    Context *context = chooser->context;
    Function *function =
        function_new(chooser->module, &context->arena, STR(""), type_void(context));
    Block *block = function_add_block(function, STR(""));
    Value *values[DRAFT_STEPS] = {0};
    unsigned loose[DRAFT_VARIABLES] = {0};
    for (unsigned i = 0; i <= shape->pattern; i++) {
        const DraftStep *step = &shape->steps[i];
        if (step->count || !(step->calc->mentions & draft_free(bare, ROLE_INPUT))) {
            values[i] = build_step(chooser, block, row, i, values);
            continue;
        }
        const Str name = bare->variables[step->calc->index].name;
        values[i] = function_add_arg(function, scalar_type(context, row->types[step->type]), name);
        values[i]->attrs = attrs_for(chooser, bare, row, loose, step->calc->index, broken);
    }
    build_return(block, ARGS(values[shape->pattern]));
    return function;
}

Cases cases_of_rule(Module *module, const Rule *rule)
{
    Arena *arena = &module->context->arena;
    const Forms *forms = rule_forms(rule);
    Chooser chooser = {module, module->context, draft_from_rule(arena, module->context, rule),
                       .random = {1}};
    for (unsigned type = 0; type < chooser.draft.type_count; type++)
        chooser.draft.can_run &= chooser.draft.types[type].sorts != SORT_PTR;
    Draft bare = draft_copy(&chooser.draft);
    for (unsigned i = 0; i < bare.shape_count; i++)
        bare.shapes[i].condition_count = 0;
    Cases cases = {0};
    unsigned first = 0;
    for (unsigned i = 0; i < forms->len; i += 1 + forms->len / MOST_FORMS) {
        Row row = {.shape = i};
        chooser.form = forms->items[i];
        Function *function = bare.can_run && find_row(&chooser, &bare, &row, NO_CONDITION)
                                 ? build_case(&chooser, &bare, &row, NO_CONDITION)
                                 : witness_find(module, chooser.form, STR("case"), 0);
        first = cases.len ? first : i;
        const Str name = cases.len ? str_format(arena, "form%u", i + 1) : STR("basic");
        if (function)
            VEC_PUSH(arena, &cases, (Case){name, chooser.form->choices, function, .fires = true});
    }
    if (!cases.len)
        return cases;
    cases_add_variants(module, chooser.form = forms->items[first], &cases);
    for (unsigned i = 0; bare.can_run && i < chooser.draft.shapes[first].condition_count; i++) {
        Row row = {.shape = first};
        if (!find_row(&chooser, &bare, &row, i))
            continue;
        const Case negative = {str_format(arena, "negative_condition%u", i + 1),
                               STR("one condition is false"), build_case(&chooser, &bare, &row, i),
                               .fires = false};
        VEC_PUSH(arena, &cases, negative);
    }
    return cases;
}
