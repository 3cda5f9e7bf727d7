/* Reads of cells that vary, and the choices that operations make.
 *
 * The target's reads are free variables. The first in a comparison may be the input's base: the
 * base is otherwise used only for values that are the same on every read, so it can be taken to be
 * whichever member shows the fault. A target that reads each input once then costs nothing extra.
 * The source's reads are universal variables, or in PASS_GUESS copies of the target's. */
#include "verify/semantics/choices.h"
#include "verify/semantics/tie.h"

enum { MAX_DEPTH = 1000 };

/* One read of a cell by the target. */
struct Reading {
    Scalar value;
    bool inner; /* it was for a cell that the source has too, and will take whole */
    bool taken;
};

/* The operation that is being evaluated. */
struct Evaluation {
    Cell *cell;
    const Cell *twin;
    Term at_base; /* NULL while the base itself is computed */
    unsigned made;
};

typedef struct {
    Encoder *e;
    TargetRead kind;
    bool for_freeze, expand_settled;
    unsigned generation; /* 0 to follow the target's readings */
    unsigned depth, shared_depth;
    uint64_t route;
} Reader;

static Term universal(Encoder *e, unsigned width, Universal about)
{
    about.variable = term_var(e->ts, width, "choice");
    VEC_PUSH(e->arena, &e->choices->universals, about);
    return about.variable;
}

Term encoder_choose(Encoder *e, unsigned width, Term guess)
{
    struct Evaluation *now = e->choices->evaluation;
    const unsigned index = now->made++;
    const Cell *twin = now->twin;
    Term choice;
    if (e->side->id == TARGET) {
        choice = term_var(e->ts, width, "choice");
        VEC_PUSH(e->arena, &e->choices->of_target, choice);
    } else if (e->choices->is_open) {
        return universal(e, width, (Universal){.guess = guess});
    } else if (e->names) {
        choice = guess ? guess : term_uint(e->ts, width, 0);
    } else {
        const Term copied = twin && index < twin->choices.len ? twin->choices.items[index] : NULL;
        const bool of_freeze = now->cell->recipe.freezes;
        choice =
            universal(e, width, (Universal){NULL, copied, guess, NULL, !now->at_base, of_freeze});
    }
    TermVec *made = &now->cell->choices;
    if (!now->at_base) {
        VEC_PUSH(e->arena, made, choice);
        return choice;
    }
    /* The operation ran once, so reads that see the same operands see the same outcome. */
    const bool repeats = index < made->len && made->items[index]->width == width;
    return repeats ? term_ite(e->ts, now->at_base, made->items[index], choice) : choice;
}

bool encoder_keep_order(Encoder *e, bool swapped)
{
    struct Evaluation *now = e->choices->evaluation;
    if (!now->at_base)
        now->cell->swapped = swapped;
    return now->cell->swapped;
}

Scalar cell_evaluate(Encoder *e, Cell *cell, const Scalar *args, const Cell *twin)
{
    struct Evaluation evaluation = {.cell = cell, .twin = twin}, *outer = e->choices->evaluation;
    if (cell->base.bits) {
        evaluation.at_base = term_bool(e->ts, true);
        for (unsigned i = 0; cell->choices.len && i < cell->count; i++)
            evaluation.at_base = term_and(e->ts, evaluation.at_base,
                                          term_eq(e->ts, args[i].bits, cell->args[i]->base.bits));
    }
    e->choices->evaluation = &evaluation;
    const Scalar result = cell->recipe.evaluate(e, &cell->recipe, args, cell->count);
    e->choices->evaluation = outer;
    return result;
}

static Term new_read(Encoder *e, Input *input)
{
    const Term base = input->reads.items[0];
    Term bits = term_var(e->ts, base->width, "read");
    if (input->undef)
        bits = term_ite(e->ts, input->undef, bits, base);
    VEC_PUSH(e->arena, &input->reads, bits);
    e->choices->reread = true;
    return bits;
}

static Term target_input(const Reader *r, Input *input)
{
    Encoder *e = r->e;
    if (r->kind == READ_NEW) {
        const Term bits = new_read(e, input);
        if (r->for_freeze)
            input->frozen = bits;
        return bits;
    }
    if (input->epoch != e->choices->epoch) {
        input->epoch = e->choices->epoch;
        input->use = r->kind == READ_BASE_FIRST ? 0 : 1;
    }
    const unsigned use = input->use++;
    if (use > input->shared.len) {
        const Term bits = new_read(e, input);
        VEC_PUSH(e->arena, &input->shared, bits);
    }
    return use ? input->shared.items[use - 1] : input->reads.items[0];
}

static Term source_input(const Reader *r, Input *input)
{
    Encoder *e = r->e;
    const Term base = input->reads.items[0];
    if (e->pass == PASS_GUESS && !(input->undef && term_is_true(input->undef))) {
        e->choices->guessed = true;
        if (r->generation)
            return r->generation < input->reads.len ? input->reads.items[r->generation]
                                                    : VEC_LAST(&input->reads);
        return input->frozen ? input->frozen : base;
    }
    if (e->pass == PASS_PICK && !input->undef) {
        Term picked = base;
        for (unsigned i = 1; i < input->reads.len && encoder_step(e); i++)
            picked = term_ite(e->ts, universal(e, 1, (Universal){.of_freeze = r->for_freeze}),
                              input->reads.items[i], picked);
        return picked;
    }
    const Term bits =
        universal(e, base->width, (Universal){.input = input, .of_freeze = r->for_freeze});
    if (input->undef)
        return term_ite(e->ts, input->undef, bits, base);
    VEC_PUSH(e->arena, &input->members, bits);
    return bits;
}

/* The target's read that the source had best repeat, if there is one. */
static const struct Reading *take_reading(const Reader *r, Cell *cell)
{
    const Input *input = cell->input;
    if (r->e->pass != PASS_GUESS || r->generation || cell->epoch != r->e->choices->epoch ||
        (input && input->undef && term_is_true(input->undef)))
        return NULL;
    struct Reading *best = NULL;
    VEC_EACH (struct Reading, reading, &cell->readings)
        if (!best || (best->taken && !reading->taken) ||
            (best->inner && !reading->inner && !reading->taken))
            best = reading;
    r->e->work += cell->readings.len / 16;
    r->e->choices->guessed = true;
    if (best)
        best->taken = true;
    return best;
}

static void note_reading(const Reader *r, Cell *cell, Scalar value)
{
    if (cell->epoch != r->e->choices->epoch)
        cell->readings.len = 0;
    cell->epoch = r->e->choices->epoch;
    VEC_PUSH(r->e->arena, &cell->readings, (struct Reading){value, r->shared_depth > 0, false});
}

static Scalar read_cell(Reader *r, Cell *cell);

static Scalar read_operands(Reader *r, Cell *cell)
{
    Scalar *args = arena_take(r->e->arena, cell->count * sizeof *args);
    bool at_base = true;
    const uint64_t route = r->route;
    r->route = tie_route(cell, route, &r->e->choices->routes);
    for (unsigned i = 0; i < cell->count; i++) {
        const Scalar *base = &cell->args[i]->base;
        args[i] = read_cell(r, cell->args[i]);
        at_base &= args[i].bits == base->bits && args[i].poison == base->poison &&
                   args[i].object == base->object;
    }
    r->route = route;
    return at_base ? cell->base : cell_evaluate(r->e, cell, args, NULL);
}

static Scalar read_anew(Reader *r, Cell *cell)
{
    const bool is_target = r->e->side->id == TARGET;
    const bool stands_alone =
        !cell->tied || (cell->recipe.link == LINK_TIE && !cell->args[0]->tied);
    const struct Reading *reading = is_target || !stands_alone ? NULL : take_reading(r, cell);
    if (reading)
        return reading->value;

    const bool shared = cell->sides == (1U << SOURCE | 1U << TARGET) && stands_alone;
    Scalar value = cell->base;
    if (cell->input) {
        value.bits = is_target ? target_input(r, cell->input) : source_input(r, cell->input);
    } else {
        r->depth++, r->shared_depth += shared;
        value = read_operands(r, cell);
        r->depth--, r->shared_depth -= shared;
    }
    if (is_target && (shared || cell->input))
        note_reading(r, cell, value);
    return value;
}

static Scalar read_cell(Reader *r, Cell *cell)
{
    Encoder *e = r->e;
    if (!cell->varies || (cell->settled && !(r->expand_settled && !r->depth)))
        return cell->base;
    e->too_large |= r->depth > MAX_DEPTH;
    if (!encoder_step(e))
        return cell->base;
    if (cell->recipe.link != LINK_TIE)
        return read_anew(r, cell);
    const uint64_t when = ((uint64_t)e->choices->epoch << 16 | r->generation << 1) + e->side->id;
    const uint64_t key = hash_mix(hash_mix(r->route, (uintptr_t)cell), when);
    const Scalar *known = intmap_get(&e->choices->ties, key);
    if (known)
        return *known;
    const Scalar value = read_anew(r, cell);
    *intmap_slot(e->arena, &e->choices->ties, key) = arena_copy(e->arena, &value, sizeof value);
    return value;
}

static Scalar read_as(Reader reader, SideId id, Cell *cell)
{
    Encoder *e = reader.e;
    Side *running = e->side;
    e->side = &e->sides[id];
    const Scalar value = read_cell(&reader, cell);
    e->side = running;
    return value;
}

void read_begin(Encoder *e)
{
    e->choices->epoch++;
}

Scalar read_as_target(Encoder *e, Cell *cell, TargetRead kind)
{
    return read_as((Reader){.e = e, .kind = kind}, TARGET, cell);
}

Scalar read_as_source(Encoder *e, Cell *cell)
{
    return read_as((Reader){.e = e}, SOURCE, cell);
}

Scalar read_generation(Encoder *e, Cell *cell, unsigned generation)
{
    return read_as((Reader){.e = e, .generation = generation, .expand_settled = true}, SOURCE,
                   cell);
}

Scalar read_for_freeze(Encoder *e, Cell *cell)
{
    return read_as((Reader){.e = e, .kind = READ_NEW, .for_freeze = true}, e->side->id, cell);
}

/* A smaller set only takes behaviours from the source, so it is taken to hold what the target saw
 * and nothing else. */
Term read_constraint(Encoder *e)
{
    Term all = term_bool(e->ts, true);
    VEC_EACH (Input *, input, &e->choices->inputs) {
        VEC_EACH (Term, member, &(*input)->members) {
            Term any = term_bool(e->ts, false);
            VEC_EACH (Term, read, &(*input)->reads)
                if (encoder_step(e))
                    any = term_or(e->ts, any, term_eq(e->ts, *member, *read));
            all = term_and(e->ts, all, any);
        }
    }
    return all;
}
