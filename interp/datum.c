/* The flat form of values. */
#include "interp/interp.h"
#include "ir/constant.h"

unsigned datum_count(const Type *type)
{
    uint64_t count = 0;
    switch (type->kind) {
    case TYPE_VOID: return 0;
    case TYPE_INT:
    case TYPE_FLOAT:
    case TYPE_PTR: return 1;
    case TYPE_FUNCTION:
    case TYPE_OPAQUE: return UINT32_MAX;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        count = type->count < UINT32_MAX ? type->count * datum_count(type->element) : UINT32_MAX;
        break;
    case TYPE_STRUCT:
        count = type->unsized ? UINT32_MAX : 0;
        for (unsigned i = 0; i < type->count && count < UINT32_MAX; i++)
            count += datum_count(type->fields[i]);
        break;
    }
    return count < UINT32_MAX ? (unsigned)count : UINT32_MAX;
}

const Type *datum_lane_type(const Type *type, unsigned index)
{
    if (type->kind == TYPE_STRUCT) {
        const Type *const *field = type->fields;
        for (; index >= datum_count(*field); field++)
            index -= datum_count(*field);
        return datum_lane_type(*field, index);
    }
    if (type->kind != TYPE_ARRAY)
        return type_scalar(type);
    const unsigned each = datum_count(type->element);
    return datum_lane_type(type->element, each ? index % each : 0);
}

Datum datum_new(Arena *arena, const Layout *layout, const Type *type)
{
    Datum datum = {.count = datum_count(type)};
    datum.lanes = arena_take(arena, datum.count * sizeof(Lane));
    for (unsigned i = 0; i < datum.count; i++) {
        const Type *scalar = datum_lane_type(type, i);
        const unsigned width = scalar->width ? scalar->width : layout_pointer_bits(layout, scalar);
        datum.lanes[i] = (Lane){.bits = wide_zero(arena, width)};
    }
    return datum;
}

/* Moves `*lane` past the lanes that it takes. */
static Value *constant_of(Context *context, Arena *scratch, const Type *type, const Lane **lane)
{
    if (type->kind == TYPE_VECTOR || type_is_aggregate(type)) {
        Value **members = ARENA_ARRAY(scratch, Value *, type->count);
        for (uint64_t i = 0; i < type->count; i++) {
            members[i] = constant_of(context, scratch, type_member(type, i), lane);
            if (!members[i])
                return NULL;
        }
        return constant_aggregate(context, type, members);
    }
    const Lane scalar = *(*lane)++;
    if (scalar.state != LANE_DEFINED)
        return scalar.state == LANE_POISON ? constant_poison(context, type)
                                           : constant_undef(context, type);
    if (type->kind == TYPE_PTR)
        return wide_is_zero(scalar.bits) ? constant_zero(context, type) : NULL;
    return constant_bits(context, type, scalar.bits);
}

Value *datum_constant(Context *context, Arena *scratch, const Type *type, Datum datum)
{
    const Lane *lane = datum.lanes;
    return constant_of(context, scratch, type, &lane);
}
