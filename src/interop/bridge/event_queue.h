/* The events that were recorded at one timeline's sync points, until the host has seen them. */
#ifndef VIA_INTEROP_BRIDGE_EVENT_QUEUE_H
#define VIA_INTEROP_BRIDGE_EVENT_QUEUE_H

#include "interop/sides/compute_side.h"

#define VIA_MOST_EVENTS 320

/* A zeroed one is empty. */
typedef struct via_event_queue {
    via_event *events[VIA_MOST_EVENTS]; /* a ring, oldest first */
    uint64_t values[VIA_MOST_EVENTS];
    via_event *spares[VIA_MOST_EVENTS];
    uint32_t first;
    uint32_t count;
    uint32_t spare_count;
} via_event_queue;

/* Creates enough events that a program which stays a few frames ahead never needs another. */
via_status via_event_queue_fill(via_compute_side *compute, via_event_queue *queue);

/* Destroys the spares that a longer backlog needed. */
void via_event_queue_trim(via_compute_side *compute, via_event_queue *queue);
void via_event_queue_destroy(via_compute_side *compute, via_event_queue *queue);

/* The first event at or after a value that has been recorded and is not known to be reached. */
via_event *via_event_queue_find(const via_event_queue *queue, uint64_t value);

/* If that event has happened, it and those before it leave the queue, and `reached` is its value.
 * Otherwise `reached` is left alone. */
via_status via_event_queue_query(via_compute_side *compute, via_event_queue *queue, uint64_t value,
                                 uint64_t *reached);

/* May query an earlier event, with the same effect on `reached`. */
via_status via_event_queue_record(via_compute_side *compute, via_event_queue *queue, uint64_t value,
                                  via_stream stream, uint64_t *reached);

#endif
