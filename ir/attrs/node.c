/* A node's key is its kind, and then its number, its text or the addresses of its members. */
#include "ir/attrs/node.h"

static const MetaNode *intern(Context *context, MetaNode wanted)
{
    Arena *arena = &context->arena;
    Buf key = {0};
    buf_char(&key, (char)wanted.kind);
    buf_bytes(&key, wanted.members, wanted.count * sizeof *wanted.members);
    buf_str(&key, wanted.text);
    if (wanted.kind == NODE_NUMBER) {
        buf_printf(&key, "i%u ", wanted.number.width);
        wide_print(&key, wanted.number, false);
    }
    MetaNode *node = wanted.identity ? NULL : map_get(&context->nodes, buf_view(&key));
    if (!node) {
        node = arena_copy(arena, &wanted, sizeof wanted);
        node->members = arena_copy(arena, wanted.members, wanted.count * sizeof *wanted.members);
        node->text = str_copy(arena, wanted.text);
        if (wanted.kind == NODE_NUMBER)
            node->number = wide_copy(arena, wanted.number);
        if (!wanted.identity)
            *map_slot(arena, &context->nodes, str_copy(arena, buf_view(&key))) = node;
    }
    buf_release(&key);
    return node;
}

const MetaNode *node_tuple(Context *context, const MetaNode *const *members, unsigned count,
                           uint64_t identity)
{
    MetaNode tuple = {NODE_TUPLE, count, .members = members, .identity = identity};
    for (unsigned i = 0; i < count; i++)
        if (members[i] && members[i]->depth >= tuple.depth)
            tuple.depth = members[i]->depth + 1;
    return intern(context, tuple);
}

const MetaNode *node_wide(Context *context, Wide number)
{
    return intern(context, (MetaNode){NODE_NUMBER, .number = number});
}

const MetaNode *node_number(Context *context, uint64_t number)
{
    return node_wide(context, (Wide){.width = 64, .word = number});
}

const MetaNode *node_text(Context *context, MetaKind kind, Str text)
{
    return intern(context, (MetaNode){kind, .text = text});
}
