#include "demos/particles/playback/loader.h"

#include "base/text.h"
#include "demos/app/console.h"

static bool is_wanted(const loader *loader, const loader_slot *slot)
{
    for (size_t i = 0; i < VIA_MIN(loader->wanted_count, LOADER_SLOTS) && slot->state != SLOT_EMPTY;
         i++) {
        if (snapshot_key_is(loader->wanted[i], slot->key))
            return !loader->stopping;
    }
    return false;
}

static loader_slot *find_slot(loader *loader, snapshot_key key)
{
    for (loader_slot *slot = loader->slots; slot < loader->slots + LOADER_SLOTS; slot++) {
        if (slot->state != SLOT_EMPTY && snapshot_key_is(slot->key, key))
            return slot;
    }
    return NULL;
}

/* Gives the most urgent snapshot that has no slot one which is not wanted. NULL if all have one. */
static loader_slot *claim_slot(loader *loader)
{
    size_t count = VIA_MIN(loader->wanted_count, LOADER_SLOTS);
    size_t missing = 0;
    while (missing < count && find_slot(loader, loader->wanted[missing]))
        missing++;

    for (size_t i = 0; i < LOADER_SLOTS && missing < count; i++) {
        loader_slot *slot = &loader->slots[i];
        if (!is_wanted(loader, slot)) {
            slot->key = loader->wanted[missing];
            slot->state = SLOT_LOADING;
            return slot;
        }
    }
    return NULL;
}

static void load(const loader *loader, loader_slot *slot)
{
    snapshot_destroy(&slot->snapshot);
    slot->status = via_reader_seek(loader->reader, slot->key.frame);
    if (slot->status == VIA_OK)
        slot->status = snapshot_read(loader->reader, slot->key.attribute, loader->content,
                                     loader->basis, &slot->snapshot);
    VIA_FORMAT(slot->message, "%s", via_error_message());
}

static void *run(void *user)
{
    loader *loader = user;
    via_mutex_lock(&loader->lock);
    while (!loader->stopping) {
        loader_slot *slot = claim_slot(loader);
        if (!slot) {
            via_condition_wait(&loader->changed, &loader->lock);
            continue;
        }

        loader->progress = 0;
        loader->abandoned = false;
        via_mutex_unlock(&loader->lock);
        load(loader, slot);
        via_mutex_lock(&loader->lock);
        slot->state = loader->abandoned ? SLOT_EMPTY : SLOT_READY;
        via_condition_broadcast(&loader->changed);
    }
    via_mutex_unlock(&loader->lock);
    return NULL;
}

via_status loader_note_progress(void *user, double share)
{
    loader *loader = user;
    if (!loader->started) {
        console_progress("loading", share);
        return VIA_OK;
    }

    via_mutex_lock(&loader->lock);
    loader->progress = share;
    for (size_t i = 0; i < LOADER_SLOTS; i++)
        loader->abandoned |=
            loader->slots[i].state == SLOT_LOADING && !is_wanted(loader, &loader->slots[i]);
    bool abandoned = loader->abandoned;
    via_mutex_unlock(&loader->lock);
    return abandoned ? VIA_FAIL(VIA_ERROR_FILE, "the frame is no longer wanted") : VIA_OK;
}

via_status loader_want(loader *loader, const snapshot_key *keys, size_t count)
{
    via_mutex_lock(&loader->lock);
    memcpy(loader->wanted, keys, count * sizeof *keys);
    loader->wanted_count = count;
    via_condition_broadcast(&loader->changed);
    via_mutex_unlock(&loader->lock);
    if (loader->started || count == 0)
        return VIA_OK;

    loader->started = true;
    if (via_thread_create(&loader->thread, run, loader))
        return VIA_OK;
    loader->started = false;
    return VIA_NO_MEMORY("the thread that loads frames");
}

via_status loader_take(loader *loader, bool wait, snapshot *snapshot, bool *taken)
{
    via_mutex_lock(&loader->lock);
    loader_slot *slot = find_slot(loader, loader->wanted[0]);
    while (wait && (!slot || slot->state != SLOT_READY)) {
        via_condition_wait(&loader->changed, &loader->lock);
        slot = find_slot(loader, loader->wanted[0]);
    }

    via_status status = VIA_OK;
    *taken = slot && slot->state == SLOT_READY;
    if (*taken && slot->status != VIA_OK) {
        *taken = false;
        status = VIA_FAIL(slot->status, "%s", slot->message);
    } else if (*taken) {
        *snapshot = slot->snapshot;
        *slot = (loader_slot){0};
        loader->wanted_count--;
        memmove(loader->wanted, loader->wanted + 1, loader->wanted_count * sizeof *loader->wanted);
    }
    via_mutex_unlock(&loader->lock);
    return status;
}

double loader_progress(loader *loader)
{
    via_mutex_lock(&loader->lock);
    double progress = loader->progress;
    via_mutex_unlock(&loader->lock);
    return progress;
}

void loader_destroy(loader *loader)
{
    via_mutex_lock(&loader->lock);
    loader->stopping = true;
    via_condition_broadcast(&loader->changed);
    via_mutex_unlock(&loader->lock);
    if (loader->started)
        via_thread_join(loader->thread);

    for (size_t i = 0; i < LOADER_SLOTS; i++)
        snapshot_destroy(&loader->slots[i].snapshot);
    via_reader_close(loader->reader);
}
