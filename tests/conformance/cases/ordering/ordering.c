/* A later access never overtakes an earlier one. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/control.h"
#include "tests/conformance/fixture/steps.h"

#define PAUSE_US 4000
#define STALL 4
#define OLD 1
#define NEW 2
#define FRAMES 1000
#define STREAMS 12 /* more than the ledger has timelines */

/* Leaves a buffer that holds OLD and has been round both sides, as in a running program. */
static via_status prepare(trial *trial, via_resource *buffer)
{
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, *buffer, OLD, 0));
    VIA_TRY(painter_do(trial->painter, stamp_copy(*buffer, 0)));
    VIA_TRY(painter_finish(trial->painter));
    return via_bridge_wait(trial->bridge);
}

static via_status race_to_graphics(trial *trial, race *race, bool copy_lane, int visits)
{
    via_resource buffer;
    VIA_TRY(prepare(trial, &buffer));
    for (int visit = 1; visit < visits; visit++)
        VIA_TRY(kernel_stamp(trial, trial->stream, buffer, OLD, 0));
    VIA_TRY(via_bridge_wait(trial->bridge));

    painter_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = copy_lane;
    control_drop_waits(trial, race);
    via_status status = kernel_stamp(trial, trial->stream, buffer, NEW, race->strength * PAUSE_US);
    if (status == VIA_OK)
        status = painter_do(trial->painter, copy);
    control_restore_waits(trial, race);

    VIA_TRY(via_first_failure(status, painter_finish(trial->painter)));
    race->stale = tray_stamps(trial)[0] != NEW;
    return VIA_OK;
}

static via_status race_to_queue(trial *trial, race *race)
{
    return race_to_graphics(trial, race, false, 1);
}

static via_status race_to_copy_lane(trial *trial, race *race)
{
    return race_to_graphics(trial, race, true, 1);
}

/* The last unmap does not expect graphics, so the relay has to signal for it. */
static via_status race_through_relay(trial *trial, race *race)
{
    return race_to_graphics(trial, race, true, 3);
}

static via_status fetch_after_race(trial *trial, race *race, via_stream stream, via_resource buffer,
                                   uint8_t *memory)
{
    control_drop_waits(trial, race);
    via_status status = kernel_fetch_stamp(trial, stream, buffer, memory, 0);
    control_restore_waits(trial, race);

    uint32_t stamp = 0;
    VIA_TRY(status);
    VIA_TRY(via_memory_read(trial->bridge, memory, &stamp, STAMP_SIZE, stream));
    race->stale = stamp != NEW;
    return VIA_OK;
}

static via_status race_from_graphics(trial *trial, race *race)
{
    via_resource buffer;
    uint8_t *memory = NULL;
    VIA_TRY(trial_memory(trial, STAMP_SIZE, &memory));
    VIA_TRY(prepare(trial, &buffer));

    painter_copy copy = stamp_copy(buffer, 0);
    copy.store = copy.copy_lane = true;
    copy.stall = race->strength * STALL;
    tray_stamps(trial)[0] = NEW;
    VIA_TRY(painter_do(trial->painter, copy));
    return fetch_after_race(trial, race, trial->stream, buffer, memory);
}

static via_status race_to_overwrite(trial *trial, race *race)
{
    via_resource buffer;
    VIA_TRY(prepare(trial, &buffer));
    painter_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = true;
    copy.stall = race->strength * STALL;
    VIA_TRY(painter_do(trial->painter, copy));

    control_drop_waits(trial, race);
    via_status status = kernel_stamp(trial, trial->stream, buffer, NEW, 0);
    control_restore_waits(trial, race);

    VIA_TRY(via_first_failure(status, painter_finish(trial->painter)));
    race->stale = tray_stamps(trial)[0] != OLD;
    return VIA_OK;
}

static via_status race_between_streams(trial *trial, race *race)
{
    via_resource buffer;
    via_stream other = NULL;
    uint8_t *memory = NULL;
    VIA_TRY(trial_memory(trial, STAMP_SIZE, &memory));
    VIA_TRY(trial_stream(trial, &other));
    VIA_TRY(prepare(trial, &buffer));

    control_drop_waits(trial, race);
    via_status status = kernel_stamp(trial, trial->stream, buffer, NEW, race->strength * PAUSE_US);
    control_restore_waits(trial, race);
    VIA_TRY(status);
    return fetch_after_race(trial, race, other, buffer, memory);
}

/* The control does its work on a third stream, which the bridge is never told about. */
static via_status race_to_unmap_elsewhere(trial *trial, race *race)
{
    via_resource buffer;
    via_stream streams[2] = {0};
    VIA_TRY(trial_stream(trial, &streams[0]));
    VIA_TRY(trial_stream(trial, &streams[1]));
    VIA_TRY(prepare(trial, &buffer));

    via_mapping mapped;
    VIA_TRY(via_map(trial->bridge, &(via_access){buffer, VIA_WRITE}, 1, trial->stream, &mapped));
    via_move_job job = {mapped.pointer, NULL, STAMP_SIZE, NEW, race->strength * PAUSE_US};
    VIA_TRY(kernel_move(trial, race->sabotaged ? streams[1] : trial->stream, job));
    VIA_TRY(via_unmap(trial->bridge, &buffer, 1, streams[0]));

    painter_copy copy = stamp_copy(buffer, 0);
    copy.copy_lane = true;
    VIA_TRY(painter_do(trial->painter, copy));
    VIA_TRY(painter_finish(trial->painter));
    race->stale = tray_stamps(trial)[0] != NEW;
    return via_stream_wait(trial->bridge, streams[1]);
}

#define RACE_CASE(name, race)                                                                      \
    static via_status name(trial *trial)                                                           \
    {                                                                                              \
        return control_race(trial, race);                                                          \
    }

RACE_CASE(graphics_waits_for_kernel, race_to_queue)
RACE_CASE(copy_lane_waits_for_kernel, race_to_copy_lane)
RACE_CASE(unexpected_graphics_waits, race_through_relay)
RACE_CASE(kernel_waits_for_graphics, race_from_graphics)
RACE_CASE(writer_waits_for_reader, race_to_overwrite)
RACE_CASE(stream_waits_for_stream, race_between_streams)
RACE_CASE(unmap_on_another_stream, race_to_unmap_elsewhere)

static via_status stamp_frames(trial *trial, const via_stream *streams, uint32_t stream_count,
                               uint32_t frames)
{
    const uint32_t slow_every = 50;
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    memset(tray_stamps(trial), 0, FRAMES * STAMP_SIZE);

    for (uint32_t frame = 0; frame < frames; frame++) {
        painter_copy copy = stamp_copy(buffer, frame);
        copy.copy_lane = frame % 8 != 0;
        VIA_TRY(kernel_stamp(trial, streams[frame % stream_count], buffer, frame + 1,
                             frame % slow_every == 0 ? PAUSE_US : 0));
        VIA_TRY(painter_do(trial->painter, copy));
    }

    return tray_expect_counting(trial, frames);
}

static via_status thousand_frames(trial *trial)
{
    return stamp_frames(trial, &trial->stream, 1, FRAMES);
}

static via_status many_streams(trial *trial)
{
    via_stream streams[STREAMS] = {NULL}; /* the first is the default stream */
    for (size_t i = 1; i < STREAMS; i++)
        VIA_TRY(trial_stream(trial, &streams[i]));
    return stamp_frames(trial, streams, STREAMS, trial->thorough ? FRAMES : 10 * STREAMS);
}

/* Each side moves a stamp one place on, so a single lost ordering drops it. The host
 * never waits. */
static via_status alternating_rounds(trial *trial)
{
    const uint32_t stamp = 0x5eed4321;
    const size_t rounds = 255;
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, (2 * rounds + 1) * STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, stamp, 0));

    for (size_t place = 0; place < 2 * rounds; place += 2) {
        painter_copy copy = stamp_copy(buffer, 0);
        copy.offset = place * STAMP_SIZE;
        copy.shift = STAMP_SIZE;
        copy.store = copy.copy_lane = true;
        VIA_TRY(painter_do(trial->painter, copy));

        via_mapping mapped;
        VIA_TRY(via_map(trial->bridge, &(via_access){buffer, VIA_READ_WRITE}, 1, trial->stream,
                        &mapped));
        uint8_t *from = (uint8_t *)mapped.pointer + copy.offset + STAMP_SIZE;
        VIA_TRY(kernel_move(trial, trial->stream,
                            (via_move_job){from + STAMP_SIZE, from, STAMP_SIZE, 0, 0}));
        VIA_TRY(via_unmap(trial->bridge, &buffer, 1, trial->stream));
    }
    return graphics_expect(trial, buffer, 2 * rounds * STAMP_SIZE, &stamp, STAMP_SIZE);
}

const trial_case ordering_cases[] = {
    {"order.graphics_waits_for_kernel", graphics_waits_for_kernel, ANY_PATH},
    {"order.copy_lane_waits_for_kernel", copy_lane_waits_for_kernel, NEEDS_VULKAN},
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
