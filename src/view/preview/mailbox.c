#include "view/preview/mailbox.h"

#include "base/common.h"
#include "kernels/common/dispatch.h"

#include <stdlib.h>

#define SLOTS 3 /* one shown, one finished and one being written */

struct via_tray {
    via_ring ring;
    size_t size;
    unsigned users;
    uint32_t newest_slot;        /* the producer's */
    via_content contents[SLOTS]; /* each belongs to whoever has its slot */
};

via_status via_inbox_create(via_bridge_desc desc, via_inbox *inbox)
{
    pthread_mutex_init(&inbox->producing, NULL);
    pthread_mutex_init(&inbox->lock, NULL);
    desc.api = VIA_API_NONE;
    desc.transport = VIA_TRANSPORT_NONE;
    desc.semaphores = VIA_SEMAPHORES_DEFAULT;
    VIA_TRY(via_bridge_create(&desc, &inbox->bridge));
    return via_stream_create(inbox->bridge, &inbox->stream);
}

static via_status drop_tray(via_inbox *inbox, via_tray *tray)
{
    pthread_mutex_lock(&inbox->lock);
    bool last = tray && --tray->users == 0;
    pthread_mutex_unlock(&inbox->lock);
    if (!last)
        return VIA_OK;

    via_status status = via_ring_destroy(inbox->bridge, tray->ring);
    free(tray);
    return status;
}

static via_status create_tray(const via_inbox *inbox, size_t size, via_tray **created)
{
    via_tray *tray = calloc(1, sizeof *tray);
    if (!tray)
        return VIA_NO_MEMORY("a preview's snapshots");
    tray->size = size;
    tray->users = 1;
    tray->newest_slot = SLOTS;

    via_buffer_desc slot =
        VIA_DESC(via_buffer_desc, .size = tray->size, .label = "a preview's snapshots");
    via_status status = via_ring_create(
        inbox->bridge,
        &VIA_DESC(via_ring_desc, .buffer = &slot, .mode = VIA_RING_LATEST, .slot_count = SLOTS),
        &tray->ring);
    if (status == VIA_OK)
        *created = tray;
    else
        free(tray);
    return status;
}

/* A launch that fails writes nothing. So if the slot held the last good snapshot, it still does,
 * and is published again. Any other slot holds an older one. */
static via_status take_snapshot(via_inbox *inbox, via_tray *tray, const via_content *content)
{
    via_bridge *bridge = inbox->bridge;
    via_stream stream = content->desc.stream;
    via_mapping mapped;
    via_ring_slot slot;
    VIA_TRY(via_ring_map(bridge, tray->ring, stream, &mapped, &slot));

    via_pack_job job = via_content_snapshot_job(content, mapped.pointer);
    via_status status = VIA_DISPATCH(via_pack, bridge, &job, stream);
    if (status == VIA_OK) {
        tray->contents[slot.index] = *content;
        tray->contents[slot.index].serial = inbox->serial + 1;
        tray->newest_slot = slot.index;
    }
    return via_first_failure(status, slot.index == tray->newest_slot
                                         ? via_ring_unmap(bridge, tray->ring, stream)
                                         : via_ring_cancel(bridge, tray->ring, stream));
}

/* The old ring goes only once the new one has a snapshot. Room to spare keeps an array that grows
 * at every update from allocating at every update. */
static via_status take_larger_snapshot(via_inbox *inbox, size_t size, const via_content *content)
{
    via_tray *old = inbox->newest;
    via_tray *tray = NULL;
    VIA_TRY(create_tray(inbox, old ? VIA_MAX(size, old->size + old->size / 2) : size, &tray));
    via_status status = take_snapshot(inbox, tray, content);
    if (status != VIA_OK)
        return via_first_failure(status, drop_tray(inbox, tray));

    pthread_mutex_lock(&inbox->lock);
    inbox->newest = tray;
    pthread_mutex_unlock(&inbox->lock);
    return drop_tray(inbox, old);
}

static via_status put(via_inbox *inbox, const via_content *content)
{
    size_t size = via_content_snapshot_size(content);
    bool fits = inbox->newest && inbox->newest->size >= size;
    VIA_TRY(fits ? take_snapshot(inbox, inbox->newest, content)
                 : take_larger_snapshot(inbox, size, content));
    inbox->serial++;

    /* On the CPU side, the caller's next step is not on a stream. */
    bool cpu = via_bridge_get_info(inbox->bridge)->compute == VIA_COMPUTE_CPU;
    return cpu ? via_stream_wait(inbox->bridge, content->desc.stream) : VIA_OK;
}

via_status via_inbox_put(via_inbox *inbox, const via_content *content)
{
    pthread_mutex_lock(&inbox->producing);
    via_status status = put(inbox, content);
    pthread_mutex_unlock(&inbox->producing);
    return status;
}

static via_status give_back(via_inbox *inbox)
{
    via_tray *tray = inbox->held;
    if (!tray)
        return VIA_OK;
    inbox->held = NULL;
    inbox->content.serial = 0;

    via_status status = via_unmap(inbox->bridge, &inbox->slot, 1, inbox->stream);
    status = via_first_failure(status, via_ring_release(inbox->bridge, tray->ring));
    return via_first_failure(status, drop_tray(inbox, tray));
}

/* The slot of an older tray stays until the new tray has a finished frame. */
static via_status take_from(via_inbox *inbox, via_tray *tray)
{
    via_ring_slot slot;
    via_mapping mapped;
    if (tray == inbox->held)
        VIA_TRY(give_back(inbox));
    VIA_TRY(via_ring_take(inbox->bridge, tray->ring, &slot));

    via_status status = give_back(inbox);
    if (status == VIA_OK)
        status = via_map(inbox->bridge, &(via_access){slot.resource, VIA_READ}, 1, inbox->stream,
                         &mapped);
    if (status != VIA_OK)
        return via_first_failure(status, via_ring_release(inbox->bridge, tray->ring));

    inbox->held = tray;
    inbox->slot = slot.resource;
    inbox->content = via_content_in_snapshot(&tray->contents[slot.index], mapped.pointer);
    return VIA_OK;
}

via_status via_inbox_take(via_inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    via_tray *tray = inbox->newest;
    if (tray)
        tray->users++;
    pthread_mutex_unlock(&inbox->lock);

    via_status status = tray ? take_from(inbox, tray) : VIA_OK;
    if (status == VIA_OK)
        return VIA_OK;
    return via_first_failure(status == VIA_ERROR_RING_EMPTY ? VIA_OK : status,
                             drop_tray(inbox, tray));
}

via_status via_inbox_destroy(via_inbox *inbox)
{
    (void)give_back(inbox);
    VIA_TRY(via_bridge_destroy(inbox->bridge));
    free(inbox->newest);
    pthread_mutex_destroy(&inbox->producing);
    pthread_mutex_destroy(&inbox->lock);
    return VIA_OK;
}
