/* Optimizes a function with libpeep, and then checks the result against the original.
 *
 *     cc optimize.c $(pkg-config --cflags --libs peep) -o optimize
 */
#include <peep.h>
#include <stdio.h>
#include <string.h>

static const char text[] = "define i32 @f(i32 %x) {\n"
                           "  %up = shl i32 %x, 8\n"
                           "  %down = lshr i32 %up, 8\n"
                           "  ret i32 %down\n"
                           "}\n";

static const PeepResult *optimize_and_check(PeepContext *context)
{
    PeepModule *original = peep_read(context, "f.ll", text, strlen(text));
    PeepModule *optimized = peep_read(context, "f.ll", text, strlen(text));
    if (!original || !optimized)
        return NULL;
    const PeepCounts counts = peep_optimize(optimized);
    printf("%s; rewrites proved: %u\n", peep_write(optimized), counts.proved);
    return peep_verify(original, "f", optimized, "f", 10);
}

int main(void)
{
    PeepContext *context = peep_new();
    const PeepResult *result = optimize_and_check(context);
    if (result)
        printf("; the whole function: %s\n%s", peep_verdict_name(result->verdict), result->example);
    else
        fprintf(stderr, "%s\n", peep_error(context));
    const int status = !result || result->verdict != PEEP_PROVED;
    peep_free(context);
    return status;
}
