/* Settings of the C library's allocator, which are a program's to make and not a library's. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Each Z3 context takes and frees some 16 MiB. Giving that back to the system every time, only to
 * fault it in again, would cost more than most queries. */
static inline void heap_keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

/* Has what is allocated next come from huge pages, and stay there when freed. Faults on small pages
 * would take a tenth of a short run. Returns the padding before the first, to be freed at exit. */
static inline void *heap_use_huge_pages(void)
{
    enum { HUGE_PAGE = 2 << 20, ADVISED = 64 * HUGE_PAGE };
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    char *block = malloc(HUGE_PAGE + ADVISED);
    if (!block)
        return NULL;
    const size_t padding = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    madvise(block + padding, ADVISED, MADV_HUGEPAGE);
    return realloc(block, padding);
}

#endif
