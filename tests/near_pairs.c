#include "tests/near_pairs.h"

#include "tests/parse.h"

enum { SLOTS = 3 };

typedef struct {
    unsigned name, form, slots[SLOTS];
    bool guarded, dropped;
} Statement;

typedef struct {
    Statement statements[MAX_STATEMENTS + 1]; /* the one after the last names the result */
    unsigned count;
} Program;

/* An odd slot names the result of some statement, or stands for another value if that has none. */
static void write_value(Buf *out, const Language *l, const Program *p, unsigned at, unsigned slot)
{
    for (unsigned i = 0; slot % 2 && i < at; i++) {
        const Statement *s = &p->statements[i];
        if (s->name == slot / 2 % p->count && !s->dropped && strstr(l->forms[s->form], "$r")) {
            buf_printf(out, "%%r%u", s->name);
            return;
        }
    }
    buf_text(out, l->values[slot / 2 % l->value_count]);
}

static void write_statement(Buf *out, const Language *l, const Program *p, unsigned at)
{
    const Statement *s = &p->statements[at];
    const char *form = l->forms[s->form];
    const unsigned n = s->name, *slot = s->slots;
    if (s->guarded) {
        buf_printf(out, "br label %%test%u\ntest%u:\n%%c%u = trunc %s ", n, n, n, l->type);
        write_value(out, l, p, at, s->slots[SLOTS - 1] / 3);
        buf_printf(out, " to i1\nbr i1 %%c%u, label %%then%u, label %%end%u\nthen%u:\n", n, n, n,
                   n);
    }
    for (const char *c = form; *c; c++) {
        if (*c != '$')
            buf_char(out, *c);
        else if (*++c == 'v')
            write_value(out, l, p, at, *slot++);
        else if (*c == 'n')
            buf_uint(out, n);
        else if (*c == 'p')
            buf_text(out, l->pointers[*slot++ % l->pointer_count]);
        else
            buf_printf(out, "%%%c%u", *c == 'r' && s->guarded ? 'g' : *c, n);
    }
    buf_char(out, '\n');
    if (s->guarded)
        buf_printf(out, "br label %%last%u\nlast%u:\nbr label %%end%u\nend%u:\n", n, n, n, n);
    if (s->guarded && strstr(form, "$r"))
        buf_printf(out, "%%r%u = phi %s [%%g%u, %%last%u], [0, %%test%u]\n", n, l->type, n, n, n);
}

static void write_program(Buf *out, const Language *l, const Program *p, const char *name)
{
    buf_printf(out, "define %s @%s(%s) %s {\n%s", l->type, name, l->parameters,
               l->attributes ? l->attributes : "", l->prelude);
    for (unsigned i = 0; i < p->count; i++)
        if (!p->statements[i].dropped)
            write_statement(out, l, p, i);
    buf_printf(out, "ret %s ", l->type);
    write_value(out, l, p, p->count, p->statements[p->count].slots[0]);
    buf_text(out, "\n}\n");
}

static void mutate(Random *random, const Language *l, Program *p)
{
    Statement *s = &p->statements[random_below(random, p->count)], old = *s;
    Statement *other = &p->statements[random_below(random, p->count)];
    switch (random_below(random, 6)) {
    case 0: s->dropped = !s->dropped; break;
    case 1: s->guarded = !s->guarded; break;
    case 2: s->form = random_below(random, l->form_count); break;
    case 3: *s = *other, *other = old; break;
    case 4: p->statements[p->count].slots[0] = random_below(random, 1000); break;
    default: s->slots[random_below(random, 2)] = random_below(random, 1000);
    }
}

Pair near_pair(Context *context, Random *random, const Language *l, unsigned most)
{
    Program sides[2] = {{.count = 2 + random_below(random, most - 1)}};
    for (unsigned i = 0; i < sides[0].count; i++) {
        Statement *s = &sides[0].statements[i];
        *s = (Statement){i, random_below(random, l->form_count),
                         .guarded = random_one_in(random, 8)};
        for (unsigned k = 0; k < SLOTS; k++)
            s->slots[k] = random_below(random, 1000);
    }
    sides[0].statements[sides[0].count].slots[0] = 2 * sides[0].count - 1;
    sides[1] = sides[0];
    do
        mutate(random, l, &sides[random_below(random, 2)]);
    while (random_one_in(random, 2));
    Buf text = {0};
    buf_text(&text, l->declarations);
    write_program(&text, l, &sides[0], "src");
    write_program(&text, l, &sides[1], "tgt");
    return parse_pair(context, buf_finish(&context->arena, &text).ptr);
}
