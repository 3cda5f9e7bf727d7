/* Values as cells: the flattening of types, constants, and the attributes of values. */
#ifndef VERIFY_SEMANTICS_VALUE_H
#define VERIFY_SEMANTICS_VALUE_H

#include "verify/semantics/cell.h"

/* 0, and unsupported, if the type cannot be encoded. */
unsigned type_scalar_count(Encoder *e, const Type *type);
const Type *type_scalar_at(Encoder *e, const Type *type, unsigned index);
unsigned scalar_width(const Encoder *e, const Type *scalar);
Cells cells_new(Encoder *e, unsigned len);
Cells cells_merge(Encoder *e, Term condition, Cells a, Cells b);
Cell *cell_poison(Encoder *e, const Type *scalar);
/* Of a constant, an argument, or an instruction that has run. */
Cells value_cells(Encoder *e, const Value *value);
/* The operand, with the attributes that the call site gives it. */
Cells operand_cells(Encoder *e, const Value *inst, unsigned index);
/* Makes poison what violates the attributes, and records their UB. `attrs` may be NULL. */
Cells attrs_apply(Encoder *e, Cells cells, const Type *type, const Attrs *attrs);

/* It has no scalars. Calls that are passed it are compared by its text. */
static inline bool type_is_metadata(const Type *type)
{
    return type->kind == TYPE_OPAQUE && str_is(type->name, "metadata");
}

#endif
