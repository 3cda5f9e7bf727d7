/* What the regions of scf mean: the branches and phis that --convert-scf-to-cf makes of them.
 *
 * As it is read, such an operation is an opaque branch to a *hub*, which leads to each region and
 * to the block where the function resumes. Each region leads back to the hub. Silent instructions
 * stand for the operation's binders, its regions' arguments and its results. */
#include "ir/build.h"
#include "ir/mlir/syntax.h"
#include "ir/validate.h"

typedef VEC(Value *) Values;

typedef struct {
    const Mlir *m;
    Function *function;
    Values phis;
    bool fits; /* everything so far has had the shape that it should */
    /* The operation at hand. */
    const Node *node;
    Value *start;
    Block *hub, *resume;
} Flow;

/* The type of a result that only unknown syntax names is known once it meets another. */
static bool unify(Flow *f, Value *a, Value *b)
{
    Value *open = a->type == f->m->unmodelled ? a : b, *known = open == a ? b : a;
    if (a->type == b->type)
        return false;
    if (open->type != f->m->unmodelled || (open->op != OP_OPAQUE && open->op != OP_PHI))
        return f->fits = false;
    open->type = known->type;
    return true;
}

/* The first `count` silent instructions of the block. */
static Values stand_ins(Flow *f, const Block *block, unsigned count)
{
    Values found = {0};
    FOR_INSTS (inst, block)
        if (found.len < count && inst->op == OP_OPAQUE && !inst->syntax)
            VEC_PUSH(f->function->arena, &found, inst);
    f->fits &= found.len == count;
    return found;
}

static void substitute(Flow *f, Value *stand_in, Value *value)
{
    unify(f, stand_in, value);
    if (!f->fits || stand_in == value)
        return;
    value_replace_uses(stand_in, value);
    inst_remove(stand_in);
}

/* Puts the operands of `inst`, from `first` on, in their place. */
static void substitute_all(Flow *f, Values stand_ins, const Value *inst, unsigned first)
{
    f->fits &= inst->arg_count == first + stand_ins.len;
    for (unsigned i = 0; i < stand_ins.len && f->fits; i++)
        substitute(f, stand_ins.items[i], value_arg(inst, first + i));
}

static Value *merge(Flow *f, Value *stand_in, Block *block, Block *const *from,
                    Value *const *values)
{
    Value *phi = inst_new(f->function->arena, OP_PHI, stand_in->type, 2, values);
    inst_set_targets(f->function->arena, phi, 2, from);
    phi->name = stand_in->name;
    inst_insert_before(phi, block_body(block));
    VEC_PUSH(f->function->arena, &f->phis, phi);
    substitute(f, stand_in, phi);
    return phi;
}

/* Replaces the block's terminator. Without a condition there is one target, or none. */
static void branch(Flow *f, Block *block, Value *condition, Block *first, Block *second)
{
    Context *context = f->m->context;
    if (condition)
        unify(f, condition, &(Value){.type = type_int(context, 1)});
    inst_remove(block->last);
    Value *inst = build(block, first ? OP_BR : OP_UNREACHABLE, type_void(context),
                        condition != NULL, &condition);
    inst_set_targets(f->function->arena, inst, !!first + !!second, (Block *[]){first, second});
}

/* ---- Regions */

/* NULL if the region is missing or empty. */
static Block *entry_of(const Flow *f, unsigned index)
{
    const Region *region = index < f->node->regions.len ? f->node->regions.items[index] : NULL;
    return region && region->labels.len
               ? f->function->blocks.items[region->labels.items[0]->block->id]
               : NULL;
}

/* The terminator of a region of one block, which has this name or else is implied. */
static Value *exit_of(Flow *f, unsigned index, const char *name)
{
    const Block *entry = entry_of(f, index), *next = entry_of(f, index + 1);
    Value *exit = NULL;
    VEC_EACH (Block *, pred, &f->hub->preds)
        if (entry && (*pred)->id >= entry->id && (!next || (*pred)->id < next->id))
            exit = (*pred)->last;
    const Node *node = exit ? exit->syntax : NULL;
    f->fits &= exit && f->node->regions.items[index]->labels.len == 1 &&
               str_is(node ? node->name : STR("scf.yield"), name);
    return exit;
}

/* Custom syntax declares those of the first region as binders. */
static Values arguments_of(Flow *f, unsigned index)
{
    const unsigned count = f->node->regions.items[index]->labels.items[0]->args.len;
    if (index || !f->node->binders.len)
        return stand_ins(f, entry_of(f, index), count);
    f->fits &= !count;
    return stand_ins(f, f->hub, f->node->binders.len);
}

static Values results_of(Flow *f)
{
    return stand_ins(f, f->resume, f->node->results.len);
}

/* ---- Operations. Results that have no names are not listed, and so may be fewer than is yielded
 */

static void expand_if(Flow *f)
{
    Block *otherwise = entry_of(f, 1);
    Value *exits[] = {exit_of(f, 0, "scf.yield"), otherwise ? exit_of(f, 1, "scf.yield") : NULL};
    const Values results = results_of(f);
    f->fits &= f->start->arg_count == 1 && !f->node->binders.len && f->node->regions.len <= 2;
    for (unsigned i = 0; i < 2 && results.len; i++)
        f->fits &= exits[i] && exits[i]->arg_count == results.len;
    if (!f->fits)
        return;
    for (unsigned i = 0; i < results.len && otherwise; i++)
        merge(f, results.items[i], f->resume, (Block *[]){exits[0]->block, exits[1]->block},
              (Value *[]){value_arg(exits[0], i), value_arg(exits[1], i)});
    for (unsigned i = 0; i < 2 && exits[i]; i++)
        branch(f, exits[i]->block, NULL, f->resume, NULL);
    branch(f, f->hub, value_arg(f->start, 0), entry_of(f, 0), otherwise ? otherwise : f->resume);
}

/* The loop says so after its name, or by a key of one of its own dictionaries. */
static bool is_unsigned(Flow *f)
{
    const Mlir *m = f->m;
    bool says = !f->node->generic && str_is(mlir_text(m, f->node->name_at + 1), "unsigned");
    for (uint32_t token = f->node->name_at; token < f->node->end; token = mlir_after(m, token)) {
        const uint32_t open = token + (mlir_kind(m, token) == '<');
        if (mlir_kind(m, open) != '{' || open == f->node->regions.items[0]->open)
            continue;
        for (uint32_t key = open + 1; key < mlir_after(m, open); key = mlir_after(m, key)) {
            const bool is_key = key == open + 1 || mlir_kind(m, key - 1) == ',';
            says |= is_key && str_is(mlir_unquoted(m, key), "unsignedCmp");
            f->fits &= !is_key || !str_find(mlir_text(m, key), "\\");
        }
    }
    return says;
}

/* In custom syntax it stands before the body, unless it is index. */
static const Type *counter_type(const Flow *f, const Value *counter)
{
    Mlir parser = *f->m;
    parser.diag = &(Diag){0};
    parser.at = f->node->regions.items[0]->open - 1;
    if (f->node->generic)
        return counter->type;
    return mlir_kind(f->m, parser.at - 1) == ':' ? mlir_parse_type(&parser)
                                                 : mlir_index_type(f->m->context);
}

static void expand_for(Flow *f)
{
    enum { LOW, HIGH, STEP, FIRST_CARRIED };
    Value *start = f->start, *exit = exit_of(f, 0, "scf.yield");
    if (!f->fits)
        return;
    const Values args = arguments_of(f, 0), results = results_of(f);
    f->fits &= f->node->regions.len == 1 && start->arg_count == FIRST_CARRIED + exit->arg_count &&
               args.len == 1 + exit->arg_count && (!results.len || results.len == exit->arg_count);
    Value typed = {.type = f->fits ? counter_type(f, args.items[0]) : NULL};
    f->fits &= typed.type && typed.type->kind == TYPE_INT;
    for (unsigned i = LOW; i <= FIRST_CARRIED && f->fits; i++)
        unify(f, i < FIRST_CARRIED ? value_arg(start, i) : args.items[0], &typed);
    if (!f->fits)
        return;
    Block *const from[] = {start->block, exit->block};
    Arena *arena = f->function->arena;
    Value *next =
        inst_new(arena, OP_ADD, typed.type, 2, (Value *[]){args.items[0], value_arg(start, STEP)});
    inst_insert_before(next, exit);
    Value *counter =
        merge(f, args.items[0], f->hub, from, (Value *[]){value_arg(start, LOW), next});
    for (unsigned i = 0; i < exit->arg_count; i++) {
        Value *phi = merge(f, args.items[1 + i], f->hub, from,
                           (Value *[]){value_arg(start, FIRST_CARRIED + i), value_arg(exit, i)});
        if (results.len)
            substitute(f, results.items[i], phi);
    }
    Value *test = inst_new(arena, OP_ICMP, type_int(f->m->context, 1), 2,
                           (Value *[]){counter, value_arg(start, HIGH)});
    test->pred = is_unsigned(f) ? PRED_ULT : PRED_SLT;
    inst_insert_before(test, f->hub->last);
    branch(f, f->hub, test, entry_of(f, 0), f->resume);
    branch(f, exit->block, NULL, f->hub, NULL);
}

static void expand_while(Flow *f)
{
    Value *test = exit_of(f, 0, "scf.condition"), *exit = exit_of(f, 1, "scf.yield");
    if (!f->fits)
        return;
    const Values args = arguments_of(f, 0), results = results_of(f);
    f->fits &=
        f->node->regions.len == 2 && args.len == f->start->arg_count && args.len == exit->arg_count;
    for (unsigned i = 0; i < args.len && f->fits; i++)
        merge(f, args.items[i], f->hub, (Block *[]){f->start->block, exit->block},
              (Value *[]){value_arg(f->start, i), value_arg(exit, i)});
    substitute_all(f, arguments_of(f, 1), test, 1);
    if (results.len)
        substitute_all(f, results, test, 1);
    if (!f->fits)
        return;
    branch(f, f->hub, NULL, entry_of(f, 0), NULL);
    branch(f, test->block, value_arg(test, 0), entry_of(f, 1), f->resume);
    branch(f, exit->block, NULL, f->hub, NULL);
}

static void expand_execute(Flow *f)
{
    Value *exit = exit_of(f, 0, "scf.yield");
    const Values results = results_of(f);
    f->fits &= f->node->regions.len == 1 && !f->start->arg_count && !f->node->binders.len;
    if (f->fits && results.len)
        substitute_all(f, results, exit, 0);
    if (!f->fits)
        return;
    branch(f, f->hub, NULL, entry_of(f, 0), NULL);
    branch(f, exit->block, NULL, f->resume, NULL);
}

static const struct {
    const char *name;
    void (*expand)(Flow *f);
} operations[] = {
    {"scf.if", expand_if},
    {"scf.for", expand_for},
    {"scf.while", expand_while},
    {"scf.execute_region", expand_execute},
};

/* Its index among those, or their count. */
static unsigned operation_of(const Node *node)
{
    unsigned i = 0;
    while (i < COUNT_OF(operations) && !(node && str_is(node->name, operations[i].name)))
        i++;
    return i;
}

bool mlir_is_structured(const Node *node)
{
    return operation_of(node) < COUNT_OF(operations);
}

const Function *mlir_expand_regions(Arena *arena, const Function *function)
{
    Flow f = {function->module->syntax, .fits = true};
    for (unsigned id = 0; id < function->blocks.len && f.fits; id++) {
        f.node = function->blocks.items[id]->last->syntax;
        if (!mlir_is_structured(f.node) || !f.node->inlines)
            continue;
        f.function = f.function ? f.function : function_clone(arena, function);
        f.start = f.function->blocks.items[id]->last;
        f.hub = f.start->targets[0];
        f.resume = f.function->blocks.items[f.node->resume];
        operations[operation_of(f.node)].expand(&f);
        branch(&f, f.start->block, NULL, f.hub, NULL);
    }
    for (bool changed = true; changed && f.fits;) {
        changed = false;
        VEC_EACH (Value *, phi, &f.phis)
            for (unsigned i = 0; i < 2; i++)
                changed |= unify(&f, *phi, value_arg(*phi, i));
    }
    return f.function && f.fits && validate_function(f.function, &(Diag){0}) ? f.function
                                                                             : function;
}
