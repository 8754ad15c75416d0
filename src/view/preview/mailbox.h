/* Carries snapshots from a preview's producers to its thread, through a latest-wins ring. The ring
 * is on a bridge of its own, with no graphics, so a producer shares no lock with the window. */
#ifndef VIA_VIEW_PREVIEW_MAILBOX_H
#define VIA_VIEW_PREVIEW_MAILBOX_H

#include "view/preview/content.h"

#include <pthread.h>
#include <stdatomic.h>

/* A ring whose slots have one size. A larger snapshot gets a new one. */
typedef struct via_tray via_tray;

typedef struct via_inbox {
    via_bridge *bridge;
    pthread_mutex_t producing; /* held for the whole of a snapshot */
    pthread_mutex_t lock;      /* guards `newest` and the trays' counts of users */
    via_tray *newest;
    _Atomic uint64_t serial; /* of the newest snapshot */

    /* The consumer's. */
    via_stream stream; /* it runs nothing: the consumer waits on the host */
    via_tray *held;
    via_resource slot;
    via_content content; /* in that slot; its serial is 0 while there is none */
} via_inbox;

/* Destroy it after a failure too. */
via_status via_inbox_create(via_bridge_desc desc, via_inbox *inbox);
via_status via_inbox_destroy(via_inbox *inbox);

via_status via_inbox_put(via_inbox *inbox, const via_content *content);

/* Moves `content` on to the newest finished snapshot. Nothing may still be reading the last. */
via_status via_inbox_take(via_inbox *inbox);

#endif
