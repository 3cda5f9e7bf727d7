/* Tests in the words of the rule's own file: its definitions, and the names of its `for` lists.
 * Only such a name lets one condition say different things for different forms. Each guess is a
 * text, which the compiler either refuses or gives a meaning in every form. */
#include <ctype.h>

#include "learn/repair/repair.h"

enum { MOST_GUESSES = 400 };

typedef struct {
    const Repair *repair;
    Str text;
    Lesson *lesson;
    unsigned guesses;
} Borrower;

static void suggest(Borrower *borrower, Str condition)
{
    const Repair *repair = borrower->repair;
    const Draft *draft = borrower->lesson->draft;
    if (borrower->guesses++ >= MOST_GUESSES)
        return;
    const Draft with = repair_draft(repair, str_format(repair->arena, "%.*s\n  if false || %s",
                                                       STR_ARG(borrower->text), condition.ptr));
    if (!with.can_run || with.shape_count != draft->shape_count ||
        with.variable_count != draft->variable_count || with.type_count != draft->type_count)
        return;
    Calc test = {CALC_BY_SHAPE, .text = condition.ptr};
    const Calc **meanings = ARENA_ARRAY(repair->arena, const Calc *, draft->shape_count);
    for (unsigned i = 0; i < draft->shape_count; i++) {
        meanings[i] = with.shapes[i].conditions[with.shapes[i].condition_count - 1];
        test.asks |= meanings[i]->asks;
        test.mentions |= meanings[i]->mentions;
    }
    test.meanings = meanings;
    if (test.asks && !(borrower->lesson->leaves & draft_free(draft, ROLE_INPUT)))
        return;
    const Calc *kept = arena_copy(repair->arena, &test, sizeof test);
    lesson_suggest(borrower->lesson, kept, 3);
    if (!test.asks)
        lesson_suggest(borrower->lesson, calc_not(draft, kept), 3);
}

static void suggest_uses(Borrower *borrower, Str name)
{
    Arena *arena = borrower->repair->arena;
    const Draft *draft = borrower->lesson->draft;
    const VariableSet operands =
        borrower->lesson->leaves & ~draft_free(draft, ROLE_FLAG) & ~draft_free(draft, ROLE_LABEL);
    suggest(borrower, str_copy(arena, name));
    for (VariableSet first = operands; first; first &= first - 1) {
        const Variable *a = &draft->variables[__builtin_ctz(first)];
        suggest(borrower, str_format(arena, "%.*s(%s)", STR_ARG(name), a->name.ptr));
        if (a->role == ROLE_SYMBOL)
            suggest(borrower, str_format(arena, "(%s == %.*s)", a->name.ptr, STR_ARG(name)));
        for (VariableSet second = operands & ~(first & -first); second; second &= second - 1) {
            const Variable *b = &draft->variables[__builtin_ctz(second)];
            const Str call =
                str_format(arena, "%.*s(%s, %s)", STR_ARG(name), a->name.ptr, b->name.ptr);
            if (a->type == b->type)
                suggest(borrower, call);
            if (a->type == b->type && a->role == ROLE_SYMBOL && b->role == ROLE_SYMBOL)
                suggest(borrower, str_format(arena, "(%s == 0)", call.ptr));
        }
    }
}

/* What the rule's comparison gives for this operand and each constant. */
static void suggest_comparisons(Borrower *borrower, Str operand)
{
    const Draft *draft = borrower->lesson->draft;
    const VariableSet symbols = borrower->lesson->leaves & draft_free(draft, ROLE_SYMBOL);
    for (VariableSet preds = symbols; preds; preds &= preds - 1) {
        const Variable *pred = &draft->variables[__builtin_ctz(preds)];
        for (VariableSet left = symbols; left && draft->types[pred->type].sorts == SORT_ICMP;
             left &= left - 1)
            suggest(borrower,
                    str_format(borrower->repair->arena, "icmp(%s, %.*s, %s)", pred->name.ptr,
                               STR_ARG(operand), draft->variables[__builtin_ctz(left)].name.ptr));
    }
}

static Str name_at(const char *at)
{
    Str name = {at + strspn(at, " \t/"), 0};
    while (isalnum((unsigned char)name.ptr[name.len]) || name.ptr[name.len] == '_')
        name.len++;
    return name;
}

void borrow_words(const Repair *repair, Str text, Lesson *lesson)
{
    Borrower borrower = {repair, text, lesson, 0};
    static const char *const literals[] = {"0", "1", "-1"};
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        suggest_comparisons(&borrower, str_of(literals[i]));
    for (VariableSet left = lesson->leaves & draft_free(lesson->draft, ROLE_SYMBOL); left;
         left &= left - 1)
        suggest_comparisons(&borrower, lesson->draft->variables[__builtin_ctz(left)].name);
    /* Backward, so that the rule's own lists come first. Those of earlier rules end with a rule. */
    bool is_own = true, has_list = false;
    for (const char *end = repair->head.ptr + repair->head.len, *line; end > repair->head.ptr;
         end = line - 1) {
        line = memrchr(repair->head.ptr, '\n', (size_t)(end - repair->head.ptr));
        line = line ? line + 1 : repair->head.ptr;
        const Str whole = {line, (size_t)(end - line)};
        const bool is_list = str_starts(whole, STR("for "));
        is_own &= is_list || !has_list;
        has_list |= is_list;
        const bool defines = str_starts(whole, STR("def "));
        for (Str name = defines || (is_list && is_own) ? name_at(line + strlen("for ")) : STR("");
             name.len && !str_is(name, "in");
             name = defines ? STR("") : name_at(name.ptr + name.len)) {
            suggest_uses(&borrower, name);
            if (isupper((unsigned char)name.ptr[0]))
                suggest_comparisons(&borrower, name);
        }
        if (line == repair->head.ptr)
            break;
    }
}
