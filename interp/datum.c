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

static void print_bits(Buf *out, const Type *type, Wide bits)
{
    if (type->kind == TYPE_INT && type->width == 1) {
        buf_text(out, wide_is_zero(bits) ? "false" : "true");
    } else if (type->kind == TYPE_INT) {
        wide_print(out, bits, true);
    } else if (type->kind == TYPE_PTR) {
        buf_printf(out, "0x%llx", (unsigned long long)wide_word(bits, 0));
    } else {
        ieee_print(out, type->format, bits);
        if (ieee_class(type->format, bits) & CLASS_NAN) {
            buf_text(out, " (0x");
            wide_print_hex(out, bits);
            buf_char(out, ')');
        }
    }
}

static void print_lane(Buf *out, const Type *type, Lane lane)
{
    if (lane.state != LANE_DEFINED) {
        buf_text(out, lane.state == LANE_POISON ? "poison" : "undef");
        return;
    }
    print_bits(out, type, lane.bits);
    if (lane.other) {
        buf_text(out, " or ");
        print_bits(out, type, *lane.other);
    }
    if (lane.object)
        buf_printf(out, " (%s %u)", object_is_own(lane.object) ? "local" : "object",
                   lane.object % FIRST_OWN_OBJECT);
}

/* Returns the lane after the last one printed. */
static const Lane *print_lanes(Buf *out, const Type *type, const Lane *lane)
{
    if (type->kind != TYPE_VECTOR && !type_is_aggregate(type)) {
        print_lane(out, type, *lane);
        return lane + 1;
    }
    const char *brackets = type->kind == TYPE_VECTOR  ? "<>"
                           : type->kind == TYPE_ARRAY ? "[]"
                                                      : "{}";
    buf_char(out, brackets[0]);
    for (uint64_t i = 0; i < type->count; i++) {
        buf_text(out, i ? ", " : "");
        lane = print_lanes(out, type_member(type, i), lane);
    }
    buf_char(out, brackets[1]);
    return lane;
}

void datum_print(Buf *out, const Type *type, Datum datum)
{
    if (type->kind == TYPE_VOID)
        buf_text(out, "void");
    else
        print_lanes(out, type, datum.lanes);
}
