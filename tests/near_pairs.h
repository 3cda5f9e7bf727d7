/* A short random program and the same with a statement changed, dropped or moved, so that many
 * pairs hold by a narrow margin. */
#ifndef TESTS_NEAR_PAIRS_H
#define TESTS_NEAR_PAIRS_H

#include "ir/pair.h"

enum { MAX_STATEMENTS = 6 };

/* In a form, $r is the result, $t a temporary, $n its number, $v some value and $p some
 * pointer. */
typedef struct {
    const char *type, *parameters, *prelude, *declarations;
    const char *const *forms, *const *values, *const *pointers;
    unsigned form_count, value_count, pointer_count;
    const char *attributes; /* of the two functions; may be NULL */
} Language;

#define LIST(name, array) .name##s = (array), .name##_count = COUNT_OF(array)

/* With from 2 to `most` statements. */
Pair near_pair(Context *context, Random *random, const Language *l, unsigned most);

#endif
