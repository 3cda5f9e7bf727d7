/* What a counterexample shows, in the order in which it is looked for. */
#ifndef VERIFY_REFINE_FAULT_H
#define VERIFY_REFINE_FAULT_H

typedef enum {
    FAULT_NONE,
    FAULT_UB,     /* only `after` has UB */
    FAULT_DOMAIN, /* only one of them returns */
    FAULT_POISON,
    FAULT_UNDEF,
    FAULT_VALUE,
    FAULT_MEMORY,
} Fault;

static inline const char *fault_name(Fault fault)
{
    static const char *const names[] = {"", "ub", "domain", "poison", "undef", "value", "memory"};
    return names[fault];
}

#endif
