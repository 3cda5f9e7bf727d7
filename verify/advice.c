/* What to say of a pair that stayed open. */
#include "verify/attempt.h"

Outcome attempt_give_up(Attempt *a, SmtAnswer answer)
{
    return (Outcome){VERDICT_UNKNOWN, .reason = str_copy(a->arena, str_of(answer.reason))};
}
