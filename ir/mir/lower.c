/* A machine function to the IR: its registers, inputs, control flow and opaque instructions.
 * An instruction's `syntax` is the Line that it came from. */
#include <stdlib.h>

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/front.h"
#include "ir/mir/syntax.h"
#include "ir/validate.h"

/* ---- Registers */

static Reg *leader(Reg *reg)
{
    while (reg->group != reg)
        reg = reg->group = reg->group->group;
    return reg;
}

const Type *mir_float_type(Context *context, const Type *type)
{
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++)
        if (ieee_info(format)->width == type->width)
            return type_shaped_like(context, type, type_float(context, format));
    return NULL;
}

const Type *mir_held_type(const Mir *m, Reg *reg)
{
    const Type *floats = leader(reg)->floats ? mir_float_type(m->context, reg->type) : NULL;
    return floats ? floats : reg->type;
}

static bool passes_values_on(const Opcode *known)
{
    return known->variant == AS_COPY || known->op == OP_PHI || known->op == OP_SELECT ||
           known->op == OP_FREEZE || known->op == OP_INSERTELEMENT ||
           known->op == OP_EXTRACTELEMENT || known->op == OP_SHUFFLEVECTOR;
}

static void find_floats(const Line *line)
{
    if (!line->known || !line->defs.len)
        return;
    Reg *result = line->defs.items[0];
    leader(result)->floats |= mir_gives_floats(line);
    VEC_EACH (MachineOperand, operand, &line->operands) {
        Reg *reg = operand->reg;
        if (!reg || (reg->def->known && reg->def->known->variant == AS_CONSTANT))
            continue;
        leader(reg)->floats |= mir_takes_floats(line);
        if (passes_values_on(line->known) && reg->type->width == result->type->width) {
            leader(result)->floats |= leader(reg)->floats;
            leader(reg)->group = leader(result);
        }
    }
}

static Value *recast_constant(Context *context, const Value *constant, const Type *type)
{
    if (constant->op != OP_AGGREGATE)
        return constant->op == OP_CONST ? constant_bits(context, type, constant->bits)
                                        : constant_undef(context, type);
    Value *lanes[MIR_MAX_LANES];
    for (unsigned i = 0; i < type->count; i++)
        lanes[i] = recast_constant(context, value_arg(constant, i), type->element);
    return constant_aggregate(context, type, lanes);
}

static bool is_stand_in(const Value *value)
{
    return value->op == OP_ARG && !value->id;
}

/* A value has one cast, just after its definition, for all the uses that want the other type. */
static Value *recast(MirLowering *l, Value *value, const Type *type)
{
    if (value->type == type)
        return value;
    if (value->op == OP_BITCAST && value_arg(value, 0)->type == type)
        return value_arg(value, 0);
    if (value_is_constant(value))
        return recast_constant(l->m->context, value, type);
    if (is_stand_in(value))
        return emit(&l->emitter, OP_BITCAST, 0, type, ARGS(value));
    void **slot = intmap_slot(l->m->arena, &l->casts, (uintptr_t)value);
    if (*slot)
        return *slot;
    Block *block = value->op == OP_ARG ? l->function->blocks.items[0] : value->block;
    Value *place = value->op == OP_ARG || value->op == OP_PHI ? block_body(block) : value->next;
    Value *cast = *slot = inst_new(l->m->arena, OP_BITCAST, type, ARGS(value));
    cast->offset = value->offset;
    if (place)
        inst_insert_before(cast, place);
    else
        block_append(block, cast);
    return cast;
}

Value *mir_read_reg(MirLowering *l, Reg *reg, const Type *type)
{
    if (!reg->value)
        reg->value = inst_new(l->m->arena, OP_ARG, mir_held_type(l->m, reg), 0, NULL);
    return type ? recast(l, reg->value, type) : reg->value;
}

void mir_define(MirLowering *l, Reg *reg, Value *value)
{
    if (value_is_constant(value) && !ptrmap_get(&l->machine->constants, value))
        ptrmap_put(l->m->arena, &l->machine->constants, value, reg);
    /* A copy of what is not defined yet must follow it to its definition. */
    if (is_stand_in(value))
        value = emit(&l->emitter, OP_BITCAST, 0, value->type, ARGS(value));
    if (!value_is_constant(value) && !value->name.len)
        value->name = reg->name;
    if (reg->value)
        value_replace_uses(reg->value, recast(l, value, reg->value->type));
    reg->value = value;
}

static uint32_t offset_of(const Mir *m, const char *text)
{
    return (uint32_t)(text - m->module->source.text.ptr);
}

static Value *append(void *state, Value *inst)
{
    const MirLowering *l = state;
    inst->syntax = l->line;
    inst->offset = l->line ? offset_of(l->m, l->line->opcode.ptr) : l->block->offset;
    inst->location = l->line ? l->line->location : (Str){0};
    block_append(l->block, inst);
    return inst;
}

/* ---- Inputs */

static bool is_variant(const Line *line, Variant variant)
{
    return line->known && line->known->variant == variant;
}

static bool is_one_word(Str text)
{
    return !memchr(text.ptr, ' ', text.len);
}

static bool lower_input(MirLowering *l, const Line *line)
{
    if (line->defs.len != 1 || line->operands.len != 1 || line->physical.len || !line->known ||
        mir_has_stray_flags(line))
        return false;
    Reg *reg = line->defs.items[0];
    const Str key = line->operands.items[0].text;
    const bool is_address = is_variant(line, AS_ADDRESS) && reg->type->kind == TYPE_PTR;
    const bool is_live_in = is_variant(line, AS_COPY) && key.ptr[0] == '$' && !l->past_entry;
    if (!(is_address || is_live_in) || !is_one_word(key) || !mir_is_modelled(reg->type))
        return false;
    void **slot = map_slot(l->m->arena, &l->inputs, key);
    Value *arg = *slot;
    if (!arg) {
        static const Attrs defined = {.set = ATTR_NOUNDEF};
        const Input input = {key, line->known->name, NULL};
        arg = *slot = function_add_arg(l->function, reg->type, reg->name);
        arg->syntax = arena_copy(l->m->arena, &input, sizeof input);
        arg->attrs = is_address ? &defined : NULL;
    } else if (arg->type != reg->type || ((const Input *)arg->syntax)->assertion) {
        return false;
    }
    mir_define(l, reg, arg);
    return true;
}

/* That the caller has extended a register becomes the range of its argument. */
static bool lower_assertion(MirLowering *l, const Line *line)
{
    if (!is_variant(line, AS_ASSERTION) || line->defs.len != 1 || line->operands.len != 2 ||
        l->past_entry)
        return false;
    const Reg *reg = line->operands.items[0].reg;
    Value *arg = reg ? reg->value : NULL;
    const uint64_t bits = strtoull(line->operands.items[1].text.ptr, NULL, 10);
    if (!arg || arg->op != OP_ARG || !arg->id || arg->attrs || arg->uses || reg->use_count != 1 ||
        !str_equal(arg->name, reg->name) || arg->type != line->defs.items[0]->type || !bits ||
        bits >= arg->type->width)
        return false;
    Arena *arena = l->m->arena;
    const bool is_signed = line->known->op == OP_SEXT;
    const Wide limit = wide_one_bit(arena, arg->type->width, (unsigned)bits - is_signed);
    const AttrRange range = {is_signed ? wide_neg(arena, limit) : wide_zero(arena, limit.width),
                             limit};
    const Attrs attrs = {.range_count = 1, .ranges = arena_copy(arena, &range, sizeof range)};
    arg->attrs = arena_copy(arena, &attrs, sizeof attrs);
    ((Input *)arg->syntax)->assertion = line;
    arg->name = line->defs.items[0]->name;
    mir_define(l, line->defs.items[0], arg);
    return true;
}

/* ---- Opaque instructions */

/* Empty if the line names something that is defined elsewhere in the file. */
static Str identity(const Mir *m, const Line *line)
{
    Str text = str_format(m->arena, "%.*s %u %.*s%.*s", STR_ARG(line->physical), line->flags,
                          STR_ARG(line->hints), STR_ARG(line->opcode));
    Buf rest = {0};
    bool known = !line->is_branch;
    VEC_EACH (MachineOperand, operand, &line->operands) {
        const Str all = operand->text;
        known &= !str_starts(all, STR("%const.")) && !str_starts(all, STR("%jump-table."));
        buf_str(&rest, operand->is_plain ? operand->reg->type->name : all);
        buf_char(&rest, ',');
    }
    VEC_EACH (Reg *, reg, &line->defs)
        buf_printf(&rest, " %u %.*s", (*reg)->type->width, STR_ARG((*reg)->type->name));
    buf_str(&rest, line->memory);
    text = str_format(m->arena, "%.*s %.*s", STR_ARG(text), STR_ARG(buf_view(&rest)));
    buf_release(&rest);
    return known ? text : (Str){0};
}

static void lower_opaque(MirLowering *l, const Line *line)
{
    Mir *m = l->m;
    const bool is_debug = str_starts(line->opcode, STR("DBG_"));
    VEC(Value *) args = {0};
    VEC_EACH (MachineOperand, operand, &line->operands)
        if (operand->reg)
            VEC_PUSH(m->arena, &args,
                     mir_read_reg(l, operand->reg, is_debug ? NULL : operand->reg->type));
    Value **results = ARENA_ARRAY(m->arena, Value *, line->defs.len + 1);
    for (unsigned i = 0; i == 0 || i < line->defs.len; i++) {
        const Type *type = line->defs.len ? line->defs.items[i]->type : type_void(m->context);
        const Op op = is_debug && !line->defs.len ? OP_DEBUG : OP_OPAQUE;
        results[i] = emit(&l->emitter, op, 0, type, i ? 0 : args.len, args.items);
        results[i]->syntax = i ? NULL : line;
        if (op == OP_OPAQUE)
            front_mark_opaque(m->context, results[i], line->opcode,
                              i ? str_format(m->arena, "result %u", i) : identity(m, line));
    }
    for (unsigned i = 0; i < line->defs.len; i++)
        mir_define(l, line->defs.items[i], results[i]);
    const bool is_harmless = is_debug || str_is(line->opcode, "G_CONCAT_VECTORS") ||
                             (line->known && line->known->op != OP_RCP);
    l->past_entry |= line->physical.len || !is_harmless;
}

/* ---- Control flow */

static bool is_return(const Line *line)
{
    static const char *const names[] = {"RET_ReallyLR",        "RET",      "RET64",    "SI_RETURN",
                                        "SI_RETURN_TO_EPILOG", "S_ENDPGM", "PseudoRET"};
    VEC_EACH (MachineOperand, operand, &line->operands)
        if (operand->reg)
            return false;
    return STR_IS_AMONG(line->opcode, names) && !line->defs.len;
}

static bool is_successor(const MachineBlock *block, const MachineBlock *other)
{
    VEC_EACH (MachineBlock *, successor, &block->successors)
        if (*successor == other)
            return true;
    return false;
}

/* As llc does where they are not listed. */
static void guess_successors(Mir *m, MachineBlock *block, MachineBlock *next)
{
    VEC_EACH (Line *, line, &block->lines)
        VEC_EACH (MachineOperand, operand, &(*line)->operands)
            if ((*line)->is_branch && operand->block && !is_successor(block, operand->block))
                VEC_PUSH(m->arena, &block->successors, operand->block);
    const Line *last = block->lines.len ? VEC_LAST(&block->lines) : NULL;
    const bool leaves = last && (is_return(last) || str_starts(last->opcode, STR("TCRETURN")) ||
                                 (last->is_branch && !str_is(last->opcode, "G_BRCOND")));
    if (next && !leaves && !is_successor(block, next))
        VEC_PUSH(m->arena, &block->successors, next);
}

/* How a block ends, and where among its lines that begins. */
typedef struct {
    Op op;
    unsigned first;
    Reg *condition;
    MachineBlock *targets[2];
} Ending;

static const Line *line_before(const MachineBlock *block, unsigned index, const char *opcode,
                               unsigned operands)
{
    const Line *line = index ? block->lines.items[index - 1] : NULL;
    const bool fits = line && str_is(line->opcode, opcode) && line->operands.len == operands;
    return fits && !line->defs.len && VEC_LAST(&line->operands).block ? line : NULL;
}

static Ending branch_ending(const MachineBlock *block, MachineBlock *next)
{
    const Ending opaque = {.op = OP_OPAQUE_TERMINATOR, .first = block->lines.len};
    Ending ending = {.op = OP_BR, .first = block->lines.len, .targets = {next, next}};
    const Line *jump = line_before(block, ending.first, "G_BR", 1);
    if (jump) {
        ending.targets[0] = ending.targets[1] = jump->operands.items[0].block;
        ending.first--;
    }
    const Line *test = line_before(block, ending.first, "G_BRCOND", 2);
    if (test) {
        Reg *reg = ending.condition = test->operands.items[0].reg;
        /* AMDGPU's intrinsics for control flow must stay the conditions of their branches. */
        if (!reg || reg->type->kind != TYPE_INT || reg->type->width != 1 ||
            str_starts(reg->def->opcode, STR("G_INTRINSIC_W_SIDE")) ||
            str_starts(reg->def->opcode, STR("G_INTRINSIC_CONVERGENT_W_SIDE")))
            return opaque;
        ending.targets[0] = test->operands.items[1].block;
        ending.first--;
    }
    for (unsigned i = 0; i < ending.first; i++)
        if (block->lines.items[i]->is_branch)
            return opaque;
    const bool agrees = is_successor(block, ending.targets[0]) &&
                        is_successor(block, ending.targets[1]) &&
                        block->successors.len == 1U + (ending.targets[0] != ending.targets[1]);
    return agrees ? ending : opaque;
}

static bool sets_result(const Line *line)
{
    return is_variant(line, AS_COPY) && line->physical.len && !line->defs.len &&
           line->operands.len == 1 && line->operands.items[0].is_plain &&
           mir_is_modelled(line->operands.items[0].reg->type);
}

static bool touches_no_physical(const Line *line)
{
    if (is_variant(line, AS_COPY))
        return !line->physical.len && line->operands.len == 1 && line->operands.items[0].reg;
    return line->known ? line->known->op != OP_RCP : str_starts(line->opcode, STR("DBG_"));
}

/* A block may also just stop after it sets its results, as those of LLVM's tests do. */
static Ending return_ending(MirLowering *l, const MachineBlock *block)
{
    Mir *m = l->m;
    const bool returns = block->lines.len && is_return(VEC_LAST(&block->lines));
    const unsigned end = block->lines.len - returns;
    unsigned first = end;
    while (first && (sets_result(block->lines.items[first - 1]) ||
                     touches_no_physical(block->lines.items[first - 1])))
        first--;
    Buf places = {0};
    VEC(const Type *) types = {0};
    for (Line **line = block->lines.items + first; line < block->lines.items + end; line++)
        if (sets_result(*line)) {
            VEC_PUSH(m->arena, &types, (*line)->operands.items[0].reg->type);
            buf_printf(&places, "%.*s, ", STR_ARG((*line)->physical));
        }
    if (returns)
        buf_str(&places, identity(m, VEC_LAST(&block->lines)));
    const Str results = buf_finish(m->arena, &places);
    const Type *type = types.len > 1 ? type_struct(m->context, types.items, types.len, false)
                       : types.len   ? types.items[0]
                                     : type_void(m->context);
    if (results.len && !l->machine->results.len) {
        l->machine->results = results;
        l->function->result = type;
    }
    if (!results.len || !str_equal(results, l->machine->results) || type != l->function->result)
        return (Ending){.op = OP_OPAQUE_TERMINATOR, .first = block->lines.len};
    for (unsigned i = first; i < end; i++)
        block->lines.items[i]->is_result = sets_result(block->lines.items[i]);
    return (Ending){.op = OP_RET, .first = end};
}

static void lower_return(MirLowering *l, const MachineBlock *block)
{
    Context *context = l->m->context;
    const Type *type = l->function->result;
    Value *result = type->kind == TYPE_STRUCT ? constant_poison(context, type) : NULL;
    unsigned count = 0;
    VEC_EACH (Line *, line, &block->lines) {
        if (!(*line)->is_result)
            continue;
        Reg *reg = (*line)->operands.items[0].reg;
        Value *value = mir_read_reg(l, reg, reg->type);
        Value *index = constant_int(context, type_int(context, 32), count++);
        result = type->kind == TYPE_STRUCT
                     ? emit(&l->emitter, OP_INSERTVALUE, 0, type, ARGS(result, value, index))
                     : value;
    }
    emit(&l->emitter, OP_RET, 0, type_void(context), result != NULL, &result);
}

static void lower_ending(MirLowering *l, const MachineBlock *block, const Ending *ending)
{
    Context *context = l->m->context;
    l->line = ending->first < block->lines.len ? block->lines.items[ending->first] : NULL;
    if (ending->op == OP_RET) {
        lower_return(l, block);
        return;
    }
    Value *condition = ending->condition ? mir_read_reg(l, ending->condition, NULL) : NULL;
    Value *inst = emit(&l->emitter, ending->op, 0, type_void(context), !!condition, &condition);
    const bool is_opaque = ending->op != OP_BR;
    inst->target_count = is_opaque ? block->successors.len : 1 + inst->arg_count;
    inst->targets = ARENA_ARRAY(l->m->arena, Block *, inst->target_count);
    for (unsigned i = 0; i < inst->target_count; i++)
        inst->targets[i] = (is_opaque ? block->successors.items : ending->targets)[i]->block;
    if (is_opaque)
        front_mark_opaque(context, inst, STR("the end of a block"),
                          inst->target_count ? (Str){0} : STR("end"));
}

/* ---- Phis. Each is made without operands, and made again once the edges are known. */

static bool is_phi(const Line *line)
{
    return line->known && line->known->op == OP_PHI;
}

static bool begin_phi(MirLowering *l, const Line *line)
{
    if (line->defs.len != 1 || line->operands.len % 2)
        return mir_fail(l->m, line->opcode.ptr, "a phi takes pairs of a register and a block");
    for (unsigned i = 0; i < line->operands.len; i += 2)
        if (!line->operands.items[i].reg || !line->operands.items[i + 1].block)
            return mir_fail(l->m, line->operands.items[i].text.ptr,
                            "expected a register and a block");
    if (l->block->last && l->block->last->op != OP_PHI)
        return mir_fail(l->m, line->opcode.ptr, "a phi must come first in its block");
    Reg *reg = line->defs.items[0];
    const Type *type = mir_held_type(l->m, reg);
    const Flags flags = type_scalar(type)->kind == TYPE_FLOAT ? line->flags & FLAG_FAST : 0;
    Value *phi = emit(&l->emitter, OP_PHI, flags, type, 0, NULL);
    phi->pinned = !mir_is_modelled(phi->type);
    mir_define(l, reg, phi);
    return true;
}

static bool finish_phi(MirLowering *l, Value *phi)
{
    const Line *line = phi->syntax;
    const Block *block = phi->block;
    IntMap incoming = {0};
    for (unsigned i = 0; i < line->operands.len; i += 2)
        ptrmap_put(l->m->arena, &incoming, line->operands.items[i + 1].block->block,
                   line->operands.items[i].reg);
    phi->args = ARENA_ARRAY(l->m->arena, Use, phi->arg_count = block->preds.len);
    inst_set_targets(l->m->arena, phi, block->preds.len, block->preds.items);
    for (unsigned i = 0; i < block->preds.len; i++) {
        const Block *from = block->preds.items[i];
        const Reg *reg = ptrmap_get(&incoming, from);
        if (!reg || reg->type != line->defs.items[0]->type)
            return mir_fail(l->m, line->opcode.ptr, "the phi needs a value of its type from %%%.*s",
                            STR_ARG(from->name));
        phi->args[i].user = phi;
        inst_set_arg(phi, i, recast(l, reg->value, phi->type));
    }
    return true;
}

/* ---- Functions */

static bool lower_block(MirLowering *l, MachineBlock *block, MachineBlock *next)
{
    l->block = block->block;
    const Ending ending =
        block->successors.len ? branch_ending(block, next) : return_ending(l, block);
    for (unsigned i = 0; i < ending.first; i++) {
        Line *line = block->lines.items[i];
        l->line = line;
        if (is_phi(line))
            begin_phi(l, line);
        else if (!line->is_result && !lower_input(l, line) && !lower_assertion(l, line) &&
                 !mir_lower_computation(l, line) && !diag_failed(l->m->diag))
            lower_opaque(l, line);
        if (diag_failed(l->m->diag))
            return false;
    }
    lower_ending(l, block, &ending);
    l->past_entry = true;
    return true;
}

/* What the IR has no form for. */
static Str obstacle(const MachineFunction *machine)
{
    VEC_EACH (MachineBlock *, block, &machine->blocks) {
        if (is_successor(*block, machine->blocks.items[0]))
            return STR("its first block is in a loop");
        VEC_EACH (Line *, line, &(*block)->lines)
            VEC_EACH (MachineOperand, operand, &(*line)->operands)
                if (is_phi(*line) && (*line)->defs.len && operand->reg &&
                    operand->reg->type != (*line)->defs.items[0]->type &&
                    !(mir_is_modelled(operand->reg->type) &&
                      mir_is_modelled((*line)->defs.items[0]->type)))
                    return STR("a phi joins registers of different classes");
    }
    return (Str){0};
}

static MachineBlock *block_after(const MachineFunction *machine, unsigned index)
{
    return index + 1 < machine->blocks.len ? machine->blocks.items[index + 1] : NULL;
}

static bool lower_blocks(MirLowering *l)
{
    const MachineFunction *machine = l->machine;
    VEC_EACH (MachineBlock *, block, &machine->blocks) {
        (*block)->block = function_add_block(l->function, (*block)->name);
        (*block)->block->syntax = *block;
        (*block)->block->offset = offset_of(l->m, (*block)->header.ptr);
        VEC_EACH (Line *, line, &(*block)->lines)
            find_floats(*line);
    }
    for (unsigned i = 0; i < machine->blocks.len; i++)
        if (!lower_block(l, machine->blocks.items[i], block_after(machine, i)))
            return false;
    if (!machine->blocks.len)
        return true;
    cfg_build(l->function);
    FOR_BLOCKS (block, l->function)
        for (Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
            if (!finish_phi(l, phi))
                return false;
    return validate_function(l->function, l->m->diag);
}

bool mir_lower(Mir *m, MachineFunction *machine, uint32_t offset)
{
    MirLowering l = {.m = m, .machine = machine};
    l.emitter = (Emitter){m->context, m->arena, append, &l};
    l.function = function_new(m->module, m->arena, machine->name, type_void(m->context));
    l.function->syntax = machine;
    l.function->offset = offset;
    l.function->text =
        str_format(m->arena, "%.*s:\n  %.*s", STR_ARG(machine->name), STR_ARG(machine->body));
    l.function->attrs.set = m->attributes;
    function_publish(l.function);
    for (unsigned i = 0; !machine->unreadable && i < machine->blocks.len; i++)
        if (!machine->blocks.items[i]->lists_successors)
            guess_successors(m, machine->blocks.items[i], block_after(machine, i));
    const Str why = machine->unreadable ? machine->left_alone : obstacle(machine);
    l.function->left_alone = machine->left_alone = why.len ? why : machine->left_alone;
    if (!why.len)
        return lower_blocks(&l);
    machine->unreadable = true;
    Block *block = function_add_block(l.function, (Str){0});
    Value *whole = build(block, OP_OPAQUE_TERMINATOR, type_void(m->context), 0, NULL);
    front_mark_opaque(m->context, whole, why, (Str){0});
    cfg_build(l.function);
    return true;
}
