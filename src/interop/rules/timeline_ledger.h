/* The ledger's timelines: which executor holds each, how far it has come, and which one a piece of
 * work should end on.
 *
 * Work runs on executors: compute streams and graphics queues. An executor holds a timeline, a
 * counter that rises as its work finishes, and a sync point is one value of one timeline.
 *
 * Timeline 0 belongs to the internal stream that zeroes new resources. The rest come in threes: a
 * stream's, a queue's, and that of the internal stream which works for that queue's uses. */
#ifndef VIA_INTEROP_RULES_TIMELINE_LEDGER_H
#define VIA_INTEROP_RULES_TIMELINE_LEDGER_H

#include <viaduct/resource.h>

/* The model test builds the ledger with limits that are small enough to reach. */
#ifndef VIA_TIMELINES_OF_A_KIND
#define VIA_TIMELINES_OF_A_KIND VIA_MAX_OPEN_USES
#define VIA_MOST_USE_WAITS 16
#define VIA_MOST_BINARY_TIMELINES 16 /* that one executor adds */
#endif

typedef enum via_timeline_kind {
    VIA_TIMELINE_INTERNAL,
    VIA_TIMELINE_STREAM,
    VIA_TIMELINE_QUEUE,
    VIA_TIMELINE_KINDS,
} via_timeline_kind;

enum {
    VIA_ZEROING_TIMELINE = 0,
    VIA_TIMELINES = 1 + VIA_TIMELINE_KINDS * VIA_TIMELINES_OF_A_KIND,
};

#define VIA_NO_TIMELINE UINT32_MAX
#define VIA_INTERNAL_EXECUTOR UINT64_MAX

/* How the two sides are synchronised. The graphics side chooses one when it is created. */
typedef enum via_sync_strategy {
    /* Each timeline is a timeline semaphore, which any executor may wait for. */
    VIA_SYNC_TIMELINE,
    /* Each timeline has a binary semaphore. One executor consumes its signal by waiting for it,
     * and other streams wait for an event. Neither the next signal nor the next wait may start
     * before that wait has ended: on the GPU, a wait takes whichever signal it finds. */
    VIA_SYNC_BINARY,
    /* There are no semaphores. The driver or a host wait orders a use before it is committed, so
     * later accesses need not wait for it. */
    VIA_SYNC_IMPLICIT,
    /* As the first and the third, but each side has its own copy of a resource's contents.
     * Internal streams copy them towards graphics, so only they signal. */
    VIA_SYNC_STAGED_TIMELINE,
    VIA_SYNC_STAGED_IMPLICIT,
} via_sync_strategy;

typedef enum via_side {
    VIA_SIDE_COMPUTE,
    VIA_SIDE_GRAPHICS,
} via_side;

/* A value of one timeline. The value 0 counts as reached from the start. */
typedef struct via_sync_point {
    uint32_t timeline;
    uint64_t value;
} via_sync_point;

/* At most one sync point of each timeline. Only the first `count` are initialised. */
typedef struct via_sync_list {
    uint32_t count;
    via_sync_point items[VIA_TIMELINES];
} via_sync_list;

typedef struct via_timeline {
    uint64_t executor;  /* that holds it */
    uint64_t submitted; /* the latest value that queued work will reach; 0 until it is held */
    uint64_t reached;   /* the latest value that the host has observed */
    uint64_t signalled; /* the latest value that queued work will signal */
    uint64_t last_used;
    bool open;                /* an open use ends on it, or is to consume its binary signal */
    via_sync_point cancelled; /* where its internal stream's work for a cancelled use ends */

    /* Of its binary semaphore. */
    uint64_t unconsumed;        /* the value whose signal nobody has waited for, or 0 */
    bool superseded;            /* a resource that it was for has been unmapped again since */
    uint64_t consumer;          /* the executor that last waited for it */
    uint64_t consumed_at;       /* when a stream was told to */
    via_sync_point consumed_by; /* once this is reached, the last wait has happened */
} via_timeline;

typedef struct via_ledger {
    uint32_t count; /* no timeline from this one on has been used */
    uint64_t clock; /* orders the `last_used` and `consumed_at` values */
    via_sync_strategy strategy;
    bool driver_maps; /* the driver's own map and unmap order the sides */
    bool peer;        /* each side has its own copy, and streams move the contents both ways */
    via_timeline timelines[VIA_TIMELINES];
} via_ledger;

static inline via_timeline_kind via_timeline_kind_of(uint32_t timeline)
{
    return (via_timeline_kind)(timeline % VIA_TIMELINE_KINDS);
}

static inline via_side via_timeline_side(uint32_t timeline)
{
    return via_timeline_kind_of(timeline) == VIA_TIMELINE_QUEUE ? VIA_SIDE_GRAPHICS
                                                                : VIA_SIDE_COMPUTE;
}

/* A stream's or a queue's timeline's place among those of its kind. */
static inline uint32_t via_timeline_index(uint32_t timeline)
{
    return timeline / VIA_TIMELINE_KINDS;
}

static inline uint32_t via_timeline_internal_of(uint32_t queue_timeline)
{
    return queue_timeline + 1;
}

static inline bool via_ledger_is_binary(const via_ledger *ledger)
{
    return ledger->strategy == VIA_SYNC_BINARY;
}

static inline bool via_ledger_is_implicit(const via_ledger *ledger)
{
    return ledger->strategy == VIA_SYNC_IMPLICIT || ledger->strategy == VIA_SYNC_STAGED_IMPLICIT;
}

static inline bool via_ledger_is_staged(const via_ledger *ledger)
{
    return ledger->strategy == VIA_SYNC_STAGED_TIMELINE ||
           ledger->strategy == VIA_SYNC_STAGED_IMPLICIT;
}

static inline bool via_ledger_keeps_copies(const via_ledger *ledger)
{
    return via_ledger_is_staged(ledger) || ledger->peer;
}

static inline bool via_ledger_reached(const via_ledger *ledger, via_sync_point sync_point)
{
    return sync_point.value <= ledger->timelines[sync_point.timeline].reached;
}

static inline via_sync_point via_ledger_latest(const via_ledger *ledger, uint32_t timeline)
{
    return (via_sync_point){timeline, ledger->timelines[timeline].submitted};
}

static inline via_sync_point via_ledger_next(const via_ledger *ledger, uint32_t timeline)
{
    return (via_sync_point){timeline, ledger->timelines[timeline].submitted + 1};
}

/* Adds the sync point, unless it is reached or the list has a later one of its timeline. */
void via_sync_list_add(via_sync_list *list, const via_ledger *ledger, via_sync_point sync_point);

bool via_ledger_has_semaphore(const via_ledger *ledger, uint32_t timeline);

/* Whether the timeline is of this kind, and the executor holds it. */
bool via_ledger_holds(const via_ledger *ledger, uint32_t timeline, via_timeline_kind kind,
                      uint64_t executor);

/* A stream or a queue that wants a timeline to end some work on. */
typedef struct via_timeline_request {
    via_timeline_kind kind;
    uint64_t executor;
    bool signals;               /* the work ends with a signal of the timeline's semaphore */
    const via_sync_list *waits; /* of a use */
} via_timeline_request;

/* The executor's own timeline, else an idle one, else a new one, else the one longest unused.
 * `crowded` is set for the last two. VIA_NO_TIMELINE means that no queue's timeline is free. */
uint32_t via_ledger_choose(const via_ledger *ledger, const via_timeline_request *request,
                           bool *crowded);

/* False for a binary semaphore whose last signal may still be unconsumed by then. */
bool via_ledger_may_signal(const via_ledger *ledger, uint32_t timeline,
                           const via_timeline_request *request);

/* False if the last wait for a binary semaphore may still be running on another executor. */
bool via_ledger_may_consume(const via_ledger *ledger, uint32_t timeline, uint64_t executor);

/* Adds to a use's waits the streams' binary signals that nothing needs any more, where that delays
 * the use no further. This frees their semaphores. */
void via_ledger_add_unwanted(const via_ledger *ledger, uint64_t queue, via_sync_list *waits);

/* Records that the executor's queued work reaches the sync point, and whether it signals that. */
void via_ledger_advance(via_ledger *ledger, uint64_t executor, via_sync_point end, bool signal);

/* Records that a stream waits for a queue's binary signal, and then records its event. */
void via_ledger_consume(via_ledger *ledger, uint32_t timeline, uint64_t stream);

/* Whether a cancelled use on this queue's timeline has left its internal stream's binary signal. */
static inline bool via_ledger_needs_drain(const via_ledger *ledger, uint32_t timeline)
{
    return via_timeline_kind_of(timeline) == VIA_TIMELINE_QUEUE &&
           !ledger->timelines[timeline].open &&
           ledger->timelines[via_timeline_internal_of(timeline)].unconsumed != 0;
}

/* Records that the internal stream waits for that signal itself, and then reaches its next value.
 */
void via_ledger_drain(via_ledger *ledger, uint32_t timeline);

/* Records that the host has seen a timeline reach this value. */
void via_ledger_observe(via_ledger *ledger, via_sync_point reached);

#endif
