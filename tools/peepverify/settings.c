/* Options follow LLVM's habits, so that alive-tv's command lines work: one dash or two, `=value` or
 * a separate word, `=false` on a switch, any order, and the last of a repeated option wins. */
#include "tools/peepverify/settings.h"

#include <getopt.h>
#include <stdlib.h>
#include <strings.h>

#include "support/workers.h"
#include "tools/language.h"

const char settings_help[] =
    "Usage: peepverify [OPTION]... FILE [FILE2]\n"
    "   or: peepverify [OPTION]... FILE.rules... | FILE.opt... | --builtin\n"
    "Prove that each @tgt function of FILE refines its @src function, or that each\n"
    "function of FILE2 refines the one of that name in FILE, or that each rule holds.\n"
    "A FILE of `-` is standard input.\n"
    "\n"
    "What to check:\n"
    "  -x LANGUAGE             ll, mlir, mir, opt or rules (default: by extension)\n"
    "  --func NAME             only this pair or rule; may be repeated\n"
    "  --builtin               the rules that peepopt has built in\n"
    "  --all-widths            rules at every width from 1 to 64, and at 128\n"
    "  --passes PIPELINE       FILE against what an installed opt makes of it\n"
    "  --bidirectional         each pair in both directions\n"
    "\n"
    "Semantics:\n"
    "  --partial-undef         an input may be partly undef, as in real code\n"
    "  --disable-undef-input   no input is undef\n"
    "  --disable-poison-input  no input is poison\n"
    "  --unroll N              accept a proof for up to N iterations of each loop\n"
    "\n"
    "Resources:\n"
    "  --timeout SECONDS       for each pair (default: 10; 0 for no limit);\n"
    "                          by default, rules have a budget of steps instead\n"
    "  --max-mem MIB           for each worker (default: 900)\n"
    "  -j N                    workers (default: one for each processor)\n"
    "  --cache PATH            keep proofs here (default: $XDG_CACHE_HOME/peep)\n"
    "  --no-cache              neither read nor keep proofs\n"
    "  --z3-only               prove by Z3's bit-vector and float theories alone\n"
    "\n"
    "Output:\n"
    "  --json                  one object a line: name, verdict, seconds, rung, ...\n"
    "  --quiet                 verdicts without listings or counterexamples\n"
    "  -o FILE                 write to FILE instead of standard output\n"
    "  --report FILE.html      also write the results as one web page\n"
    "  --junit FILE            also write them as JUnit XML\n"
    "  --emit-pairs FILE       write the pairs as LLVM IR, for another checker\n"
    "  --dump-smt DIR          write each query as SMT-LIB\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 all proved or licensed, 1 refuted, 2 bad usage or input,\n"
    "3 undecided or nothing compared.\n"
    "\n"
    "Examples:\n"
    "  peepverify fold.ll                       check @src against @tgt\n"
    "  peepverify before.ll after.ll            check a pass's work on a module\n"
    "  peepverify --passes instcombine in.ll    run the pass, then check it\n"
    "  peepverify --junit out.xml team.rules    gate your own rules in CI\n";

enum { DEFAULT_SECONDS = 10, DEFAULT_MEBIBYTES = 900, MAX_NUMBER = 100000000, MAX_JOBS = 1024 };

typedef enum {
    KIND_SWITCH,
    KIND_TEXT,
    KIND_LIST,
    KIND_COUNT,
    KIND_SECONDS,
    KIND_MILLISECONDS,
    KIND_UNROLL,
    KIND_REFUSED, /* Alive2's, with a meaning that we lack */
} Kind;

typedef struct {
    const char *name;
    Kind kind;
    size_t offset;
} Option;

#define AT(field) offsetof(Settings, field)
static const Option options[] = {
    {"help", KIND_SWITCH, AT(help)},
    {"h", KIND_SWITCH, AT(help)},
    {"version", KIND_SWITCH, AT(version)},
    {"x", KIND_TEXT, AT(language)},
    {"func", KIND_LIST, AT(functions)},
    {"passes", KIND_TEXT, AT(passes)},
    {"src-fn", KIND_TEXT, AT(src_prefix)},
    {"tgt-fn", KIND_TEXT, AT(tgt_prefix)},
    {"builtin", KIND_SWITCH, AT(builtin)},
    {"all-widths", KIND_SWITCH, AT(all_widths)},
    {"root-only", KIND_SWITCH, AT(root_only)},
    {"bidirectional", KIND_SWITCH, AT(bidirectional)},
    {"partial-undef", KIND_SWITCH, AT(partial_undef)},
    {"disable-undef-input", KIND_SWITCH, AT(no_undef)},
    {"disable-poison-input", KIND_SWITCH, AT(no_poison)},
    {"unroll", KIND_UNROLL, AT(verify)},
    {"src-unroll", KIND_COUNT, AT(verify.before_unroll)},
    {"tgt-unroll", KIND_COUNT, AT(verify.after_unroll)},
    {"fail-src-ub", KIND_SWITCH, AT(fail_src_ub)},
    {"exit-on-error", KIND_SWITCH, AT(exit_on_error)},
    {"always-verify", KIND_SWITCH, AT(always_verify)},
    {"timeout", KIND_SECONDS, AT(verify.timeout)},
    {"smt-to", KIND_MILLISECONDS, AT(verify.timeout)},
    {"max-mem", KIND_COUNT, AT(max_mebibytes)},
    {"smt-max-mem", KIND_COUNT, AT(max_mebibytes)},
    {"j", KIND_COUNT, AT(jobs)},
    {"cache", KIND_TEXT, AT(cache)},
    {"no-cache", KIND_SWITCH, AT(no_cache)},
    {"z3-only", KIND_SWITCH, AT(verify.z3_only)},
    {"json", KIND_SWITCH, AT(json)},
    {"quiet", KIND_SWITCH, AT(quiet)},
    {"smt-stats", KIND_SWITCH, AT(stats)},
    {"o", KIND_TEXT, AT(output)},
    {"report", KIND_TEXT, AT(html)},
    {"junit", KIND_TEXT, AT(junit)},
    {"emit-pairs", KIND_TEXT, AT(emit_pairs)},
    {"dump-smt", KIND_TEXT, AT(verify.dump_dir)},
    {"tgt-is-asm", KIND_REFUSED, 0},
    {"disallow-ub-exploitation", KIND_REFUSED, 0},
    {"skip-smt", KIND_REFUSED, 0},
};
#undef AT

static bool parse_switch(const char *value, bool *result)
{
    *result = !value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return *result || strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0;
}

static bool parse_number(const char *value, const char *alphabet, double *result)
{
    char *end = NULL;
    *result = strtod(value, &end);
    return end != value && !*end && !value[strspn(value, alphabet)] && *result <= MAX_NUMBER;
}

/* NULL, or what is wrong. */
static const char *set_number(Kind kind, void *field, const char *value)
{
    double number;
    if (kind == KIND_SECONDS)
        return parse_number(value, "0123456789.", field) ? NULL : "expects a number of seconds";
    if (!parse_number(value, "0123456789", &number))
        return "expects a whole number, at most 100000000";
    if (kind == KIND_MILLISECONDS) {
        *(double *)field = number / 1000;
    } else if (kind == KIND_UNROLL) {
        VerifyOptions *verify = field;
        verify->before_unroll = verify->after_unroll = (unsigned)number;
    } else {
        *(unsigned *)field = (unsigned)number;
    }
    return NULL;
}

static const char *set_option(Arena *arena, Settings *settings, const Option *option,
                              const char *value)
{
    void *field = (char *)settings + option->offset;
    switch (option->kind) {
    case KIND_SWITCH: return parse_switch(value, field) ? NULL : "expects true or false";
    case KIND_TEXT: *(const char **)field = value; return NULL;
    case KIND_LIST: VEC_PUSH(arena, (Words *)field, value); return NULL;
    case KIND_REFUSED: return "changes the meaning of the check, and is not implemented";
    case KIND_COUNT:
    case KIND_SECONDS:
    case KIND_MILLISECONDS:
    case KIND_UNROLL: break;
    }
    return set_number(option->kind, field, value);
}

/* getopt gives a letter for a short option, and no index. */
static const Option *option_found(int letter, int index)
{
    for (size_t i = 0; letter && i < COUNT_OF(options); i++)
        if (options[i].name[0] == letter && !options[i].name[1])
            return &options[i];
    return &options[index];
}

static bool parse_options(Arena *arena, int argc, char **argv, Settings *settings, Diag *diag)
{
    struct option table[COUNT_OF(options) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const bool is_switch = options[i].kind == KIND_SWITCH || options[i].kind == KIND_REFUSED;
        /* Distinct values make getopt refuse an ambiguous abbreviation. */
        table[i] = (struct option){
            options[i].name, is_switch ? optional_argument : required_argument, NULL, -2 - (int)i};
    }
    for (int found, index = 0;
         (found = getopt_long_only(argc, argv, ":hj:o:x:", table, &index)) != -1;) {
        if (found == '?')
            return diag_about(diag, settings->program, "unknown option '%s'; try --help",
                              argv[optind - 1]);
        if (found == ':')
            return diag_about(diag, settings->program, "%s needs a value", argv[optind - 1]);
        const Option *option = option_found(found > 0 ? found : 0, index);
        const char *problem = set_option(arena, settings, option, optarg);
        if (problem)
            return diag_about(diag, settings->program, "%s%s %s", option->name[1] ? "--" : "-",
                              option->name, problem);
    }
    for (; optind < argc; optind++)
        VEC_PUSH(arena, &settings->files, argv[optind]);
    return true;
}

/* Each of these gives NULL, or why the options make no sense together. */
static const char *conflict_with_rules(const Settings *settings)
{
    if (settings->passes || settings->bidirectional || settings->fail_src_ub)
        return "--passes, --bidirectional and --fail-src-ub do not apply to rules";
    return NULL;
}

static const char *conflict_with_functions(const Settings *settings)
{
    if (settings->files.len > 2)
        return "expected one or two input files";
    if (settings->passes && settings->files.len == 2)
        return "--passes takes one input file";
    if (settings->all_widths || settings->root_only)
        return "--all-widths and --root-only apply to rules only";
    return NULL;
}

static const char *conflict(const Settings *settings)
{
    if (!settings->files.len && !settings->builtin)
        return "no input file; try --help";
    if (settings->partial_undef && settings->no_undef)
        return "--partial-undef contradicts --disable-undef-input";
    if (settings->cache && settings->no_cache)
        return "--cache contradicts --no-cache";
    if (!settings->jobs || settings->jobs > MAX_JOBS)
        return "-j expects 1 to 1024 workers";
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
    if (settings->files.len &&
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
        settings->fail_src_ub || (!settings->quiet && !settings->json && !settings->of_rules);
    return true;
}

bool settings_parse(Arena *arena, int argc, char **argv, Settings *settings, Diag *diag)
{
    const char *program = basename(argv[0]);
    *settings = (Settings){.program = program,
                           .src_prefix = "src",
                           .tgt_prefix = "tgt",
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
    if (!parse_options(arena, argc, argv, settings, diag) || !settle_defaults(settings, diag))
        return false;
    const char *problem = settings->help || settings->version ? NULL : conflict(settings);
    return !problem || diag_about(diag, program, "%s", problem);
}
