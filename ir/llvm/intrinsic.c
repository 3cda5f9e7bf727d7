/* The names of intrinsics, and what each release of LLVM can be given. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"

static bool strip(Str *text, Str prefix)
{
    if (!str_starts(*text, prefix))
        return false;
    *text = (Str){text->ptr + prefix.len, text->len - prefix.len};
    return true;
}

/* Whether what follows an intrinsic's name spells types, unlike the ".inline" of another one.
 * The types themselves are those of the call: LLVM too overlooks a wrong suffix. */
static bool is_suffix(Str text)
{
    if (!strip(&text, STR(".")))
        return text.len == 0;
    size_t len = 0;
    for (; len < text.len && text.ptr[len] != '.'; len++)
        if (text.ptr[len] >= '0' && text.ptr[len] <= '9')
            return true;
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++)
        if (str_is((Str){text.ptr, len}, ieee_info(format)->name))
            return true;
    return false;
}

bool intrinsic_is(Str name, const char *stem)
{
    if (!strip(&name, STR("llvm.")))
        return false;
    strip(&name, STR("experimental."));
    return strip(&name, str_of(stem)) && is_suffix(name);
}

Op intrinsic_named(Str name)
{
    if (!strip(&name, STR("llvm.")))
        return OP_CALL;
    if (str_starts(name, STR("dbg.")))
        return OP_DEBUG;
    if (str_starts(name, STR("experimental.vector.")))
        strip(&name, STR("experimental."));
    for (Op op = 0; op < OP_COUNT; op++) {
        Str rest = name;
        if (op_has(op, TRAIT_INTRINSIC) && strip(&rest, op_info(op)->name) && is_suffix(rest))
            return op;
    }
    return OP_CALL;
}

Flags intrinsic_flag(Op op)
{
    return op_info(op)->flags & (FLAG_MIN_POISON | FLAG_ZERO_POISON | FLAG_VOLATILE);
}

static void mangle(Buf *out, const Type *type)
{
    buf_char(out, '.');
    if (type->kind == TYPE_VECTOR) {
        buf_char(out, 'v');
        buf_uint(out, type->count);
        type = type->element;
    }
    if (type->kind == TYPE_FLOAT)
        buf_text(out, type->format == IEEE_BFLOAT ? "bf" : "f");
    else
        buf_char(out, type->kind == TYPE_PTR ? 'p' : 'i');
    buf_uint(out, type->kind == TYPE_PTR ? type->address_space : type->width);
}

/* The types that go into the name: 'r' for the result's, a digit for an operand's. */
static const char *overloaded_on(Op op)
{
    switch (op) {
    case OP_ASSUME:
    case OP_SCOPE_DECL: return "";
    case OP_MEMCPY:
    case OP_MEMMOVE: return "012";
    case OP_MEMSET: return "02";
    case OP_PTRMASK:
    case OP_POWI:
    case OP_LDEXP:
    case OP_VECTOR_INSERT: return "01";
    case OP_UCMP:
    case OP_SCMP:
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT:
    case OP_VECTOR_EXTRACT: return "r0";
    case OP_REDUCE_FADD:
    case OP_REDUCE_FMUL: return "1";
    default: return "0";
    }
}

void intrinsic_write_name(Buf *out, const Value *inst)
{
    buf_text(out, "llvm.");
    buf_str(out, op_info(inst->op)->name);
    for (const char *which = overloaded_on(inst->op); *which; which++)
        mangle(out, *which == 'r' ? inst->type : value_arg(inst, *which - '0')->type);
}

/* ---- The dialect */

static unsigned first_release(Op op)
{
    switch (op) {
    case OP_LDEXP:
    case OP_REDUCE_FMINIMUM:
    case OP_REDUCE_FMAXIMUM: return 17;
    case OP_EXP10: return 18;
    case OP_UCMP:
    case OP_SCMP:
    case OP_VECTOR_REVERSE: return 19;
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return 20;
    case OP_PTRTOADDR: return 22;
    default: return 0;
    }
}

static bool can_write(const Module *module, const Value *inst)
{
    if (op_has(inst->op, TRAIT_DERIVED))
        return op_has(inst->op, TRAIT_INTRINSIC);
    /* The IR lets either have a scalar or a vector exponent; LLVM does not. */
    if (inst->op == OP_LDEXP && type_lanes(inst->type) != type_lanes(value_arg(inst, 1)->type))
        return false;
    if (inst->op == OP_POWI && value_arg(inst, 1)->type->kind == TYPE_VECTOR)
        return false;
    if (inst->op == OP_OPAQUE || inst->op == OP_OPAQUE_TERMINATOR)
        return inst->syntax != NULL;
    return module->llvm_version >= first_release(inst->op);
}

static Flags writable_flags(const Module *module, Op op)
{
    static const struct {
        Op op;
        Flags flags;
        unsigned release;
    } additions[] = {
        {OP_OR, FLAG_DISJOINT, 18},
        {OP_ZEXT, FLAG_NNEG, 18},
        {OP_UITOFP, FLAG_NNEG, 19},
        {OP_TRUNC, FLAG_WRAP, 19},
        {OP_GEP, FLAG_NUW, 19},
        {OP_ICMP, FLAG_SAMESIGN, 20},
        {OP_FPTRUNC, FLAG_FAST, 20},
        {OP_FPEXT, FLAG_FAST, 20},
        {OP_SITOFP, FLAG_FAST, NEXT_LLVM},
        {OP_UITOFP, FLAG_FAST, NEXT_LLVM},
    };
    Flags flags = op_info(op)->flags;
    for (unsigned i = 0; i < COUNT_OF(additions); i++)
        if (additions[i].op == op && module->llvm_version < additions[i].release)
            flags &= ~additions[i].flags;
    return flags;
}

const Dialect llvm_dialect = {
    .can_write = can_write, .writable_flags = writable_flags, .write = llvm_write};

Module *llvm_new_module(Context *context)
{
    Module *module = module_new(context);
    module->dialect = &llvm_dialect;
    return module;
}
