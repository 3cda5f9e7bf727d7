/* Editing one rule of a file, and trying the result. */
#include "learn/repair/repair.h"

static Source file_with(const Repair *repair, Str text)
{
    return source_of_text(repair->arena, repair->path,
                          str_format(repair->arena, "%.*s%.*s%.*s", STR_ARG(repair->head),
                                     STR_ARG(text), STR_ARG(repair->tail)));
}

Judgement repair_judge(const Repair *repair, Str text, bool advises)
{
    const Source file = file_with(repair, text);
    return learner_judge(repair->learner, repair->arena, &file, repair->name, advises);
}

Draft repair_draft(const Repair *repair, Str text)
{
    const Source file = file_with(repair, text);
    RuleSet *set = rules_new();
    Draft draft = {.can_run = false};
    const bool is_read = rules_add_source(set, &file, RULES_NATIVE, &(Diag){0});
    for (unsigned i = 0; is_read && i < rules_count(set); i++)
        if (str_is(repair->name, rule_name(rules_at(set, i))))
            draft = draft_from_rule(repair->arena, &repair->learner->context, rules_at(set, i));
    rules_free(set);
    return draft;
}

/* The keyword with which a clause starts on the line after this newline; NULL if none does. */
static const char *keyword_after(const char *newline, const char *end)
{
    static const char *const keywords[] = {"if", "let", "keep", "widths", "tie", "grows"};
    const char *word = newline + 1 + strspn(newline + 1, " \t");
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        const size_t length = strlen(keywords[i]);
        if (word + length < end && !memcmp(word, keywords[i], length) &&
            strchr(" \t(!\"", word[length]))
            return keywords[i];
    }
    return NULL;
}

/* The newline before the next clause, or the end. */
static const char *next_clause(const char *from, const char *end)
{
    while ((from = memchr(from, '\n', (size_t)(end - from))) && !keyword_after(from, end))
        from++;
    return from ? from : end;
}

Clauses repair_clauses(const Repair *repair, Str text)
{
    const char *end = text.ptr + text.len;
    Clauses clauses = {0};
    for (const char *at = next_clause(text.ptr, end), *next; at != end; at = next) {
        next = next_clause(at + 1, end);
        if (!strcmp(keyword_after(at, end), "if"))
            VEC_PUSH(repair->arena, &clauses, (Str){at, (size_t)(next - at)});
    }
    return clauses;
}

Str repair_with(const Repair *repair, Str text, Str condition)
{
    const Clauses clauses = repair_clauses(repair, text);
    const char *end = text.ptr + text.len;
    const char *at =
        clauses.len ? VEC_LAST(&clauses).ptr + VEC_LAST(&clauses).len : next_clause(text.ptr, end);
    return !condition.len ? text
                          : str_format(repair->arena, "%.*s\n  if %.*s%.*s", (int)(at - text.ptr),
                                       text.ptr, STR_ARG(condition), (int)(end - at), at);
}

Str text_without(Arena *arena, Str text, Str part)
{
    const char *rest = part.ptr + part.len;
    return str_format(arena, "%.*s%.*s", (int)(part.ptr - text.ptr), text.ptr,
                      (int)(text.ptr + text.len - rest), rest);
}
