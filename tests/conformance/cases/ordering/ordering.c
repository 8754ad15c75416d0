/* A later access never overtakes an earlier one. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/control.h"
#include "tests/conformance/fixture/steps.h"

#define PAUSE_US 4000
#define STALL 4
#define OLD 1
#define NEW 2
#define FRAMES 1000
#define STREAMS 12

/* Makes a buffer that holds OLD and that both sides have used, as in a running program. */
static via_status prepare(fixture *fixture, via_resource *buffer)
{
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, *buffer, OLD, 0));
    VIA_TRY(renderer_do(fixture->renderer, stamp_copy(*buffer, 0)));
    VIA_TRY(renderer_finish(fixture->renderer));
    return via_bridge_wait(fixture->bridge);
}

static via_status race_to_graphics(fixture *fixture, race *race, bool copy_lane, int visits)
{
    via_resource buffer;
    VIA_TRY(prepare(fixture, &buffer));
    for (int visit = 1; visit < visits; visit++)
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, OLD, 0));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    renderer_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = copy_lane;
    control_drop_waits(fixture, race);
    via_status status =
        kernel_stamp(fixture, fixture->stream, buffer, NEW, race->strength * PAUSE_US);
    if (status == VIA_OK)
        status = renderer_do(fixture->renderer, copy);
    control_restore_waits(fixture, race);

    VIA_TRY(VIA_FIRST_FAILURE(status, renderer_finish(fixture->renderer)));
    race->stale = host_buffer_stamps(fixture)[0] != NEW;
    return VIA_OK;
}

static via_status race_to_queue(fixture *fixture, race *race)
{
    return race_to_graphics(fixture, race, false, 1);
}

static via_status race_to_copy_lane(fixture *fixture, race *race)
{
    return race_to_graphics(fixture, race, true, 1);
}

/* The frame has more maps than the one before it. */
static via_status race_after_more_maps(fixture *fixture, race *race)
{
    return race_to_graphics(fixture, race, true, 3);
}

static via_status fetch_after_race(fixture *fixture, race *race, via_stream stream,
                                   via_resource buffer, uint8_t *memory)
{
    control_drop_waits(fixture, race);
    via_status status = kernel_fetch_stamp(fixture, stream, buffer, memory, 0);
    control_restore_waits(fixture, race);

    uint32_t stamp = 0;
    VIA_TRY(status);
    VIA_TRY(via_memory_read(fixture->bridge, memory, &stamp, STAMP_SIZE, stream));
    race->stale = stamp != NEW;
    return VIA_OK;
}

static via_status race_from_graphics(fixture *fixture, race *race)
{
    via_resource buffer;
    uint8_t *memory = NULL;
    VIA_TRY(fixture_memory(fixture, STAMP_SIZE, &memory));
    VIA_TRY(prepare(fixture, &buffer));

    renderer_copy copy = stamp_copy(buffer, 0);
    copy.store = copy.copy_lane = true;
    copy.stall = race->strength * STALL;
    host_buffer_stamps(fixture)[0] = NEW;
    VIA_TRY(renderer_do(fixture->renderer, copy));
    return fetch_after_race(fixture, race, fixture->stream, buffer, memory);
}

static via_status race_to_overwrite(fixture *fixture, race *race)
{
    via_resource buffer;
    VIA_TRY(prepare(fixture, &buffer));
    renderer_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = true;
    copy.stall = race->strength * STALL;
    VIA_TRY(renderer_do(fixture->renderer, copy));

    control_drop_waits(fixture, race);
    via_status status = kernel_stamp(fixture, fixture->stream, buffer, NEW, 0);
    control_restore_waits(fixture, race);

    VIA_TRY(VIA_FIRST_FAILURE(status, renderer_finish(fixture->renderer)));
    race->stale = host_buffer_stamps(fixture)[0] != OLD;
    return VIA_OK;
}

static via_status race_between_streams(fixture *fixture, race *race)
{
    via_resource buffer;
    via_stream other = NULL;
    uint8_t *memory = NULL;
    VIA_TRY(fixture_memory(fixture, STAMP_SIZE, &memory));
    VIA_TRY(fixture_stream(fixture, &other));
    VIA_TRY(prepare(fixture, &buffer));

    control_drop_waits(fixture, race);
    via_status status =
        kernel_stamp(fixture, fixture->stream, buffer, NEW, race->strength * PAUSE_US);
    control_restore_waits(fixture, race);
    VIA_TRY(status);
    return fetch_after_race(fixture, race, other, buffer, memory);
}

/* The control does its work on a third stream, which the bridge is never told about. */
static via_status race_to_unmap_elsewhere(fixture *fixture, race *race)
{
    via_resource buffer;
    via_stream streams[2] = {0};
    VIA_TRY(fixture_stream(fixture, &streams[0]));
    VIA_TRY(fixture_stream(fixture, &streams[1]));
    VIA_TRY(prepare(fixture, &buffer));

    via_mapping mapped;
    VIA_TRY(
        via_map(fixture->bridge, &(via_access){buffer, VIA_WRITE}, 1, fixture->stream, &mapped));
    via_move_job job = {mapped.pointer, NULL, STAMP_SIZE, NEW, race->strength * PAUSE_US};
    VIA_TRY(kernel_move(fixture, race->sabotaged ? streams[1] : fixture->stream, job));
    VIA_TRY(via_unmap(fixture->bridge, &buffer, 1, streams[0]));

    renderer_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = true;
    VIA_TRY(renderer_do(fixture->renderer, copy));
    VIA_TRY(renderer_finish(fixture->renderer));
    race->stale = host_buffer_stamps(fixture)[0] != NEW;
    return via_stream_wait(fixture->bridge, streams[1]);
}

#define RACE_CASE(name, race)                                                                      \
    static via_status name(fixture *fixture)                                                       \
    {                                                                                              \
        return control_race(fixture, race);                                                        \
    }

RACE_CASE(graphics_waits_for_kernel, race_to_queue)
RACE_CASE(copy_lane_waits_for_kernel, race_to_copy_lane)
RACE_CASE(unexpected_graphics_waits, race_after_more_maps)
RACE_CASE(kernel_waits_for_graphics, race_from_graphics)
RACE_CASE(writer_waits_for_reader, race_to_overwrite)
RACE_CASE(stream_waits_for_stream, race_between_streams)
RACE_CASE(unmap_on_another_stream, race_to_unmap_elsewhere)

static via_status stamp_frames(fixture *fixture, const via_stream *streams, uint32_t stream_count,
                               uint32_t frames)
{
    const uint32_t slow_every = 50;
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    memset(host_buffer_stamps(fixture), 0, FRAMES * STAMP_SIZE);

    for (uint32_t frame = 0; frame < frames; frame++) {
        renderer_copy copy = stamp_copy(buffer, frame);
        copy.copy_lane = frame % 8 != 0;
        VIA_TRY(kernel_stamp(fixture, streams[frame % stream_count], buffer, frame + 1,
                             frame % slow_every == 0 ? PAUSE_US : 0));
        VIA_TRY(renderer_do(fixture->renderer, copy));
    }

    return host_buffer_expect_counting(fixture, frames);
}

static via_status thousand_frames(fixture *fixture)
{
    return stamp_frames(fixture, &fixture->stream, 1, FRAMES);
}

static via_status many_streams(fixture *fixture)
{
    via_stream streams[STREAMS] = {NULL}; /* the first is the default stream */
    for (size_t i = 1; i < STREAMS; i++)
        VIA_TRY(fixture_stream(fixture, &streams[i]));
    return stamp_frames(fixture, streams, STREAMS, fixture->thorough ? FRAMES : 10 * STREAMS);
}

/* Each side moves a stamp one place on, so a single lost ordering drops it. The host
 * never waits. */
static via_status alternating_rounds(fixture *fixture)
{
    const uint32_t stamp = 0x5eed4321;
    const size_t rounds = 255;
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, (2 * rounds + 1) * STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, stamp, 0));

    for (size_t place = 0; place < 2 * rounds; place += 2) {
        renderer_copy copy = stamp_copy(buffer, 0);
        copy.offset = place * STAMP_SIZE;
        copy.shift = STAMP_SIZE;
        copy.store = copy.copy_lane = true;
        VIA_TRY(renderer_do(fixture->renderer, copy));

        via_mapping mapped;
        VIA_TRY(via_map(fixture->bridge, &(via_access){buffer, VIA_READ_WRITE}, 1, fixture->stream,
                        &mapped));
        uint8_t *from = (uint8_t *)mapped.pointer + copy.offset + STAMP_SIZE;
        VIA_TRY(kernel_move(fixture, fixture->stream,
                            (via_move_job){from + STAMP_SIZE, from, STAMP_SIZE, 0, 0}));
        VIA_TRY(via_unmap(fixture->bridge, &buffer, 1, fixture->stream));
    }
    return graphics_expect(fixture, buffer, 2 * rounds * STAMP_SIZE, &stamp, STAMP_SIZE);
}

const fixture_case ordering_cases[] = {
    {"order.graphics_waits_for_kernel", graphics_waits_for_kernel, ANY_PATH},
    {"order.copy_lane_waits_for_kernel", copy_lane_waits_for_kernel, NEEDS_COPY_LANE},
    {"order.unexpected_graphics_waits", unexpected_graphics_waits, ANY_PATH},
    {"order.kernel_waits_for_graphics", kernel_waits_for_graphics, NEEDS_OVERLAP},
    {"order.writer_waits_for_reader", writer_waits_for_reader, NEEDS_OVERLAP | NEEDS_ONE_COPY},
    {"order.stream_waits_for_stream", stream_waits_for_stream, ANY_PATH},
    {"order.unmap_on_another_stream", unmap_on_another_stream, ANY_PATH},
    {"order.thousand_frames", thousand_frames, ANY_PATH},
    {"order.many_streams", many_streams, ANY_PATH},
    {"order.alternating_rounds", alternating_rounds, ANY_PATH},
    {0},
};
