/* The functions of the C and C++ libraries that real code cannot get far without, and the
 * intrinsics that are held as calls. An allocation never fails. */
#include "interp/trial/round.h"

enum { MAX_ALLOCATION = 1 << 24, MAX_REALLOCATION = 1 << 14 };
/* This allocator aligns well, so that code which rounds an address up knows what it gets. */
enum { HEAP_ALIGN = 256 };

typedef struct {
    Round *round;
    Machine *m;
    Lane args[3];
    Lane result; /* starts as zero */
} Call;

static uint64_t number(const Call *call, unsigned index)
{
    return wide_clamp(call->args[index].bits, UINT64_MAX);
}

static Allocation *allocate(Call *call, uint64_t size, uint64_t align)
{
    if (size > MAX_ALLOCATION || align > MAX_ALLOCATION || (align & (align - 1)))
        machine_stop(call->m, RUN_UNSUPPORTED, "an allocation that may fail");
    call->result = pointer_to_new(call->m, call->m->call.inst->type, STORAGE_HEAP, size,
                                  align > HEAP_ALIGN ? align : HEAP_ALIGN);
    return VEC_LAST(&call->m->own);
}

static void run_malloc(Call *call)
{
    allocate(call, number(call, 0), HEAP_ALIGN);
}

static void run_aligned_alloc(Call *call)
{
    allocate(call, number(call, 1), number(call, 0));
}

static void run_calloc(Call *call)
{
    const uint64_t count = number(call, 0), size = number(call, 1);
    allocate(call, (count | size) > MAX_ALLOCATION ? UINT64_MAX : count * size, HEAP_ALIGN)
        ->fill.is_zero = true;
}

static void run_free(Call *call)
{
    machine_memory_free(call->m, call->args[0]);
}

static void run_realloc(Call *call)
{
    Machine *m = call->m;
    Allocation *old = machine_allocation(m, call->args[0].object);
    const uint64_t size = number(call, 1), start = old ? number(call, 0) - old->object.address : 0;
    Allocation *new =
        allocate(call, size && size <= MAX_REALLOCATION ? size : UINT64_MAX, HEAP_ALIGN);
    run_free(call);
    for (uint64_t i = 0;
         old && i < size && start + i < old->object.size && machine_spend(m, i % 4 == 0); i++)
        allocation_poke(m, new, i, allocation_peek(m, old, start + i));
}

static Lane advanced(const Call *call, unsigned index, uint64_t offset)
{
    Lane pointer = call->args[index];
    pointer.bits = wide_add_small(call->m->arena, pointer.bits, (int64_t)offset);
    return pointer;
}

/* 0 once the machine has stopped. */
static unsigned read_char(Call *call, unsigned index, uint64_t offset)
{
    Machine *m = call->m;
    Byte *byte =
        machine_spend(m, 1) ? machine_memory_read(m, advanced(call, index, offset), 1, 1) : NULL;
    if (!byte)
        return 0;
    input_make_up(call->round, m, call->round->trial->byte, byte, 1);
    if (byte->poison || byte->undef || object_is_own(byte->object))
        machine_stop(m, RUN_UNSUPPORTED, "a string that is not well defined");
    return m->stopped ? 0 : byte->bits;
}

static void give(Call *call, int64_t value)
{
    call->result.bits = wide_of_signed(call->m->arena, call->result.bits.width, value);
}

static void run_strlen(Call *call)
{
    uint64_t length = 0;
    while (read_char(call, 0, length))
        length++;
    give(call, (int64_t)length);
}

/* Only the sign of the result is specified, which is all that a comparison with 0 sees. */
static void compare(Call *call, uint64_t limit, bool is_string, bool has_sign)
{
    Machine *m = call->m;
    int order = 0;
    for (uint64_t i = 0; i < limit && !m->stopped; i++) {
        const unsigned a = read_char(call, 0, i), b = read_char(call, 1, i);
        order = order ? order : (a > b) - (a < b);
        if (is_string && (order || !a))
            break;
    }
    give(call, order);
    FOR_USES (use, m->call.inst) {
        const Value *user = use->user;
        const Value *other = user->op == OP_ICMP ? value_arg(user, 1) : NULL;
        if (order && !m->on_trial &&
            !(other && other->op == OP_CONST && wide_is_zero(other->bits) &&
              (has_sign || pred_is_equality(user->pred))))
            call->result.state = LANE_POISON;
    }
}

static void run_strcmp(Call *call)
{
    compare(call, UINT64_MAX, true, true);
}

static void run_strncmp(Call *call)
{
    compare(call, number(call, 2), true, true);
}

static void run_memcmp(Call *call)
{
    compare(call, number(call, 2), false, true);
}

static void run_bcmp(Call *call)
{
    compare(call, number(call, 2), false, false);
}

static void find(Call *call, uint64_t limit, bool is_string)
{
    for (uint64_t i = 0; i < limit && !call->m->stopped; i++) {
        const unsigned c = read_char(call, 0, i);
        if (c == (wide_word(call->args[1].bits, 0) & UINT8_MAX))
            call->result = advanced(call, 0, i);
        if (call->result.object || (is_string && !c))
            return;
    }
}

static void run_memchr(Call *call)
{
    find(call, number(call, 2), false);
}

static void run_strchr(Call *call)
{
    find(call, UINT64_MAX, true);
}

static void run_nothing(Call *call)
{
    (void)call;
}

static void run_identity(Call *call)
{
    call->result = call->args[0];
}

/* A type is the result and then the parameters: void, an integer or a pointer. */
static const struct {
    const char *name, *type;
    void (*run)(Call *call);
} rows[] = {
    {"malloc", "pi", run_malloc},
    {"_Znwm", "pi", run_malloc},
    {"_Znam", "pi", run_malloc},
    {"aligned_alloc", "pii", run_aligned_alloc},
    {"calloc", "pii", run_calloc},
    {"realloc", "ppi", run_realloc},
    {"free", "vp", run_free},
    {"_ZdlPv", "vp", run_free},
    {"_ZdaPv", "vp", run_free},
    {"_ZdlPvm", "vpi", run_free},
    {"_ZdaPvm", "vpi", run_free},
    {"strlen", "ip", run_strlen},
    {"strcmp", "ipp", run_strcmp},
    {"strncmp", "ippi", run_strncmp},
    {"memcmp", "ippi", run_memcmp},
    {"bcmp", "ippi", run_bcmp},
    {"memchr", "ppii", run_memchr},
    {"strchr", "ppi", run_strchr},
    {"llvm.prefetch.p0", "vpiii", run_nothing},
    {"llvm.donothing", "v", run_nothing},
    {"llvm.sideeffect", "v", run_nothing},
    {"llvm.threadlocal.address.p0", "pp", run_identity},
};

static bool has_type(const Value *inst, const char *letters)
{
    bool fits = strlen(letters) == inst->arg_count;
    for (unsigned i = 0; fits && i < inst->arg_count; i++) {
        const TypeKind kind = (i ? value_arg(inst, i - 1) : inst)->type->kind;
        fits = kind == (letters[i] == 'p' ? TYPE_PTR : letters[i] == 'i' ? TYPE_INT : TYPE_VOID);
    }
    return fits;
}

/* Its one operand is followed by those of its bundles. */
static bool assume_bundles(Machine *m)
{
    const Value *inst = m->call.inst;
    const Datum *args = m->call.args;
    bool holds = !args[0].lanes[0].state && args[0].lanes[0].bits.word;
    unsigned first = 1;
    FOR_ATTRS (attr, inst->call ? &inst->call->function : NULL) {
        const unsigned count = (unsigned)node_value(attr->node, 0);
        const bool aligns = str_is(attr->name, "align") && count == 2;
        if (attr->kind != ROW_BUNDLE ||
            !(aligns || (str_is(attr->name, "nonnull") && count == 1)) || args[first].count != 1 ||
            args[first + aligns].count != 1)
            return false;
        const Lane pointer = args[first].lanes[0], align = args[first + aligns].lanes[0];
        const uint64_t address = wide_word(pointer.bits, 0);
        if (aligns && (align.state || !wide_is_pow2(align.bits)))
            return false;
        holds &= !pointer.state && (aligns ? !(address & (wide_word(align.bits, 0) - 1)) : address);
        first += count;
    }
    if (!holds)
        machine_stop(m, RUN_UB, "an assumption is false");
    machine_call_returns(m, (Datum){0});
    return true;
}

void library_blur(Machine *m)
{
    machine_blur(m, NULL);
    machine_call_returns(m, machine_datum(m, m->call.inst->type, LANE_POISON));
}

/* As those of <math.h> are, errno aside, which only a call that is not modelled can reach. */
static bool only_computes(const Machine *m)
{
    const Value *inst = m->call.inst;
    bool computes = type_is_float(inst->type) ||
                    (callee_denied(m) & (DENY_READS | DENY_WRITES)) == (DENY_READS | DENY_WRITES);
    for (unsigned i = 0; i + 1 < inst->arg_count; i++)
        computes &= value_arg(inst, i)->type->width != 0;
    return computes && inst->type->kind != TYPE_VOID && call_has(inst, ATTR_WILLRETURN);
}

bool library_answer(Round *r, Machine *m, Str name)
{
    const Value *inst = m->call.inst;
    if (str_is(name, "llvm.assume") && inst->arg_count > 1 && inst->type->kind == TYPE_VOID)
        return value_arg(inst, 0)->type == r->trial->bit && assume_bundles(m);
    for (unsigned i = 0; i < COUNT_OF(rows); i++) {
        if (!str_is(name, rows[i].name) || !has_type(inst, rows[i].type))
            continue;
        const Datum result = machine_datum(m, inst->type, LANE_DEFINED);
        Call call = {r, m, .result = result.count ? result.lanes[0] : (Lane){0}};
        for (unsigned j = 0; j + 1 < inst->arg_count && j < COUNT_OF(call.args); j++) {
            call.args[j] = m->call.args[j].lanes[0];
            if (call.args[j].state && rows[i].run != run_nothing)
                return false;
        }
        rows[i].run(&call);
        if (result.count)
            result.lanes[0] = call.result;
        machine_call_returns(m, result);
        return true;
    }
    if (only_computes(m))
        library_blur(m);
    return m->call.inst != inst;
}
