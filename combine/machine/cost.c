/* Prices are rough bytes of x86-64, whose free casts, immediates and addressing modes are like
 * those of other targets. Any change disturbs the register allocator, the more so in a large
 * function, so one that gains little by this count loses as often as it wins, and is not made. */
#include "combine/machine/cost.h"

#include "apply/slice/slice.h"
#include "combine/analysis/shape.h"
#include "ir/cfg.h"

enum {
    PLAIN = 3,      /* an instruction on registers */
    FOLDED = 1,     /* what another instruction absorbs */
    KEPT_LIVE = 3,  /* a copy, to keep a value for a later use in its block */
    KEPT_AFAR = 6,  /* or a spill, to keep it for another block */
    UNFORESEEN = 9, /* what a new instruction may cost beyond that, if the target lacks it */
    CALL = 5,
    JUMP = 6,
    MUCH = 256,
    LEAST_GAIN = 3,
    INSTRUCTIONS_PER_BYTE = 200, /* of a function, for each byte more that must be gained */
    REGISTERS = 15,
    WORD_BITS = 64,
    VECTOR_BITS = 128,
    MOST_USES = 32,
};

typedef struct {
    const Plan *plan;
    const Rewrite *rewrite;
    const Loops *loops;
} Ledger;

/* ---- One instruction */

static int immediate_bytes(const Value *value)
{
    if (!value_is_constant(value) || value->op == OP_POISON || value->op == OP_UNDEF)
        return 0;
    if (value->op == OP_ZERO || value_is_zero(value))
        return 0;
    if (value->op != OP_CONST || value->type->kind != TYPE_INT)
        return 5;
    if (value->bits.width > 64)
        return 10;
    const int64_t number = wide_to_signed(value->bits);
    return number == (int8_t)number ? 1 : number == (int32_t)number ? 4 : 10;
}

/* The instruction whose users a new one takes over, or else itself. */
static const Value *predecessor(const Ledger *ledger, const Value *inst)
{
    VEC_EACH (Edit, edit, &ledger->rewrite->edits)
        if (edit->kind == EDIT_REPLACE && edit->value == inst && !inst->block)
            return edit->inst;
    return inst;
}

static bool is_only_an_address(const Value *gep)
{
    unsigned uses = 0;
    FOR_USES (use, gep) {
        const Value *user = use->user;
        if (user->op == OP_DEBUG)
            continue;
        if (++uses > MOST_USES)
            break;
        if (user->op != OP_LOAD && user->op != OP_GEP &&
            (user->op != OP_STORE || use != &user->args[1]))
            return false;
    }
    return true;
}

static bool sets_flags(const Value *value)
{
    return value->op == OP_ADD || value->op == OP_SUB || op_is_bitwise(value->op) ||
           op_has(value->op, TRAIT_SHIFTS);
}

static int register_bytes(const Ledger *ledger, const Value *inst)
{
    const Value *first = inst->arg_count ? value_arg(inst, 0) : inst;
    const bool is_scalar = inst->type->kind != TYPE_VECTOR && first->type->kind != TYPE_VECTOR;
    switch (inst->op) {
    case OP_TRUNC: return is_scalar ? 0 : 2 * PLAIN;
    case OP_FREEZE:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_BITCAST:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
    case OP_ASSUME: return 0;
    case OP_ZEXT:
    case OP_SEXT:
        if (type_is_bool(first->type))
            return 2 * PLAIN;
        return is_scalar && ((first->op == OP_LOAD && first->use_count == 1) ||
                             (inst->op == OP_ZEXT && first->type->width == 32))
                   ? FOLDED
                   : PLAIN;
    case OP_GEP: return is_only_an_address(predecessor(ledger, inst)) ? FOLDED : PLAIN;
    case OP_ICMP: return value_is_zero(value_arg(inst, 1)) && sets_flags(first) ? FOLDED : PLAIN;
    case OP_SELECT:
    case OP_SHUFFLEVECTOR:
    case OP_INSERTELEMENT: return PLAIN + 2;
    case OP_PHI: return PLAIN;
    case OP_LOAD:
    case OP_STORE: return PLAIN + 1;
    default: break;
    }
    const int count = op_info(inst->op)->cost * PLAIN / 2;
    if (op_has(inst->op, TRAIT_INTRINSIC))
        return op_is_extreme(inst->op) ? 2 * PLAIN + 1 : count + 2 * PLAIN;
    return type_is_bool(inst->type) ? PLAIN + 2 : count;
}

static int registers_of(const Type *type)
{
    const unsigned width = type_is_ptr(type) ? WORD_BITS : type->width;
    if (type->kind == TYPE_VECTOR)
        return (int)((type->count * width + VECTOR_BITS - 1) / VECTOR_BITS);
    return type->kind == TYPE_INT ? (int)((width + WORD_BITS - 1) / WORD_BITS) : 1;
}

static int operation_bytes(const Ledger *ledger, const Value *inst)
{
    const int own = registers_of(inst->type);
    const int read = inst->arg_count ? registers_of(value_arg(inst, 0)->type) : 1;
    const bool is_one_lane = inst->op == OP_INSERTELEMENT || inst->op == OP_EXTRACTELEMENT;
    return register_bytes(ledger, inst) * (is_one_lane ? 1 : own > read ? own : read);
}

static bool is_odd_width(const Value *value)
{
    const unsigned width = value->type->width;
    return type_is_int(value->type) && width != 1 &&
           (width > 64 || width < 8 || (width & (width - 1)));
}

static int inst_bytes(const Ledger *ledger, const Value *inst)
{
    int bytes = operation_bytes(ledger, inst);
    const bool has_free_indices = op_info(inst->op)->form == FORM_OWN && inst->op != OP_GEP &&
                                  inst->op != OP_PHI && inst->op != OP_STORE;
    for (unsigned i = 0; i < inst->arg_count && !has_free_indices; i++) {
        const Value *arg = value_arg(inst, i);
        const bool needs_register = inst->op == OP_PHI || inst->op == OP_SELECT ||
                                    op_is_extreme(inst->op) || (inst->op == OP_SUB && i == 0);
        bytes += immediate_bytes(arg) +
                 (needs_register && arg->op == OP_CONST && !type_is_bool(arg->type) ? PLAIN : 0);
    }
    if (inst->block)
        return bytes;
    const bool moves_small_lanes =
        (inst->op == OP_SHUFFLEVECTOR || inst->op == OP_INSERTELEMENT) && inst->type->width < 32;
    if (moves_small_lanes || is_odd_width(inst) ||
        (inst->type->kind == TYPE_VECTOR && op_has(inst->op, TRAIT_CAST)))
        return bytes + UNFORESEEN;
    return bytes + (bytes && type_is_int(inst->type) && inst->type->width == 16);
}

int cost_of_call(bool has_result)
{
    return CALL + has_result * PLAIN;
}

int cost_of_argument(const Value *value)
{
    if (value_is_constant(value))
        return value_is_zero(value) ? PLAIN - 1 : CALL + 2 * type_is_ptr(value->type);
    return value->op == OP_ALLOCA || value->op == OP_GEP ? PLAIN + 2 : PLAIN;
}

int cost_of(const Value *inst)
{
    if (inst->op != OP_CALL)
        return inst_bytes(&(Ledger){.rewrite = &(Rewrite){0}}, inst);
    int bytes = cost_of_call(inst->use_count);
    for (unsigned i = 0; i + 1 < inst->arg_count; i++)
        bytes += cost_of_argument(value_arg(inst, i));
    return bytes;
}

/* ---- Values that live longer */

static bool is_in_register(const Value *value)
{
    return value->op == OP_ARG || (value_is_inst(value) && value->block && value->op != OP_ALLOCA);
}

static const Loop *loop_of(const Ledger *ledger, const Value *inst)
{
    return ledger->loops->innermost[inst->block->id];
}

static bool is_in(const Ledger *ledger, const Loop *loop, const Value *value)
{
    return value_is_inst(value) && loop_holds(ledger->loops, loop, value->block);
}

/* Whether a use that exists keeps the value in a register as far as `place`. */
static bool reaches(const Ledger *ledger, const Use *use, const Value *place)
{
    const Value *user = use->user;
    if (user->op == OP_PHI)
        user = user->targets[use - user->args]->last;
    if (user == place || value_dominates(place, user) ||
        (user->block == place->block && plan_kills(ledger->plan, use->user)))
        return true;
    /* It is needed again in the next iteration. */
    for (const Loop *loop = loop_of(ledger, place); loop && !is_in(ledger, loop, use->value);
         loop = loop->parent)
        if (is_in(ledger, loop, user))
            return true;
    return false;
}

static int keeping_bytes(const Ledger *ledger, const Value *value, const Value *place)
{
    if (!is_in_register(value))
        return 0;
    bool is_near = value_is_inst(value) && value->block == place->block;
    unsigned uses = 0;
    FOR_USES (use, value) {
        if (use->user->op == OP_DEBUG)
            continue;
        if (++uses > MOST_USES || reaches(ledger, use, place))
            return 0;
        is_near |= use->user->block == place->block;
    }
    return is_near ? KEPT_LIVE : KEPT_AFAR;
}

/* ---- Loops that run out of registers */

static bool needs_register(const Value *value)
{
    return is_in_register(value) && !type_is_bool(value->type) &&
           (value->type->kind == TYPE_INT || value->type->kind == TYPE_PTR) &&
           !(value->op == OP_GEP && is_only_an_address(value));
}

static unsigned make_live(Arena *arena, IntMap *live, Value *value)
{
    if (value->op == OP_GEP && !needs_register(value) && value->arg_count == 2)
        return make_live(arena, live, value_arg(value, 0)) +
               make_live(arena, live, value_arg(value, 1));
    if (!needs_register(value) || ptrmap_get(live, value))
        return 0;
    ptrmap_put(arena, live, value, value);
    return 1;
}

/* Of a block that is a loop by itself: the most integers and pointers that are live in it at once.
 */
static unsigned registers_needed(Arena *arena, const Block *block)
{
    IntMap live = {0};
    unsigned count = 0, most = 0;
    FOR_INSTS (inst, block) {
        for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++) {
            Value *arg = value_arg(inst, i);
            if (inst->op == OP_PHI ? inst->targets[i] == block
                                   : !value_is_inst(arg) || arg->block != block)
                count += make_live(arena, &live, arg);
        }
    }
    for (Value *inst = block->last; inst->op != OP_PHI && inst->prev; inst = inst->prev) {
        count -= ptrmap_get(&live, inst) != NULL;
        for (unsigned i = 0; inst->op != OP_DEBUG && inst->op != OP_GEP && i < inst->arg_count; i++)
            count += make_live(arena, &live, value_arg(inst, i));
        most = count > most ? count : most;
    }
    return most;
}

bool cost_has_crowded_loop(Arena *arena, const Loops *loops)
{
    VEC_EACH (Loop *, loop, &loops->all)
        if ((*loop)->end == (*loop)->first + 1 &&
            registers_needed(arena, (*loop)->header) >= REGISTERS)
            return true;
    return false;
}

/* ---- The rewrite */

/* What goes with an edge: the first instructions of those that only it leads to. */
static int edge_bytes(const Value *branch, const Block *target)
{
    const Function *function = target->function;
    int bytes = JUMP;
    if (!edge_dominates(branch->block, target, target))
        return bytes;
    for (unsigned i = target->rank; i < function->ordered.len && bytes < MUCH &&
                                    block_dominates(target, function->ordered.items[i]);
         i++)
        for (const Value *inst = function->ordered.items[i]->first; inst && bytes < MUCH;
             inst = inst->next)
            bytes += inst->op == OP_DEBUG ? 0 : PLAIN;
    return bytes;
}

/* What goes once an operand of `user` is that constant. */
static int decided_bytes(const Value *user, const Value *constant)
{
    if (user->op == OP_BR)
        return edge_bytes(user, user->targets[!value_is_zero(constant)]);
    if (user->op == OP_SWITCH)
        return MUCH;
    return type_is_bool(constant->type) && user->op != OP_DEBUG ? JUMP : 0;
}

static int edit_gain(const Ledger *ledger, const Edit *edit)
{
    if (edit->kind == EDIT_CASE)
        return edge_bytes(edit->inst, edit->inst->targets[edit->index]);
    if (edit->value && value_is_constant(edit->value)) {
        int bytes = edit->kind == EDIT_OPERAND ? decided_bytes(edit->inst, edit->value) : 0;
        if (edit->kind == EDIT_REPLACE)
            FOR_USES (use, edit->inst)
                bytes += decided_bytes(use->user, edit->value);
        if (bytes)
            return bytes;
    }
    if (!edit->value)
        return 0;
    const int kept = keeping_bytes(ledger, edit->value, edit->inst);
    if (edit->kind != EDIT_OPERAND)
        return -kept;
    return immediate_bytes(value_arg(edit->inst, edit->index)) - immediate_bytes(edit->value) -
           kept;
}

/* What is added in a loop must be made up for in that loop. */
static bool slows_a_loop(const Ledger *ledger)
{
    const Plan *plan = ledger->plan;
    VEC_EACH (Addition, addition, &plan->additions) {
        const Loop *loop = loop_of(ledger, addition->place);
        int balance = 0;
        if (!loop)
            continue;
        VEC_EACH (Addition, other, &plan->additions)
            if (is_in(ledger, loop, other->place))
                balance -= operation_bytes(ledger, other->inst);
        VEC_EACH (Value *, inst, &plan->dying)
            if (is_in(ledger, loop, *inst))
                balance += operation_bytes(ledger, *inst);
        if (balance < 0)
            return true;
    }
    return false;
}

bool cost_pays(const Rewrite *rewrite, const Loops *loops, unsigned size, bool is_crowded)
{
    /* Such a proof is slow, and seldom succeeds. */
    if (inst_has_holes(rewrite->root))
        return false;
    const Plan plan = plan_make(rewrite);
    const Ledger ledger = {&plan, rewrite, loops};
    int gain = 0;
    VEC_EACH (Value *, inst, &plan.dying)
        gain += inst_bytes(&ledger, *inst);
    VEC_EACH (Edit, edit, &rewrite->edits)
        gain += edit_gain(&ledger, edit);
    VEC_EACH (Addition, addition, &plan.additions) {
        const Value *inst = addition->inst;
        gain -= inst_bytes(&ledger, inst);
        for (unsigned i = 0; i < inst->arg_count; i++)
            if (value_arg(inst, i))
                gain -=
                    keeping_bytes(&ledger, value_arg(inst, i),
                                  inst->op == OP_PHI ? inst->targets[i]->last : addition->place);
    }
    /* The removal of a store leaves every register as it is. */
    const bool disturbs = plan.additions.len || rewrite->edits.items[0].kind != EDIT_ERASE;
    if (is_crowded && disturbs && !loop_of(&ledger, rewrite->root))
        return false;
    return gain >= LEAST_GAIN + (int)(disturbs * size / INSTRUCTIONS_PER_BYTE) &&
           !slows_a_loop(&ledger);
}
