/* The key of a pair. It is a prefix code: each list is preceded by its length and each choice by a
 * tag, so different pairs cannot give the same bytes. A field that is added to the IR and bears on
 * meaning must be added here. */
#include "ir/pair.h"

#include "ir/llvm/restate.h"
#include "support/pack.h"

typedef struct {
    Buf *out;
    Arena arena;
    IntMap written; /* the number of each aggregate type and global that is in the key already */
    bool is_alone;  /* it is of one function, which is to be held against another */
} Key;

static inline void put(Key *key, uint64_t number)
{
    pack_number(key->out, number);
}

#define PUT(key, ...) \
    pack_numbers((key)->out, COUNT_OF(((uint64_t[]){__VA_ARGS__})), (uint64_t[]){__VA_ARGS__})

static void put_text(Key *key, Str text)
{
    pack_str(key->out, text);
}

static void put_wide(Key *key, Wide bits)
{
    put(key, bits.width);
    for (unsigned i = 0; i < wide_word_count(bits.width); i++)
        put(key, wide_word(bits, i));
}

/* Writes a reference, and returns whether the object's contents must follow. */
static bool put_shared(Key *key, const void *object)
{
    void **slot = intmap_slot(&key->arena, &key->written, (uintptr_t)object);
    const bool is_new = !*slot;
    put(key, is_new ? 0 : *(uint32_t *)*slot);
    if (is_new)
        *slot = arena_copy(&key->arena, &key->written.len, sizeof key->written.len);
    return is_new;
}

static uint64_t scalar_size(const Type *type)
{
    static_assert(TYPE_PTR < 4, "a scalar's kind takes two bits");
    return type->kind == TYPE_FLOAT ? type->format : type->width + type->address_space;
}

static void put_contents(Key *key, const Type *type);

/* Most types are plain scalars, and those take one odd number. */
static inline void put_type(Key *key, const Type *type)
{
    if (!type)
        put(key, 0);
    else if (type->kind > TYPE_PTR || type->name.len)
        put_contents(key, type);
    else
        put(key, scalar_size(type) << 3 | type->kind << 1 | 1);
}

static void put_contents(Key *key, const Type *type)
{
    put(key, (1 + type->kind) << 1);
    const bool has_fields = type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION;
    if (has_fields && !put_shared(key, type))
        return;
    if (type->kind != TYPE_STRUCT)
        put_text(key, type->name);
    put(key, scalar_size(type));
    if (type->kind <= TYPE_PTR)
        return;
    put(key, (unsigned)type->packed | (unsigned)type->variadic << 1 | (unsigned)type->unsized << 2);
    put(key, type->count);
    put_type(key, type->element);
    for (unsigned i = 0; has_fields && i < type->count; i++)
        put_type(key, type->fields[i]);
}

/* A distinct node that means something outside the function is known by its number. */
static void put_node(Key *key, const MetaNode *node, bool is_scope)
{
    put(key, node ? 1 + node->kind : 0);
    if (!node || !put_shared(key, node))
        return;
    put(key, is_scope ? node->identity != 0 : node->identity);
    put_text(key, node->text);
    put_wide(key, node->number);
    put(key, node->count);
    for (unsigned i = 0; i < node->count; i++)
        put_node(key, node->members[i], is_scope);
}

static void put_records(Key *key, AttrList list)
{
    put(key, list.len);
    VEC_EACH (const Attr, attr, &list) {
        put(key, attr->kind);
        put_text(key, attr->name);
        put_node(key, attr->node, attr_row(attr)->marks & MARK_NAMES_SCOPES);
        put_type(key, attr->type);
    }
}

static void put_given_attrs(Key *key, const Attrs *attrs)
{
    PUT(key, attrs->set, (unsigned)attrs->nofpclass << 8 | attrs->denied, attrs->align,
        attrs->dereferenceable, attrs->dereferenceable_or_null, attrs->range_count);
    for (unsigned i = 0; i < attrs->range_count; i++) {
        put_wide(key, attrs->ranges[i].low);
        put_wide(key, attrs->ranges[i].high);
    }
    put_type(key, attrs->byval);
    put_records(key, attrs->unmodelled);
}

static inline void put_attrs(Key *key, const Attrs *attrs)
{
    put(key, attrs != NULL);
    if (attrs)
        put_given_attrs(key, attrs);
}

static void put_signature(Key *key, const Function *function)
{
    put_type(key, function->result);
    put(key, function->variadic);
    put_text(key, function->convention);
    put_given_attrs(key, &function->attrs);
    put_given_attrs(key, &function->result_attrs);
    put(key, function->args.len);
    VEC_EACH (Value *, arg, &function->args) {
        put(key, (*arg)->id);
        put_type(key, (*arg)->type);
        put_attrs(key, (*arg)->attrs);
    }
}

typedef VEC(const Global *) Globals;

static void put_inst(Key *key, Globals *pending, const Value *inst);
static void put_constant(Key *key, Globals *pending, const Value *value);

static inline void put_operand(Key *key, Globals *pending, const Value *value)
{
    put(key, value->id);
    if (!value->id)
        put_constant(key, pending, value);
}

/* A global's contents are left in `pending`, since initializers may name each other without end. */
static void put_constant(Key *key, Globals *pending, const Value *value)
{
    put(key, value->op);
    put_type(key, value->type);
    if (value->op == OP_CONST)
        put_wide(key, value->bits);
    if (value->op == OP_BYTES || value->op == OP_CONSTEXPR)
        put_text(key, value->text);
    if (value->op == OP_CONSTEXPR) {
        put(key, value->expression != NULL);
        if (value->expression)
            put_inst(key, pending, value->expression);
    }
    if (value->op == OP_GLOBAL && put_shared(key, value->global))
        VEC_PUSH(&key->arena, pending, value->global);
    for (unsigned i = 0; value->op == OP_AGGREGATE && i < value->arg_count; i++)
        put_operand(key, pending, value_arg(value, i));
}

static void put_inst(Key *key, Globals *pending, const Value *inst)
{
    PUT(key, 1 + inst->op, inst->id, inst->flags, (unsigned)inst->align_log2 << 8 | inst->pred,
        inst->arg_count, inst->target_count,
        (inst->pointee != NULL) << 2 | (inst->attrs != NULL) << 1 | (inst->call != NULL));
    put_type(key, inst->type);
    if (inst->pointee)
        put_type(key, inst->pointee);
    if (inst->attrs)
        put_given_attrs(key, inst->attrs);
    if (inst->call)
        put_given_attrs(key, &inst->call->function);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        put_operand(key, pending, value_arg(inst, i));
        if (inst->call)
            put_attrs(key, inst_arg_attrs(inst, i));
    }
    for (unsigned i = 0; i < inst->target_count; i++)
        put(key, inst->targets[i]->id);
}

/* A callee is speculatable only if the source's module agrees, and is a library's only if it has no
 * body. */
static void put_callee(Key *key, const Module *source, const Function *callee)
{
    const Global *declared = module_find_global(source, callee->name);
    put_signature(key, callee);
    put(key, callee->blocks.len != 0);
    put(key, key->is_alone || !declared || !declared->function ||
                 attrs_has(&declared->function->attrs, ATTR_SPECULATABLE));
}

static void put_global(Key *key, Globals *pending, const Module *source, const Global *global)
{
    put_text(key, global->name);
    put_records(key, global->unmodelled);
    put_records(key, global->linking);
    put(key, global->marks & ~(key->is_alone ? MARK_UNNAMED | MARK_EXTERNAL : 0));
    put(key, key->is_alone ? 0 : global->survey);
    put_type(key, global->type);
    put(key, global->align);
    put(key, (unsigned)global->is_constant | (unsigned)global->may_be_null << 1 |
                 (unsigned)global->may_merge << 2 | (unsigned)(global->initializer != NULL) << 3 |
                 (unsigned)(global->function != NULL) << 4 |
                 (unsigned)(global->definition != NULL) << 5);
    if (global->initializer || global->definition)
        put_operand(key, pending, global->initializer ? global->initializer : global->definition);
    if (global->function)
        put_callee(key, source, global->function);
    /* The target's is held against its namesake, even if the source does not use that. */
    const Global *original = key->is_alone ? NULL : module_find_global(source, global->name);
    put(key, original && original != global);
    if (original && original != global)
        put_operand(key, pending, original->address);
}

static void put_function(Key *key, Globals *pending, const Function *function)
{
    put_signature(key, function);
    put(key, function->personality != NULL);
    if (function->personality)
        put_operand(key, pending, function->personality);
    put(key, function->blocks.len);
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block)
            if (inst->op != OP_DEBUG)
                put_inst(key, pending, inst);
        put(key, 0);
    }
}

/* What is restated is read again from its place in its module's text, and labels and the words of
 * regions are looked up there. */
static void put_text_relied_on(Key *key, const Function *function)
{
    bool is_needed = llvm_needs_restating(function);
    FOR_BLOCKS (block, function)
        is_needed |= block->last->op == OP_OPAQUE_TERMINATOR && block->last->target_count;
    put_text(key, is_needed ? function->module->source.text : STR(""));
    if (is_needed)
        put(key, function->offset);
}

void pair_key(Buf *out, const Pair *pair)
{
    Key key = {.out = out};
    Globals pending = {0};
    const Dialect *dialect = pair->before->module->dialect;
    const Str layout = pair->before->module->layout.text, other = pair->after->module->layout.text;
    put(&key, (unsigned)pair->undef << 2 | (unsigned)pair->no_poison_inputs << 1 |
                  (unsigned)str_equal(layout, other));
    const Str triple = pair->after->module->triple;
    const bool has_own_triple = !str_equal(pair->before->module->triple, triple);
    put(&key, (unsigned)(dialect && dialect->takes_either_zero) << 3 |
                  (unsigned)has_own_triple << 2 | (unsigned)(dialect && dialect->is_machine) << 1 |
                  (pair->before->module == pair->after->module));
    put_text(&key, pair->before->module->triple);
    if (has_own_triple)
        put_text(&key, triple);
    put_text(&key, layout);
    if (!str_equal(layout, other))
        put_text(&key, other);
    put_function(&key, &pending, pair->before);
    put_function(&key, &pending, pair->after);
    const Global *own = module_find_global(pair->after->module, pair->after->name);
    put(&key, own && attrs_has(&pair->after->attrs, ATTR_NORECURSE) ? own->survey : 0);
    put_text_relied_on(&key, pair->before);
    put_text_relied_on(&key, pair->after);
    for (unsigned i = 0; i < pending.len; i++)
        put_global(&key, &pending, pair->before->module, pending.items[i]);
    arena_release(&key.arena);
}

bool functions_have_one_key(const Function *a, const Function *b)
{
    Buf first = {0}, second = {0};
    pair_key(&first, &(Pair){.before = a, .after = a});
    pair_key(&second, &(Pair){.before = b, .after = b});
    const bool same = str_equal(buf_view(&first), buf_view(&second));
    buf_release(&first);
    buf_release(&second);
    return same;
}

/* ---- Functions that are the same */

static bool keys_equal(const Function *a, const Function *b, bool with_body)
{
    Buf texts[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        const Function *function = i ? b : a;
        Key key = {.out = &texts[i], .is_alone = true};
        Globals pending = {0};
        if (with_body)
            put_function(&key, &pending, function);
        else
            put_signature(&key, function);
        for (unsigned k = 0; k < pending.len; k++)
            put_global(&key, &pending, function->module, pending.items[k]);
        arena_release(&key.arena);
    }
    const bool same = str_equal(buf_view(&texts[0]), buf_view(&texts[1]));
    buf_release(&texts[0]);
    buf_release(&texts[1]);
    return same;
}

bool pair_same_header(const Function *a, const Function *b)
{
    return keys_equal(a, b, false);
}

/* Whether it may name a type, a global, a group of attributes or a node. */
static bool names_part_of_module(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (strchr("%@#", text.ptr[i]) || (text.ptr[i] == '!' && text.ptr[i + 1] != '"'))
            return true;
    return false;
}

static bool holds_such_text(const Value *value)
{
    const Value *parts = value->op == OP_CONSTEXPR ? value->expression : value;
    if (!parts)
        return !str_starts(value->text, STR("asm")) && names_part_of_module(value->text);
    for (unsigned i = 0; i < parts->arg_count; i++)
        if (value_is_constant(value_arg(parts, i)) && holds_such_text(value_arg(parts, i)))
            return true;
    return false;
}

/* A key holds the text of what is opaque, but not what that text names. */
static bool key_is_complete(const Function *function, bool one_module)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            const bool is_opaque = inst_is_opaque(inst);
            const MetaNode *words = attrs_node(inst->attrs, ROW_OPAQUE);
            if (is_opaque && !words)
                return false;
            if (!one_module && inst->op != OP_DEBUG &&
                (holds_such_text(inst) || (is_opaque && !attrs_has(inst->attrs, ATTR_TAME) &&
                                           names_part_of_module(words->text))))
                return false;
        }
    return true;
}

/* As it is written, which is how a blockaddress names it. */
static Str label_of(const Block *block)
{
    const char *text = block->function->module->source.text.ptr + block->offset;
    return (Str){text, strcspn(text, ":")};
}

/* For functions that are the same but for names: whether an indirectbr reaches the same labels. */
static bool have_same_labels(const Function *a, const Function *b)
{
    FOR_BLOCKS (block, a) {
        const Value *own = block->last, *other = b->blocks.items[block->id]->last;
        for (unsigned i = 0; own->op == OP_OPAQUE_TERMINATOR && i < own->target_count; i++)
            if (!own->targets[i]->offset || !other->targets[i]->offset ||
                !str_equal(label_of(own->targets[i]), label_of(other->targets[i])))
                return false;
    }
    return true;
}

bool pair_is_identical(const Pair *pair)
{
    const Module *before = pair->before->module, *after = pair->after->module;
    for (const Value *a = pair->before->blocks.items[0]->first,
                     *b = pair->after->blocks.items[0]->first;
         a && b; a = a->next, b = b->next)
        if (a->op != b->op || a->flags != b->flags)
            return false;
    return pair->before->value_count == pair->after->value_count &&
           layout_same(&before->layout, &after->layout) &&
           before->has_odd_nans == after->has_odd_nans &&
           keys_equal(pair->before, pair->after, true) &&
           key_is_complete(pair->before, before == after) &&
           ((before == after && !pair->before->has_addressed_blocks) ||
            have_same_labels(pair->before, pair->after));
}
