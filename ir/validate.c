/* Well-formedness. Nothing here trusts an instruction to have the operands that its opcode needs:
 * the count is checked before any is looked at. */
#include "ir/validate.h"

#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/derived.h"

static const Type *arg_type(const Value *inst, unsigned index)
{
    return value_arg(inst, index)->type;
}

static const char *unless(bool holds, const char *problem)
{
    return holds ? NULL : problem;
}

/* Both are scalars, or vectors of as many lanes. */
static bool same_lanes(const Type *a, const Type *b)
{
    return (a->kind == TYPE_VECTOR) == (b->kind == TYPE_VECTOR) && type_lanes(a) == type_lanes(b);
}

static bool is_bool_for(const Type *type, const Type *operand)
{
    return type_is_bool(type) && same_lanes(type, operand);
}

static bool is_scalar_int(const Type *type, unsigned width)
{
    return type->kind == TYPE_INT && type->width == width;
}

static bool is_int_constant(const Value *value)
{
    return value->op == OP_CONST && value->type->kind == TYPE_INT;
}

static bool operands_are(const Value *inst, const Type *type)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (arg_type(inst, i) != type)
            return false;
    return true;
}

/* ---- The regular forms */

static const char *check_bitcast(const Type *from, const Type *to)
{
    if (type_is_ptr(from) || type_is_ptr(to))
        return unless(type_scalar(from) == type_scalar(to) && type_lanes(from) == type_lanes(to),
                      "a pointer can be bitcast only to the same kind of pointer");
    return unless(from->width && (uint64_t)from->width * type_lanes(from) ==
                                     (uint64_t)to->width * type_lanes(to),
                  "a bitcast needs integers, floats or vectors of the same size");
}

static const char *check_cast(OpForm form, const Type *from, const Type *to)
{
    const bool ints = type_is_int(from) && type_is_int(to);
    const bool floats = type_is_float(from) && type_is_float(to);
    if (!same_lanes(from, to))
        return "the operand and the result must have as many lanes";
    switch (form) {
    case FORM_TRUNC:
        return unless(ints && from->width > to->width, "expected a cast to a narrower integer");
    case FORM_EXTEND:
        return unless(ints && from->width < to->width, "expected a cast to a wider integer");
    case FORM_FPTRUNC:
        return unless(floats && from->width > to->width, "expected a cast to a narrower float");
    case FORM_FPEXT:
        return unless(floats && from->width < to->width, "expected a cast to a wider float");
    case FORM_FP_TO_INT:
        return unless(type_is_float(from) && type_is_int(to),
                      "expected a float and an integer result");
    case FORM_INT_TO_FP:
        return unless(type_is_int(from) && type_is_float(to),
                      "expected an integer and a float result");
    case FORM_PTR_TO_INT:
        return unless(type_is_ptr(from) && type_is_int(to),
                      "expected a pointer and an integer result");
    default:
        return unless(type_is_int(from) && type_is_ptr(to),
                      "expected an integer and a pointer result");
    }
}

static const char *check_compare(const Value *inst)
{
    const Type *type = arg_type(inst, 0);
    const bool is_integer = inst->op == OP_ICMP;
    if (!operands_are(inst, type) || !is_bool_for(inst->type, type))
        return "a comparison takes two values of one type and gives i1";
    if (is_integer ? !type_is_int(type) && !type_is_ptr(type) : !type_is_float(type))
        return is_integer ? "icmp compares integers or pointers" : "fcmp compares floats";
    switch (inst->pred) {
#define AS_CASE(id, name, code) case PRED_##id:
        IR_PREDS(AS_CASE)
#undef AS_CASE
        if (is_integer == ((inst->pred & PRED_INTEGER) != 0))
            return NULL;
    }
    return "the predicate does not fit the comparison";
}

static const char *check_select(const Value *inst)
{
    const Type *condition = arg_type(inst, 0);
    if (arg_type(inst, 1) != inst->type || arg_type(inst, 2) != inst->type)
        return "the two values of a select must have one type";
    return unless(is_scalar_int(condition, 1) || is_bool_for(condition, inst->type),
                  "the condition of a select is an i1, or one for each lane");
}

static const char *check_reduction(const Value *inst, OpForm form)
{
    const Type *vector = arg_type(inst, inst->arg_count - 1);
    if (vector->kind != TYPE_VECTOR || vector->element != inst->type ||
        (form == FORM_REDUCE_FROM && arg_type(inst, 0) != inst->type))
        return "a reduction takes a vector of its result's type";
    return unless(inst->type->kind == (form == FORM_REDUCE_INT ? TYPE_INT : TYPE_FLOAT),
                  "this reduction is not for lanes of that type");
}

static const char *check_form(const Value *inst, OpForm form)
{
    const Type *type = inst->type, *first = arg_type(inst, 0);
    switch (form) {
    case FORM_INT1:
    case FORM_INT2:
    case FORM_INT3:
        if (!type_is_int(type) || !operands_are(inst, type))
            return "the operands and the result must be integers of one type";
        return unless(inst->op != OP_BSWAP || type->width % 16 == 0,
                      "bswap needs an even number of bytes");
    case FORM_FP1:
    case FORM_FP2:
    case FORM_FP3:
        return unless(type_is_float(type) && operands_are(inst, type),
                      "the operands and the result must be floats of one type");
    case FORM_FP_INT:
        return unless(
            type_is_float(type) && first == type && type_is_int(arg_type(inst, 1)) &&
                (arg_type(inst, 1)->kind == TYPE_INT || same_lanes(type, arg_type(inst, 1))),
            "expected a float and an integer exponent");
    case FORM_FPCLASS:
        return unless(type_is_float(first) && is_bool_for(type, first) &&
                          is_int_constant(value_arg(inst, 1)) && arg_type(inst, 1)->width == 32 &&
                          value_arg(inst, 1)->bits.word <= CLASS_ALL,
                      "expected a float and a constant i32 set of classes");
    case FORM_ICMP:
    case FORM_FCMP: return check_compare(inst);
    case FORM_CMP3:
        return unless(type_is_int(first) && operands_are(inst, first) && type_is_int(type) &&
                          type->width > 1 && same_lanes(type, first),
                      "expected two integers of one type and a result of two bits or more");
    case FORM_OVERFLOW:
        return unless(type_is_int(first) && operands_are(inst, first) &&
                          type->kind == TYPE_STRUCT && type->count == 2 &&
                          type->fields[0] == first && is_bool_for(type->fields[1], first),
                      "expected two integers of one type, and that type and i1 as the result");
    case FORM_SELECT: return check_select(inst);
    case FORM_FREEZE: return unless(first == type, "freeze keeps its operand's type");
    case FORM_BITCAST: return check_bitcast(first, type);
    case FORM_REDUCE_INT:
    case FORM_REDUCE_FP:
    case FORM_REDUCE_FROM: return check_reduction(inst, form);
    default: return check_cast(form, first, type);
    }
}

/* ---- Vectors and aggregates */

static const char *check_shuffle(const Value *inst)
{
    const Type *from = arg_type(inst, 0);
    const Value *mask = value_arg(inst, 2);
    if (from->kind != TYPE_VECTOR || arg_type(inst, 1) != from)
        return "a shuffle takes two vectors of one type";
    if (mask->type->kind != TYPE_VECTOR || !is_scalar_int(mask->type->element, 32) ||
        !constant_is_literal(mask))
        return "the mask of a shuffle is a constant vector of i32";
    for (unsigned i = 0; i < (mask->op == OP_AGGREGATE ? mask->arg_count : 1); i++) {
        const Value *lane = mask->op == OP_AGGREGATE ? value_arg(mask, i) : mask;
        if (lane->op == OP_CONST && lane->bits.word >= 2 * from->count)
            return "the mask names a lane that the operands do not have";
    }
    return unless(same_lanes(inst->type, mask->type) && inst->type->element == from->element,
                  "a shuffle gives as many lanes as its mask has");
}

static const char *check_subvector(const Type *whole, const Type *part, const Value *index)
{
    if (whole->kind != TYPE_VECTOR || part->kind != TYPE_VECTOR || whole->element != part->element)
        return "expected two vectors with one type of lane";
    return unless(is_int_constant(index) && index->type->width == 64 &&
                      index->bits.word % part->count == 0 && index->bits.word < whole->count &&
                      index->bits.word + part->count <= whole->count,
                  "the index must be a constant i64 multiple of the part's length, and in range");
}

/* The type that the indices of an extractvalue or an insertvalue select, or NULL if none. */
static const Type *validate_member_type(const Type *aggregate, unsigned count, const Use *indices)
{
    for (unsigned i = 0; i < count; i++) {
        const Value *index = indices[i].value;
        if (!type_is_aggregate(aggregate) || !is_int_constant(index) || index->type->width != 32 ||
            index->bits.word >= aggregate->count)
            return NULL;
        aggregate = type_member(aggregate, index->bits.word);
    }
    return count ? aggregate : NULL;
}

static const char *check_members(const Value *inst)
{
    const Type *type = inst->type, *first = arg_type(inst, 0);
    const bool is_vector = first->kind == TYPE_VECTOR;
    switch (inst->op) {
    case OP_EXTRACTELEMENT:
        return unless(is_vector && first->element == type && arg_type(inst, 1)->kind == TYPE_INT,
                      "extractelement takes a vector and an integer");
    case OP_INSERTELEMENT:
        return unless(is_vector && first == type && arg_type(inst, 1) == first->element &&
                          arg_type(inst, 2)->kind == TYPE_INT,
                      "insertelement takes a vector, a value of its lanes' type and an integer");
    case OP_SHUFFLEVECTOR: return check_shuffle(inst);
    case OP_EXTRACTVALUE:
        return unless(validate_member_type(first, inst->arg_count - 1, inst->args + 1) == type,
                      "the indices do not select a member of the result's type");
    case OP_INSERTVALUE:
        return unless(first == type && validate_member_type(first, inst->arg_count - 2,
                                                            inst->args + 2) == arg_type(inst, 1),
                      "the indices do not select a member of the value's type");
    case OP_VECTOR_EXTRACT: return check_subvector(first, type, value_arg(inst, 1));
    case OP_VECTOR_INSERT:
        return first != type ? "the result has the type of the first vector"
                             : check_subvector(first, arg_type(inst, 1), value_arg(inst, 2));
    default: return unless(is_vector && first == type, "expected a vector and the same as result");
    }
}

/* ---- Memory */

static const char *check_gep(const Module *module, const Value *inst)
{
    const Type *type = inst->type, *selected = inst->pointee;
    if (!type_is_ptr(type) || type_scalar(arg_type(inst, 0)) != type_scalar(type))
        return "getelementptr takes and gives pointers of one type";
    if (!selected || (inst->arg_count > 1 && !layout_is_sized(&module->layout, selected)))
        return "getelementptr needs a type that has a size";
    bool has_vector = false;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *index = value_arg(inst, i);
        has_vector |= index->type->kind == TYPE_VECTOR;
        if (index->type->kind == TYPE_VECTOR && !same_lanes(index->type, type))
            return "the vectors of a getelementptr must have as many lanes";
        if (i && !type_is_int(index->type))
            return "an index must be an integer";
        if (i < 2)
            continue;
        if (selected->kind == TYPE_ARRAY || selected->kind == TYPE_VECTOR)
            selected = selected->element;
        else if (selected->kind == TYPE_STRUCT && index->op == OP_CONST &&
                 index->type->width == 32 && index->bits.word < selected->count)
            selected = selected->fields[index->bits.word];
        else
            return "an index selects no member; that of a field is a constant i32";
    }
    return unless(has_vector == (type->kind == TYPE_VECTOR),
                  "getelementptr gives a vector only if it is given one");
}

static const char *check_access(const Module *module, const Type *type, const Type *address)
{
    if (address->kind != TYPE_PTR)
        return "the address must be a pointer";
    return unless(type && layout_is_sized(&module->layout, type), "the type has no size");
}

static const char *check_memory(const Module *module, const Value *inst)
{
    const Type *type = inst->type, *first = arg_type(inst, 0);
    const bool is_effect_at_pointer = type->kind == TYPE_VOID && first->kind == TYPE_PTR;
    switch (inst->op) {
    case OP_GEP: return check_gep(module, inst);
    case OP_PTRMASK:
        return unless(type_is_ptr(type) && first == type && type_is_int(arg_type(inst, 1)) &&
                          same_lanes(type, arg_type(inst, 1)),
                      "ptrmask takes a pointer and an integer");
    case OP_ADDRSPACECAST:
        return unless(type_is_ptr(first) && type_is_ptr(type) && same_lanes(first, type) &&
                          type_scalar(first) != type_scalar(type),
                      "expected a cast between two address spaces");
    case OP_ALLOCA:
        return first->kind != TYPE_INT ? "the count must be an integer"
                                       : check_access(module, inst->pointee, type);
    case OP_LOAD: return check_access(module, type, first);
    case OP_STORE: return check_access(module, first, arg_type(inst, 1));
    case OP_MEMCPY:
    case OP_MEMMOVE:
        return unless(is_effect_at_pointer && arg_type(inst, 1)->kind == TYPE_PTR &&
                          arg_type(inst, 2)->kind == TYPE_INT,
                      "expected two pointers and a length");
    case OP_MEMSET:
        return unless(is_effect_at_pointer && is_scalar_int(arg_type(inst, 1), 8) &&
                          arg_type(inst, 2)->kind == TYPE_INT,
                      "expected a pointer, an i8 and a length");
    default: return unless(is_effect_at_pointer, "a lifetime marker takes a pointer");
    }
}

/* ---- Calls and control flow */

static const char *check_call(const Value *inst)
{
    const Type *signature = inst->pointee;
    const unsigned given = inst->arg_count - 1;
    if (!signature || signature->kind != TYPE_FUNCTION || signature->element != inst->type ||
        arg_type(inst, given)->kind != TYPE_PTR)
        return "a call needs a pointer and a function type that gives its result";
    /* The operands of bundles follow the arguments. */
    const bool may_have_more =
        signature->variadic || (inst->call && inst->call->function.unmodelled.len);
    if (given < signature->count || (given > signature->count && !may_have_more))
        return "the number of arguments does not fit the function type";
    for (unsigned i = 0; i < signature->count; i++)
        if (arg_type(inst, i) != signature->fields[i])
            return "the type of an argument does not fit the function type";
    return NULL;
}

static const char *check_switch(const Value *inst)
{
    if (arg_type(inst, 0)->kind != TYPE_INT || !operands_are(inst, arg_type(inst, 0)))
        return "a switch and its cases must be integers of one type";
    Arena arena = {0};
    IntMap cases = {0};
    const char *problem = NULL;
    for (unsigned i = 1; i < inst->arg_count && !problem; i++) {
        Value *value = value_arg(inst, i);
        problem = unless(value->op == OP_CONST && !ptrmap_get(&cases, value),
                         "the cases of a switch must be distinct constants");
        ptrmap_put(&arena, &cases, value, value);
    }
    arena_release(&arena);
    return problem;
}

static const char *check_own(const Module *module, const Value *inst)
{
    switch (inst->op) {
    case OP_ASSUME:
    case OP_BR:
        return unless(inst->type->kind == TYPE_VOID &&
                          (!inst->arg_count || is_scalar_int(arg_type(inst, 0), 1)),
                      "expected a condition of type i1, and no result");
    case OP_CALL:
    case OP_INVOKE: return check_call(inst);
    case OP_PHI: return unless(operands_are(inst, inst->type), "a phi's values must have its type");
    case OP_SWITCH: return check_switch(inst);
    default:
        if (op_has(inst->op, TRAIT_DERIVED))
            return unless(derived_is_well_typed(inst), "the operands do not fit the result");
        if (inst->op >= OP_EXTRACTELEMENT && inst->op <= OP_VECTOR_REVERSE)
            return check_members(inst);
        return op_has(inst->op, TRAIT_STAYS) ? NULL : check_memory(module, inst);
    }
}

static bool has_right_counts(const Value *inst)
{
    const unsigned args = inst->arg_count, targets = inst->target_count;
    switch (inst->op) {
    case OP_PHI: return args == targets;
    case OP_BR: return args <= 1 && targets == args + 1;
    case OP_SWITCH: return args >= 1 && args == targets;
    case OP_INVOKE: return args >= 1 && targets == 2;
    case OP_OPAQUE_TERMINATOR: return true;
    case OP_OPAQUE:
    case OP_DEBUG: return !targets;
    case OP_RET: return args <= 1 && !targets;
    case OP_CALL:
    case OP_MERGE:
    case OP_GEP: return args >= 1 && !targets;
    case OP_EXTRACTVALUE: return args >= 2 && !targets;
    case OP_INSERTVALUE: return args >= 3 && !targets;
    case OP_UNREACHABLE:
    case OP_SCOPE_DECL: return !args && !targets;
    case OP_EXTRACTELEMENT:
    case OP_VECTOR_EXTRACT:
    case OP_PTRMASK:
    case OP_PIECE:
    case OP_STORE: return args == 2 && !targets;
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
    case OP_VECTOR_INSERT:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return args == 3 && !targets;
    default: {
        const OpForm form = op_info(inst->op)->form;
        return args == (form == FORM_OWN ? 1 : form_arity(form)) && !targets;
    }
    }
}

/* Floats, or arrays or structs that start with them. */
static bool takes_fast_flags(const Type *type)
{
    while (type_is_aggregate(type) && type->count)
        type = type_member(type, 0);
    return type_is_float(type) || type_scalar(type)->kind == TYPE_OPAQUE;
}

const char *validate_inst(const Module *module, const Value *inst)
{
    const OpInfo *info = op_info(inst->op);
    if (info->form == FORM_LEAF)
        return "not an instruction";
    if (!has_right_counts(inst))
        return "wrong number of operands";
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (!value_arg(inst, i) || arg_type(inst, i)->kind == TYPE_VOID)
            return "an operand has no value";
    if ((inst->flags & ~info->flags) ||
        (inst->flags & (FLAG_INBOUNDS | FLAG_NUSW)) == FLAG_INBOUNDS)
        return "a flag does not fit the operation";
    if ((inst->flags & FLAG_FAST) && inst->op != OP_FCMP && !takes_fast_flags(inst->type))
        return "fast-math flags need a floating-point result";
    if (inst->op == OP_PTRTOADDR && type_is_ptr(arg_type(inst, 0)) &&
        inst->type->width != layout_index_bits(&module->layout, arg_type(inst, 0)))
        return "ptrtoaddr gives an integer as wide as an address";
    return info->form == FORM_OWN ? check_own(module, inst) : check_form(inst, info->form);
}

/* ---- Functions */

/* What a phi has said of one block. */
typedef struct {
    int edges; /* less the entries; 0 between phis */
    const Value *value;
} Incoming;

typedef struct {
    const Function *function;
    Diag *diag;
    Arena arena;
    Incoming *incoming; /* by block, once a phi is met */
} Validator;

static bool fail(const Validator *v, uint32_t offset, Str subject, const char *problem)
{
    const Source *source = &v->function->module->source;
    const char *colon = subject.len ? ": " : "";
    if (source->text.ptr)
        return diag_at(v->diag, source, offset, "%.*s%s%s", STR_ARG(subject), colon, problem);
    Arena arena = {0};
    diag_about(v->diag, str_format(&arena, "@%.*s", STR_ARG(v->function->name)).ptr, "%.*s%s%s",
               STR_ARG(subject), colon, problem);
    arena_release(&arena);
    return false;
}

static bool fail_inst(const Validator *v, const Value *inst, const char *problem)
{
    return fail(v, inst->offset, op_info(inst->op)->name, problem);
}

static bool owns_block(const Function *function, const Block *block)
{
    return block && block->id < function->blocks.len && function->blocks.items[block->id] == block;
}

static const char *check_targets(const Function *function, const Value *inst)
{
    for (unsigned i = 0; i < inst->target_count; i++) {
        if (!owns_block(function, inst->targets[i]))
            return "it names a block of another function";
        if (inst->op != OP_PHI && inst->targets[i]->id == 0)
            return "nothing may branch to the entry block";
    }
    return NULL;
}

static const char *check_phi(Validator *v, const Value *phi)
{
    if (phi->prev && phi->prev->op != OP_PHI)
        return "it must come before the other instructions of its block";
    if (phi->arg_count != phi->block->preds.len)
        return "it needs one value for each edge into its block";
    if (!v->incoming)
        v->incoming = ARENA_ARRAY(&v->arena, Incoming, v->function->blocks.len);
    VEC_EACH (Block *, pred, &phi->block->preds) {
        v->incoming[(*pred)->id].edges++;
        v->incoming[(*pred)->id].value = NULL;
    }
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Incoming *incoming = &v->incoming[phi->targets[i]->id];
        if (incoming->edges-- == 0)
            return "it names a block that does not branch here";
        if (incoming->value && incoming->value != value_arg(phi, i))
            return "it has two values for one block";
        incoming->value = value_arg(phi, i);
    }
    return NULL;
}

static bool is_available(const Value *user, unsigned index)
{
    const Value *value = value_arg(user, index);
    if (user->op != OP_PHI)
        return user->op == OP_DEBUG || !block_is_reachable(user->block) ||
               value_dominates(value, user);
    const Block *from = user->targets[index];
    if (value == from->last)
        return value->op != OP_INVOKE || value->targets[0] == user->block;
    return !block_is_reachable(from) || value_dominates(value, from->last);
}

static const char *check_placed(Validator *v, const Value *inst)
{
    const Function *function = v->function;
    const char *problem = validate_inst(function->module, inst);
    if (!problem && inst->op == OP_PHI && !(problem = check_targets(function, inst)))
        problem = check_phi(v, inst);
    if (problem)
        return problem;
    if (inst->next && op_has(inst->op, TRAIT_TERMINATOR))
        return "it must be the last instruction of its block";
    if (inst->op == OP_RET && (inst->arg_count ? arg_type(inst, 0) != function->result
                                               : function->result->kind != TYPE_VOID))
        return "the value does not have the function's result type";
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *value = value_arg(inst, i);
        if (!value_is_inst(value))
            continue;
        if (!value->block || value->block->function != function)
            return "an operand is not in the function";
        if (!is_available(inst, i))
            return "an operand is not defined on every path to here";
    }
    return NULL;
}

static bool check_body(Validator *v)
{
    FOR_BLOCKS (block, v->function) {
        if (!block->last || !op_has(block->last->op, TRAIT_TERMINATOR))
            return fail(v, block->offset, (Str){0}, "this block does not end in a terminator");
        const char *problem = has_right_counts(block->last)
                                  ? check_targets(v->function, block->last)
                                  : "wrong number of operands";
        if (problem)
            return fail_inst(v, block->last, problem);
    }
    cfg_build((Function *)v->function);
    FOR_BLOCKS (block, v->function) {
        FOR_INSTS (inst, block) {
            const char *problem = check_placed(v, inst);
            if (problem)
                return fail_inst(v, inst, problem);
        }
    }
    return true;
}

bool validate_function(const Function *function, Diag *diag)
{
    Validator v = {.function = function, .diag = diag};
    const bool ok = check_body(&v);
    arena_release(&v.arena);
    return ok;
}
