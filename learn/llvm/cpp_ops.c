/* LLVM's spellings of opcodes and flags. */
#include "learn/llvm/cpp.h"

/* In a format, $A and $B are the operands, and $W is the result's width. */
static const CppOp ops[OP_COUNT] = {
    [OP_ADD] = {"Add", "($A + $B)"},
    [OP_SUB] = {"Sub", "($A - $B)"},
    [OP_MUL] = {"Mul", "($A * $B)"},
    [OP_UDIV] = {"UDiv", "$A.udiv($B)"},
    [OP_SDIV] = {"SDiv", "$A.sdiv($B)"},
    [OP_UREM] = {"URem", "$A.urem($B)"},
    [OP_SREM] = {"SRem", "$A.srem($B)"},
    [OP_SHL] = {"Shl", "$A.shl($B)"},
    [OP_LSHR] = {"LShr", "$A.lshr($B)"},
    [OP_ASHR] = {"AShr", "$A.ashr($B)"},
    [OP_AND] = {"And", "($A & $B)"},
    [OP_OR] = {"Or", "($A | $B)"},
    [OP_XOR] = {"Xor", "($A ^ $B)"},
    [OP_ICMP] = {"ICmp", NULL},
    [OP_FCMP] = {"FCmp", NULL},
    [OP_SELECT] = {"Select", NULL},
    [OP_FREEZE] = {"Freeze", NULL},
    [OP_TRUNC] = {"Trunc", "$A.zextOrTrunc($W)"},
    [OP_ZEXT] = {"ZExt", "$A.zextOrTrunc($W)"},
    [OP_SEXT] = {"SExt", "$A.sextOrTrunc($W)"},
    [OP_FPTRUNC] = {"FPTrunc", NULL},
    [OP_FPEXT] = {"FPExt", NULL},
    [OP_FPTOUI] = {"FPToUI", NULL},
    [OP_FPTOSI] = {"FPToSI", NULL},
    [OP_UITOFP] = {"UIToFP", NULL},
    [OP_SITOFP] = {"SIToFP", NULL},
    [OP_BITCAST] = {"BitCast", NULL},
    [OP_PTRTOINT] = {"PtrToInt", NULL},
    [OP_INTTOPTR] = {"IntToPtr", NULL},
    [OP_ABS] = {NULL, "$A.abs()"},
    [OP_CTLZ] = {NULL, "APInt($W, $A.countl_zero())"},
    [OP_CTTZ] = {NULL, "APInt($W, $A.countr_zero())"},
    [OP_CTPOP] = {NULL, "APInt($W, $A.popcount())"},
    [OP_BSWAP] = {NULL, "$A.byteSwap()"},
    [OP_BITREVERSE] = {NULL, "$A.reverseBits()"},
    [OP_SMIN] = {NULL, "APInt(APIntOps::smin($A, $B))"},
    [OP_SMAX] = {NULL, "APInt(APIntOps::smax($A, $B))"},
    [OP_UMIN] = {NULL, "APInt(APIntOps::umin($A, $B))"},
    [OP_UMAX] = {NULL, "APInt(APIntOps::umax($A, $B))"},
    [OP_UADD_SAT] = {NULL, "$A.uadd_sat($B)"},
    [OP_SADD_SAT] = {NULL, "$A.sadd_sat($B)"},
    [OP_USUB_SAT] = {NULL, "$A.usub_sat($B)"},
    [OP_SSUB_SAT] = {NULL, "$A.ssub_sat($B)"},
    [OP_USHL_SAT] = {NULL, "$A.ushl_sat($B)"},
    [OP_SSHL_SAT] = {NULL, "$A.sshl_sat($B)"},
    [OP_UADDO] = {NULL, "$A.uadd_ov($B, Overflow)"},
    [OP_SADDO] = {NULL, "$A.sadd_ov($B, Overflow)"},
    [OP_USUBO] = {NULL, "$A.usub_ov($B, Overflow)"},
    [OP_SSUBO] = {NULL, "$A.ssub_ov($B, Overflow)"},
    [OP_UMULO] = {NULL, "$A.umul_ov($B, Overflow)"},
    [OP_SMULO] = {NULL, "$A.smul_ov($B, Overflow)"},
    [OP_FNEG] = {"FNeg", "neg($A)"},
    [OP_FADD] = {"FAdd", "($A + $B)"},
    [OP_FSUB] = {"FSub", "($A - $B)"},
    [OP_FMUL] = {"FMul", "($A * $B)"},
    [OP_FDIV] = {"FDiv", "($A / $B)"},
    [OP_FREM] = {"FRem", NULL},
    [OP_FABS] = {NULL, "abs($A)"},
    [OP_COPYSIGN] = {NULL, "APFloat::copySign($A, $B)"},
    [OP_MINIMUM] = {NULL, "minimum($A, $B)"},
    [OP_MAXIMUM] = {NULL, "maximum($A, $B)"},
};

const CppOp *cpp_op(Op op)
{
    return &ops[op];
}

const char *code_intrinsic(Coder *coder, Op op)
{
    if (!op_has(op, TRAIT_INTRINSIC) || op_has(op, TRAIT_DERIVED) ||
        op_info(op)->form == FORM_FP_INT)
        return code_refuse(coder, "the instruction ", op_info(op)->name);
    char *name = (char *)code(coder, "Intrinsic::%.*s", STR_ARG(op_info(op)->name));
    for (char *dot; (dot = strchr(name, '.'));)
        *dot = '_';
    return name;
}

static const struct {
    Flags flag;
    const char *class, *test, *set; /* `class` is NULL for Instruction */
} flags[] = {
    {FLAG_NUW, NULL, "hasNoUnsignedWrap", "setHasNoUnsignedWrap"},
    {FLAG_NSW, NULL, "hasNoSignedWrap", "setHasNoSignedWrap"},
    {FLAG_EXACT, NULL, "isExact", "setIsExact"},
    {FLAG_DISJOINT, "PossiblyDisjointInst", "isDisjoint", "setIsDisjoint"},
    {FLAG_NNEG, NULL, "hasNonNeg", "setNonNeg"},
    {FLAG_SAMESIGN, "ICmpInst", "hasSameSign", "setSameSign"},
    {FLAG_REASSOC, NULL, "hasAllowReassoc", "setHasAllowReassoc"},
    {FLAG_NNAN, NULL, "hasNoNaNs", "setHasNoNaNs"},
    {FLAG_NINF, NULL, "hasNoInfs", "setHasNoInfs"},
    {FLAG_NSZ, NULL, "hasNoSignedZeros", "setHasNoSignedZeros"},
    {FLAG_ARCP, NULL, "hasAllowReciprocal", "setHasAllowReciprocal"},
    {FLAG_CONTRACT, NULL, "hasAllowContract", "setHasAllowContract"},
    {FLAG_AFN, NULL, "hasApproxFunc", "setHasApproxFunc"},
};

const char *code_has_flag(Coder *coder, const Expr *inst, Flags flag)
{
    if (!(op_info(inst->op)->flags & flag))
        return "false";
    const char *name = code_value(coder, inst);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].flag != flag)
            continue;
        if (inst->op == OP_SELECT)
            return code(coder, "(isa<FPMathOperator>(%s) && %s->%s())", name, name, flags[i].test);
        return flags[i].class ? code(coder, "cast<%s>(%s)->%s()", flags[i].class, name,
                                     flags[i].test)
                              : code(coder, "%s->%s()", name, flags[i].test);
    }
    return code(coder, "match(%s->getOperand(1), m_One())", name);
}

const char *code_set_flag(Coder *coder, const char *name, Flags flag, const char *truth)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].flag == flag)
            return flags[i].class ? code(coder, "cast<%s>(%s)->%s(%s)", flags[i].class, name,
                                         flags[i].set, truth)
                                  : code(coder, "%s->%s(%s)", name, flags[i].set, truth);
    return NULL;
}
