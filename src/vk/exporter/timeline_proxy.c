#include "vk/exporter/timeline_proxy.h"

#include "interop/memory/host.h"
#include "os/clock.h"
#include "os/mutex.h"
#include "os/system.h"
#include "os/thread.h"

#include <stdatomic.h>

#define WAIT_SLICE_NS (VIA_NS_PER_MS / 2) /* then the thread checks for new requests */
#define EVERYTHING (UINT64_C(1) << 62)

struct via_vk_timeline_proxy {
    _Atomic uint64_t *words; /* one page, with a word for each queue's timeline */
    bool pinned;
    const via_vk_device *device;
    via_compute_side *compute;
    const VkSemaphore *timelines;
    via_thread thread;
    bool started;

    via_mutex lock; /* guards what follows */
    via_condition changed;
    uint64_t wanted[VIA_TIMELINES_OF_A_KIND];
    bool stopping;
};

typedef struct wait_set {
    uint32_t count;
    uint32_t indices[VIA_TIMELINES_OF_A_KIND];
    VkSemaphore semaphores[VIA_TIMELINES_OF_A_KIND];
    uint64_t values[VIA_TIMELINES_OF_A_KIND];
} wait_set;

/* Sleeps until some stream waits for a value that has not been copied. False means stop. */
static bool next_wait_set(via_vk_timeline_proxy *proxy, wait_set *set)
{
    set->count = 0;
    via_mutex_lock(&proxy->lock);
    while (!proxy->stopping) {
        for (uint32_t index = 0; index < VIA_TIMELINES_OF_A_KIND; index++) {
            uint64_t copied = atomic_load(&proxy->words[index]);
            if (copied >= proxy->wanted[index])
                continue;
            set->indices[set->count] = index;
            set->semaphores[set->count] =
                proxy->timelines[index * VIA_TIMELINE_KINDS + VIA_TIMELINE_QUEUE];
            set->values[set->count++] = copied + 1;
        }
        if (set->count != 0)
            break;
        via_condition_wait(&proxy->changed, &proxy->lock);
    }
    via_mutex_unlock(&proxy->lock);
    return set->count != 0;
}

/* If the device is lost, every waiting stream is released. The bridge finds the loss itself, when
 * it next reads a timeline. */
static void *run_timeline_proxy(void *argument)
{
    via_vk_timeline_proxy *proxy = argument;
    const via_vk_table *vk = proxy->device->vk;
    VkDevice device = proxy->device->info.device;

    for (wait_set set; next_wait_set(proxy, &set);) {
        VkSemaphoreWaitInfo info = {
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
            .flags = VK_SEMAPHORE_WAIT_ANY_BIT,
            .semaphoreCount = set.count,
            .pSemaphores = set.semaphores,
            .pValues = set.values,
        };
        (void)vk->vkWaitSemaphores(device, &info, WAIT_SLICE_NS);

        for (uint32_t i = 0; i < set.count; i++) {
            uint64_t value = 0;
            VkResult result = vk->vkGetSemaphoreCounterValue(device, set.semaphores[i], &value);
            atomic_store(&proxy->words[set.indices[i]], result == VK_SUCCESS ? value : EVERYTHING);
        }
    }
    return NULL;
}

via_status via_vk_timeline_proxy_create(const via_vk_device *device, via_compute_side *compute,
                                        const VkSemaphore *timelines,
                                        via_vk_timeline_proxy **created)
{
    via_vk_timeline_proxy *proxy = VIA_ALLOCATE(1, sizeof *proxy);
    if (!proxy)
        return VIA_NO_MEMORY("the timeline proxy");
    *proxy = (via_vk_timeline_proxy){.device = device, .compute = compute, .timelines = timelines};
    *created = proxy;

    size_t page = via_page_size();
    proxy->words = via_host_allocate_aligned(page, page);
    if (!proxy->words)
        return VIA_NO_MEMORY("the timeline proxy");
    for (uint32_t index = 0; index < VIA_TIMELINES_OF_A_KIND; index++)
        atomic_init(&proxy->words[index], 0);

    VIA_TRY(compute->ops->host_pin(compute, (void *)proxy->words, page));
    proxy->pinned = true;
    proxy->started = via_thread_create(&proxy->thread, run_timeline_proxy, proxy);
    return proxy->started ? VIA_OK : VIA_NO_MEMORY("the timeline proxy's thread");
}

void via_vk_timeline_proxy_destroy(via_vk_timeline_proxy *proxy)
{
    if (!proxy)
        return;

    via_mutex_lock(&proxy->lock);
    proxy->stopping = true;
    via_condition_broadcast(&proxy->changed);
    via_mutex_unlock(&proxy->lock);
    if (proxy->started)
        via_thread_join(proxy->thread);

    if (proxy->pinned)
        proxy->compute->ops->host_unpin(proxy->compute, (void *)proxy->words);
    via_host_free_aligned((void *)proxy->words);
    via_free(proxy);
}

via_status via_vk_timeline_proxy_wait(via_vk_timeline_proxy *proxy, via_stream stream,
                                      via_sync_point sync_point)
{
    uint32_t index = via_timeline_index(sync_point.timeline);
    via_mutex_lock(&proxy->lock);
    proxy->wanted[index] = VIA_MAX(proxy->wanted[index], sync_point.value);
    via_condition_broadcast(&proxy->changed);
    via_mutex_unlock(&proxy->lock);

    return proxy->compute->ops->host_wait(proxy->compute, (const void *)&proxy->words[index],
                                          sync_point.value, stream);
}
