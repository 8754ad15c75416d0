/* The work of a benchmark frame, the same for Viaduct and its baseline: what the kernel writes,
 * what graphics does with it, and the check that the right frame arrived. */
#ifndef BENCH_CASES_WORK_H
#define BENCH_CASES_WORK_H

#include "bench/bench.h"
#include "kernels/testing/fill.h"
#include "kit/vulkan_points.h"

#define WORK_RECORDINGS 4
#define WORK_TINY_SIDE 16 /* pixels */
#define WORK_DRAWN_POINTS 64

typedef struct work_desc {
    size_t size;       /* of the buffer that the kernel fills */
    VkExtent2D copied; /* if not zero, the buffer is copied to an image of this size */
    bool draws;        /* the buffer is drawn as points */
    bool on_copy_lane;
    bool overlaps; /* no semaphore orders a frame's copy after the one before it */
} work_desc;

typedef struct work {
    const via_kit *kit;
    work_desc desc;
    via_vk_queue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[WORK_RECORDINGS + 1]; /* the last is for checking */
    VkFence fence;
    via_kit_image copy_target;
    via_kit_image draw_target;
    via_point_pass pass;
    via_kit_buffer readback;
} work;

extern const work_desc work_tiny_draw;
extern const via_point_style work_style; /* the origin lands in the first pixel */

work_desc work_tiny_copy(bool on_copy_lane);

via_status work_create(const via_kit *kit, work_desc desc, work *created);
void work_destroy(work *work);

/* The kernel's job for a frame. */
via_fill_job work_job(const work_desc *desc, void *memory, uint64_t frame);

via_vk_access work_access(const work *work, via_resource resource);
void work_record(const work *work, VkBuffer buffer, VkCommandBuffer commands);

/* Records commands[index] for a resource, once and for all frames. */
via_status work_prepare(const work *work, via_bridge *bridge, via_resource resource,
                        uint32_t index);

/* Submits commands[index] through the bridge. */
via_status work_submit(const work *work, via_bridge *bridge, const via_vk_access *accesses,
                       uint32_t count, uint32_t index);

via_status work_wait_for_fence(const work *work); /* and resets it */

/* Fails unless the target shows this frame. The frame has finished. */
via_status work_check(const work *work, uint64_t frame);
via_status work_check_pixels(const uint32_t *pixels, size_t count, uint64_t frame);

#endif
