/* The order in which the integer combines are tried. */
#include "combine/integer/integer.h"

#include "combine/analysis/analysis.h"

bool combine_integer(Rewrite *rewrite, Value *root)
{
    if (!type_is_int(root->type) || !facts_width(root->type) || !root->use_count)
        return false;
    const Facts *facts = analysis_facts(rewrite, root);
    if (!facts_is_constant(facts) || !analysis_has_bits(rewrite, root, facts->zeros, facts->ones))
        return false;
    const Wide bits = bits_to_wide(rewrite->arena, facts->ones, root->type->width);
    return rewrite_commit_root(rewrite, "known-constant",
                               constant_bits(rewrite->context, root->type, bits));
}
