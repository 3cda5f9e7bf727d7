/* Compiles a function into kernels. Each lane of each value has a column, so that instructions
 * which only move lanes cost nothing, and attributes become the instructions that they stand for.
 */
#include "interp/batch.h"

#include "interp/kernel.h"
#include "interp/machine.h"
#include "ir/constant.h"

enum { MAX_COLUMNS = 4096 };

typedef struct {
    unsigned count;
    const Column **columns;
} Lanes;

typedef struct {
    Column *column;
    unsigned width;
} Input;

struct Batch {
    Arena *arena;
    Machine machine; /* reads constants */
    VEC(Input) inputs;
    VEC(Kernel) kernels;
    Lanes *values; /* by id */
    VEC(const Column *) results;
    unsigned column_count;
    bool failed;
    BatchStatus status;
};

static Column *new_column(Batch *batch, uint64_t bits, bool poison)
{
    enum { VECTOR_ALIGN = 32 };
    char *memory = arena_take(batch->arena, sizeof(Column) + VECTOR_ALIGN);
    Column *column = (Column *)(memory + -(uintptr_t)memory % VECTOR_ALIGN);
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        column->bits[i] = bits;
        column->poison[i] = poison;
    }
    batch->failed |= ++batch->column_count > MAX_COLUMNS;
    return column;
}

static const Column *emit(Batch *batch, Kernel kernel)
{
    if (!kernel.result_width)
        kernel.result_width = kernel.width;
    kernel.result = new_column(batch, 0, false);
    VEC_PUSH(batch->arena, &batch->kernels, kernel);
    return kernel.result;
}

static const Column *emit_binary(Batch *batch, Op op, Pred pred, unsigned width, const Column *a,
                                 const Column *b)
{
    return emit(batch, (Kernel){op, .pred = pred, .width = width, .args = {a, b}});
}

static Lanes new_lanes(Batch *batch, const Type *type)
{
    const unsigned count = datum_count(type);
    batch->failed |= count > MAX_COLUMNS;
    for (unsigned i = 0; i < count && !batch->failed; i++) {
        const Type *lane = datum_lane_type(type, i);
        batch->failed |= lane->kind != TYPE_INT || lane->width > 64;
    }
    if (batch->failed)
        return (Lanes){0};
    return (Lanes){count, ARENA_ARRAY(batch->arena, const Column *, count)};
}

static const Column *keep_in_range(Batch *batch, const Attrs *attrs, const Column *column)
{
    const unsigned width = attrs->ranges[0].low.width;
    const Column *inside = new_column(batch, 0, false);
    for (unsigned i = 0; i < attrs->range_count; i++) {
        const uint64_t low = attrs->ranges[i].low.word, high = attrs->ranges[i].high.word;
        const Column *above =
            emit_binary(batch, OP_SUB, 0, width, column, new_column(batch, low, false));
        const Column *size = new_column(batch, (high - low) & word_mask(width), false);
        inside = emit_binary(batch, OP_OR, 0, 1, inside,
                             emit_binary(batch, OP_ICMP, PRED_ULT, width, above, size));
    }
    return emit(batch, (Kernel){OP_SELECT, .args = {inside, column, new_column(batch, 0, true)}});
}

static Lanes constrain(Batch *batch, Lanes lanes, const Attrs *attrs)
{
    if (!attrs)
        return lanes;
    batch->failed |= attrs->unmodelled.len != 0;
    lanes.columns = arena_copy(batch->arena, lanes.columns, lanes.count * sizeof *lanes.columns);
    for (unsigned i = 0; i < lanes.count; i++) {
        const Column *column = lanes.columns[i];
        if (attrs->range_count)
            column = lanes.columns[i] = keep_in_range(batch, attrs, column);
        if (attrs_has(attrs, ATTR_NOUNDEF))
            emit(batch, (Kernel){OP_ASSUME, .args = {emit_binary(batch, OP_ICMP, PRED_EQ, 64,
                                                                 column, column)}});
    }
    return lanes;
}

static Lanes operand(Batch *batch, const Value *inst, unsigned index)
{
    const Value *value = value_arg(inst, index);
    if (!value_is_constant(value))
        return constrain(batch, batch->values[value->id], inst_arg_attrs(inst, index));
    const Lanes lanes = new_lanes(batch, value->type);
    const bool is_mask = inst->op == OP_SHUFFLEVECTOR && index == 2;
    batch->failed |= !constant_is_literal(value) || (!is_mask && constant_holds(value, OP_UNDEF));
    if (batch->failed)
        return (Lanes){0};
    const Datum datum = machine_constant(&batch->machine, value);
    for (unsigned i = 0; i < lanes.count; i++)
        lanes.columns[i] =
            new_column(batch, datum.lanes[i].bits.word, datum.lanes[i].state != LANE_DEFINED);
    return constrain(batch, lanes, inst_arg_attrs(inst, index));
}

static void compile_lanewise(Batch *batch, const Value *inst, const Lanes *args, Lanes result)
{
    const bool is_pair = op_info(inst->op)->form == FORM_OVERFLOW;
    const unsigned count = is_pair ? result.count / 2 : result.count;
    for (unsigned i = 0; i < count; i++) {
        Kernel kernel = {inst->op, inst->flags, inst->op == OP_ICMP ? inst->pred : 0,
                         .width = value_arg(inst, 0)->type->width,
                         .result_width = inst->type->width};
        for (unsigned j = 0; j < inst->arg_count; j++)
            kernel.args[j] = args[j].columns[args[j].count == 1 ? 0 : i];
        if (is_pair) {
            result.columns[count + i] = emit(batch, kernel);
            kernel.op = inst->op == OP_UADDO || inst->op == OP_SADDO   ? OP_ADD
                        : inst->op == OP_USUBO || inst->op == OP_SSUBO ? OP_SUB
                                                                       : OP_MUL;
        }
        result.columns[i] = inst->op == OP_EXPECT ? kernel.args[0] : emit(batch, kernel);
    }
}

/* Learns where the lanes go by interpreting the instruction on lanes that hold their own numbers.
 * Operands from `moved` on must be constants. */
static void compile_move(Batch *batch, const Value *inst, const Lanes *args, unsigned moved,
                         Lanes result)
{
    Machine *m = &batch->machine;
    VEC(const Column *) numbered = {0};
    Datum *data = ARENA_ARRAY(batch->arena, Datum, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        batch->failed |= i >= moved && !value_is_constant(arg);
        if (batch->failed)
            return;
        data[i] = i < moved ? machine_datum(m, arg->type, LANE_DEFINED) : machine_constant(m, arg);
        for (unsigned j = 0; i < moved && j < args[i].count; j++) {
            data[i].lanes[j].bits = wide_of(batch->arena, 32, numbered.len);
            VEC_PUSH(batch->arena, &numbered, args[i].columns[j]);
        }
    }
    const Datum places = machine_compute(m, inst, data);
    for (unsigned i = 0; i < result.count; i++)
        result.columns[i] = lane_is_poison(places.lanes[i]) || !numbered.len
                                ? new_column(batch, 0, true)
                                : numbered.items[places.lanes[i].bits.word];
}

static void add_results(Batch *batch, Lanes lanes)
{
    for (unsigned i = 0; i < lanes.count; i++)
        VEC_PUSH(batch->arena, &batch->results, lanes.columns[i]);
}

static void compile_call(Batch *batch, const Value *inst)
{
    const Function *callee = inst_callee(inst);
    batch->failed |=
        !callee || inst->type->kind != TYPE_VOID || inst->arg_count != callee->args.len + 1 ||
        attrs_has(&callee->attrs, ATTR_NORETURN) || str_starts(callee->name, STR("llvm."));
    for (unsigned i = 0; !batch->failed && i < callee->args.len; i++)
        add_results(batch, constrain(batch, operand(batch, inst, i), callee->args.items[i]->attrs));
}

static void compile_inst(Batch *batch, const Value *inst)
{
    Lanes *args = ARENA_ARRAY(batch->arena, Lanes, inst->arg_count + 1);
    for (unsigned i = 0; i < inst->arg_count && !batch->failed; i++)
        args[i] = operand(batch, inst, i);
    const Lanes result = new_lanes(batch, inst->type);
    batch->failed |= inst->call && inst->call->function.unmodelled.len;
    if (batch->failed)
        return;
    switch (inst->op) {
    case OP_RET:
        add_results(batch, constrain(batch, args[0], &inst->block->function->result_attrs));
        break;
    case OP_ASSUME: emit(batch, (Kernel){OP_ASSUME, .args = {args[0].columns[0]}}); break;
    case OP_EXTRACTELEMENT:
    case OP_EXTRACTVALUE:
    case OP_VECTOR_EXTRACT:
    case OP_VECTOR_REVERSE: compile_move(batch, inst, args, 1, result); break;
    case OP_INSERTELEMENT:
    case OP_INSERTVALUE:
    case OP_VECTOR_INSERT:
    case OP_SHUFFLEVECTOR: compile_move(batch, inst, args, 2, result); break;
    default:
        if (op_has(inst->op, TRAIT_LANEWISE) && compute_handles(inst->op))
            compile_lanewise(batch, inst, args, result);
        else
            batch->failed = true;
    }
    if (!batch->failed)
        batch->values[inst->id] = constrain(batch, result, inst->attrs);
}

Batch *batch_compile(Arena *arena, const Function *function)
{
    if (function->blocks.len != 1 || function->attrs.unmodelled.len ||
        attrs_has(&function->attrs, ATTR_NORETURN))
        return NULL;
    Batch *batch = ARENA_NEW(arena, Batch);
    batch->arena = arena;
    batch->machine = machine_new(arena, &function->module->layout, ARENA_NEW(arena, World));
    batch->values = ARENA_ARRAY(arena, Lanes, function->value_count);
    for (unsigned i = 0; i < function->args.len && !batch->failed; i++) {
        const Value *arg = function->args.items[i];
        const Lanes lanes = new_lanes(batch, arg->type);
        for (unsigned j = 0; j < lanes.count; j++) {
            const Input input = {new_column(batch, 0, false), datum_lane_type(arg->type, j)->width};
            VEC_PUSH(arena, &batch->inputs, input);
            lanes.columns[j] = input.column;
        }
        if (!batch->failed)
            batch->values[arg->id] = constrain(batch, lanes, arg->attrs);
    }
    for (const Value *inst = function->blocks.items[0]->first; inst && !batch->failed;
         inst = inst->next)
        if (inst->op == OP_CALL)
            compile_call(batch, inst);
        else if (inst->op != OP_DEBUG)
            compile_inst(batch, inst);
    return batch->failed || batch->machine.stopped ? NULL : batch;
}

unsigned batch_input_count(const Batch *batch)
{
    return batch->inputs.len;
}

unsigned batch_input_width(const Batch *batch, unsigned index)
{
    return batch->inputs.items[index].width;
}

Column *batch_input(Batch *batch, unsigned index)
{
    return batch->inputs.items[index].column;
}

const BatchStatus *batch_run(Batch *batch)
{
    memset(&batch->status, 0, sizeof batch->status);
    VEC_EACH (const Kernel, kernel, &batch->kernels)
        kernel_run(kernel, &batch->status);
    return &batch->status;
}

unsigned batch_result_count(const Batch *batch)
{
    return batch->results.len;
}

const Column *batch_result(const Batch *batch, unsigned lane)
{
    return batch->results.items[lane];
}
