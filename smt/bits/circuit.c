/* Bit-blasting. Chains run from the low bit up, which keeps decision diagrams linear when the high
 * bits are on top. */
#include "smt/bits/circuit.h"

#include <assert.h>

static uint32_t *find_slot(const Circuit *circuit, Gate gate)
{
    const uint64_t hash = hash_mix(gate.low * 0x9e3779b1U, (uint64_t)gate.select << 32 | gate.high);
    for (uint32_t i = (uint32_t)hash;; i++) {
        uint32_t *slot = &circuit->table[i & (circuit->table_size - 1)];
        const Gate *other = &circuit->gates.items[*slot];
        if (!*slot ||
            (other->select == gate.select && other->high == gate.high && other->low == gate.low))
            return slot;
    }
}

static Wire intern(Circuit *circuit, Gate gate)
{
    if (circuit->gates.len * 2 > circuit->table_size) {
        while (circuit->gates.len * 2 > circuit->table_size)
            circuit->table_size = circuit->table_size ? 4 * circuit->table_size : 1024;
        circuit->table = ARENA_ARRAY(&circuit->arena, uint32_t, circuit->table_size);
        for (uint32_t i = 0; i < circuit->gates.len; i++)
            if (!gate_is_input(circuit->gates.items[i]))
                *find_slot(circuit, circuit->gates.items[i]) = i;
    }
    uint32_t *slot = find_slot(circuit, gate);
    if (!*slot) {
        *slot = circuit->gates.len;
        VEC_PUSH(&circuit->arena, &circuit->gates, gate);
    }
    return 2 * *slot;
}

static Wire circuit_input(Circuit *circuit)
{
    VEC_PUSH(&circuit->arena, &circuit->gates, (Gate){0});
    return 2 * (circuit->gates.len - 1);
}

static Wire intern_and(Circuit *circuit, Wire a, Wire b)
{
    if (a <= WIRE_TRUE || b <= WIRE_TRUE)
        return a == WIRE_TRUE ? b : b == WIRE_TRUE ? a : WIRE_FALSE;
    return intern(circuit, (Gate){a < b ? a : b, a < b ? b : a, WIRE_FALSE});
}

Wire circuit_ite(Circuit *circuit, Wire select, Wire high, Wire low)
{
    if (select <= WIRE_TRUE)
        return select ? high : low;
    if (high / 2 == select / 2)
        high = high == select;
    if (low / 2 == select / 2)
        low = low != select;
    if (high == low)
        return high;
    if (low <= WIRE_TRUE)
        return intern_and(circuit, select, high ^ low) ^ low;
    if (high <= WIRE_TRUE)
        return intern_and(circuit, select ^ 1, low ^ high) ^ high;
    if (high == (low ^ 1)) {
        const Wire a = select & ~1U, b = low & ~1U;
        return intern(circuit, (Gate){a < b ? a : b, (a < b ? b : a) ^ 1, a < b ? b : a}) ^
               ((select ^ low) & 1);
    }
    const Wire first = select & 1 ? low : high, second = select & 1 ? high : low, flip = second & 1;
    return intern(circuit, (Gate){select & ~1U, first ^ flip, second ^ flip}) ^ flip;
}

/* Adds `a` and `b`, inverted if `subtract`, into `out`, which may be `a` or NULL. Gives the carry.
 */
static Wire add(Circuit *circuit, Wire *out, const Wire *a, const Wire *b, unsigned width,
                bool subtract)
{
    Wire carry = subtract;
    for (unsigned i = 0; i < width; i++) {
        const Wire x = a[i], y = b[i] ^ subtract, differ = circuit_xor(circuit, x, y);
        if (out)
            out[i] = circuit_xor(circuit, differ, carry);
        carry = circuit_ite(circuit, differ, carry, x < y ? x : y);
    }
    return carry;
}

static Wire *new_wires(Circuit *circuit, unsigned count)
{
    return ARENA_ARRAY(&circuit->arena, Wire, count);
}

/* A run of ones in a constant multiplier costs one subtraction and one addition. */
static void scale(Circuit *circuit, Wire *out, const Wire *a, const Wire *c, unsigned width)
{
    for (unsigned i = 0, carry = 0; i < width; i++) {
        if (c[i] == carry)
            continue;
        carry = i + 1 < width && c[i + 1];
        add(circuit, out + i, out + i, a, width - i, carry);
    }
}

static void multiply(Circuit *circuit, Wire *out, const Wire *a, const Wire *b, unsigned width)
{
    Wire *row = new_wires(circuit, width);
    for (unsigned i = 0; i < width; i++) {
        for (unsigned k = 0; k < width - i; k++)
            row[k] = circuit_and(circuit, a[k], b[i]);
        add(circuit, out + i, out + i, row, width - i, false);
    }
}

/* Long division. The remainder so far is no wider than the digits brought down, or the divisor. */
static void divide(Circuit *circuit, Wire *quotient, Wire *remainder, const Wire *a, const Wire *b,
                   unsigned width, bool nonzero)
{
    Wire *difference = new_wires(circuit, width), *above = new_wires(circuit, width + 1);
    unsigned size = width;
    while (nonzero && b[size - 1] == WIRE_FALSE)
        size--;
    for (unsigned i = width; i-- > 0;)
        above[i] = circuit_or(circuit, above[i + 1], b[i]);
    memcpy(remainder, a, width * sizeof *a);
    for (unsigned i = width; i-- > 0;) {
        const unsigned span = width - i <= size ? width - i : size + 1;
        const Wire enough = add(circuit, difference, remainder + i, b, span, true);
        quotient[i] = circuit_and(circuit, enough, above[span] ^ 1);
        for (unsigned k = 0; k < span; k++)
            remainder[i + k] =
                k == size ? WIRE_FALSE
                          : circuit_ite(circuit, quotient[i], difference[k], remainder[i + k]);
    }
}

static void shift(Circuit *circuit, TermOp op, Wire *out, const Wire *a, const Wire *b,
                  unsigned width)
{
    const Wire fill = op == TERM_ASHR ? a[width - 1] : WIRE_FALSE;
    Wire too_far = WIRE_FALSE;
    memcpy(out, a, width * sizeof *a);
    for (unsigned bit = 0; bit < width; bit++) {
        if (bit >= 31 || 1U << bit >= width) {
            too_far = circuit_or(circuit, too_far, b[bit]);
            continue;
        }
        for (unsigned k = 0, step = 1U << bit; k < width; k++) {
            const unsigned to = op == TERM_SHL ? width - 1 - k : k;
            const Wire moved =
                k + step >= width ? fill : out[op == TERM_SHL ? to - step : to + step];
            out[to] = circuit_ite(circuit, b[bit], moved, out[to]);
        }
    }
    for (unsigned k = 0; k < width; k++)
        out[k] = circuit_ite(circuit, too_far, fill, out[k]);
}

static void count_zeros(Circuit *circuit, bool leading, Wire *out, const Wire *a, unsigned width)
{
    const unsigned digits = 32 - (unsigned)__builtin_clz(width);
    for (unsigned k = 0; k < digits; k++)
        out[k] = width >> k & 1;
    Wire none = WIRE_TRUE;
    for (unsigned i = 0; i < width; i++) {
        const Wire decides = leading ? a[i] : circuit_and(circuit, none, a[i]);
        for (unsigned k = 0; k < digits; k++)
            out[k] = circuit_ite(circuit, decides, (leading ? width - 1 - i : i) >> k & 1, out[k]);
        if (!leading)
            none = circuit_and(circuit, none, a[i] ^ 1);
    }
}

static Wire compare(Circuit *circuit, TermOp op, const Wire *a, const Wire *b, unsigned width)
{
    if (op == TERM_EQ) {
        Wire same = WIRE_TRUE;
        for (unsigned i = 0; i < width; i++)
            same = circuit_and(circuit, same, circuit_xor(circuit, a[i], b[i]) ^ 1);
        return same;
    }
    const bool subtract = op != TERM_UADD_OVERFLOW && op != TERM_SADD_OVERFLOW;
    if (op == TERM_ULT || op == TERM_UADD_OVERFLOW)
        return add(circuit, NULL, a, b, width, subtract) ^ subtract;
    const Wire carry = add(circuit, NULL, a, b, width - 1, subtract), sign = a[width - 1];
    const Wire differ = circuit_xor(circuit, sign, b[width - 1] ^ subtract);
    if (op == TERM_SLT)
        return circuit_ite(circuit, differ, carry ^ 1, sign);
    return circuit_and(circuit, differ ^ 1, circuit_xor(circuit, sign, carry));
}

static Wire bit_of(Circuit *circuit, Term term, const Wire *const args[3], unsigned i)
{
    const Wire *a = args[0], *b = args[1];
    switch (term->op) {
    case TERM_CONST: return wide_bit(term->value, i);
    case TERM_VAR: return circuit_input(circuit);
    case TERM_NOT: return a[i] ^ 1;
    case TERM_AND: return circuit_and(circuit, a[i], b[i]);
    case TERM_OR: return circuit_or(circuit, a[i], b[i]);
    case TERM_XOR: return circuit_xor(circuit, a[i], b[i]);
    case TERM_ITE: return circuit_ite(circuit, a[0], b[i], args[2][i]);
    case TERM_EXTRACT: return a[term->low + i];
    case TERM_CONCAT: return i < term->args[1]->width ? b[i] : a[i - term->args[1]->width];
    default:
        assert(term->op == TERM_SEXT);
        return a[i < term->args[0]->width ? i : term->args[0]->width - 1];
    }
}

static Wire *blast(Circuit *circuit, const ConeNode *node)
{
    const Term term = node->term;
    const TermOp op = term->op;
    const unsigned width = term->width;
    Wire *out = new_wires(circuit, width);
    const Wire *args[3] = {out, out, out};
    assert(op != TERM_APPLY && op != TERM_UMUL_OVERFLOW && op != TERM_SMUL_OVERFLOW);
    for (uint32_t i = 0; i < term->count; i++)
        args[i] = circuit->bits[node->args[i]];
    if (op == TERM_ADD || op == TERM_SUB) {
        add(circuit, out, args[0], args[1], width, op == TERM_SUB);
    } else if (op == TERM_MUL) {
        (term_is_const(term->args[1]) ? scale : multiply)(circuit, out, args[0], args[1], width);
    } else if (op == TERM_UDIV || op == TERM_UREM) {
        Wire *other = new_wires(circuit, width);
        divide(circuit, op == TERM_UDIV ? out : other, op == TERM_UDIV ? other : out, args[0],
               args[1], width, term_is_const(term->args[1]) && !is_zero(term->args[1]));
    } else if (op_is_shift(op)) {
        shift(circuit, op, out, args[0], args[1], width);
    } else if (op == TERM_CLZ || op == TERM_CTZ) {
        count_zeros(circuit, op == TERM_CLZ, out, args[0], width);
    } else if (op_is_predicate(op)) {
        out[0] = compare(circuit, op, args[0], args[1], term->args[0]->width);
    } else {
        for (unsigned i = 0; i < width; i++)
            out[i] = bit_of(circuit, term, args, i);
    }
    return out;
}

bool circuit_build(Circuit *circuit, Terms *ts, const Term *roots, unsigned count,
                   uint64_t max_gates)
{
    enum { USUAL_GATES = 512, MOST_GATES = 1 << 22 };
    *circuit = (Circuit){0};
    circuit->gates.items = arena_take(&circuit->arena, USUAL_GATES * sizeof(Gate));
    circuit->gates.cap = USUAL_GATES;
    circuit_input(circuit);
    circuit->cone = cone_of(ts, &circuit->arena, roots, count);
    circuit->bits = ARENA_ARRAY(&circuit->arena, Wire *, circuit->cone.len);
    for (uint32_t i = 0; i < circuit->cone.len; i++) {
        const Term a = circuit->cone.nodes[i].term;
        const bool quadratic = term_own_traits(a) & TRAIT_PRODUCT || a->width > 1024;
        const uint64_t gates = circuit->gates.len + (quadratic ? (uint64_t)a->width * a->width : 0);
        if (gates > max_gates || gates > MOST_GATES)
            return false;
        circuit->bits[i] = blast(circuit, &circuit->cone.nodes[i]);
    }
    return true;
}

Model *circuit_model(const Circuit *circuit, Terms *ts, const bool *values)
{
    Model *model = model_new(ts);
    for (uint32_t i = 0; i < circuit->cone.len; i++) {
        const Term a = circuit->cone.nodes[i].term;
        if (a->op != TERM_VAR)
            continue;
        uint64_t *words = ARENA_ARRAY(&ts->arena, uint64_t, wide_word_count(a->width));
        for (unsigned k = 0; k < a->width; k++)
            words[k / 64] |= (uint64_t)values[circuit->bits[i][k] / 2] << k % 64;
        model_set(model, a, wide_of_words(&ts->arena, a->width, words, wide_word_count(a->width)));
    }
    return model;
}
