#include "verify/semantics/calls/heap.h"

#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/calls/library.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"
#include "verify/semantics/path.h"

enum { MOST_ALIGNED = 4096 };

static const Library *allocator_of(const Value *inst)
{
    const Library *row = library_find(inst);
    return row && row->type[0] == 'n' ? row : NULL;
}

static bool allocates(const Value *inst, const void *detail)
{
    (void)detail;
    return allocator_of(inst);
}

static bool is_zeroed(const Value *inst)
{
    const Library *row = allocator_of(inst);
    return row && row->variant == 3;
}

typedef struct {
    Term size;    /* NULL if it is not told */
    Term is_void; /* it overflows, or its operands are poison */
} Request;

static Request request_of(Encoder *e, const Value *inst, const Cells *operands)
{
    Terms *ts = e->ts;
    const Library *row = allocator_of(inst);
    const MetaNode *told = call_node(inst, ROW_ALLOCSIZE);
    uint64_t factors[] = {node_value(node_member(told, 0, NODE_NUMBER), UINT64_MAX),
                          node_value(node_member(told, 1, NODE_NUMBER), UINT64_MAX)};
    if (row)
        factors[0] = row->variant == 2, factors[1] = row->variant == 3 ? 1 : UINT64_MAX;
    Request request = {NULL, term_bool(ts, false)};
    for (unsigned i = 0; i < 2 && factors[i] < inst->arg_count - 1; i++) {
        Cell *cell = operands[factors[i]].len == 1 ? operands[factors[i]].items[0] : NULL;
        if (row && cell)
            cell_require(e, cell);
        if (!cell || cell->base.object || (!row && cell_varies(cell)))
            return (Request){0};
        const Term factor = access_size(e, inst->type, cell->base.bits);
        request.is_void = term_or(ts, request.is_void,
                                  i ? term_overflows(ts, TERM_MUL, false, request.size, factor)
                                    : term_bool(ts, false));
        request.is_void =
            term_or(ts, request.is_void, row ? term_bool(ts, false) : cell->base.poison);
        request.size = i ? term_mul(ts, request.size, factor) : factor;
    }
    return request;
}

/* The operands are a pointer and its object, which it lacks if it is null.  */
static Scalar evaluate_fresh(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    const Term object =
        term_ite(e->ts, term_is_zero(e->ts, args[0].bits), object_none(e), args[1].bits);
    return (Scalar){args[0].bits, args[0].poison, object};
}

Cell *heap_pointer(Encoder *e, Cell *pointer, Term object)
{
    return cell_make(e, (Recipe){.evaluate = evaluate_fresh},
                     (Cell *[]){pointer, cell_of_term(e, object)}, 2);
}

static void fill_new(Encoder *e, const Value *inst, Place place, Term size)
{
    State *now = &e->side->now;
    Cell *zero = cell_of_term(e, term_uint(e->ts, 8, 0));
    size = term_zext(e->ts, size, place.address->width);
    now->memory = memory_fill(e, now->memory, place, size, is_zeroed(inst) ? zero : NULL);
}

/* ---- Allocations that the source does without */

/* LLVM drops one that is never read, and others once their loads are forwarded. */
static bool is_elided(Encoder *e, const Value *inst)
{
    const Library *row = allocator_of(inst);
    if (e->side->id != SOURCE || !row || (e->names && e->names->era))
        return false;
    /* It fails if it is given no alignment that it can keep. */
    const Value *align = value_arg(inst, 0);
    if (row->variant == 2 &&
        (align->op != OP_CONST || __builtin_popcountll(align->bits.word) != 1 ||
         align->bits.word > MOST_ALIGNED))
        return false;
    const Census census = census_take(e, allocates, NULL);
    const unsigned barred = USE_SHOWN | USE_KEPT | USE_LOST | (census.of[TARGET] ? USE_READS : 0);
    return census.of[TARGET] < census.of[SOURCE] && !(pointer_uses(e->arena, inst) & barred) &&
           call_is_plain(inst, 0);
}

static bool tells_size(const Attrs *attrs)
{
    return attrs && (attrs->dereferenceable || attrs->dereferenceable_or_null);
}

/* Whether all that is done with the result is to compare it and to free it. */
static bool has_unseen_size(const Value *inst)
{
    bool is_unseen = !tells_size(inst->attrs) && !tells_size(&call_callee(inst)->result_attrs);
    FOR_USES (use, inst) {
        const Value *user = use->user;
        const unsigned index = (unsigned)(use - user->args);
        is_unseen &= user->op == OP_ICMP || user->op == OP_DEBUG ||
                     (call_callee(user) && call_frees(user, index) &&
                      !tells_size(inst_arg_attrs(user, index)) &&
                      !tells_size(call_callee(user)->args.items[index]->attrs));
    }
    return is_unseen;
}

static Cell *elide(Encoder *e, const Value *inst, const Cells *operands)
{
    Terms *ts = e->ts;
    Request request = request_of(e, inst, operands);
    /* No object is that large. A smaller one will do only if nothing could tell. */
    const Term is_huge = term_sign(ts, request.size);
    if (!has_unseen_size(inst) && allocator_of(inst) && allocator_of(inst)->kind == LIBRARY_NEW) {
        /* It would throw, which is not followed. */
        State *now = &e->side->now;
        approximate(e, SOURCE_GAINS | SOURCE_LOSES, term_and(ts, now->guard, is_huge),
                    "an allocation that the target lacks");
        now->guard = path_narrow(e, now->guard, term_not(ts, is_huge));
    } else if (!has_unseen_size(inst)) {
        approximate(e, SOURCE_LOSES, is_huge, "an allocation that the target lacks");
        request.is_void = term_or(ts, request.is_void, is_huge);
    }
    const Term largest = term_const(ts, wide_smax(e->arena, request.size->width));
    const Term size =
        term_ite(ts, request.is_void, term_uint(ts, largest->width, 0),
                 term_ite(ts, is_huge, term_lshr(ts, largest, term_uint(ts, largest->width, 1)),
                          request.size));
    Cell *pointer = pointer_of_private(e, inst, size, MOST_ALIGNED);
    if (is_zeroed(inst))
        fill_new(e, inst, access_place(e, inst->type, pointer), size);
    if (pointer_uses(e->arena, inst) & USE_COMPARED)
        approximate(e, SOURCE_LOSES, term_not(ts, request.is_void),
                    "an allocation that the target lacks");
    return cell_merge(e, request.is_void, pointer_null(e, inst->type), pointer);
}

/* The pointer to an elided allocation that this one is, or would be if it were not null. */
static const KnownObject *elided_object(Encoder *e, Term object)
{
    if (object->op == TERM_ITE && object->args[1] == object_none(e))
        object = object->args[2];
    const KnownObject *known = object_known(e, object);
    return known && known->base && known->origin && inst_is_call(known->origin) ? known : NULL;
}

static bool zeroes(const Value *inst, const void *detail)
{
    (void)detail;
    return is_zeroed(inst);
}

/* Whether its attributes are those of malloc or of calloc, as it is the one or the other. */
static bool is_described_truly(const Value *inst)
{
    const MetaNode *size = call_node(inst, ROW_ALLOCSIZE),
                   *kind = node_member(call_node(inst, ROW_ALLOCKIND), 0, NODE_STRING);
    const bool is_calloc = is_zeroed(inst);
    const MetaNode *family = call_node(inst, ROW_ALLOC_FAMILY);
    return call_is_plain(inst, 0) &&
           (!family || str_is(family->text, "malloc") || str_is(family->text, "calloc")) &&
           (!kind || str_is(kind->text, is_calloc ? "alloc,zeroed" : "alloc,uninitialized")) &&
           (!size || (size->count == 1U + is_calloc && !node_value(size->members[0], 1) &&
                      node_value(size->members[is_calloc], 2) == is_calloc));
}

/* A call that stands for those of many trips gives many objects, and a valid null may be one. */
static bool may_have_own_object(const Encoder *e, const Value *inst)
{
    return !(e->names && e->names->era && e->names->is_in_loop) && !null_is_valid(e, inst->type);
}

/* malloc and calloc are one event, since a memset may turn the first into the second. Only what
 * their objects hold then tells them apart. */
static bool run_as_either(Encoder *e, const Value *inst, const Cells *operands, Cells *result)
{
    const Library *row = allocator_of(inst);
    if (!row || !(is_zeroed(inst) || str_is(call_callee(inst)->name, "malloc")) ||
        inst->op != OP_CALL || !census_differs(e, zeroes, NULL) || !is_described_truly(inst) ||
        !may_have_own_object(e, inst))
        return false;
    const Request request = request_of(e, inst, operands);
    Call call = call_restated(e, inst, STR("an allocation"));
    call.args = cells_new(e, 1);
    call.args.items[0] = cell_of_term(
        e, term_or(e->ts, request.size, term_sext(e->ts, request.is_void, request.size->width)));
    call_begin(e, &call, inst->type);
    call_end(e, &call, (Effects){.frees = FREES_NONE, .promised = ATTR_WILLRETURN | ATTR_NOUNWIND});
    e->calls->has_quiet_event = true;
    *result = heap_after_call(e, &call, operands);
    return true;
}

/* A call of operator delete on null may be dropped, but not made up. */
static Term frees_nothing(Encoder *e, const Library *row, Scalar pointer)
{
    const Term is_null = term_is_zero(e->ts, pointer.bits);
    if (row->kind == LIBRARY_DELETE)
        keeping_leaves_domain(e, "operator delete", is_null);
    return is_null;
}

bool heap_run(Encoder *e, const Value *inst, const Cells *operands, Cells *result)
{
    if (is_elided(e, inst)) {
        *result = cells_new(e, 1);
        result->items[0] = elide(e, inst, operands);
        return true;
    }
    if (run_as_either(e, inst, operands, result))
        return true;
    const Library *row = library_find(inst);
    if (!row || row->kind < LIBRARY_FREES || !call_is_plain(inst, 0))
        return false;
    const Scalar pointer = cell_require(e, operands[0].items[0]);
    if (term_is_true(term_is_zero(e->ts, pointer.bits)))
        return term_is_true(frees_nothing(e, row, pointer));
    if (e->side->id != SOURCE || !elided_object(e, pointer.object))
        return false;
    const Place place = access_place(e, value_arg(inst, 0)->type,
                                     heap_pointer(e, operands[0].items[0], pointer.object));
    e->side->now.memory = memory_free(e, e->side->now.memory, place);
    return true;
}

/* ---- Those that are events */

static bool tests_before_free(const Value *inst, const void *detail)
{
    (void)detail;
    const Library *row = library_find(inst);
    return row && row->kind >= LIBRARY_FREES && inst->block->rank;
}

Term heap_call_acts(Encoder *e, const Value *inst, const Cells *operands)
{
    const Library *row = library_find(inst);
    if (!row || row->kind < LIBRARY_FREES || inst->op != OP_CALL || e->names ||
        !census_finds(e, tests_before_free, NULL))
        return term_bool(e->ts, true);
    return term_not(e->ts, frees_nothing(e, row, cell_require(e, operands[0].items[0])));
}

/* The source's is the object that the same event of the target has. If there is none, a call of
 * other than the library has NULL. */
static Term object_of(Encoder *e, const Call *call, Reach *reach)
{
    Terms *ts = e->ts;
    if (e->side->id == TARGET) {
        const Term object = object_of_noalias(e, call->inst, reach);
        VEC_PUSH(e->arena, &e->calls->allocated,
                 (Allocated){call->name, call->state.guard, call->state.calls, object, *reach});
        return object;
    }
    Term object = NULL;
    VEC_EACH (Allocated, other, &e->calls->allocated) {
        const Term at_once = term_eq(ts, other->calls, call->state.calls);
        if (term_is_false(at_once) || !str_equal(other->name, call->name))
            continue;
        const bool is_sure = term_is_true(at_once) && other->guard == call->state.guard;
        object = object && !is_sure
                     ? term_ite(ts, term_and(ts, other->guard, at_once), other->object, object)
                     : other->object;
        *reach = is_sure ? other->reach : *reach | other->reach;
        if (is_sure)
            break;
    }
    return object || !allocator_of(call->inst) ? object : object_of_noalias(e, call->inst, reach);
}

/* A run in which an allocator does otherwise than it should matters no more than one with UB. */
static void assume_allocated(Encoder *e, const Value *inst, Cell *result, Request request,
                             bool is_own)
{
    Terms *ts = e->ts;
    const Library *row = allocator_of(inst);
    const Scalar pointer = result->base;
    const Term fails = term_is_zero(ts, pointer.bits);
    Term given = term_or(ts, term_is_zero(ts, request.size),
                         access_is_possible(e, inst->type, result, request.size, row != NULL));
    if (row && is_own) {
        const unsigned width = request.size->width;
        given =
            term_and(ts, given, term_eq(ts, object_base(e, pointer.object, width), pointer.bits));
        given =
            term_and(ts, given, term_eq(ts, object_size(e, pointer.object, width), request.size));
    }
    given = row ? term_and(ts, given, term_not(ts, request.is_void))
                : term_or(ts, given, request.is_void);
    encoder_ub(e, term_not(ts, term_or(ts, fails, given)));
    if (row)
        approximate(e, SOURCE_LOSES,
                    term_and(ts, e->side->now.guard,
                             term_not(ts, term_is_zero(ts, term_zext(ts, pointer.bits, 4)))),
                    "how an allocator aligns its result");
}

Cells heap_after_call(Encoder *e, const Call *call, const Cells *operands)
{
    const Value *inst = call->inst;
    State *now = &e->side->now;
    if (inst_is_call(inst) && call_frees(inst, 0) && operands[0].len == 1 &&
        type_is_ptr(value_arg(inst, 0)->type) && !e->names &&
        !term_is_const(operands[0].items[0]->base.object))
        now->memory = memory_free(e, now->memory,
                                  access_place(e, value_arg(inst, 0)->type, call->args.items[0]));
    if (!inst_is_call(inst) || inst->type->kind != TYPE_PTR)
        return call->result;
    const Cells result = cells_new(e, 1);
    result.items[0] = call->result.items[0];
    const Request request = request_of(e, inst, operands);
    if (request.size)
        cell_require(e, result.items[0]);
    const bool is_noalias = call_result_promises(inst) & ATTR_NOALIAS;
    Reach reach = 0;
    const Term object = is_noalias && !call->traps && may_have_own_object(e, inst)
                            ? object_of(e, call, &reach)
                            : NULL;
    if (object) {
        result.items[0] = heap_pointer(e, result.items[0], object);
        result.items[0]->reach = reach;
        const Place place = access_place(e, inst->type, result.items[0]);
        if (allocator_of(inst))
            fill_new(e, inst, place, request.size);
        else
            now->memory = memory_clobber(
                e, now->memory, call->state.calls,
                (Exposure){0, arena_copy(e->arena, &place, sizeof place), .arg_count = 1},
                call->escaped | reach, FREES_NONE);
    } else if (is_noalias || allocator_of(inst)) {
        e->history->holds_undef |= allocator_of(inst) != NULL;
        approximate(e, SOURCE_LOSES, NULL, "a call whose result is noalias");
    }
    if (request.size && e->side->id == SOURCE)
        assume_allocated(e, inst, result.items[0], request, object);
    return result;
}
