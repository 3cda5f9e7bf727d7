/* Expressions that are too long to be enumerated, but that the rule suggests. A rule holds for all
 * inputs, so it holds where an input is 0 or one of its constants; and most rules fail there if
 * anywhere. The two sides at such a point are therefore likely parts of the precondition.
 *
 * The bank simplifies them, since it replaces each part by the cheapest that has its values. */
#include "learn/infer/bank.h"

/* A seed is likelier than another expression of its size. */
static const Entry *add_seed(Bank *bank, Calc model, const Entry *const *args)
{
    unsigned size = 1;
    for (unsigned i = 0; i < model.count; i++)
        size += calc_size(&args[i]->calc);
    return bank_add(bank, &model, args, size <= 3 ? size : 2 + (size + 1) / 3);
}

static const Entry *seed_step(Bank *bank, const DraftStep *step, const Entry *const *entries)
{
    const Entry *args[3] = {0};
    Calc model = {CALC_OP, step->operation.op, step->operation.pred, step->type,
                  .count = step->count};
    for (unsigned i = 0; i < step->count; i++)
        if (!(args[i] = entries[step->args[i]]) && (!i || compute_knows(model.op)))
            return NULL;
    if (model.op == OP_FREEZE || model.op == OP_EXTRACTELEMENT || model.op == OP_SHUFFLEVECTOR ||
        !args[0])
        return args[0];
    if (op_info(model.op)->form == FORM_OVERFLOW || model.op == OP_INSERTVALUE ||
        bank->draft->types[args[0]->calc.type].sorts == SORT_PTR ||
        bank->draft->types[step->type].is_nameless)
        return NULL;
    if (step->calc && step->calc->kind != CALC_VARIABLE)
        return NULL;
    if (step->calc)
        args[model.count++] = bank_add(bank, step->calc, NULL, 1);
    return add_seed(bank, model, args);
}

/* With `point` for the input `focus`, and the literal `rest` for the others. */
static void seed_point(Bank *bank, VariableSet leaves, unsigned focus, const Entry *point, int rest)
{
    const Draft *draft = bank->draft;
    const Shape *shape = draft->shapes;
    const VariableSet inputs = draft_free(draft, ROLE_INPUT);
    const Entry *entries[DRAFT_STEPS] = {0};
    for (unsigned i = 0; i < shape->step_count; i++) {
        const DraftStep *step = &shape->steps[i];
        const Calc *leaf = step->count ? NULL : calc_resolve(draft, step->calc);
        if (!leaf)
            entries[i] = seed_step(bank, step, entries);
        else if (leaf->mentions & inputs)
            entries[i] = leaf->index == focus
                             ? point
                             : bank_add(bank, calc_number(draft, step->type, rest), NULL, 1);
        else if (!(calc_mentions(draft, leaf) & ~leaves) && (draft->example || !leaf->count))
            entries[i] = bank_add(bank, leaf, NULL, leaf->count ? 2 : 1);
    }
    const Entry *sides[] = {entries[shape->pattern], entries[shape->result]};
    if (!sides[0] || !sides[1])
        return;
    const bool on_floats = draft->types[sides[0]->calc.type].sorts == SORT_FLOAT;
    add_seed(
        bank,
        (Calc){CALC_OP, on_floats ? OP_FCMP : OP_ICMP, on_floats ? PRED_FOEQ : PRED_EQ, .count = 2},
        sides);
}

static bool is_edge(const Entry *entry)
{
    const Calc *calc = &entry->calc;
    const bool is_neighbour = calc->kind == CALC_OP && (calc->op == OP_ADD || calc->op == OP_SUB ||
                                                        calc->op == OP_XOR || calc->count == 1);
    return !entry->is_value && calc->kind != CALC_WIDTH &&
           (!calc->count || (is_neighbour && calc->mentions) || calc->op == OP_SHL);
}

void bank_add_seeds(Bank *bank, VariableSet leaves)
{
    const Draft *draft = bank->draft;
    const VariableSet inputs = draft_free(draft, ROLE_INPUT);
    for (VariableSet left = inputs; left; left &= left - 1) {
        const unsigned input = __builtin_ctz(left), type = draft->variables[input].type;
        for (unsigned cost = 1; cost <= 2; cost++) {
            const Entries points = bank->levels[type][cost];
            for (unsigned i = 0; i < points.len; i++)
                for (int rest = 0; is_edge(points.items[i]) && rest >= -(inputs != (left & -left));
                     rest--)
                    seed_point(bank, leaves, input, points.items[i], rest);
        }
    }
}
