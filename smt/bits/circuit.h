/* A formula as a graph of one-bit multiplexers, in which equal gates are one gate. */
#ifndef SMT_BITS_CIRCUIT_H
#define SMT_BITS_CIRCUIT_H

#include "smt/term/cone.h"
#include "smt/term/model.h"

/* Twice the number of a gate, plus one if its value is inverted. Gate 0 is false. */
typedef uint32_t Wire;
enum { WIRE_FALSE, WIRE_TRUE };

/* `select ? high : low`, from earlier gates. An input is all zero. */
typedef struct {
    Wire select, high, low;
} Gate;

typedef struct {
    Arena arena;
    VEC(Gate) gates;
    uint32_t *table; /* of gates, by open addressing */
    uint32_t table_size;
    Cone cone;
    Wire **bits; /* of each term of the cone, the lowest first */
} Circuit;

Wire circuit_ite(Circuit *circuit, Wire select, Wire high, Wire low);

static inline Wire circuit_and(Circuit *circuit, Wire a, Wire b)
{
    return circuit_ite(circuit, a, b, WIRE_FALSE);
}

static inline Wire circuit_or(Circuit *circuit, Wire a, Wire b)
{
    return circuit_ite(circuit, a, WIRE_TRUE, b);
}

static inline Wire circuit_xor(Circuit *circuit, Wire a, Wire b)
{
    return circuit_ite(circuit, a, b ^ 1, b);
}

static inline bool gate_is_input(Gate gate)
{
    return gate.select == WIRE_FALSE;
}

/* Builds the circuit of some terms that have been through term_lower, unless that takes more than
 * `max_gates`. Either way the caller releases the arena. */
bool circuit_build(Circuit *circuit, Terms *ts, const Term *roots, unsigned count,
                   uint64_t max_gates);

/* The value of the Boolean term that was roots[index]. */
static inline Wire circuit_root(const Circuit *circuit, unsigned index)
{
    return circuit->bits[circuit->cone.roots[index]][0];
}

/* The model in which each input has the value of `values` at its gate. */
Model *circuit_model(const Circuit *circuit, Terms *ts, const bool *values);

#endif
