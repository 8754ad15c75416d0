/* Reads snapshots on a thread of its own, ahead of their being shown. */
#ifndef DEMOS_PARTICLES_PLAYBACK_LOADER_H
#define DEMOS_PARTICLES_PLAYBACK_LOADER_H

#include "base/common.h"
#include "demos/particles/playback/snapshot.h"
#include "os/mutex.h"
#include "os/thread.h"

#define LOADER_SLOTS 2

typedef struct loader_slot {
    enum {
        SLOT_EMPTY,
        SLOT_LOADING,
        SLOT_READY
    } state;
    snapshot_key key;
    snapshot snapshot;
    via_status status;
    char message[VIA_MESSAGE_SIZE];
} loader_slot;

/* It starts as zeros and its first three fields, and must not move. From the first loader_want on,
 * the reader is the thread's. */
typedef struct loader {
    via_reader *reader; /* its progress callback must be loader_note_progress */
    snapshot_content content;
    cloud_basis basis;

    bool started;
    via_thread thread;
    via_mutex lock; /* guards the rest, except the snapshot of a slot that is loading */
    via_condition changed;
    bool stopping;
    bool abandoned; /* the read under way has been told to end */
    snapshot_key wanted[LOADER_SLOTS];
    size_t wanted_count;
    loader_slot slots[LOADER_SLOTS];
    double progress;
} loader;

/* Names up to LOADER_SLOTS snapshots to have ready, the most urgent first. Others are dropped. */
via_status loader_want(loader *loader, const snapshot_key *keys, size_t count);

/* Takes the most urgent snapshot if it is ready, or with `wait` once it is. A failure is that of
 * reading it. */
via_status loader_take(loader *loader, bool wait, snapshot *snapshot, bool *taken);

/* Of the snapshot that is being read: from 0 to 1, or negative if that is not known. */
double loader_progress(loader *loader);

/* For via_reader_desc, with the loader as `user`. It ends a read that is no longer wanted. */
via_status loader_note_progress(void *user, double share);

/* Also closes the reader. */
void loader_destroy(loader *loader);

#endif
