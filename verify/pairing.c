/* These checks establish what ir/pair.h promises of every pair. */
#include "verify/pairing.h"

Function *pairing_find(const Module *module, Str name)
{
    const Global *global = module_find_global(module, name);
    return global && global->function && global->function->blocks.len ? global->function : NULL;
}

/* llc adds its target's layout to MIR that has none. Without one, only the byte order and the size
 * of a plain pointer were assumed. */
static bool layouts_agree(const Module *before, const Module *after)
{
    const Type *pointer = type_ptr(after->context, 0);
    if (before->dialect && before->dialect->is_machine && !before->layout.text.len)
        return !after->layout.big_endian && layout_index_bits(&after->layout, pointer) == 64 &&
               layout_pointer_bits(&after->layout, pointer) == 64;
    return layout_same(&before->layout, &after->layout);
}

bool pairing_check_modules(const Module *before, const Module *after, Diag *diag)
{
    const char *difference = before->dialect != after->dialect ? "language"
                             : !layouts_agree(before, after)   ? "data layout"
                                                               : NULL;
    return !difference || diag_about(diag, after->source.name, "its %s is not that of %s",
                                     difference, before->source.name);
}

static bool same_signature(const Function *a, const Function *b)
{
    if (a->args.len != b->args.len || a->variadic != b->variadic ||
        !type_same_shape(a->result, b->result))
        return false;
    for (uint32_t i = 0; i < a->args.len; i++)
        if (!type_same_shape(a->args.items[i]->type, b->args.items[i]->type))
            return false;
    return true;
}

bool pairing_make(Function *before, Function *after, Pair *pair, const char **unsupported,
                  Diag *diag)
{
    const Module *module = before->module;
    *pair = (Pair){before->name, before, after,
                   .undef = module->undef == UNDEF_NEVER ? UNDEF_NEVER : UNDEF_WHOLE};
    *unsupported =
        module->dialect->match_signatures ? module->dialect->match_signatures(before, after) : NULL;
    return *unsupported || same_signature(before, after) ||
           diag_at(diag, &after->module->source, after->offset,
                   "the signature of @%.*s differs from that of its source, @%.*s",
                   STR_ARG(after->name), STR_ARG(before->name));
}
