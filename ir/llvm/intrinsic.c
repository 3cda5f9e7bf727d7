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

/* ---- What they promise
 *
 * LLVM gives an intrinsic its own attributes, whatever its declaration says. So a declaration is
 * believed only as far as this table goes, which tests/verify/completeness_test.c holds against
 * LLVM's. */

typedef struct {
    const char
        *starts; /* of the names after "llvm.", with a space after each; the longest counts */
    uint32_t set;
    uint8_t denied;
    uint32_t of_pointers;
} Promised;

enum {
    RETURNS = ATTR_NOUNWIND | ATTR_WILLRETURN | ATTR_MUSTPROGRESS | ATTR_NOFREE | ATTR_NOSYNC |
              ATTR_NOCALLBACK,
    NO_MEMORY = DENY_READS | DENY_WRITES,
    ARGUMENTS = DENY_ARG_READ | DENY_ARG_WRITE,
    HIDDEN = DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE,
};

/* clang-format off */
static const Promised promised[] = {
    {"acos arithmetic.fence asin atan clmul cosh experimental.cttz.elts frexp get.active.lane.mask "
     "experimental.get.vector.length llrint llround lrint lround matrix.multiply matrix.transpose "
     "modf objectsize pdep pext sincos sinh smulh strip.invariant.group tan type.test "
     "public.type.test threadlocal.address umulh vector.deinterleave vector.interleave "
     "vector.splice vscale amdgcn.rcp amdgcn.work nvvm.read.ptx.sreg.ctaid nvvm.read.ptx.sreg.nctaid "
     "nvvm.read.ptx.sreg.ntid nvvm.read.ptx.sreg.tid ",
     RETURNS | ATTR_SPECULATABLE, NO_MEMORY, 0},
    {"addressofreturnaddress convert. donothing expect frameaddress is.constant returnaddress "
     "sdiv.fix smul.fix udiv.fix umul.fix "
     "stepvector thread.pointer experimental.stepvector experimental.vector.compress "
     "experimental.vector.deinterleave experimental.vector.interleave experimental.vector.splice "
     "aarch64.crc32 aarch64.crypto.aes aarch64.crypto.sha "
     "aarch64.neon. arm.neon. wasm.avgr wasm.bitmask wasm.dot "
     "wasm.narrow wasm.shuffle wasm.swizzle x86.addcarry x86.aesni x86.avx x86.bmi x86.fma x86.mmx.p "
     "x86.pclmulqdq x86.sha x86.ss x86.subborrow x86.vcvtps2ph x86.vgf2p8 x86.xop ",
     RETURNS, NO_MEMORY, 0},
    {"aarch64.neon.fp8 aarch64.neon.ld aarch64.neon.st arm.neon.vld arm.neon.vst x86.avx.ldu "
     "x86.avx.mask x86.avx.vzero x86.avx10.vmovrs x86.avx2.gather x86.avx2.mask x86.avx512.gather "
     "x86.avx512.mask.gather x86.avx512.mask.pmov x86.avx512.mask.scatter x86.avx512.scatter "
     "x86.sse.ldmxcsr x86.sse.s x86.sse2.clflush x86.sse2.lfence x86.sse2.maskmov x86.sse2.mfence "
     "x86.sse2.pause x86.sse3.ldu x86.sse3.m ",
     ATTR_NOUNWIND, 0, 0},
    {"eh.typeid.for ",                  ATTR_NOUNWIND, NO_MEMORY, 0},
    {"load.relative masked.load matrix.column.major.load ",
                                        RETURNS, NO_MEMORY & ~DENY_ARG_READ, 0},
    {"masked.compressstore masked.store matrix.column.major.store ",
                                        RETURNS, NO_MEMORY & ~DENY_ARG_WRITE, ATTR_NOCAPTURE},
    {"masked.expandload masked.gather ", RETURNS, DENY_WRITES, 0},
    {"masked.scatter ",                 RETURNS, DENY_READS, 0},
    {"assume ",                         RETURNS, NO_MEMORY & ~DENY_INACCESSIBLE_WRITE, 0},
    {"experimental.constrained. launder.invariant.group sideeffect ",
                                        RETURNS, NO_MEMORY & ~HIDDEN, 0},
    {"invariant. ",                     RETURNS, NO_MEMORY & ~ARGUMENTS, ATTR_NOCAPTURE},
    {"prefetch ",                       RETURNS, NO_MEMORY & ~ARGUMENTS & ~HIDDEN, ATTR_NOCAPTURE | ATTR_READONLY},
    {"stackrestore stacksave va_ ",     RETURNS, 0, 0},
    {"trap ubsantrap ",                 ATTR_NOUNWIND | ATTR_NORETURN, NO_MEMORY & ~DENY_INACCESSIBLE_WRITE, 0},
};
/* clang-format on */

static Promised promised_by(Str name)
{
    Promised best = {0};
    size_t longest = 0;
    strip(&name, STR("llvm."));
    for (unsigned i = 0; i < COUNT_OF(promised); i++)
        for (const char *at = promised[i].starts, *end; (end = strchr(at, ' ')); at = end + 1)
            if ((size_t)(end - at) > longest && str_starts(name, (Str){at, (size_t)(end - at)}))
                best = promised[i], longest = (size_t)(end - at);
    return best;
}

static Attrs corrected(Arena *arena, const Attrs *said, uint32_t set, uint8_t denied)
{
    Attrs kept = {said->set & (set | ATTR_ZEROEXT | ATTR_SIGNEXT | ATTR_STRICTFP),
                  .denied = said->denied & denied};
    FOR_ATTRS (attr, said)
        if (attr_row(attr)->role != ROLE_PROMISE)
            kept.unmodelled = attr_list_with(arena, kept.unmodelled, *attr);
    return kept;
}

void intrinsic_correct(Function *declaration)
{
    Arena *arena = declaration->arena;
    Promised row = promised_by(declaration->name);
    /* Some old names of x86 are loads and stores, though they start as pure ones do. */
    VEC_EACH (Value *, arg, &declaration->args)
        if (type_is_ptr((*arg)->type) && str_starts(declaration->name, STR("llvm.x86.")))
            row = (Promised){.set = row.set & ATTR_NOUNWIND};
    declaration->attrs = corrected(arena, &declaration->attrs, row.set, row.denied);
    declaration->result_attrs = corrected(arena, &declaration->result_attrs, 0, 0);
    VEC_EACH (Value *, arg, &declaration->args) {
        if (!(*arg)->attrs)
            continue;
        const Attrs kept =
            corrected(arena, (*arg)->attrs, type_is_ptr((*arg)->type) ? row.of_pointers : 0, 0);
        (*arg)->attrs =
            kept.set || kept.unmodelled.len ? arena_copy(arena, &kept, sizeof kept) : NULL;
    }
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
    if (inst_is_opaque(inst))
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
