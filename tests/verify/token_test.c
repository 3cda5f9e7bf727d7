/* One token of a module is dropped, replaced or joined by another. If opt then prints the two
 * differently, but for names and for what ir/attrs/attrs.def calls a hint, they must not count as
 * identical, and may be proved only if the change is of a harmless kind and running agrees. Files
 * that are given as arguments are tried in place of the usual ones. */
#include "interp/trial/trial.h"
#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"
#include "support/random.h"
#include "tests/harness.h"
#include "verify/pairing.h"
#include "verify/semantics/calls/library.h"
#include "verify/verify.h"

static const char *const usual_files[] = {"corpus/llvm/linked.ll", "corpus/demo/squeeze.ll", NULL};
static const char *const *files = usual_files;

/* ---- What opt makes of a module */

typedef struct {
    Arena *arena;
    const Lexicon *lexicon;
    Str text;
    Buf out;
    IntMap met;      /* for each number of a node, its place in the order of meeting */
    bool is_in_body; /* where the features of a target mean nothing */
} Meaning;

static void add_tokens(Meaning *m, Lexer lexer, uint32_t end);

static Lexer definition_of(const Meaning *m, const char *lead, Str name, uint32_t *end)
{
    const Str key = str_format(m->arena, "\n%s%.*s = ", lead, STR_ARG(name));
    const char *at = strstr(m->text.ptr, key.ptr);
    assert_non_null(at);
    *end = (uint32_t)(strchr(at + 1, '\n') - m->text.ptr);
    return lexer_at(m->lexicon, m->text, (uint32_t)(at + key.len - m->text.ptr));
}

static void add_reference(Meaning *m, const Lexer *lexer)
{
    const bool is_group = lexer->token.kind == TOKEN_HASH;
    uint32_t end;
    if (!is_group) {
        uint32_t **place = (uint32_t **)intmap_slot(m->arena, &m->met, lexer->token.number);
        const bool is_new = !*place;
        *place = is_new ? arena_copy(m->arena, &m->met.len, sizeof m->met.len) : *place;
        buf_printf(&m->out, "!%u ", **place);
        if (!is_new)
            return;
    }
    const Lexer inner = definition_of(m, is_group ? "attributes " : "", lexer_text(lexer), &end);
    add_tokens(m, inner, end);
}

/* Of a loop's properties, only mustprogress means anything. */
static void add_loop(Meaning *m, const Lexer *lexer)
{
    Meaning loop = {m->arena, m->lexicon, m->text, .out = {0}};
    add_reference(&loop, lexer);
    buf_text(&m->out,
             strstr(buf_view(&loop.out).ptr, "loop.mustprogress\"") ? "mustprogress " : "");
    buf_release(&loop.out);
}

static void add_tokens(Meaning *m, Lexer lexer, uint32_t end)
{
    while (lexer.token.start < end) {
        const Token token = lexer.token;
        const Str string = token.kind == TOKEN_STRING ? lexer_string(&lexer, m->arena) : (Str){0};
        const AttrKind kind = string.len ? lexicon_find(m->lexicon, string)->row : token.word->row;
        const bool is_idle = attr_table[kind].role == ROLE_HINT || kind == ROW_UNNAMED_HERE ||
                             (kind == ROW_FEATURES && m->is_in_body) ||
                             (kind == ROW_DENORMALS && lexer_peek(&lexer).kind != '=');
        const bool is_bit = attr_table[kind].bit; /* its node says nothing */
        if (token.kind == TOKEN_METADATA && (is_idle || is_bit || kind == ROW_LOOP)) {
            buf_str(&m->out, is_bit ? lexer_text(&lexer) : STR(""));
            lexer_next(&lexer);
            if (kind == ROW_LOOP)
                add_loop(m, &lexer);
        } else if (is_idle) {
            lexer_skip_attribute(&lexer);
            continue;
        } else if ((token.kind == TOKEN_HASH || token.kind == TOKEN_METADATA) && token.numbered) {
            add_reference(m, &lexer);
        } else if (!strchr(",{}", token.kind)) {
            buf_printf(&m->out, "%.*s ", STR_ARG(lexer_text(&lexer)));
        }
        lexer_next(&lexer);
    }
}

/* NULL if opt refuses it. */
static const char *meaning_of(Sandbox *box, const Lexicon *lexicon, Str text)
{
    sandbox_write(box, "module.ll", text.ptr);
    const Ran ran = sandbox_run(box, "opt-22 -S -passes=strip,strip-dead-prototypes module.ll");
    if (ran.status)
        return NULL;
    Meaning m = {&box->arena, lexicon, str_of(ran.out), .out = {0}};
    for (const char *line = ran.out, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strchr("!;as", *line) || str_starts(str_of(line), STR("target datalayout")))
            continue;
        m.is_in_body = *line == ' ';
        add_tokens(&m, lexer_at(lexicon, m.text, (uint32_t)(line - ran.out)),
                   (uint32_t)(end - ran.out));
        buf_char(&m.out, '\n');
    }
    return buf_finish(&box->arena, &m.out).ptr;
}

/* ---- What we make of it */

/* TOLD_APART is proved, though running shows a difference. */
typedef enum { UNREADABLE, DIFFERENT, TOLD_APART, PROVED, IDENTICAL } Likeness;

static Likeness compare_functions(Verifier *verifier, Arena *arena, Function *old, Function *new)
{
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET / 4};
    const TrialOptions trial = {20000, .is_rough = true, .is_library = name_has_meaning};
    const char *unsupported;
    Pair pair;
    if (!pairing_make(old, new, &pair, &unsupported, &(Diag){0}) || unsupported)
        return DIFFERENT;
    if (pair_is_identical(&pair))
        return IDENTICAL;
    pairing_lend_callees(arena, &pair, true);
    if (!verdict_holds(verify_pair(verifier, arena, &pair, &options).verdict))
        return DIFFERENT;
    return trial_search(arena, &pair, &trial).verdict == REPLAY_UNCLEAR ? PROVED : TOLD_APART;
}

static Likeness compare(Verifier *verifier, Str before, Str after)
{
    Context context = {0};
    Diag diag = {0};
    Module *new = llvm_read(&context, &(Source){"b", after, false}, &diag);
    Module *old = new ? llvm_read(&context, &(Source){"a", before, false}, &diag) : NULL;
    Likeness least = !old ? UNREADABLE
                     : pairing_check_modules(old, new, &diag) &&
                             !pairing_compare_modules(&context.arena, old, new, true).len
                         ? IDENTICAL
                         : DIFFERENT;
    for (uint32_t i = 0; least > DIFFERENT && i < old->functions.len; i++) {
        Function *function = old->functions.items[i], *other = pairing_find(new, function->name);
        const Likeness own = other && function->blocks.len
                                 ? compare_functions(verifier, &context.arena, function, other)
                                 : IDENTICAL;
        least = own < least ? own : least;
    }
    arena_release(&context.arena);
    return least;
}

/* ---- Changes */

typedef VEC(Token) Tokens;

/* Either of the two may be NULL, or the change would be none. */
typedef struct {
    const Token *gone, *added;
    const Token *at;
    Str line;
} Change;

/* The token gives way to nothing, or to another of its kind, which may also join it. */
static Str mutate(Arena *arena, Random *random, Str text, const Tokens *tokens, Change *change)
{
    const Token *old = &tokens->items[1 + random_below(random, tokens->len - 1)], *new;
    do
        new = &tokens->items[random_below(random, tokens->len)];
    while (new->kind != old->kind);
    const uint64_t way = random_below(random, 4);
    const char *line = text.ptr + old->start;
    while (line > text.ptr && line[-1] != '\n')
        line--;
    *change = (Change){way == 1 ? NULL : old, way ? new : NULL, old, {line, strcspn(line, "\n")}};
    return str_format(arena, "%.*s%s%.*s%s", (int)(way == 1 ? old->end : old->start), text.ptr,
                      way == 1 ? " " : "", way ? (int)(new->end - new->start) : 0,
                      text.ptr + new->start, text.ptr + old->end);
}

static bool is_hint(const Token *token)
{
    return !token || attr_table[token->word->row].role == ROLE_HINT;
}

/* A word that can only add poison or UB. */
static bool is_promise(const Token *token)
{
    const uint32_t others = ATTR_ZEROEXT | ATTR_SIGNEXT | ATTR_NULL_IS_VALID | ATTR_STRICTFP;
    return is_hint(token) || token->word->row == ROW_UNNAMED ||
           token->word->flags & ~FLAG_VOLATILE || token->word->key == KEY_TAIL ||
           attr_table[token->word->row].bit & ~others ||
           attr_table[token->word->row].role == ROLE_PROMISE;
}

static bool drops_promise(const Change *c)
{
    return is_promise(c->gone) && is_hint(c->added);
}

static bool makes_promise(const Change *c)
{
    return is_promise(c->gone) && is_promise(c->added) && !(c->added->word->flags & FLAG_LICENSES);
}

static bool changes_promises(const Change *c)
{
    return c->at->kind == TOKEN_HASH || c->at->kind == TOKEN_METADATA ||
           c->at[-1].word->row == ROW_ALIGN;
}

static bool changes_operand(const Change *c)
{
    return c->line.ptr[0] == ' ' && c->gone && c->added &&
           (c->at->kind == TOKEN_LOCAL || c->at->kind == TOKEN_INTEGER);
}

static bool changes_operation(const Change *c)
{
    if (!c->gone || !c->added)
        return false;
    if (c->at[-1].word->op == OP_ICMP || c->at[-1].word->flags & FLAG_SAMESIGN)
        return true;
    return c->gone->word->key == KEY_OPCODE && op_has(c->gone->word->op, TRAIT_LANEWISE) &&
           op_has(c->added->word->op, TRAIT_LANEWISE);
}

static bool changes_step(const Change *c)
{
    return c->at->kind == TOKEN_INT_TYPE && memmem(c->line.ptr, c->line.len, "getelementptr", 13);
}

/* The first is always harmless, and the others where the function makes them so. */
static const struct {
    const char *name;
    bool (*fits)(const Change *change);
} harmless[] = {
    {"a promise dropped", drops_promise},
    {"a promise made", makes_promise},
    {"other attributes, metadata or alignment", changes_promises},
    {"another operand", changes_operand},
    {"another pure operation", changes_operation},
    {"another type in an address", changes_step},
};

/* The first line in which they differ. */
static void report(const char *path, Likeness likeness, const char *before, const char *after)
{
    static const char *const words[] = {[TOLD_APART] = "proved, and told apart by running",
                                        [PROVED] = "proved",
                                        [IDENTICAL] = "identical"};
    size_t at = 0, line = 0;
    for (; before[at] == after[at]; at++)
        line = before[at] == '\n' ? at + 1 : line;
    print_error("%s: %s:\n- %.*s\n+ %.*s\n", path, words[likeness],
                (int)strcspn(before + line, "\n"), before + line, (int)strcspn(after + line, "\n"),
                after + line);
}

static Tokens tokens_of(Arena *arena, const Lexicon *lexicon, Str text)
{
    Tokens tokens = {0};
    for (Lexer lexer = lexer_at(lexicon, text, 0); lexer.token.kind != TOKEN_END;
         lexer_next(&lexer))
        if (lexer.token.kind > TOKEN_END)
            VEC_PUSH(arena, &tokens, lexer.token);
    return tokens;
}

/* Returns how many mutants are proved. */
static unsigned check_file(Sandbox *box, Verifier *verifier, const char *path)
{
    const Lexicon *lexicon = lexicon_new(&box->arena);
    Random random = {1};
    Source source;
    unsigned counts[IDENTICAL + 1] = {0}, kinds[COUNT_OF(harmless)] = {0}, wrong = 0;
    assert_true(source_read(&box->arena, path, &source, &(Diag){0}));
    const Tokens tokens = tokens_of(&box->arena, lexicon, source.text);
    const char *original = meaning_of(box, lexicon, source.text);
    assert_non_null(original);
    assert_int_equal(compare(verifier, source.text, source.text), IDENTICAL);
    for (unsigned round = scaled_rounds(60); round > 0; round--) {
        Arena arena = {0};
        Change change;
        const Str mutant = mutate(&arena, &random, source.text, &tokens, &change);
        const Likeness likeness =
            str_equal(mutant, source.text) ? UNREADABLE : compare(verifier, source.text, mutant);
        const char *meaning = likeness > DIFFERENT ? meaning_of(box, lexicon, mutant) : NULL;
        size_t kind = likeness == PROVED ? 0 : COUNT_OF(harmless);
        const bool differs = meaning && strcmp(meaning, original) != 0;
        while (differs && kind < COUNT_OF(harmless) && !harmless[kind].fits(&change))
            kind++;
        counts[likeness]++;
        if (differs && kind < COUNT_OF(harmless))
            kinds[kind]++;
        else if (differs && ++wrong)
            report(path, likeness, source.text.ptr, mutant.ptr);
        arena_release(&arena);
    }
    print_message("%s: %u mutants differ, %u are identical, %u are proved\n", path,
                  counts[DIFFERENT], counts[IDENTICAL], counts[PROVED]);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        print_message("  %u by %s\n", kinds[i], harmless[i].name);
    assert_true(counts[DIFFERENT] > 0);
    assert_int_equal(wrong, 0);
    return counts[PROVED];
}

static void no_token_with_a_meaning_is_overlooked(void **state)
{
    unsigned proved = 0;
    require_program(*state, "opt-22");
    Verifier *verifier = verifier_new();
    for (const char *const *path = files; *path; path++)
        proved += check_file(*state, verifier, *path);
    verifier_free(verifier);
    assert_true(proved > 0);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {SANDBOXED(no_token_with_a_meaning_is_overlooked)};
    files = count > 1 ? (const char *const *)words + 1 : usual_files;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
