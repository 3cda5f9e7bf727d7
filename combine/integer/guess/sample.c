/* Sample inputs. Random ones would almost never make two values equal or reach a bound, so most
 * rows are then aimed: some term is picked, and the inputs are adjusted to give it a telling value.
 */
#include "combine/integer/guess/guess.h"
#include "interp/kernel.h"

/* The first rows stay random, because those tell wrong guesses soonest. */
enum { PLAIN_ROWS = 4, AIM_ROUNDS = 2, CONFIRMING_BATCHES = 4, MAX_TARGETS = 2 * MAX_TERMS };

typedef struct {
    Expression *expression;
    Random random;
    const Subterm *targets[MAX_TARGETS], *constants[MAX_TARGETS], *inputs[MAX_TERMS];
    unsigned target_count, constant_count, input_count;
    unsigned row;
} Sampler;

/* ---- Running */

static void run_term(Expression *expression, Subterm *term)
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
        kernel_run(&kernel, &expression->status);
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
        run_term(expression, term);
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
    run_term(expression, term);
}

static void run_all(Expression *expression, Subterm *guess)
{
    memset(expression->status.ub, 0, sizeof expression->status.ub);
    for (unsigned i = 0; i < expression->count; i++) {
        Subterm *term = &expression->terms[i];
        if (term->arg_count)
            run_term(expression, term);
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

/* ---- Picking numbers */

static uint64_t telling_number(Sampler *sampler, unsigned width)
{
    const uint64_t dice = random_next(&sampler->random), pick = dice >> 32;
    const uint64_t nudge = dice & 0x100   ? 0
                           : dice & 0x200 ? 1
                                          : UINT64_MAX,
                   flip = dice & 0x400 ? UINT64_MAX : 0;
    const unsigned bit = (unsigned)((pick * width) >> 32);
    switch (dice % 8) {
    case 0: return nudge;
    case 1: return word_sign(width) + nudge;
    case 2: return (((uint64_t)1 << bit) + nudge) ^ flip;
    case 3: return dice & 0x800 ? bit : (random_next(&sampler->random) & word_mask(bit)) ^ flip;
    case 4:
        return sampler->inputs[(pick * sampler->input_count) >> 32]->column->bits[sampler->row] +
               nudge;
    case 5:
        if (sampler->constant_count)
            return sampler->constants[(pick * sampler->constant_count) >> 32]->constant + nudge;
        return nudge;
    default: return random_next(&sampler->random);
    }
}

/* ---- Aiming */

static void aim(Sampler *sampler, const Subterm *term, uint64_t want, uint64_t mask);

static void aim_exactly(Sampler *sampler, const Subterm *term, uint64_t want)
{
    aim(sampler, term, want, UINT64_MAX);
}

static void aim_compare(Sampler *sampler, const Subterm *term, unsigned side, bool truth)
{
    const Pred asked = truth ? term->pred : pred_inverse(term->pred),
               pred = side ? pred_swapped(asked) : asked;
    const uint64_t other = term->args[!side]->column->bits[sampler->row];
    const uint64_t dice = random_next(&sampler->random);
    if (pred == PRED_NE && (dice & 1))
        aim_exactly(sampler, term->args[side],
                    other ^ (uint64_t)1 << (dice >> 8) % term->args[0]->width);
    else if (pred & ORDER_EQUAL)
        aim_exactly(sampler, term->args[side], other);
    else
        aim_exactly(sampler, term->args[side],
                    (pred == PRED_NE ? dice & 2 : pred & ORDER_LESS) ? other - 1 : other + 1);
}

/* The operand of `op` that gives `want` beside `other`, or comes near it. */
static uint64_t undo(Sampler *sampler, Op op, unsigned side, unsigned width, uint64_t want,
                     uint64_t other)
{
    const uint64_t dice = random_next(&sampler->random);
    const unsigned zeros = other ? __builtin_ctzll(other) : 0;
    switch (op) {
    case OP_ADD:
    case OP_UADD_SAT:
    case OP_SADD_SAT: return want - other;
    case OP_SUB:
    case OP_USUB_SAT:
    case OP_SSUB_SAT: return side ? other - want : want + other;
    case OP_XOR: return want ^ other;
    case OP_MUL:
        if (dice & 1)
            return word_compute(dice & 2 ? OP_UDIV : OP_SDIV, width, want, other) + (dice >> 2 & 1);
        return (want >> zeros) * (uint64_t)bits_odd_inverse(other >> zeros | 1);
    case OP_UDIV:
    case OP_SDIV:
        return side ? word_compute(op, width, other, want)
                    : want * other + (dice & 1 ? other - 1 : 0);
    case OP_UREM:
    case OP_SREM: return side ? want + 1 : want + other * (dice % 4);
    case OP_ABS: return dice & 1 ? want : -want;
    case OP_CTPOP: return want > width ? dice : word_mask(want) << dice % (width - want + 1) % 64;
    case OP_CTLZ: return want >= width ? 0 : ((dice | word_sign(width)) & word_mask(width)) >> want;
    case OP_CTTZ: return want >= width ? 0 : (dice | 1) << want;
    case OP_BSWAP: return (uint64_t)bits_reverse(want, width, 8);
    case OP_BITREVERSE: return (uint64_t)bits_reverse(want, width, 1);
    default: return want;
    }
}

static void aim_shift(Sampler *sampler, const Subterm *term, uint64_t want, uint64_t mask)
{
    const Subterm *shifted = term->args[0], *amount = term->args[term->arg_count - 1];
    uint64_t count = amount->column->bits[sampler->row];
    if (amount->op != OP_CONST && (count >= term->width || shifted->op == OP_CONST))
        aim_exactly(sampler, amount, count = random_below(&sampler->random, term->width));
    count %= term->width;
    if (term->op == OP_LSHR || term->op == OP_ASHR)
        aim(sampler, shifted, want << count, mask << count | (term->flags ? word_mask(count) : 0));
    else if (term->op == OP_FSHR)
        aim(sampler, term->args[1], want << count, mask << count);
    else if (term->flags & FLAG_WRAP)
        aim_exactly(
            sampler, shifted,
            word_compute(term->flags & FLAG_NUW ? OP_LSHR : OP_ASHR, term->width, want, count));
    else
        aim(sampler, shifted, want >> count, mask >> count);
}

/* Adjusts the inputs toward giving `term` the bits of `want` under `mask`. It often fails. */
static void aim(Sampler *sampler, const Subterm *term, uint64_t want, uint64_t mask)
{
    mask &= word_mask(term->width);
    want &= word_mask(term->width);
    if (term->op == OP_ARG) {
        uint64_t *bits = &term->column->bits[sampler->row];
        *bits ^= (*bits ^ want) & mask;
    }
    if (!term->arg_count || !mask)
        return;
    const bool is_checked = term->op == OP_EXTRACTVALUE;
    const Subterm *inst = is_checked ? term->args[0] : term;
    const Op op = op_info(inst->op)->form == FORM_OVERFLOW ? op_of_overflow(inst->op) : inst->op;
    const bool coin = random_next(&sampler->random) & 1;
    const unsigned side = inst->arg_count > 1 && inst->args[1]->op != OP_CONST &&
                          (coin || inst->args[0]->op == OP_CONST);
    const Subterm *chosen = inst->args[side], *other = inst->args[inst->arg_count > 1 && !side];
    const uint64_t beside = other->column->bits[sampler->row];
    if (op == OP_ICMP) {
        aim_compare(sampler, term, side, want);
    } else if (op == OP_SELECT) {
        const Subterm *arm = term->args[1 + coin];
        const bool second = coin != (arm->op == OP_CONST && ((arm->constant ^ want) & mask));
        aim(sampler, term->args[1 + second], want, mask);
        aim_exactly(sampler, term->args[0], !second);
    } else if (op == OP_AND || op == OP_OR) {
        const uint64_t forced = op == OP_AND ? want : ~want;
        aim(sampler, other, want, mask & forced);
        aim(sampler, chosen, want, mask & (forced | (op == OP_AND ? beside : ~beside)));
    } else if (op_has(op, TRAIT_SHIFTS) || term->arg_count == 3) {
        aim_shift(sampler, term, want, mask);
    } else if (op_has(op, TRAIT_CAST) || op == OP_XOR) {
        aim(sampler, chosen, op == OP_XOR ? want ^ beside : want, mask);
    } else {
        if (term->width != chosen->width)
            want = op == OP_UCMP || op == OP_SCMP ? beside + want
                                                  : telling_number(sampler, chosen->width);
        aim_exactly(
            sampler, chosen,
            undo(sampler, op, side, chosen->width, want & word_mask(chosen->width), beside));
    }
}

/* Moves a row toward inputs on which the expression is defined. */
static void repair(Sampler *sampler)
{
    bool had_cause = false;
    for (unsigned i = 0; i < sampler->target_count; i++) {
        const Subterm *term = sampler->targets[i];
        if (op_has(term->op, TRAIT_SHIFTS) &&
            term->args[1]->column->bits[sampler->row] >= term->width) {
            aim_exactly(sampler, term->args[1], random_below(&sampler->random, term->width));
            had_cause = true;
        } else if (term->flags & FLAG_EXACT) {
            aim_exactly(sampler, term, term->column->bits[sampler->row]);
        }
    }
    for (unsigned i = 0; i < sampler->input_count && !had_cause; i++) {
        const Subterm *input = sampler->inputs[i];
        const uint64_t dice = random_next(&sampler->random);
        aim_exactly(sampler, input,
                    word_compute(dice % 4 ? OP_LSHR : OP_ASHR, input->width,
                                 dice >> 2 & word_mask(input->width), (dice >> 32) % input->width));
    }
}

/* ---- Batches */

static void list_term(Sampler *sampler, const Subterm *term)
{
    if (term->op == OP_ARG)
        sampler->inputs[sampler->input_count++] = term;
    else if (term->op == OP_CONST)
        sampler->constants[sampler->constant_count++] = term;
    else
        sampler->targets[sampler->target_count++] = term;
}

static void list_guess(Sampler *sampler, const Subterm *term)
{
    if (term->value)
        return;
    list_term(sampler, term);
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
                (is_plain ? random_next(&sampler->random) : telling_number(sampler, input->width));
            input->column->poison[row] = 0;
        }
    }
}

static void aim_row(Sampler *sampler, unsigned round)
{
    const unsigned row = sampler->row;
    if (round && !expression_is_defined(sampler->expression, row)) {
        repair(sampler);
    } else if (round < AIM_ROUNDS && row >= PLAIN_ROWS && row % 8 < (round ? 3 : 6)) {
        const Subterm *target =
            sampler->targets[random_below(&sampler->random, sampler->target_count)];
        if (row % 8 == 3)
            target = expression_root(sampler->expression);
        aim_exactly(sampler, target,
                    target->width == 1 ? random_next(&sampler->random)
                                       : telling_number(sampler, target->width));
    }
}

static void draw_batch(Expression *expression, Subterm *guess, uint64_t seed)
{
    Sampler sampler;
    sampler.expression = expression;
    sampler.random = (Random){seed};
    sampler.target_count = sampler.constant_count = sampler.input_count = 0;
    for (unsigned i = 0; i < expression->count; i++) {
        Subterm *term = &expression->terms[i];
        list_term(&sampler, term);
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
            aim_row(&sampler, round);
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
