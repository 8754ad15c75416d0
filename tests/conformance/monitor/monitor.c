#include "tests/conformance/monitor/monitor.h"

#include "base/common.h"
#include "tests/conformance/monitor/imports.h"
#include "tests/conformance/monitor/interposers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)

static _Atomic int64_t held[HELD_KINDS];
static _Atomic uint64_t calls;
static _Atomic uint64_t allocations;
static _Atomic uint64_t frees;
static atomic_uint bad_closes;
static _Atomic provider lost_provider;
static _Atomic uint64_t first_lost_call;

static _Thread_local struct {
    site_list *sites;
    site target;
    uint32_t step;
    bool reached;
} watch;

static _Thread_local struct {
    void (*run)(void *argument);
    void *argument;
} inside_memory_calls;

static void list_site(site_list *sites, site found)
{
    for (const site *known = sites->items; known < sites->items + sites->count; known++)
        found.repeat +=
            known->caller == found.caller && known->call == found.call && known->step == found.step;
    if (found.repeat < 2 && sites->count < MONITOR_MOST_SITES)
        sites->items[sites->count++] = found;
}

bool monitor_note_call(const void *caller, const char *call, bool polls)
{
    calls += !polls;
    if (watch.sites)
        list_site(watch.sites, (site){caller, call, watch.step, 0});

    site *target = &watch.target;
    if (watch.reached || target->caller != caller || target->call != call ||
        target->step != watch.step)
        return false;
    watch.reached = target->repeat-- == 0;
    return watch.reached;
}

bool monitor_is_lost(provider asked)
{
    return lost_provider == asked && calls >= first_lost_call;
}

void monitor_note_held(held_kind kind, int64_t change)
{
    held[kind] += change;
    if (change == 0 || (kind != HELD_VULKAN_MEMORY && kind != HELD_CUDA_MEMORY))
        return;

    allocations += change > 0;
    frees += change < 0;
    if (inside_memory_calls.run)
        inside_memory_calls.run(inside_memory_calls.argument);
}

uint64_t monitor_allocations(void)
{
    return allocations;
}

uint64_t monitor_frees(void)
{
    return frees;
}

void monitor_inside_memory_calls(void (*run)(void *argument), void *argument)
{
    inside_memory_calls.run = run;
    inside_memory_calls.argument = argument;
}

static void *note_allocation(void *memory)
{
    held[HELD_HOST_MEMORY] += memory != NULL;
    return memory;
}

static void *own_malloc(size_t size)
{
    return monitor_note_call(CALLER, "malloc", false) ? NULL : note_allocation(malloc(size));
}

static void *own_calloc(size_t count, size_t size)
{
    return monitor_note_call(CALLER, "calloc", false) ? NULL : note_allocation(calloc(count, size));
}

static void *own_aligned_alloc(size_t alignment, size_t size)
{
    return monitor_note_call(CALLER, "aligned_alloc", false)
               ? NULL
               : note_allocation(aligned_alloc(alignment, size));
}

static int own_posix_memalign(void **memory, size_t alignment, size_t size)
{
    int result = monitor_note_call(CALLER, "posix_memalign", false)
                     ? ENOMEM
                     : posix_memalign(memory, alignment, size);
    held[HELD_HOST_MEMORY] += result == 0;
    return result;
}

static void *own_realloc(void *memory, size_t size)
{
    if (monitor_note_call(CALLER, "realloc", false))
        return NULL;
    return memory ? realloc(memory, size) : note_allocation(malloc(size));
}

static void own_free(void *memory)
{
    held[HELD_HOST_MEMORY] -= memory != NULL;
    if (held[HELD_HOST_MEMORY] == 0 && calls >= first_lost_call)
        lost_provider = PROVIDER_NONE;
    free(memory);
}

static int own_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*start)(void *), void *argument)
{
    return monitor_note_call(CALLER, "pthread_create", false)
               ? EAGAIN
               : pthread_create(thread, attributes, start, argument);
}

static int own_close(int file)
{
    int result = close(file);
    bad_closes += result != 0 && errno == EBADF;
    return result;
}

static void *own_dlsym(void *library, const char *name)
{
    return interposer_for(name, dlsym(library, name));
}

via_status monitor_install(void)
{
    (void)imports_redirect("malloc", (any_function)own_malloc);
    (void)imports_redirect("aligned_alloc", (any_function)own_aligned_alloc);
    (void)imports_redirect("posix_memalign", (any_function)own_posix_memalign);
    (void)imports_redirect("realloc", (any_function)own_realloc);
    (void)imports_redirect("pthread_create", (any_function)own_pthread_create);
    (void)imports_redirect("close", (any_function)own_close);
    if (imports_redirect("calloc", (any_function)own_calloc) &&
        imports_redirect("free", (any_function)own_free) &&
        imports_redirect("dlsym", (any_function)own_dlsym))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DRIVER, "libviaduct's calls cannot be watched in this process");
}

holdings monitor_holdings(void)
{
    holdings now = {0};
    for (size_t kind = 0; kind < HELD_KINDS; kind++)
        now.counts[kind] = held[kind];

    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        now.counts[HELD_FILES]++;
    if (folder)
        (void)closedir(folder);
    return now;
}

via_status monitor_compare(holdings before)
{
    static const char *const names[HELD_KINDS] = {"",
                                                  "blocks of host memory",
                                                  "Vulkan objects",
                                                  "Vulkan allocations",
                                                  "OpenGL objects",
                                                  "CUDA objects",
                                                  "CUDA allocations",
                                                  "open files"};
    if (bad_closes != 0)
        return VIA_FAIL(VIA_ERROR_DRIVER, "the library closed a file that was not open");

    holdings now = monitor_holdings();
    for (size_t kind = HELD_HOST_MEMORY; kind < HELD_KINDS; kind++) {
        if (before.counts[kind] >= 0 && now.counts[kind] != before.counts[kind])
            return VIA_FAIL(VIA_ERROR_DRIVER, "the count of %s went from %" PRId64 " to %" PRId64,
                            names[kind], before.counts[kind], now.counts[kind]);
    }
    return VIA_OK;
}

uint64_t monitor_calls(void)
{
    return calls;
}

void monitor_list_sites(site_list *found)
{
    (void)monitor_reset();
    found->count = 0;
    watch.sites = found;
}

void monitor_fail_at(site site)
{
    (void)monitor_reset();
    watch.target = site;
}

void monitor_step(void)
{
    watch.step++;
}

bool monitor_reset(void)
{
    bool reached = watch.reached;
    memset(&watch, 0, sizeof watch);
    return reached;
}

void monitor_lose(provider lost, uint64_t later_calls)
{
    first_lost_call = calls + later_calls;
    lost_provider = lost;
}
