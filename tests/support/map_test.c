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

static void zero_is_a_key_like_any_other(void **state)
{
    (void)state;
    static char values[100];
    Arena arena = {0};
    IntMap map = {0};
    for (uint64_t key = 0; key < sizeof values; key++) {
        assert_null(intmap_get(&map, key));
        intmap_slot(&arena, &map, key);
        *intmap_slot(&arena, &map, key) = &values[key];
    }
    assert_int_equal(map.len, sizeof values);
    for (uint64_t key = 0; key < sizeof values; key++)
        assert_ptr_equal(intmap_get(&map, key), &values[key]);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(close_pairs_hash_apart),
                                       cmocka_unit_test(zero_is_a_key_like_any_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
