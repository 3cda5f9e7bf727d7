/* Calls, invokes and intrinsics, and the declarations that new intrinsics need. */
#include "ir/constant.h"
#include "ir/llvm/writer.h"

enum { FIRST_WITH_BARE_LIFETIMES = 22 };

/* A call as it is to be written. */
typedef struct {
    const Value *inst;
    const CallSyntax *text; /* NULL if its attributes are to come from the fields alone */
    const Value *extra;     /* an argument before the operands */
    unsigned count;         /* of operands that are arguments */
    Flags flag;             /* that is written as a last argument */
} Call;

static bool has_types_of_text(const Call *call, const CallSyntax *text)
{
    const unsigned first = text->extra != NULL;
    if (text->type->element != call->inst->type ||
        text->type->count != first + call->count + (call->flag != 0))
        return false;
    for (unsigned i = 0; i < call->count; i++)
        if (text->type->fields[first + i] != value_arg(call->inst, i)->type)
            return false;
    return true;
}

static Call plan_intrinsic(const Writer *w, const Value *inst, const CallSyntax *text)
{
    Context *context = w->module->context;
    Call call = {.inst = inst, .count = inst->arg_count, .flag = intrinsic_flag(inst->op)};
    const bool is_lifetime = inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END;
    if (w->in_place && text && has_types_of_text(&call, text)) {
        call.text = text;
        call.extra = text->extra;
    } else if (is_lifetime && w->version < FIRST_WITH_BARE_LIFETIMES) {
        call.extra = constant_int(context, type_int(context, 64), -1);
    } else if (inst->op == OP_SCOPE_DECL) {
        call.extra = constant_expression(context, type_opaque(context, STR("metadata")),
                                         STR("!{!{!\"scope\", !{!\"domain\"}}}"), NULL);
    }
    return call;
}

static Call plan_call(const Writer *w, const Value *inst, const CallSyntax *text)
{
    Call call = {.inst = inst, .count = inst->arg_count - 1};
    for (unsigned i = 0; text && i < text->bundle_count; i++)
        call.count -= text->bundles[i].count;
    if (w->in_place && text && text->arg_count == call.count)
        call.text = text;
    return call;
}

static const Type *signature_of(const Writer *w, const Call *call)
{
    enum { MOST_ARGUMENTS = 4 };
    const Type *parameters[MOST_ARGUMENTS];
    unsigned count = 0;
    if (call->extra)
        parameters[count++] = call->extra->type;
    for (unsigned i = 0; i < call->count; i++)
        parameters[count++] = value_arg(call->inst, i)->type;
    if (call->flag)
        parameters[count++] = type_int(w->module->context, 1);
    return type_function(w->module->context, call->inst->type, parameters, count, false);
}

static void declare(const Writer *w, Str name, const Type *signature)
{
    Declarations *declarations = w->declarations;
    if (map_get(&declarations->by_name, name))
        return;
    *map_slot(&declarations->arena, &declarations->by_name, str_copy(&declarations->arena, name)) =
        declarations;
    Writer line = {.out = &declarations->text, .renamer = w->renamer};
    PUT(&line, "declare ");
    write_type(&line, signature->element);
    buf_printf(line.out, " @%.*s(", STR_ARG(name));
    for (unsigned i = 0; i < signature->count; i++) {
        buf_text(line.out, i ? ", " : "");
        write_type(&line, signature->fields[i]);
    }
    PUT(&line, ")\n");
}

static const FunctionSyntax *declaration_of(const Global *global)
{
    return global && global->function ? global->function->syntax : NULL;
}

static void write_intrinsic_name(Writer *w, const Call *call)
{
    if (call->text && declaration_of(call->text->callee->global)) {
        write_value(w, call->text->callee);
        return;
    }
    PUT(w, "@");
    const size_t start = w->out->len;
    intrinsic_write_name(w->out, call->inst);
    if (!w->declarations)
        return;
    /* LLVM corrects the suffix of a name, so a module may have given ours to other types. */
    const Type *signature = signature_of(w, call);
    for (;; PUT(w, ".0")) {
        const Str name = {w->out->data + start, w->out->len - start};
        const FunctionSyntax *declared =
            w->in_place ? declaration_of(module_find_global(w->module, name)) : NULL;
        if (!declared)
            declare(w, name, signature);
        if (!declared || declared->type == signature)
            return;
    }
}

/* `text` is what `original` was read from. */
static void write_value_attrs(Writer *w, const Attrs *attrs, const Attrs *original, Str text)
{
    if (attrs == original) {
        if (text.len)
            PUT(w, " ");
        buf_str(w->out, text);
        return;
    }
    if (text.len)
        write_unheld_attrs(w, text, attrs);
    write_attrs(w, attrs);
}

static void write_arguments(Writer *w, const Call *call)
{
    const CallSyntax *text = call->text;
    const unsigned first = call->extra != NULL;
    PUT(w, "(");
    if (call->extra)
        write_typed(w, call->extra);
    for (unsigned i = 0; i < call->count; i++) {
        const Value *arg = value_arg(call->inst, i);
        if (i + first)
            PUT(w, ", ");
        write_type(w, arg->type);
        write_value_attrs(w, inst_arg_attrs(call->inst, i),
                          text && text->call && text->call->args ? text->call->args[i] : NULL,
                          text && text->arg_attrs ? text->arg_attrs[first + i] : (Str){0});
        PUT(w, " ");
        write_value(w, arg);
    }
    if (call->flag)
        buf_text(w->out, call->inst->flags & call->flag ? ", i1 true" : ", i1 false");
    PUT(w, ")");
}

static void write_site_attrs(Writer *w, const Call *call)
{
    const CallAttrs *attrs = call->inst->call;
    const Str text = call->text ? call->text->function_attrs : (Str){0};
    if (call->text && attrs == call->text->call) {
        write_value_attrs(w, NULL, NULL, text);
        return;
    }
    if (text.len)
        write_unheld_attrs(w, text, attrs ? &attrs->function : NULL);
    if (attrs)
        write_function_attrs(w, &attrs->function);
}

static void write_bundles(Writer *w, const Call *call, const CallSyntax *text)
{
    unsigned next = call->count;
    for (unsigned i = 0; i < text->bundle_count; i++) {
        buf_text(w->out, i ? ", " : " [ ");
        buf_str(w->out, text->bundles[i].tag);
        PUT(w, "(");
        for (unsigned j = 0; j < text->bundles[i].count; j++) {
            buf_text(w->out, j ? ", " : "");
            write_typed(w, value_arg(call->inst, next++));
        }
        PUT(w, ")");
    }
    PUT(w, " ]");
}

static void write_callee(Writer *w, const Call *call)
{
    const Value *inst = call->inst;
    const bool is_intrinsic = op_has(inst->op, TRAIT_INTRINSIC);
    const Value *callee = is_intrinsic ? NULL : value_arg(inst, inst->arg_count - 1);
    const unsigned usual = w->in_place ? w->module->layout.program_space : 0;
    if (callee && (callee->type->address_space || usual))
        buf_printf(w->out, " addrspace(%u)", callee->type->address_space);
    PUT(w, " ");
    write_type(w, callee && inst->pointee->variadic ? inst->pointee : inst->type);
    PUT(w, " ");
    if (callee)
        write_value(w, callee);
    else
        write_intrinsic_name(w, call);
}

void write_call(Writer *w, const Value *inst, const InstSyntax *syntax)
{
    const CallSyntax *text = syntax ? syntax->call : NULL;
    const bool is_intrinsic = op_has(inst->op, TRAIT_INTRINSIC);
    const Call call = is_intrinsic ? plan_intrinsic(w, inst, text) : plan_call(w, inst, text);
    const Keyword marker = call.text ? call.text->marker : KEY_UNKNOWN;
    if ((inst->flags & FLAG_TAIL) ||
        (is_intrinsic && marker == KEY_TAIL && call.text && inst->call == call.text->call))
        PUT(w, "tail ");
    else if (marker == KEY_NOTAIL)
        PUT(w, "notail ");
    buf_text(w->out, inst->op == OP_INVOKE ? "invoke" : "call");
    write_flags(w, inst);
    write_value_attrs(w, inst->attrs, syntax && call.text ? syntax->attrs : NULL,
                      call.text ? call.text->result_attrs : (Str){0});
    write_callee(w, &call);
    write_arguments(w, &call);
    write_site_attrs(w, &call);
    if (text && text->bundle_count)
        write_bundles(w, &call, text);
    if (inst->op == OP_INVOKE) {
        PUT(w, "\n          to ");
        write_label(w, inst->targets[0]);
        PUT(w, " unwind ");
        write_label(w, inst->targets[1]);
    }
}
