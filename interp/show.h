/* Values and memory in a counterexample, in the layout that Alive2's users know. */
#ifndef INTERP_SHOW_H
#define INTERP_SHOW_H

#include "interp/interp.h"

/* As in "#xff (255, -1)". A NULL type is an integer's. */
void show_bits(Buf *out, const Type *type, Wide bits);

/* A byte that memory starts with. */
typedef struct {
    Str object; /* what to call it */
    uint64_t offset;
    Byte byte;
    Str points_to; /* the name of the byte's object, if it is part of a pointer */
} ShownByte;

typedef VEC(ShownByte) ShownBytes;

/* A row for each stretch of bytes, under a heading; nothing if there are none. It sorts them. */
void show_memory(Buf *out, ShownBytes *bytes);

#endif
