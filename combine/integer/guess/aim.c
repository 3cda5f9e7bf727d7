#include "combine/integer/guess/aim.h"

void sampler_list(Sampler *sampler, const Subterm *term)
{
    if (term->op == OP_ARG)
        sampler->inputs[sampler->input_count++] = term;
    else if (term->op == OP_CONST)
        sampler->constants[sampler->constant_count++] = term;
    else
        sampler->targets[sampler->target_count++] = term;
}

uint64_t sampler_number(Sampler *sampler, unsigned width)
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

void sampler_aim(Sampler *sampler, const Subterm *term, uint64_t want)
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
        sampler_aim(sampler, term->args[side],
                    other ^ (uint64_t)1 << (dice >> 8) % term->args[0]->width);
    else if (pred & ORDER_EQUAL)
        sampler_aim(sampler, term->args[side], other);
    else
        sampler_aim(sampler, term->args[side],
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
        sampler_aim(sampler, amount, count = random_below(&sampler->random, term->width));
    count %= term->width;
    if (term->op == OP_LSHR || term->op == OP_ASHR)
        aim(sampler, shifted, want << count, mask << count | (term->flags ? word_mask(count) : 0));
    else if (term->op == OP_FSHR)
        aim(sampler, term->args[1], want << count, mask << count);
    else if (term->flags & FLAG_WRAP)
        sampler_aim(
            sampler, shifted,
            word_compute(term->flags & FLAG_NUW ? OP_LSHR : OP_ASHR, term->width, want, count));
    else
        aim(sampler, shifted, want >> count, mask >> count);
}

/* Only the bits under `mask` matter. */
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
        sampler_aim(sampler, term->args[0], !second);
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
                                                  : sampler_number(sampler, chosen->width);
        sampler_aim(
            sampler, chosen,
            undo(sampler, op, side, chosen->width, want & word_mask(chosen->width), beside));
    }
}
