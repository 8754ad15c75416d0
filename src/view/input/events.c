#include "view/input/events.h"

static via_event *event_at(via_event_queue *queue, uint32_t index)
{
    return &queue->events[(queue->first + index) % VIA_QUEUED_EVENTS];
}

static bool is_movement(const via_event *from, const via_event *to)
{
    return from->kind == VIA_EVENT_POINTER && to->kind == VIA_EVENT_POINTER &&
           from->pointer.buttons == to->pointer.buttons && from->pointer.shift == to->pointer.shift;
}

void via_event_push(via_event_queue *queue, via_event event)
{
    via_mutex_lock(&queue->lock);

    /* The first of a run stays, since it tells where a button was pressed. */
    if (queue->count >= 2 && is_movement(event_at(queue, queue->count - 2), &event) &&
        is_movement(event_at(queue, queue->count - 1), &event))
        queue->count--;

    if (queue->count < VIA_QUEUED_EVENTS)
        *event_at(queue, queue->count++) = event;
    via_mutex_unlock(&queue->lock);
}

bool via_event_pop(via_event_queue *queue, via_event *event)
{
    via_mutex_lock(&queue->lock);
    bool found = queue->count != 0;
    if (found) {
        *event = *event_at(queue, 0);
        queue->first = (queue->first + 1) % VIA_QUEUED_EVENTS;
        queue->count--;
    }
    via_mutex_unlock(&queue->lock);
    return found;
}
