#include "interop/memory/host.h"

#include "base/common.h"
#include "base/descriptor.h"
#include "os/system.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

static via_allocator allocator;
static atomic_size_t allocations;

via_status via_set_allocator(const via_allocator *theirs)
{
    via_allocator ours;
    VIA_TRY(VIA_READ_DESC(via_allocator, &ours, theirs));
    if (!ours.allocate != !ours.release)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "an allocator needs both `allocate` and `release`");
    if (allocations != 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the allocator cannot change while a bridge or a via_machine exists; set "
                        "it before creating any");
    allocator = ours;
    return VIA_OK;
}

bool via_host_has_allocator(void)
{
    return allocator.allocate != NULL;
}

static void *ask(size_t size, size_t alignment)
{
    return allocator.allocate(allocator.user, VIA_MAX(size, 1), alignment);
}

void *via_host_ask_allocator(size_t count, size_t size_each)
{
    bool fits = size_each == 0 || count <= SIZE_MAX / size_each;
    void *memory = fits ? ask(count * size_each, alignof(max_align_t)) : NULL;
    return memory ? memset(memory, 0, count * size_each) : NULL;
}

void *via_host_count(void *memory)
{
    if (memory)
        allocations++;
    return memory;
}

static void release(void *memory, void (*by_default)(void *))
{
    if (!memory)
        return;
    if (allocator.release)
        allocator.release(allocator.user, memory);
    else
        by_default(memory);
    allocations--;
}

/* Not `free` itself, whose address would bypass a tool that redirects our calls. */
static void free_by_default(void *memory)
{
    free(memory);
}

void via_free(void *memory)
{
    release(memory, free_by_default);
}

void *via_host_allocate_aligned(size_t alignment, size_t size)
{
    return via_host_count(allocator.allocate ? ask(size, alignment)
                                             : via_aligned_alloc(alignment, size));
}

void via_host_free_aligned(void *memory)
{
    release(memory, via_aligned_free);
}
