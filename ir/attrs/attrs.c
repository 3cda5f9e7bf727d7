/* See attrs.h. */
#include "ir/attrs/attrs.h"

const AttrRow attr_table[ROW_COUNT] = {
    {"", ROLE_UNMODELLED, 0, 0, 0},
#define BIT(id, spellings, places) {spellings, ROLE_HELD, places, 0, ATTR_##id},
#define ROW(id, spellings, role, places, marks) {spellings, ROLE_##role, places, marks, 0},
#include "ir/attrs/attrs.def"
#undef BIT
#undef ROW
};

const Attr *attrs_find(const Attrs *attrs, AttrKind kind)
{
    FOR_ATTRS (attr, attrs)
        if (attr->kind == kind)
            return attr;
    return NULL;
}

const Attr *attrs_find_role(const Attrs *attrs, unsigned roles)
{
    FOR_ATTRS (attr, attrs)
        if (attr_row(attr)->role & roles)
            return attr;
    return NULL;
}

const MetaNode *attrs_node(const Attrs *attrs, AttrKind kind)
{
    const Attr *attr = attrs_find(attrs, kind);
    return attr ? attr->node : NULL;
}

bool attr_is_among(const Attr *attr, AttrList list)
{
    VEC_EACH (const Attr, other, &list)
        if (attr->kind == other->kind && attr->node == other->node &&
            str_equal(attr->name, other->name) &&
            (attr->type && other->type ? type_same_shape(attr->type, other->type)
                                       : attr->type == other->type))
            return true;
    return false;
}

bool attr_lists_equal(AttrList a, AttrList b)
{
    for (uint32_t i = 0; a.len == b.len && i < a.len; i++)
        if (!attr_is_among(&a.items[i], b) || !attr_is_among(&b.items[i], a))
            return false;
    return a.len == b.len;
}

bool attrs_are_empty(const Attrs *attrs)
{
    return !attrs || !(attrs->set || attrs->nofpclass || attrs->denied || attrs->range_count ||
                       attrs->align || attrs->dereferenceable || attrs->dereferenceable_or_null ||
                       attrs->byval || attrs->unmodelled.len);
}

AttrList attr_list_with(Arena *arena, AttrList list, Attr attr)
{
    Attr *items = ARENA_ARRAY(arena, Attr, list.len + 1);
    uint32_t len = 0;
    VEC_EACH (const Attr, old, &list)
        if (attr.kind == ROW_BUNDLE || old->kind != attr.kind || !str_equal(old->name, attr.name))
            items[len++] = *old;
    items[len++] = attr;
    return (AttrList){items, len};
}

unsigned attrs_denied_by_place(const Attrs *attrs)
{
    const unsigned denied = attrs ? attrs->denied : 0, other = denied >> 2 * PLACE_OTHER;
    return denied | (unsigned)node_value(attrs_node(attrs, ROW_MEMORY), 0) |
           other << 2 * PLACE_ERRNO | other << 2 * PLACE_TARGET_0 | other << 2 * PLACE_TARGET_1;
}

unsigned attrs_captures(const Attrs *attrs)
{
    return attrs_has(attrs, ATTR_NOCAPTURE)
               ? 0
               : (unsigned)node_value(attrs_node(attrs, ROW_CAPTURES), CAPTURES_ALL);
}

/* A record has two modes, of float and of all else, in four bits each. A front end that sets only
 * the bit does not know them. */
Denormals attrs_denormals(const Attrs *attrs, IeeeFormat format)
{
    const uint64_t unknown = attrs_has(attrs, ATTR_FLUSHES_DENORMALS) ? UINT64_MAX : 0;
    const uint64_t mode =
        node_value(attrs_node(attrs, ROW_DENORMALS), unknown) >> (format == IEEE_FLOAT ? 4 : 0);
    return (Denormals){mode & 3, mode >> 2 & 3};
}
