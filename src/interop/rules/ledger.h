/* The ledger decides which calls are legal, and what each hand-over must wait for. It calls no
 * driver, allocates nothing and takes no lock.
 *
 * Work runs on executors: compute streams and graphics queues. An executor holds a timeline, a
 * counter that rises as its work finishes, and a sync point is one value of one timeline. Each
 * resource has an entry with its state and the sync point at which its last access ends. The next
 * access waits for that, unless it has been reached or belongs to the same executor.
 *
 * A hand-over takes three steps, so that a refusal or a driver's failure leaves the ledger as it
 * was:
 *   1. via_ledger_plan_X checks the rules and fills in a plan. It changes nothing.
 *   2. The caller turns the plan into events and semaphore operations.
 *   3. via_ledger_X records that it happened.
 *
 * One more executor is the bridge's internal stream. It zeroes new resources, copies staged ones,
 * and signals graphics when the stream that unmapped did not. */
#ifndef VIA_INTEROP_RULES_LEDGER_H
#define VIA_INTEROP_RULES_LEDGER_H

#include <viaduct/resource.h>

enum {
    VIA_COMPUTE_TIMELINES = 8,
    VIA_GRAPHICS_TIMELINES = 8,
    VIA_TIMELINES = VIA_COMPUTE_TIMELINES + VIA_GRAPHICS_TIMELINES, /* compute ones come first */
    VIA_INTERNAL_TIMELINE = 0, /* always the internal stream's */
};

/* How the two sides are synchronised. The graphics side chooses one when it is created. */
typedef enum via_sync_strategy {
    /* Each timeline is a timeline semaphore, which any executor may wait for or signal. */
    VIA_SYNC_TIMELINE,
    /* Each use has two binary semaphores. The internal stream signals the first to start the use,
     * and waits for the second, which graphics signals at its end. */
    VIA_SYNC_BINARY,
    /* There are no semaphores. The driver or a host wait orders a use before it is committed, so
     * later accesses need not wait for it. */
    VIA_SYNC_IMPLICIT,
    /* As the first and the third, but each side has its own copy of a resource's contents. The
     * internal stream copies them towards graphics, so only it signals. */
    VIA_SYNC_STAGED_TIMELINE,
    VIA_SYNC_STAGED_IMPLICIT,
} via_sync_strategy;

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

/* A value of one timeline. The value 0 counts as reached from the start. */
typedef struct via_sync_point {
    uint32_t timeline;
    uint64_t value;
} via_sync_point;

/* What the ledger knows of one resource. All zeros is a new one. */
typedef struct via_entry {
    via_state state;
    via_role role;
    via_sync_point last;     /* where its last access ends */
    via_sync_point last_use; /* where its last access by graphics ends */
    bool signalled;  /* `last` is a compute sync point whose semaphore signal has been queued */
    bool in_batch;   /* set only while a batch is checked, to find duplicates */
    bool stale[2];   /* by via_side: the other side has written since this one's copy was made */
    uint64_t mapper; /* the stream that mapped it */

    /* These predict the unmap that graphics will follow, so that only that one signals. */
    uint32_t unmaps;          /* since graphics last used it */
    uint32_t expected_unmaps; /* how many came before that use */
} via_entry;

typedef struct via_timeline {
    uint64_t executor;  /* that holds it */
    uint64_t submitted; /* the latest value that queued work will reach; 0 until it is held */
    uint64_t reached;   /* the latest value that the host has observed */
    uint64_t last_used; /* a new executor takes over the least recently used timeline */
    bool open;          /* a use has begun on it, and is neither committed nor cancelled */
} via_timeline;

typedef struct via_ledger {
    via_timeline timelines[VIA_TIMELINES];
    uint64_t clock; /* orders the `last_used` values */
    via_sync_strategy strategy;
} via_ledger;

/* The resources of one hand-over. */
typedef struct via_batch {
    uint32_t count;
    bool by_ring; /* the ring that owns the entries is asking */
    via_entry *entries[VIA_MAX_BATCH];
    via_intent intents[VIA_MAX_BATCH];
} via_batch;

/* What one hand-over must do. The arrays have a value for each timeline, and 0 means no wait. */
typedef struct via_plan {
    uint32_t refused; /* after a refusal: the index in the batch of the entry that broke a rule */
    uint64_t executor;
    uint64_t waits[VIA_TIMELINES]; /* the executor waits for these first */
    via_sync_point end;            /* of an unmap or a use */
    bool signal;                   /* an unmap signals `end` to graphics on its own stream */
    bool follows_own; /* a use follows one on the same queue, so it needs a barrier, not a wait */

    /* Unless its value is 0, the internal stream signals `internal_end` ahead of a use, after
     * waiting for `forwarded`. */
    uint64_t forwarded[VIA_COMPUTE_TIMELINES];
    via_sync_point internal_end;
} via_plan;

static inline via_side via_timeline_side(uint32_t timeline)
{
    return timeline < VIA_COMPUTE_TIMELINES ? VIA_SIDE_COMPUTE : VIA_SIDE_GRAPHICS;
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

/* Adds the waits that put the plan's stream after `sync_points`, a value for each compute timeline.
 */
void via_ledger_plan_follow(const via_ledger *ledger, const uint64_t *sync_points, via_plan *plan);

/* The sync point that the internal stream's next piece of work ends at. */
via_sync_point via_ledger_next_internal_sync_point(const via_ledger *ledger);

/* Enters a new resource, which the internal stream has finished zeroing at its next sync point. */
void via_ledger_create(via_ledger *ledger, via_entry *entry);

/* Enters a resource whose contents graphics already has. */
void via_ledger_adopt(via_entry *entry);

/* Giving sends an idle resource away to another process. Receiving takes it back, and is false
 * unless it was away. */
via_status via_ledger_give(via_entry *entry);
bool via_ledger_receive(via_entry *entry);

via_status via_ledger_check_destroy(const via_entry *entry, bool by_ring);

/* Whether the contents must be copied to `side` before this access. */
bool via_ledger_needs_copy(const via_ledger *ledger, const via_entry *entry, via_side side,
                           via_intent intent);

/* Records that the host has seen a timeline reach this value. */
void via_ledger_observe(via_ledger *ledger, via_sync_point reached);
bool via_ledger_reached(const via_ledger *ledger, via_sync_point sync_point);

#endif
