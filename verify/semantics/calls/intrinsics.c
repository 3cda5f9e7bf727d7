/* The intrinsics that have no opcode, but an exact meaning. */
#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/calls/known.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/tie.h"

static bool assume_bundle(Encoder *e, const Value *call, Str tag, unsigned first, unsigned count)
{
    Terms *ts = e->ts;
    Term values[3];
    const Type *type = count ? value_arg(call, first)->type : NULL;
    if (str_is(tag, "ignore"))
        return true;
    if (!type || count > COUNT_OF(values))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const Cells cells = value_cells(e, value_arg(call, first + i));
        if (cells.len != 1 || encoder_failed(e))
            return false;
        values[i] = cell_require(e, cells.items[0]).bits;
    }
    if (str_is(tag, "noundef") || type->kind != TYPE_PTR)
        return str_is(tag, "noundef");
    Term address = pointer_address(e, type, values[0]);
    if (str_is(tag, "nonnull") && count == 1) {
        encoder_ub(e, term_is_zero(ts, address));
        return true;
    }
    if (count == 1)
        return false;
    const uint64_t number = term_is_const(values[1]) ? wide_clamp(values[1]->value, UINT64_MAX) : 0;
    const bool or_null = str_is(tag, "dereferenceable_or_null");
    if ((or_null || str_is(tag, "dereferenceable")) && count == 2 && number) {
        access_require(e, type, value_cells(e, value_arg(call, first)).items[0], number, or_null);
        return true;
    }
    if (count == 3)
        address = term_sub(ts, address, term_sext(ts, values[2], address->width));
    /* No address but zero has an alignment that is not a power of two. */
    const Term align = access_size(e, type, values[1]),
               below = term_add(ts, align, term_int(ts, align->width, -1));
    const Term mask = term_ite(ts, term_is_zero(ts, term_and(ts, align, below)), below,
                               term_int(ts, align->width, -1));
    encoder_ub(e, term_not(ts, term_is_zero(ts, term_and(ts, address, mask))));
    return str_is(tag, "align");
}

bool run_assume(Known *k)
{
    Encoder *e = k->e;
    const Value *call = k->inst;
    if (!type_is_bool(value_arg(call, 0)->type) || k->args[0].len != 1)
        return false;
    encoder_ub(e, term_not(e->ts, known_value(k, 0)));
    unsigned first = 1;
    FOR_ATTRS (attr, call->call ? &call->call->function : NULL) {
        const unsigned count = attr->kind == ROW_BUNDLE ? (unsigned)node_value(attr->node, 0) : 0;
        if (attr->kind != ROW_BUNDLE || !assume_bundle(e, call, attr->name, first, count))
            encoder_unsupported(e, "operand bundle: %.*s", STR_ARG(attr->name));
        first += count;
    }
    if (first + 1 != call->arg_count)
        encoder_unsupported(e, "operand bundle");
    return true;
}

/* ---- Masked accesses */

typedef struct {
    unsigned pointer, mask, values; /* which operands they are */
    const Type *vector;
    uint64_t align; /* 0 if the operands are not as they should be */
} Masked;

static Masked masked_of(const Known *k)
{
    const Value *inst = k->inst;
    const bool stores = k->row->variant & MASKED_STORES, has_align = inst->arg_count == 5;
    Masked m = {stores, 1U + stores + has_align, stores ? 0 : 2U + has_align, NULL, 1};
    m.vector = value_arg(inst, m.values)->type;
    if (has_align) {
        const Value *align = value_arg(inst, m.pointer + 1);
        m.align = align->op == OP_CONST ? wide_clamp(align->bits, UINT32_MAX) : 0;
    }
    const Type *mask = value_arg(inst, m.mask)->type, *pointers = value_arg(inst, m.pointer)->type;
    const bool fits =
        m.vector->kind == TYPE_VECTOR && !(scalar_width(k->e, m.vector->element) % 8) &&
        type_is_bool(mask) && k->args[m.mask].len == m.vector->count &&
        (stores || inst->type == m.vector) &&
        k->args[m.pointer].len == (k->row->variant & MASKED_APART ? m.vector->count : 1) &&
        type_is_ptr(pointers);
    m.align = fits && !(m.align & (m.align - 1)) ? m.align : 0;
    return m;
}

static Scalar evaluate_mask_bit(Encoder *e, const Recipe *recipe, const Scalar *args,
                                unsigned count)
{
    (void)recipe, (void)count;
    const Term is_on = term_or(e->ts, args[0].bits, args[0].poison);
    return (Scalar){term_concat(e->ts, args[0].poison, is_on), term_bool(e->ts, false), NULL};
}

/* One read of a bit of the mask. If it is poison, the lane is taken to be on. The LangRef does not
 * say whether that is UB. */
static Scalar read_mask_bit(const Known *k, Cell *bit)
{
    Encoder *e = k->e;
    keeping_leaves_domain(e, "a mask", bit->base.poison);
    bit = cell_make(e, (Recipe){.evaluate = evaluate_mask_bit}, &bit, 1);
    bit = cell_varies(bit) ? compute_as(e, k->inst, OP_FREEZE, 0, &bit, 1) : bit;
    const Term both = cell_require(e, bit).bits;
    return (Scalar){term_extract(e->ts, both, 0, 1), term_sign(e->ts, both), NULL};
}

/* Each lane is an access of its own, under a branch on its bit of the mask. */
bool run_masked(Known *k)
{
    Encoder *e = k->e;
    Terms *ts = e->ts;
    const Masked m = masked_of(k);
    if (!m.align)
        return false;
    const unsigned variant = k->row->variant;
    const Type *type = type_scalar(value_arg(k->inst, m.pointer)->type), *lane = m.vector->element;
    const uint64_t size = layout_store_size(e->layout, lane);
    Term packed = access_size(e, type, term_bool(ts, false));
    for (unsigned i = 0; i < m.vector->count && encoder_step(e); i++) {
        const Scalar bit = read_mask_bit(k, k->args[m.mask].items[i]);
        const Term is_on = bit.bits;
        Cells value = {&k->args[m.values].items[i], 1};
        const State before = access_begin_if(e, is_on);
        Through through = {k->inst, type, k->args[m.pointer].items[variant & MASKED_APART ? i : 0],
                           variant & (MASKED_APART | MASKED_PACKED) ? 0 : i * size, m.align};
        if (variant & MASKED_PACKED) {
            cell_require(e, through.pointer);
            through.pointer = pointer_plus(e, through.pointer, packed);
            packed = term_add(ts, packed,
                              term_ite(ts, is_on, term_uint(ts, packed->width, size),
                                       term_uint(ts, packed->width, 0)));
        }
        if (!term_is_false(is_on) && variant & MASKED_STORES)
            access_store(e, through, lane, value);
        else if (!term_is_false(is_on) && variant & MASKED_APART)
            value = tie_result(e, access_load(e, through, lane));
        else if (!term_is_false(is_on))
            value = access_load(e, through, lane);
        access_end_if(e, is_on, before);
        if (!k->result.len || encoder_failed(e))
            continue;
        Cell *chosen = cell_merge(e, is_on, value.items[0], k->args[m.values].items[i]);
        k->result.items[i] = cell_merge(e, bit.poison, cell_poison(e, lane), chosen);
    }
    return true;
}

bool run_load_relative(Known *k)
{
    Encoder *e = k->e;
    if (k->inst->type->kind != TYPE_PTR || k->inst->type != value_arg(k->inst, 0)->type ||
        value_arg(k->inst, 1)->type->kind != TYPE_INT ||
        !layout_is_integral(e->layout, k->inst->type))
        return false;
    Through through = known_pointer(k, 0);
    const Term start = known_value(k, 0);
    const unsigned width = layout_index_bits(e->layout, through.type);
    through.pointer = pointer_plus(e, through.pointer, term_sext(e->ts, known_value(k, 1), width));
    const Cells distance = access_load(e, through, type_int(e->pair->before->module->context, 32));
    if (encoder_failed(e))
        return true;
    const Term bits = term_add(
        e->ts, start, term_sext(e->ts, cell_require(e, distance.items[0]).bits, start->width));
    encoder_approximate(e, "where llvm.load.relative leads");
    return known_gives(k,
                       pointer_forge(e, through.type, cell_of_term(e, bits), e->side->now.escaped));
}

/* ---- The stack */

/* The result is as an alloca of no bytes. */
bool run_stack_save(Known *k)
{
    Encoder *e = k->e;
    if (k->inst->type->kind != TYPE_PTR)
        return false;
    Cell *saved =
        pointer_of_private(e, k->inst, access_size(e, k->inst->type, term_bool(e->ts, false)), 1);
    VEC_PUSH(e->arena, &dealings(e)->stack, saved);
    dealings(e)->has_saved_stack = true;
    if (pointer_uses(e->arena, k->inst) & (USE_SHOWN | USE_COMPARED))
        encoder_approximate(e, "the result of llvm.stacksave");
    return known_gives(k, saved);
}

/* It ends the allocas that came after the pointer was saved. */
bool run_stack_restore(Known *k)
{
    Encoder *e = k->e;
    const Dealings *own = dealings(e);
    const Cell *saved = k->args[0].items[0];
    unsigned first = own->stack.len;
    while (first && own->stack.items[first - 1]->base.object != saved->base.object)
        first--;
    const KnownObject *known = object_known(e, saved->base.object);
    if (!first || known->origin->op != OP_CALL || !cell_same(saved, own->stack.items[first - 1])) {
        if (own->stack.len || e->side->id == TARGET)
            encoder_unsupported(e,
                                "llvm.stackrestore of what is not plainly a saved stack pointer");
        approximate(e, SOURCE_LOSES, NULL, "what llvm.stackrestore does");
        return true;
    }
    for (unsigned i = first; i < own->stack.len; i++) {
        const Cell *alloca = own->stack.items[i];
        const Place place =
            access_place(e, object_known(e, alloca->base.object)->origin->type, alloca);
        e->side->now.memory = memory_free(e, e->side->now.memory, place);
        object_mark(e, place.object, false);
    }
    return true;
}
