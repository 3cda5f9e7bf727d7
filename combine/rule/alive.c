/* Alive's language. */
#include "combine/rule/set.h"

bool alive_read(RuleSet *set, const Source *source, Diag *diag)
{
    (void)set;
    return diag_at(diag, source, 0, "Alive's language cannot be read yet");
}
