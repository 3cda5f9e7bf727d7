#include "verify/semantics/census.h"

#include "verify/semantics/memory/history.h"

Census census_take(Encoder *e, CensusTest *test, const void *detail)
{
    const uintptr_t words[] = {(uintptr_t)test, (uintptr_t)detail};
    const Str key = {(const char *)words, sizeof words};
    const Census *known = map_get(&e->history->censuses, key);
    if (known)
        return *known;
    Census census = {0};
    for (SideId id = SOURCE; id <= TARGET; id++)
        FOR_BLOCKS (block, e->sides[id].function)
            FOR_INSTS (inst, block)
                census.of[id] += test(inst, detail);
    *map_slot(e->arena, &e->history->censuses, str_copy(e->arena, key)) =
        arena_copy(e->arena, &census, sizeof census);
    return census;
}
