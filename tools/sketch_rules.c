/* Run by the build: compiles every built-in rule, and writes builtin_sketches as C to a file. */
#include <inttypes.h>
#include <stdio.h>

#include "combine/builtin.h"
#include "combine/match/sketch.h"
#include "support/file.h"

static void write_sketch(Buf *out, Sketch sketch)
{
    const Vicinity needs = sketch.needs;
    buf_text(out, "    {{");
    for (unsigned i = 0; i < SKETCHED_OPERANDS; i++)
        buf_printf(out, "%#" PRIx64 ", ", sketch.operands[i]);
    buf_printf(out, "}, {%#" PRIx64 ", %#" PRIx64 ", %#x, %u, %u}, %" PRIu64 ", %u, %u, %u, %u},\n",
               needs.below, needs.numbers, needs.flags, needs.width, needs.repeats, sketch.form,
               sketch.rule, sketch.op, sketch.pred, sketch.makes_inst);
}

int main(int argc, char **argv)
{
    RuleSet *set = rules_new();
    Buf out = {0};
    Diag diag = {0};
    rules_add_builtin(set);
    buf_text(&out, "#include \"combine/match/sketch.h\"\nconst Sketch builtin_sketches[] = {\n");
    for (unsigned i = 0; i < rules_count(set); i++) {
        buf_printf(&out, "    /* %s */\n", rule_name(rules_at(set, i)));
        VEC_EACH (Form *, form, rule_forms(rules_at(set, i)))
            if ((*form)->can_apply)
                write_sketch(&out, sketch_of(*form, i));
    }
    write_sketch(&out, (Sketch){.op = OP_ARG, .rule = rules_count(set)});
    buf_text(&out, "};\n");
    const bool written = file_write(argc > 1 ? argv[1] : "-", buf_view(&out), &diag);
    if (!written)
        fprintf(stderr, "%s\n", diag.message);
    buf_release(&out);
    rules_free(set);
    return !written;
}
