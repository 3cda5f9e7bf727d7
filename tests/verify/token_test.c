/* One token of a module is dropped or replaced. If the two modules then count as identical, opt
 * must print them alike, but for names and for what ir/attrs/attrs.def calls a hint. Files that are
 * given as arguments are tried in place of the usual ones. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"
#include "support/random.h"
#include "tests/harness.h"
#include "verify/pairing.h"

static const char *const usual_files[] = {"corpus/llvm/linked.ll", "corpus/demo/squeeze.ll", NULL};
static const char *const *files = usual_files;

/* ---- What opt makes of a module */

typedef struct {
    Arena *arena;
    const Lexicon *lexicon;
    Str text;
    Buf out;
    IntMap met; /* for each number of a node, its place in the order of meeting */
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
        const bool is_hint = attr_table[kind].role == ROLE_HINT || kind == ROW_UNNAMED_HERE ||
                             (kind == ROW_DENORMALS && lexer_peek(&lexer).kind != '=');
        const bool is_bit = attr_table[kind].bit; /* its node says nothing */
        if (token.kind == TOKEN_METADATA && (is_hint || is_bit || kind == ROW_LOOP)) {
            buf_str(&m->out, is_bit ? lexer_text(&lexer) : STR(""));
            lexer_next(&lexer);
            if (kind == ROW_LOOP)
                add_loop(m, &lexer);
        } else if (is_hint) {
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
        add_tokens(&m, lexer_at(lexicon, m.text, (uint32_t)(line - ran.out)),
                   (uint32_t)(end - ran.out));
        buf_char(&m.out, '\n');
    }
    const char *meaning = str_copy(&box->arena, buf_view(&m.out)).ptr;
    buf_release(&m.out);
    return meaning;
}

/* ---- What we make of it */

typedef enum { UNREADABLE, DIFFERENT, IDENTICAL } Likeness;

static Likeness compare(Str before, Str after)
{
    Context context = {0};
    Diag diag = {0};
    Module *new = llvm_read(&context, &(Source){"b", after, false}, &diag);
    Module *old = new ? llvm_read(&context, &(Source){"a", before, false}, &diag) : NULL;
    bool same = old && pairing_check_modules(old, new, &diag) &&
                !pairing_compare_modules(&context.arena, old, new).len;
    for (uint32_t i = 0; same && i < old->functions.len; i++) {
        Function *function = old->functions.items[i], *other = pairing_find(new, function->name);
        const char *unsupported;
        Pair pair;
        same = !other || (pairing_make(function, other, &pair, &unsupported, &diag) &&
                          !unsupported && pair_is_identical(&pair));
    }
    arena_release(&context.arena);
    return !new ? UNREADABLE : same ? IDENTICAL : DIFFERENT;
}

typedef VEC(Token) Tokens;

/* The token gives way to nothing, or to another of its kind, which may also join it. */
static Str mutate(Arena *arena, Random *random, Str text, const Tokens *tokens, Token *changed)
{
    const Token old = *changed = tokens->items[random_below(random, tokens->len)];
    Token new;
    do
        new = tokens->items[random_below(random, tokens->len)];
    while (new.kind != old.kind);
    const uint64_t way = random_below(random, 4);
    return str_format(arena, "%.*s%s%.*s%s", (int)(way == 1 ? old.end : old.start), text.ptr,
                      way == 1 ? " " : "", way ? (int)(new.end - new.start) : 0,
                      text.ptr + new.start, text.ptr + old.end);
}

/* The first line in which they differ. */
static void report(const char *path, Token changed, const char *before, const char *after)
{
    size_t at = 0, line = 0;
    for (; before[at] == after[at]; at++)
        line = before[at] == '\n' ? at + 1 : line;
    print_error("%s, at byte %u: identical, but\n- %.*s\n+ %.*s\n", path, changed.start,
                (int)strcspn(before + line, "\n"), before + line, (int)strcspn(after + line, "\n"),
                after + line);
}

static unsigned check_file(Sandbox *box, const char *path)
{
    const Lexicon *lexicon = lexicon_new(&box->arena);
    Random random = {1};
    Source source;
    Tokens tokens = {0};
    unsigned counts[IDENTICAL + 1] = {0}, wrong = 0;
    assert_true(source_read(&box->arena, path, &source, &(Diag){0}));
    for (Lexer lexer = lexer_at(lexicon, source.text, 0); lexer.token.kind != TOKEN_END;
         lexer_next(&lexer))
        if (lexer.token.kind > TOKEN_END)
            VEC_PUSH(&box->arena, &tokens, lexer.token);
    const char *original = meaning_of(box, lexicon, source.text);
    assert_non_null(original);
    assert_int_equal(compare(source.text, source.text), IDENTICAL);
    for (unsigned round = scaled_rounds(150); round > 0; round--) {
        Arena arena = {0};
        Token changed;
        const Str mutant = mutate(&arena, &random, source.text, &tokens, &changed);
        const Likeness likeness =
            str_equal(mutant, source.text) ? UNREADABLE : compare(source.text, mutant);
        const char *meaning = likeness == IDENTICAL ? meaning_of(box, lexicon, mutant) : NULL;
        counts[likeness]++;
        if (meaning && strcmp(meaning, original) != 0) {
            report(path, changed, original, meaning);
            wrong++;
        }
        arena_release(&arena);
    }
    print_message("%s: %u mutants differ, %u are identical\n", path, counts[DIFFERENT],
                  counts[IDENTICAL]);
    assert_true(counts[DIFFERENT] > 0);
    return wrong;
}

static void no_token_with_a_meaning_is_overlooked(void **state)
{
    unsigned wrong = 0;
    require_program(*state, "opt-22");
    for (const char *const *path = files; *path; path++)
        wrong += check_file(*state, *path);
    assert_int_equal(wrong, 0);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {SANDBOXED(no_token_with_a_meaning_is_overlooked)};
    files = count > 1 ? (const char *const *)words + 1 : usual_files;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
