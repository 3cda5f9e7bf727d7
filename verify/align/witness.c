/* Learns from the case in which an attempt failed. A premise that is false in it, or a name that is
 * not what it stands for, is just what the attempt lacked. Values follow from those of the case as
 * far as they can, and are else unknown. */
#include "smt/term/compute.h"
#include "verify/align/graph.h"

enum {
    MAX_DEPTH = 60,
    MAX_NAMES = 4,
    MAX_SIZED = 1000,
    MAX_PASSED = 4000,
    MAX_TESTED = 100,
    MAX_LEARNED = 2
};

typedef struct {
    bool is_known;
    bool is_given; /* by the case itself */
    uint64_t bits;
} Known;

typedef struct {
    Aligner *a;
    Arena *scratch;
    IntMap values, results; /* of terms, and of applications by their operands' values */
    IntMap opened;
    VEC(uint32_t) narrowed; /* premises of which the case leaves only a part */
    unsigned depth, names, sized;
} Case;

static Known value_of(Case *c, Term term);

static const Known *keep(Case *c, Known known)
{
    return arena_copy(c->scratch, &known, sizeof known);
}

/* 0 unless the operands are known. */
static uint64_t key_of(Case *c, Term application)
{
    uint64_t key = (uintptr_t)application->function;
    for (unsigned i = 0; i < application->count; i++) {
        const Known operand = value_of(c, application->args[i]);
        if (!operand.is_known)
            return 0;
        key = hash_mix(key, operand.bits);
    }
    return key;
}

/* NULL for what is not a name, or is dear to open. */
static Term meaning_of(const Case *c, Term variable)
{
    const Cell *cell = name_owner(c->a->e, variable);
    if (!cell || !cell->name || cell->recipe.freezes)
        return NULL;
    const Scalar meaning = cell->name->meaning;
    return variable == cell->base.bits     ? meaning.bits
           : variable == cell->base.poison ? meaning.poison
                                           : meaning.object;
}

static Known value_of_name(Case *c, Term name)
{
    const Path *path = path_find(c->a->e, name);
    if (path && lemma_is_under(&c->a->parts->lemmas, path))
        return (Known){true, .bits = 1};
    const Term meaning = meaning_of(c, name);
    if (!meaning || c->names >= MAX_NAMES)
        return (Known){0};
    c->names++;
    Known known = value_of(c, meaning);
    c->names--;
    known.is_given = false;
    return known;
}

static Known value_of_operation(Case *c, Term term)
{
    Known operands[3] = {0}, known = {.is_known = term->width <= 64};
    Wide args[3] = {0};
    for (unsigned i = 0; i < term->count; i++) {
        operands[i] = value_of(c, term->args[i]);
        known.is_known &= operands[i].is_known;
        if (operands[i].is_known)
            args[i] = wide_of(c->scratch, term->args[i]->width, operands[i].bits);
    }
    if (known.is_known) {
        known.bits = term_compute(c->scratch, term, args).word;
        return known;
    }
    const Known *decisive = NULL;
    if (term->op == TERM_ITE && operands[0].is_known)
        decisive = &operands[operands[0].bits ? 1 : 2];
    for (unsigned i = 0; i < 2 && term->width == 1 && (term->op == TERM_AND || term->op == TERM_OR);
         i++)
        if (operands[i].is_known && operands[i].bits == (term->op == TERM_OR))
            decisive = &operands[i];
    return decisive ? (Known){decisive->is_known, false, decisive->bits} : known;
}

static Known value_of(Case *c, Term term)
{
    if (term_is_const(term))
        return (Known){term->width <= 64, .bits = term->width <= 64 ? term->value.word : 0};
    const Known *known = ptrmap_get(&c->values, term);
    if (known || c->depth > MAX_DEPTH)
        return known ? *known : (Known){0};
    c->depth++;
    if (term->op == TERM_APPLY)
        known = intmap_get(&c->results, key_of(c, term) | 1);
    if (!known)
        known = keep(c, term->op == TERM_VAR     ? value_of_name(c, term)
                        : term->op == TERM_APPLY ? (Known){0}
                                                 : value_of_operation(c, term));
    c->depth--;
    ptrmap_put(c->scratch, &c->values, term, (void *)known);
    return *known;
}

/* Opens the names through which the term has its value. */
static void open_to_case(Case *c, Term term)
{
    const Known *known = ptrmap_get(&c->values, term);
    if (!known || (!known->is_known && term->op == TERM_VAR) ||
        (known->is_given && term->op == TERM_VAR) || ptrmap_get(&c->opened, term))
        return;
    ptrmap_put(c->scratch, &c->opened, term, c);
    const Term meaning = term->op == TERM_VAR ? meaning_of(c, term) : NULL;
    const Path *path = path_find(c->a->e, term);
    if (meaning && !(path && lemma_is_under(&c->a->parts->lemmas, path))) {
        VEC_PUSH(c->scratch, &c->a->lessons.open, name_owner(c->a->e, term));
        open_to_case(c, meaning);
    }
    for (unsigned i = 0; i < term->count; i++)
        open_to_case(c, term->args[i]);
}

static bool is_false(Case *c, Term term)
{
    const Known known = value_of(c, term);
    return known.is_known && !known.bits;
}

/* Whether it is a disjunction of which a part is false. */
static bool is_narrowed(Case *c, Term fact)
{
    Terms *ts = c->a->e->ts;
    const bool is_negated = fact->op == TERM_NOT;
    const Term inner = is_negated ? fact->args[0] : fact;
    bool is = false;
    for (unsigned i = 0; inner->op == (is_negated ? TERM_AND : TERM_OR) && i < 2; i++)
        is |= is_false(c, is_negated ? term_not(ts, inner->args[i]) : inner->args[i]);
    return is && !value_of(c, fact).is_known;
}

static Term fact_of(const Case *c, const Premise *premise)
{
    return premise->fact ? premise->fact : term_not(c->a->e->ts, premise->defined->base.poison);
}

static void learn_premise(Case *c, uint32_t index)
{
    const Premise *premise = &c->a->parts->lemmas.premises.items[index];
    VEC_PUSH(c->scratch, &c->a->lessons.premises, index);
    open_to_case(c, fact_of(c, premise));
    open_to_case(c, premise->path->guard);
}

/* Returns whether the case goes against the premise. */
static bool test_premise(Case *c, uint32_t index, bool is_under)
{
    const Premise *premise = &c->a->parts->lemmas.premises.items[index];
    const Term fact = fact_of(c, premise);
    if (!is_under && fact == premise->path->step)
        return false;
    if (is_under && is_narrowed(c, fact))
        VEC_PUSH(c->scratch, &c->narrowed, index);
    if (!is_false(c, fact))
        return false;
    const Known guard = is_under ? (Known){true, .bits = 1} : value_of(c, premise->path->guard);
    if (guard.is_known && guard.bits)
        learn_premise(c, index);
    return guard.is_known && guard.bits;
}

/* No value of the term is larger. Adds the names that it takes to show that. */
static uint64_t largest(Case *c, Term term, unsigned depth)
{
    if (term->width > 64 || term->op >= TERM_FADD || ++c->sized > MAX_SIZED)
        return UINT64_MAX;
    const uint64_t plain = ~term->zeros & word_mask(term->width);
    const Term meaning = term->op == TERM_VAR && depth ? meaning_of(c, term) : NULL;
    const uint32_t opened = c->a->lessons.open.len;
    uint64_t most = meaning ? largest(c, meaning, depth - 1) : plain, of[3] = {0};
    const bool adds = term->op == TERM_ADD || term->op == TERM_OR || term->op == TERM_XOR;
    for (unsigned i = term->op == TERM_ITE;
         term->op != TERM_APPLY && term->width > 1 && i < term->count; i++)
        of[i] = largest(c, term->args[i], depth);
    if (term->op == TERM_ITE)
        most = of[1] > of[2] ? of[1] : of[2];
    else if (term->op == TERM_AND || term->op == TERM_UREM)
        most = of[0] < of[1] ? of[0] : of[1];
    else if (term->op == TERM_LSHR || term->op == TERM_UDIV)
        most = of[0];
    else if (term->op == TERM_EXTRACT && term->args[0]->width <= 64)
        most = of[0] >> term->low;
    else if (term->op == TERM_CONCAT)
        most = of[0] << term->args[1]->width | (of[0] ? word_mask(term->args[1]->width) : of[1]);
    else if ((adds || term->op == TERM_MUL) && !((of[0] | of[1]) >> 32))
        most = adds ? of[0] + of[1] : of[0] * of[1];
    if (most >= plain)
        c->a->lessons.open.len = opened;
    else if (meaning)
        VEC_PUSH(c->scratch, &c->a->lessons.open, name_owner(c->a->e, term));
    return most < plain ? most : plain;
}

static bool learn_size(Case *c, Term name)
{
    const uint32_t opened = c->a->lessons.open.len;
    const bool is_too_large =
        name->width > 1 && value_of(c, name).bits > largest(c, name, MAX_NAMES);
    c->a->lessons.open.len = is_too_large ? c->a->lessons.open.len : opened;
    return is_too_large;
}

static bool learn_name(Case *c, Term name)
{
    const Term meaning = meaning_of(c, name);
    const Known known = meaning ? value_of(c, meaning) : (Known){0};
    if (!known.is_known)
        return meaning && learn_size(c, name);
    if (known.bits == value_of(c, name).bits)
        return false;
    VEC_PUSH(c->scratch, &c->a->lessons.open, name_owner(c->a->e, name));
    open_to_case(c, meaning);
    return true;
}

/* A name that is another moved by a constant has the bounds of that, which the case cannot show. */
static bool learn_offset(Case *c, Term name)
{
    const Term meaning = name->op == TERM_VAR && name->width > 1 ? meaning_of(c, name) : NULL;
    if (!meaning || (meaning->op != TERM_ADD && meaning->op != TERM_SUB) ||
        term_is_const(meaning->args[0]) == term_is_const(meaning->args[1]) ||
        value_of(c, meaning).is_known)
        return false;
    VEC_PUSH(c->scratch, &c->a->lessons.open, name_owner(c->a->e, name));
    return true;
}

bool witness_teaches(Aligner *a)
{
    const Lemmas *l = &a->parts->lemmas;
    const Witness *witness = &l->witness;
    Case c = {a, .scratch = l->scratch};
    TermVec leaves = {0};
    for (uint32_t i = 0; i < witness->terms.len; i++) {
        const Term term = witness->terms.items[i];
        const Known *known = keep(&c, (Known){term->width <= 64, true, witness->values[i]});
        ptrmap_put(c.scratch, &c.values, term, (void *)known);
        if (term->op == TERM_APPLY && key_of(&c, term))
            *intmap_slot(c.scratch, &c.results, key_of(&c, term) | 1) = (void *)known;
        if (term->op == TERM_VAR || term->op == TERM_APPLY)
            VEC_PUSH(c.scratch, &leaves, term);
    }
    unsigned learned = 0;
    IntMap met = {0};
    VEC_EACH (Term, leaf, &leaves)
        learned += (*leaf)->op == TERM_VAR && (*leaf)->width <= 64 && learn_name(&c, *leaf);
    VEC_EACH (Term, leaf, &leaves) {
        const Node *node = graph_find(a, *leaf);
        const unsigned count = node ? node->premises.len : 0, before = learned;
        for (unsigned back = 0, tested = 0; back < count && back < MAX_PASSED &&
                                            tested < MAX_TESTED && learned < before + MAX_LEARNED;
             back++) {
            const uint32_t index = node->premises.items[count - 1 - back];
            const bool is_under = lemma_is_under(l, l->premises.items[index].path);
            if ((!is_under && back > MAX_TESTED) || intmap_get(&met, index + 1))
                continue;
            *intmap_slot(c.scratch, &met, index + 1) = a;
            tested += is_under;
            learned += test_premise(&c, index, is_under);
        }
    }
    for (unsigned i = 0, most = learned ? 0 : MAX_LEARNED; i < c.narrowed.len && i < most;
         i++, learned++)
        learn_premise(&c, c.narrowed.items[i]);
    for (unsigned i = 0, most = learned ? 0 : MAX_LEARNED; i < leaves.len && learned < most; i++)
        learned += learn_offset(&c, leaves.items[i]);
    a->e->smt->spent += c.values.len / 32;
    return learned;
}
