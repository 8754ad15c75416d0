/* Calls from several threads at once. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/thread_group.h"

#include <sched.h>

#define FRAMES 200
#define RIVALS 4
#define TURNS 100

static via_status produce_frames(const crew_member *member)
{
    const trial *trial = member->trial;
    via_ring ring = *(via_ring *)member->shared;
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        via_mapping mapped;
        VIA_TRY(via_ring_map(trial->bridge, ring, member->stream, &mapped, NULL));
        VIA_TRY(
            kernel_move(trial, member->stream,
                        (via_move_job){mapped.pointer, NULL, STAMP_SIZE, frame, frame % 7 * 50}));
        VIA_TRY(via_ring_unmap(trial->bridge, ring, member->stream));
    }
    return VIA_OK;
}

static via_status consume_frames(const crew_member *member)
{
    const trial *trial = member->trial;
    via_ring ring = *(via_ring *)member->shared;
    for (uint32_t place = 0; place < FRAMES; place++) {
        via_ring_slot slot;
        VIA_TRY(via_ring_take(trial->bridge, ring, &slot));
        VIA_TRY(painter_do(trial->painter, stamp_copy(slot.resource, place)));
        VIA_TRY(via_ring_release(trial->bridge, ring));
    }
    return painter_finish(trial->painter);
}

static via_status blocking_ring(trial *trial)
{
    via_ring ring;
    VIA_TRY(trial_ring(trial, (via_ring_desc){.flags = VIA_RING_BLOCKING}, STAMP_SIZE, &ring));
    VIA_TRY(crew_run(trial, 1, produce_frames, consume_frames, &ring));
    return tray_expect_counting(trial, FRAMES);
}

/* Whoever maps the buffer copies its latest stamp one place on, so a lost ordering leaves a gap. */
typedef struct baton {
    via_resource buffer;
    uint32_t passes; /* guarded by the mapping itself */
} baton;

static via_status pass_baton(const crew_member *member)
{
    const trial *trial = member->trial;
    baton *baton = member->shared;
    for (uint32_t turn = 0; turn < TURNS;) {
        via_mapping mapped;
        via_status status = via_map(trial->bridge, &(via_access){baton->buffer, VIA_READ_WRITE}, 1,
                                    member->stream, &mapped);
        if (status == VIA_ERROR_ALREADY_MAPPED) {
            (void)sched_yield();
            continue;
        }
        VIA_TRY(status);

        uint8_t *from = (uint8_t *)mapped.pointer + baton->passes++ * STAMP_SIZE;
        via_move_job job = {from + STAMP_SIZE, from, STAMP_SIZE, 0, turn++ % 5 * 50};
        status = kernel_move(trial, member->stream, job);
        VIA_TRY(
            via_first_failure(status, via_unmap(trial->bridge, &baton->buffer, 1, member->stream)));
    }
    return VIA_OK;
}

static via_status rivals_for_one_buffer(trial *trial)
{
    const size_t last = (size_t)RIVALS * TURNS * STAMP_SIZE;
    const uint32_t stamp = 0x5eed1234;
    baton baton = {0};
    VIA_TRY(trial_buffer(trial, last + STAMP_SIZE, &baton.buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, baton.buffer, stamp, 0));
    VIA_TRY(crew_run(trial, RIVALS - 1, pass_baton, pass_baton, &baton));
    return graphics_expect(trial, baton.buffer, last, &stamp, STAMP_SIZE);
}

const trial_case thread_cases[] = {
    {"threads.blocking_ring", blocking_ring, NEEDS_ANY_THREAD},
    {"threads.rivals_for_one_buffer", rivals_for_one_buffer, NEEDS_ANY_THREAD},
    {0},
};
