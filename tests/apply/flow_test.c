/* What goes without a proof, on random flow graphs. Each is run before and after, on all inputs, so
 * that a run that does not end is compared too. */
#include "apply/editor.h"
#include "combine/optimize.h"
#include "interp/interp.h"
#include "support/random.h"
#include "tests/harness.h"
#include "tests/parse.h"

enum { MOST_BLOCKS = 6, MOST_TARGETS = 3, STEPS = 80, ROUNDS = 600 };

typedef struct {
    unsigned count, targets[MOST_TARGETS];
} Edges;

static void write_phi(Buf *out, Random *random, const Edges *edges, unsigned count, unsigned block)
{
    const char *separator = " = phi i2";
    buf_printf(out, "  %%v%u", block);
    for (unsigned from = 0; from < count; from++) {
        const unsigned choice = random_below(random, 4);
        for (unsigned i = 0; i < edges[from].count; i++) {
            if (edges[from].targets[i] != block)
                continue;
            buf_printf(out, "%s [%s, %%b%u]", separator,
                       (const char *[]){"0", "0", "1", "%x"}[choice], from);
            separator = ",";
        }
    }
    buf_text(out, *separator == ',' ? "\n" : " = add i2 %x, 1\n");
}

static void write_end(Buf *out, Random *random, const Edges *edges, const char *value)
{
    static const char *const conditions[] = {"%c", "%c", "%d", "%d", "true", "false"};
    const unsigned *to = edges->targets;
    if (edges->count == 3)
        buf_printf(out, "  switch i2 %s, label %%b%u [i2 0, label %%b%u  i2 1, label %%b%u]\n",
                   random_one_in(random, 4) ? "1" : value, to[0], to[1], to[2]);
    else if (edges->count == 2)
        buf_printf(out, "  br i1 %s, label %%b%u, label %%b%u\n",
                   conditions[random_below(random, COUNT_OF(conditions))], to[0], to[1]);
    else if (edges->count == 1)
        buf_printf(out, "  br label %%b%u\n", to[0]);
    else if (random_one_in(random, 4))
        buf_text(out, "  unreachable\n");
    else
        buf_printf(out, "  ret i2 %s\n", value);
}

static void write_graph(Buf *out, Random *random)
{
    const unsigned count = 2 + random_below(random, MOST_BLOCKS - 1);
    Edges edges[MOST_BLOCKS];
    for (unsigned from = 0; from < count; from++) {
        edges[from].count =
            (const unsigned[]){2, 3, 2, 1, 1, 0}[random_below(random, from ? 6 : 3)];
        for (unsigned i = 0; i < MOST_TARGETS; i++)
            edges[from].targets[i] = 1 + random_below(random, count - 1);
    }
    buf_text(out, "declare void @see(i8, i2)\ndefine i2 @f(i1 %c, i1 %d, i2 %x) {\n");
    for (unsigned block = 0; block < count; block++) {
        const char own[] = {'%', 'v', (char)('0' + block), 0};
        const char *value = random_one_in(random, 3) ? own : "%x";
        buf_printf(out, "b%u:\n", block);
        if (value == own)
            write_phi(out, random, edges, count, block);
        if (random_one_in(random, 3))
            buf_printf(out, "  call void @see(i8 %u, i2 %s)\n", block, value);
        write_end(out, random, &edges[block], value);
    }
    buf_text(out, "}\n");
}

static bool same_number(Datum a, Datum b)
{
    return a.lanes->state == b.lanes->state && wide_equal(a.lanes->bits, b.lanes->bits);
}

/* The optimized function may go by way of an empty block, so it gets more steps. */
static bool runs_alike(Arena *arena, const Function *before, const Function *after, unsigned input)
{
    Datum args[3];
    for (unsigned i = 0; i < COUNT_OF(args); i++) {
        const Type *type = before->args.items[i]->type;
        args[i] = datum_new(arena, &before->module->layout, type);
        args[i].lanes->bits = wide_of(arena, type->width, input >> i & (i < 2 ? 1 : 3));
    }
    const Run old = interp_run(arena, before, &(World){.args = args, .step_limit = STEPS});
    const Run new =
        interp_run(arena, after, &(World){.args = args, .step_limit = (uint64_t)3 * STEPS});
    if (new.events.len < old.events.len)
        return false;
    for (unsigned i = 0; i < old.events.len; i++)
        for (unsigned k = 0; k < 2; k++)
            if (!same_number(old.events.items[i].args[k], new.events.items[i].args[k]))
                return false;
    if (old.end != RUN_RETURNED)
        return old.end == RUN_UB || (old.end == RUN_OUT_OF_STEPS && new.end == old.end);
    return new.end == old.end &&new.events.len ==
           old.events.len &&same_number(old.result, new.result);
}

static bool refuse(void *state, const Proposal *proposal)
{
    (void)state;
    (void)proposal;
    return false;
}

static void tidied_graphs_run_as_before(void **state)
{
    (void)state;
    unsigned smaller = 0;
    for (unsigned round = 0; round < scaled_rounds(ROUNDS); round++) {
        Context context = {0};
        Buf text = {0};
        write_graph(&text, &(Random){round});
        Function *after = parse_function(&context, buf_view(&text).ptr);
        const Function *before = function_clone(&context.arena, after);
        optimize_function(after, &(OptimizeOptions){.accept = refuse});
        smaller += after->blocks.len < before->blocks.len;
        for (unsigned input = 0; input < 16; input++)
            if (!runs_alike(&context.arena, before, after, input))
                fail_msg("on input %u:\n%s=>\n%s", input, buf_view(&text).ptr, parsed_text(after));
        text.len = 0;
        llvm_write(&text, after->module);
        parse_module(&context, buf_view(&text).ptr);
        buf_release(&text);
        arena_release(&context.arena);
    }
    assert_true(smaller > ROUNDS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tidied_graphs_run_as_before)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
