/* The byte type holds raw memory, with its poison and provenance, and the LangRef defines its casts
 * as a store and a load. So each such value is given memory of its own, and is moved by memcpy. An
 * argument becomes a pointer to its bytes, and a result is written through one more argument. */
#include "ir/build.h"
#include "ir/constant.h"
#include "ir/derived.h"
#include "ir/llvm/syntax.h"

typedef struct {
    Function *function;
    Context *context;
    Emitter emitter;
    Value **homes; /* by id */
    Value *result;
    VEC(Value *) replaced;
    bool failed;
} Bytes;

/* In bytes. 0 for any other type, and for one that is not whole bytes. */
static unsigned size_of(const Type *type)
{
    const uint64_t bits = byte_type_width(type_scalar(type)), all = bits * type_lanes(type);
    return bits % 8 || all > IR_MAX_WIDTH ? 0 : (unsigned)(all / 8);
}

static Value *length(const Bytes *b, uint64_t size)
{
    return constant_int(b->context, type_int(b->context, 64), (int64_t)size);
}

static Value *new_home(Bytes *b, const Type *type)
{
    const Emitter entry = emitter_before(b->function->blocks.items[0]->first);
    Value *home =
        emit(&entry, OP_ALLOCA, 0, type_ptr(b->context, 0), ARGS(length(b, size_of(type))));
    home->pointee = type_int(b->context, 8);
    return home;
}

static Value *copy(Bytes *b, Value *to, Value *from, unsigned size)
{
    return emit(&b->emitter, OP_MEMCPY, 0, type_void(b->context), ARGS(to, from, length(b, size)));
}

static void store(Bytes *b, Value *value, Value *to)
{
    emit(&b->emitter, OP_STORE, 0, type_void(b->context), ARGS(value, to));
}

static Value *as_integer(Bytes *b, const Value *constant)
{
    const Type *type = type_int(b->context, 8 * size_of(constant->type));
    Wide bits;
    if (constant->op == OP_CONSTEXPR && constant->type->kind != TYPE_VECTOR &&
        wide_parse(b->function->arena, constant->text, 10, type->width, &bits, NULL))
        return constant_bits(b->context, type, bits);
    b->failed |= constant->op != OP_ZERO && constant->op != OP_POISON && constant->op != OP_UNDEF;
    return (constant->op == OP_ZERO    ? constant_zero
            : constant->op == OP_UNDEF ? constant_undef
                                       : constant_poison)(b->context, type);
}

static Value *home_of(Bytes *b, const Value *value)
{
    if (value->id && !b->homes[value->id])
        b->homes[value->id] = new_home(b, value->type);
    if (value->id)
        return b->homes[value->id];
    Value *home = new_home(b, value->type);
    store(b, as_integer(b, value), home);
    return home;
}

/* Of all attributes, only noundef is understood. */
static void require(Bytes *b, const Attrs *attrs, Value *home, const Type *type)
{
    static const Attrs defined = {.set = ATTR_NOUNDEF};
    Attrs rest = attrs ? *attrs : (Attrs){0};
    if (rest.set & ATTR_NOUNDEF)
        emit(&b->emitter, OP_LOAD, 0, type_int(b->context, 8 * size_of(type)), ARGS(home))->attrs =
            &defined;
    rest.set &= ~ATTR_NOUNDEF;
    b->failed |= !attrs_are_empty(&rest);
}

/* `index` is that of the pointer among the operands of the copy. */
static void lower_access(Bytes *b, const Value *inst, const Value *value, unsigned index)
{
    Arena *arena = b->function->arena;
    Value *pointer = value_arg(inst, 1 - index), *home = home_of(b, value);
    Value *moved = copy(b, index ? home : pointer, index ? pointer : home, size_of(value->type));
    const Attrs **args = ARENA_ARRAY(arena, const Attrs *, 3);
    args[index] = arena_copy(arena, &(Attrs){.align = inst_align(inst)}, sizeof(Attrs));
    moved->call = arena_copy(arena, &(CallAttrs){.args = args}, sizeof(CallAttrs));
    b->failed |= inst->flags != 0;
    require(b, inst->attrs, home, value->type);
}

/* Writes a value of any type into bytes, or reads one from them. */
static void put(Bytes *b, Value *value, Value *to)
{
    if (size_of(value->type))
        copy(b, to, home_of(b, value), size_of(value->type));
    else
        store(b, value, to);
}

static void get(Bytes *b, Value *inst, Value *from)
{
    if (size_of(inst->type)) {
        copy(b, home_of(b, inst), from, size_of(inst->type));
        return;
    }
    Value *load = emit(&b->emitter, OP_LOAD, 0, inst->type, ARGS(from));
    load->name = inst->name;
    value_replace_uses(inst, load);
}

static uint64_t bits_of(const Bytes *b, const Type *type)
{
    if (size_of(type) || (!type->width && !type_is_ptr(type)))
        return 8ULL * size_of(type);
    return layout_bits(&b->function->module->layout, type);
}

static void lower_bitcast(Bytes *b, Value *inst)
{
    Value *value = value_arg(inst, 0);
    b->failed |= bits_of(b, inst->type) != bits_of(b, value->type);
    if (size_of(value->type))
        get(b, inst, home_of(b, value));
    else
        put(b, value, home_of(b, inst));
}

static void lower_lane_access(Bytes *b, Value *inst)
{
    Value *vector = value_arg(inst, 0);
    const Value *index = value_arg(inst, inst->arg_count - 1);
    const uint64_t lane = index->op == OP_CONST ? wide_clamp(index->bits, UINT32_MAX) : UINT32_MAX;
    const bool inserts = inst->op == OP_INSERTELEMENT;
    b->failed |= lane >= vector->type->count ||
                 (inserts && value_arg(inst, 1)->type != vector->type->element);
    if (inserts)
        put(b, vector, home_of(b, inst));
    Value *place = emit(&b->emitter, OP_GEP, 0, type_ptr(b->context, 0),
                        ARGS(home_of(b, inserts ? inst : vector),
                             length(b, lane * size_of(vector->type->element))));
    place->pointee = type_int(b->context, 8);
    if (inserts)
        put(b, value_arg(inst, 1), place);
    else
        get(b, inst, place);
}

/* All phis of a block read before any is written. */
static void lower_phi(Bytes *b, Value *phi)
{
    Value *passing = new_home(b, phi->type);
    for (unsigned i = 0; i < phi->arg_count; i++) {
        b->emitter = emitter_before(phi->targets[i]->last);
        put(b, value_arg(phi, i), passing);
    }
    b->emitter = emitter_before(block_body(phi->block));
    get(b, phi, passing);
}

/* A poison condition would give a poison pointer, and so UB. */
static void lower_select(Bytes *b, Value *inst)
{
    Value *condition = value_arg(inst, 0);
    b->failed |= condition->type->kind != TYPE_INT || condition->op != OP_ARG ||
                 !attrs_has(condition->attrs, ATTR_NOUNDEF) ||
                 value_arg(inst, 2)->type != inst->type;
    if (b->failed)
        return;
    Value *a = home_of(b, value_arg(inst, 1)), *other = home_of(b, value_arg(inst, 2));
    get(b, inst,
        emit(&b->emitter, OP_SELECT, 0, type_ptr(b->context, 0), ARGS(condition, a, other)));
}

static void lower(Bytes *b, Value *inst)
{
    b->emitter = emitter_before(inst);
    b->failed |= inst->attrs && !inst_is_access(inst);
    switch (inst->op) {
    case OP_LOAD: lower_access(b, inst, inst, 1); break;
    case OP_STORE: lower_access(b, inst, value_arg(inst, 0), 0); break;
    case OP_BITCAST: lower_bitcast(b, inst); break;
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT: lower_lane_access(b, inst); break;
    case OP_PHI: lower_phi(b, inst); break;
    case OP_SELECT: lower_select(b, inst); break;
    case OP_RET:
        put(b, value_arg(inst, 0), b->result);
        require(b, &b->function->result_attrs, b->result, value_arg(inst, 0)->type);
        emit(&b->emitter, OP_RET, 0, type_void(b->context), 0, NULL);
        break;
    default: b->failed |= inst->op != OP_DEBUG;
    }
}

static const Type *with_integers(Context *context, const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_array(context, with_integers(context, type->element), type->count);
    const unsigned width = byte_type_width(type_scalar(type));
    return width ? type_shaped_like(context, type, type_int(context, width)) : type;
}

/* The function's own promises about memory must leave room for this. */
static void make_pointer(Bytes *b, Value *arg, const Type *type, unsigned access)
{
    const Attrs attrs = {ATTR_NOALIAS | ATTR_NOUNDEF, .dereferenceable = size_of(type)};
    b->failed |= (b->function->attrs.denied & access) != 0;
    arg->type = type_ptr(b->context, 0);
    arg->attrs = arena_copy(b->function->arena, &attrs, sizeof attrs);
}

static void lower_arguments(Bytes *b, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        Value *arg = b->function->args.items[i];
        const Type *type = arg->type;
        if (!size_of(type))
            continue;
        b->emitter = emitter_before(b->function->blocks.items[0]->first);
        require(b, arg->attrs, arg, type);
        make_pointer(b, arg, type, DENY_ARG_READ);
    }
}

const char *bytes_lower(Function *function)
{
    Bytes b = {function, function->module->context,
               .homes = ARENA_ARRAY(function->arena, Value *, function->value_count)};
    const unsigned count = function->args.len;
    VEC_EACH (Value *, arg, &function->args)
        b.homes[(*arg)->id] = *arg;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            bool has_bytes = size_of(inst->type);
            for (unsigned i = 0; i < inst->arg_count; i++)
                has_bytes |= size_of(value_arg(inst, i)->type) != 0;
            if (has_bytes)
                VEC_PUSH(function->arena, &b.replaced, inst);
            if (inst->op == OP_GEP || inst->op == OP_ALLOCA)
                inst->pointee = with_integers(b.context, inst->pointee);
        }
    if (size_of(function->result)) {
        b.result = function_add_arg(function, function->result, STR("result"));
        make_pointer(&b, b.result, function->result, DENY_ARG_WRITE);
    }
    VEC_EACH (Value *, inst, &b.replaced)
        lower(&b, *inst);
    VEC_EACH (Value *, inst, &b.replaced)
        value_replace_uses(*inst, constant_poison(b.context, (*inst)->type));
    VEC_EACH (Value *, inst, &b.replaced)
        inst_remove(*inst);
    lower_arguments(&b, count);
    if (b.result) {
        function->result = type_void(b.context);
        function->result_attrs = (Attrs){0};
    }
    return b.failed ? "type: this use of the byte type" : NULL;
}
