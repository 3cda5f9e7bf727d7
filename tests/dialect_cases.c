/* See dialect_cases.h. */
#include "tests/dialect_cases.h"

#include "support/random.h"

static void save(Sandbox *box, const char *name, Buf *text)
{
    sandbox_write(box, name, buf_view(text).ptr);
    buf_release(text);
}

void check_verdicts(Sandbox *box, Language language, FunctionText *wrap, const PairCase *cases,
                    size_t count)
{
    Buf text = {0};
    for (size_t i = 0; i < count; i++) {
        wrap(&text, str_format(&box->arena, "src_%zu", i).ptr, cases[i].source);
        wrap(&text, str_format(&box->arena, "tgt_%zu", i).ptr, cases[i].target);
    }
    save(box, "pairs", &text);
    const Ran ran = sandbox_run(box, "peepverify --json -x %s pairs", language_name(language));
    assert_string_equal(ran.err, "");
    for (size_t i = 0; i < count; i++) {
        const Str row =
            str_format(&box->arena, "\"name\": \"%zu\", \"verdict\": \"%s\"", i, cases[i].verdict);
        if (!strstr(ran.out, row.ptr))
            fail_msg("pair %zu is not %s:\n%s\n%s", i, cases[i].verdict, cases[i].source, ran.out);
    }
}

void check_files(Sandbox *box, Language language, const PairCase *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sandbox_write(box, "before", cases[i].source);
        sandbox_write(box, "after", cases[i].target);
        const Ran ran =
            sandbox_run(box, "peepverify --json -x %s before after", language_name(language));
        assert_contains(ran.out,
                        str_format(&box->arena, "\"verdict\": \"%s\"", cases[i].verdict).ptr);
        assert_int_equal(ran.status == 0, strcmp(cases[i].verdict, "proved") == 0);
    }
}

void check_errors(Language language, FunctionText *wrap, const TextCase *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Context context = {0};
        Diag diag = {0};
        Buf text = {0};
        if (wrap)
            wrap(&text, "f", cases[i].text);
        else
            buf_text(&text, cases[i].text);
        const Source source = source_of_text(&context.arena, "in", buf_view(&text));
        const bool accepted = language_read(language, &context, &source, &diag);
        buf_release(&text);
        arena_release(&context.arena);
        if (accepted)
            fail_msg("this was accepted: %s", cases[i].text);
        assert_contains(diag.message, cases[i].expected);
    }
}

void check_folds(Sandbox *box, Language language, FunctionText *wrap, const TextCase *cases,
                 size_t count)
{
    const char *name = language_name(language);
    for (size_t i = 0; i < count; i++) {
        Buf text = {0};
        wrap(&text, "f", cases[i].text);
        save(box, "in", &text);
        const Ran ran = sandbox_run(box, "peepopt -x %s in -o out", name);
        assert_contains(ran.err, " 0 refuted, 0 undecided");
        assert_contains(sandbox_read(box, "out"), cases[i].expected);
        assert_status(sandbox_run(box, "peepverify -x %s in out", name), 0);
    }
}

static void read_damaged(Language language, Str whole, size_t start, size_t len)
{
    Context context = {0};
    Diag diag = {0};
    const Str text =
        str_format(&context.arena, "%.*s%s", (int)start, whole.ptr, whole.ptr + start + len);
    const Source source = source_of_text(&context.arena, "in", text);
    const Module *module = language_read(language, &context, &source, &diag);
    if (module) {
        Buf out = {0};
        VEC_EACH (Function *, function, &module->functions)
            (*function)->changed = (*function)->blocks.len && !(*function)->left_alone.len;
        module->dialect->write(&out, module);
        const Source written = source_of_text(&context.arena, "out", buf_view(&out));
        buf_release(&out);
        if (!language_read(language, &context, &written, &diag))
            fail_msg("without %zu bytes at %zu: %s", len, start, diag.message);
    } else {
        assert_true(str_starts(str_of(diag.message), STR("in:")) && diag.message[3] != ' ');
    }
    arena_release(&context.arena);
}

void check_damaged(Language language, const char *path)
{
    enum { ROUNDS = 1500, LONGEST_CUT = 12 };
    Arena arena = {0};
    Source source;
    Random random = {1};
    assert_true(source_read(&arena, path, &source, &(Diag){0}));
    for (unsigned round = 0; round < ROUNDS; round++) {
        const size_t start = random_below(&random, source.text.len - LONGEST_CUT);
        read_damaged(language, source.text, start, random_below(&random, LONGEST_CUT));
    }
    arena_release(&arena);
}
