/* An optimizer may raise the alignment of a variable that it defines, drop the copy of a definition
 * that is elsewhere, and mark as constant or unnamed what the survey shows to be so. */
#include "ir/global.h"

uint64_t global_alignment(const Layout *layout, const Global *global)
{
    const bool is_sized = global->type && layout_is_sized(layout, global->type);
    return global->align || !is_sized ? global->align : layout_align(layout, global->type);
}

bool functions_fit(const Function *a, const Function *b)
{
    bool same = a->args.len == b->args.len && a->variadic == b->variadic &&
                type_same_shape(a->result, b->result);
    for (uint32_t i = 0; same && i < a->args.len; i++)
        same = type_same_shape(a->args.items[i]->type, b->args.items[i]->type);
    return same;
}

static void globals_put_off(GlobalComparison *c, const Global *before, const Global *after)
{
    if (before == after || ptrmap_get(&c->met, before))
        return;
    ptrmap_put(c->arena, &c->met, before, c);
    VEC_PUSH(c->arena, &c->pending, (Namesakes){before, after});
}

/* LLVM prints an array of bytes as a string, however it was written. */
static bool spells(const Value *string, const Value *array)
{
    bool same = string->op == OP_BYTES && array->op == OP_AGGREGATE &&
                string->type == array->type && string->text.len == array->arg_count;
    for (unsigned i = 0; same && i < array->arg_count; i++)
        same = value_arg(array, i)->op == OP_CONST &&
               value_arg(array, i)->bits.word == (uint8_t)string->text.ptr[i];
    return same;
}

bool constants_same(GlobalComparison *c, const Value *before, const Value *after)
{
    if (before == after || !before || !after)
        return before == after;
    if (spells(before, after) || spells(after, before))
        return true;
    if (before->op != after->op || !type_same_shape(before->type, after->type) ||
        before->op == OP_CONST)
        return false;
    if (before->op == OP_GLOBAL) {
        globals_put_off(c, before->global, after->global);
        return str_equal(before->global->name, after->global->name);
    }
    if (before->op == OP_CONSTEXPR && before->expression)
        return constants_same(c, before->expression, after->expression);
    /* A type that it names may differ. */
    if (before->op == OP_CONSTEXPR && memchr(before->text.ptr, '%', before->text.len) &&
        !str_starts(before->text, STR("blockaddress")))
        return false;
    if (before->op == OP_BYTES || before->op == OP_CONSTEXPR)
        return str_equal(before->text, after->text);
    bool same = before->arg_count == after->arg_count && before->flags == after->flags &&
                before->pred == after->pred &&
                attr_lists_equal(attrs_records(before->attrs), attrs_records(after->attrs)) &&
                (!before->pointee || type_same_shape(before->pointee, after->pointee));
    for (unsigned i = 0; same && i < before->arg_count; i++)
        same = constants_same(c, value_arg(before, i), value_arg(after, i));
    return same;
}

static bool names(AttrList list, Str name)
{
    VEC_EACH (const Attr, attr, &list)
        if (str_equal(attr->name, name))
            return true;
    return false;
}

bool global_keeps_linking(const Global *before, const Global *after)
{
    VEC_EACH (const Attr, attr, &before->linking)
        if (!attr_is_among(attr, after->linking))
            return false;
    VEC_EACH (const Attr, attr, &after->linking)
        if (!attr_is_among(attr, before->linking) &&
            (attr->kind != ROW_FEATURES || names(before->linking, attr->name) ||
             names(before->linking, STR("target-features"))))
            return false;
    return true;
}

static const char *linkage_change(const Global *before, const Global *after)
{
    const unsigned gained = after->marks & ~before->marks, unnamed = MARK_MAY_MERGE | MARK_UNNAMED;
    const bool drops_copy = before->marks & MARK_COPY && !global_is_defined(after);
    if (global_is_defined(before) != global_is_defined(after) && !drops_copy)
        return global_is_defined(before) ? "lost its definition" : "gained a definition";
    bool binds_more = gained & MARK_LOCAL;
    VEC_EACH (const Attr, attr, &after->linking)
        binds_more |= !attr_is_among(attr, before->linking);
    if (drops_copy ? binds_more
                   : !global_keeps_linking(before, after) ||
                         (before->marks ^ after->marks) & ~(unnamed | MARK_EXTERNAL))
        return "another linkage, visibility or section";
    if (before->may_be_null != after->may_be_null ||
        !attr_lists_equal(before->unmodelled, after->unmodelled))
        return "other attributes";
    const bool is_unseen = before->survey & SURVEY_UNSEEN;
    if (after->may_merge > before->may_merge && !(is_unseen && before->marks & MARK_INTERNAL))
        return "gained unnamed_addr, though its address may be seen";
    return gained & MARK_UNNAMED && before->survey && !is_unseen
               ? "gained local_unnamed_addr, though its address may be seen"
               : NULL;
}

static const char *variable_change(GlobalComparison *c, const Global *before, const Global *after)
{
    const uint64_t old = global_alignment(c->layout, before);
    const uint64_t new = global_alignment(c->layout, after);
    if (before->is_constant != after->is_constant)
        return before->is_constant ? "ceased to be constant" : "become constant";
    /* The variables of a section may be walked as an array. */
    bool is_packed = false;
    VEC_EACH (const Attr, attr, &before->linking)
        is_packed |= attr->kind == ROW_PLACED && before->align;
    if (old != new && (old > new || is_packed || !global_is_exact(before)))
        return "another alignment";
    if (global_is_defined(after) && !(constants_same(c, before->definition, after->definition) &&
                                      constants_same(c, before->initializer, after->initializer)))
        return "another initializer";
    return NULL;
}

const char *global_change(GlobalComparison *c, const Global *before, const Global *after)
{
    /* An intrinsic needs no declaration. */
    if (str_starts(before->name, STR("llvm.")) && !before->type && !after->type &&
        !before->function != !after->function && !global_is_defined(before) &&
        !global_is_defined(after))
        return NULL;
    if (before->address->type != after->address->type || !before->function != !after->function ||
        !before->type != !after->type ||
        (before->type && !type_same_shape(before->type, after->type)) ||
        (before->function && !functions_fit(before->function, after->function)))
        return "another type";
    const char *change = linkage_change(before, after);
    return change || before->function ? change : variable_change(c, before, after);
}
