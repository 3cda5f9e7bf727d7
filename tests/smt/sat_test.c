/* Searches long enough to restart, minimize and forget, on problems whose answers are known. */
#include "smt/bits/sat.h"

#include "tests/harness.h"
#include "tests/smt/formulas.h"

static SmtStatus search_in_slices(Sat *sat)
{
    SmtStatus status = SMT_UNKNOWN;
    while (status == SMT_UNKNOWN)
        status = sat_search(sat, sat_ticks(sat) + 1000);
    return status;
}

static void a_planted_solution_is_never_ruled_out(void **state)
{
    (void)state;
    enum { VARIABLES = 220, CLAUSES = 940 };
    for (unsigned seed = 0; seed < scaled_rounds(20); seed++) {
        Arena arena = {0};
        Random random = {seed};
        Sat *sat = sat_new(&arena, VARIABLES);
        SatLiteral planted[VARIABLES], clauses[CLAUSES][3];
        for (unsigned i = 0; i < VARIABLES; i++)
            planted[i] = 2 * i + random_below(&random, 2);
        for (unsigned i = 0; i < CLAUSES; i++) {
            /* Neither none nor all of the literals are true, so their signs give no hint. */
            const unsigned wrong = 1 + random_below(&random, 6);
            for (unsigned k = 0, at = random_below(&random, VARIABLES); k < 3; k++) {
                at = (at + 1 + random_below(&random, VARIABLES / 2 - 1)) % VARIABLES;
                clauses[i][k] = planted[at] ^ (wrong >> k & 1);
            }
            sat_add(sat, clauses[i], 3);
        }
        assert_int_equal(search_in_slices(sat), SMT_SAT);
        for (unsigned i = 0; i < CLAUSES; i++) {
            bool holds = false;
            for (unsigned k = 0; k < 3; k++)
                holds |= sat_value(sat, clauses[i][k] / 2) != (clauses[i][k] & 1);
            assert_true(holds);
        }
        arena_release(&arena);
    }
}

static SmtStatus house(unsigned pigeons, unsigned holes)
{
    Arena arena = {0};
    Sat *sat = sat_new(&arena, pigeons * holes);
    SatLiteral *places = ARENA_ARRAY(&arena, SatLiteral, holes);
    for (unsigned pigeon = 0; pigeon < pigeons; pigeon++) {
        for (unsigned hole = 0; hole < holes; hole++) {
            places[hole] = 2 * (pigeon * holes + hole);
            for (unsigned other = 0; other < pigeon; other++)
                sat_add(sat, (SatLiteral[]){places[hole] + 1, 2 * (other * holes + hole) + 1}, 2);
        }
        sat_add(sat, places, holes);
    }
    const SmtStatus status = search_in_slices(sat);
    arena_release(&arena);
    return status;
}

static void pigeons_need_a_hole_each(void **state)
{
    (void)state;
    assert_int_equal(house(8, 8), SMT_SAT);
    assert_int_equal(house(8, 7), SMT_UNSAT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_planted_solution_is_never_ruled_out),
        cmocka_unit_test(pigeons_need_a_hole_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
