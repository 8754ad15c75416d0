/* Creating and destroying wait for no unrelated work, hold up no other thread, and cost no more for
 * each resource when there are many. Each case has a control that shows the stall. */
#include "base/text.h"
#include "interop/bridge/bridge.h"
#include "os/clock.h"
#include "os/thread.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/stream_gate.h"
#include "tests/conformance/fixture/system.h"
#include "tests/conformance/fixture/thread_group.h"
#include "tests/conformance/monitor/monitor.h"

#include <stdatomic.h>

#define EXTERNAL (NEEDS_ONE_COPY | NEEDS_ANY_THREAD)
#define REPLACEMENTS 8
#define KERNEL_US 1500000
#define FRAME_LIMIT_MS 20000
#define CONTROL_LIMIT_MS 50
#define CONTROL_COUNT 64
#define QUESTIONS_EACH 4

/* As a window is dragged: a buffer, an image and memory of a new size each time. */
static via_status replace_objects(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    for (uint32_t i = 0; i < REPLACEMENTS; i++) {
        via_resource made[2];
        void *memory = NULL;
        uint32_t side = 100 + 37 * i;
        VIA_TRY(fixture_buffer(fixture, (size_t)side * side, &made[0]));
        VIA_TRY(via_image_create(bridge, &VIA_DESC(via_image_desc, .width = side, .height = side),
                                 &made[1]));
        VIA_TRY(via_memory_create(bridge, (size_t)side * side, &memory));

        for (size_t each = 0; each < VIA_COUNT(made); each++) {
            VIA_TRY(via_resource_wait(bridge, made[each]));
            VIA_TRY(via_resource_destroy(bridge, made[each]));
        }
        VIA_TRY(via_memory_destroy(bridge, memory, fixture->stream));
    }
    CHECK(fixture_counters(fixture).deferred_resources == 0);
    return VIA_OK;
}

static via_status count_frees(fixture *fixture)
{
    uint64_t frees = monitor_frees();
    VIA_TRY(replace_objects(fixture));
    uint64_t allocations = monitor_allocations();
    holdings before = monitor_holdings();
    VIA_TRY(replace_objects(fixture));
    CHECK(monitor_frees() == frees);

    /* The second time needs no new memory, though CUDA maps an array for each image. */
    uint64_t arrays = fixture->info->transport == VIA_TRANSPORT_PEER ? 2U : fixture->cuda;
    CHECK(monitor_holdings().counts[HELD_VULKAN_MEMORY] == before.counts[HELD_VULKAN_MEMORY]);
    CHECK(fixture_is_direct3d(fixture) || /* which pools only Direct3D 12's buffers */
          monitor_allocations() - allocations <= arrays * REPLACEMENTS);

    VIA_TRY(via_bridge_set_pool_limit(fixture->bridge, 0));
    frees = monitor_frees();
    VIA_TRY(replace_objects(fixture));
    CHECK(monitor_frees() - frees >= (uint64_t)2 * REPLACEMENTS);
    return VIA_OK;
}

static via_status destroying_frees_nothing(fixture *fixture)
{
    return fixture_apart(fixture, count_frees);
}

/* The kernel has no shared resource. Registering an object with CUDA always waits for it, so on
 * that transport only destroying is tried. */
static via_status replace_beside_a_kernel(fixture *fixture, bool *waited)
{
    bool registered = fixture->info->transport == VIA_TRANSPORT_REGISTERED;
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_resource_wait(fixture->bridge, buffer));

    uint8_t *memory = NULL;
    via_stream stream = NULL;
    VIA_TRY(fixture_memory(fixture, STAMP_SIZE, &memory));
    VIA_TRY(fixture_stream(fixture, &stream));
    VIA_TRY(kernel_move(fixture, stream,
                        (via_move_job){.to = memory, .size = STAMP_SIZE, .pause_us = KERNEL_US}));
    VIA_TRY(registered ? via_resource_destroy(fixture->bridge, buffer) : replace_objects(fixture));
    VIA_TRY(via_bridge_collect(fixture->bridge));

    via_compute_side *compute = fixture->bridge->compute;
    VIA_TRY(via_context_push(fixture->bridge));
    via_status status = compute->ops->stream_query(compute, stream, waited);
    via_context_pop(fixture->bridge);
    VIA_TRY(status);

    VIA_TRY(via_stream_wait(fixture->bridge, stream));
    return fixture_tidy(fixture);
}

static via_status compare_with_no_pool(fixture *fixture)
{
    bool waited = false;
    bool control_waited = false;
    VIA_TRY(replace_objects(fixture));
    VIA_TRY(fixture_tidy(fixture));
    VIA_TRY(replace_beside_a_kernel(fixture, &waited));
    if (waited)
        return VIA_FAIL(VIA_ERROR_DRIVER, "creating or destroying waited for an unrelated kernel");

    VIA_TRY(via_bridge_set_pool_limit(fixture->bridge, 0));
    VIA_TRY(replace_beside_a_kernel(fixture, &control_waited));
    if (!control_waited)
        return fixture_skip(fixture, "proved nothing: this driver frees without waiting");
    return VIA_OK;
}

static via_status destroying_beside_a_kernel(fixture *fixture)
{
    return fixture_apart(fixture, compare_with_no_pool);
}

/* Inside each driver call that allocates, imports or frees, one thread asks another for a frame. */
typedef struct frames_on_request {
    via_resource buffer;
    uint32_t limit_ms;
    atomic_uint asked;
    atomic_uint made;
    atomic_bool stop;
    uint32_t late;
} frames_on_request;

static void ask_for_a_frame(void *argument)
{
    frames_on_request *frames = argument;
    via_deadline deadline = via_deadline_after(frames->limit_ms);
    frames->asked++;
    while (frames->late == 0 && frames->made != frames->asked)
        frames->late += !via_deadline_pause(&deadline);
}

static via_status make_frames(const group_thread *member)
{
    frames_on_request *frames = member->shared;
    while (!frames->stop) {
        unsigned asked = frames->asked;
        if (frames->made == asked) {
            via_clock_sleep(100 * VIA_NS_PER_US);
            continue;
        }
        VIA_TRY(kernel_stamp(member->fixture, member->stream, frames->buffer, asked, 0));
        frames->made = asked;
    }
    return VIA_OK;
}

static via_status allocate_and_free(const group_thread *member)
{
    fixture *fixture = member->fixture;
    frames_on_request *frames = member->shared;
    monitor_inside_memory_calls(ask_for_a_frame, frames);
    via_status status = replace_objects(fixture);
    status = VIA_FIRST_FAILURE(status, via_bridge_trim(fixture->bridge, 0));
    monitor_inside_memory_calls(NULL, NULL);
    frames->stop = true;
    return status;
}

static via_status run_frames_on_request(fixture *fixture, uint32_t limit_ms, uint32_t *late)
{
    frames_on_request frames = {.limit_ms = limit_ms};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &frames.buffer));
    VIA_TRY(thread_group_run(fixture, 1, make_frames, allocate_and_free, &frames));
    CHECK(frames.asked > 1);
    *late = frames.late;
    return fixture_tidy(fixture);
}

/* The control is a bridge that believes it switches contexts, and so keeps its lock. */
static via_status compare_with_the_lock_held(fixture *fixture)
{
    if (fixture->info->api != VIA_API_VULKAN && fixture->info->transport == VIA_TRANSPORT_STAGED &&
        !fixture->cuda)
        return fixture_skip(fixture, "this path allocates through neither Vulkan nor CUDA");

    uint32_t late = 0;
    VIA_TRY(run_frames_on_request(fixture, FRAME_LIMIT_MS, &late));
    if (late != 0)
        return VIA_FAIL(VIA_ERROR_DRIVER, "a frame waited for another thread's driver call");

    fixture->bridge->graphics->switches_context = true;
    via_status status = run_frames_on_request(fixture, CONTROL_LIMIT_MS, &late);
    fixture->bridge->graphics->switches_context = false;
    VIA_TRY(status);
    CHECK(late != 0);
    return VIA_OK;
}

/* A new bridge, because its first image allocates more than later ones. */
static via_status driver_calls_hold_no_lock(fixture *fixture)
{
    return fixture_apart(fixture, compare_with_the_lock_held);
}

typedef struct doomed_link {
    via_bridge *bridge;
    via_link link;
    via_status status;
} doomed_link;

static void *destroy_link(void *argument)
{
    doomed_link *doomed = argument;
    doomed->status = via_link_destroy(doomed->bridge, doomed->link);
    return NULL;
}

static void destroy_link_on_another_thread(void *argument)
{
    via_thread thread;
    monitor_inside_memory_calls(NULL, NULL);
    if (via_thread_create(&thread, destroy_link, argument))
        via_thread_join(thread);
}

static via_status offer_a_buffer(fixture *fixture, via_link links[2])
{
    via_link_desc ends[2];
    via_resource buffer;
    via_status status = VIA_OK;
    CHECK(system_connect(ends));
    for (size_t i = 0; i < VIA_COUNT(ends); i++) {
        status = VIA_FIRST_FAILURE(status, via_link_create(fixture->bridge, &ends[i], &links[i]));
        (void)system_disconnect(&ends[i]);
    }
    if (status == VIA_ERROR_UNSUPPORTED)
        return fixture_skip(fixture, "this path shares nothing between processes");
    VIA_TRY(status);

    via_buffer_desc desc = VIA_DESC(via_buffer_desc, .size = STAMP_SIZE, .usage = VIA_USAGE_SHARED);
    VIA_TRY(via_buffer_create(fixture->bridge, &desc, &buffer));
    VIA_TRY(fixture_keep(fixture, buffer));
    return via_link_send_resource(fixture->bridge, links[0], buffer);
}

/* With the lock released, another thread can destroy the link that a receive is importing from. */
static via_status link_ends_during_an_import(fixture *fixture)
{
    via_link links[2];
    via_parcel parcel;
    VIA_TRY(offer_a_buffer(fixture, links));

    doomed_link doomed = {fixture->bridge, links[1], VIA_ERROR_DRIVER};
    monitor_inside_memory_calls(destroy_link_on_another_thread, &doomed);
    via_status status = via_link_receive(fixture->bridge, links[1], &parcel);
    monitor_inside_memory_calls(NULL, NULL);
    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", status);
    CHECK(doomed.status == VIA_OK && fixture_counters(fixture).live_resources == 1);
    return via_link_destroy(fixture->bridge, links[0]);
}

static const via_compute_ops *true_ops;
static uint64_t questions;

static via_status count_question(via_compute_side *side, via_event *event, bool *reached)
{
    questions++;
    return true_ops->event_query(side, event, reached);
}

static via_status touch(const fixture *fixture, const via_resource *buffers, uint32_t count)
{
    static via_access accesses[VIA_MAX_BATCH];
    static via_mapping mapped[VIA_MAX_BATCH];
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){buffers[i], VIA_WRITE};
    VIA_TRY(via_map(fixture->bridge, accesses, count, fixture->stream, mapped));
    return via_unmap(fixture->bridge, buffers, count, fixture->stream);
}

/* The control also asks about each earlier resource, as a collector with a plain list does. */
static via_status destroy_in_flight(const fixture *fixture, const via_resource *buffers,
                                    uint32_t count, bool control)
{
    uint32_t batch = VIA_MIN(count / 16, VIA_MAX_BATCH);
    for (uint32_t first = 0; first < count; first += batch)
        VIA_TRY(touch(fixture, buffers + first, VIA_MIN(batch, count - first)));

    questions = 0;
    for (uint32_t i = 0; i < count; i++) {
        VIA_TRY(via_resource_destroy(fixture->bridge, buffers[i * 7919ULL % count]));
        for (uint32_t earlier = 0; control && earlier < i; earlier++)
            VIA_TRY(via_resource_query(fixture->bridge, buffers[earlier], &(bool){0}));
    }
    CHECK(fixture_counters(fixture).deferred_resources == count);
    return VIA_OK;
}

static via_status count_questions(fixture *fixture, uint32_t count, bool control)
{
    via_resource *buffers = NULL;
    VIA_TRY(stream_gate_require(fixture));
    VIA_TRY(fixture_random_bytes(fixture, count * sizeof *buffers, (uint8_t **)&buffers));
    for (uint32_t i = 0; i < count; i++)
        VIA_TRY(via_buffer_create(fixture->bridge, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE),
                                  &buffers[i]));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    static via_compute_ops counting_ops;
    true_ops = fixture->bridge->compute->ops;
    counting_ops = *true_ops;
    counting_ops.event_query = count_question;
    VIA_TRY(stream_gate_close(fixture, fixture->stream));
    fixture->bridge->compute->ops = &counting_ops;
    via_status status = destroy_in_flight(fixture, buffers, count, control);
    fixture->bridge->compute->ops = true_ops;
    VIA_TRY(stream_gate_open(status));
    return fixture_tidy(fixture);
}

static via_status destruction_is_linear(fixture *fixture)
{
    /* Each of llvmpipe's buffers has memory of its own, which keeps a file open. */
    bool few = fixture->info->api == VIA_API_OPENGL && fixture_is_software(fixture);
    uint32_t count = few ? 256 : fixture->thorough ? 20000 : 2000;

    /* A collection asks once about each timeline, and on binary semaphores a stream has several. */
    bool binary = fixture->info->semaphores == VIA_SEMAPHORES_BINARY;
    uint64_t each = QUESTIONS_EACH + (binary ? VIA_MOST_BINARY_TIMELINES : 0);

    VIA_TRY(count_questions(fixture, CONTROL_COUNT, true));
    CHECK(questions > each * CONTROL_COUNT);
    VIA_TRY(count_questions(fixture, count, false));
    CHECK(questions <= each * count);
    VIA_FORMAT(fixture->note, "%" PRIu64 " queries of events for %u resources", questions, count);
    return VIA_OK;
}

const fixture_case memory_stall_cases[] = {
    {"stall.destroying_frees_nothing", destroying_frees_nothing, EXTERNAL},
    {"stall.destroying_beside_a_kernel", destroying_beside_a_kernel, NEEDS_CUDA},
    {"stall.driver_calls_hold_no_lock", driver_calls_hold_no_lock, NEEDS_ANY_THREAD},
    {"link.ends_during_an_import", link_ends_during_an_import, EXTERNAL | NEEDS_KHRONOS},
    {"stall.destruction_is_linear", destruction_is_linear, EXTERNAL},
    {0},
};
