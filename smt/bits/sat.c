/* Two watched literals, first-UIP learning with minimization, a move-to-front queue of variables
 * with saved phases, and restarts and forgetting by the glue of learned clauses. */
#include "smt/bits/sat.h"

#include <assert.h>
#include <stdlib.h>

#include "support/vec.h"

enum { NONE = UINT32_MAX / 2, KEPT_GLUE = 3, MAX_MINIMIZE_DEPTH = 60 };

typedef struct {
    uint32_t len;
    bool used;             /* in a conflict since the last forgetting */
    SatLiteral literals[]; /* the first two are watched */
} Clause;

typedef struct {
    Clause *clause;
    SatLiteral blocker; /* another of its literals: if that is true, there is nothing to do */
    bool is_binary;
} Watch;

typedef VEC(Watch) Watches;

typedef enum { MARK_NONE, MARK_IMPLIED, MARK_NEEDED } SatMark;

typedef struct {
    Clause *reason;
    uint64_t stamp; /* rises toward the front of the queue */
    uint32_t level, before, after;
    bool phase;
    uint8_t mark;
} Variable;

struct Sat {
    Arena *arena;
    Variable *variables;
    int8_t *values; /* by literal: 1, -1, or 0 */
    Watches *watches;
    SatLiteral *trail;
    uint32_t trail_len, propagated, count;
    VEC(uint32_t) levels; /* where each starts on the trail */
    VEC(SatLiteral) learned;
    VEC(Variable *) marked;
    VEC(Clause *) forgettable;
    uint64_t *level_stamps;
    uint32_t front, cursor; /* all variables after the cursor have values */
    uint64_t stamp, ticks, conflicts, restart_at, forget_at;
    uint64_t recent_glue, usual_glue; /* moving averages, times 2^16 */
    bool refuted;
};

Sat *sat_new(Arena *arena, uint32_t variable_count)
{
    Sat *sat = ARENA_NEW(arena, Sat);
    *sat =
        (Sat){.arena = arena, .count = variable_count, .stamp = variable_count, .forget_at = 1000};
    sat->front = sat->cursor = variable_count ? variable_count - 1 : NONE;
    sat->variables = ARENA_ARRAY(arena, Variable, variable_count);
    sat->values = ARENA_ARRAY(arena, int8_t, 2 * variable_count);
    sat->watches = ARENA_ARRAY(arena, Watches, 2 * variable_count);
    sat->trail = ARENA_ARRAY(arena, SatLiteral, variable_count);
    sat->level_stamps = ARENA_ARRAY(arena, uint64_t, variable_count + 1);
    for (uint32_t i = 0; i < variable_count; i++)
        sat->variables[i] = (Variable){
            .stamp = i, .before = i ? i - 1 : NONE, .after = i + 1 < variable_count ? i + 1 : NONE};
    return sat;
}

static inline void assign(Sat *sat, SatLiteral literal, Clause *reason)
{
    assert(!sat->values[literal]);
    Variable *variable = &sat->variables[literal / 2];
    variable->reason = reason;
    variable->level = sat->levels.len;
    variable->phase = !(literal & 1);
    sat->values[literal] = 1;
    sat->values[literal ^ 1] = -1;
    sat->trail[sat->trail_len++] = literal;
}

static Clause *attach(Sat *sat, const SatLiteral *literals, uint32_t len)
{
    Clause *clause = arena_take(sat->arena, sizeof *clause + len * sizeof *literals);
    *clause = (Clause){.len = len};
    memcpy(clause->literals, literals, len * sizeof *literals);
    for (unsigned i = 0; i < 2; i++)
        VEC_PUSH(sat->arena, &sat->watches[literals[i]],
                 (Watch){clause, literals[1 - i], len == 2});
    return clause;
}

void sat_add(Sat *sat, const SatLiteral *literals, uint32_t count)
{
    assert(!sat->propagated); /* or the watches could be false already */
    sat->ticks += 4;
    if (count > 1)
        attach(sat, literals, count);
    else if (count == 0 || sat->values[literals[0]] < 0)
        sat->refuted = true;
    else if (sat->values[literals[0]] == 0)
        assign(sat, literals[0], NULL);
}

/* Whether the clause has found a literal to watch in place of the false one. If not, the watch's
 * blocker is true or is the only literal that may be. */
static inline bool move_watch(Sat *sat, Watch *watch, SatLiteral falsified)
{
    Clause *clause = watch->clause;
    SatLiteral *literals = clause->literals;
    assert(literals[0] == falsified || literals[1] == falsified);
    const SatLiteral other = watch->blocker = literals[0] ^ literals[1] ^ falsified;
    sat->ticks += 1 + clause->len / 8;
    for (uint32_t i = 2; sat->values[other] <= 0 && i < clause->len; i++) {
        if (sat->values[literals[i]] < 0)
            continue;
        literals[0] = other;
        literals[1] = literals[i];
        literals[i] = falsified;
        VEC_PUSH(sat->arena, &sat->watches[literals[1]], *watch);
        return true;
    }
    return false;
}

/* The clause that is false, or NULL. */
static Clause *propagate(Sat *sat)
{
    Clause *conflict = NULL;
    while (!conflict && sat->propagated < sat->trail_len) {
        const SatLiteral falsified = sat->trail[sat->propagated++] ^ 1;
        Watch *watches = sat->watches[falsified].items;
        const uint32_t len = sat->watches[falsified].len;
        uint32_t kept = 0;
        sat->ticks += 1 + len / 4;
        for (uint32_t i = 0; i < len; i++) {
            Watch watch = watches[i];
            if (!conflict && sat->values[watch.blocker] <= 0) {
                if (!watch.is_binary && move_watch(sat, &watch, falsified))
                    continue;
                if (sat->values[watch.blocker] < 0)
                    conflict = watch.clause;
                else if (sat->values[watch.blocker] == 0)
                    assign(sat, watch.blocker, watch.clause);
            }
            watches[kept++] = watch;
        }
        sat->watches[falsified].len = kept;
    }
    return conflict;
}

static void backtrack(Sat *sat, uint32_t level)
{
    if (level >= sat->levels.len)
        return;
    while (sat->trail_len > sat->levels.items[level]) {
        const SatLiteral literal = sat->trail[--sat->trail_len];
        sat->values[literal] = sat->values[literal ^ 1] = 0;
        if (sat->variables[literal / 2].stamp > sat->variables[sat->cursor].stamp)
            sat->cursor = literal / 2;
    }
    sat->propagated = sat->trail_len;
    sat->levels.len = level;
}

static void set_mark(Sat *sat, Variable *variable, SatMark mark)
{
    variable->mark = mark;
    VEC_PUSH(sat->arena, &sat->marked, variable);
}

static int by_stamp(const void *a, const void *b)
{
    return (*(Variable *const *)a)->stamp < (*(Variable *const *)b)->stamp ? -1 : 1;
}

/* Moves the marked variables, which all have values, to the front in their present order. */
static void bump_marked(Sat *sat)
{
    qsort(sat->marked.items, sat->marked.len, sizeof(Variable *), by_stamp);
    sat->ticks += 6 * (uint64_t)sat->marked.len;
    VEC_EACH (Variable *, it, &sat->marked) {
        Variable *variable = *it;
        const uint32_t index = (uint32_t)(variable - sat->variables);
        variable->stamp = sat->stamp++;
        if (index == sat->front)
            continue;
        sat->variables[variable->after].before = variable->before;
        if (variable->before != NONE)
            sat->variables[variable->before].after = variable->after;
        variable->before = sat->front;
        variable->after = NONE;
        sat->front = sat->variables[sat->front].after = index;
    }
}

/* Resolves until one literal of the last level is left, and puts that first. */
static void resolve(Sat *sat, Clause *clause)
{
    sat->learned.len = 0;
    VEC_PUSH(sat->arena, &sat->learned, 0);
    for (uint32_t open = 0, at = sat->trail_len;;) {
        clause->used = true;
        for (uint32_t i = 0; i < clause->len; i++) {
            Variable *variable = &sat->variables[clause->literals[i] / 2];
            if (variable->mark || variable->level == 0)
                continue;
            set_mark(sat, variable, MARK_IMPLIED);
            if (variable->level == sat->levels.len)
                open++;
            else
                VEC_PUSH(sat->arena, &sat->learned, clause->literals[i]);
        }
        while (!sat->variables[sat->trail[--at] / 2].mark)
            continue;
        sat->learned.items[0] = sat->trail[at] ^ 1;
        if (--open == 0)
            return;
        clause = sat->variables[sat->trail[at] / 2].reason;
    }
}

/* Whether the variable's value follows from those of the learned clause's other literals. */
static bool is_implied(Sat *sat, const Variable *variable, unsigned depth)
{
    if (!variable->reason || depth > MAX_MINIMIZE_DEPTH ||
        sat->level_stamps[variable->level] != sat->conflicts)
        return false;
    sat->ticks++;
    for (uint32_t i = 0; i < variable->reason->len; i++) {
        Variable *cause = &sat->variables[variable->reason->literals[i] / 2];
        if (cause == variable || cause->level == 0)
            continue;
        if (!cause->mark)
            set_mark(sat, cause, is_implied(sat, cause, depth + 1) ? MARK_IMPLIED : MARK_NEEDED);
        if (cause->mark == MARK_NEEDED)
            return false;
    }
    return true;
}

static uint32_t level_of(const Sat *sat, SatLiteral literal)
{
    return sat->variables[literal / 2].level;
}

/* Drops implied literals and puts one of the highest level second. Gives the glue. */
static uint32_t minimize(Sat *sat)
{
    SatLiteral *literals = sat->learned.items;
    uint32_t glue = 1, len = 1;
    for (uint32_t i = 1; i < sat->learned.len; i++) {
        uint64_t *stamp = &sat->level_stamps[level_of(sat, literals[i])];
        glue += *stamp != sat->conflicts;
        *stamp = sat->conflicts;
    }
    for (uint32_t i = 1; i < sat->learned.len; i++) {
        const SatLiteral literal = literals[i];
        if (is_implied(sat, &sat->variables[literal / 2], 0))
            continue;
        const uint32_t place = level_of(sat, literal) > level_of(sat, literals[1]) ? 1 : len;
        literals[len++] = literals[1];
        literals[place] = literal;
    }
    sat->learned.len = len;
    while (sat->marked.len)
        VEC_POP(&sat->marked)->mark = MARK_NONE;
    return glue;
}

static void learn(Sat *sat, Clause *conflict)
{
    sat->conflicts++;
    resolve(sat, conflict);
    bump_marked(sat);
    const uint32_t glue = minimize(sat), len = sat->learned.len;
    const uint64_t span = sat->conflicts < 4096 ? sat->conflicts : 4096;
    sat->recent_glue = (sat->recent_glue * 31 + ((uint64_t)glue << 16)) / 32;
    sat->usual_glue = (sat->usual_glue * (span - 1) + ((uint64_t)glue << 16)) / span;
    backtrack(sat, len > 1 ? level_of(sat, sat->learned.items[1]) : 0);
    Clause *clause = len > 1 ? attach(sat, sat->learned.items, len) : NULL;
    if (clause && glue > KEPT_GLUE) {
        clause->used = true;
        VEC_PUSH(sat->arena, &sat->forgettable, clause);
    }
    assign(sat, sat->learned.items[0], clause);
}

/* At level 0, where no reason matters. A forgotten clause has no literals. */
static void forget(Sat *sat)
{
    uint32_t kept = 0;
    VEC_EACH (Clause *, it, &sat->forgettable) {
        Clause *clause = *it;
        if (clause->used || clause->len == 2)
            sat->forgettable.items[kept++] = clause;
        else
            clause->len = 0;
        clause->used = false;
    }
    sat->forgettable.len = kept;
    for (SatLiteral literal = 0; literal < 2 * sat->count; literal++) {
        Watches *watches = &sat->watches[literal];
        kept = 0;
        VEC_EACH (Watch, watch, watches)
            if (watch->clause->len)
                watches->items[kept++] = *watch;
        watches->len = kept;
    }
    sat->forget_at = sat->conflicts + 1000 + sat->conflicts / 20;
}

static bool decide(Sat *sat)
{
    while (sat->cursor != NONE && sat->values[2 * sat->cursor])
        sat->cursor = sat->variables[sat->cursor].before;
    if (sat->cursor == NONE)
        return false;
    VEC_PUSH(sat->arena, &sat->levels, sat->trail_len);
    assign(sat, 2 * sat->cursor + !sat->variables[sat->cursor].phase, NULL);
    return true;
}

SmtStatus sat_search(Sat *sat, uint64_t ticks)
{
    enum { LEAST_RUN = 8 };
    while (!sat->refuted && sat->ticks < ticks) {
        Clause *conflict = propagate(sat);
        if (conflict && sat->levels.len == 0) {
            sat->refuted = true;
        } else if (conflict) {
            learn(sat, conflict);
        } else if (sat->conflicts >= sat->forget_at) {
            backtrack(sat, 0);
            forget(sat);
        } else if (sat->conflicts >= sat->restart_at &&
                   sat->recent_glue * 10 > sat->usual_glue * 11) {
            backtrack(sat, 0);
            sat->restart_at = sat->conflicts + LEAST_RUN;
        } else if (!decide(sat)) {
            return SMT_SAT;
        }
    }
    return sat->refuted ? SMT_UNSAT : SMT_UNKNOWN;
}

uint64_t sat_ticks(const Sat *sat)
{
    return sat->ticks;
}

bool sat_value(const Sat *sat, uint32_t variable)
{
    return sat->values[2 * variable] > 0;
}
