/* Which combines each pack runs. */
#include "combine/packs/packs.h"

bool pack_exists(const char *pack)
{
    return !strcmp(pack, "lower") || !strcmp(pack, "narrow32") || !strcmp(pack, "gpu");
}

bool combine_pack(const char *pack, Rewrite *rewrite, Value *root)
{
    (void)pack, (void)rewrite, (void)root;
    return false;
}

bool combine_dialects(Rewrite *rewrite, Value *root)
{
    (void)rewrite, (void)root;
    return false;
}
