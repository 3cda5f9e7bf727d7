#include "tools/peepverify/settings.h"

#include "support/workers.h"
#include "tools/language.h"

enum { DEFAULT_SECONDS = 10, DEFAULT_MEBIBYTES = 900, MOST = 100000000 };

static const char *unroll_both(void *settings)
{
    VerifyOptions *verify = &((Settings *)settings)->verify;
    verify->after_unroll = verify->before_unroll;
    return NULL;
}

static const char *take_milliseconds(void *state)
{
    Settings *settings = state;
    settings->verify.timeout = settings->milliseconds / 1000.0;
    return NULL;
}

static const char *refuse(void *settings)
{
    (void)settings;
    return "changes the meaning of the check, and is not implemented";
}

#define AT(field) OPTION_FIELD(Settings, field)
static const Option options[] = {
    {.help = "What to check"},
    {"-x LANGUAGE", AT(language), "ll, mlir, mir, opt or rules (default: by extension)"},
    {"--func NAME", AT(functions), "only this pair or rule; may be repeated"},
    {"--builtin", AT(builtin), "the rules that peepopt has built in"},
    {"--all-widths", AT(all_widths), "rules and pairs at every width from 1 to 64, and at 128"},
    {"--confirm", AT(confirm), "then prove each rule again by Z3 alone, from its narrowest width"},
    {"--bidirectional", AT(bidirectional), "each pair in both directions"},
    {"--shard K/N", AT(shard), "part K, from 1, of N of the functions or rules"},

    {.help = "LLVM's passes"},
    {"--passes PIPELINE", AT(passes), "check FILE against what opt makes of it"},
    {"--lit", AT(lit), "take the pipelines and flags from the RUN: lines of each FILE or folder"},
    {"--opt COMMAND", AT(opt), "the opt to run, with its flags (default: the installed one)"},
    {"--each-pass", AT(each_pass), "check each change by each pass to each function"},
    {"--cc1 WORD", AT(cc1),
     "word by word, a clang -cc1 that filters IR, whose pipeline --each-pass is to follow"},
    {"--save DIR", AT(save), "write each pass's first refuted pair here (default: peep-refuted)"},
    {"--summary", AT(summary),
     "check nothing, but sum up the --json results in each FILE or folder"},

    {.help = "Semantics"},
    {"--partial-undef", AT(partial_undef),
     "a value may be partly undef, as in real code (the default; =false gives Alive2's model)"},
    {"--disable-undef-input", AT(no_undef), "no input is undef"},
    {"--disable-poison-input", AT(no_poison), "no input is poison"},
    {"--unroll N", AT(verify.before_unroll), "accept a proof for up to N iterations of each loop",
     .most = MOST, .then = unroll_both},

    {.help = "Resources"},
    {"--timeout SECONDS", AT(verify.timeout),
     "for each pair (default: 10; 0 for no limit); by default, rules have a budget of steps"},
    {"--max-mem MIB", AT(max_mebibytes), "for each worker (default: 900)"},
    {"-j N", AT(jobs), "workers (default: one for each processor)", 1, OPTION_MOST_JOBS},
    {"--cache PATH", AT(cache), "keep proofs here (default: $XDG_CACHE_HOME/peep)"},
    {"--no-cache", AT(no_cache), "neither read nor keep proofs"},
    {"--z3-only", AT(verify.z3_only), "prove by Z3's bit-vector and float theories alone"},

    {.help = "More options of Alive2"},
    {"--src-fn NAME", AT(src_prefix), "the prefix to use in place of src"},
    {"--tgt-fn NAME", AT(tgt_prefix), "the prefix to use in place of tgt"},
    {"--src-unroll N", AT(verify.before_unroll), "--unroll for the source", .most = MOST},
    {"--tgt-unroll N", AT(verify.after_unroll), "--unroll for the target", .most = MOST},
    {"--smt-to MS", AT(milliseconds), "--timeout in milliseconds", .then = take_milliseconds},
    {"--smt-max-mem MIB", AT(max_mebibytes), "the same as --max-mem"},
    {"--smt-stats", AT(stats), "say what decided each pair, and how quickly"},
    {"--root-only", AT(root_only), "of an .opt rule, compare the root alone"},
    {"--fail-src-ub", AT(fail_src_ub), "do not pass a source that is always UB"},
    {"--exit-on-error", AT(exit_on_error), "stop after the first refutation"},
    {"--always-verify", AT(always_verify), "do not add \"(syntactically equal)\""},
    {"--tgt-is-asm", AT(refused), "refused", .then = refuse},
    {"--disallow-ub-exploitation", AT(refused), "refused", .then = refuse},
    {"--skip-smt", AT(refused), "refused", .then = refuse},

    {.help = "Output"},
    {"--json", AT(json), "one object a line: name, verdict, seconds, rung, ..."},
    {"--quiet", AT(quiet), "verdicts without listings or counterexamples"},
    {"-o FILE", AT(output), "write to FILE instead of standard output"},
    {"--report FILE.html", AT(html), "also write the results as one web page"},
    {"--junit FILE", AT(junit), "also write them as JUnit XML"},
    {"--emit-pairs FILE", AT(emit_pairs), "write the pairs as LLVM IR, for another checker"},
    {"--dump-smt DIR", AT(verify.dump_dir), "write each query as SMT-LIB"},
};

static const Program peepverify = {
    "peepverify",
    "Usage: peepverify [OPTION]... FILE [FILE2]\n"
    "   or: peepverify [OPTION]... FILE.rules... | FILE.opt... | --builtin\n"
    "   or: peepverify [OPTION]... --lit FILE... | --summary FILE...\n"
    "Prove that each @tgt function of FILE refines its @src function, or that each\n"
    "function of FILE2 refines the one of that name in FILE, or that each rule holds.\n"
    "A FILE of `-` is standard input.\n",
    "Exit status: 0 all proved or licensed, 1 refuted, 2 bad usage or input,\n"
    "3 undecided or nothing compared.\n"
    "\n"
    "Examples:\n"
    "  peepverify fold.ll                         check @src against @tgt\n"
    "  peepverify before.ll after.ll              check a pass's work on a module\n"
    "  peepverify --passes instcombine in.ll      run the pass, then check it\n"
    "  peepverify --passes O2 --each-pass in.ll   find the pass that goes wrong\n"
    "  peepverify --lit --opt bin/opt test/GVN    check a folder of LLVM's tests\n"
    "  peepverify --junit out.xml team.rules      gate your own rules in CI\n",
    options, COUNT_OF(options)};

/* Each of these gives NULL, or why the options make no sense together. */
static const char *conflict_with_rules(const Settings *settings)
{
    if (settings->passes || settings->opt || settings->each_pass || settings->bidirectional ||
        settings->fail_src_ub)
        return "passes, --bidirectional and --fail-src-ub do not apply to rules";
    return NULL;
}

static const char *conflict_with_functions(const Settings *settings)
{
    if (settings->passes && !*settings->passes)
        return "--passes expects a pipeline, such as instcombine or O2";
    if (!!settings->passes + settings->lit + settings->summary > 1)
        return "--passes, --lit and --summary exclude each other";
    if ((settings->opt || settings->each_pass) && !settings->passes && !settings->lit)
        return "--opt and --each-pass need --passes or --lit";
    if ((settings->cc1.len || settings->save) && !settings->each_pass)
        return "--cc1 and --save need --each-pass";
    if (settings_by_pass(settings) && (settings->bidirectional || settings->all_widths))
        return "--bidirectional and --all-widths do not go with --each-pass, --lit or --summary";
    if (settings->files.len > 2 && !settings->lit && !settings->summary)
        return "expected one or two input files";
    if (settings->passes && settings->files.len == 2)
        return "--passes takes one input file";
    if (settings->confirm || settings->root_only)
        return "--confirm and --root-only apply to rules only";
    return NULL;
}

static const char *conflict(const Settings *settings)
{
    if (!settings->files.len && !settings->builtin)
        return "no input file; try --help";
    if (settings->cache && settings->no_cache)
        return "--cache contradicts --no-cache";
    if (strcmp(settings->src_prefix, settings->tgt_prefix) == 0)
        return "--src-fn and --tgt-fn must differ";
    return (settings->of_rules ? conflict_with_rules : conflict_with_functions)(settings);
}

/* alive spells an option's value after a colon. */
static void respell_colons(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *end = argv[i] + strcspn(argv[i], ":=");
        if (argv[i][0] == '-' && *end)
            *end = '=';
    }
}

static bool settle_defaults(Settings *settings, Diag *diag)
{
    Language language = LANGUAGE_LLVM;
    if (settings->files.len && !settings->lit && !settings->summary &&
        !language_choose(settings->files.items[0], settings->language, &language, diag))
        return false;
    settings->of_rules =
        settings->builtin || language == LANGUAGE_ALIVE || language == LANGUAGE_RULES;
    VerifyOptions *verify = &settings->verify;
    if (verify->timeout < 0) {
        verify->timeout = settings->of_rules ? 0 : DEFAULT_SECONDS;
        /* The long form of the gate reaches 128 bits, and can afford to wait for them. */
        const uint64_t budget = (settings->all_widths ? 20 : 1) * (uint64_t)VERIFY_USUAL_BUDGET;
        verify->budget = settings->of_rules ? budget : 0;
    }
    verify->explain = !settings->quiet || settings->html || settings->junit;
    verify->detect_ub =
        settings->fail_src_ub || (!settings->of_rules && !settings_by_pass(settings));
    return true;
}

OptionsEnd settings_parse(Arena *arena, int argc, char **argv, Settings *settings, Diag *diag)
{
    const char *program = basename(argv[0]);
    *settings = (Settings){.program = program,
                           .src_prefix = "src",
                           .tgt_prefix = "tgt",
                           .shard = {1, 1},
                           .verify.timeout = -1,
                           .jobs = workers_available(),
                           .max_mebibytes = DEFAULT_MEBIBYTES};
    if (strcmp(program, "alive-tv") == 0) {
        settings->personality = AS_ALIVE_TV;
        settings->language = language_name(LANGUAGE_LLVM);
    } else if (strcmp(program, "alive") == 0) {
        settings->personality = AS_ALIVE;
        settings->language = language_name(LANGUAGE_ALIVE);
        respell_colons(argc, argv);
    }
    settings->partial_undef = settings->personality == AS_PEEPVERIFY;
    const OptionsEnd end =
        options_read(arena, &peepverify, argc, argv, settings, &settings->files, diag);
    if (end != OPTIONS_READ)
        return end;
    if (settle_defaults(settings, diag) && conflict(settings))
        diag_about(diag, program, "%s", conflict(settings));
    return diag_failed(diag) ? OPTIONS_WRONG : OPTIONS_READ;
}

bool settings_want(const Settings *settings, Str name)
{
    bool is_named = !settings->functions.len;
    VEC_EACH (const char *, wanted, &settings->functions)
        is_named |= str_is(name, *wanted);
    return is_named && hash_bytes(name) % settings->shard.count == settings->shard.index - 1;
}
