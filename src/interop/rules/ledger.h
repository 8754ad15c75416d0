/* The ledger decides what is legal and which dependencies a hand-over needs. It calls no driver,
 * allocates nothing and takes no lock.
 *
 * Work runs on executors: streams and queues. Each executor holds a timeline, a counter that
 * rises in its execution order, and each resource remembers the sync point at which its last access
 * ends. A hand-over is planned (which changes nothing), carried out by a back end, and only then
 * applied, so a refusal or a driver's failure leaves the ledger as it was. */
#ifndef VIA_INTEROP_RULES_LEDGER_H
#define VIA_INTEROP_RULES_LEDGER_H

#include <viaduct/resource.h>

enum {
    /* The bridge's own stream holds this timeline. It zeroes new resources, and signals on behalf
     * of an unmap that did not. */
    VIA_INTERNAL_TIMELINE = 0,
    VIA_COMPUTE_TIMELINES = 8,
    VIA_GRAPHICS_TIMELINES = 8,
    VIA_TIMELINES = VIA_COMPUTE_TIMELINES + VIA_GRAPHICS_TIMELINES, /* compute ones come first */
};

typedef enum via_side {
    VIA_SIDE_COMPUTE,
    VIA_SIDE_GRAPHICS,
} via_side;

typedef enum via_state {
    VIA_STATE_IDLE,
    VIA_STATE_MAPPED,
    VIA_STATE_IN_GRAPHICS,
    VIA_STATE_AWAY, /* another process has it, or is about to */
} via_state;

typedef enum via_role {
    VIA_ROLE_PLAIN,
    VIA_ROLE_SLOT,       /* belongs to a ring */
    VIA_ROLE_TAKEN_SLOT, /* belongs to a ring, and its consumer holds it */
} via_role;

/* A point on a timeline. The value 0 has always been reached. */
typedef struct via_sync_point {
    uint32_t timeline;
    uint64_t value;
} via_sync_point;

/* What the ledger knows of one resource. All zeros is a new one. */
typedef struct via_entry {
    via_state state;
    via_role role;
    via_sync_point last;
    via_sync_point last_use; /* by graphics */
    bool signalled; /* `last` is a compute sync point whose semaphore signal has been queued */
    bool in_batch;  /* true only while a batch is being checked */
    bool stale[2];  /* by side: the other side has written since this one's copy was made */
    uint64_t mapper;
    uint32_t unmaps;          /* unmaps since graphics last had it */
    uint32_t expected_unmaps; /* that count when graphics last took it */
} via_entry;

typedef struct via_timeline {
    uint64_t executor;
    uint64_t submitted; /* 0 until it has an executor */
    uint64_t reached;   /* as last observed */
    uint64_t last_used;
    bool open; /* a use has begun on it, and is neither committed nor cancelled */
} via_timeline;

typedef struct via_ledger {
    via_timeline timelines[VIA_TIMELINES];
    uint64_t clock;            /* orders the `last_used` values */
    bool internal_stream_only; /* the transport cannot signal from the caller's streams */
    bool two_copies;           /* each side has its own copy of the contents */
    bool paired; /* binary semaphores: the internal stream opens every use, and then waits for its
                    end */
    bool
        instant; /* graphics has no timeline: a use is safely ordered by the time it is committed */
} via_ledger;

typedef struct via_batch {
    uint32_t count;
    bool by_ring; /* the ring that owns the entries is asking */
    via_entry *entries[VIA_MAX_BATCH];
    via_intent intents[VIA_MAX_BATCH];
} via_batch;

typedef struct via_plan {
    uint32_t refused; /* after a refusal: the index in the batch */
    uint64_t executor;
    uint64_t waits[VIA_TIMELINES]; /* what the executor waits for first; 0 is nothing */
    uint64_t
        forwarded[VIA_COMPUTE_TIMELINES]; /* what the internal stream waits for before it signals */
    via_sync_point internal_end; /* what the internal stream signals, if the value is not 0 */
    via_sync_point end;          /* of an unmap or a use */
    bool signal;                 /* an unmap signals `end` on its own stream */
    bool follows_own; /* a use follows one on the same queue, so it needs a barrier, not a wait */
} via_plan;

static inline via_side via_timeline_side(uint32_t timeline)
{
    return timeline < VIA_COMPUTE_TIMELINES ? VIA_SIDE_COMPUTE : VIA_SIDE_GRAPHICS;
}

via_status via_ledger_plan_map(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                               via_plan *plan);
void via_ledger_map(const via_batch *batch, const via_plan *plan);

via_status via_ledger_plan_unmap(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                                 via_plan *plan);
void via_ledger_unmap(via_ledger *ledger, const via_batch *batch, const via_plan *plan);

/* VIA_ERROR_LIMIT means that every graphics timeline is open. */
via_status via_ledger_plan_begin(const via_ledger *ledger, const via_batch *batch, uint64_t queue,
                                 via_plan *plan);
void via_ledger_begin(via_ledger *ledger, const via_batch *batch, const via_plan *plan);
void via_ledger_commit(via_ledger *ledger, const via_batch *batch, const via_plan *plan);
void via_ledger_cancel(via_ledger *ledger, const via_batch *batch, const via_plan *plan);

/* Adds what the plan's stream must wait for to come after a sync point on each compute timeline. */
void via_ledger_plan_follow(const via_ledger *ledger, const uint64_t *sync_points, via_plan *plan);

/* The sync point that the internal stream's next piece of work ends at. */
via_sync_point via_ledger_next_internal_sync_point(const via_ledger *ledger);

/* Enters a new resource, which the internal stream has finished zeroing at its next sync point. */
void via_ledger_create(via_ledger *ledger, via_entry *entry);

/* Enters a resource whose contents graphics already has. */
void via_ledger_adopt(via_entry *entry);

/* To and from another process. The second is false unless the resource was away. */
via_status via_ledger_give(via_entry *entry);
bool via_ledger_receive(via_entry *entry);

via_status via_ledger_check_destroy(const via_entry *entry, bool by_ring);

/* Whether the contents must be copied to `side` before this access. */
bool via_ledger_needs_copy(const via_ledger *ledger, const via_entry *entry, via_side side,
                           via_intent intent);

void via_ledger_observe(via_ledger *ledger, via_sync_point reached);
bool via_ledger_reached(const via_ledger *ledger, via_sync_point sync_point);

#endif
