/* Makes the next input from an earlier one, by a change to what a lead came from. */
#include "interp/trial/steer.h"

enum { MAX_TWEAKS = 96, MENDINGS = 6, CONTESTANTS = 12, FEWEST_STEPS = 1500 };

static bool one_in(Steering *s, unsigned n)
{
    return random_one_in(&s->random, n);
}

static uint64_t some_stride(Steering *s)
{
    static const unsigned usual[] = {1, 2, 4, 8, 8, 16, 24, 32};
    if (!s->strides.len || one_in(s, 2))
        return SAMPLE_OF(&s->random, usual);
    return wide_word(s->strides.items[random_below(&s->random, s->strides.len)], 0) % 4096;
}

static Tweak redraw(Steering *s, const Gene *gene)
{
    return (Tweak){
        .kind = one_in(s, 24) ? TWEAK_POISON : TWEAK_REDRAW, gene->key, random_next(&s->random)};
}

/* Two pointers that meet are put into one object, at times just so that they were equal there. */
static Tweak bring_together(Steering *s, const Lead *lead)
{
    const unsigned side = lead->genes[1].order > lead->genes[0].order;
    const Gene *later = &lead->genes[side], *earlier = &lead->genes[!side];
    uint64_t distance =
        lead->values[!side] - earlier->address - (lead->values[side] - later->address);
    if (!distance || one_in(s, 2))
        distance = some_stride(s) * random_below(&s->random, one_in(s, 4) ? 40 : 5) *
                   (one_in(s, 2) ? 1 : UINT64_MAX);
    return (Tweak){.kind = TWEAK_BESIDE,
                   later->key,
                   distance,
                   later->order == earlier->order + 1 && one_in(s, 2) ? 0 : earlier->key};
}

static Tweak move_pointer(Steering *s, const Gene *gene, uint64_t gap)
{
    if (gene->beside && !one_in(s, 4)) {
        const uint64_t step = (one_in(s, 2) ? 1 : some_stride(s)) * (gap + 1000 < 2000 ? gap : 1);
        return (Tweak){.kind = TWEAK_BESIDE,
                       gene->key,
                       gene->word + (one_in(s, 3) ? -step : step),
                       gene->beside};
    }
    if (one_in(s, 4))
        return redraw(s, gene);
    const uint64_t skew = one_in(s, 4) ? 1U << random_below(&s->random, 6) : 1 << 12;
    return (Tweak){
        .kind = TWEAK_SET, gene->key, !gene->address || gene->beside || one_in(s, 6) ? skew : 0};
}

/* As if the value were the gene's, plus or minus or times something. */
static Tweak move_number(Steering *s, const Gene *gene, uint64_t mine, uint64_t theirs)
{
    const uint64_t aim = theirs + (one_in(s, 2) ? 0 : one_in(s, 2) ? 1 : UINT64_MAX);
    const unsigned shift =
        random_below(&s->random, gene->type->width < 64 ? gene->type->width : 64);
    uint64_t word = gene->word + (aim - mine);
    switch (gene->type->kind == TYPE_FLOAT ? (one_in(s, 4) ? 1U : 7U)
                                           : random_below(&s->random, 11)) {
    case 0: word = gene->word - (aim - mine); break;
    case 1: word = aim; break;
    case 2: word = gene->word ^ (mine ^ aim) << shift; break;
    case 3: word = gene->word ^ (uint64_t)1 << shift; break;
    case 4: word = gene->word + (uint64_t)((int64_t)(aim - mine) >> shift % 5); break;
    case 5: word = random_below(&s->random, 4); break;
    case 6:
    case 7: return redraw(s, gene);
    default: break;
    }
    return (Tweak){.kind = TWEAK_SET, gene->key, word};
}

static bool is_pointer(const Gene *gene)
{
    return gene->key && gene->type->kind == TYPE_PTR;
}

static Input follow_lead(Steering *s, Input input, const Lead *lead)
{
    const unsigned side = !lead->genes[0].key || (lead->genes[1].key && one_in(s, 2));
    const Gene *gene = &lead->genes[side], *other = &lead->genes[!side];
    const uint64_t mine = lead->values[side], theirs = lead->values[!side];
    if (!gene->key)
        return input;
    Tweak tweak = !is_pointer(gene) ? move_number(s, gene, mine, theirs)
                  : is_pointer(other) && other->key != gene->key && !one_in(s, 6)
                      ? bring_together(s, lead)
                      : move_pointer(s, gene, theirs - mine);
    if (!tweak.other && one_in(s, 4))
        tweak.key = tweak.key == gene->key ? gene->site : other->site;
    return input_with(s->trial->arena, input, tweak);
}

/* ---- Mending a round that the source did not finish */

bool input_has_undef(Input input)
{
    return input.tweaks && input.tweaks->kind == TWEAK_PARTLY;
}

void steering_diagnose(Steering *s, const Round *r)
{
    const Machine *m = &r->machines[BEFORE];
    const bool was_mending = s->attempts;
    unsigned progress = 0;
    VEC_EACH (Site *, site, &s->hit)
        progress += (*site)->role == BEFORE;
    s->wasted[s->level] += m->run.end == RUN_OUT_OF_STEPS ? r->input.step_limit : 0;
    if (r->is_whole || !r->genes.len || input_has_undef(r->input)) {
        s->attempts = 0;
        return;
    }
    if (was_mending && progress < s->progress)
        return;
    if (!was_mending || progress > s->progress)
        s->attempts = MENDINGS;
    s->patient = r->input;
    s->progress = progress;
    s->ran_long = m->run.end == RUN_OUT_OF_STEPS;
    const Value *last =
        m->frame && m->run.last && m->run.last->block->function == m->frame->function ? m->run.last
                                                                                      : NULL;
    for (unsigned i = 0; i < COUNT_OF(s->ailments); i++) {
        const Gene *gene =
            last && last->arg_count && !s->ran_long
                ? steering_origin(m, value_arg(last, random_below(&s->random, last->arg_count)))
                : NULL;
        if (i < RECENT_LEADS && i < s->recent_count && (!gene || i % 2))
            s->ailments[i] = s->recent[(s->recent_count - 1 - i / 2) % RECENT_LEADS];
        else
            s->ailments[i] = (Lead){
                .genes[0] = *(gene ? gene : r->genes.items[random_below(&s->random, r->genes.len)]),
                .values = {gene ? gene->word : 0, 1}};
    }
}

/* A round that ran long may only have needed more steps. */
static Input mend(Steering *s, uint64_t limit)
{
    Input input = s->patient;
    const bool may_finish = s->ran_long && limit > input.step_limit;
    s->attempts--;
    input.step_limit = 0;
    return may_finish && one_in(s, 2) ? input
                                      : follow_lead(s, input, &SAMPLE_OF(&s->random, s->ailments));
}

/* ---- Choosing where to try */

static unsigned worth(const Steering *s, const Site *site)
{
    const uint8_t *blocks = s->blocks[site->role];
    const Value *exit = site->inst->block->last;
    const bool decides =
        site->inst->op == OP_ICMP || site->inst->op == OP_FCMP || site->inst == exit;
    unsigned weight = site->differs ? 8 : 1;
    if (site->inst->op == OP_ICMP && site->seen != (ORDER_EQUAL | ORDER_LESS | ORDER_GREATER))
        weight *= 2;
    for (unsigned i = 0; decides && i < exit->target_count && i < 16; i++) {
        const uint8_t next = blocks[exit->targets[i]->id];
        weight += next & BLOCK_SEEN ? 0 : next & BLOCK_WANTED ? 32 : 2;
    }
    return (weight << 16) / (4 + site->tries);
}

static Input choose_input(Steering *s, uint64_t limit)
{
    if (s->attempts && s->patient.tweak_count < MAX_TWEAKS)
        return mend(s, limit);
    s->attempts = 0;
    Site *best = NULL;
    for (unsigned i = 0; i < CONTESTANTS && s->reached.len; i++) {
        Site *site = s->reached.items[random_below(&s->random, s->reached.len)];
        best = !best || worth(s, site) > worth(s, best) ? site : best;
    }
    if (!best || best->input.tweak_count >= MAX_TWEAKS || one_in(s, 5))
        return (Input){.seed = random_next(&s->random)};
    best->tries++;
    const Gene *gene =
        &best->lead.genes[!best->lead.genes[0].key || (best->lead.genes[1].key && one_in(s, 2))];
    if (s->tries_undef && best->differs && gene->key && gene->type->kind == TYPE_INT &&
        one_in(s, 2)) {
        const uint64_t word = one_in(s, 3) ? random_next(&s->random) % 256 : gene->word;
        return input_with(s->trial->arena, best->input,
                          (Tweak){.kind = TWEAK_PARTLY,
                                  gene->key,
                                  word,
                                  random_below(&s->random, one_in(s, 2) ? 8 : 64)});
    }
    Input input = follow_lead(s, best->input, &best->lead);
    if (input.tweak_count == best->input.tweak_count || one_in(s, 4))
        input = follow_lead(
            s, input, &(Lead){.genes[0] = best->bystander, .values = {best->bystander.word, 1}});
    if (one_in(s, 6))
        input.seed = random_next(&s->random);
    return input;
}

/* Each level allows four times the steps of the one below. The highest is taken that has not yet
 * wasted its share. */
Input steering_next(Steering *s, uint64_t spent)
{
    uint64_t limit = (uint64_t)FEWEST_STEPS << 2 * (LIMIT_LEVELS - 1);
    for (s->level = LIMIT_LEVELS - 1;
         s->level && (limit > 2 * spent || s->wasted[s->level] > spent / 8); s->level--)
        limit /= 4;
    Input input = choose_input(s, limit);
    input.step_limit = input.step_limit > limit ? input.step_limit : limit;
    return input;
}
