/* Work that shares no resource, stream or queue never waits. Each case keeps a stream busy for as
 * long as it runs, and has a control in which the same check sees a wait. */
#include "interop/bridge/bridge.h"
#include "os/clock.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/stream_gate.h"
#include "tests/conformance/fixture/thread_group.h"

#include <stdatomic.h>
#include <viaduct/vulkan.h>

#define FRAMES 12
#define SETTLE_NS (100 * VIA_NS_PER_MS)
#define SHORT_LIMIT_MS 250
#define MOST_STREAMS VIA_TIMELINES_OF_A_KIND
#define MOST_WAKINGS 20 /* in twice SETTLE_NS; polling takes hundreds */

/* Frames of one map and of two, in no steady order. Each is waited for. */
static via_status run_frames(fixture *fixture, const via_resource *buffers)
{
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint32_t count = frame % 3 == 0 ? 2 : 1;
        renderer_copy copies[] = {stamp_copy(buffers[0], frame), stamp_copy(buffers[1], FRAMES)};
        for (uint32_t i = count; i-- > 0;)
            VIA_TRY(kernel_stamp(fixture, fixture->stream, buffers[i], frame + 1, 0));
        VIA_TRY(fixture->renderer->ops->copy(fixture->renderer, copies, count));
        VIA_TRY(via_resource_wait(fixture->bridge, buffers[0]));
    }
    return VIA_OK;
}

static via_status expect_unfinished(const fixture *fixture, via_resource buffer)
{
    bool finished = true;
    via_clock_sleep(SETTLE_NS);
    VIA_TRY(via_resource_query(fixture->bridge, buffer, &finished));
    CHECK(!finished);
    return VIA_OK;
}

/* With only one queue, the job's use is begun and cancelled, which queues the same signals. */
static via_status hand_to_another_queue(const fixture *fixture, via_resource job)
{
    const via_vk_info *info = via_vk_get_info(fixture->bridge);
    renderer_copy copy = stamp_copy(job, FRAMES + 1);
    copy.copy_lane = true;
    if (info->copy.queue != info->graphics.queue)
        return renderer_do(fixture->renderer, copy);

    via_vk_use use;
    VIA_TRY(via_vk_begin(fixture->bridge, &(via_vk_access){.resource = job}, 1, NULL, &use));
    return via_vk_cancel(fixture->bridge, &use);
}

static via_status frames_behind_the_gate(fixture *fixture, via_stream busy,
                                         const via_resource *buffers)
{
    VIA_TRY(kernel_stamp(fixture, busy, buffers[2], 1, 0));
    VIA_TRY(hand_to_another_queue(fixture, buffers[2]));
    VIA_TRY(run_frames(fixture, buffers));

    VIA_TRY(kernel_stamp(fixture, busy, buffers[0], 1, 0));
    return expect_unfinished(fixture, buffers[0]);
}

static via_status frames_beside_a_long_job(fixture *fixture)
{
    via_stream busy = NULL;
    via_resource buffers[3];
    uint32_t display = fixture->desc.display_device;
    if (fixture->info->transport == VIA_TRANSPORT_PEER &&
        (!display || display == VIA_DEVICE(fixture->info->cuda_device)))
        return fixture_skip(fixture, "on one GPU, a peer copy waits behind any earlier one; "
                                     "with two, name --display-device");

    VIA_TRY(fixture_stream(fixture, &busy));
    for (size_t i = 0; i < VIA_COUNT(buffers); i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    VIA_TRY(stream_gate_close(fixture, busy));
    VIA_TRY(stream_gate_open(frames_behind_the_gate(fixture, busy, buffers)));
    return host_buffer_expect_counting(fixture, FRAMES);
}

static via_status touch(const fixture *fixture, via_stream stream, via_resource buffer)
{
    via_mapping mapped;
    VIA_TRY(via_map(fixture->bridge, &(via_access){buffer, VIA_WRITE}, 1, stream, &mapped));
    return via_unmap(fixture->bridge, &buffer, 1, stream);
}

/* It counts waits, since CUDA's hardware queues may still tie this many streams together. */
static via_status touch_from_every_stream(fixture *fixture, const via_stream *streams,
                                          const via_resource *buffers)
{
    for (uint32_t i = 1; i < MOST_STREAMS; i++)
        VIA_TRY(via_stream_follow(fixture->bridge, streams[i], streams[0]));

    uint64_t waits = fixture_counters(fixture).event_waits;
    for (uint32_t i = 0; i < MOST_STREAMS; i++)
        VIA_TRY(touch(fixture, streams[i], buffers[i]));
    CHECK(fixture_counters(fixture).event_waits == waits);

    VIA_TRY(touch(fixture, NULL, buffers[MOST_STREAMS]));
    CHECK(fixture_counters(fixture).event_waits == waits + 1);
    return VIA_OK;
}

static via_status fill_every_timeline(fixture *fixture)
{
    via_stream streams[MOST_STREAMS] = {fixture->stream};
    via_resource buffers[MOST_STREAMS + 1];
    for (uint32_t i = 1; i < MOST_STREAMS; i++)
        VIA_TRY(fixture_stream(fixture, &streams[i]));
    for (size_t i = 0; i < VIA_COUNT(buffers); i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    VIA_TRY(stream_gate_close(fixture, streams[0]));
    return stream_gate_open(touch_from_every_stream(fixture, streams, buffers));
}

static via_status streams_wait_for_no_stranger(fixture *fixture)
{
    return fixture_apart(fixture, fill_every_timeline);
}

static via_status overfill(fixture *fixture, via_stream busy, const via_resource *buffers)
{
    for (uint32_t i = 0; i < VIA_MAX_QUEUED_HAND_OVERS; i++)
        VIA_TRY(touch(fixture, busy, buffers[0]));
    REFUSED(VIA_ERROR_TIMEOUT, "hand-overs queued", touch(fixture, busy, buffers[0]));
    return touch(fixture, fixture->stream, buffers[1]);
}

static via_status fill_a_stream(fixture *fixture)
{
    via_stream busy = NULL;
    via_resource buffers[2];
    VIA_TRY(fixture_stream(fixture, &busy));
    for (size_t i = 0; i < VIA_COUNT(buffers); i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    uint32_t timeout_ms = fixture->info->timeout_ms;
    VIA_TRY(stream_gate_close(fixture, busy));
    fixture->bridge->info.timeout_ms = SHORT_LIMIT_MS;
    via_status status = overfill(fixture, busy, buffers);
    fixture->bridge->info.timeout_ms = timeout_ms;
    VIA_TRY(stream_gate_open(status));

    VIA_TRY(kernel_stamp(fixture, busy, buffers[0], 7, 0));
    return graphics_expect(fixture, buffers[0], 0, &(uint32_t){7}, STAMP_SIZE);
}

static via_status a_full_stream_is_refused(fixture *fixture)
{
    return fixture_apart(fixture, fill_a_stream);
}

/* One thread is held in a call by the gate while another looks on. */
typedef struct blocked_call {
    via_status (*call)(const group_thread *member, via_resource buffer);
    via_status (*meanwhile)(fixture *fixture, struct blocked_call *blocked);
    via_resource buffers[3];
    atomic_bool entered;
    atomic_bool returned;
    uint64_t wakings;
} blocked_call;

static via_status wait_for_the_buffer(const group_thread *member, via_resource buffer)
{
    VIA_TRY(touch(member->fixture, member->stream, buffer));
    return via_resource_wait(member->fixture->bridge, buffer);
}

static via_status queue_too_many_frames(const group_thread *member, via_resource buffer)
{
    for (uint32_t frame = 0; frame < 4 * VIA_MAX_QUEUED_HAND_OVERS; frame++)
        VIA_TRY(kernel_stamp(member->fixture, member->stream, buffer, frame, 0));
    return VIA_OK;
}

static via_status block(const group_thread *member)
{
    blocked_call *blocked = member->shared;
    via_status status = stream_gate_close(member->fixture, member->stream);
    blocked->entered = true;
    if (status == VIA_OK)
        status = blocked->call(member, blocked->buffers[2]);
    blocked->returned = true;
    return status;
}

static via_status look_on(const group_thread *member)
{
    blocked_call *blocked = member->shared;
    while (!blocked->entered)
        via_clock_sleep(VIA_NS_PER_MS);
    via_clock_sleep(SETTLE_NS);

    via_status status = blocked->meanwhile(member->fixture, blocked);
    bool was_blocked = !blocked->returned;
    VIA_TRY(stream_gate_open(status));
    CHECK(was_blocked);
    return VIA_OK;
}

static via_status run_blocked(fixture *fixture, blocked_call *blocked)
{
    for (size_t i = 0; i < VIA_COUNT(blocked->buffers); i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &blocked->buffers[i]));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    VIA_TRY(thread_group_run(fixture, 1, block, look_on, blocked));
    return fixture_tidy(fixture);
}

static via_status make_frames(fixture *fixture, blocked_call *blocked)
{
    VIA_TRY(run_frames(fixture, blocked->buffers));
    return host_buffer_expect_counting(fixture, FRAMES);
}

static via_status a_waiting_thread_holds_up_no_other(fixture *fixture)
{
    VIA_TRY(run_blocked(fixture,
                        &(blocked_call){.call = wait_for_the_buffer, .meanwhile = make_frames}));
    return run_blocked(fixture,
                       &(blocked_call){.call = queue_too_many_frames, .meanwhile = make_frames});
}

static uint64_t queries_so_far(via_bridge *bridge)
{
    via_mutex_lock(&bridge->lock);
    uint64_t queries = bridge->queries;
    via_mutex_unlock(&bridge->lock);
    return queries;
}

static via_status count_wakings(fixture *fixture, blocked_call *blocked)
{
    uint64_t before = queries_so_far(fixture->bridge);
    via_clock_sleep(2 * SETTLE_NS);
    blocked->wakings = queries_so_far(fixture->bridge) - before;
    return VIA_OK;
}

static via_status host_waits_sleep(fixture *fixture)
{
    via_compute_side *compute = fixture->bridge->compute;
    const via_compute_ops *ops = compute->ops;
    if (!ops->event_sleep)
        return fixture_skip(fixture, "CUDA has no wait with a limit, so waits for kernels poll");

    blocked_call sleeping = {.call = wait_for_the_buffer, .meanwhile = count_wakings};
    blocked_call polling = {.call = wait_for_the_buffer, .meanwhile = count_wakings};
    VIA_TRY(run_blocked(fixture, &sleeping));

    static via_compute_ops sleepless;
    sleepless = *ops;
    sleepless.event_sleep = NULL;
    compute->ops = &sleepless;
    via_status status = run_blocked(fixture, &polling);
    compute->ops = ops;
    VIA_TRY(status);

    if (polling.wakings <= MOST_WAKINGS)
        return fixture_skip(fixture, "proved nothing: the machine is too busy for a wait to poll");
    CHECK(sleeping.wakings <= MOST_WAKINGS);
    return VIA_OK;
}

const fixture_case stall_cases[] = {
    {"stall.frames_beside_a_long_job", frames_beside_a_long_job, NEEDS_VULKAN},
    {"stall.streams_wait_for_no_stranger", streams_wait_for_no_stranger, NEEDS_ANY_THREAD},
    {"stall.a_full_stream_is_refused", a_full_stream_is_refused, NEEDS_ANY_THREAD},
    {"stall.a_waiting_thread_holds_up_no_other", a_waiting_thread_holds_up_no_other,
     NEEDS_ANY_THREAD},
    {"stall.host_waits_sleep", host_waits_sleep, NEEDS_ANY_THREAD},
    {0},
};
