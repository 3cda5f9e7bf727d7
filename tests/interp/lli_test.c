/* The reference interpreter against machine code from lli-22, wherever a run has one defined
 * result. The program calls each function, and prints the number of each call that gives something
 * else. */
#include <stdlib.h>

#include "fuzz/input/edit.h"
#include "ir/llvm/llvm.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"

enum { INPUTS = 4 };

typedef struct {
    Arena *arena;
    Buf calls;
    VEC(const char *) descriptions;
} Program;

/* LLVM's back end needs run-time routines that lli does not have, or crashes on <1 x i1>. */
static bool is_portable_type(const Type *type)
{
    const Type *scalar = type_scalar(type);
    if (scalar->kind == TYPE_FLOAT)
        return scalar->format == IEEE_FLOAT || scalar->format == IEEE_DOUBLE;
    return type->width <= 64 && !(type->kind == TYPE_VECTOR && type->width * type->count == 1);
}

static bool is_portable(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i <= inst->arg_count; i++)
                if (!is_portable_type(i < inst->arg_count ? value_arg(inst, i)->type : inst->type))
                    return false;
    return !type_is_aggregate(function->result);
}

static void write_value(Buf *out, const Function *function, const Type *type, Datum datum)
{
    llvm_write_type(out, type);
    buf_char(out, ' ');
    llvm_write_constant(out, datum_constant(edit_context(function), function->arena, type, datum));
}

static bool is_defined(const Run *run)
{
    for (unsigned i = 0; i < run->result.count; i++)
        if (run->result.lanes[i].state != LANE_DEFINED)
            return false;
    return run->end == RUN_RETURNED && !run->choices;
}

static void add_call(Program *program, const Function *function, const Datum *args, Datum result)
{
    Buf *out = &program->calls;
    const Type *type = function->result;
    const unsigned n = program->descriptions.len, bits = type->width * type_lanes(type);
    buf_printf(out, "  %%r%u = call ", n);
    llvm_write_type(out, type);
    buf_printf(out, " @%.*s(", STR_ARG(function->name));
    for (unsigned i = 0; i < function->args.len; i++) {
        buf_text(out, i ? ", " : "");
        write_value(out, function, function->args.items[i]->type, args[i]);
    }
    buf_printf(out, ")\n  %%a%u = bitcast ", n);
    llvm_write_type(out, type);
    buf_printf(out, " %%r%u to i%u\n  %%b%u = bitcast ", n, bits, n);
    write_value(out, function, type, result);
    buf_printf(
        out, " to i%u\n  %%c%u = icmp eq i%u %%a%u, %%b%u\n  call void @check(i1 %%c%u, i32 %u)\n",
        bits, n, bits, n, n, n, n);
    const char *text =
        str_format(program->arena, "%s should give %s:\n%s", generated_args_text(function, args),
                   generated_text(program->arena, type, result), parsed_text(function))
            .ptr;
    VEC_PUSH(program->arena, &program->descriptions, text);
}

static void add_function(Program *program, Generator *g, Function *function)
{
    if (!is_portable(function))
        return;
    /* The x86 back end does not yet order the zeros in these, as the LangRef asks. */
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_MINNUM || inst->op == OP_MAXNUM || inst->op == OP_REDUCE_FMIN ||
                inst->op == OP_REDUCE_FMAX)
                inst->flags |= FLAG_NSZ;
    function->name = str_format(function->arena, "f%u", g->module->functions.len);
    function_publish(function);
    for (unsigned i = 0; i < INPUTS; i++) {
        const Datum *args = generated_args(g, function, 0);
        const Run run = interp_run(function->arena, function, &(World){.args = args});
        if (is_defined(&run))
            add_call(program, function, args, run.result);
    }
}

static const char CHECK[] = "@format = constant [4 x i8] c\"%d\\0A\\00\"\n"
                            "declare i32 @printf(ptr, ...)\n"
                            "define void @check(i1 %ok, i32 %n) {\n"
                            "  br i1 %ok, label %done, label %wrong\n"
                            "wrong:\n"
                            "  call i32 (ptr, ...) @printf(ptr @format, i32 %n)\n"
                            "  br label %done\n"
                            "done:\n"
                            "  ret void\n"
                            "}\n";

static void agrees_with_lli(void **state)
{
    Sandbox *box = *state;
    require_program(box, "lli-22");
    Context context = {0};
    Generator g = generated_start(&context, 0, WITH_VECTORS | WITH_FLOATS);
    Program program = {.arena = &context.arena};
    for (unsigned round = 0; round < scaled_rounds(10); round++) {
        g.features = WITH_VECTORS | WITH_FLOATS;
        for (Op op = 0; op < OP_COUNT; op++)
            if (generated_covers(op))
                add_function(&program, &g, generated_operation(&g, op));
        g.features = WITH_BRANCHES | (round % 2 ? WITH_VECTORS : WITH_FLOATS);
        for (unsigned i = 0; i < 20; i++)
            add_function(&program, &g, generate_function(&g));
    }
    assert_true(program.descriptions.len > 1000);

    Buf text = {0};
    llvm_write(&text, g.module);
    buf_printf(&text,
               "%sdefine i32 @main() {\n%s  call void @check(i1 false, i32 -1)\n  ret i32 0\n}\n",
               CHECK, buf_view(&program.calls).ptr);
    sandbox_write(box, "program.ll", buf_view(&text).ptr);
    buf_release(&text);
    buf_release(&program.calls);
    const Ran ran = sandbox_run(box, "lli-22 -O0 program.ll");
    assert_status(ran, 0);
    for (const char *line = ran.out; *line && *line != '-'; line = strchr(line, '\n') + 1)
        print_error("%s\n", program.descriptions.items[strtoul(line, NULL, 10)]);
    assert_string_equal(ran.out, "-1\n");
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(agrees_with_lli)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
