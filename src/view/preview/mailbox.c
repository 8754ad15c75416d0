#include "view/preview/mailbox.h"

#include "base/common.h"
#include "view/preview/snapshot.h"
#include "view/view.h"

#include <stdlib.h>

#define SLOTS 3 /* one shown, one finished and one being written */

struct via_snapshot_ring {
    via_ring ring;
    size_t size;
    unsigned users;
    uint32_t newest_slot;        /* the producer's */
    via_content contents[SLOTS]; /* each belongs to whoever has its slot */
};

via_status via_mailbox_create(via_bridge_desc desc, via_mailbox *mailbox)
{
    desc = via_view_without_graphics(desc);
    VIA_TRY(via_bridge_create(&desc, &mailbox->bridge));
    return via_stream_create(mailbox->bridge, &mailbox->stream);
}

void via_mailbox_share(const via_mailbox *first, via_mailbox *mailbox)
{
    mailbox->bridge = first->bridge;
    mailbox->stream = first->stream;
}

static via_status unref_ring(via_mailbox *mailbox, via_snapshot_ring *snapshots)
{
    via_mutex_lock(&mailbox->lock);
    bool last = snapshots && --snapshots->users == 0;
    via_mutex_unlock(&mailbox->lock);
    if (!last)
        return VIA_OK;

    via_status status = via_ring_destroy(mailbox->bridge, snapshots->ring);
    free(snapshots);
    return status;
}

static via_status create_ring(const via_mailbox *mailbox, size_t size, via_snapshot_ring **created)
{
    via_snapshot_ring *snapshots = calloc(1, sizeof *snapshots);
    if (!snapshots)
        return VIA_NO_MEMORY("a preview's snapshots");
    snapshots->size = size;
    snapshots->users = 1;
    snapshots->newest_slot = SLOTS;

    via_buffer_desc slot =
        VIA_DESC(via_buffer_desc, .size = snapshots->size, .label = "a preview's snapshots");
    via_status status = via_ring_create(
        mailbox->bridge,
        &VIA_DESC(via_ring_desc, .buffer = &slot, .mode = VIA_RING_LATEST, .slot_count = SLOTS),
        &snapshots->ring);
    if (status == VIA_OK)
        *created = snapshots;
    else
        free(snapshots);
    return status;
}

/* A launch that fails writes nothing. If its slot held the last good snapshot, that is published
 * again. Any other slot holds an older snapshot, so it is cancelled. */
static via_status take_snapshot(via_mailbox *mailbox, via_snapshot_ring *snapshots,
                                const via_content *content)
{
    via_bridge *bridge = mailbox->bridge;
    via_stream stream = content->desc.stream;
    via_mapping mapped;
    via_ring_slot slot;
    VIA_TRY(via_ring_map(bridge, snapshots->ring, stream, &mapped, &slot));

    via_status status = via_content_write_snapshot(bridge, content, mapped.pointer);
    if (status == VIA_OK) {
        snapshots->contents[slot.index] = *content;
        snapshots->contents[slot.index].serial = mailbox->serial + 1;
        snapshots->newest_slot = slot.index;
    }
    return VIA_FIRST_FAILURE(status, slot.index == snapshots->newest_slot
                                         ? via_ring_unmap(bridge, snapshots->ring, stream)
                                         : via_ring_cancel(bridge, snapshots->ring, stream));
}

/* The old ring goes only once the new one has a snapshot. Room to spare keeps an array that grows
 * at every update from allocating at every update. */
static via_status take_larger_snapshot(via_mailbox *mailbox, size_t size,
                                       const via_content *content)
{
    via_snapshot_ring *old = mailbox->newest;
    via_snapshot_ring *snapshots = NULL;
    VIA_TRY(
        create_ring(mailbox, old ? VIA_MAX(size, old->size + old->size / 2) : size, &snapshots));
    via_status status = take_snapshot(mailbox, snapshots, content);
    if (status != VIA_OK)
        return VIA_FIRST_FAILURE(status, unref_ring(mailbox, snapshots));

    via_mutex_lock(&mailbox->lock);
    mailbox->newest = snapshots;
    via_mutex_unlock(&mailbox->lock);
    return unref_ring(mailbox, old);
}

static via_status put(via_mailbox *mailbox, const via_content *content)
{
    size_t size = via_content_snapshot_size(content);
    bool fits = mailbox->newest && mailbox->newest->size >= size;
    VIA_TRY(fits ? take_snapshot(mailbox, mailbox->newest, content)
                 : take_larger_snapshot(mailbox, size, content));
    mailbox->serial++;

    /* The caller may write host memory directly next, which no stream orders after the copy. */
    bool on_host = via_bridge_get_info(mailbox->bridge)->capabilities & VIA_CAPABILITY_HOST_MEMORY;
    return on_host ? via_stream_wait(mailbox->bridge, content->desc.stream) : VIA_OK;
}

via_status via_mailbox_put(via_mailbox *mailbox, const via_content *content)
{
    via_mutex_lock(&mailbox->producing);
    via_status status = put(mailbox, content);
    via_mutex_unlock(&mailbox->producing);
    return status;
}

static via_status release_slot(via_mailbox *mailbox)
{
    via_snapshot_ring *snapshots = mailbox->held;
    if (!snapshots)
        return VIA_OK;
    mailbox->held = NULL;
    mailbox->content.serial = 0;

    via_status status = via_unmap(mailbox->bridge, &mailbox->slot, 1, mailbox->stream);
    status = VIA_FIRST_FAILURE(status, via_ring_release(mailbox->bridge, snapshots->ring));
    return VIA_FIRST_FAILURE(status, unref_ring(mailbox, snapshots));
}

/* A slot of an older ring stays taken until the new ring has a finished snapshot. */
static via_status take_from(via_mailbox *mailbox, via_snapshot_ring *snapshots)
{
    via_ring_slot slot;
    via_mapping mapped;
    if (snapshots == mailbox->held)
        VIA_TRY(release_slot(mailbox));
    VIA_TRY(via_ring_take(mailbox->bridge, snapshots->ring, &slot));

    via_status status = release_slot(mailbox);
    if (status == VIA_OK)
        status = via_map(mailbox->bridge, &(via_access){slot.resource, VIA_READ}, 1,
                         mailbox->stream, &mapped);
    if (status != VIA_OK)
        return VIA_FIRST_FAILURE(status, via_ring_release(mailbox->bridge, snapshots->ring));

    mailbox->held = snapshots;
    mailbox->slot = slot.resource;
    mailbox->content = via_content_in_snapshot(&snapshots->contents[slot.index], mapped.pointer);
    return VIA_OK;
}

via_status via_mailbox_take(via_mailbox *mailbox)
{
    via_mutex_lock(&mailbox->lock);
    via_snapshot_ring *snapshots = mailbox->newest;
    if (snapshots)
        snapshots->users++;
    via_mutex_unlock(&mailbox->lock);

    via_status status = snapshots ? take_from(mailbox, snapshots) : VIA_OK;
    if (status == VIA_OK)
        return VIA_OK;
    return VIA_FIRST_FAILURE(status == VIA_ERROR_RING_EMPTY ? VIA_OK : status,
                             unref_ring(mailbox, snapshots));
}

void via_mailbox_empty(via_mailbox *mailbox)
{
    (void)release_slot(mailbox);
    (void)unref_ring(mailbox, mailbox->newest);
    mailbox->newest = NULL;
}

via_status via_mailbox_destroy(via_mailbox *mailbox)
{
    (void)release_slot(mailbox);
    VIA_TRY(via_bridge_destroy(mailbox->bridge));
    free(mailbox->newest);
    return VIA_OK;
}
