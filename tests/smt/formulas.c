#include "tests/smt/formulas.h"

static unsigned below(Generator *g, unsigned bound)
{
    return random_below(&g->random, bound);
}

Generator generator_new(Terms *ts, bool plain, uint64_t seed, Mix mix, unsigned width)
{
    terms_reset(ts, plain);
    Generator g = {.ts = ts, .random = {seed}, .mix = mix, .width = width};
    for (unsigned i = 0; i < VARIABLE_COUNT; i++)
        g.variables[i] = term_var(ts, width, "x");
    return g;
}

static Term generate_leaf(Generator *g)
{
    if (below(g, 3) == 0)
        return term_const(g->ts, sample_integer(terms_arena(g->ts), &g->random, g->width));
    if (g->made && below(g, 3) == 0)
        return g->pool[below(g, g->made < COUNT_OF(g->pool) ? g->made : COUNT_OF(g->pool))];
    return g->variables[below(g, VARIABLE_COUNT)];
}

static TermOp generate_op(Generator *g)
{
    static const TermOp arithmetic[] = {TERM_ADD,  TERM_SUB,  TERM_MUL,  TERM_MUL,
                                        TERM_UDIV, TERM_UREM, TERM_SDIV, TERM_SREM};
    if (g->mix == MIX_ARITHMETIC && below(g, 6))
        return arithmetic[below(g, COUNT_OF(arithmetic))];
    return TERM_AND + below(g, (g->mix == MIX_BITS ? TERM_MUL : TERM_ASHR) - TERM_AND + 1);
}

static Term extend(Generator *g, Term a, unsigned width)
{
    return below(g, 2) ? term_zext(g->ts, a, width) : term_sext(g->ts, a, width);
}

static Term slice(Generator *g, Term a, unsigned width)
{
    return term_extract(g->ts, a, below(g, 2) ? 0 : below(g, a->width - width + 1), width);
}

static Term generate_operation(Generator *g, unsigned depth)
{
    Terms *ts = g->ts;
    const Term a = generate_value(g, depth), b = generate_value(g, depth);
    const unsigned part = 1 + below(g, g->width);
    switch (below(g, 16)) {
    case 0: return term_unary(ts, below(g, 2) ? TERM_NOT : TERM_NOT + below(g, 4), a);
    case 1:
        if (!g->condition || below(g, 2))
            g->condition = generate_condition(g, depth);
        return term_ite(ts, g->condition, a, b);
    case 2: return extend(g, slice(g, a, part), g->width);
    case 3: return extend(g, generate_condition(g, depth), g->width);
    case 4: return slice(g, term_concat(ts, a, b), g->width);
    case 5: {
        const Term x = extend(g, a, g->width + part), y = extend(g, b, g->width + part);
        return slice(g, term_binary(ts, generate_op(g), x, y), g->width);
    }
    case 6: return term_binary(ts, TERM_SHL + below(g, 3), a, term_uint(ts, g->width, part - 1));
    case 7: return term_neg(ts, a);
    case 8:
    case 9:
        if (g->mix == MIX_FUNCTIONS)
            return term_apply(ts, "f", g->width, (Term[]){a, b}, 1 + below(g, 2));
        return term_binary(ts, generate_op(g), a, b);
    default: return term_binary(ts, generate_op(g), a, b);
    }
}

Term generate_value(Generator *g, unsigned depth)
{
    if (depth == 0 || below(g, 5) == 0)
        return generate_leaf(g);
    const Term value = generate_operation(g, depth - 1);
    return g->pool[g->made++ % COUNT_OF(g->pool)] = value;
}

Term generate_condition(Generator *g, unsigned depth)
{
    Terms *ts = g->ts;
    if (depth > 0 && below(g, 3) == 0) {
        const Term a = generate_condition(g, depth - 1), b = generate_condition(g, depth - 1);
        if (below(g, 5) == 0)
            return term_ite(ts, generate_condition(g, 0), a, b);
        return term_binary(ts, TERM_AND + below(g, 3), a, b);
    }
    const Term a = generate_value(g, depth), b = generate_value(g, depth);
    const Term test = term_binary(ts, TERM_EQ + below(g, below(g, 2) ? 3 : 8), a, b);
    return below(g, 2) ? test : term_not(ts, test);
}

/* Identities in postfix: the premise, then the two sides. a, b and c are any terms; a capital is
 * the signed form of an operation; o is a product's overflow, v a sum's, # a population count. */
static const char *const identities[] = {
    "00= ab+c* ac*bc*+",
    "00= ab+ab+* aa*bb*+ab*2*+",
    "00= aab/b*- ab%",
    "00= aabDb*- abR",
    "abo!b0=!& ab*b/ a",
    "abO!b0=!& ab*bD a",
    "bco!b0=!&c0=!& ab/c/ abc*/",
    "00= ab&ab|+ ab+",
    "00= ab^ab&2*+ ab+",
    "00= ab&#ab|#+ a#b#+",
    "00= a1b{* ab{",
    "00= ab&ab|*ab~&a~b&*+ ab*",
    "00= a3/2/ a6/",
    "abo!b0=!& ab*b% 0",
    "aco!bco!&c0=!& ac*bc*< ab<",
    "00= abv ab+a<",
    "00= ab{b} a0~b}&",
    "a0=! abo 0~a/b<",
    "00= 0a-0b-* ab*",
    "00= a~b+~ ab-",
    "ab= ac* bc*",
    "b0=! ab%b< 00=",
    "00= ab+c{ ac{bc{+",
    "a0L!b0L!& abD ab/",
    "00= a3R3R a3R",
    "00= ab^c} ac}bc}^",
    "00= a2D a0a2R-+2D",
    "00= a3%0= a0~3/2*1+*0~3/1+<",
    "bcO!b0=!&c0=!& abDcD abc*D",
    "bc%0= ab%c% ac%",
    "bcR0= abRcR acR",
    "aco!bco!&c0=!& ac*bc*/ ab/",
    "acO!bcO!&c0=!& ac*bc*D abD",
    "b0=!a0L& 0a-bD 0abD-",
    "ab&0= a#b#+ ab|#",
    "a1&0= a1}b*2* ab*",
    "a1{1]a= a2*2D a",
    "abo!bc%0=&c0=!& ab*c/ abc/*",
    "b1&1= ab*cb*= ac=",
    "00= a3*b3*= ab=",
    "00= a3*1= a3*2*2=a3*1=&",
};

static Term apply_symbol(Terms *ts, char symbol, Term a, Term b)
{
    static const char symbols[] = "&|^+-*/%DR{}]=<LvVWoO"; /* in the order of TermOp */
    return term_binary(ts, TERM_AND + (strchr(symbols, symbol) - symbols), a, b);
}

/* Another symbol of the same type. */
static char near_symbol(Generator *g, char symbol)
{
    static const char *const families[] = {"abc01236", "+-*/%DR{}]^", "=<LvVWoO", "&|", "~#"};
    for (unsigned i = 0; i < COUNT_OF(families); i++)
        if (strchr(families[i], symbol))
            return families[i][below(g, strlen(families[i]))];
    return symbol;
}

Term generate_claim(Generator *g)
{
    Terms *ts = g->ts;
    Term holes[3], stack[8] = {0};
    for (unsigned i = 0; i < 3; i++)
        holes[i] = below(g, 2) ? g->variables[i] : generate_value(g, below(g, 3));
    const char *text = identities[below(g, COUNT_OF(identities))];
    const unsigned changed = below(g, 2 * strlen(text));
    unsigned top = 0;
    for (unsigned i = 0; text[i]; i++) {
        const char symbol = i == changed ? near_symbol(g, text[i]) : text[i];
        if (symbol >= 'a' && symbol <= 'c') {
            stack[top++] = holes[symbol - 'a'];
        } else if (symbol >= '0' && symbol <= '9') {
            stack[top++] = term_uint(ts, g->width, symbol - '0');
        } else if (strchr("~!#", symbol)) {
            stack[top - 1] =
                term_unary(ts, symbol == '#' ? TERM_POPCOUNT : TERM_NOT, stack[top - 1]);
        } else if (symbol != ' ') {
            top--;
            stack[top - 1] = apply_symbol(ts, symbol, stack[top - 1], stack[top]);
        }
    }
    return term_and(ts, stack[0], term_ne(ts, stack[1], stack[2]));
}

static bool holds_at(const Generator *g, const Cone *cone, Wide *values, uint64_t input)
{
    for (uint32_t i = 0; i < cone->len; i++) {
        const Term a = cone->nodes[i].term;
        Wide args[3];
        for (uint32_t k = 0; k < a->count; k++)
            args[k] = values[cone->nodes[i].args[k]];
        values[i] = a->op == TERM_VAR
                        ? wide_of(NULL, a->width, input >> (a->id - g->variables[0]->id) * g->width)
                        : term_compute(terms_arena(g->ts), a, args);
    }
    return values[cone->len - 1].word;
}

bool satisfiable_by_exhaustion(const Generator *g, Term formula, unsigned existential)
{
    const Cone cone = cone_of(g->ts, terms_arena(g->ts), &formula, 1);
    Wide *values = ARENA_ARRAY(terms_arena(g->ts), Wide, cone.len);
    const uint64_t step = (uint64_t)1 << existential * g->width;
    const uint64_t end = (uint64_t)1 << VARIABLE_COUNT * g->width;
    for (uint64_t first = 0; first < step; first++) {
        uint64_t input = first;
        while (input < end && holds_at(g, &cone, values, input))
            input += step;
        if (input >= end)
            return true;
    }
    return false;
}
