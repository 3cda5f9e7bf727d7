/* Hashes that stand for their keys must differ where the keys do. */
#include "support/map.h"
#include "tests/harness.h"

static void close_pairs_hash_apart(void **state)
{
    (void)state;
    enum { SIDE = 256 };
    static const uint64_t address = 0x55d0c0de1000;
    Arena arena = {0};
    IntMap seen = {0};
    for (uint64_t a = 0; a < SIDE; a++) {
        for (uint64_t b = 0; b < SIDE; b++) {
            *intmap_slot(&arena, &seen, hash_mix(a + 1, b)) = &seen;
            *intmap_slot(&arena, &seen, hash_mix(a << 8, address + 16 * b)) = &seen;
        }
    }
    assert_int_equal(seen.len, 2 * SIDE * SIDE);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(close_pairs_hash_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
