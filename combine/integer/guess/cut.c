/* Chooses the expression that a guess must agree with: the instructions nearest the root, less the
 * parts that share nothing with the rest and might as well be inputs. */
#include "combine/engine.h"
#include "combine/integer/guess/guess.h"

enum { MAX_DEPTH = 6, MAX_INPUTS = 6, MAX_CONSTANTS = 8, PROVABLE_DIVISION = 16 };

typedef struct {
    Value *values[MAX_TERMS]; /* in the order met, so the root is first */
    uint8_t operands[MAX_TERMS][3], depth[MAX_TERMS];
    SubtermSet below[MAX_TERMS]; /* what an opened value reaches, constants aside */
    SubtermSet opened, constants;
    bool shares; /* some value was met twice */
    unsigned count;
    Subterm *terms[MAX_TERMS];
} Cut;

static bool has_words(const Value *value, const Value *root)
{
    return type_is_int(value->type) && value->type->width <= 64 &&
           type_lanes(value->type) == type_lanes(root->type) &&
           value->type->kind == root->type->kind;
}

static bool is_checked(const Value *value)
{
    return op_info(value->op)->form == FORM_OVERFLOW;
}

static unsigned operand_count(const Value *value)
{
    return value->op == OP_EXTRACTVALUE ? 1 : value->arg_count;
}

static bool can_open(const Value *value, const Value *root)
{
    if (value->op == OP_EXTRACTVALUE)
        return is_checked(value_arg(value, 0)) && can_open(value_arg(value, 0), root);
    if (!op_has(value->op, TRAIT_LANEWISE) || op_has(value->op, TRAIT_CHOOSES | TRAIT_DERIVED) ||
        value->op == OP_EXPECT || !(is_checked(value) || has_words(value, root)))
        return false;
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!has_words(value_arg(value, i), root) || value_arg(value, i)->op == OP_UNDEF)
            return false;
    return true;
}

static unsigned index_of(Cut *cut, Value *value, unsigned depth)
{
    for (unsigned i = 0; i < cut->count; i++) {
        if (cut->values[i] == value) {
            cut->shares |= !(cut->constants >> i & 1);
            return i;
        }
    }
    cut->constants |= (SubtermSet)(value->op == OP_CONST) << cut->count;
    cut->values[cut->count] = value;
    cut->depth[cut->count] = depth;
    return cut->count++;
}

static void open_value(Cut *cut, unsigned index)
{
    const Value *value = cut->values[index];
    cut->opened |= 1U << index;
    for (unsigned i = 0; i < operand_count(value); i++)
        cut->operands[index][i] = index_of(cut, value_arg(value, i), cut->depth[index] + 1);
    if (value->op == OP_EXTRACTVALUE)
        open_value(cut, cut->operands[index][0]);
}

static SubtermSet find_below(Cut *cut, unsigned index, SubtermSet *done)
{
    if (!(*done >> index & 1)) {
        cut->below[index] = 0;
        for (unsigned i = 0; cut->opened >> index & 1 && i < operand_count(cut->values[index]); i++)
            cut->below[index] |= find_below(cut, cut->operands[index][i], done);
    }
    *done |= 1U << index;
    return (cut->below[index] | 1U << index) & ~cut->constants;
}

/* Whether the rest of the expression reaches what is below this value only through it. */
static bool is_independent(const Cut *cut, unsigned index)
{
    const SubtermSet outside = cut->opened & ~cut->below[index] & ~(1U << index);
    for (unsigned k = 0; k < cut->count; k++)
        for (unsigned i = 0; outside >> k & 1 && i < operand_count(cut->values[k]); i++)
            if (cut->below[index] >> cut->operands[k][i] & 1)
                return false;
    return true;
}

/* Whether the definition of an independent value says too little about it to be of use. */
static bool is_as_good_as_input(const Cut *cut, unsigned index)
{
    const Value *value = cut->values[index];
    const SubtermSet inputs = cut->below[0] & ~cut->opened;
    const unsigned depth = cut->depth[index];
    if (is_checked(value) || shape_not(value))
        return false;
    if (type_is_bool(value->type))
        return term_set_size(inputs) > 1;
    const bool is_constant_step =
        value->arg_count == 1 || value->op == OP_EXTRACTVALUE ||
        (cut->constants & (1U << cut->operands[index][0] | 1U << cut->operands[index][1]));
    const bool scrambles = value->op == OP_MUL || op_has(value->op, TRAIT_DIVIDES);
    if (value->op == OP_SELECT)
        return depth > 2;
    return depth > 1 && (!is_constant_step || scrambles || (depth > 3 && value->use_count > 1));
}

static void close_independent(Cut *cut)
{
    SubtermSet done = 0;
    find_below(cut, 0, &done);
    for (unsigned i = 1; i < cut->count; i++)
        if (cut->opened >> i & 1 && is_as_good_as_input(cut, i) && is_independent(cut, i))
            cut->opened &= ~(cut->below[i] | 1U << i);
}

static Subterm *add_term(Cut *cut, Expression *expression, unsigned index)
{
    Value *value = cut->values[index];
    if (cut->terms[index])
        return cut->terms[index];
    Subterm term = {
        .op = OP_ARG, .width = is_checked(value) ? 1 : value->type->width, .value = value};
    if (cut->opened >> index & 1) {
        term.op = value->op;
        term.pred = value->pred;
        term.flags = value->flags;
        term.arg_count = operand_count(value);
        term.constant = value->op == OP_EXTRACTVALUE ? value_arg(value, 1)->bits.word : 0;
        expression->hides_poison |= value->op == OP_SELECT;
    } else if (cut->constants >> index & 1) {
        term.op = OP_CONST;
        term.constant = value->bits.word;
    }
    for (unsigned i = 0; i < term.arg_count; i++) {
        term.args[i] = add_term(cut, expression, cut->operands[index][i]);
        term.inputs |= term.args[i]->inputs;
    }
    if (term.op == OP_ARG)
        term.inputs = 1U << expression->count;
    expression->terms[expression->count] = term;
    return cut->terms[index] = &expression->terms[expression->count++];
}

static void find_dying(Expression *expression)
{
    unsigned lost[MAX_TERMS] = {0};
    Subterm *terms = expression->terms;
    for (unsigned i = expression->count; i-- > 0;) {
        if (!terms[i].arg_count ||
            (i + 1 < expression->count && lost[i] < terms[i].value->use_count))
            continue;
        expression->dying |= 1U << i;
        for (unsigned k = 0; k < terms[i].arg_count; k++)
            lost[terms[i].args[k] - terms]++;
    }
    for (unsigned i = 0; i < expression->count; i++) {
        terms[i].keeps = expression->dying & 1U << i;
        for (unsigned k = 0; k < terms[i].arg_count; k++)
            terms[i].keeps |= terms[i].args[k]->keeps;
    }
}

static uint64_t hash_shape(const Expression *expression)
{
    uint64_t hash = hash_mix(expression->dying, expression->steady);
    for (unsigned i = 0; i < expression->count; i++) {
        const Subterm *term = &expression->terms[i];
        uint64_t word =
            (uint64_t)term->flags << 24 | term->op << 16 | term->pred << 8 | term->width;
        for (unsigned k = 0; k < term->arg_count; k++)
            word = word << 5 | (uint64_t)(term->args[k] - expression->terms);
        hash = hash_mix(hash_mix(hash_mix(hash, word), term->constant | term->ones), term->zeros);
    }
    return hash;
}

static unsigned kinds_of(const Subterm *term, unsigned earlier)
{
    const Op op = term->op;
    const OpForm form = op_info(op)->form;
    if (op_has(op, TRAIT_SHIFTS) || form == FORM_INT3) {
        if (!term->args[term->arg_count - 1]->inputs)
            return KIND_SHIFT | (op == OP_SHL || op == OP_ASHR ? 0 : KIND_SHIFT_DOWN);
        return KIND_SHIFT | KIND_VARIABLE_SHIFT |
               (form == FORM_INT3 || (earlier & KIND_VARIABLE_SHIFT) ? KIND_FUNNEL : 0);
    }
    if (op == OP_SELECT || op_is_extreme(op) || op == OP_ABS || form == FORM_CMP3)
        return term->width > 1 ? KIND_CHOICE : 0;
    if (op_has(op, TRAIT_CAST))
        return term->width == 1 || term->args[0]->width == 1 ? KIND_CONDITION : 0;
    if (op == OP_ICMP || op == OP_EXTRACTVALUE)
        return KIND_CONDITION;
    const Op plain = form == FORM_OVERFLOW ? op_of_overflow(op) : op;
    return op_is_bitwise(op)                    ? KIND_BITWISE
           : plain == OP_ADD || plain == OP_SUB ? KIND_SUM
           : plain == OP_MUL                    ? KIND_PRODUCT
           : op_has(op, TRAIT_DIVIDES)          ? KIND_DIVISION
           : form == FORM_INT1                  ? KIND_COUNT
           : form == FORM_INT2                  ? KIND_SATURATION | KIND_CHOICE | KIND_SUM
                                                : 0;
}

static bool has_overlap(const Subterm *term)
{
    SubtermSet inputs = 0;
    for (unsigned i = 0; i < term->arg_count; inputs |= term->args[i++]->inputs)
        if (inputs & term->args[i]->inputs)
            return true;
    return false;
}

/* What an expression has that might let it shrink, or that rules a guess out. */
typedef struct {
    unsigned fixed;      /* constant operands, and counts of bits, whose range is fixed */
    unsigned conditions; /* i1 values that choose or become integers */
    bool indexes_bits;   /* it shifts by a masked amount */
    bool divides_wide;   /* by a variable, at a width at which no guess would be proved */
} Features;

/* Also sets the expression's `kinds` and `rereads`. */
static Features survey(Expression *expression)
{
    Features found = {0};
    for (unsigned i = 0; i < expression->count; i++) {
        const Subterm *term = &expression->terms[i];
        expression->kinds |= kinds_of(term, expression->kinds);
        expression->rereads |= expression->dying >> i & 1 && has_overlap(term);
        if (term->arg_count == 2 && term->args[1]->inputs) {
            found.divides_wide |=
                op_has(term->op, TRAIT_DIVIDES) && term->width > PROVABLE_DIVISION;
            found.indexes_bits |= op_has(term->op, TRAIT_SHIFTS) && term->args[1]->op == OP_AND;
        }
        found.conditions += term->arg_count && term->width > 1 && term->args[0]->width == 1;
        for (unsigned k = 0; k < term->arg_count; k++)
            found.fixed += term->args[k]->op == OP_CONST || op_info(term->op)->form == FORM_INT1;
    }
    return found;
}

/* The exact combines know all about arithmetic, masks and shifts by constants, but not these. */
enum { UNUSUAL_KINDS = KIND_VARIABLE_SHIFT | KIND_CHOICE | KIND_COUNT };

/* Two reads of a value often cancel, but not in a hash, which shifts a value down onto itself. */
static bool rereads_may_cancel(unsigned kinds)
{
    return kinds & (UNUSUAL_KINDS | KIND_CONDITION) || !(kinds & KIND_SHIFT_DOWN);
}

/* Masks and arithmetic on one input, which no exact combine takes together. */
static bool is_mixed_chain(unsigned kinds, unsigned dying)
{
    return kinds & KIND_BITWISE && !(kinds & KIND_SHIFT) &&
           (dying > 2 || kinds & (KIND_PRODUCT | KIND_DIVISION));
}

/* An expression that reads each value once shrinks only if its constants or conditions interact. */
static bool parts_may_interact(Expression *expression, Features features, unsigned inputs)
{
    const Subterm *root = expression_root(expression);
    const unsigned dying = term_set_size(expression->dying);
    if (features.indexes_bits || features.fixed + features.conditions < 2 || dying <= inputs)
        return false;
    const bool compares_steps =
        root->op == OP_ICMP && root->args[0]->arg_count && root->args[1]->arg_count;
    return expression->kinds & UNUSUAL_KINDS || compares_steps ||
           (features.conditions && dying > 2) ||
           (inputs == 1 && is_mixed_chain(expression->kinds, dying));
}

/* Whether a search is worth its time. Real code is full of expressions for which it is not. */
static bool is_promising(Expression *expression, bool is_eager)
{
    const Features features = survey(expression);
    const unsigned inputs = term_set_size(expression_root(expression)->inputs);
    if (features.divides_wide || inputs == 0 || inputs > MAX_INPUTS)
        return false;
    if (is_eager && term_set_size(expression->dying) > 1)
        return true;
    return expression->rereads ? rereads_may_cancel(expression->kinds)
                               : parts_may_interact(expression, features, inputs);
}

/* What conditions and attributes say of an input; its own definition was cut off on purpose. */
static void note_facts(Rewrite *rewrite, Expression *expression, Subterm *input)
{
    if (rewrite->module->undef == UNDEF_NEVER || attrs_has(input->value->attrs, ATTR_NOUNDEF))
        expression->steady |= input->inputs;
    if (input->value->op != OP_ARG && !op_has(input->value->op, TRAIT_READS))
        return;
    const Facts *facts = analysis_facts(rewrite, input->value);
    input->zeros = (uint64_t)facts->zeros;
    input->ones = (uint64_t)facts->ones;
}

/* A quick way to what is_promising would say of the commonest expressions. */
static bool is_plain_arithmetic(const Cut *cut)
{

    for (SubtermSet left = cut->opened; left; left &= left - 1) {
        const Value *value = cut->values[__builtin_ctz(left)],
                    *last = value_arg(value, value->arg_count - 1);
        const Op op = value->op;
        const bool needs_constant = op_has(op, TRAIT_SHIFTS | TRAIT_DIVIDES) || op == OP_ICMP;
        if (!(op == OP_ADD || op == OP_SUB || op == OP_MUL ||
              (needs_constant && last->op == OP_CONST) ||
              (op_has(op, TRAIT_CAST) && !type_is_bool(last->type))))
            return false;
    }
    return true;
}

/* With one operand, the root can go only if something below it goes too. */
static bool has_inner_operand(const Value *root)
{
    unsigned variables = 0, inner = 0, dying = 0;
    for (unsigned i = 0; i < root->arg_count; i++) {
        const Value *operand = value_arg(root, i);
        const bool is_inner = op_has(operand->op, TRAIT_LANEWISE) || operand->op == OP_EXTRACTVALUE;
        variables += !value_is_constant(operand);
        inner += is_inner;
        dying += is_inner && operand->use_count == 1;
    }
    return variables > 1 ? inner || root->op == OP_SELECT : dying;
}

bool expression_cut(Rewrite *rewrite, Value *root, Expression *expression)
{
    if (!has_words(root, root) || !has_inner_operand(root) || !can_open(root, root))
        return false;
    Cut cut;
    cut.count = cut.opened = cut.constants = 0;
    cut.shares = false;
    index_of(&cut, root, 0);
    for (unsigned i = 0; i < cut.count && cut.count + 3 <= MAX_TERMS - MAX_CONSTANTS; i++)
        if (cut.depth[i] < MAX_DEPTH && can_open(cut.values[i], root))
            open_value(&cut, i);

    const bool is_eager = rewrite->engine->size <= ENGINE_TINY;
    if (!is_eager && !cut.shares && is_plain_arithmetic(&cut))
        return false;
    close_independent(&cut);
    memset(cut.terms, 0, sizeof cut.terms);
    expression->arena = rewrite->arena;
    expression->count = expression->dying = expression->steady = expression->failure_count = 0;
    expression->rereads = expression->hides_poison = false;
    expression->kinds = 0;
    add_term(&cut, expression, 0);
    find_dying(expression);
    if (!is_promising(expression, is_eager))
        return false;
    for (unsigned i = 0; i < expression->count; i++)
        if (expression->terms[i].op == OP_ARG)
            note_facts(rewrite, expression, &expression->terms[i]);
    expression->shape = hash_shape(expression);
    return true;
}
