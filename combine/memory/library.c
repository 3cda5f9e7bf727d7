/* Calls of the C library. A name is only a hint here: the verifier knows what a function means,
 * and whether this call is a call of it, so each of these is a guess. */
#include "combine/entries.h"
#include "combine/memory/address.h"

enum { LONGEST_STRING = 256 };

/* How a function goes through its strings. */
enum {
    TO_NUL = 1 << 0,
    LIMITED = 1 << 1, /* its last argument is a count */
    FINDS = 1 << 2,   /* its second is a byte */
    LAST = 1 << 3,    /* it wants the last place, or the end of the copy */
};

typedef struct {
    Rewrite *rewrite;
    Value *call;
    unsigned variant;
} Site;

static Value *arg(const Site *site, unsigned index)
{
    return value_arg(site->call, index);
}

static Value *number(const Site *site, const Type *type, int64_t value)
{
    return constant_int(site->rewrite->context, type, value);
}

/* The count, or one past the longest string if there is none; -1 if it is not known. */
static int limit_of(const Site *site)
{
    const Value *count = arg(site, site->call->arg_count - 2);
    if (!(site->variant & LIMITED))
        return LONGEST_STRING;
    return count->op == OP_CONST ? (int)wide_clamp(count->bits, LONGEST_STRING) : -1;
}

/* -1 unless it is a constant. */
static int byte_at(const Site *site, unsigned index, unsigned offset)
{
    const Value *byte = address_constant(site->rewrite, arg(site, index), offset,
                                         type_int(site->rewrite->context, 8));
    return byte && byte->op == OP_CONST ? (int)byte->bits.word : -1;
}

static Value *step(const Site *site, Value *pointer, int64_t bytes)
{
    Rewrite *rewrite = site->rewrite;
    Value *index = number(site, address_index_type(rewrite->module, pointer->type), bytes);
    Value *gep = inst_new(rewrite->arena, OP_GEP, pointer->type, ARGS(pointer, index));
    gep->pointee = type_int(rewrite->context, 8);
    return bytes ? rewrite_add(rewrite, gep) : pointer;
}

static Value *first_byte(const Site *site, unsigned index, const Type *type)
{
    Rewrite *rewrite = site->rewrite;
    const int known = byte_at(site, index, 0);
    if (known >= 0)
        return number(site, type, known);
    Value *byte =
        rewrite_emit(rewrite, OP_LOAD, 0, type_int(rewrite->context, 8), ARGS(arg(site, index)));
    return rewrite_resize(rewrite, OP_ZEXT, byte, type);
}

/* ---- Each of these gives the result, or NULL */

static Value *search(const Site *site)
{
    const int limit = limit_of(site);
    const bool finds = site->variant & FINDS;
    if (limit < 0 || (finds && arg(site, 1)->op != OP_CONST) ||
        finds != type_is_ptr(site->call->type))
        return NULL;
    const int wanted = finds ? (uint8_t)wide_word(arg(site, 1)->bits, 0) : 0;
    int found = -1, at = 0;
    for (; at < limit; at++) {
        const int byte = byte_at(site, 0, at);
        if (byte < 0)
            return NULL;
        found = byte == wanted ? at : found;
        if ((!byte && site->variant & TO_NUL) || (found >= 0 && !(site->variant & LAST)))
            break;
    }
    if (at == LONGEST_STRING)
        return NULL;
    if (!finds)
        return number(site, site->call->type, at);
    return found < 0 ? constant_zero(site->rewrite->context, site->call->type)
                     : step(site, arg(site, 0), found);
}

static Value *compare(const Site *site)
{
    const int limit = arg(site, 0) == arg(site, 1) ? 0 : limit_of(site);
    const Type *type = site->call->type;
    if (limit < 0 || type->kind != TYPE_INT)
        return NULL;
    for (int at = 0; at < limit; at++) {
        const int a = byte_at(site, 0, at), b = byte_at(site, 1, at);
        const bool ends = site->variant & TO_NUL && (!a || !b);
        if (a >= 0 && b >= 0 && (a != b || ends))
            return number(site, type, (a > b) - (a < b));
        if (a >= 0 && b >= 0)
            continue;
        if (at || (limit > 1 && !ends))
            return NULL;
        Value *left = first_byte(site, 0, type);
        return rewrite_binary(site->rewrite, OP_SUB, 0, left, first_byte(site, 1, type));
    }
    return limit < LONGEST_STRING ? number(site, type, 0) : NULL;
}

static Value *copy_string(const Site *site)
{
    Rewrite *rewrite = site->rewrite;
    int length = 0;
    while (length < LONGEST_STRING && byte_at(site, 1, length) > 0)
        length++;
    if (byte_at(site, 1, length) != 0)
        return NULL;
    Value *size = number(site, address_index_type(rewrite->module, arg(site, 0)->type), length + 1);
    rewrite_emit(rewrite, OP_MEMCPY, 0, type_void(rewrite->context),
                 ARGS(arg(site, 0), arg(site, 1), size));
    return step(site, arg(site, 0), site->variant & LAST ? length : 0);
}

/* The variant is an opcode that takes the same arguments. */
static Value *intrinsic(const Site *site)
{
    Rewrite *rewrite = site->rewrite;
    const Op op = site->variant;
    const unsigned count = site->call->arg_count - 1;
    Value *args[3] = {0};
    for (unsigned i = 0; i < count; i++)
        args[i] = arg(site, i);
    if (op == OP_MEMSET)
        args[1] = rewrite_resize(rewrite, OP_ZEXT, arg(site, 1), type_int(rewrite->context, 8));
    if (!op_has(op, TRAIT_WRITES))
        return rewrite_emit(rewrite, op,
                            op == OP_ABS ? FLAG_MIN_POISON : site->call->flags & FLAG_FAST,
                            site->call->type, count, args);
    rewrite_emit(rewrite, op, 0, type_void(rewrite->context), count, args);
    return args[0];
}

/* `type` has a letter for the result and for each argument: an integer, a pointer or a float. */
static const struct {
    const char *name, *type;
    Value *(*fold)(const Site *site);
    unsigned variant;
} functions[] = {
    {"strlen", "ip", search, TO_NUL},
    {"strnlen", "ipi", search, TO_NUL | LIMITED},
    {"strchr", "ppi", search, TO_NUL | FINDS},
    {"strrchr", "ppi", search, TO_NUL | FINDS | LAST},
    {"memchr", "ppii", search, LIMITED | FINDS},
    {"strcmp", "ipp", compare, TO_NUL},
    {"strncmp", "ippi", compare, TO_NUL | LIMITED},
    {"memcmp", "ippi", compare, LIMITED},
    {"bcmp", "ippi", compare, LIMITED},
    {"strcpy", "ppp", copy_string, 0},
    {"stpcpy", "ppp", copy_string, LAST},
    {"memcpy", "pppi", intrinsic, OP_MEMCPY},
    {"memmove", "pppi", intrinsic, OP_MEMMOVE},
    {"memset", "ppii", intrinsic, OP_MEMSET},
    {"abs", "ii", intrinsic, OP_ABS},
    {"labs", "ii", intrinsic, OP_ABS},
    {"llabs", "ii", intrinsic, OP_ABS},
    {"fabs", "ff", intrinsic, OP_FABS},
    {"floor", "ff", intrinsic, OP_FLOOR},
    {"ceil", "ff", intrinsic, OP_CEIL},
    {"trunc", "ff", intrinsic, OP_FTRUNC},
    {"round", "ff", intrinsic, OP_ROUND},
    {"copysign", "fff", intrinsic, OP_COPYSIGN},
};

static bool has_type(const Value *call, const char *letters)
{
    bool has = strlen(letters) == call->arg_count;
    for (unsigned i = 0; has && i < call->arg_count; i++) {
        const Type *type = i ? value_arg(call, i - 1)->type : call->type;
        has = type->kind == (letters[i] == 'p'   ? TYPE_PTR
                             : letters[i] == 'f' ? TYPE_FLOAT
                                                 : TYPE_INT);
    }
    return has;
}

static bool has_name(Str name, const char *plain, const Type *result)
{
    name.len -= result->kind == TYPE_FLOAT && result->width == 32 && name.len;
    return name.len && name.ptr[0] == plain[0] && str_is(name, plain);
}

/* strlen(s) == 0 needs only the first byte. */
static bool test_for_empty(const Site *site)
{
    Rewrite *rewrite = site->rewrite;
    Value *test = value_only_user(site->call);
    if (!test || test->op != OP_ICMP || !pred_is_equality(test->pred) ||
        !value_is_zero(value_arg(test, 1)) || test->block != site->call->block)
        return false;
    const Type *byte = type_int(rewrite->context, 8);
    rewrite_replace(
        rewrite, test,
        rewrite_compare(rewrite, test->pred, first_byte(site, 0, byte), number(site, byte, 0)));
    return inst_is_removable(site->call);
}

bool combine_library(Rewrite *rewrite, Value *root)
{
    const Function *callee = root->op == OP_CALL ? inst_callee(root) : NULL;
    if (callee && str_starts(callee->name, STR("llvm.")))
        return combine_masked_access(rewrite, root);
    for (size_t i = 0; callee && !callee->blocks.len && i < COUNT_OF(functions); i++) {
        if (!has_name(callee->name, functions[i].name, root->type) ||
            !has_type(root, functions[i].type))
            continue;
        const Site site = {rewrite, root, functions[i].variant};
        Value *result = functions[i].fold(&site);
        if (result)
            rewrite_replace(rewrite, root, result);
        else if (!str_is(callee->name, "strlen") || !test_for_empty(&site))
            return false;
        rewrite_see(rewrite, value_arg(root, root->arg_count - 1));
        return rewrite_commit(rewrite, "library-call", ORIGIN_SPECULATIVE);
    }
    return false;
}
