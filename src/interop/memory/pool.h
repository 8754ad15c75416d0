/* A bridge's memory pool. CUDA's calls that free wait for every running kernel, and hold up the
 * whole process meanwhile, so a destroyed resource does not make them. Its memory is a slot of a
 * block that the pool keeps for reuse, and whatever cannot be reused is kept until the pool is
 * trimmed.
 *
 * The pool has its own lock, which it never holds while it creates or destroys anything. Callers
 * of via_pool_take and via_pool_trim do not hold the bridge's. */
#ifndef VIA_INTEROP_MEMORY_POOL_H
#define VIA_INTEROP_MEMORY_POOL_H

#include "os/mutex.h"

#include <viaduct/memory.h>

#define VIA_POOL_BLOCK_SIZE ((uint64_t)2 << 20)      /* of a block that small slots share */
#define VIA_POOL_SMALL_SIZE ((uint64_t)1 << 20)      /* the largest slot that shares a block */
#define VIA_POOL_LEAST_POSTPONED ((uint64_t)1 << 20) /* bounds the number of postponed items */
#define VIA_POOL_SIZE_CLASSES 256

/* A circular list, whose head is a link too. */
typedef struct via_list {
    struct via_list *previous;
    struct via_list *next;
} via_list;

/* Something that the pool destroys when it is trimmed: a block, or what has been postponed. */
typedef struct via_pool_item {
    void (*destroy)(struct via_pool_item *item);
    void *owner; /* for `destroy` */
    uint64_t size;
    via_list idle; /* the rest is the pool's */
    bool is_block;
} via_pool_item;

/* One allocation, cut into equal slots. It is the first member of its owner's struct. */
typedef struct via_pool_block {
    via_pool_item item;
    via_list available; /* among the blocks of its size class that have a free slot */
    uint64_t kind;
    uint64_t slot_size;
    uint32_t slot_count;
    uint32_t free_count;
    uint16_t *free_slots;
} via_pool_block;

typedef struct via_pool_slot {
    via_pool_block *block; /* NULL for none */
    uint64_t offset;
} via_pool_slot;

typedef struct via_pool_request {
    uint64_t kind; /* blocks of one kind are interchangeable */
    uint64_t size;
    uint64_t alignment; /* a power of two, or 0. A slot is always aligned to 256 bytes */
    bool alone;         /* it must start its block. This is the same for all requests of a kind */

    /* Makes a block, and sets its item's `destroy` and `owner`. */
    via_status (*create)(void *context, uint64_t size, via_pool_block **block);
    void *context;
} via_pool_request;

typedef struct via_pool {
    via_mutex lock;
    via_pool_usage usage;
    via_list idle; /* oldest first */
    via_list available[VIA_POOL_SIZE_CLASSES];
} via_pool;

/* The pool must not move afterwards. Its limit is 0. */
void via_pool_init(via_pool *pool);
void via_pool_set_limit(via_pool *pool, uint64_t limit);
via_pool_usage via_pool_get_usage(via_pool *pool);

/* False for what is too large to be worth keeping, and for everything if the limit is 0. */
bool via_pool_accepts(via_pool *pool, uint64_t size);

/* The slot's contents are undefined. */
via_status via_pool_take(via_pool *pool, const via_pool_request *request, via_pool_slot *slot);

/* Neither destroys anything, so the pool may then be over its limit. No work uses what they get. */
void via_pool_give(via_pool *pool, via_pool_slot slot);
void via_pool_postpone(via_pool *pool, via_pool_item *item);

/* Destroys idle items, oldest first, until they take at most `keep` bytes. False if it destroyed
 * none. */
bool via_pool_trim(via_pool *pool, uint64_t keep);

#endif
