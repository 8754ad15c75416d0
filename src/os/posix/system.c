#include "os/system.h"

#include <sched.h>
#include <stdlib.h>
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
