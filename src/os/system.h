/* This process, and the processors and memory that it runs on. */
#ifndef VIA_OS_SYSTEM_H
#define VIA_OS_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* It differs in a forked child. Never 0. */
uint32_t via_process_id(void);

/* How many this thread may run on. At least 1. */
uint32_t via_processor_count(void);

uint64_t via_physical_memory_size(void);
size_t via_page_size(void);

/* `alignment` is a power of two, and at least a pointer's size. NULL if there is no memory. Only
 * via_aligned_free may free it, which also accepts NULL. */
void *via_aligned_alloc(size_t alignment, size_t size);
void via_aligned_free(void *memory);

/* As realloc, but also NULL if the size overflows. */
void *via_reallocate_array(void *array, size_t count, size_t size_each);

/* Whole pages, for a large array that grows. As with realloc, `pages` is NULL at first, may move,
 * and stays valid if NULL is returned. */
void *via_pages_grow(void *pages, size_t old_size, size_t size);
void via_pages_free(void *pages, size_t size);

#endif
