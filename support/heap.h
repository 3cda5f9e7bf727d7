/* A setting of the C library's allocator, which is a program's to make and not a library's. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <malloc.h>

/* Each Z3 context takes and frees some 16 MiB. Giving that back to the system every time, only to
 * fault it in again, would cost more than most queries. */
static inline void heap_keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

#endif
