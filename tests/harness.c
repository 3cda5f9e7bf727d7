/* Sandboxes live under /tmp and are removed when their test ends. */
#include "tests/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "support/file.h"

int sandbox_setup(void **state)
{
    Sandbox *box = *state = heap_resize(NULL, sizeof(Sandbox));
    *box = (Sandbox){0};
    box->folder = mkdtemp((char *)str_copy(&box->arena, STR("/tmp/peep-test-XXXXXX")).ptr);
    return box->folder == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int sandbox_teardown(void **state)
{
    Sandbox *box = *state;
    const int result = nftw(box->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_release(&box->arena);
    free(box);
    return result;
}

const char *sandbox_path(Sandbox *box, const char *name)
{
    return str_format(&box->arena, "%s/%s", box->folder, name).ptr;
}

void sandbox_write(Sandbox *box, const char *name, const char *text)
{
    Diag diag = {0};
    if (!file_write(sandbox_path(box, name), str_of(text), &diag))
        fail_msg("%s", diag.message);
}

const char *sandbox_read(Sandbox *box, const char *name)
{
    Diag diag = {0};
    Source source = {0};
    if (!source_read(&box->arena, sandbox_path(box, name), &source, &diag))
        fail_msg("%s", diag.message);
    return source.text.ptr;
}

Ran sandbox_run(Sandbox *box, const char *format, ...)
{
    Buf command = {0};
    buf_printf(&command,
               "export ROOT=$PWD PATH=${PEEP_BIN:-$PWD/build/bin}:$PATH; cd %s && "
               "export XDG_CACHE_HOME=$PWD/.cache && { ",
               box->folder);
    va_list args;
    va_start(args, format);
    buf_vprintf(&command, format, args);
    va_end(args);
    buf_text(&command, "\n} </dev/null >.out 2>.err");
    const int status = system(buf_view(&command).ptr);
    buf_release(&command);
    return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : -1, sandbox_read(box, ".out"),
                 sandbox_read(box, ".err")};
}

void require_program(Sandbox *box, const char *name)
{
    if (sandbox_run(box, "command -v %s", name).status != 0)
        skip();
}

void check_status(Ran ran, int expected, const char *file, int line)
{
    if (ran.status != expected) {
        fprintf(stderr, "status %d, not %d\n%s%s", ran.status, expected, ran.out, ran.err);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != expected) {
        fprintf(stderr, "\"%s\" is %s:\n%s\n", part, expected ? "not in" : "in", text);
        _fail(file, line);
    }
}

unsigned test_setting(const char *variable)
{
    const char *text = getenv(variable);
    return text ? (unsigned)strtoul(text, NULL, 10) : 1;
}

unsigned scaled_rounds(unsigned usual)
{
    return usual * test_setting("PEEP_TEST_SCALE");
}
