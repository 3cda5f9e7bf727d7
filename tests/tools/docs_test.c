/* Holds the manual to its word. Each page is run in a folder of its own that has corpus/, and each
 * of its links must lead somewhere. The first line of a fenced block says what it is:
 *
 *   console     Each command follows "$ ", and goes on after a line that ends in `|` or `\`. The
 *               lines below it are all that it prints, where "..." stands for any text. With none,
 *               it must succeed. `needs=PROGRAM` skips the block where that is not installed, and
 *               `since=VERSION` where it is older.
 *   file=NAME   An input, which a later command must name.
 *   from=PATH   An excerpt of that file of the project.
 *   setup       Commands that build peep itself, which `./dev test` and install_test run. */
#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <unistd.h>

#include "tests/harness.h"

/* The word after `key` on a fence's first line, or NULL. */
static const char *setting(Sandbox *box, const char *fence, const char *key)
{
    const char *at = strstr(fence, key);
    if (!at)
        return NULL;
    at += strlen(key);
    return str_copy(&box->arena, (Str){at, strcspn(at, " ")}).ptr;
}

static Str read_text(Sandbox *box, const char *path)
{
    Source source;
    Diag diag = {0};
    if (!source_read(&box->arena, path, &source, &diag))
        fail_msg("cannot read %s", path);
    return str_copy(&box->arena, source.text);
}

/* ---- Examples */

/* Takes the lines up to the next command, and makes a pattern for fnmatch of them. */
static const char *take_output(Sandbox *box, Str *block)
{
    Buf pattern = {0};
    while (block->len && !str_starts(*block, STR("$ "))) {
        const char *line = str_copy(&box->arena, str_take_line(block)).ptr;
        const char *end = strcmp(line, "...") == 0 ? "" : "\n";
        while (*line) {
            const bool is_gap = strncmp(line, "...", 3) == 0;
            buf_char(&pattern, is_gap ? '*' : '\\');
            if (!is_gap)
                buf_char(&pattern, *line);
            line += is_gap ? 3 : 1;
        }
        buf_text(&pattern, end);
    }
    return buf_finish(&box->arena, &pattern).ptr;
}

static const char *without_outer_blank_lines(Sandbox *box, const char *output)
{
    Str text = str_of(output + strspn(output, "\n"));
    while (text.len > 1 && memcmp(text.ptr + text.len - 2, "\n\n", 2) == 0)
        text.len--;
    return str_copy(&box->arena, text).ptr;
}

static void run_example(Sandbox *box, Str *block)
{
    Str command = str_take_line(block);
    assert_true(str_starts(command, STR("$ ")));
    while (block->len && strchr("|\\", command.ptr[command.len - 1]))
        command.len += 1 + str_take_line(block).len;
    print_message("%.*s\n", STR_ARG(command));
    const Ran ran = sandbox_run(box, "exec 2>&1; %.*s", (int)command.len - 2, command.ptr + 2);
    const char *pattern = take_output(box, block);
    if (!*pattern)
        assert_status(ran, 0);
    else if (fnmatch(pattern, without_outer_blank_lines(box, ran.out), 0) != 0)
        fail_msg("it prints this instead:\n%s", ran.out);
}

static bool has_program(Sandbox *box, const char *fence)
{
    const char *name = setting(box, fence, "needs="), *since = setting(box, fence, "since=");
    if (since)
        return sandbox_run(box,
                           "{ echo %s; { %s --version || echo 0; } | grep -om1 '[0-9][0-9.]*' | "
                           "head -1; } | sort -VC",
                           since, name)
                   .status == 0;
    return !name || sandbox_run(box, "command -v %s", name).status == 0;
}

static void check_block(Sandbox *box, const char *fence, Str block, const char *rest_of_page)
{
    const char *text = str_copy(&box->arena, block).ptr;
    const char *file = setting(box, fence, "file="), *from = setting(box, fence, "from=");
    if (file) {
        assert_contains(rest_of_page, file);
        sandbox_write(box, file, text);
    } else if (from) {
        assert_contains(read_text(box, from).ptr, text);
    } else if (!strstr(fence, "console")) {
        assert_string_equal(fence, "```sh setup");
    } else if (has_program(box, fence)) {
        while (block.len)
            run_example(box, &block);
    }
}

/* ---- Links */

/* An anchor is its heading in lower case, with dashes for spaces and no other punctuation. */
static bool is_heading_of(Str line, const char *anchor)
{
    if (!str_starts(line, STR("#")))
        return false;
    for (size_t i = strspn(line.ptr, "# "); i < line.len; i++) {
        const int letter = line.ptr[i] == ' ' ? '-' : tolower((unsigned char)line.ptr[i]);
        if ((isalnum(letter) || letter == '-') && letter != *anchor++)
            return false;
    }
    return !*anchor;
}

static void check_link(Sandbox *box, const char *page, const char *link)
{
    const char *slash = strrchr(page, '/');
    const int folder = slash ? (int)(slash + 1 - page) : 0, file = (int)strcspn(link, "#");
    const char *path =
        file ? str_format(&box->arena, "%.*s%.*s", folder, page, file, link).ptr : page;
    bool found = !link[file] && access(path, F_OK) == 0;
    for (Str text = link[file] ? read_text(box, path) : STR(""); text.len && !found;)
        found = is_heading_of(str_take_line(&text), link + file + 1);
    if (!found)
        fail_msg("the link to %s leads nowhere", link);
}

static void test_page(void **state)
{
    const char *path = *state;
    assert_int_equal(sandbox_setup(state), 0);
    Sandbox *box = *state;
    Str text = read_text(box, path);
    for (const char *at = strstr(text.ptr, "]("); at; at = strstr(at + 1, "]("))
        check_link(box, path, str_copy(&box->arena, (Str){at + 2, strcspn(at + 2, ")")}).ptr);
    assert_status(sandbox_run(box, "ln -s $ROOT/corpus corpus"), 0);
    while (text.len) {
        const Str line = str_take_line(&text);
        if (!str_starts(line, STR("```")))
            continue;
        Str block = {text.ptr, 0};
        while (text.len && !str_starts(str_take_line(&text), STR("```")))
            block.len = text.ptr - block.ptr;
        check_block(box, str_copy(&box->arena, line).ptr, block, text.ptr);
    }
}

int main(void)
{
    glob_t pages;
    if (glob("{README,CHANGELOG,corpus/README,docs/*}.md", GLOB_BRACE, NULL, &pages) != 0)
        return 1;
    int failures = 0;
    for (char **path = pages.gl_pathv; *path; path++) {
        const struct CMUnitTest tests[] = {{*path, test_page, NULL, sandbox_teardown, *path}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&pages);
    return failures != 0;
}
