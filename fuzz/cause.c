#include "fuzz/cause.h"

#include <ctype.h>
#include <stdlib.h>

#include "ir/constant.h"
#include "verify/semantics/calls/library.h"

enum { MAX_NAME = 64 };

/* clang-format off */
static const char *const kinds[OP_COUNT] = {
    [OP_ADD] = "add", [OP_SUB] = "add",
    [OP_UDIV] = "div", [OP_SDIV] = "div", [OP_UREM] = "rem", [OP_SREM] = "rem",
    [OP_SHL] = "shift", [OP_LSHR] = "shift", [OP_ASHR] = "shift",
    [OP_AND] = "logic", [OP_OR] = "logic",
    [OP_ZEXT] = "ext", [OP_SEXT] = "ext",
    [OP_FSHL] = "funnel", [OP_FSHR] = "funnel",
    [OP_SMIN] = "minmax", [OP_SMAX] = "minmax", [OP_UMIN] = "minmax", [OP_UMAX] = "minmax",
    [OP_FNEG] = "farith", [OP_FADD] = "farith", [OP_FSUB] = "farith", [OP_FMUL] = "farith",
    [OP_FDIV] = "farith", [OP_FREM] = "farith",
    [OP_MINNUM] = "fminmax", [OP_MAXNUM] = "fminmax",
    [OP_MINIMUM] = "fminmax", [OP_MAXIMUM] = "fminmax",
    [OP_MINIMUMNUM] = "fminmax", [OP_MAXIMUMNUM] = "fminmax",
    [OP_MEMMOVE] = "memcpy",
};
/* clang-format on */

static bool is_dead(const Value *inst)
{
    return !inst->use_count && inst_is_removable(inst);
}

/* Empty for what only shows a value to the world. */
static Str kind_of(const Value *inst)
{
    if (inst->op == OP_CALL && library_find(inst))
        return inst_callee(inst)->name;
    if (is_dead(inst) || inst->op == OP_RET || (inst->op == OP_BR && !inst->arg_count) ||
        (inst->op == OP_CALL && inst->type->kind == TYPE_VOID))
        return STR("");
    const bool is_logical =
        inst->op == OP_SELECT && type_is_bool(inst->type) &&
        (value_is_constant(value_arg(inst, 1)) || value_is_constant(value_arg(inst, 2)));
    const Op op = is_logical ? OP_AND : inst->op;
    return kinds[op] ? str_of(kinds[op]) : op_info(op)->name;
}

/* For each value by id, a hash of how it is computed. */
static const uint64_t *hash_values(Arena *arena, const Function *function)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, function->value_count);
    for (unsigned i = 0; i < function->args.len; i++)
        hashes[function->args.items[i]->id] = hash_mix(OP_ARG, i);
    VEC_EACH (Block *const, block, &function->ordered)
        FOR_INSTS (inst, *block) {
            uint64_t operands = 0;
            for (unsigned i = 0; i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                const uint64_t hash = arg->op == OP_GLOBAL     ? hash_bytes(arg->global->name)
                                      : value_is_constant(arg) ? (uintptr_t)arg
                                                               : hashes[arg->id];
                operands += hash_mix(hash, op_has(inst->op, TRAIT_COMMUTES) ? 0 : i);
            }
            hashes[inst->id] =
                hash_mix(hash_mix(operands, (uintptr_t)inst->type), inst->op << 8 | inst->pred);
        }
    return hashes;
}

/* With what it promises, which makes no difference to its users. */
static uint64_t hash_whole(const Value *inst, const uint64_t *hashes)
{
    uint64_t hash = hash_mix(hashes[inst->id], inst->flags & (FLAG_MAKES_POISON | FLAG_FAST));
    for (unsigned i = 0; i <= inst->arg_count; i++)
        hash = hash_mix(hash, attrs_are_empty(i ? inst_arg_attrs(inst, i - 1) : inst->attrs));
    return hash;
}

typedef VEC(Str) Kinds;

static int compare_kinds(const void *a, const void *b)
{
    return strcmp(((const Str *)a)->ptr, ((const Str *)b)->ptr);
}

/* Names once each kind of what `function` computes and `other` does not, unless it is `named`. */
static Str list_kinds(Arena *arena, const Function *function, const Function *other, Map *named)
{
    const uint64_t *own = hash_values(arena, function), *others = hash_values(arena, other);
    IntMap shared = {0};
    FOR_BLOCKS (block, other)
        FOR_INSTS (inst, block)
            if (!is_dead(inst))
                *intmap_slot(arena, &shared, hash_whole(inst, others)) = inst;
    Kinds found = {0};
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            const Str kind = kind_of(inst);
            if (!kind.len || intmap_get(&shared, hash_whole(inst, own)) || map_get(named, kind))
                continue;
            *map_slot(arena, named, kind) = inst;
            VEC_PUSH(arena, &found, str_copy(arena, kind));
        }
    Str list = STR("");
    if (found.len)
        qsort(found.items, found.len, sizeof(Str), compare_kinds);
    VEC_EACH (const Str, kind, &found)
        list = str_format(arena, "%s %s", list.ptr, kind->ptr);
    return list;
}

Str cause_rule(Arena *arena, const Pair *pair)
{
    Map named = {0};
    const Str pattern = list_kinds(arena, pair->before, pair->after, &named),
              result = list_kinds(arena, pair->after, pair->before, &named);
    return str_format(arena, "%s%s%s", pattern.ptr, result.len ? " to" : "", result.ptr);
}

Str cause_file_name(Arena *arena, Str words)
{
    char *name = arena_alloc(arena, MAX_NAME + 1);
    size_t len = 0;
    for (size_t i = 0; i < words.len && len < MAX_NAME; i++) {
        if (isalnum((unsigned char)words.ptr[i]))
            name[len++] = (char)tolower((unsigned char)words.ptr[i]);
        else if (len && name[len - 1] != '-')
            name[len++] = '-';
    }
    len -= len && name[len - 1] == '-';
    bool is_whole = len;
    for (size_t i = 0; i < words.len; i++)
        is_whole &= isascii((unsigned char)words.ptr[i]);
    return is_whole ? str_copy(arena, (Str){name, len})
                    : str_format(arena, "%.*s%s%08x", (int)len, name, len ? "-" : "",
                                 (unsigned)hash_bytes(words));
}
