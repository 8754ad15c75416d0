#include "interop/bridge/event_queue.h"

#include "base/common.h"

#define FIRST_EVENTS 32

static via_status add_spare(via_compute_side *compute, via_event_queue *queue)
{
    VIA_TRY(compute->ops->event_create(compute, &queue->spares[queue->spare_count]));
    queue->spare_count++;
    return VIA_OK;
}

via_status via_event_queue_fill(via_compute_side *compute, via_event_queue *queue)
{
    while (queue->count + queue->spare_count < FIRST_EVENTS)
        VIA_TRY(add_spare(compute, queue));
    return VIA_OK;
}

void via_event_queue_trim(via_compute_side *compute, via_event_queue *queue)
{
    while (queue->spare_count != 0 && queue->count + queue->spare_count > FIRST_EVENTS)
        compute->ops->event_destroy(compute, queue->spares[--queue->spare_count]);
}

static uint32_t slot_at(const via_event_queue *queue, uint32_t position)
{
    return (queue->first + position) % VIA_MOST_EVENTS;
}

static void retire(via_event_queue *queue, uint32_t count)
{
    for (uint32_t position = 0; position < count; position++)
        queue->spares[queue->spare_count++] = queue->events[slot_at(queue, position)];
    queue->first = slot_at(queue, count);
    queue->count -= count;
}

void via_event_queue_destroy(via_compute_side *compute, via_event_queue *queue)
{
    retire(queue, queue->count);
    while (queue->spare_count != 0)
        compute->ops->event_destroy(compute, queue->spares[--queue->spare_count]);
}

static uint32_t position_of(const via_event_queue *queue, uint64_t value)
{
    uint32_t position = queue->count - 1;
    while (position > 0 && queue->values[slot_at(queue, position - 1)] >= value)
        position--;
    return position;
}

via_event *via_event_queue_find(const via_event_queue *queue, uint64_t value)
{
    return queue->events[slot_at(queue, position_of(queue, value))];
}

static via_status query_at(via_compute_side *compute, via_event_queue *queue, uint32_t position,
                           uint64_t *reached)
{
    bool happened = false;
    uint32_t slot = slot_at(queue, position);
    VIA_TRY(compute->ops->event_query(compute, queue->events[slot], &happened));
    if (happened) {
        *reached = queue->values[slot];
        retire(queue, position + 1);
    }
    return VIA_OK;
}

via_status via_event_queue_query(via_compute_side *compute, via_event_queue *queue, uint64_t value,
                                 uint64_t *reached)
{
    return query_at(compute, queue, position_of(queue, value), reached);
}

/* When no event can be had, the newest is recorded again and then covers two sync points. That can
 * only make a later wait longer. */
via_status via_event_queue_record(via_compute_side *compute, via_event_queue *queue, uint64_t value,
                                  via_stream stream, uint64_t *reached)
{
    if (queue->spare_count == 0)
        VIA_TRY(query_at(compute, queue, FIRST_EVENTS / 2, reached));
    if (queue->spare_count == 0 && queue->count < VIA_MOST_EVENTS)
        VIA_TRY(add_spare(compute, queue));

    bool adds = queue->spare_count != 0;
    uint32_t slot = slot_at(queue, adds ? queue->count : queue->count - 1);
    if (adds)
        queue->events[slot] = queue->spares[queue->spare_count - 1];
    VIA_TRY(compute->ops->event_record(compute, queue->events[slot], stream));

    queue->values[slot] = value;
    queue->spare_count -= adds;
    queue->count += adds;
    return VIA_OK;
}
