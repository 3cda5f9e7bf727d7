/* The text of a counterexample, in the layout that Alive2's users know. */
#include "ir/llvm/llvm.h"
#include "verify/explain/model.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/object.h"

enum { MAX_STEPS_SHOWN = 200 };

typedef struct {
    Buf *out;
    Encoder *e;
    Model *model;
    const Str *names; /* of the current function's values, by id */
    IntMap undef;     /* the cells that have been looked at: to themselves if they rest on undef */
} Writer;

static void write_pointer(Writer *w, Term object, Term bits, unsigned index_width)
{
    Encoder *e = w->e;
    const Term number = term_const(e->ts, model_value(w->model, object));
    const Wide address = model_value(w->model, bits);
    const KnownObject *known = object_known(e, number);
    if (number == object_none(e) && wide_is_zero(address)) {
        buf_text(w->out, "null");
        return;
    }
    if (known && known->global)
        buf_printf(w->out, "pointer(@%.*s", STR_ARG(known->global->name));
    else
        buf_printf(w->out, "pointer(%s, block_id=%u", known && known->base ? "local" : "non-local",
                   (unsigned)(number->value.word & ~(uint64_t)OBJECT_PRIVATE));
    const Wide base = model_value(w->model, object_base(e, number, index_width));
    buf_text(w->out, ", offset=");
    wide_print(w->out, wide_sub(e->arena, wide_zext(e->arena, address, index_width), base), true);
    buf_text(w->out, ", size=");
    wide_print(w->out, model_value(w->model, object_size(e, number, index_width)), false);
    buf_text(w->out, ") / Address=#x");
    wide_print_hex(w->out, address);
}

/* A NULL type is a byte of memory. */
static void write_scalar(Writer *w, const Type *type, Scalar value)
{
    if (model_holds(w->model, value.poison))
        buf_text(w->out, "poison");
    else if (type && type->kind == TYPE_PTR)
        write_pointer(w, value.object, value.bits, layout_index_bits(w->e->layout, type));
    else
        show_bits(w->out, type, model_value(w->model, value.bits));
}

static bool has_other_read(const Writer *w, const Input *input, unsigned index)
{
    const Wide value = model_value(w->model, input->reads.items[index]);
    for (unsigned i = 0; i < index; i++)
        if (wide_equal(value, model_value(w->model, input->reads.items[i])))
            return false;
    return true;
}

static bool rests_on_undef(Writer *w, Cell *cell)
{
    const void *known = ptrmap_get(&w->undef, cell);
    if (known || !cell_varies(cell))
        return known == cell;
    const Input *input = cell->input;
    bool rests = input && input->undef && model_holds(w->model, input->undef);
    for (unsigned i = 1; input && !input->undef && i < input->reads.len; i++)
        rests |= has_other_read(w, input, i);
    for (unsigned i = 0; i < cell->count; i++)
        rests |= rests_on_undef(w, cell->args[i]);
    ptrmap_put(w->e->arena, &w->undef, cell, rests ? (void *)cell : w);
    return rests;
}

static void write_cell(Writer *w, const Type *type, Cell *cell)
{
    const Input *input = cell->input;
    const bool is_undef = rests_on_undef(w, cell) && !model_holds(w->model, cell->base.poison);
    if (is_undef && input && input->undef) {
        buf_text(w->out, "undef");
        return;
    }
    write_scalar(w, type, cell->base);
    for (unsigned i = 1; is_undef && input && i < input->reads.len; i++) {
        if (has_other_read(w, input, i)) {
            buf_text(w->out, " or ");
            write_scalar(w, type,
                         (Scalar){input->reads.items[i], cell->base.poison, cell->base.object});
        }
    }
    if (is_undef)
        buf_text(w->out, input ? "\t[partly undef]" : "\t[based on undef]");
}

/* Returns the cells after those of this type. */
static Cell **write_cells(Writer *w, const Type *type, Cell **cells)
{
    const bool is_vector = type->kind == TYPE_VECTOR;
    if (!is_vector && !type_is_aggregate(type)) {
        write_cell(w, type, *cells);
        return cells + 1;
    }
    buf_text(w->out, is_vector ? "< " : "{ ");
    for (unsigned i = 0; i < type->count && type_scalar_count(w->e, type); i++) {
        buf_text(w->out, i ? ", " : "");
        cells = write_cells(w, type_member(type, i), cells);
    }
    buf_text(w->out, is_vector ? " >" : " }");
    return cells;
}

/* MLIR and MIR name all their values, so one without a name is a step of ours. */
static bool is_foreign(const Writer *w)
{
    return w->e->pair->before->text.len;
}

static void write_name(Writer *w, const Value *value)
{
    llvm_write_type(w->out, value->type);
    buf_printf(w->out, " %%%.*s = ", STR_ARG(is_foreign(w) ? value->name : w->names[value->id]));
}

/* Whether the UB that was recorded since the step before is met. */
static bool triggers_ub(const Writer *w, const Side *side, const Step *step)
{
    const bool is_first = step == side->steps.items;
    for (unsigned i = is_first ? 0 : step[-1].ub_count; i < step->ub_count; i++)
        if (model_holds(w->model, side->ub.items[i].both))
            return true;
    for (unsigned i = is_first ? 0 : step[-1].check_count; i < step->check_count; i++)
        if (side->checks.items[i].fails && model_holds(w->model, side->checks.items[i].fails))
            return true;
    return false;
}

static void write_effect(Writer *w, const Value *inst, bool is_ub)
{
    const Function *callee = call_callee(inst);
    if (callee)
        buf_printf(w->out, "call @%.*s", STR_ARG(callee->name));
    else if (is_ub)
        buf_str(w->out, op_info(inst->op)->name);
    if (callee || is_ub)
        buf_text(w->out, is_ub ? " = UB triggered!\n" : "\n");
}

static void write_run(Writer *w, const Side *side)
{
    const Block *block = side->function->blocks.items[0];
    unsigned shown = 0;
    w->names = llvm_value_names(w->e->arena, side->function);
    VEC_EACH (Step, step, &side->steps) {
        const Value *value = step->value;
        if (!model_holds(w->model, step->guard))
            continue;
        const bool is_ub = triggers_ub(w, side, step), is_arg = value->op == OP_ARG;
        const bool is_nameless = is_foreign(w) && !value->name.len;
        if (is_nameless && !is_ub)
            continue;
        if (!is_ub && (is_arg || shown++ >= MAX_STEPS_SHOWN)) {
            buf_text(w->out, !is_arg && shown == MAX_STEPS_SHOWN + 1 ? "...\n" : "");
            continue;
        }
        if (!is_arg && value == value->block->first && value->block != block &&
            value->block->name.len)
            buf_printf(w->out, "  >> Jump to %%%.*s\n", STR_ARG(value->block->name));
        if (step->cells.len && !is_nameless) {
            write_name(w, value);
            if (!is_ub)
                write_cells(w, value->type, step->cells.items);
            buf_text(w->out, is_ub ? "UB triggered!\n" : "\n");
        } else {
            write_effect(w, value, is_ub);
        }
        if (is_ub)
            return;
    }
}

/* The result, with the scalar at fault as the failing read gave it. */
static void write_result(Writer *w, const Side *side, const Sink *sink, Scalar read)
{
    const Cells cells = cells_new(w->e, side->result.len);
    for (unsigned i = 0; i < cells.len; i++)
        cells.items[i] = cell_fixed(w->e, i == sink->index ? read : side->result.items[i]->base);
    write_cells(w, side->function->result, cells.items);
}

/* NULL if the scalar is not one of the instruction's operands. */
static const Type *passed_type(Encoder *e, const Call *call, unsigned index)
{
    for (unsigned i = 0; !call->is_restated && i < call->inst->arg_count; i++) {
        const Type *type = value_arg(call->inst, i)->type;
        if (index < type_scalar_count(e, type))
            return type_scalar_at(e, type, index);
        index -= type_scalar_count(e, type);
    }
    return NULL;
}

static void write_sink(Writer *w, const Sink *sink)
{
    if (sink->place.object) {
        buf_text(w->out, "\nMismatch in ");
        write_pointer(w, sink->place.object, sink->place.address, sink->place.address->width);
        buf_char(w->out, '\n');
    }
    for (SideId id = SOURCE; id <= TARGET; id++) {
        const Scalar read = id == SOURCE ? sink->source : sink->target;
        buf_text(w->out, id == SOURCE ? "Source value: " : "Target value: ");
        if (sink->place.object)
            write_scalar(w, NULL, read);
        else if (sink->call)
            write_scalar(w, passed_type(w->e, sink->call, sink->index), read);
        else
            write_result(w, &w->e->sides[id], sink, read);
        if (sink->place.object && read.object && !model_holds(w->model, read.poison) &&
            !model_holds(w->model, term_is_zero(w->e->ts, read.object)))
            buf_printf(w->out, ", of a pointer to block_id=%u",
                       (unsigned)model_value(w->model, read.object).word & ~OBJECT_PRIVATE);
        buf_char(w->out, '\n');
    }
}

void example_write(Buf *out, Encoder *e, Model *model, const Sink *sink, ShownBytes *memory)
{
    Writer w = {out, e, model, NULL, {0}};
    const Function *source = e->pair->before;
    w.names = llvm_value_names(e->arena, source);
    buf_text(out, "Example:\n");
    for (unsigned i = 0; i < source->args.len; i++) {
        write_name(&w, source->args.items[i]);
        write_cells(&w, source->args.items[i]->type, e->inputs[i].items);
        buf_char(out, '\n');
    }
    show_memory(out, memory);
    buf_text(out, "\nSource:\n");
    write_run(&w, &e->sides[SOURCE]);
    buf_text(out, "\nTarget:\n");
    write_run(&w, &e->sides[TARGET]);
    if (sink)
        write_sink(&w, sink);
}
