/* include/peep.h. A context owns all that is made in it, and remembers its proofs in memory. */
#include "include/peep.h"

#include <stdlib.h>

#include "apply/checker.h"
#include "combine/builtin.h"
#include "combine/optimize.h"
#include "tools/across_calls.h"
#include "tools/language.h"
#include "verify/pairing.h"

#define SAME_VERDICT(id) ((int)PEEP_##id == (int)VERDICT_##id)
_Static_assert(SAME_VERDICT(PROVED) && SAME_VERDICT(LICENSED) && SAME_VERDICT(REFUTED) &&
                   SAME_VERDICT(BOUNDED) && SAME_VERDICT(UNKNOWN) && SAME_VERDICT(UNSUPPORTED),
               "the public verdicts are the verifier's");

struct PeepContext {
    Context ir;
    Cache *cache;
    Verifier *verifier;
    RuleSet *rules; /* made when first needed */
    Diag diag;
    Buf written;
    PeepResult result;
    Arena result_text;
};

struct PeepModule {
    PeepContext *context;
    Module *ir;
};

const char *peep_version(void)
{
    return PEEP_VERSION;
}

const char *peep_verdict_name(PeepVerdict verdict)
{
    return verdict_name((Verdict)verdict);
}

PeepContext *peep_new(void)
{
    PeepContext *context = heap_resize(NULL, sizeof *context);
    *context = (PeepContext){.cache = cache_new_in_memory(), .verifier = verifier_new()};
    return context;
}

void peep_free(PeepContext *context)
{
    if (!context)
        return;
    cache_free(context->cache);
    verifier_free(context->verifier);
    rules_free(context->rules);
    buf_release(&context->written);
    arena_release(&context->result_text);
    arena_release(&context->ir.arena);
    free(context);
}

const char *peep_error(const PeepContext *context)
{
    return context->diag.message;
}

PeepModule *peep_read(PeepContext *context, const char *name, const char *text, size_t size)
{
    Arena *arena = &context->ir.arena;
    Language language;
    context->diag = (Diag){0};
    if (size > SOURCE_MAX_SIZE)
        diag_about(&context->diag, name, "the text is past the limit of %d MiB",
                   SOURCE_MAX_SIZE >> 20);
    if (diag_failed(&context->diag) || !language_choose(name, NULL, &language, &context->diag))
        return NULL;
    const Source source =
        source_of_text(arena, str_copy(arena, str_of(name)).ptr, (Str){text, size});
    if (!source_check(&source, &context->diag))
        return NULL;
    const PeepModule module = {context,
                               language_read(language, &context->ir, &source, &context->diag)};
    return module.ir ? arena_copy(arena, &module, sizeof module) : NULL;
}

PeepCounts peep_optimize(PeepModule *module)
{
    PeepContext *context = module->context;
    if (!context->rules) {
        context->rules = rules_new();
        rules_add_builtin(context->rules);
    }
    Checker checker = {.trust = TRUST_NOTHING, .cache = context->cache};
    IntMap experience = {0};
    const OptimizeOptions options = {context->rules, .accept = checker_accept, .state = &checker,
                                     .experience = &experience};
    VEC_EACH (Function *, function, &module->ir->functions)
        optimize_function(*function, &options);
    const unsigned *counts = checker.total.counts;
    const PeepCounts result = {counts[DECISION_PROVED], counts[DECISION_LICENSED],
                               counts[DECISION_REFUTED] + counts[DECISION_UNDECIDED]};
    checker_release(&checker);
    return result;
}

const char *peep_write(const PeepModule *module)
{
    Buf *written = &module->context->written;
    written->len = 0;
    module->ir->dialect->write(written, module->ir);
    source_restore_line_ends(&module->ir->source, written);
    return buf_view(written).ptr;
}

static Function *find(PeepContext *context, const PeepModule *module, const char *name)
{
    Function *function = module->context == context ? pairing_find(module->ir, str_of(name)) : NULL;
    if (!function)
        diag_about(&context->diag, module->ir->source.name, "@%s is not defined in this %s", name,
                   module->context == context ? "module" : "context");
    return function;
}

const PeepResult *peep_verify(PeepModule *before, const char *before_name, PeepModule *after,
                              const char *after_name, double seconds)
{
    PeepContext *context = before->context;
    Arena *arena = &context->result_text;
    context->diag = (Diag){0};
    Function *source = find(context, before, before_name),
             *target = find(context, after, after_name);
    Pair pair;
    const char *unsupported;
    if (!source || !target || !pairing_check_modules(before->ir, after->ir, &context->diag) ||
        !pairing_make(source, target, &pair, &unsupported, &context->diag))
        return NULL;
    arena_reset(arena);
    const VerifyOptions options = {.timeout = seconds, .explain = true};
    const Outcome outcome =
        unsupported
            ? (Outcome){VERDICT_UNSUPPORTED, .reason = str_of(unsupported)}
            : verify_across_calls(context->cache, context->verifier, arena, &pair, &options);
    context->result =
        (PeepResult){(PeepVerdict)outcome.verdict, str_copy(arena, outcome.reason).ptr,
                     str_copy(arena, outcome.example).ptr};
    return &context->result;
}
