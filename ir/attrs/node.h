/* Metadata, and the operands of attributes, as trees. Nodes are interned in the Context, so equal
 * ones are one object even if two modules number them differently. The exception is a distinct
 * node, such as an alias scope, which equals only itself. */
#ifndef IR_ATTRS_NODE_H
#define IR_ATTRS_NODE_H

#include "ir/type.h"

typedef enum {
    NODE_TUPLE,
    NODE_NUMBER,
    NODE_STRING,
    NODE_TEXT, /* anything else, as it was written */
} MetaKind;

typedef struct MetaNode MetaNode;
struct MetaNode {
    MetaKind kind;
    uint32_t count, depth;
    const MetaNode *const *members; /* one that is the tuple itself is NULL */
    Wide number;
    Str text;
    uint64_t identity; /* 0, or one more than the number of a distinct tuple in its module */
};

const MetaNode *node_tuple(Context *context, const MetaNode *const *members, unsigned count,
                           uint64_t identity);
const MetaNode *node_wide(Context *context, Wide number);
const MetaNode *node_number(Context *context, uint64_t number);
const MetaNode *node_text(Context *context, MetaKind kind, Str text);

/* The member of a tuple if it is of that kind, or else NULL. `tuple` may be NULL. */
static inline const MetaNode *node_member(const MetaNode *tuple, unsigned index, MetaKind kind)
{
    const MetaNode *member = tuple && index < tuple->count ? tuple->members[index] : NULL;
    return member && member->kind == kind ? member : NULL;
}

/* The low 64 bits of a number, or else `otherwise`. `node` may be NULL. */
static inline uint64_t node_value(const MetaNode *node, uint64_t otherwise)
{
    return node && node->kind == NODE_NUMBER ? wide_word(node->number, 0) : otherwise;
}

#endif
