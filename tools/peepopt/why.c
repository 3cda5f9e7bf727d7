#include "tools/peepopt/why.h"

#include "combine/analysis/analysis.h"
#include "combine/match/miss.h"
#include "ir/llvm/llvm.h"

enum { MOST_NOTES = 50 };

static void write_value(Buf *out, const Value *value)
{
    if (value_is_constant(value))
        llvm_write_constant(out, value);
    else
        buf_printf(out, value->op == OP_ARG ? "an %.*s" : "'%.*s'",
                   STR_ARG(op_info(value->op)->name));
}

static void write_shape(Buf *out, const Miss *miss)
{
    const Expr *expr = miss->expr;
    const Value *value = miss->value;
    const Str op = op_info(expr->op)->name;
    const Flags lacking = expr->flags & ~value->flags;
    if (!miss->form->steps.items[miss->steps].is_first) {
        buf_printf(out, "two operands differ that are both '%.*s'", STR_ARG(expr->text));
    } else if (expr->kind != EXPR_INST || expr->op != value->op) {
        write_value(out, value);
        buf_printf(out, " stands where it needs %s%.*s%s", expr->kind == EXPR_INST ? "'" : "",
                   STR_ARG(expr->kind == EXPR_INST                       ? op
                           : expr->kind == EXPR_NUMBER && expr->text.len ? expr->text
                                                                         : STR("a constant")),
                   expr->kind == EXPR_INST ? "'" : "");
    } else if (lacking) {
        buf_printf(out, "the '%.*s' lacks %.*s", STR_ARG(op),
                   STR_ARG(flag_name(lacking & -lacking)));
    } else if (expr->op == OP_ICMP || expr->op == OP_FCMP) {
        buf_printf(out, "the predicate is %.*s", STR_ARG(pred_name(value->pred)));
    } else {
        buf_printf(out, "other code sees what the '%.*s' chooses", STR_ARG(op));
    }
}

static void write_reason(Buf *out, const Miss *miss)
{
    switch (miss->kind) {
    case MISS_SHAPE: write_shape(out, miss); break;
    case MISS_TYPES: buf_text(out, "the types do not fit"); break;
    case MISS_PART:
        write_value(out, miss->value);
        buf_text(out, " is not what the pattern computes");
        break;
    case MISS_CONDITION:
        buf_text(out,
                 miss->expr->depends & ON_FACTS ? "a fact is not known" : "a condition is false");
        break;
    case MISS_RESULT:
        buf_text(out, "its result is undefined, ill-typed or unchanged there, or mixes two reads "
                      "of a vector that may be undef");
        break;
    case MISS_PROFIT: buf_text(out, "it does not pay, as what it matches has other uses"); break;
    case MISS_NONE:
        buf_text(out, "it matches, but was disabled, not proved, or of no use under --last");
        break;
    }
    if (miss->expr) {
        const Source *source = rule_source(miss->form->rule);
        const Position at = source_position(source, miss->expr->offset);
        buf_printf(out, " (%s:%u:%u)", source->name, at.line, at.column);
    }
}

/* Past the shape, or with at least half of the pattern's instructions. */
static bool is_near(const Miss *miss)
{
    unsigned passed = 0, all = 0;
    for (unsigned i = 0; miss->form && i < miss->form->steps.len; i++) {
        const Step *step = &miss->form->steps.items[i];
        const bool is_inst = step->is_first && step->expr->kind == EXPR_INST;
        all += is_inst;
        passed += is_inst && (i < miss->steps || (i == miss->steps && miss->value &&
                                                  step->expr->op == miss->value->op));
    }
    return miss->form &&
           (miss->kind != MISS_SHAPE || 2 * passed > all || (all == 2 && miss->steps));
}

static void note_function(Buf *out, const Rule *rule, Function *function, unsigned *count)
{
    const Source *source = &function->module->source;
    Arena arena = {0}, scratch = {0};
    Analysis *analysis = analysis_new(&arena, function);
    VEC_EACH (Block *, block, &function->ordered) {
        FOR_INSTS (inst, *block) {
            arena_reset(&scratch);
            analysis_leave_root(analysis);
            Rewrite rewrite = {.arena = &scratch,
                               .context = function->module->context,
                               .module = function->module,
                               .function = function,
                               .root = inst,
                               .analysis = analysis};
            const Miss miss = rule_miss(rule, &rewrite);
            if (!is_near(&miss) || ++*count > MOST_NOTES)
                continue;
            buf_printf(out, "%s:%u: note: %s nearly matched in %.*s: ", source->name,
                       source_position(source, inst->offset).line, rule_name(rule),
                       STR_ARG(function->name));
            write_reason(out, &miss);
            buf_char(out, '\n');
        }
    }
    analysis_free(analysis);
    arena_release(&arena);
    arena_release(&scratch);
}

void why_write(Buf *out, const RuleSet *set, const char *name, const Module *module)
{
    unsigned count = 0;
    for (unsigned i = 0; i < rules_count(set); i++)
        VEC_EACH (Function *, function, &module->functions)
            if ((*function)->blocks.len && !(*function)->left_alone.len &&
                !strcmp(rule_name(rules_at(set, i)), name))
                note_function(out, rules_at(set, i), *function, &count);
    if (count > MOST_NOTES)
        buf_printf(out, "%s: note: and at %u more places\n", module->source.name,
                   count - MOST_NOTES);
    else if (!count)
        buf_printf(out, "%s: note: nothing that is left is near the pattern of %s\n",
                   module->source.name, name);
}
