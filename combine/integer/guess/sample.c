/* Sample inputs. Random ones would almost never make two values equal or reach a bound, so most
 * rows are then aimed: some term is picked, and the inputs are adjusted to give it a telling value.
 */
#include "combine/integer/guess/aim.h"
#include "interp/kernel.h"

/* The first rows stay random, because those tell wrong guesses soonest. */
enum { PLAIN_ROWS = 4, AIM_ROUNDS = 2, CONFIRMING_BATCHES = 4 };

/* ---- Running */

void term_run(BatchStatus *status, Subterm *term)
{
    const Subterm *inst = term->op == OP_EXTRACTVALUE ? term->args[0] : term;
    Kernel kernel = {.op = inst->op,
                     .flags = inst->flags,
                     .pred = inst->pred,
                     .width = inst->args[0]->width,
                     .result_width = term->width,
                     .result = term->column};
    if (term != inst && !term->constant)
        kernel.op = op_of_overflow(inst->op);
    for (unsigned i = 0; i < inst->arg_count; i++)
        kernel.args[i] = inst->args[i]->column;
    if (term->op == OP_FREEZE) {
        memcpy(term->column->bits, term->args[0]->column->bits, sizeof term->column->bits);
        memset(term->column->poison, 0, sizeof term->column->poison);
        return;
    }
    BatchStatus own;
    if (term->value || !op_has(term->op, TRAIT_DIVIDES)) {
        kernel_run(&kernel, status);
        return;
    }
    memset(own.ub, 0, sizeof own.ub);
    kernel_run(&kernel, &own);
    for (unsigned row = 0; row < BATCH_SIZE; row++)
        term->column->poison[row] |= own.ub[row];
}

const Column *term_evaluate(Expression *expression, Subterm *term)
{
    if (term->column)
        return term->column;
    term->column = arena_take(expression->arena, sizeof(Column));
    for (unsigned i = 0; i < term->arg_count; i++)
        term_evaluate(expression, term->args[i]);
    if (term->arg_count) {
        term_run(&expression->status, term);
        return term->column;
    }
    for (unsigned row = 0; row < BATCH_SIZE; row++) {
        term->column->bits[row] = term->constant;
        term->column->poison[row] = 0;
    }
    return term->column;
}

static void run_guess(Expression *expression, Subterm *term)
{
    if (term->value || !term->arg_count)
        return;
    for (unsigned i = 0; i < term->arg_count; i++)
        run_guess(expression, term->args[i]);
    term_run(&expression->status, term);
}

static void run_all(Expression *expression, Subterm *guess)
{
    memset(expression->status.ub, 0, sizeof expression->status.ub);
    for (unsigned i = 0; i < expression->count; i++) {
        Subterm *term = &expression->terms[i];
        if (term->arg_count)
            term_run(&expression->status, term);
        for (unsigned row = 0; (term->zeros | term->ones) && row < BATCH_SIZE; row++)
            term->column->bits[row] = (term->column->bits[row] & ~term->zeros) | term->ones;
    }
    if (guess)
        run_guess(expression, guess);
}

bool expression_is_defined(Expression *expression, unsigned row)
{
    return !(expression->status.ub[row] | expression_root(expression)->column->poison[row]);
}

/* Moves a row toward inputs on which the expression is defined. */
static void repair(Sampler *sampler)
{
    bool had_cause = false;
    for (unsigned i = 0; i < sampler->target_count; i++) {
        const Subterm *term = sampler->targets[i];
        if (op_has(term->op, TRAIT_SHIFTS) &&
            term->args[1]->column->bits[sampler->row] >= term->width) {
            sampler_aim(sampler, term->args[1], random_below(&sampler->random, term->width));
            had_cause = true;
        } else if (term->flags & FLAG_EXACT) {
            sampler_aim(sampler, term, term->column->bits[sampler->row]);
        }
    }
    for (unsigned i = 0; i < sampler->input_count && !had_cause; i++) {
        const Subterm *input = sampler->inputs[i];
        const uint64_t dice = random_next(&sampler->random);
        sampler_aim(sampler, input,
                    word_compute(dice % 4 ? OP_LSHR : OP_ASHR, input->width,
                                 dice >> 2 & word_mask(input->width), (dice >> 32) % input->width));
    }
}

/* ---- Batches */

static void list_guess(Sampler *sampler, const Subterm *term)
{
    if (term->value)
        return;
    sampler_list(sampler, term);
    for (unsigned i = 0; i < term->arg_count; i++)
        list_guess(sampler, term->args[i]);
}

static void fill_inputs(Sampler *sampler)
{
    for (unsigned i = 0; i < sampler->input_count; i++) {
        const Subterm *input = sampler->inputs[i];
        for (unsigned row = 0; row < BATCH_SIZE; row++) {
            const bool is_plain = row < PLAIN_ROWS || row % 4 == 0 || input->width <= 4;
            sampler->row = row;
            input->column->bits[row] =
                word_mask(input->width) &
                (is_plain ? random_next(&sampler->random) : sampler_number(sampler, input->width));
            input->column->poison[row] = 0;
        }
    }
}

static void aim_row(Sampler *sampler, Expression *expression, unsigned round)
{
    const unsigned row = sampler->row;
    if (round && !expression_is_defined(expression, row)) {
        repair(sampler);
    } else if (round < AIM_ROUNDS && row >= PLAIN_ROWS && row % 8 < (round ? 3 : 6)) {
        const Subterm *target =
            sampler->targets[random_below(&sampler->random, sampler->target_count)];
        if (row % 8 == 3)
            target = expression_root(expression);
        sampler_aim(sampler, target,
                    target->width == 1 ? random_next(&sampler->random)
                                       : sampler_number(sampler, target->width));
    }
}

static void draw_batch(Expression *expression, Subterm *guess, uint64_t seed)
{
    Sampler sampler;
    sampler.random = (Random){seed};
    sampler.target_count = sampler.constant_count = sampler.input_count = 0;
    for (unsigned i = 0; i < expression->count; i++) {
        Subterm *term = &expression->terms[i];
        sampler_list(&sampler, term);
        if (term->op == OP_ARG && term->column)
            memset(term->column->bits, 0, sizeof term->column->bits);
        else if (!term->arg_count)
            term_evaluate(expression, term);
        else if (!term->column)
            term->column = arena_take(expression->arena, sizeof(Column));
    }
    if (guess)
        list_guess(&sampler, guess);
    fill_inputs(&sampler);
    /* Without conditions, random inputs tell nearly as much, and a wrong guess is still caught. */
    const unsigned sharp = KIND_CONDITION | KIND_VARIABLE_SHIFT | KIND_COUNT;
    const bool aims =
        guess || ((expression->kinds & sharp) && (term_set_size(expression->dying) > 1 ||
                                                  expression_root(expression)->width == 1));
    for (unsigned round = aims ? 0 : AIM_ROUNDS; round <= AIM_ROUNDS; round++) {
        run_all(expression, guess);
        for (sampler.row = 0; sampler.row < BATCH_SIZE; sampler.row++)
            aim_row(&sampler, expression, round);
    }
    for (unsigned row = BATCH_SIZE * 3 / 4; row < BATCH_SIZE && expression->hides_poison; row++)
        sampler.inputs[random_below(&sampler.random, sampler.input_count)]->column->poison[row] = 1;
}

void expression_sample(Expression *expression)
{
    draw_batch(expression, NULL, 0);
    for (unsigned i = 0; i < expression->count; i++) {
        Column *column = expression->terms[i].column;
        for (unsigned k = 0; k < expression->failure_count && expression->terms[i].op == OP_ARG;
             k++) {
            column->bits[PLAIN_ROWS + k] = expression->failures[k].bits[i];
            column->poison[PLAIN_ROWS + k] = expression->failures[k].poison >> i & 1;
        }
    }
    run_all(expression, NULL);
}

SubtermSet expression_essential(Expression *expression)
{
    const Subterm *root = expression_root(expression);
    if (term_set_size(root->inputs) == 1)
        return 0;
    const Column results = *root->column;
    SubtermSet essential = 0;
    for (unsigned i = 0; i < expression->count; i++) {
        if (expression->terms[i].op != OP_ARG)
            continue;
        Column *kept = expression->terms[i].column, changed = *kept;
        memmove(changed.bits, changed.bits + 1, sizeof changed.bits - sizeof *changed.bits);
        expression->terms[i].column = &changed;
        run_all(expression, NULL);
        expression->terms[i].column = kept;
        for (unsigned row = 0; row < BATCH_SIZE && !(essential >> i & 1); row++)
            if (results.bits[row] != root->column->bits[row] && !results.poison[row] &&
                expression_is_defined(expression, row))
                essential |= 1U << i;
    }
    run_all(expression, NULL);
    return essential;
}

static void record_failure(Expression *expression, unsigned row)
{
    const unsigned slot = expression->failure_count++;
    expression->failures[slot].poison = 0;
    for (unsigned i = 0; i < expression->count; i++) {
        expression->failures[slot].bits[i] = expression->terms[i].column->bits[row];
        expression->failures[slot].poison |= (SubtermSet)expression->terms[i].column->poison[row]
                                             << i;
    }
}

bool expression_confirms(Expression *expression, Subterm *guess)
{
    const Column *guessed = term_evaluate(expression, guess),
                 *wanted = expression_root(expression)->column;
    for (unsigned batch = 1; batch <= CONFIRMING_BATCHES; batch++) {
        draw_batch(expression, guess, hash_mix(batch, expression->failure_count));
        run_all(expression, guess);
        for (unsigned row = 0; row < BATCH_SIZE; row++) {
            if (expression_is_defined(expression, row) &&
                (guessed->poison[row] || guessed->bits[row] != wanted->bits[row])) {
                record_failure(expression, row);
                return false;
            }
        }
    }
    return true;
}
