/* Runs one instruction: spreads an operation over its lanes, and moves the lanes of vectors and
 * aggregates about. Moving a cell does not read it, so each lane keeps its own undef. */
#include "verify/semantics/compute.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/tie.h"

static Scalar evaluate_float(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    return float_lane(e, recipe->inst, args, count);
}

static Scalar evaluate_flags(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    return float_flagged(e, recipe->inst, recipe->type->format, args[0]);
}

Cells compute_flags(Encoder *e, const Value *inst, Cells cells)
{
    if (!(inst->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)))
        return cells;
    const Cells result = cells_new(e, cells.len);
    for (unsigned i = 0; i < cells.len; i++) {
        const Recipe recipe = {evaluate_flags, inst, type_scalar_at(e, inst->type, i), .part = 0};
        result.items[i] = recipe.type->kind == TYPE_FLOAT ? cell_make(e, recipe, &cells.items[i], 1)
                                                          : cells.items[i];
    }
    return result;
}

static Scalar evaluate_select(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    Scalar result = scalar_ite(e->ts, args[0].bits, args[1], args[2]);
    result.poison = term_or(e->ts, args[0].poison, result.poison);
    return result;
}

static Scalar evaluate_freeze(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    const Term never = term_bool(e->ts, false);
    if (term_is_false(args[0].poison))
        return args[0];
    const Scalar any = {encoder_choose(e, args[0].bits->width, args[0].bits), never,
                        args[0].object ? object_none(e) : NULL};
    return scalar_ite(e->ts, args[0].poison, any, (Scalar){args[0].bits, never, args[0].object});
}

static bool computes_with_floats(OpForm form)
{
    return (form >= FORM_FP1 && form <= FORM_FPCLASS) || form == FORM_FCMP ||
           (form >= FORM_FPTRUNC && form <= FORM_INT_TO_FP);
}

static Cell *one_lane(Encoder *e, const Value *inst, Cell *const *args, unsigned part);

static unsigned count_arms(const Cell *cell, unsigned most)
{
    if (cell->recipe.evaluate != evaluate_select || !most)
        return 1;
    return count_arms(cell->args[1], most - 1) + count_arms(cell->args[2], most - 1);
}

/* A gep of a select becomes a select of geps, each within the bounds of one object. Returns NULL
 * if that would read anything more often. */
static Cell *gep_in_arms(Encoder *e, const Value *inst, Cell *const *args)
{
    enum { MAX_ARMS = 8 };
    if (args[0]->recipe.evaluate != evaluate_select || count_arms(args[0], MAX_ARMS) > MAX_ARMS)
        return NULL;
    Cell *arms[] = {args[0]->args[0], NULL, NULL};
    const Cells operands[] = {cells_new(e, inst->arg_count), cells_new(e, inst->arg_count)};
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const bool splits = !i || (args[i]->recipe.evaluate == evaluate_select &&
                                   !arms[0]->varies && cell_same(args[i]->args[0], arms[0]));
        if (!splits && args[i]->varies)
            return NULL;
        for (unsigned k = 0; k < 2; k++)
            operands[k].items[i] = splits ? args[i]->args[1 + k] : args[i];
    }
    for (unsigned k = 0; k < 2; k++)
        arms[1 + k] = one_lane(e, inst, operands[k].items, 0);
    return cell_make(e, (Recipe){evaluate_select, .selects = true}, arms, COUNT_OF(arms));
}

static Cell *one_lane(Encoder *e, const Value *inst, Cell *const *args, unsigned part)
{
    const Op op = inst->op;
    const unsigned count = inst->arg_count;
    if (op == OP_SELECT)
        return cell_make(e, (Recipe){evaluate_select, .selects = true}, args, count);
    if (op == OP_EXPECT)
        return args[0];
    if (op == OP_FREEZE)
        return !cell_varies(args[0]) && term_is_false(args[0]->base.poison)
                   ? args[0]
                   : cell_make(e, (Recipe){.evaluate = evaluate_freeze, .freezes = true}, args, 1);
    Cell *split = op == OP_GEP ? gep_in_arms(e, inst, args) : NULL;
    if (split)
        return split;
    if (args[0]->base.object || op == OP_INTTOPTR)
        return pointer_compute(e, inst, args, count);
    if (op_has(op, TRAIT_DIVIDES))
        cell_forbid(e,
                    cell_make(e, (Recipe){.evaluate = integer_traps}, (Cell *[]){args[1], args[0]},
                              op == OP_SDIV || op == OP_SREM ? 2 : 1));
    const Type *type = inst->type->kind == TYPE_STRUCT ? inst->type->fields[part] : inst->type;
    const bool is_float = computes_with_floats(op_info(op)->form);
    const Recipe recipe = {is_float ? evaluate_float : integer_evaluate, inst, type_scalar(type),
                           .part = part};
    if (e->names && op_has(op, TRAIT_COMMUTES) && args[0]->base.bits->id > args[1]->base.bits->id)
        return cell_make(e, recipe, (Cell *[]){args[1], args[0], args[count - 1]}, count);
    return cell_make(e, recipe, args, count);
}

Cell *compute_as(Encoder *e, const Value *inst, Op op, Flags flags, Cell *const *args,
                 unsigned count)
{
    const Value other = {op,
                         .flags = flags,
                         .type = inst->type,
                         .args = inst->args,
                         .arg_count = count,
                         .block = inst->block};
    return one_lane(e, arena_copy(e->arena, &other, sizeof other), args, 0);
}

static bool is_used_whole(const Value *pair)
{
    FOR_USES (use, pair)
        if (use->user->op != OP_EXTRACTVALUE && use->user->op != OP_DEBUG)
            return true;
    return false;
}

/* A scalar operand goes with every lane, and one that may overflow with both halves of the result.
 */
static void lanewise(Encoder *e, const Value *inst, Cells *operands, Cells result)
{
    const bool is_pair = op_info(inst->op)->form == FORM_OVERFLOW;
    const unsigned lanes = is_pair ? type_lanes(inst->type->fields[0]) : result.len;
    for (unsigned k = 0; k < inst->arg_count && result.len > 1; k++)
        if (is_pair ? is_used_whole(inst) : operands[k].len == 1)
            operands[k] = tie_cells(e, operands[k]);
    if (inst->op == OP_FREEZE) {
        operands[0] = tie_frozen(e, operands[0]);
        read_begin(e);
    }
    const Cells args = cells_new(e, inst->arg_count);
    for (unsigned i = 0; i < result.len; i++) {
        for (unsigned k = 0; k < args.len; k++)
            args.items[k] = operands[k].items[operands[k].len == 1 ? 0 : i % lanes];
        result.items[i] = one_lane(e, inst, args.items, i / lanes);
    }
}

static Scalar evaluate_reduce(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Scalar result = args[0];
    for (unsigned i = 1; i < count; i++) {
        result.bits = integer_reduce(e->ts, recipe->inst->op, result.bits, args[i].bits);
        result.poison = term_or(e->ts, result.poison, args[i].poison);
    }
    return result;
}

static Cells joined(Encoder *e, Cells a, Cells b)
{
    const Cells both = cells_new(e, a.len + b.len);
    for (unsigned i = 0; i < both.len; i++)
        both.items[i] = i < a.len ? a.items[i] : b.items[i - a.len];
    return both;
}

static Cell *reduce(Encoder *e, const Value *inst, const Cells *operands)
{
    const bool is_int = op_info(inst->op)->form == FORM_REDUCE_INT;
    const Cells args = inst->arg_count == 2 ? joined(e, operands[0], operands[1]) : operands[0];
    return cell_make(e, (Recipe){is_int ? evaluate_reduce : evaluate_float, inst, .part = 0},
                     args.items, args.len);
}

/* The bits from `part` on of the operands side by side, the least significant first. */
static Scalar evaluate_slice(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Scalar result = args[0];
    for (unsigned i = 1; i < count; i++) {
        result.bits = term_concat(e->ts, args[i].bits, result.bits);
        result.poison = term_or(e->ts, result.poison, args[i].poison);
    }
    result.bits = term_extract(e->ts, result.bits, recipe->part, recipe->type->width);
    return result;
}

void compute_bitcast(Encoder *e, const Type *to, Cells from, Cells result)
{
    const Type *type = type_scalar(to);
    const unsigned width = from.items[0]->base.bits->width;
    const bool reversed = e->layout->big_endian;
    const Cells args = cells_new(e, from.len);
    from = type->width % width ? tie_sole_operand(e, from) : from;
    for (unsigned i = 0; i < result.len; i++) {
        if (from.len == result.len) {
            result.items[i] = from.items[i];
            continue;
        }
        const unsigned low = (reversed ? result.len - 1 - i : i) * type->width;
        const unsigned first = low / width, last = (low + type->width - 1) / width;
        for (unsigned k = first; k <= last; k++)
            args.items[k - first] = from.items[reversed ? from.len - 1 - k : k];
        const Recipe recipe = {evaluate_slice, .type = type, .part = low % width};
        result.items[i] = cell_make(e, recipe, args.items, last - first + 1);
    }
}

static Term index_is(Terms *ts, Term index, unsigned lane)
{
    const bool fits = index->width >= 32 || !(lane >> index->width);
    return fits ? term_eq(ts, index, term_uint(ts, index->width, lane)) : term_bool(ts, false);
}

static Term index_is_bad(Terms *ts, Scalar index, unsigned lanes)
{
    const unsigned width = index.bits->width;
    if (width < 32 && lanes >> width)
        return index.poison;
    return term_or(ts, index.poison, term_ule(ts, term_uint(ts, width, lanes), index.bits));
}

/* The operands are the index and then the lanes. */
static Scalar evaluate_extract(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe;
    Scalar result = args[count - 1];
    for (unsigned i = count - 2; i > 0; i--)
        result = scalar_ite(e->ts, index_is(e->ts, args[0].bits, i - 1), args[i], result);
    result.poison = term_or(e->ts, result.poison, index_is_bad(e->ts, args[0], count - 1));
    return result;
}

/* The operands are the index, the new element, the old one, and the number of lanes. */
static Scalar evaluate_insert(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    const unsigned lanes = (unsigned)args[3].bits->value.word;
    Scalar result =
        scalar_ite(e->ts, index_is(e->ts, args[0].bits, recipe->part), args[1], args[2]);
    result.poison = term_or(e->ts, result.poison, index_is_bad(e->ts, args[0], lanes));
    return result;
}

/* The value of a constant index, or `limit` if it is that much or is no plain number. */
static unsigned constant_index(const Cell *index, unsigned limit)
{
    const bool is_plain = term_is_const(index->base.bits) && term_is_false(index->base.poison);
    return is_plain && !index->varies ? (unsigned)wide_clamp(index->base.bits->value, limit)
                                      : limit;
}

static Cell *extract_element(Encoder *e, Cells vector, Cells index)
{
    const unsigned lane = constant_index(index.items[0], vector.len);
    if (lane < vector.len)
        return vector.items[lane];
    const Cells args = joined(e, index, vector);
    return cell_make(e, (Recipe){.evaluate = evaluate_extract}, args.items, args.len);
}

static void insert_element(Encoder *e, Cells vector, Cell *element, Cell *index, Cells result)
{
    const unsigned lane = constant_index(index, vector.len);
    Cell *lanes = cell_of_term(e, term_uint(e->ts, 32, vector.len));
    index = tie_cells(e, (Cells){&index, 1}).items[0];
    for (unsigned i = 0; i < vector.len; i++)
        result.items[i] = lane == vector.len
                              ? cell_make(e, (Recipe){evaluate_insert, .part = i},
                                          (Cell *[]){index, element, vector.items[i], lanes}, 4)
                          : i == lane ? element
                                      : vector.items[i];
}

static void shuffle(Encoder *e, const Value *inst, const Cells *operands, Cells result)
{
    const Cells both = joined(e, operands[0], operands[1]);
    uint8_t *picked = ARENA_ARRAY(e->arena, uint8_t, both.len + 1);
    for (unsigned i = 0; i < result.len; i++) {
        const unsigned lane = constant_index(operands[2].items[i], both.len);
        if (lane < both.len && picked[lane] < 2 && ++picked[lane] == 2)
            both.items[lane] = tie_cells(e, (Cells){&both.items[lane], 1}).items[0];
    }
    for (unsigned i = 0; i < result.len; i++) {
        const unsigned lane = constant_index(operands[2].items[i], both.len);
        result.items[i] =
            lane < both.len ? both.items[lane] : cell_poison(e, type_scalar(inst->type));
    }
}

/* Where the part that the operands from `first` on select begins. */
static unsigned member_start(Encoder *e, const Value *inst, unsigned first)
{
    const Type *type = value_arg(inst, 0)->type;
    unsigned start = 0;
    for (unsigned k = first; k < inst->arg_count; k++) {
        const unsigned index = (unsigned)wide_clamp(value_arg(inst, k)->bits, UINT32_MAX);
        for (unsigned i = 0; type->kind == TYPE_STRUCT && i < index; i++)
            start += type_scalar_count(e, type->fields[i]);
        if (type->kind != TYPE_STRUCT)
            start += index * (type->kind == TYPE_ARRAY ? type_scalar_count(e, type->element) : 1);
        type = type_member(type, index);
    }
    return start;
}

static void extract_part(Encoder *e, const Value *inst, Cells whole, Cells result)
{
    const uint64_t start = member_start(e, inst, 1);
    for (unsigned i = 0; i < result.len; i++)
        result.items[i] = start + result.len <= whole.len ? whole.items[start + i]
                                                          : cell_poison(e, type_scalar(inst->type));
}

static void insert_part(Encoder *e, const Value *inst, Cells whole, Cells part, Cells result)
{
    const uint64_t start = member_start(e, inst, 2);
    for (unsigned i = 0; i < result.len; i++)
        result.items[i] = start + part.len > whole.len ? cell_poison(e, type_scalar(inst->type))
                          : i >= start && i - start < part.len ? part.items[i - start]
                                                               : whole.items[i];
}

static void rearrange(Encoder *e, const Value *inst, const Cells *operands, Cells result)
{
    switch (inst->op) {
    case OP_BITCAST: compute_bitcast(e, inst->type, operands[0], result); break;
    case OP_EXTRACTELEMENT: result.items[0] = extract_element(e, operands[0], operands[1]); break;
    case OP_INSERTELEMENT:
        insert_element(e, operands[0], operands[1].items[0], operands[2].items[0], result);
        break;
    case OP_SHUFFLEVECTOR: shuffle(e, inst, operands, result); break;
    case OP_EXTRACTVALUE:
    case OP_VECTOR_EXTRACT: extract_part(e, inst, operands[0], result); break;
    case OP_INSERTVALUE:
    case OP_VECTOR_INSERT: insert_part(e, inst, operands[0], operands[1], result); break;
    case OP_VECTOR_REVERSE:
        for (unsigned i = 0; i < result.len; i++)
            result.items[i] = operands[0].items[result.len - 1 - i];
        break;
    case OP_ASSUME:
        encoder_ub(e, term_not(e->ts, cell_require(e, operands[0].items[0]).bits));
        break;
    default: encoder_unsupported(e, "instruction: %.*s", STR_ARG(op_info(inst->op)->name));
    }
}

bool compute_is_pure(const Value *inst)
{
    const Op op = inst->op;
    const OpForm form = op_info(op)->form;
    if (op_has(op, TRAIT_CHOOSES | TRAIT_DIVIDES | TRAIT_DERIVED) || inst->flags & FLAG_FAST ||
        form == FORM_PTR_TO_INT || form == FORM_INT_TO_PTR || op == OP_ADDRSPACECAST)
        return false;
    return op_has(op, TRAIT_LANEWISE) || form == FORM_REDUCE_INT || op == OP_GEP ||
           op == OP_BITCAST || op == OP_EXTRACTELEMENT || op == OP_INSERTELEMENT ||
           op == OP_SHUFFLEVECTOR || op == OP_EXTRACTVALUE;
}

Cells compute_on(Encoder *e, const Value *inst, const Cells *given)
{
    const OpForm form = op_info(inst->op)->form;
    const Cells result = cells_new(e, type_scalar_count(e, inst->type));
    if (encoder_failed(e))
        return result;
    Cells *operands = arena_copy(e->arena, given, inst->arg_count * sizeof *given);
    tie_join(e, operands, inst->arg_count, op_has(inst->op, TRAIT_COMMUTES));
    if (op_has(inst->op, TRAIT_LANEWISE) || inst->op == OP_GEP)
        lanewise(e, inst, operands, result);
    else if (form == FORM_REDUCE_INT || form == FORM_REDUCE_FP || form == FORM_REDUCE_FROM)
        result.items[0] = reduce(e, inst, operands);
    else
        rearrange(e, inst, operands, result);
    return tie_result(e, inst->op == OP_SELECT ? compute_flags(e, inst, result) : result);
}

static Cells compute_value(Encoder *e, const Value *inst)
{
    Cells *operands = ARENA_ARRAY(e->arena, Cells, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        operands[i] = operand_cells(e, inst, i);
    return compute_on(e, inst, operands);
}

Cells compute_inst(Encoder *e, const Value *inst)
{
    const Op op = inst->op;
    const Attrs *site = inst->call ? &inst->call->function : NULL;
    if (op == OP_SCOPE_DECL)
        tags_declare(e, inst, term_bool(e->ts, true));
    if (op == OP_DEBUG || op == OP_SCOPE_DECL)
        return (Cells){0};
    const bool is_event = inst_is_call(inst) || inst_is_opaque(inst) || inst->flags & FLAG_VOLATILE;
    const bool accesses = op_has(op, TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES);
    if (!inst_is_call(inst)) {
        promises_of_intrinsic(e, inst);
        if (!is_event)
            promises_of_inst(e, inst);
        if (attrs_has(site, ATTR_NORETURN))
            encoder_ub(e, term_bool(e->ts, true));
    }
    const Cells result = is_event   ? call_run(e, inst)
                         : accesses ? tie_result(e, access_run(e, inst))
                                    : compute_value(e, inst);
    if (encoder_failed(e))
        return (Cells){0};
    return inst_is_call(inst) ? result : attrs_apply(e, result, inst->type, inst->attrs);
}
