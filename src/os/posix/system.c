#include "os/system.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t via_process_id(void)
{
    return (uint32_t)getpid();
}

uint32_t via_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

uint64_t via_physical_memory_size(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * via_page_size();
}

size_t via_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *via_aligned_alloc(size_t alignment, size_t size)
{
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void via_aligned_free(void *memory)
{
    free(memory);
}

void *via_reallocate_array(void *array, size_t count, size_t size_each)
{
    return reallocarray(array, count, size_each);
}

/* Mapped pages grow without a copy, and huge ones take far fewer faults. */
void *via_pages_grow(void *pages, size_t old_size, size_t size)
{
    void *grown = pages ? mremap(pages, old_size, size, MREMAP_MAYMOVE)
                        : mmap(NULL, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (grown == MAP_FAILED)
        return NULL;
    (void)madvise(grown, size, MADV_HUGEPAGE);
    return grown;
}

void via_pages_free(void *pages, size_t size)
{
    if (pages)
        (void)munmap(pages, size);
}
