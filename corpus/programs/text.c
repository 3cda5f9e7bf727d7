/* Prints C-like text with stb_sprintf, lexes it, and counts the tokens in stb_ds tables. */
#define STB_SPRINTF_NOUNALIGNED
#define STB_SPRINTF_IMPLEMENTATION
#define STB_C_LEXER_IMPLEMENTATION
#define STB_DS_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_ds.h>
#include <stb/stb_sprintf.h>

#include "driver.h"

static void formats(void)
{
    char line[700];
    uint64_t sum = 1;
    for (int i = 0; i < 2000; i++) {
        long long wide = (long long)(random64() >> (1 + i % 60)) * (i & 1 ? -1 : 1);
        int narrow = (int)(wide % 2000000000);
        double real = (double)wide / (1 + random32() % 100000);
        int size = stbsp_snprintf(
            line, sizeof line, "%d|%+12d|%-9u|%#x|%#o|%'lld|%020llX|%b|%c|%*.*s|%%", narrow, narrow,
            narrow, narrow, narrow, wide, wide, i, 'a' + i % 26, i % 15, i % 7, "peephole");
        sum = checksum(sum, line, (size_t)size);
        size = stbsp_sprintf(line, "%f|%.*e|%g|%a|%'.2f|%$d|%G", real, i % 17, real, real, real,
                             real, narrow, real * 1e-200);
        sum = checksum(sum, line, (size_t)size);
        if (i % 500 == 1)
            puts(line);
    }
    report("sprintf", sum);
}

static char *generate_source(void)
{
    static const char *const operators[] = {"+",  "<<=", "->", "&&", "!=", ">>",
                                            "%=", "|",   "--", "<=", "^="};
    char *source = NULL, line[200];
    for (int i = 0; i < 1500; i++) {
        uint32_t r = random32();
        int size = stbsp_snprintf(
            line, sizeof line, "v%u %s 0x%x * %u - %.3f; /* %d */ f(\"s\\n%u\", 'q'); // x\n",
            r % 311, operators[r % 11], r >> 12, 1 + r % 997, r / 65536.0, i, r % 53);
        memcpy(arraddnptr(source, size), line, (size_t)size);
    }
    arrput(source, '\0');
    return source;
}

static void count_tokens(const char *source)
{
    struct {
        char *key;
        int value;
    } *names = NULL;
    struct {
        long key;
        int value;
    } *numbers = NULL;
    char storage[256];
    uint64_t sum = 1;
    stb_lexer lexer;
    sh_new_arena(names);
    stb_c_lexer_init(&lexer, source, source + strlen(source), storage, sizeof storage);
    while (stb_c_lexer_get_token(&lexer)) {
        CHECK(lexer.token != CLEX_parse_error);
        sum = mix(sum, (uint64_t)lexer.token);
        if (lexer.token == CLEX_id || lexer.token == CLEX_dqstring) {
            int seen = shget(names, lexer.string);
            shput(names, lexer.string, seen + 1);
        } else if (lexer.token == CLEX_intlit) {
            int seen = hmget(numbers, lexer.int_number);
            hmput(numbers, lexer.int_number, seen + 1);
        }
    }
    report("tokens", sum);
    for (long key = 0; key < 1000; key++)
        sum = mix(sum, (uint64_t)hmdel(numbers, key));
    for (int i = 0; i < 300; i++) {
        stbsp_sprintf(storage, "v%d", i);
        sum = mix(sum, (uint64_t)shget(names, storage));
        (void)shdel(names, storage);
    }
    for (ptrdiff_t i = 0; i < hmlen(numbers); i++)
        sum = mix(sum, (uint64_t)(numbers[i].key * numbers[i].value));
    printf("%td names, %td numbers\n", shlen(names), hmlen(numbers));
    report("tables", sum);
    shfree(names);
    hmfree(numbers);
}

int main(void)
{
    formats();
    char *source = generate_source();
    count_tokens(source);
    arrfree(source);
    return 0;
}
