/* Frames in which a kernel fills a buffer through the bridge, and Vulkan then reads it. */
#ifndef BENCH_CASES_LOCKSTEP_H
#define BENCH_CASES_LOCKSTEP_H

#include "bench/cases/work.h"

#define LOCKSTEP_MOST_RESOURCES 64

/* All its resources are handed over; the kernel and graphics use the first. */
typedef struct lockstep {
    via_bridge *bridge;
    via_stream stream;
    work work;
    uint32_t count;
    via_resource resources[LOCKSTEP_MOST_RESOURCES];
    via_access maps[LOCKSTEP_MOST_RESOURCES];
    via_vk_access uses[LOCKSTEP_MOST_RESOURCES];
    uint64_t frame;
} lockstep;

/* Its stream is the context's. Destroy its work afterwards, also after a failure. */
via_status lockstep_create(const bench_context *context, work_desc desc, uint32_t count,
                           lockstep *loop);

/* One buffer, on a stream of its own. */
via_status lockstep_create_apart(const bench_context *context, work_desc desc, lockstep *loop);

/* The steps of a frame. Filling maps, launches the kernel and unmaps. */
via_status lockstep_fill(lockstep *loop);
via_status lockstep_submit(const lockstep *loop);
via_status lockstep_wait(const lockstep *loop);

/* A contender's functions. Their state is a lockstep. */
via_status lockstep_run(void *state, uint32_t frames);
via_status lockstep_check(void *state);

#endif
