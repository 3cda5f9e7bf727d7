/* cmocka, and running commands as a user would. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/source.h"

/* The state of a test that is listed with SANDBOXED: an arena and an empty folder. */
typedef struct {
    Arena arena;
    const char *folder;
} Sandbox;

int sandbox_setup(void **state);
int sandbox_teardown(void **state);
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, sandbox_teardown)

/* `name` is relative to the folder. */
const char *sandbox_path(Sandbox *box, const char *name);
void sandbox_write(Sandbox *box, const char *name, const char *text);
const char *sandbox_read(Sandbox *box, const char *name);

typedef struct {
    int status;
    const char *out, *err;
} Ran;

/* Runs a shell command in the folder, with our tools on PATH, a proof cache of its own, and the
 * project's root in $ROOT. */
PRINTF_LIKE(2) Ran sandbox_run(Sandbox *box, const char *format, ...);

/* The number in that variable of the environment, or 1. */
unsigned test_setting(const char *variable);
/* `usual`, times PEEP_TEST_SCALE. */
unsigned scaled_rounds(unsigned usual);

/* Skips the test unless this oracle, such as "lli-22", is installed. `./dev test` installs all. */
void require_program(Sandbox *box, const char *name);

#define assert_status(ran, expected) check_status(ran, expected, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_status(Ran ran, int expected, const char *file, int line);
void check_contains(const char *text, const char *part, bool expected, const char *file, int line);

#endif
