#include "tools/peepfuzz/own.h"

#include "ir/llvm/llvm.h"

/* Verdicts are forgotten now and then, so that memory stays flat. */
enum { USES_OF_A_CHECKER = 64 };

void own_release(Own *own)
{
    checker_release(&own->checker);
    if (own->checker.cache)
        cache_free(own->checker.cache);
    own->checker = (Checker){0};
}

typedef struct LeftOut {
    Arena *arena;
    Map names;
    Str options;
} LeftOut;

static bool is_left_out(Own *own, const char *name)
{
    if (lineup_has(own->lineup, name))
        return false;
    if (own->left_out && !own->wrong && !map_get(&own->left_out->names, str_of(name))) {
        *map_slot(own->left_out->arena, &own->left_out->names, str_of(name)) = own;
        own->left_out->options =
            str_format(own->left_out->arena, "%s --disable %s", own->left_out->options.ptr, name);
    }
    return true;
}

static bool accept(void *state, const Proposal *proposal)
{
    Own *own = state;
    if (is_left_out(own, proposal->name))
        return false;
    const unsigned refuted = own->checker.total.counts[DECISION_REFUTED];
    const bool accepted = checker_accept(&own->checker, proposal);
    if (accepted && !own->applied)
        own->applied = proposal->name;
    if (own->checker.total.counts[DECISION_REFUTED] != refuted && !own->wrong)
        own->wrong = proposal->name;
    return accepted;
}

static Module *prepare(Own *own, Context *context, Str input, Trust trust, Diag *diag)
{
    if (own->uses++ % USES_OF_A_CHECKER == 0) {
        own_release(own);
        own->checker.cache = cache_new_in_memory();
    }
    own->checker.trust = trust;
    own->options.accept = accept;
    own->options.state = own;
    own->options.experience = ARENA_NEW(&context->arena, IntMap);
    const Source source = source_of_text(&context->arena, "text", input);
    return own->format.read(context, arena_copy(&context->arena, &source, sizeof source), diag);
}

static Optimized optimize(Own *own, Function *function)
{
    own->applied = own->wrong = NULL;
    return optimize_function(function, &own->options);
}

/* The first line is the same for every function with this fault, and the second names this one. */
static bool complain(Buf *out, const char *problem, const char *detail, const Function *function)
{
    buf_printf(out, "%s%s\nin %.*s\n", problem, detail, STR_ARG(function->name));
    return false;
}

static bool optimize_all(Own *own, const Module *module, Buf *out)
{
    VEC_EACH (Function *, function, &module->functions) {
        const Optimized optimized = optimize(own, *function);
        if (own->wrong)
            return complain(out, "ill-formed rewrite: ", own->wrong, *function);
        if (optimized.out_of_fuel && !own->lineup) {
            const char *least = optimized.recent[0];
            for (unsigned i = 1; i < OPTIMIZE_RECENT; i++)
                least = optimized.recent[i] && strcmp(optimized.recent[i], least) < 0
                            ? optimized.recent[i]
                            : least;
            return complain(out, "endless rewriting: ", least, *function);
        }
    }
    return true;
}

/* Only LLVM text holds the IR as it is. Other languages may read back as something equivalent. */
static void write_nameless(Buf *out, const Function *function)
{
    Function *copy = function_clone(function->arena, function);
    VEC_EACH (Value *, arg, &copy->args)
        (*arg)->name = STR("");
    FOR_BLOCKS (block, copy) {
        block->name = STR("");
        FOR_INSTS (inst, block)
            inst->name = STR("");
    }
    llvm_write_function(out, copy);
}

static bool are_alike(const Function *a, const Function *b)
{
    Buf text = {0};
    write_nameless(&text, a);
    const size_t len = text.len;
    write_nameless(&text, b);
    const bool alike = text.len == 2 * len && memcmp(text.data, text.data + len, len) == 0;
    buf_release(&text);
    return alike;
}

static bool has_floats(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (type_is_float(value_arg(inst, i)->type))
                    return true;
    return false;
}

/* Whether a second run must find nothing. The canonical rules undo some of what a pack does, only
 * all rewrites together are sure to end, and which registers hold floats is worked out afresh at
 * each reading. */
static bool is_settled(const Own *own, const Function *optimized)
{
    return !own->options.pack_count && !own->lineup &&
           !(own->format.in_registers && has_floats(optimized));
}

static bool check_again(Own *own, const Module *module, const Module *again, Buf *out)
{
    own->options.experience = NULL; /* so that a rewrite which it has hidden shows up */
    VEC_EACH (Function *, function, &module->functions) {
        const Global *global = module_find_global(again, (*function)->name);
        if (!(*function)->changed)
            continue;
        if (!global || !global->function ||
            (own->format.is_llvm && !are_alike(*function, global->function)))
            return complain(out, "the output reads back differently", "", *function);
        if (is_settled(own, *function) && optimize(own, global->function).applied && own->applied)
            return complain(out, "a second run applies ", own->applied, *function);
    }
    return true;
}

static bool filter(void *state, uint64_t lineup, Str input, Buf *out)
{
    Own *own = state;
    own->lineup = lineup;
    Context context = {0};
    Diag diag = {0};
    Buf text = {0};
    const Module *module = prepare(own, &context, input, TRUST_EXACT, &diag);
    bool ok = module && optimize_all(own, module, out);
    if (ok) {
        module->dialect->write(&text, module);
        const Source written = {"text", .text = buf_view(&text)};
        const Module *again = own->format.read(&context, &written, &diag);
        ok = again && check_again(own, module, again, out);
    }
    if (diag_failed(&diag))
        buf_printf(out, "unreadable %s: %s\n", module ? "output" : "input",
                   strstr(diag.message, "error: "));
    if (ok)
        buf_str(out, buf_view(&text));
    buf_release(&text);
    arena_release(&context.arena);
    return ok;
}

static Review review(void *state, uint64_t lineup, Arena *arena, Str input)
{
    Own *own = state;
    Context context = {0};
    LeftOut left_out = {arena, .options = STR("")};
    const Module *module = prepare(own, &context, input, TRUST_NOTHING, &(Diag){0});
    const unsigned *licensed = &own->checker.total.counts[DECISION_LICENSED], before = *licensed;
    own->lineup = lineup;
    own->left_out = &left_out;
    own->wrong = NULL;
    for (unsigned i = 0; module && i < module->functions.len && !own->wrong; i++)
        optimize(own, module->functions.items[i]);
    const Review result = {str_copy(arena, str_of(own->wrong ? own->wrong : "")),
                           *licensed != before, left_out.options};
    own->left_out = NULL;
    arena_release(&context.arena);
    return result;
}

Builtin own_as_builtin(Own *own)
{
    return (Builtin){filter, review, own};
}
