/* Chooses the expression that a guess must agree with: the instructions nearest the root, less the
 * parts that share nothing with the rest and might as well be inputs. */
#include "combine/integer/guess/guess.h"

enum { MAX_DEPTH = 6, MAX_INPUTS = 6, MAX_CONSTANTS = 8 };

typedef struct {
    Value *values[MAX_TERMS]; /* in the order met, so the root is first */
    uint8_t operands[MAX_TERMS][3], depth[MAX_TERMS];
    TermSet below[MAX_TERMS]; /* what an opened value reaches, constants aside */
    TermSet opened, constants;
    unsigned count;
    Term *terms[MAX_TERMS];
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
    for (unsigned i = 0; i < cut->count; i++)
        if (cut->values[i] == value)
            return i;
    cut->constants |= (TermSet)(value->op == OP_CONST) << cut->count;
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

static TermSet find_below(Cut *cut, unsigned index, TermSet *done)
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
    const TermSet outside = cut->opened & ~cut->below[index] & ~(1U << index);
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
    const TermSet inputs = cut->below[0] & ~cut->opened;
    if (is_checked(value))
        return false;
    if (type_is_bool(value->type))
        return term_set_size(inputs) > 1;
    const bool mixes = term_set_size(cut->below[index] & inputs) > 1 && value->op != OP_SELECT;
    return cut->depth[index] > 1 &&
           (mixes || value->op == OP_MUL || op_has(value->op, TRAIT_DIVIDES));
}

static void close_independent(Cut *cut)
{
    TermSet done = 0;
    find_below(cut, 0, &done);
    for (unsigned i = 1; i < cut->count; i++)
        if (cut->opened >> i & 1 && is_as_good_as_input(cut, i) && is_independent(cut, i))
            cut->opened &= ~(cut->below[i] | 1U << i);
}

static Term *add_term(Cut *cut, Expression *expression, unsigned index)
{
    Value *value = cut->values[index];
    if (cut->terms[index]) {
        expression->rereads |= value->op != OP_CONST;
        return cut->terms[index];
    }
    Term term = {.op = OP_ARG, .width = is_checked(value) ? 1 : value->type->width, .value = value};
    if (cut->opened >> index & 1) {
        term.op = value->op;
        term.pred = value->pred;
        term.flags = value->flags;
        term.arg_count = operand_count(value);
        term.constant = value->op == OP_EXTRACTVALUE ? value_arg(value, 1)->bits.word : 0;
        expression->hides_poison |= value->op == OP_SELECT;
    } else if (value->op == OP_CONST) {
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
    Term *terms = expression->terms;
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
        const Term *term = &expression->terms[i];
        uint64_t word =
            (uint64_t)term->flags << 24 | term->op << 16 | term->pred << 8 | term->width;
        for (unsigned k = 0; k < term->arg_count; k++)
            word = word << 5 | (uint64_t)(term->args[k] - expression->terms);
        hash = hash_mix(hash_mix(hash, word), term->constant);
    }
    return hash;
}

/* An expression that reads each value once shrinks only if its constants or its conditions
 * interact. */
static bool is_promising(const Expression *expression)
{
    const Term *root = &expression->terms[expression->count - 1];
    unsigned fixed = 0;
    for (unsigned i = 0; i < expression->count; i++) {
        const Term *term = &expression->terms[i];
        for (unsigned k = 0; k < term->arg_count; k++)
            fixed += term->args[k]->op == OP_CONST ||
                     (term->args[k]->width == 1 && term->width > 1) ||
                     op_info(term->op)->form == FORM_INT1;
    }
    if (term_set_size(root->inputs) > MAX_INPUTS || !root->inputs)
        return false;
    return expression->rereads ||
           (fixed > 1 && term_set_size(expression->dying) > term_set_size(root->inputs));
}

bool expression_cut(Rewrite *rewrite, Expression *expression)
{
    Value *root = rewrite->root;
    if (!has_words(root, root) || !can_open(root, root))
        return false;
    Cut cut;
    cut.count = cut.opened = cut.constants = 0;
    index_of(&cut, root, 0);
    for (unsigned i = 0; i < cut.count && cut.count + 3 <= MAX_TERMS - MAX_CONSTANTS; i++)
        if (cut.depth[i] < MAX_DEPTH && can_open(cut.values[i], root))
            open_value(&cut, i);
    if (cut.opened == 1 && cut.count > root->arg_count && root->op != OP_SELECT)
        return false;
    close_independent(&cut);
    memset(cut.terms, 0, sizeof cut.terms);
    expression->arena = rewrite->arena;
    expression->count = expression->dying = expression->steady = expression->failure_count = 0;
    expression->rereads = expression->hides_poison = false;
    add_term(&cut, expression, 0);
    find_dying(expression);
    if (!is_promising(expression))
        return false;
    for (unsigned i = 0; i < expression->count; i++) {
        const Term *term = &expression->terms[i];
        if (rewrite->module->undef == UNDEF_NEVER || attrs_has(term->value->attrs, ATTR_NOUNDEF))
            expression->steady |= term->op == OP_ARG ? term->inputs : 0;
    }
    expression->shape = hash_shape(expression);
    return true;
}
