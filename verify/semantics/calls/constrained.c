/* The constrained floating-point intrinsics. The rounding mode is part of the world, and any event
 * may change it. Exceptions are not modelled: a call that minds them is an event like any unknown
 * one, unless the sides have more or fewer of them, and then its value serves only to refute. */
#include "ir/validate.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/known.h"
#include "verify/semantics/census.h"

static const char *const modes[] = {[ROUND_EVEN] = "!\"round.tonearest\"",
                                    [ROUND_AWAY] = "!\"round.tonearestaway\"",
                                    [ROUND_UP] = "!\"round.upward\"",
                                    [ROUND_DOWN] = "!\"round.downward\"",
                                    [ROUND_TO_ZERO] = "!\"round.towardzero\""};

enum { MODE_BITS = 3 };

static bool operand_says(const Value *call, unsigned index, const char *text)
{
    const Value *operand = value_arg(call, index);
    return operand->op == OP_CONSTEXPR && str_is(operand->text, text);
}

static bool minds_exceptions(const Value *inst, const void *detail)
{
    (void)detail;
    const Library *row = library_find(inst);
    return row && row->run == run_constrained &&
           !operand_says(inst, inst->arg_count - 2, "!\"fpexcept.ignore\"");
}

/* Whether it takes a rounding mode, which those do that may round. */
typedef struct {
    Op op;
    bool takes_mode;
} Operation;

static const Operation *operation_of(const Value *call)
{
    static const Operation operations[] = {
        {OP_FADD, true},    {OP_FSUB, true},      {OP_FMUL, true},     {OP_FDIV, true},
        {OP_FREM, true},    {OP_FMA, true},       {OP_SQRT, true},     {OP_FPTRUNC, true},
        {OP_RINT, true},    {OP_NEARBYINT, true}, {OP_FPEXT, false},   {OP_CEIL, false},
        {OP_FLOOR, false},  {OP_FTRUNC, false},   {OP_ROUND, false},   {OP_ROUNDEVEN, false},
        {OP_MINNUM, false}, {OP_MAXNUM, false},   {OP_MINIMUM, false}, {OP_MAXIMUM, false}};
    const Str name = call_callee(call)->name, lead = STR("llvm.experimental.constrained.");
    const Str rest = {name.ptr + lead.len, name.len > lead.len ? name.len - lead.len : 0};
    const char *dot = memchr(rest.ptr, '.', rest.len);
    for (unsigned i = 0; i < COUNT_OF(operations); i++)
        if (str_equal(op_info(operations[i].op)->name,
                      (Str){rest.ptr, dot ? (size_t)(dot - rest.ptr) : rest.len}))
            return &operations[i];
    return NULL;
}

/* NULL if the operand names no mode. To name one that is not in force is UB. */
static Term mode_of(const Known *k, unsigned index)
{
    Encoder *e = k->e;
    Terms *ts = e->ts;
    const Term start = term_uint(ts, e->side->now.calls->width, 0);
    const Term mode = term_apply(ts, "rounding", MODE_BITS, &e->side->now.calls, 1);
    approximate(e, WORLD_GAINS, term_ne(ts, mode, term_apply(ts, "rounding", MODE_BITS, &start, 1)),
                "which calls change the rounding mode");
    for (unsigned named = 0; named < COUNT_OF(modes); named++)
        if (operand_says(k->inst, index, modes[named])) {
            encoder_ub(e, term_ne(ts, mode, term_uint(ts, MODE_BITS, named)));
            return term_uint(ts, MODE_BITS, named);
        }
    return operand_says(k->inst, index, "!\"round.dynamic\"") ? mode : NULL;
}

/* The last operand is the mode. */
static Scalar evaluate(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    return float_lane_in_mode(e, recipe->inst, args, count - 1, args[count - 1].bits);
}

bool run_constrained(Known *k)
{
    Encoder *e = k->e;
    const Value *call = k->inst;
    const Operation *operation = operation_of(call);
    const bool minds = minds_exceptions(call, NULL);
    if (!operation || (minds && !census_differs(e, minds_exceptions, NULL)))
        return false;
    const unsigned count = call->arg_count - 2 - operation->takes_mode;
    const Value plain = {operation->op,      .flags = call->flags & FLAG_FAST,
                         .type = call->type, .args = call->args,
                         .arg_count = count, .block = call->block};
    if (validate_inst(call->block->function->module, &plain))
        return false;
    const Term mode =
        operation->takes_mode ? mode_of(k, count) : term_uint(e->ts, MODE_BITS, ROUND_EVEN);
    if (!mode)
        return false;
    if (minds)
        approximate(e, TARGET_LOSES, NULL, "which floating-point exceptions are raised");
    const Recipe recipe = {evaluate, arena_copy(e->arena, &plain, sizeof plain),
                           .type = type_scalar(call->type)};
    for (unsigned lane = 0; lane < k->result.len; lane++) {
        Cell *args[4];
        for (unsigned i = 0; i < count; i++)
            args[i] = k->args[i].items[lane];
        args[count] = cell_of_term(e, mode);
        k->result.items[lane] = cell_make(e, recipe, args, count + 1);
    }
    return true;
}
