/* Runs the examples of the README and of docs/, each page in a folder of its own that has corpus/.
 *
 * A fenced block whose first line has `file=NAME` is saved under that name. In a `console` block,
 * each command follows "$ " and goes on after a line that ends in `|` or `\`. The lines below it
 * must be in its output, in that order, but for "..."; with none, it must succeed. A block with
 * `needs=PROGRAM` is passed over where that is not installed. */
#include <glob.h>
#include <stdio.h>

#include "tests/harness.h"

static Str take_line(Str *text)
{
    const char *end = memchr(text->ptr, '\n', text->len);
    const Str line = {text->ptr, end ? (size_t)(end - text->ptr) : text->len};
    const size_t taken = line.len + (end != NULL);
    *text = (Str){text->ptr + taken, text->len - taken};
    return line;
}

/* The word after `key` on a fence's first line, or NULL. */
static const char *setting(Sandbox *box, const char *fence, const char *key)
{
    const char *at = strstr(fence, key);
    if (!at)
        return NULL;
    at += strlen(key);
    return str_copy(&box->arena, (Str){at, strcspn(at, " ")}).ptr;
}

static void run_example(Sandbox *box, Str *block)
{
    Str command = take_line(block);
    assert_true(str_starts(command, STR("$ ")));
    while (block->len && strchr("|\\", command.ptr[command.len - 1]))
        command.len += 1 + take_line(block).len;
    print_message("%.*s\n", STR_ARG(command));
    const Ran ran = sandbox_run(box, "exec 2>&1; %.*s", (int)command.len - 2, command.ptr + 2);
    if (!block->len || str_starts(*block, STR("$ ")))
        assert_status(ran, 0);
    for (const char *rest = ran.out; block->len && !str_starts(*block, STR("$ "));) {
        const char *expected = str_copy(&box->arena, take_line(block)).ptr;
        if (strcmp(expected, "...") == 0)
            continue;
        assert_contains(rest, expected);
        rest = strstr(rest, expected) + strlen(expected);
    }
}

static void test_page(void **state)
{
    const char *path = *state;
    assert_int_equal(sandbox_setup(state), 0);
    Sandbox *box = *state;
    Source page;
    Diag diag = {0};
    assert_true(source_read(&box->arena, path, &page, &diag));
    assert_status(sandbox_run(box, "ln -s $ROOT/corpus corpus"), 0);
    for (Str text = page.text; text.len;) {
        const Str line = take_line(&text);
        if (!str_starts(line, STR("```")))
            continue;
        Str block = {text.ptr, 0};
        while (text.len && !str_starts(take_line(&text), STR("```")))
            block.len = text.ptr - block.ptr;
        const char *fence = str_copy(&box->arena, line).ptr;
        const char *file = setting(box, fence, "file="), *needed = setting(box, fence, "needs=");
        if (file)
            sandbox_write(box, file, str_copy(&box->arena, block).ptr);
        if (needed && sandbox_run(box, "command -v %s", needed).status != 0)
            continue;
        while (block.len && str_starts(line, STR("```console")))
            run_example(box, &block);
    }
}

int main(void)
{
    glob_t pages;
    if (glob("{README,docs/*}.md", GLOB_BRACE, NULL, &pages) != 0)
        return 1;
    int failures = 0;
    for (char **path = pages.gl_pathv; *path; path++) {
        const struct CMUnitTest tests[] = {{*path, test_page, NULL, sandbox_teardown, *path}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&pages);
    return failures != 0;
}
