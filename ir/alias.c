/* Follows the LangRef. For !tbaa, an offset in a type has as its parent the offset in the field
 * that holds it, and two places may alias if one is an ancestor of the other or their roots differ.
 */
#include "ir/alias.h"

typedef struct {
    const MetaNode *type; /* NULL if it is malformed */
    uint64_t offset;
} TypedPlace;

/* A tag is (base type, access type, offset), or in the oldest form a scalar type itself. */
static TypedPlace place_of(const MetaNode *tag)
{
    if (node_member(tag, 0, NODE_STRING))
        return (TypedPlace){tag, 0};
    const MetaNode *offset = node_member(tag, 2, NODE_NUMBER);
    return (TypedPlace){offset ? node_member(tag, 0, NODE_TUPLE) : NULL, node_value(offset, 0)};
}

/* A type is its name and then pairs of a field and its offset. False at a root. */
static bool ascend(TypedPlace *place)
{
    const MetaNode *type = place->type;
    const uint64_t offset = place->offset;
    if (!type || (!node_member(type, 0, NODE_TUPLE) && !node_member(type, 1, NODE_TUPLE)))
        return false;
    place->type = NULL;
    for (unsigned i = 1; i < type->count && node_member(type, 0, NODE_STRING); i += 2) {
        const uint64_t start = node_value(node_member(type, i + 1, NODE_NUMBER), 0);
        if (start <= offset)
            *place = (TypedPlace){node_member(type, i, NODE_TUPLE), offset - start};
    }
    return true;
}

static const MetaNode *root_of(TypedPlace place)
{
    while (ascend(&place))
        continue;
    return place.offset ? NULL : place.type;
}

static bool descends(TypedPlace place, TypedPlace ancestor)
{
    do
        if (place.type == ancestor.type && place.offset == ancestor.offset)
            return true;
    while (ascend(&place));
    return false;
}

bool tbaa_apart(const MetaNode *a, const MetaNode *b)
{
    const TypedPlace x = place_of(a), y = place_of(b);
    return a != b && root_of(x) && root_of(x) == root_of(y) && !descends(x, y) && !descends(y, x);
}

/* A further member says that the memory is constant. */
bool tbaa_is_plain(const MetaNode *tag)
{
    const unsigned further = node_member(tag, 0, NODE_STRING) ? 2 : 3;
    return !tag || (root_of(place_of(tag)) &&
                    (tag->count <= further ||
                     (tag->count == further + 1 && !node_value(tag->members[further], 1))));
}

bool tbaa_implies(const MetaNode *special, const MetaNode *general)
{
    return !general || special == general ||
           (tbaa_is_plain(general) && descends(place_of(special), place_of(general)));
}

/* ---- Scopes */

bool scopes_are_plain(const MetaNode *list)
{
    for (unsigned i = 0; list && i < list->count; i++)
        if (!scope_domain(list->members[i]))
            return false;
    return !list || list->kind == NODE_TUPLE;
}

bool scopes_hold(const MetaNode *list, const MetaNode *scope)
{
    for (unsigned i = 0; list && i < list->count; i++)
        if (list->members[i] == scope)
            return true;
    return false;
}

/* In some domain, all of its scopes must be among the others. */
bool scopes_apart(const MetaNode *scopes, const MetaNode *others)
{
    for (unsigned i = 0; scopes && others && i < scopes->count; i++) {
        const MetaNode *domain = scope_domain(scopes->members[i]);
        bool all = domain && scopes_hold(others, scopes->members[i]);
        for (unsigned k = 0; all && k < scopes->count; k++)
            all = scope_domain(scopes->members[k]) != domain ||
                  scopes_hold(others, scopes->members[k]);
        if (all)
            return true;
    }
    return false;
}

const MetaNode *scope_declared(const Value *inst)
{
    const MetaNode *list = attrs_node(inst->attrs, ROW_DECLARED_SCOPE);
    return list && list->count == 1 ? list->members[0] : NULL;
}

bool scopes_in_use(Arena *arena, const Function *function, IntMap *scopes)
{
    IntMap seen[2] = {0}; /* lists and scopes, of each of the two kinds */
    bool are_plain = true;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            FOR_ATTRS (attr, inst->attrs) {
                const bool is_own = attr->kind == ROW_SCOPES;
                if ((!is_own && attr->kind != ROW_APART_FROM) ||
                    ptrmap_get(&seen[is_own], attr->node))
                    continue;
                ptrmap_put(arena, &seen[is_own], attr->node, inst);
                are_plain &= scopes_are_plain(attr->node);
                for (unsigned i = 0; are_plain && i < attr->node->count; i++) {
                    const MetaNode *scope = attr->node->members[i];
                    ptrmap_put(arena, &seen[is_own], scope, inst);
                    if (ptrmap_get(&seen[!is_own], scope))
                        ptrmap_put(arena, scopes, scope, inst);
                }
            }
    return are_plain;
}

bool scopes_mark_unused(Function *function)
{
    Arena arena = {0};
    IntMap used = {0};
    VEC(Value *) declarations = {0};
    bool marked = false;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_SCOPE_DECL && !inst->flags && scope_declared(inst))
                VEC_PUSH(&arena, &declarations, inst);
    if (declarations.len && scopes_in_use(&arena, function, &used))
        VEC_EACH (Value *, inst, &declarations)
            if (!ptrmap_get(&used, scope_declared(*inst))) {
                (*inst)->flags = FLAG_UNUSED;
                marked = true;
            }
    arena_release(&arena);
    return marked;
}
