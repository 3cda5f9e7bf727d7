/* Writes a module by copying its text, except the bodies of the functions that have changed. In
 * those, an opaque instruction keeps its own text but for its operands, all others are written
 * from their fields, and the inputs and constants that are still used come first. */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/front.h"
#include "ir/llvm/llvm.h"
#include "ir/mir/syntax.h"

typedef struct {
    const Mir *m;
    const MachineFunction *machine;
    Arena arena;
    Buf *out;
    Buf constants;
    Str *names;    /* two for each value's id, for the operations with two results */
    bool *written; /* by id: as a result of another's G_UNMERGE_VALUES */
    Map taken;
    IntMap constant_names;
    uint64_t next_number;
} Writer;

/* ---- Types, names and constants */

static void write_type(Buf *out, const Type *type)
{
    if (type->kind == TYPE_VECTOR)
        buf_printf(out, "<%u x s%u>", type_lanes(type), type->width);
    else if (type->kind == TYPE_PTR)
        buf_printf(out, "p%u", type->address_space);
    else if (type->kind == TYPE_OPAQUE)
        buf_str(out, type->name);
    else
        buf_printf(out, "s%u", type->width);
}

/* `wanted` if it is still free, or else a new number. */
static Str take_name(Writer *w, Str wanted)
{
    void **slot = wanted.len ? map_slot(&w->arena, &w->taken, wanted) : NULL;
    if (!slot || *slot)
        return str_format(&w->arena, "%llu", (unsigned long long)w->next_number++);
    *slot = w;
    return wanted;
}

static void write_def(Buf *out, const char *before, Str name, const Type *type)
{
    buf_printf(out, "%s%%%.*s", before, STR_ARG(name));
    if (type->kind == TYPE_OPAQUE && (type->name.ptr[0] == ':' || str_is(type->name, "register"))) {
        buf_str(out, type->name.ptr[0] == ':' ? type->name : STR(""));
        return;
    }
    buf_text(out, ":_(");
    write_type(out, type);
    buf_char(out, ')');
}

static Str name_of(Writer *w, const Value *value);

static void write_integer(Buf *out, Wide bits)
{
    buf_printf(out, "G_CONSTANT i%u ", bits.width);
    if (bits.width == 1)
        buf_text(out, bits.word ? "true" : "false");
    else
        wide_print(out, bits, true);
}

static Str define_constant(Writer *w, const Value *constant)
{
    const Type *type = constant->type;
    const bool is_undefined = constant->op == OP_UNDEF || constant->op == OP_POISON;
    const unsigned lanes = type->kind == TYPE_VECTOR && !is_undefined ? type_lanes(type) : 0;
    Str *members = ARENA_ARRAY(&w->arena, Str, lanes);
    for (unsigned i = 0; i < lanes; i++)
        members[i] = name_of(w, constant_member(w->m->context, constant, i));
    const Reg *reg = ptrmap_get(&w->machine->constants, constant);
    const Str name = take_name(w, reg ? reg->name : (Str){0});
    Buf *out = &w->constants;
    write_def(out, "\n    ", name, type);
    buf_text(out, is_undefined ? " = G_IMPLICIT_DEF" : lanes ? " = G_BUILD_VECTOR" : " = ");
    for (unsigned i = 0; i < lanes; i++)
        buf_printf(out, "%s%%%.*s", i ? ", " : " ", STR_ARG(members[i]));
    if (is_undefined || lanes)
        return name;
    if (type->kind == TYPE_FLOAT) {
        buf_printf(out, "G_FCONSTANT %s ", ieee_info(type->format)->name);
        llvm_write_constant(out, constant);
    } else if (type->kind == TYPE_PTR) {
        write_integer(out, wide_zero(&w->arena, layout_pointer_bits(&w->m->module->layout, type)));
    } else {
        write_integer(out, constant->bits);
    }
    return name;
}

/* A register does not know whether it holds an integer or a float. */
static bool is_free_cast(const Value *value)
{
    if (value->op != OP_BITCAST)
        return false;
    const Type *from = value_arg(value, 0)->type;
    return from->width == value->type->width && from->count == value->type->count;
}

static Str result_name(Writer *w, const Value *value, unsigned result)
{
    Str *name = &w->names[2 * value->id + result];
    if (name->len)
        return *name;
    Str wanted = value->type->kind == TYPE_STRUCT ? (Str){0} : value->name;
    FOR_USES (use, value)
        if (use->user->op == OP_EXTRACTVALUE ? value_arg(use->user, 1)->bits.word == result
                                             : !wanted.len && is_free_cast(use->user))
            wanted = use->user->name;
    return *name = take_name(w, wanted);
}

static Str member_name(Writer *w, const Value *whole, unsigned index)
{
    const Value *member = front_member(w->m->context, &whole, index);
    return member ? name_of(w, member) : result_name(w, whole, index);
}

static Str name_of(Writer *w, const Value *value)
{
    /* Only code that never runs can hold a cycle. */
    for (unsigned steps = 0; is_free_cast(value); value = value_arg(value, 0))
        if (!block_is_reachable(value->block) && ++steps > IR_MAX_NESTING)
            return name_of(w, constant_undef(w->m->context, value->type));
    if (value->op == OP_EXTRACTVALUE)
        return member_name(w, value_arg(value, 0), (unsigned)value_arg(value, 1)->bits.word);
    if (!value_is_constant(value))
        return result_name(w, value, 0);
    if ((value->op == OP_UNDEF || value->op == OP_POISON) && value->type->width)
        value = constant_undef(w->m->context,
                               type_with_width(w->m->context, value->type, value->type->width));
    const Str *known = ptrmap_get(&w->constant_names, value);
    if (known)
        return *known;
    const Str name = define_constant(w, value);
    ptrmap_put(&w->arena, &w->constant_names, value, arena_copy(&w->arena, &name, sizeof name));
    return name;
}

static void write_use(Writer *w, const char *before, const Value *value)
{
    const Str name = name_of(w, value);
    buf_printf(w->out, "%s%%%.*s", before, STR_ARG(name));
}

static void write_location(Writer *w, const Value *inst, bool after_operands)
{
    if (inst->location.len)
        buf_printf(w->out, "%s%.*s", after_operands ? ", " : " ", STR_ARG(inst->location));
}

/* ---- Several instructions of the IR that are one of MIR's */

/* Fills in the lanes of the G_BUILD_VECTOR that an insertelement is, if it is one. */
static bool builds_vector(const Writer *w, const Value *inst, const Value **lanes)
{
    const unsigned count = type_lanes(inst->type);
    unsigned found = 0;
    memset(lanes, 0, count * sizeof *lanes);
    for (unsigned steps = 0; inst->op == OP_INSERTELEMENT && steps < 2 * count; steps++) {
        const Value *index = value_arg(inst, 2);
        const uint64_t lane = index->op == OP_CONST ? wide_clamp(index->bits, count) : count;
        if (lane == count)
            break;
        found += !lanes[lane];
        lanes[lane] = lanes[lane] ? lanes[lane] : value_arg(inst, 1);
        inst = value_arg(inst, 0);
    }
    for (unsigned i = 0; value_is_constant(inst) && i < count; i++)
        lanes[i] = lanes[i] ? lanes[i] : constant_member(w->m->context, inst, i);
    return found == count || (found && value_is_constant(inst));
}

/* Whether the user is written without naming this operand. */
static bool looks_through(const Writer *w, const Use *use)
{
    const Value *value = use->value, *user = use->user, *lanes[MIR_MAX_LANES];
    if (user->op == OP_INSERTELEMENT && use == user->args)
        return builds_vector(w, user, lanes);
    if (value->syntax != &mir_amount_cast || !mir_is_amount(user->op, (unsigned)(use - user->args)))
        return false;
    const unsigned width = user->type->width;
    if (user->op == OP_FSHL || user->op == OP_FSHR)
        return value->op == OP_ZEXT || !(width & (width - 1));
    /* The two amounts of a bit-field extract must have one type. */
    return op_has(user->op, TRAIT_SHIFTS) && (value->op == OP_ZEXT || (value->flags & FLAG_NUW));
}

static bool is_silent(const Writer *w, const Value *inst)
{
    if (is_free_cast(inst) || front_is_member_access(inst) || w->written[inst->id] ||
        (inst->op == OP_OPAQUE && !inst->syntax) || inst->op == OP_OPAQUE_TERMINATOR)
        return true;
    if (inst->op != OP_INSERTELEMENT && inst->syntax != &mir_amount_cast)
        return false;
    FOR_USES (use, inst)
        if (!looks_through(w, use))
            return false;
    return true;
}

static bool is_unmerged(const Value *inst)
{
    const Line *line = inst->syntax;
    if (inst->op != OP_EXTRACTELEMENT)
        return inst->op == OP_PIECE;
    const Value *index = value_arg(inst, 1);
    return line && line->known && line->known->op == OP_PIECE && index->op == OP_CONST &&
           index->bits.width == 32 && index->bits.word < value_arg(inst, 0)->type->count;
}

/* Writes the other parts of the same value that the block wants, too. */
static void write_unmerge(Writer *w, const Value *inst)
{
    const Value *whole = value_arg(inst, 0);
    const unsigned count = whole->type->width * type_lanes(whole->type) / inst->type->width;
    const Value **parts = ARENA_ARRAY(&w->arena, const Value *, count);
    parts[value_arg(inst, 1)->bits.word] = inst;
    FOR_USES (use, whole) {
        const Value *other = use->user;
        if (is_unmerged(other) && other->block == inst->block && other->type == inst->type &&
            !w->written[other->id] && !parts[value_arg(other, 1)->bits.word])
            parts[value_arg(other, 1)->bits.word] = other;
    }
    for (unsigned i = 0; i < count; i++) {
        write_def(w->out, i ? ", " : "", parts[i] ? name_of(w, parts[i]) : take_name(w, (Str){0}),
                  inst->type);
        if (parts[i])
            w->written[parts[i]->id] = true;
    }
    write_use(w, " = G_UNMERGE_VALUES ", whole);
    write_location(w, inst, true);
}

static Variant variant_of(const Writer *w, const Value *inst, const Value **lanes)
{
    if ((inst->op == OP_FSHL || inst->op == OP_FSHR) && value_arg(inst, 0) == value_arg(inst, 1))
        return AS_ROTATE;
    if (inst->op == OP_SBFX && value_is_zero(value_arg(inst, 1)) &&
        value_arg(inst, 2)->op == OP_CONST && !value_is_zero(value_arg(inst, 2)) &&
        wide_clamp(value_arg(inst, 2)->bits, inst->type->width) < inst->type->width)
        return AS_SEXT_INREG;
    if (inst->op == OP_INSERTELEMENT && builds_vector(w, inst, lanes))
        return AS_BUILD_VECTOR;
    return inst->flags & FLAG_ZERO_POISON ? AS_ZERO_POISON : AS_IS;
}

/* ---- Instructions */

static void write_flags(Writer *w, const Value *inst)
{
    const Line *line = inst->syntax;
    const Flags unspelled = FLAG_MIN_POISON | FLAG_ZERO_POISON | FLAG_VOLATILE;
    for (unsigned i = 0; i < FLAG_COUNT; i++)
        if (inst->flags & ~unspelled & 1U << i)
            buf_printf(w->out, "%.*s ", STR_ARG(flag_name(1U << i)));
    if (line)
        buf_str(w->out, line->hints);
}

static void write_mask(Writer *w, const Value *mask)
{
    for (unsigned i = 0; i < mask->type->count; i++) {
        const Value *lane = constant_member(w->m->context, mask, i);
        buf_text(w->out, i ? ", " : ", shufflemask(");
        if (lane->op == OP_CONST)
            buf_uint(w->out, lane->bits.word);
        else
            buf_text(w->out, "undef");
    }
    buf_char(w->out, ')');
}

static void write_operand(Writer *w, const Value *inst, unsigned index, Variant variant)
{
    const Value *value = value_arg(inst, index);
    const bool is_last = index + 1 == inst->arg_count;
    if (index == 1 && (variant == AS_ROTATE || variant == AS_SEXT_INREG))
        return;
    if (is_last && (variant == AS_SEXT_INREG || inst->op == OP_IS_FPCLASS)) {
        buf_printf(w->out, ", %u", (unsigned)wide_clamp(value->bits, UINT32_MAX));
    } else if (is_last && inst->op == OP_SHUFFLEVECTOR) {
        write_mask(w, value);
    } else if (is_last && (inst->op == OP_EXTRACTELEMENT || inst->op == OP_INSERTELEMENT) &&
               value->op == OP_CONST) {
        const Type *type = type_int(w->m->context, w->m->index_width);
        const uint64_t lane = wide_clamp(value->bits, MIR_MAX_LANES);
        write_use(w, ", ", constant_int(w->m->context, type, (int64_t)lane));
    } else if (inst->op == OP_PHI) {
        for (unsigned i = 0; i < index; i++)
            if (inst->targets[i] == inst->targets[index])
                return;
        write_use(w, index ? ", " : " ", value);
        buf_printf(w->out, ", %%%.*s", STR_ARG(inst->targets[index]->name));
    } else {
        const bool is_cast = index && looks_through(w, &inst->args[index]);
        write_use(w, index ? ", " : " ", is_cast ? value_arg(value, 0) : value);
    }
}

/* The text that was read says which object is accessed, so it serves for no other access. */
static void write_memory(Writer *w, const Value *inst)
{
    const Line *line = inst->syntax;
    const bool stores = inst->op == OP_STORE;
    buf_text(w->out, " :: ");
    if (line && line->access == inst) {
        buf_str(w->out, line->memory);
        return;
    }
    const unsigned address_space = value_arg(inst, stores)->type->address_space;
    buf_printf(w->out, "(%s%s (", inst->flags & FLAG_VOLATILE ? "volatile " : "",
               stores ? "store" : "load");
    write_type(w->out, stores ? value_arg(inst, 0)->type : inst->type);
    buf_printf(w->out, "), align %llu", (unsigned long long)inst_align(inst));
    if (address_space)
        buf_printf(w->out, ", addrspace %u", address_space);
    buf_char(w->out, ')');
}

static void write_computation(Writer *w, const Value *inst)
{
    const Type *type = inst->type;
    const Value *lanes[MIR_MAX_LANES];
    const Variant variant = variant_of(w, inst, lanes);
    const unsigned results = type->kind == TYPE_STRUCT ? 2 : type->kind != TYPE_VOID;
    for (unsigned i = 0; i < results; i++)
        write_def(w->out, i ? ", " : "", result_name(w, inst, i),
                  results > 1 ? type->fields[i] : type);
    buf_text(w->out, results ? " = " : "");
    if (inst->op == OP_INTTOPTR && value_arg(inst, 0)->op == OP_CONST) {
        const unsigned width = layout_pointer_bits(&w->m->module->layout, type);
        write_integer(w->out, wide_zext(&w->arena, value_arg(inst, 0)->bits, width));
        return;
    }
    write_flags(w, inst);
    buf_str(w->out, inst->pinned ? ((const Line *)inst->syntax)->opcode
                                 : str_of(mir_opcode_of(inst->op, variant)->name));
    if (inst->op == OP_ICMP || inst->op == OP_FCMP)
        buf_printf(w->out, " %spred(%.*s),", inst->op == OP_ICMP ? "int" : "float",
                   STR_ARG(pred_name(inst->pred)));
    if (inst->op == OP_RCP)
        buf_text(w->out, " intrinsic(@llvm.amdgcn.rcp),");
    for (unsigned i = 0; variant == AS_BUILD_VECTOR && i < type->count; i++)
        write_use(w, i ? ", " : " ", lanes[i]);
    for (unsigned i = 0; variant != AS_BUILD_VECTOR && i < inst->arg_count; i++)
        write_operand(w, inst, i, variant);
    write_location(w, inst, inst->arg_count);
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        write_memory(w, inst);
}

static void write_opaque(Writer *w, const Value *inst)
{
    const Line *line = inst->syntax;
    const char *from = line->text.ptr;
    unsigned index = 0;
    VEC_EACH (MachineOperand, operand, &line->operands) {
        if (!operand->reg)
            continue;
        const Value *value = value_arg(inst, index++);
        buf_bytes(w->out, from, (size_t)(operand->use.ptr - from));
        from = operand->use.ptr + operand->use.len;
        /* Debug information must not bring a value into being. */
        if (inst->op == OP_DEBUG && (value->op == OP_POISON || value->op == OP_UNDEF)) {
            buf_text(w->out, "$noreg");
            from = operand->text.ptr + operand->text.len;
        } else {
            write_use(w, "", value);
        }
    }
    buf_bytes(w->out, from, (size_t)(line->text.ptr + line->text.len - from));
}

static void write_branch(Writer *w, const Value *inst)
{
    const MachineBlock *block = inst->block->syntax;
    const Block *last = inst->targets[inst->arg_count];
    if (inst->arg_count) {
        write_use(w, "\n    G_BRCOND ", value_arg(inst, 0));
        buf_printf(w->out, ", %%%.*s", STR_ARG(inst->targets[0]->name));
        write_location(w, inst, true);
    }
    if (last->id != inst->block->id + 1 ||
        (block->lines.len && str_is(VEC_LAST(&block->lines)->opcode, "G_BR"))) {
        buf_printf(w->out, "\n    G_BR %%%.*s", STR_ARG(last->name));
        write_location(w, inst, true);
    }
}

static void write_return(Writer *w, const Value *inst)
{
    const MachineBlock *block = inst->block->syntax;
    unsigned index = 0;
    VEC_EACH (Line *, line, &block->lines) {
        if (!(*line)->is_result)
            continue;
        const Value *result = value_arg(inst, 0);
        const Str name = result->type->kind == TYPE_STRUCT ? member_name(w, result, index++)
                                                           : name_of(w, result);
        buf_printf(w->out, "\n    %.*s = COPY %%%.*s%s%.*s", STR_ARG((*line)->physical),
                   STR_ARG(name), (*line)->location.len ? ", " : "", STR_ARG((*line)->location));
    }
    if (inst->syntax)
        buf_printf(w->out, "\n    %.*s", STR_ARG(((const Line *)inst->syntax)->text));
}

static void write_inst(Writer *w, const Value *inst)
{
    if (is_silent(w, inst))
        return;
    if (inst->op == OP_BR || inst->op == OP_RET) {
        (inst->op == OP_BR ? write_branch : write_return)(w, inst);
        return;
    }
    buf_text(w->out, "\n    ");
    if (inst->op == OP_OPAQUE || inst->op == OP_DEBUG)
        write_opaque(w, inst);
    else if (is_unmerged(inst))
        write_unmerge(w, inst);
    else
        write_computation(w, inst);
}

static bool is_opaque_branch(const Value *inst)
{
    const Line *line = inst->syntax;
    return inst->op == OP_OPAQUE && line && line->is_branch && !line->defs.len;
}

/* ---- Functions */

static void write_input(Writer *w, const Value *arg)
{
    const Input *input = arg->syntax;
    const Line *assertion = input->assertion;
    const Str name = name_of(w, arg);
    const Str raw = assertion ? take_name(w, assertion->operands.items[0].reg->name) : name;
    write_def(w->out, "\n    ", raw, arg->type);
    buf_printf(w->out, " = %s %.*s", input->opcode, STR_ARG(input->key));
    if (assertion) {
        write_def(w->out, "\n    ", name, arg->type);
        buf_printf(w->out, " = %.*s %%%.*s, %.*s", STR_ARG(assertion->opcode), STR_ARG(raw),
                   STR_ARG(assertion->operands.items[1].text));
    }
}

/* Returns where in the output the constants go. */
static size_t write_body(Writer *w, const Function *function)
{
    size_t after_inputs = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_OPAQUE && inst->name.len)
                result_name(w, inst, 0);
    FOR_BLOCKS (block, function) {
        buf_text(w->out, block->id ? "\n\n  " : "");
        buf_str(w->out, ((const MachineBlock *)block->syntax)->header);
        for (unsigned pass = 0; !block->id && pass < 2; pass++)
            VEC_EACH (Value *, arg, &function->args)
                if ((*arg)->uses && (((const Input *)(*arg)->syntax)->key.ptr[0] != '$') == pass)
                    write_input(w, *arg);
        after_inputs = block->id ? after_inputs : w->out->len;
        FOR_INSTS (inst, block)
            if (!is_opaque_branch(inst))
                write_inst(w, inst);
        FOR_INSTS (inst, block)
            if (is_opaque_branch(inst))
                write_inst(w, inst);
    }
    return after_inputs;
}

/* The AArch64 registers that pass a value of this type, and the type that they hold. */
static char bank_of(Context *context, const Type *type, const Type **held)
{
    const bool is_scalar = type->kind != TYPE_VECTOR && type->width <= 64;
    *held = is_scalar && type->width ? type_int(context, type->width > 32 ? 64 : 32) : type;
    if (is_scalar)
        return (*held)->width == 32 ? 'w' : 'x';
    return type->width * type_lanes(type) == 64 ? 'd' : 'q';
}

/* Of a function that was built rather than read. Returns as write_body does. */
static size_t write_built(Writer *w, const Function *function)
{
    const Type *held;
    buf_printf(w->out, "---\nname: %.*s\nbody: |\n  bb.0:", STR_ARG(function->name));
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        const char bank = bank_of(w->m->context, arg->type, &held);
        const Str raw = held->width == arg->type->width ? name_of(w, arg) : take_name(w, (Str){0});
        write_def(w->out, "\n    ", raw, held);
        buf_printf(w->out, " = COPY $%c%u", bank, i);
        if (held->width != arg->type->width) {
            write_def(w->out, "\n    ", name_of(w, arg), arg->type);
            buf_printf(w->out, " = G_TRUNC %%%.*s", STR_ARG(raw));
        }
    }
    const size_t after_inputs = w->out->len;
    const Block *block = function->blocks.items[0];
    for (const Value *inst = block->first; inst != block->last; inst = inst->next)
        write_inst(w, inst);
    const char bank = bank_of(w->m->context, function->result, &held);
    Str result = name_of(w, value_arg(block->last, 0));
    if (held->width != function->result->width) {
        const Str narrow = result;
        write_def(w->out, "\n    ", result = take_name(w, (Str){0}), held);
        buf_printf(w->out, " = G_ZEXT %%%.*s", STR_ARG(narrow));
    }
    buf_printf(w->out, "\n    $%c0 = COPY %%%.*s\n    RET_ReallyLR implicit $%c0\n...\n", bank,
               STR_ARG(result), bank);
    return after_inputs;
}

static void write_function(Buf *out, const Mir *m, const Function *function)
{
    static const MachineFunction built;
    Writer w = {.m = m, .machine = function->syntax ? function->syntax : &built, .out = out};
    w.names = ARENA_ARRAY(&w.arena, Str, 2 * function->value_count);
    w.written = ARENA_ARRAY(&w.arena, bool, function->value_count);
    w.next_number = w.machine->next_number;
    const size_t place = function->syntax ? write_body(&w, function) : write_built(&w, function);
    front_insert(out, place, buf_view(&w.constants));
    buf_release(&w.constants);
    arena_release(&w.arena);
}

void mir_write(Buf *out, const Module *module)
{
    const Str text = module->source.text;
    const char *from = text.ptr;
    VEC_EACH (Function *, function, &module->functions) {
        const MachineFunction *machine = (*function)->syntax;
        if (machine && !(*function)->changed)
            continue;
        if (machine) {
            buf_bytes(out, from, (size_t)(machine->body.ptr - from));
            from = machine->body.ptr + machine->body.len;
        }
        write_function(out, module->syntax, *function);
    }
    buf_bytes(out, from, (size_t)(text.ptr + text.len - from));
}
