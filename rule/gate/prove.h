/* Proving one form, or a variant of it, at each of its instances. */
#ifndef RULE_GATE_PROVE_H
#define RULE_GATE_PROVE_H

#include "rule/gate/gate.h"
#include "rule/instance.h"

/* The types that some instances had, among those that the gate chooses. */
typedef struct {
    Bits widths;      /* bit 0 for width 1 */
    unsigned formats; /* a bit for each IeeeFormat */
    bool pointers;
    bool is_sample; /* of the combinations of those widths */
} TypeSet;

void type_set_add(TypeSet *set, const Binding *binding);
/* The width of the widest of those types. */
unsigned typing_width(const Binding *binding);
Str type_set_text(Arena *arena, const TypeSet *set);

typedef struct {
    Arena *arena; /* of the result */
    Module *module;
    const GateOptions *options;
    Goal variant; /* only what makes it one is set */
    bool is_variant;
    unsigned only_width;  /* unless 0, typings of any other typing_width are passed over */
    unsigned least_width; /* and so are those in which the gate chooses a narrower integer */
    GateResult result;
    TypeSet proved;
    bool can_fire;
    bool applies; /* some instance was not ruled out by its types, predicates and flags */
} Proof;

/* Adds to what the proof holds of earlier forms. Stops at a refutation, and after an instance that
 * is undecided tries no wider one. */
void prove_form(Proof *proof, const Form *form);

#endif
