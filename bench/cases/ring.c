/* The cases in which a simulation hands its frames to graphics through a ring. */
#include "bench/cases/step.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/thread.h"

#include <stdatomic.h>

#define REFRESH_NS (VIA_NS_PER_SECOND / 60)

typedef struct ring_loop {
    via_bridge *bridge;
    via_stream stream;
    step step;
    work work;
    via_ring ring;
    uint64_t produced;
    uint64_t shown;

    /* For the display's thread. */
    atomic_bool stopping;
    via_status display_status;
    char display_message[VIA_MESSAGE_SIZE];
} ring_loop;

static via_status produce(ring_loop *loop)
{
    via_mapping mapped;
    VIA_TRY(via_ring_map(loop->bridge, loop->ring, loop->stream, &mapped, NULL));
    via_status status = step_launch(&loop->step, mapped.pointer, ++loop->produced);
    return VIA_FIRST_FAILURE(status, via_ring_unmap(loop->bridge, loop->ring, loop->stream));
}

static via_status consume(ring_loop *loop)
{
    via_ring_slot slot;
    VIA_TRY(via_ring_take(loop->bridge, loop->ring, &slot));
    via_vk_access access = work_access(&loop->work, slot.resource);
    via_status status = work_submit(&loop->work, loop->bridge, &access, 1, slot.index);
    loop->shown = slot.frame;
    return VIA_FIRST_FAILURE(status, via_ring_release(loop->bridge, loop->ring));
}

static via_status run_every_frame(void *state, uint32_t frames)
{
    ring_loop *loop = state;
    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(produce(loop));
        VIA_TRY(consume(loop));
        if (loop->shown != loop->produced)
            return VIA_FAIL(VIA_ERROR_DRIVER, "the ring skipped or repeated a frame");
    }
    return via_bridge_wait(loop->bridge);
}

static via_status check_shown(void *state)
{
    const ring_loop *loop = state;
    VIA_TRY(via_bridge_wait(loop->bridge));
    return work_check(&loop->work, loop->shown);
}

static void *run_display(void *state)
{
    ring_loop *loop = state;
    uint64_t next_refresh = via_clock_ns();

    while (!atomic_load(&loop->stopping) && loop->display_status == VIA_OK) {
        if (via_clock_ns() < next_refresh) {
            via_clock_sleep(VIA_NS_PER_MS / 4);
            continue;
        }
        next_refresh += REFRESH_NS;
        loop->display_status = consume(loop);
    }
    VIA_FORMAT(loop->display_message, "%s", via_error_message());
    return NULL;
}

static via_status produce_many(ring_loop *loop, uint32_t frames)
{
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(produce(loop));
    return via_stream_wait(loop->bridge, loop->stream);
}

static via_status run_latest(void *state, uint32_t frames)
{
    ring_loop *loop = state;
    via_thread display;
    atomic_store(&loop->stopping, false);
    if (!via_thread_create(&display, run_display, loop))
        return VIA_NO_MEMORY("the display's thread");

    via_status status = produce_many(loop, frames);
    atomic_store(&loop->stopping, true);
    via_thread_join(display);

    if (loop->display_status != VIA_OK)
        return via_error_set(loop->display_status, "%s", loop->display_message);
    return status;
}

static via_status build(const bench_context *context, via_ring_mode mode, ring_loop *loop)
{
    bool latest = mode == VIA_RING_LATEST;
    work_desc desc = {STEP_FRAME_SIZE, {BENCH_WIDTH, BENCH_HEIGHT}, latest, !latest, true};
    VIA_TRY(work_create(&context->kit, desc, &loop->work));
    VIA_TRY(step_create(context, &loop->step));

    uint32_t slots = latest ? WORK_RECORDINGS : 3;
    via_buffer_desc slot = VIA_DESC(via_buffer_desc, .size = desc.size, .label = "frames");
    VIA_TRY(via_ring_create(
        loop->bridge, &VIA_DESC(via_ring_desc, .buffer = &slot, .mode = mode, .slot_count = slots),
        &loop->ring));

    for (uint32_t index = 0; index < slots; index++) {
        via_resource resource;
        VIA_TRY(via_ring_get_resource(loop->bridge, loop->ring, index, &resource));
        VIA_TRY(work_prepare(&loop->work, loop->bridge, resource, index));
    }

    /* From here on, the display always has a frame to show. */
    VIA_TRY(produce_many(loop, 1));
    return consume(loop);
}

static via_status compare(bench_context *context, via_ring_mode mode, bench_result *result)
{
    ring_loop loop = {.bridge = context->bridge, .stream = context->stream};
    bench_contender ours = {mode == VIA_RING_LATEST ? run_latest : run_every_frame, check_shown,
                            &loop};

    via_status status = build(context, mode, &loop);
    if (status == VIA_OK)
        status = bench_compare(ours, step_alone(&loop.step), result);
    if (status == VIA_OK && loop.shown < loop.produced / 2)
        status = VIA_FAIL(VIA_ERROR_DRIVER, "the display fell far behind the simulation");

    step_destroy(&loop.step);
    work_destroy(&loop.work);
    return status;
}

via_status bench_ring_every_frame(bench_context *context, bench_result *result)
{
    return compare(context, VIA_RING_IN_ORDER, result);
}

via_status bench_ring_latest(bench_context *context, bench_result *result)
{
    return compare(context, VIA_RING_LATEST, result);
}
