#include "verify/semantics/function.h"

#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/path.h"
#include "verify/semantics/tie.h"

void function_step(Encoder *e, const Value *value, Term guard, Cells cells)
{
    Side *side = e->side;
    side->values[value->id] = cells;
    if (e->keep_steps)
        VEC_PUSH(e->arena, &side->steps,
                 (Step){value, cells, guard, side->ub.len, side->checks.len});
}

Term scalars_differ(Encoder *e, Scalar source, Scalar target)
{
    Terms *ts = e->ts;
    const Term differ = term_ne(ts, source.bits, target.bits);
    if (!source.object)
        return differ;
    /* A pointer with no provenance can do nothing that another to its address cannot. */
    return term_or(ts, differ,
                   term_and(ts, term_ne(ts, source.object, target.object),
                            term_ne(ts, source.object, object_none(e))));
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
        if (!attrs_has((*arg)->attrs, ATTR_RETURNED))
            continue;
        if (!type_same_shape((*arg)->type, e->side->function->result)) {
            approximate(e, side_loses(e), NULL, "returned, on an argument of another type");
            continue;
        }
        const Value *in_source = e->pair->before->args.items[arg - e->side->function->args.items];
        const Recipe recipe = {evaluate_returned,
                               .part = !attrs_has(in_source->attrs, ATTR_RETURNED)};
        const Cells kept = cells_new(e, result.len);
        Cells both[] = {given, result};
        tie_join(e, both, COUNT_OF(both), false);
        for (unsigned i = 0; i < result.len; i++)
            kept.items[i] =
                cell_same(given.items[i], result.items[i])
                    ? both[1].items[i]
                    : cell_make(e, recipe, (Cell *[]){both[0].items[i], both[1].items[i]}, 2);
        result = kept;
    }
    return result;
}

Cells function_return(Encoder *e, const Value *inst)
{
    const Function *function = e->side->function;
    Cells result = inst->arg_count ? value_cells(e, value_arg(inst, 0)) : (Cells){0};
    if (encoder_failed(e))
        return result;
    result = attrs_apply(e, apply_returned(e, result), function->result, &function->result_attrs);
    if (attrs_has(&function->attrs, ATTR_NORETURN))
        encoder_ub(e, term_bool(e->ts, true));
    return result;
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
    for (unsigned i = 0, origin = 0; i < before->args.len; i++) {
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
        if (!encoder_failed(e))
            tie_argument(e, i);
        for (unsigned k = 0; k < cells.len && !encoder_failed(e) && origin < ORIGIN_BITS; k++)
            if (cells.items[k]->varies)
                cells.items[k]->shown = cells.items[k]->origins = (Origins)1 << origin++;
    }
}

void encoding_begin(Encoder *e)
{
    const Term never = term_bool(e->ts, false), none = term_uint(e->ts, CALL_COUNT_BITS, 0);
    e->layout = &e->pair->before->module->layout;
    e->facts = term_bool(e->ts, true);
    e->choices = ARENA_NEW(e->arena, struct Choices);
    e->paths = ARENA_NEW(e->arena, struct Paths);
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
    if (!layout_same(e->layout, &e->pair->after->module->layout))
        encoder_unsupported(e, "data layouts that differ");
    make_inputs(e);
}

void function_enter(Encoder *e, SideId id)
{
    e->side = &e->sides[id];
    promises_check(e);
    const Function *function = e->side->function;
    for (unsigned i = 0; i < function->args.len && !encoder_failed(e); i++) {
        const Value *arg = function->args.items[i];
        function_step(e, arg, e->side->now.guard,
                      attrs_apply(e, e->inputs[i], arg->type, arg->attrs));
    }
}

void encoding_end(Encoder *e)
{
    objects_finish(e);
    promises_finish(e);
}
