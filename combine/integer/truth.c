/* Minimal Boolean forms. A tree of and, or and xor over up to six values is one truth table. If
 * that splits again and again into parts on disjoint values, the cheapest such formula is built,
 * reusing what exists. It reads each value once, so it is right for undef too. */
#include "combine/integer/combines.h"

enum { MAX_INPUTS = 6, MAX_NODES = 24, TOO_COSTLY = 100 };

typedef uint64_t Table;

static const Table input_tables[MAX_INPUTS] = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
};

typedef struct {
    Value *value;
    Table table;
    unsigned inputs; /* the set of those that it reads */
    unsigned uses;   /* by other nodes */
    bool rereads;    /* it reads some input twice */
    bool is_input, survives;
    int operands[2]; /* -1 for a constant */
} Node;

typedef struct {
    Rewrite *rewrite;
    Node nodes[MAX_NODES]; /* operands come before their users */
    unsigned count, input_count, room;
    bool has_not, failed;
} Circuit;

/* ---- Reading the tree */

static int add_node(Circuit *circuit, Value *value)
{
    for (unsigned i = 0; i < circuit->count; i++)
        if (circuit->nodes[i].value == value)
            return (int)i;
    Node node = {.value = value, .is_input = !op_is_bitwise(value->op) || !circuit->room};
    if (node.is_input) {
        circuit->failed |= circuit->input_count == MAX_INPUTS;
        node.table = input_tables[circuit->input_count % MAX_INPUTS];
        node.inputs = 1U << circuit->input_count++ % MAX_INPUTS;
    } else {
        circuit->room--;
        Table tables[2] = {~(Table)0, ~(Table)0};
        for (unsigned i = 0; i < 2 && !circuit->failed; i++) {
            const bool is_not = i == 1 && shape_not(value);
            circuit->has_not |= is_not;
            node.operands[i] = is_not ? -1 : add_node(circuit, value_arg(value, i));
            if (node.operands[i] < 0)
                continue;
            Node *operand = &circuit->nodes[node.operands[i]];
            operand->uses++;
            tables[i] = operand->table;
            node.rereads |= operand->rereads || (node.inputs & operand->inputs);
            node.inputs |= operand->inputs;
        }
        node.table = value->op == OP_AND  ? tables[0] & tables[1]
                     : value->op == OP_OR ? tables[0] | tables[1]
                                          : tables[0] ^ tables[1];
    }
    if (circuit->failed)
        return -1;
    circuit->nodes[circuit->count] = node;
    return (int)circuit->count++;
}

static void find_survivors(Circuit *circuit)
{
    for (unsigned i = circuit->count - 1; i-- > 0;) {
        Node *node = &circuit->nodes[i];
        node->survives |= node->value->use_count > node->uses;
        for (unsigned k = 0; k < 2 && node->survives && !node->is_input; k++)
            if (node->operands[k] >= 0)
                circuit->nodes[node->operands[k]].survives = true;
    }
}

/* ---- Splitting a table */

static Table cofactor(Table table, unsigned input, bool truth)
{
    const unsigned distance = 1U << input;
    const Table half = (truth ? table >> distance : table) & ~input_tables[input];
    return half | half << distance;
}

static unsigned support_of(Table table)
{
    unsigned inputs = 0;
    for (unsigned i = 0; i < MAX_INPUTS; i++)
        inputs |= (unsigned)(cofactor(table, i, false) != cofactor(table, i, true)) << i;
    return inputs;
}

/* The part of `op a, b` that does not depend on these inputs, if the table is such. */
static Table without(Table table, unsigned inputs, Op op)
{
    for (unsigned i = 0; i < MAX_INPUTS; i++) {
        const Table low = cofactor(table, i, false), high = cofactor(table, i, true);
        if (inputs >> i & 1)
            table = op == OP_AND ? low | high : op == OP_OR ? low & high : low;
    }
    return table;
}

/* The cheapest way to a table, and to its complement. */
typedef struct {
    Built plain, inverted;
} Forms;

static void consider(Built *best, Built other)
{
    if (other.growth < best->growth)
        *best = other;
}

static void consider_binary(Circuit *circuit, Built *best, Op op, Built a, Built b)
{
    if (a.growth + b.growth + 1 < best->growth)
        *best = (Built){rewrite_binary(circuit->rewrite, op, 0, a.value, b.value),
                        a.growth + b.growth + 1};
}

static Forms forms_of(Circuit *circuit, Table table);

static void consider_split(Circuit *circuit, Forms *forms, Op op, Table left, Table right)
{
    const Forms a = forms_of(circuit, left), b = forms_of(circuit, right);
    consider_binary(circuit, &forms->plain, op, a.plain, b.plain);
    if (op != OP_XOR) {
        consider_binary(circuit, &forms->inverted, op == OP_AND ? OP_OR : OP_AND, a.inverted,
                        b.inverted);
        return;
    }
    consider_binary(circuit, &forms->plain, op, a.inverted, b.inverted);
    consider_binary(circuit, &forms->inverted, op, a.plain, b.inverted);
    consider_binary(circuit, &forms->inverted, op, a.inverted, b.plain);
}

static void consider_splits(Circuit *circuit, Forms *forms, Table table, unsigned inputs)
{
    static const Op ops[] = {OP_AND, OP_OR, OP_XOR};
    const unsigned rest = inputs & (inputs - 1);
    for (unsigned part = rest; part; part = (part - 1) & rest) {
        for (unsigned i = 0; i < COUNT_OF(ops); i++) {
            const Op op = ops[i];
            const Table left = without(table, part, op);
            const Table right = op == OP_XOR ? table ^ left : without(table, inputs & ~part, op);
            const bool splits = op == OP_XOR
                                    ? support_of(right) == part
                                    : table == (op == OP_AND ? left & right : left | right);
            if (splits)
                consider_split(circuit, forms, op, left, right);
        }
    }
}

static void consider_existing(Circuit *circuit, Forms *forms, Table table, unsigned inputs)
{
    for (unsigned i = 0; i < circuit->count; i++) {
        const Node *node = &circuit->nodes[i];
        if (!(node->is_input || node->survives) || node->rereads || node->inputs != inputs ||
            (node->table != table && node->table != ~table))
            continue;
        const bool is_plain = node->table == table;
        consider(is_plain ? &forms->plain : &forms->inverted, (Built){node->value, 0});
        const Value *value = node->value;
        if (value->op == OP_ICMP && !node->survives) {
            Value *inverse = rewrite_compare(circuit->rewrite, pred_inverse(value->pred),
                                             value_arg(value, 0), value_arg(value, 1));
            consider(is_plain ? &forms->inverted : &forms->plain, (Built){inverse, 0});
        } else if (value_is_constant(value)) {
            consider(is_plain ? &forms->inverted : &forms->plain,
                     (Built){rewrite_not(circuit->rewrite, node->value), 0});
        }
    }
}

static Forms forms_of(Circuit *circuit, Table table)
{
    Forms forms = {{NULL, TOO_COSTLY}, {NULL, TOO_COSTLY}};
    const unsigned inputs = support_of(table);
    consider_existing(circuit, &forms, table, inputs);
    consider_splits(circuit, &forms, table, inputs);
    if (forms.plain.growth + 1 < forms.inverted.growth)
        forms.inverted =
            (Built){rewrite_not(circuit->rewrite, forms.plain.value), forms.plain.growth + 1};
    if (forms.inverted.growth + 1 < forms.plain.growth)
        forms.plain =
            (Built){rewrite_not(circuit->rewrite, forms.inverted.value), forms.inverted.growth + 1};
    return forms;
}

static bool minimize(Rewrite *rewrite, Value *root, unsigned room, bool *needs_less)
{
    Circuit circuit;
    circuit.rewrite = rewrite;
    circuit.count = circuit.input_count = 0;
    circuit.room = room;
    circuit.has_not = circuit.failed = false;
    const int top = add_node(&circuit, root);
    *needs_less = top < 0;
    if (top < 0 || !(circuit.has_not || circuit.nodes[top].rereads))
        return false;
    find_survivors(&circuit);
    for (unsigned i = 0; i < circuit.count; i++)
        if (!circuit.nodes[i].is_input)
            rewrite_see(rewrite, circuit.nodes[i].value);
    const Table table = circuit.nodes[top].table;
    Value *value = support_of(table) ? forms_of(&circuit, table).plain.value
                                     : emit_bits(rewrite, root->type, table ? ~(Bits)0 : 0);
    return commit_if_smaller(rewrite, "truth-table", value);
}

bool combine_truth_table(Rewrite *rewrite, Value *root)
{
    if (!op_is_bitwise(root->op) ||
        !(op_is_bitwise(value_arg(root, 0)->op) || op_is_bitwise(value_arg(root, 1)->op)))
        return false;
    bool needs_less;
    return minimize(rewrite, root, MAX_NODES - MAX_INPUTS, &needs_less) ||
           (needs_less && minimize(rewrite, root, MAX_INPUTS - 1, &needs_less));
}
