/* Rule sets from text, for tests. */
#include "tests/rules.h"

#include "tests/harness.h"

RuleSet *rules_try(Arena *arena, const char *text, Diag *diag)
{
    Source *source = ARENA_NEW(arena, Source);
    *source = source_of_text(arena, "in", str_of(text));
    RuleSet *set = rules_new();
    if (rules_add_source(set, source, strstr(text, "%r =") ? RULES_ALIVE : RULES_NATIVE, diag))
        return set;
    rules_free(set);
    return NULL;
}

RuleSet *rules_of(Arena *arena, const char *text)
{
    Diag diag = {0};
    RuleSet *set = rules_try(arena, text, &diag);
    if (!set)
        fail_msg("%s\n%s", diag.message, text);
    return set;
}
