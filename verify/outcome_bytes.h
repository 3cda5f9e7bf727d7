/* Outcomes as bytes, for the proof cache and for the way from a worker to its parent. */
#ifndef VERIFY_OUTCOME_BYTES_H
#define VERIFY_OUTCOME_BYTES_H

#include "support/pack.h"
#include "verify/verify.h"

static inline void outcome_pack(Buf *out, const Outcome *outcome)
{
    pack_number(out, outcome->verdict);
    pack_number(out, outcome->fault);
    pack_number(out, outcome->always_ub);
    pack_str(out, outcome->rung);
    pack_str(out, outcome->reason);
    pack_str(out, outcome->example);
}

/* The outcome's text points into the bytes. */
static inline Outcome outcome_unpack(Str *bytes)
{
    Outcome outcome = {.verdict = (Verdict)unpack_number(bytes)};
    outcome.fault = (Fault)unpack_number(bytes);
    outcome.always_ub = unpack_number(bytes);
    outcome.rung = unpack_str(bytes);
    outcome.reason = unpack_str(bytes);
    outcome.example = unpack_str(bytes);
    return outcome;
}

#endif
