#include "vk/sync/timeline_proxy.h"

#include "os/clock.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

#define WAIT_SLICE_NS (VIA_NS_PER_MS / 2) /* after which it looks for new requests */
#define EVERYTHING (UINT64_C(1) << 62)

struct via_vk_courier {
    _Atomic uint64_t *words; /* one page */
    bool pinned;
    const via_vk_device *device;
    via_compute_side *compute;
    const VkSemaphore *timelines;
    pthread_t thread;
    bool started;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    uint64_t wanted[VIA_TIMELINES];
    bool stopping;
};

typedef struct round {
    uint32_t count;
    uint32_t timelines[VIA_TIMELINES];
    VkSemaphore semaphores[VIA_TIMELINES];
    uint64_t values[VIA_TIMELINES];
} round;

/* Sleeps until some stream waits for a value that has not been copied. False means stop. */
static bool next_round(via_vk_courier *courier, round *round)
{
    round->count = 0;
    pthread_mutex_lock(&courier->lock);
    while (!courier->stopping) {
        for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++) {
            uint64_t copied = atomic_load(&courier->words[timeline]);
            if (copied >= courier->wanted[timeline])
                continue;
            round->timelines[round->count] = timeline;
            round->semaphores[round->count] = courier->timelines[timeline];
            round->values[round->count++] = copied + 1;
        }
        if (round->count != 0)
            break;
        pthread_cond_wait(&courier->changed, &courier->lock);
    }
    pthread_mutex_unlock(&courier->lock);
    return round->count != 0;
}

/* A dead device releases every stream. The bridge learns of it from its own next look. */
static void *run_courier(void *argument)
{
    via_vk_courier *courier = argument;
    const via_vk_table *vk = courier->device->vk;
    VkDevice device = courier->device->info.device;

    for (round round; next_round(courier, &round);) {
        VkSemaphoreWaitInfo info = {
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
            .flags = VK_SEMAPHORE_WAIT_ANY_BIT,
            .semaphoreCount = round.count,
            .pSemaphores = round.semaphores,
            .pValues = round.values,
        };
        (void)vk->vkWaitSemaphores(device, &info, WAIT_SLICE_NS);

        for (uint32_t i = 0; i < round.count; i++) {
            uint64_t value = 0;
            VkResult result = vk->vkGetSemaphoreCounterValue(device, round.semaphores[i], &value);
            atomic_store(&courier->words[round.timelines[i]],
                         result == VK_SUCCESS ? value : EVERYTHING);
        }
    }
    return NULL;
}

via_status via_vk_courier_create(const via_vk_device *device, via_compute_side *compute,
                                 const VkSemaphore *timelines, via_vk_courier **created)
{
    via_vk_courier *courier = malloc(sizeof *courier);
    if (!courier)
        return VIA_NO_MEMORY("the courier");
    *courier = (via_vk_courier){.device = device, .compute = compute, .timelines = timelines};
    pthread_mutex_init(&courier->lock, NULL);
    pthread_cond_init(&courier->changed, NULL);
    *created = courier;

    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    courier->words = aligned_alloc(page, page);
    if (!courier->words)
        return VIA_NO_MEMORY("the courier");
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        atomic_init(&courier->words[timeline], 0);

    VIA_TRY(compute->ops->host_pin(compute, (void *)courier->words, page));
    courier->pinned = true;
    courier->started = via_thread_start(&courier->thread, run_courier, courier);
    return courier->started ? VIA_OK : VIA_NO_MEMORY("the courier's thread");
}

void via_vk_courier_destroy(via_vk_courier *courier)
{
    if (!courier)
        return;

    pthread_mutex_lock(&courier->lock);
    courier->stopping = true;
    pthread_cond_signal(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
    if (courier->started)
        pthread_join(courier->thread, NULL);

    if (courier->pinned)
        courier->compute->ops->host_unpin(courier->compute, (void *)courier->words);
    pthread_cond_destroy(&courier->changed);
    pthread_mutex_destroy(&courier->lock);
    free((void *)courier->words);
    free(courier);
}

via_status via_vk_courier_wait(via_vk_courier *courier, via_stream stream, via_mark mark)
{
    pthread_mutex_lock(&courier->lock);
    courier->wanted[mark.timeline] = VIA_MAX(courier->wanted[mark.timeline], mark.value);
    pthread_cond_signal(&courier->changed);
    pthread_mutex_unlock(&courier->lock);

    return courier->compute->ops->host_wait(
        courier->compute, (const void *)&courier->words[mark.timeline], mark.value, stream);
}
