/* Runs a function symbolically, all paths at once. Blocks are run in reverse post-order, each on
 * the merged states of the edges that wait at it. A loop is an interval of that order, and is run
 * again for as long as an edge waits at its header, up to the bound. */
#include "verify/refine/refine.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/local.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/object.h"

/* A loop whose trip count is evident is run to its end, if that is no further than this. */
enum { MAX_CERTAIN_TRIPS = 256, MAX_LOOP_NESTING = 256 };

/* In values. A larger one is compared part by part. */
enum { LARGE_FUNCTION = 24 };

typedef struct {
    State state;
    const Block *from;
    const Cells *values;
} Edge;

typedef struct {
    VEC(Edge) waiting;
    bool is_header;
    uint32_t loop_end; /* the last rank in its loop */
} Node;

typedef struct {
    Encoder *e;
    Side *side;
    Node *nodes; /* by rank */
    bool has_loops;
    unsigned nesting;
} Flow;

static void note_step(Encoder *e, const Value *value, Term guard, Cells cells)
{
    Side *side = e->side;
    side->values[value->id] = cells;
    if (e->keep_steps)
        VEC_PUSH(e->arena, &side->steps,
                 (Step){value, cells, guard, side->ub.len, side->checks.len});
}

static State state_merge(Encoder *e, State a, State b)
{
    if (term_is_false(b.guard))
        return a;
    const Term guard = term_or(e->ts, a.guard, b.guard);
    local_join(e, guard, a.guard, b.guard);
    return (State){guard, memory_merge(e, a.guard, a.memory, b.memory),
                   term_ite(e->ts, a.guard, a.calls, b.calls), a.escaped | b.escaped};
}

static void follow(Flow *f, const Block *from, const Block *to, Term condition)
{
    Encoder *e = f->e;
    Edge edge = {f->side->now, from, f->side->values};
    edge.state.guard = term_and(e->ts, edge.state.guard, condition);
    if (term_is_false(edge.state.guard))
        return;
    local_narrow(e, edge.state.guard, f->side->now.guard, condition);
    /* Only in a loop is a value ever replaced. */
    if (f->has_loops) {
        const uint32_t count = f->side->function->value_count;
        edge.values = arena_copy(e->arena, edge.values, count * sizeof(Cells));
        e->work += count / 8;
    }
    VEC_PUSH(e->arena, &f->nodes[to->rank].waiting, edge);
}

/* Gives each value of a dominating block what it had on the edge that was taken. */
static void merge_values(Flow *f, const Block *block, const Edge *edges, unsigned count)
{
    for (const Block *above = block->idom; above && above != block;
         block = above, above = above->idom) {
        FOR_INSTS (inst, above) {
            Cells cells = edges[count - 1].values[inst->id];
            for (unsigned i = count - 1; i-- > 0;)
                cells = cells_merge(f->e, edges[i].state.guard, edges[i].values[inst->id], cells);
            f->side->values[inst->id] = cells;
        }
    }
}

static Cells incoming(Encoder *e, const Value *phi, const Edge *edge)
{
    const Value *value = phi_value(phi, edge->from);
    const Cells cells = value_is_constant(value) ? value_cells(e, value) : edge->values[value->id];
    if (!e->local || encoder_failed(e))
        return cells;
    const Cells aligned = cells_new(e, cells.len);
    for (unsigned i = 0; i < cells.len; i++)
        aligned.items[i] = local_cell(e, cells.items[i], edge->state.guard);
    return aligned;
}

/* Both sides then merge alike, whichever way round their branches are written. */
static void sort_edges(Edge *edges, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        const Edge edge = edges[i];
        unsigned at = i;
        for (; at && edges[at - 1].state.guard->id > edge.state.guard->id; at--)
            edges[at] = edges[at - 1];
        edges[at] = edge;
    }
}

static bool enter(Flow *f, const Block *block)
{
    Encoder *e = f->e;
    Node *node = &f->nodes[block->rank];
    const Edge *edges = node->waiting.items;
    const unsigned count = node->waiting.len;
    if (!count)
        return false;
    node->waiting.len = 0;
    sort_edges(node->waiting.items, count);
    f->side->now = edges[count - 1].state;
    for (unsigned i = count - 1; i-- > 0;)
        f->side->now = state_merge(e, edges[i].state, f->side->now);
    if (f->has_loops)
        merge_values(f, block, edges, count);
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next) {
        promises_refuse(e, phi->attrs);
        Cells cells = incoming(e, phi, &edges[count - 1]);
        for (unsigned i = count - 1; i-- > 0 && !encoder_failed(e);)
            cells = cells_merge(e, edges[i].state.guard, incoming(e, phi, &edges[i]), cells);
        for (unsigned i = 0; i < cells.len && count > 1 && !encoder_failed(e); i++)
            local_atom(e, cells.items[i]);
        note_step(e, phi, f->side->now.guard,
                  attrs_apply(e, compute_flags(e, phi, cells), phi->type, phi->attrs));
    }
    return true;
}

static void run_switch(Flow *f, const Value *inst)
{
    Encoder *e = f->e;
    const Term value = cell_require(e, value_cells(e, value_arg(inst, 0)).items[0]).bits;
    Term other = term_bool(e->ts, true);
    for (unsigned i = 1; i < inst->arg_count; i++) {
        const Term equal = term_eq(e->ts, value, term_const(e->ts, value_arg(inst, i)->bits));
        other = term_and(e->ts, other, term_not(e->ts, equal));
        follow(f, inst->block, inst->targets[i], equal);
    }
    follow(f, inst->block, inst->targets[0], other);
}

/* The operands are an argument that is `returned`, and the result. If the promise is new, which
 * `part` tells, callers would be given its provenance and poison, so those must do too. */
static Scalar evaluate_returned(Encoder *e, const Recipe *recipe, const Scalar *args,
                                unsigned count)
{
    (void)count;
    Scalar result = args[1];
    const Term differ = recipe->part ? scalars_differ(e, result, args[0])
                                     : term_ne(e->ts, args[0].bits, result.bits);
    const Term broken = term_ite(e->ts, args[0].poison, term_bool(e->ts, recipe->part), differ);
    result.poison = term_or(e->ts, result.poison, broken);
    return result;
}

static Cells apply_returned(Encoder *e, Cells result)
{
    VEC_EACH (Value *, arg, &e->side->function->args) {
        const Cells given = e->side->values[(*arg)->id];
        if (!attrs_has((*arg)->attrs, ATTR_RETURNED) || (*arg)->type != e->side->function->result)
            continue;
        const Value *in_source = e->pair->before->args.items[arg - e->side->function->args.items];
        const Recipe recipe = {evaluate_returned,
                               .part = !attrs_has(in_source->attrs, ATTR_RETURNED)};
        const Cells kept = cells_new(e, result.len);
        for (unsigned i = 0; i < result.len; i++)
            kept.items[i] =
                cell_same(given.items[i], result.items[i])
                    ? result.items[i]
                    : cell_make(e, recipe, (Cell *[]){given.items[i], result.items[i]}, 2);
        result = kept;
    }
    return result;
}

static void run_return(Flow *f, const Value *inst)
{
    Encoder *e = f->e;
    Side *side = f->side;
    const Function *function = side->function;
    Cells result = inst->arg_count ? value_cells(e, value_arg(inst, 0)) : (Cells){0};
    if (encoder_failed(e))
        return;
    result = attrs_apply(e, apply_returned(e, result), function->result, &function->result_attrs);
    if (attrs_has(&function->attrs, ATTR_NORETURN))
        encoder_ub(e, term_bool(e->ts, true));
    const bool is_first = term_is_false(side->exit.guard);
    side->result = is_first ? result : cells_merge(e, side->now.guard, result, side->result);
    side->exit = state_merge(e, side->now, side->exit);
}

/* The one opaque terminator that is supported is a resume. */
static void run_exceptional(Flow *f, const Value *inst)
{
    Encoder *e = f->e;
    Side *side = f->side;
    const Term guard = side->now.guard, always = term_bool(e->ts, true);
    note_step(e, inst, guard, compute_inst(e, inst));
    if (encoder_failed(e))
        return;
    if (inst->op == OP_INVOKE) {
        follow(f, inst->block, inst->targets[0], always);
        side->now.guard = e->calls->unwinding;
        follow(f, inst->block, inst->targets[1], always);
    } else if (attrs_has(&side->function->attrs, ATTR_NOUNWIND)) {
        encoder_ub(e, always);
    }
}

static void run_terminator(Flow *f, const Value *inst)
{
    Encoder *e = f->e;
    const Term guard = f->side->now.guard, always = term_bool(e->ts, true);
    dealings(e)->escaped |= f->side->now.escaped;
    if (inst->op == OP_INVOKE || inst->op == OP_OPAQUE_TERMINATOR) {
        run_exceptional(f, inst);
        return;
    }
    promises_refuse(e, inst->attrs);
    if (inst->op == OP_RET) {
        run_return(f, inst);
    } else if (inst->op == OP_UNREACHABLE) {
        encoder_ub(e, always);
    } else if (inst->op == OP_SWITCH) {
        run_switch(f, inst);
    } else if (inst->arg_count) {
        const Term taken = cell_require(e, value_cells(e, value_arg(inst, 0)).items[0]).bits;
        follow(f, inst->block, inst->targets[0], taken);
        follow(f, inst->block, inst->targets[1], term_not(e->ts, taken));
    } else {
        follow(f, inst->block, inst->targets[0], always);
    }
    note_step(e, inst, guard, (Cells){0});
}

static void run_block(Flow *f, uint32_t rank)
{
    Encoder *e = f->e;
    const Block *block = f->side->function->ordered.items[rank];
    if (encoder_failed(e) || !enter(f, block))
        return;
    for (const Value *inst = block_body(block); inst && encoder_step(e); inst = inst->next) {
        const Term guard = f->side->now.guard;
        if (inst->next)
            note_step(e, inst, guard, compute_inst(e, inst));
        else
            run_terminator(f, inst);
    }
}

static void run_range(Flow *f, uint32_t first, uint32_t last);

static void run_loop(Flow *f, uint32_t header)
{
    Encoder *e = f->e;
    Node *node = &f->nodes[header];
    e->too_large |= ++f->nesting > MAX_LOOP_NESTING;
    for (unsigned trips = 0, certain = 0; !encoder_failed(e);) {
        const Term entered = node->waiting.len == 1 ? node->waiting.items[0].state.guard : NULL;
        run_block(f, header);
        run_range(f, header + 1, node->loop_end);
        if (!node->waiting.len)
            break;
        const bool is_certain = node->waiting.len == 1 && certain < MAX_CERTAIN_TRIPS &&
                                node->waiting.items[0].state.guard == entered;
        certain += is_certain;
        if (!is_certain && trips++ == e->unroll[f->side->id])
            break;
    }
    VEC_EACH (Edge, edge, &node->waiting)
        f->side->beyond = term_or(e->ts, f->side->beyond, edge->state.guard);
    node->waiting.len = 0;
    f->nesting--;
}

static void run_range(Flow *f, uint32_t first, uint32_t last)
{
    for (uint32_t rank = first; rank <= last; rank++) {
        if (f->nodes[rank].is_header) {
            run_loop(f, rank);
            rank = f->nodes[rank].loop_end;
        } else {
            run_block(f, rank);
        }
    }
}

/* Intervals that overlap are made to nest, so this needs no reducible graph. */
static void find_loops(Flow *f)
{
    const Function *function = f->side->function;
    for (uint32_t rank = function->ordered.len; rank-- > 0;) {
        const Value *last = function->ordered.items[rank]->last;
        for (unsigned i = 0; i < last->target_count; i++) {
            Node *header = &f->nodes[last->targets[i]->rank];
            if (last->targets[i]->rank <= rank && !header->is_header) {
                header->is_header = f->has_loops = true;
                header->loop_end = rank;
            }
        }
        Node *node = &f->nodes[rank];
        for (uint32_t inner = rank + 1; node->is_header && inner <= node->loop_end; inner++)
            if (f->nodes[inner].loop_end > node->loop_end)
                node->loop_end = f->nodes[inner].loop_end;
    }
}

static Cell *make_input(Encoder *e, const Value *arg, const Type *type)
{
    Terms *ts = e->ts;
    const Attrs *attrs = arg->attrs;
    const bool defined = attrs && (attrs_has(attrs, ATTR_NOUNDEF) || attrs->dereferenceable ||
                                   attrs->dereferenceable_or_null);
    const char *name = arg->name.len ? str_copy(e->arena, arg->name).ptr : "arg";
    Scalar base = {term_var(ts, scalar_width(e, type), name),
                   defined || e->pair->no_poison_inputs ? term_bool(ts, false)
                                                        : term_var(ts, 1, "poison"),
                   NULL};
    Reach reach = type->kind == TYPE_PTR ? REACH_PUBLIC : 0;
    if (reach && attrs_has(attrs, ATTR_NOALIAS) && arg->type == type)
        base.object = object_of_noalias(e, arg, &reach);
    else if (reach)
        base.object = term_zext(ts, term_var(ts, OBJECT_BITS - 1, "object"), OBJECT_BITS);

    const UndefModel model = defined || e->pass == PASS_NO_UNDEF ? UNDEF_NEVER : e->pair->undef;
    Cell *cell = model == UNDEF_NEVER
                     ? cell_fixed(e, base)
                     : cell_input(e, base, model == UNDEF_WHOLE ? term_var(ts, 1, "undef") : NULL);
    cell->reach = reach;
    return cell;
}

static void make_inputs(Encoder *e)
{
    const Function *before = e->pair->before;
    e->inputs = ARENA_ARRAY(e->arena, Cells, before->args.len);
    for (unsigned i = 0; i < before->args.len; i++) {
        const Value *arg = before->args.items[i];
        const Attrs *other = e->pair->after->args.items[i]->attrs;
        const Type *byval = arg->attrs ? arg->attrs->byval : NULL;
        const Cells cells = e->inputs[i] = cells_new(e, type_scalar_count(e, arg->type));
        if (!byval != !(other && other->byval) || (byval && !type_same_shape(byval, other->byval)))
            encoder_unsupported(e, "attribute: byval on one side only");
        for (unsigned k = 0; k < cells.len && !encoder_failed(e); k++) {
            const Type *type = type_scalar_at(e, arg->type, k);
            if (byval && layout_is_sized(e->layout, byval) && type->kind == TYPE_PTR) {
                const Term size = term_uint(e->ts, layout_index_bits(e->layout, type),
                                            layout_alloc_size(e->layout, byval));
                cells.items[k] = pointer_of_private(e, arg, size, arg->attrs->align);
            } else {
                cells.items[k] = make_input(e, arg, type);
            }
        }
    }
}

static void run_function(Encoder *e, Side *side)
{
    const Function *function = side->function;
    Flow f = {e, side, ARENA_ARRAY(e->arena, Node, function->ordered.len), false, 0};
    e->side = side;
    promises_check(e);
    for (unsigned i = 0; i < function->args.len && !encoder_failed(e); i++) {
        const Value *arg = function->args.items[i];
        note_step(e, arg, side->now.guard, attrs_apply(e, e->inputs[i], arg->type, arg->attrs));
    }
    find_loops(&f);
    follow(&f, NULL, function->ordered.items[0], term_bool(e->ts, true));
    run_range(&f, 0, function->ordered.len - 1);
}

void encode_pair(Encoder *e)
{
    const Term never = term_bool(e->ts, false), none = term_uint(e->ts, CALL_COUNT_BITS, 0);
    e->layout = &e->pair->before->module->layout;
    e->facts = term_bool(e->ts, true);
    e->objects = ARENA_NEW(e->arena, struct Objects);
    e->history = ARENA_NEW(e->arena, struct History);
    e->calls = ARENA_NEW(e->arena, struct Calls);
    e->promises = ARENA_NEW(e->arena, struct Promises);
    for (SideId id = SOURCE; id <= TARGET; id++) {
        const Function *function = id == SOURCE ? e->pair->before : e->pair->after;
        e->sides[id] = (Side){.id = id,
                              .function = function,
                              .values = ARENA_ARRAY(e->arena, Cells, function->value_count),
                              .now = {term_bool(e->ts, true), NULL, none, 0},
                              .exit = {never, NULL, none, 0},
                              .beyond = never};
    }
    e->side = &e->sides[SOURCE];
    if (!str_equal(e->layout->text, e->pair->after->module->layout.text))
        encoder_unsupported(e, "data layouts that differ");
    if (e->pass == PASS_GUESS && !e->plain && e->pair->before->value_count > LARGE_FUNCTION)
        local_start(e);
    make_inputs(e);
    run_function(e, &e->sides[TARGET]);
    run_function(e, &e->sides[SOURCE]);
    objects_finish(e);
    promises_finish(e);
}
