/* Deciding whether fast-math flags, or an axiom, justify a rewrite that is not exact.
 *
 * The two sides are walked in step for as long as they have the same shape. Where they differ, some
 * licence must cover the difference. A licence says which nodes may be looked into; what is left
 * are atoms, and the two expressions over those atoms must agree over the reals. */
#include "verify/license/reals.h"

enum { MAX_TREE_SIZE = 200, MAX_STEPS = 2000, MAX_ZERO_ATOMS = 8 };

/* Weakest first. */
typedef enum {
    BY_SYMMETRY,
    BY_POWER,
    BY_CONTRACT,
    BY_ARCP,
    BY_AFN,
    BY_REASSOC,
    LICENSE_COUNT
} License;

static const Flags license_flags[LICENSE_COUNT] = {0,         0,        FLAG_CONTRACT,
                                                   FLAG_ARCP, FLAG_AFN, FLAG_REASSOC};

typedef struct {
    Terms *ts;
    Arena *arena;
    SmtOptions *options;
    const Graph *graph;
    UndefModel undef;
    bool *unchanged;    /* by node: the target computes it as the source does, with no more flags */
    const Node **heirs; /* by node of the source: NULL, or what the target has in its place */
    unsigned steps;
    Flags used;
    Remarks remarks;
} Judge;

typedef struct {
    const Node *node;
    VEC(Tree *) reads[SIDE_COUNT];
    bool is_guarded; /* the source reads it under nnan or ninf, where a whole undef is poison */
} Atom;

/* One attempt to cover a difference by one licence. */
typedef struct {
    Judge *judge;
    License license;
    const Node *roots[SIDE_COUNT];
    VEC(Atom) atoms;
    Nodes constants[SIDE_COUNT];
    IntMap opened; /* the source's nodes that are looked into */
    unsigned size, roundings[SIDE_COUNT];
    bool has_compound;     /* the source has an operation that stands for several, such as fma */
    Flags common;          /* to the source's operations that round */
    const Node *outermost; /* of those */
    bool clears_sign[SIDE_COUNT]; /* a fabs without nsz is outside all that rounds */
    Flags wanted;                 /* by the target's new operations */
} Attempt;

/* ---- What each licence may look into */

static bool has_operand(const Node *node, const Node *operand)
{
    for (unsigned i = 0; i < node->count; i++)
        if (node->args[i] == operand)
            return true;
    return false;
}

/* a * b + c becomes one fma. */
static bool contract_opens(const Attempt *a, const Node *node, Side side, unsigned depth)
{
    if (side == TARGET)
        return depth == 0 && (node->op == OP_FMA || node->op == OP_FMULADD);
    if (depth == 0)
        return node->op == OP_FADD || node->op == OP_FSUB;
    return depth == 1 && node->op == OP_FMUL && !node->in[TARGET] && a->roundings[SOURCE] == 1;
}

/* a / b and a * (1 / b), or a / (b / c) and a * (c / b), in either direction. */
static bool arcp_opens(const Attempt *a, const Node *node, Side side, unsigned depth)
{
    const bool source_divides = a->roots[SOURCE]->op == OP_FDIV;
    const Node *quotient = a->roots[!source_divides], *product = a->roots[source_divides];
    if (quotient->op != OP_FDIV || product->op != OP_FMUL ||
        !has_operand(product, quotient->args[0]))
        return false;
    return depth == 0 || (depth == 1 && node->op == OP_FDIV && node != quotient->args[0] &&
                          (side == SOURCE || node != quotient->args[1] || !source_divides) &&
                          !has_operand(product->args[product->args[0] == quotient->args[0]], node));
}

/* A power is odd or even, and one that takes at most one operation is that operation. */
static bool power_opens(const Attempt *a, const Node *node, Side side)
{
    if (side == SOURCE || !a->outermost)
        return side == SOURCE && reals_power(node);
    const int power = reals_power(a->outermost);
    return (node->op == a->outermost->op && reals_power(node) == power) ||
           (power == 2 && node->op == OP_FMUL) || (power == -1 && node->op == OP_FDIV);
}

static bool is_open_in_source(const Attempt *a, const Node *node)
{
    return node->flags[SOURCE] & license_flags[a->license] &&
           (a->license == BY_REASSOC || node->op == OP_SQRT || op_has(node->op, TRAIT_INEXACT));
}

static Atom *find_atom(const Attempt *a, const Node *node)
{
    VEC_EACH (Atom, atom, &a->atoms)
        if (atom->node == node)
            return atom;
    return NULL;
}

/* `depth` counts the operations above the node that round. */
static bool opens(const Attempt *a, const Node *node, Side side, unsigned depth)
{
    if (!reals_understand(node) || (side == TARGET && find_atom(a, node)))
        return false;
    /* An outer fabs settles the sign of a NaN, unless nnan says that there is none. */
    if (!license_matters(node->op))
        return node->op != OP_FABS || depth || side == TARGET ||
               (node->flags[SOURCE] | node->args[0]->flags[SOURCE]) & FLAG_NNAN;
    const bool permitted = side == TARGET || node->flags[SOURCE] & license_flags[a->license];
    switch (a->license) {
    case BY_SYMMETRY: return node->op == OP_SIN || node->op == OP_COS;
    case BY_POWER: return depth == 0 && power_opens(a, node, side);
    case BY_CONTRACT: return permitted && contract_opens(a, node, side, depth);
    case BY_ARCP: return permitted && arcp_opens(a, node, side, depth);
    case BY_AFN:
    case BY_REASSOC:
    case LICENSE_COUNT: break;
    }
    return side == TARGET || is_open_in_source(a, node);
}

/* ---- Trees */

static bool add_leaf(Attempt *a, Tree *leaf, Side side, Flags reader_flags)
{
    Arena *arena = a->judge->arena;
    const Node *node = leaf->node;
    if (node->constant) {
        VEC_PUSH(arena, &a->constants[side], (Node *)node);
        return true;
    }
    if (side == SOURCE && !find_atom(a, node))
        VEC_PUSH(arena, &a->atoms, (Atom){.node = node});
    /* The target may use no atom, and so no poison, that the source does not. */
    Atom *atom = find_atom(a, node);
    if (!atom || (side == TARGET && !a->judge->unchanged[node->id]))
        return false;
    atom->is_guarded |= side == SOURCE && a->judge->undef == UNDEF_WHOLE && node->op == OP_ARG &&
                        reader_flags & (FLAG_NNAN | FLAG_NINF);
    VEC_PUSH(arena, &atom->reads[side], leaf);
    return true;
}

static void count_operation(Attempt *a, const Node *node, Side side)
{
    const Flags flags = node->flags[side];
    if (side == TARGET)
        a->wanted |= license_matters(node->op) ? flags : flags & ~FLAG_LICENSES;
    a->clears_sign[side] |= node->op == OP_FABS && !a->roundings[side] && !(flags & FLAG_NSZ);
    if (!license_matters(node->op))
        return;
    if (side == SOURCE) {
        a->outermost = a->outermost ? a->outermost : node;
        a->common &= flags;
        ptrmap_put(a->judge->arena, &a->opened, node, a);
        a->has_compound |= !license_is_basic(node->op);
    }
    a->roundings[side]++;
}

/* NULL on failure. */
static const Tree *grow(Attempt *a, const Node *node, Side side, unsigned depth, Flags reader_flags)
{
    Tree *tree = ARENA_NEW(a->judge->arena, Tree);
    tree->node = node;
    if (++a->size > MAX_TREE_SIZE)
        return NULL;
    if (!opens(a, node, side, depth))
        return add_leaf(a, tree, side, reader_flags) ? tree : NULL;
    count_operation(a, node, side);
    tree->count = reals_power(node) ? 1 : node->count;
    for (unsigned i = 0; i < tree->count; i++) {
        tree->args[i] =
            grow(a, node->args[i], side, depth + license_matters(node->op), node->flags[side]);
        if (!tree->args[i])
            return NULL;
    }
    return tree;
}

/* Each read of an undef atom is a value of its own. The source is free to read what the target
 * does.
 */
static void number_reads(Atom *atom)
{
    const uint32_t in_target = atom->reads[TARGET].len;
    if (!atom->node->undefs || atom->is_guarded || !in_target)
        return;
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < atom->reads[side].len; i++)
            atom->reads[side].items[i]->read = i < in_target ? i : in_target - 1;
}

/* ---- What the reals cannot see */

/* The value of a tree when atom i is a zero with bit i of `signs` as its sign. A function that is
 * not zero at zero gives a NaN, which stands for any number that is of no interest. */
static Wide at_zeros(const Attempt *a, const Tree *tree, unsigned signs)
{
    Arena *arena = a->judge->arena;
    const Node *node = tree->node;
    const IeeeFormat format = node->type->format;
    const Wide sign = wide_smin(arena, node->type->width);
    if (node->constant)
        return node->constant->bits;
    if (!tree->count)
        return signs >> (find_atom(a, node) - a->atoms.items) % MAX_ZERO_ATOMS & 1
                   ? sign
                   : wide_zero(arena, sign.width);
    Wide x[3] = {0};
    for (unsigned i = 0; i < tree->count; i++)
        x[i] = at_zeros(a, tree->args[i], signs);
    if (reals_power(node) > 0)
        return reals_power(node) % 2 ? x[0] : wide_and(arena, x[0], wide_not(arena, sign));
    switch (node->op) {
    case OP_FNEG: return wide_xor(arena, x[0], sign);
    case OP_FABS: return wide_and(arena, x[0], wide_not(arena, sign));
    case OP_FADD: return ieee_binary(arena, format, IEEE_ADD, x[0], x[1]);
    case OP_FSUB: return ieee_binary(arena, format, IEEE_SUB, x[0], x[1]);
    case OP_FMUL: return ieee_binary(arena, format, IEEE_MUL, x[0], x[1]);
    case OP_FDIV: return ieee_binary(arena, format, IEEE_DIV, x[0], x[1]);
    case OP_FMA:
    case OP_FMULADD: return ieee_fma(arena, format, x[0], x[1], x[2]);
    case OP_SQRT: return ieee_sqrt(arena, format, x[0]);
    default: break;
    }
    return node->op == OP_SIN && ieee_class(format, x[0]) & CLASS_ZERO ? x[0]
                                                                       : ieee_nan(arena, format);
}

/* Nothing is rounded when every atom is a zero, so there only nsz excuses a change of sign. */
static bool keeps_zeros(const Attempt *a, const Identity *identity)
{
    const IeeeFormat format = a->roots[SOURCE]->type->format;
    const unsigned count = a->atoms.len < MAX_ZERO_ATOMS ? a->atoms.len : MAX_ZERO_ATOMS;
    for (unsigned signs = 0; signs < 1U << count; signs++)
        if ((ieee_class(format, at_zeros(a, identity->trees[SOURCE], signs)) |
             ieee_class(format, at_zeros(a, identity->trees[TARGET], signs))) == CLASS_ZERO)
            return false;
    return true;
}

/* Whether the tree may be an infinity, by an overflow that the source does not have. */
static bool may_overflow(const Attempt *a, const Tree *tree)
{
    const Op op = tree->node->op;
    if (!tree->count || op == OP_SIN || op == OP_COS || ptrmap_get(&a->opened, tree->node))
        return false;
    const bool shrinks = op == OP_SQRT || op == OP_LOG || op == OP_LOG2 || op == OP_LOG10;
    return shrinks || !license_matters(op) ? may_overflow(a, tree->args[0]) : true;
}

/* Whether an infinity in this operand may leave the result finite. */
static bool hides_infinity(const Node *node, unsigned operand)
{
    return node->op == OP_FDIV ? operand == 1
                               : node->op == OP_EXP || node->op == OP_EXP2 ||
                                     node->op == OP_EXP10 || reals_power(node) < 0;
}

/* A new intermediate result may overflow where the source's did not, and then make a NaN. Neither
 * may meet ninf or nnan, unless it must show in a result that the source promises to be finite.
 * `above` has the flags of the operations above the tree, of which `depth` round. */
static bool tolerates_overflow(const Attempt *a, const Tree *tree, Flags above, bool hidden,
                               unsigned depth)
{
    enum { FINITE = FLAG_NNAN | FLAG_NINF };
    const Node *node = tree->node;
    const bool finite = (a->outermost->flags[SOURCE] & FINITE) == FINITE;
    unsigned variables = node->op == OP_SIN || node->op == OP_COS;
    for (unsigned i = 0; i < tree->count; i++)
        variables += !tree->args[i]->node->constant;
    above |= node->flags[TARGET];
    depth += license_matters(node->op);
    for (unsigned i = 0; i < tree->count; i++) {
        const Tree *operand = tree->args[i];
        const bool hides = hidden || hides_infinity(node, i);
        if (depth && may_overflow(a, operand)) {
            const bool meets_ninf =
                ((depth == 1 ? above : node->flags[TARGET]) | operand->node->flags[TARGET]) &
                FLAG_NINF;
            if ((meets_ninf && (hides || !finite)) ||
                (above & FLAG_NNAN && variables > 1 && !finite))
                return false;
        }
        if (!tolerates_overflow(a, operand, above, hides, depth))
            return false;
    }
    return true;
}

static bool has_new_constant(const Attempt *a)
{
    VEC_EACH (Node *, added, &a->constants[TARGET]) {
        bool is_old = false;
        VEC_EACH (Node *, old, &a->constants[SOURCE]) {
            const Wide difference =
                wide_xor(a->judge->arena, (*old)->constant->bits, (*added)->constant->bits);
            is_old |= wide_is_zero(difference) || wide_is_smin(difference);
        }
        if (!is_old)
            return true;
    }
    return false;
}

/* Whether the source leaves the sign of a zero result open, or the target settles it too. */
static bool ignores_zeros(const Attempt *a)
{
    return a->outermost->flags[SOURCE] & FLAG_NSZ &&
           (!a->clears_sign[SOURCE] || a->clears_sign[TARGET]);
}

static bool fits_license(const Attempt *a)
{
    if (!a->outermost)
        return false;
    /* A NaN reaches the outermost operation, and so does the sign of a zero result. */
    const Flags allowed = (a->common & ~FLAG_NSZ) | (a->outermost->flags[SOURCE] & FLAG_NNAN) |
                          (ignores_zeros(a) ? FLAG_NSZ : 0);
    if (a->wanted & ~allowed)
        return false;
    /* These two only rearrange. An input that went might have been a NaN or an infinity. */
    VEC_EACH (Atom, atom, &a->atoms)
        if ((a->license == BY_CONTRACT || a->license == BY_ARCP) &&
            atom->reads[SOURCE].len != atom->reads[TARGET].len)
            return false;
    if (a->license == BY_CONTRACT)
        return a->roundings[SOURCE] == 2 && a->roundings[TARGET] == 1 && !has_new_constant(a);
    /* One operation has nothing to associate with: x * 0 and x - x are for nnan and nsz to fold. */
    return a->license != BY_REASSOC || a->roundings[SOURCE] > 1 || a->has_compound;
}

/* An instruction has one value, so its uses may not be rewritten in different ways. */
static bool settle(Judge *judge, const Node *source, const Node *target)
{
    const Node **heir = &judge->heirs[source->id];
    if (*heir)
        return *heir == target;
    for (unsigned i = 0; source == target && i < source->count; i++)
        if (!settle(judge, source->args[i], source->args[i]))
            return false;
    *heir = target;
    return true;
}

static bool try_license(Judge *judge, License license, const Node *source, const Node *target)
{
    Attempt a = {judge, license, {source, target}, .common = FLAG_FAST};
    Identity identity = {.folds_constants = license == BY_ARCP || license == BY_REASSOC,
                         .cancels_infinities = license == BY_REASSOC};
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        if (!(identity.trees[side] = grow(&a, a.roots[side], side, 0, 0)))
            return false;
    if (!fits_license(&a) || !tolerates_overflow(&a, identity.trees[TARGET], 0, false, 0) ||
        (!ignores_zeros(&a) && !keeps_zeros(&a, &identity)))
        return false;
    VEC_EACH (Atom, atom, &a.atoms)
        number_reads(atom);
    if (!reals_prove(judge->ts, &identity, judge->options, &judge->remarks))
        return false;
    VEC_EACH (Atom, atom, &a.atoms)
        if (atom->reads[TARGET].len && !settle(judge, atom->node, atom->node))
            return false;
    judge->used |= license_flags[license];
    judge->remarks.by_axiom |= license == BY_POWER;
    return true;
}

/* ---- Walking both sides */

static bool justify(Judge *judge, const Node *source, const Node *target);

static bool justify_operands(Judge *judge, const Node *source, const Node *target, bool swapped)
{
    for (unsigned i = 0; i < source->count; i++)
        if (!justify(judge, source->args[i], target->args[swapped && i < 2 ? 1 - i : i]))
            return false;
    return true;
}

/* Whether the target's copies of the node are sure to agree, as the uses of one result do. */
static bool is_one_value(const Node *node)
{
    const bool sets_sign = node->op == OP_FNEG || node->op == OP_FABS;
    return !node_may_differ(node) && (!sets_sign || is_one_value(node->args[0]));
}

static bool justify(Judge *judge, const Node *source, const Node *target)
{
    if (source == target)
        return judge->unchanged[source->id] && settle(judge, source, target);
    if (source->type != target->type || !is_one_value(target) || ++judge->steps > MAX_STEPS)
        return false;
    for (License license = 0; source->type->kind == TYPE_FLOAT && license < LICENSE_COUNT;
         license++)
        if (try_license(judge, license, source, target))
            return settle(judge, source, target);
    if (!source->count || source->op != target->op || source->pred != target->pred ||
        source->op == OP_FREEZE || target->flags[TARGET] & ~source->flags[SOURCE])
        return false;
    return (justify_operands(judge, source, target, false) ||
            (op_has(source->op, TRAIT_COMMUTES) &&
             justify_operands(judge, source, target, true))) &&
           settle(judge, source, target);
}

static bool *find_unchanged(Arena *arena, const Graph *graph)
{
    bool *unchanged = ARENA_ARRAY(arena, bool, graph->nodes.len);
    VEC_EACH (Node *, it, &graph->nodes) {
        const Node *node = *it;
        unchanged[node->id] = !(node->flags[TARGET] & ~node->flags[SOURCE]);
        for (unsigned i = 0; i < node->count; i++)
            unchanged[node->id] &= unchanged[node->args[i]->id];
    }
    return unchanged;
}

static bool may_be_licensed(const Function *function)
{
    FOR_INSTS (inst, function->blocks.items[0])
        if (inst->flags & FLAG_LICENSES || op_has(inst->op, TRAIT_INEXACT))
            return true;
    return false;
}

static Str describe(Arena *arena, const Judge *judge)
{
    if (!judge->used)
        return STR("true by the axioms of sin, cos and pow");
    Str text = STR("true over the reals, as permitted by");
    for (Flags left = judge->used; left; left &= left - 1)
        text = str_format(arena, "%s%s %.*s", text.ptr, left == judge->used ? "" : " and",
                          STR_ARG(flag_name(left & -left)));
    return judge->remarks.by_axiom ? str_format(arena, "%s, given the axioms of libm", text.ptr)
                                   : text;
}

bool license_pair(Terms *ts, Arena *arena, const Pair *pair, SmtOptions *options, Str *reason)
{
    Graph graph = {0};
    Judge judge = {ts, terms_arena(ts), options, .graph = &graph, .undef = pair->undef};
    if (!may_be_licensed(pair->before) || !graph_build(judge.arena, pair, &graph))
        return false;
    judge.heirs = ARENA_ARRAY(judge.arena, const Node *, graph.nodes.len);
    judge.unchanged = find_unchanged(judge.arena, &graph);
    for (uint32_t i = 0; i < graph.results[SOURCE].len; i++)
        if (!justify(&judge, graph.results[SOURCE].items[i], graph.results[TARGET].items[i])) {
            *reason = judge.remarks.is_open ? STR("whether they do stayed open") : STR("");
            return false;
        }
    if (!judge.used && !judge.remarks.by_axiom)
        return false;
    *reason = describe(arena, &judge);
    return true;
}
