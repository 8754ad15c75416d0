/* The bridge inside a program that uses the CUDA Runtime itself. */
#include "kit/cuda_check.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#define PAUSE_US 5000

static via_status round_trip(fixture *fixture, via_stream stream, uint32_t stamp)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, stream, buffer, stamp, PAUSE_US));
    return graphics_expect(fixture, buffer, 0, &stamp, STAMP_SIZE);
}

static via_status any_kind_of_stream(fixture *fixture)
{
    int least = 0;
    int greatest = 0;
    cudaStream_t streams[] = {NULL, cudaStreamLegacy, cudaStreamPerThread, NULL, NULL};
    VIA_TRY(CUDA(cudaSetDevice, fixture->info->cuda_device));
    VIA_TRY(CUDA(cudaDeviceGetStreamPriorityRange, &least, &greatest));
    VIA_TRY(CUDA(cudaStreamCreate, &streams[3]));
    VIA_TRY(CUDA(cudaStreamCreateWithPriority, &streams[4], cudaStreamNonBlocking, greatest));

    for (uint32_t i = 0; i < VIA_COUNT(streams); i++)
        VIA_TRY(round_trip(fixture, streams[i], i + 1));
    VIA_TRY(CUDA(cudaStreamDestroy, streams[3]));
    return CUDA(cudaStreamDestroy, streams[4]);
}

static via_status capture_is_refused_and_survives(fixture *fixture)
{
    via_resource buffer;
    via_mapping mapped;
    cudaGraph_t graph = NULL;
    via_stream other = NULL;
    VIA_TRY(fixture_stream(fixture, &other));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(CUDA(cudaStreamBeginCapture, fixture->stream, cudaStreamCaptureModeGlobal));

    REFUSED(
        VIA_ERROR_CAPTURING, "map before the capture",
        via_map(fixture->bridge, &(via_access){buffer, VIA_WRITE}, 1, fixture->stream, &mapped));
    REFUSED(VIA_ERROR_CAPTURING, "captured", via_stream_wait(fixture->bridge, fixture->stream));

    /* Work that has nothing to do with the captured stream goes on. */
    VIA_TRY(round_trip(fixture, other, 7));
    VIA_TRY(via_resource_destroy(fixture->bridge, buffer));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    VIA_TRY(CUDA(cudaStreamEndCapture, fixture->stream, &graph));
    return CUDA(cudaGraphDestroy, graph);
}

/* The step copies a word that a kernel outside the graph has stamped. */
static via_status capture_step(const fixture *fixture, void *to, const uint8_t *from,
                               cudaGraphExec_t *step)
{
    cudaGraph_t graph = NULL;
    VIA_TRY(CUDA(cudaStreamBeginCapture, fixture->stream, cudaStreamCaptureModeGlobal));
    VIA_TRY(kernel_move(fixture, fixture->stream, (via_move_job){to, from, STAMP_SIZE, 0, 20}));
    VIA_TRY(CUDA(cudaStreamEndCapture, fixture->stream, &graph));
    VIA_TRY(CUDA(cudaGraphInstantiate, step, graph, 0));
    return CUDA(cudaGraphDestroy, graph);
}

static via_status replay(fixture *fixture, uint32_t slots, uint32_t frames)
{
    via_ring ring;
    uint8_t *counter = NULL;
    cudaGraphExec_t steps[VIA_MAX_RING_SLOTS] = {0};
    VIA_TRY(fixture_memory(fixture, STAMP_SIZE, &counter));
    VIA_TRY(fixture_ring(fixture, (via_ring_desc){.slot_count = slots}, STAMP_SIZE, &ring));

    for (uint32_t frame = 0; frame < frames; frame++) {
        via_mapping mapped;
        via_ring_slot slot;
        VIA_TRY(kernel_move(fixture, fixture->stream,
                            (via_move_job){counter, NULL, STAMP_SIZE, frame + 1, 0}));
        VIA_TRY(via_ring_map(fixture->bridge, ring, fixture->stream, &mapped, &slot));
        if (!steps[slot.index])
            VIA_TRY(capture_step(fixture, mapped.pointer, counter, &steps[slot.index]));
        VIA_TRY(CUDA(cudaGraphLaunch, steps[slot.index], fixture->stream));
        VIA_TRY(via_ring_unmap(fixture->bridge, ring, fixture->stream));

        VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
        renderer_copy copy = stamp_copy(slot.resource, frame);
        copy.copy_lane = true;
        VIA_TRY(renderer_do(fixture->renderer, copy));
        VIA_TRY(via_ring_release(fixture->bridge, ring));
    }

    VIA_TRY(host_buffer_expect_counting(fixture, frames));
    for (uint32_t slot = 0; slot < slots; slot++)
        VIA_TRY(CUDA(cudaGraphExecDestroy, steps[slot]));
    return VIA_OK;
}

static via_status graphs_replay(fixture *fixture)
{
    uint32_t frames = fixture->info->api == VIA_API_VULKAN ? 2000 : 200;
    VIA_TRY(replay(fixture, 1, frames));
    return replay(fixture, 3, frames);
}

const fixture_case cuda_cases[] = {
    {"cuda.any_kind_of_stream", any_kind_of_stream, NEEDS_CUDA},
    {"cuda.capture_is_refused_and_survives", capture_is_refused_and_survives, NEEDS_CUDA},
    {"cuda.graphs_replay", graphs_replay, NEEDS_CUDA | NEEDS_ANY_THREAD},
    {0},
};
