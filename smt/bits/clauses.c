/* The rung that turns a circuit into clauses. */
#include "smt/bits/circuit.h"
#include "smt/bits/expand.h"
#include "smt/bits/sat.h"
#include "smt/rung.h"

enum { TICKS_PER_UNIT = 48, GATES_PER_UNIT = 2 };

/* Numbers the gates that the root depends on, from 1; the others get 0. Gives the greatest. */
static uint32_t number_gates(const Circuit *circuit, Wire root, uint32_t *numbers)
{
    numbers[root / 2] = 1;
    for (uint32_t i = root / 2; i > 0; i--) {
        const Gate gate = circuit->gates.items[i];
        if (numbers[i])
            numbers[gate.select / 2] = numbers[gate.high / 2] = numbers[gate.low / 2] = 1;
    }
    uint32_t count = numbers[0] = 0;
    for (uint32_t i = 1; i <= root / 2; i++)
        numbers[i] = numbers[i] ? ++count : 0;
    return count;
}

static SatLiteral literal_of(const uint32_t *numbers, Wire wire)
{
    return 2 * numbers[wire / 2] + (wire & 1);
}

static void add_gate(Sat *sat, const uint32_t *numbers, SatLiteral out, Gate gate)
{
    const SatLiteral select = literal_of(numbers, gate.select);
    const SatLiteral high = literal_of(numbers, gate.high), low = literal_of(numbers, gate.low);
    sat_add(sat, (SatLiteral[]){select ^ 1, high ^ 1, out}, 3);
    if (gate.low == WIRE_FALSE) {
        sat_add(sat, (SatLiteral[]){select, out ^ 1}, 2);
        sat_add(sat, (SatLiteral[]){high, out ^ 1}, 2);
        return;
    }
    sat_add(sat, (SatLiteral[]){select ^ 1, high, out ^ 1}, 3);
    sat_add(sat, (SatLiteral[]){select, low ^ 1, out}, 3);
    sat_add(sat, (SatLiteral[]){select, low, out ^ 1}, 3);
    if (high == (low ^ 1))
        return;
    /* Implied by the others, but they propagate before the select is known. */
    sat_add(sat, (SatLiteral[]){high ^ 1, low ^ 1, out}, 3);
    sat_add(sat, (SatLiteral[]){high, low, out ^ 1}, 3);
}

static SmtStatus search(Solver *solver, Sat *sat, uint64_t limit)
{
    enum { SLICE = 10000 };
    SmtStatus status = SMT_UNKNOWN;
    for (uint64_t spent = 0; status == SMT_UNKNOWN && spent < limit && !solver_exhausted(solver);) {
        status = sat_search(sat, (spent + SLICE < limit ? spent + SLICE : limit) * TICKS_PER_UNIT);
        solver->options->spent += sat_ticks(sat) / TICKS_PER_UNIT - spent;
        spent = sat_ticks(sat) / TICKS_PER_UNIT;
    }
    return status;
}

static SmtAnswer solve_circuit(Solver *solver, Circuit *circuit, uint64_t limit)
{
    const Wire root = circuit_root(circuit, 0);
    if (root == WIRE_FALSE)
        return answer_unsat(RUNG_CLAUSES);
    uint32_t *numbers = ARENA_ARRAY(&circuit->arena, uint32_t, circuit->gates.len);
    Sat *sat = sat_new(&circuit->arena, number_gates(circuit, root, numbers) + 1);
    for (uint32_t i = 1; i <= root / 2; i++)
        if (numbers[i] && !gate_is_input(circuit->gates.items[i]))
            add_gate(sat, numbers, 2 * numbers[i], circuit->gates.items[i]);
    sat_add(sat, &(SatLiteral){1}, 1);
    sat_add(sat, &(SatLiteral){literal_of(numbers, root)}, 1);
    SmtAnswer answer = answer_open(RUNG_CLAUSES);
    if ((answer.status = search(solver, sat, limit)) != SMT_SAT)
        return answer;
    bool *values = ARENA_ARRAY(&circuit->arena, bool, circuit->gates.len);
    for (uint32_t i = 0; i < circuit->gates.len; i++)
        values[i] = sat_value(sat, numbers[i]);
    answer.model = circuit_model(circuit, solver->ts, values);
    return answer;
}

SmtAnswer solve_by_clauses(Solver *solver, Term formula, uint64_t limit)
{
    enum { MOST_UNITS = 1 << 22, MOST_GATES = 1 << 18 };
    limit = solver_allowance(solver, limit < MOST_UNITS ? limit : MOST_UNITS);
    const Term lowered = term_lower(solver->ts, formula);
    const uint64_t gates =
        limit * GATES_PER_UNIT < MOST_GATES ? limit * GATES_PER_UNIT : MOST_GATES;
    Circuit circuit;
    SmtAnswer answer = answer_open(RUNG_CLAUSES);
    if (circuit_build(&circuit, solver->ts, &lowered, 1, gates))
        answer = solve_circuit(solver, &circuit, limit);
    solver->options->spent += 4 + circuit.gates.len / 8;
    arena_release(&circuit.arena);
    return answer.status == SMT_SAT ? answer_replay(RUNG_CLAUSES, answer.model, formula) : answer;
}
