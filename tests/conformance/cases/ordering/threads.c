/* Calls from several threads at once. */
#include "os/thread.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/thread_group.h"

#define FRAMES 200
#define RIVALS 4
#define TURNS 100

static via_status produce_frames(const group_thread *member)
{
    const fixture *fixture = member->fixture;
    via_ring ring = *(via_ring *)member->shared;
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        via_mapping mapped;
        VIA_TRY(via_ring_map(fixture->bridge, ring, member->stream, &mapped, NULL));
        VIA_TRY(
            kernel_move(fixture, member->stream,
                        (via_move_job){mapped.pointer, NULL, STAMP_SIZE, frame, frame % 7 * 50}));
        VIA_TRY(via_ring_unmap(fixture->bridge, ring, member->stream));
    }
    return VIA_OK;
}

static via_status consume_frames(const group_thread *member)
{
    const fixture *fixture = member->fixture;
    via_ring ring = *(via_ring *)member->shared;
    for (uint32_t place = 0; place < FRAMES; place++) {
        via_ring_slot slot;
        VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
        VIA_TRY(renderer_do(fixture->renderer, stamp_copy(slot.resource, place)));
        VIA_TRY(via_ring_release(fixture->bridge, ring));
    }
    return renderer_finish(fixture->renderer);
}

static via_status blocking_ring(fixture *fixture)
{
    via_ring ring;
    VIA_TRY(fixture_ring(fixture, (via_ring_desc){.flags = VIA_RING_BLOCKING}, STAMP_SIZE, &ring));
    VIA_TRY(thread_group_run(fixture, 1, produce_frames, consume_frames, &ring));
    return host_buffer_expect_counting(fixture, FRAMES);
}

/* Whoever maps the buffer copies its latest stamp one place on, so a lost ordering leaves a gap. */
typedef struct stamp_chain {
    via_resource buffer;
    uint32_t passes; /* guarded by the mapping itself */
} stamp_chain;

static via_status extend_chain(const group_thread *member)
{
    const fixture *fixture = member->fixture;
    stamp_chain *stamp_chain = member->shared;
    for (uint32_t turn = 0; turn < TURNS;) {
        via_mapping mapped;
        via_status status =
            via_map(fixture->bridge, &(via_access){stamp_chain->buffer, VIA_READ_WRITE}, 1,
                    member->stream, &mapped);
        if (status == VIA_ERROR_ALREADY_MAPPED) {
            via_thread_yield();
            continue;
        }
        VIA_TRY(status);

        uint8_t *from = (uint8_t *)mapped.pointer + stamp_chain->passes++ * STAMP_SIZE;
        via_move_job job = {from + STAMP_SIZE, from, STAMP_SIZE, 0, turn++ % 5 * 50};
        status = kernel_move(fixture, member->stream, job);
        VIA_TRY(VIA_FIRST_FAILURE(
            status, via_unmap(fixture->bridge, &stamp_chain->buffer, 1, member->stream)));
    }
    return VIA_OK;
}

static via_status rivals_for_one_buffer(fixture *fixture)
{
    const size_t last = (size_t)RIVALS * TURNS * STAMP_SIZE;
    const uint32_t stamp = 0x5eed1234;
    stamp_chain stamp_chain = {0};
    VIA_TRY(fixture_buffer(fixture, last + STAMP_SIZE, &stamp_chain.buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, stamp_chain.buffer, stamp, 0));
    VIA_TRY(thread_group_run(fixture, RIVALS - 1, extend_chain, extend_chain, &stamp_chain));
    return graphics_expect(fixture, stamp_chain.buffer, last, &stamp, STAMP_SIZE);
}

const fixture_case thread_cases[] = {
    {"threads.blocking_ring", blocking_ring, NEEDS_ANY_THREAD},
    {"threads.rivals_for_one_buffer", rivals_for_one_buffer, NEEDS_ANY_THREAD},
    {0},
};
