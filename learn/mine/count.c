/* Counting where rules fire. The optimizer proposes each rewrite, and each is noted and turned
 * down, so that no rule takes another's place. */
#include <stdlib.h>

#include "combine/optimize.h"
#include "learn/mine/mine.h"

typedef struct {
    Arena *arena;
    Arena scratch;
    const Module *module;
    Map by_name;
    IntMap metadata; /* the line of each !N = ..., once one is asked for */
    uint64_t serial;
    uint32_t offset; /* of the last place, and its line */
    unsigned line;
} Counter;

/* ---- Debug locations, which only the text has */

static const char *field(const char *line, const char *name)
{
    return line ? str_after((Str){line, strcspn(line, "\n")}, name) : NULL;
}

static const char *linked(Counter *counter, const char *line, const char *name)
{
    const char *number = field(line, name);
    if (number && !counter->metadata.len)
        for (const char *at = counter->module->source.text.ptr; (at = strstr(at, "\n!")); at++)
            *intmap_slot(&counter->scratch, &counter->metadata,
                         1 + strtoull(at + 2, NULL, 10) - (at[2] > '9')) = (void *)(at + 1);
    return number ? intmap_get(&counter->metadata, 1 + strtoull(number, NULL, 10)) : NULL;
}

static Str origin_of(Counter *counter, const Value *inst)
{
    const char *location =
        linked(counter, counter->module->source.text.ptr + inst->offset, "!dbg !");
    const char *line = field(location, "line: ");
    const char *name =
        field(linked(counter, linked(counter, location, "scope: !"), "file: !"), "filename: \"");
    return line && name ? str_format(counter->arena, "%.*s:%lu", (int)strcspn(name, "\"\n"), name,
                                     strtoul(line, NULL, 10))
                        : STR("");
}

/* ---- Counting */

static unsigned line_at(Counter *counter, uint32_t offset)
{
    const char *text = counter->module->source.text.ptr;
    for (; counter->offset < offset; counter->offset++)
        counter->line += text[counter->offset] == '\n';
    while (counter->offset > offset)
        counter->line -= text[--counter->offset] == '\n';
    return counter->line;
}

static bool note(void *state, const Proposal *proposal)
{
    Counter *counter = state;
    const Value *root = proposal->root;
    Find *find = map_get(&counter->by_name, str_of(proposal->name));
    if (proposal->repeated || proposal->flaw)
        return false;
    const Place place = {str_copy(counter->arena, str_of(counter->module->source.name)),
                         str_copy(counter->arena, root->block->function->name),
                         line_at(counter, root->offset), origin_of(counter, root)};
    VEC_PUSH(counter->arena, &find->places, place);
    VEC_PUSH(counter->arena, &find->roots, counter->serial << 32 | root->offset);
    return false;
}

void finds_count(Arena *arena, const Finds *finds, const RuleSet *rules, Module *module,
                 unsigned serial)
{
    Counter counter = {arena, .module = module, .serial = serial, .line = 1};
    VEC_EACH (Find *, find, finds)
        *map_slot(&counter.scratch, &counter.by_name, (*find)->name) = *find;
    const OptimizeOptions options = {
        .rules = rules, .only_rules = true, .accept = note, .state = &counter};
    VEC_EACH (Function *, function, &module->functions)
        optimize_function(*function, &options);
    arena_release(&counter.scratch);
}

static int most_fired_first(const void *a, const void *b)
{
    const Find *x = *(const Find *const *)a, *y = *(const Find *const *)b;
    if (x->places.len != y->places.len)
        return x->places.len < y->places.len ? 1 : -1;
    return x->text.len != y->text.len ? (int)x->text.len - (int)y->text.len
                                      : memcmp(x->text.ptr, y->text.ptr, x->text.len);
}

void finds_rank(Arena *arena, Finds *finds)
{
    IntMap taken = {0};
    unsigned kept = 0;
    if (finds->len)
        qsort(finds->items, finds->len, sizeof(Find *), most_fired_first);
    VEC_EACH (Find *, find, finds) {
        const unsigned before = taken.len;
        VEC_EACH (uint64_t, root, &(*find)->roots)
            *intmap_slot(arena, &taken, *root) = *find;
        if (taken.len > before)
            finds->items[kept++] = *find;
    }
    finds->len = kept;
}
