/* The bridge inside a program that uses the CUDA Runtime itself. */
#include "kit/cuda_check.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#define PAUSE_US 5000

static via_status round_trip(trial *trial, via_stream stream, uint32_t stamp)
{
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(trial, stream, buffer, stamp, PAUSE_US));
    return graphics_expect(trial, buffer, 0, &stamp, STAMP_SIZE);
}

static via_status any_kind_of_stream(trial *trial)
{
    int least = 0;
    int greatest = 0;
    cudaStream_t streams[] = {NULL, cudaStreamLegacy, cudaStreamPerThread, NULL, NULL};
    VIA_TRY(CUDA(cudaSetDevice, trial->info->cuda_device));
    VIA_TRY(CUDA(cudaDeviceGetStreamPriorityRange, &least, &greatest));
    VIA_TRY(CUDA(cudaStreamCreate, &streams[3]));
    VIA_TRY(CUDA(cudaStreamCreateWithPriority, &streams[4], cudaStreamNonBlocking, greatest));

    for (uint32_t i = 0; i < VIA_COUNT(streams); i++)
        VIA_TRY(round_trip(trial, streams[i], i + 1));
    VIA_TRY(CUDA(cudaStreamDestroy, streams[3]));
    return CUDA(cudaStreamDestroy, streams[4]);
}

static via_status capture_is_refused_and_survives(trial *trial)
{
    via_resource buffer;
    via_mapping mapped;
    cudaGraph_t graph = NULL;
    via_stream other = NULL;
    VIA_TRY(trial_stream(trial, &other));
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(CUDA(cudaStreamBeginCapture, trial->stream, cudaStreamCaptureModeGlobal));

    REFUSED(VIA_ERROR_CAPTURING, "map before the capture",
            via_map(trial->bridge, &(via_access){buffer, VIA_WRITE}, 1, trial->stream, &mapped));
    REFUSED(VIA_ERROR_CAPTURING, "captured", via_stream_wait(trial->bridge, trial->stream));

    /* Work that has nothing to do with the captured stream goes on. */
    VIA_TRY(round_trip(trial, other, 7));
    VIA_TRY(via_resource_destroy(trial->bridge, buffer));
    VIA_TRY(via_bridge_wait(trial->bridge));
    VIA_TRY(CUDA(cudaStreamEndCapture, trial->stream, &graph));
    return CUDA(cudaGraphDestroy, graph);
}

/* The step copies a word that a kernel outside the graph has stamped. */
static via_status capture_step(const trial *trial, void *to, const uint8_t *from,
                               cudaGraphExec_t *step)
{
    cudaGraph_t graph = NULL;
    VIA_TRY(CUDA(cudaStreamBeginCapture, trial->stream, cudaStreamCaptureModeGlobal));
    VIA_TRY(kernel_move(trial, trial->stream, (via_move_job){to, from, STAMP_SIZE, 0, 20}));
    VIA_TRY(CUDA(cudaStreamEndCapture, trial->stream, &graph));
    VIA_TRY(CUDA(cudaGraphInstantiate, step, graph, 0));
    return CUDA(cudaGraphDestroy, graph);
}

static via_status replay(trial *trial, uint32_t slots, uint32_t frames)
{
    via_ring ring;
    uint8_t *counter = NULL;
    cudaGraphExec_t steps[VIA_MAX_RING_SLOTS] = {0};
    VIA_TRY(trial_memory(trial, STAMP_SIZE, &counter));
    VIA_TRY(trial_ring(trial, (via_ring_desc){.slot_count = slots}, STAMP_SIZE, &ring));

    for (uint32_t frame = 0; frame < frames; frame++) {
        via_mapping mapped;
        via_ring_slot slot;
        VIA_TRY(kernel_move(trial, trial->stream,
                            (via_move_job){counter, NULL, STAMP_SIZE, frame + 1, 0}));
        VIA_TRY(via_ring_map(trial->bridge, ring, trial->stream, &mapped, &slot));
        if (!steps[slot.index])
            VIA_TRY(capture_step(trial, mapped.pointer, counter, &steps[slot.index]));
        VIA_TRY(CUDA(cudaGraphLaunch, steps[slot.index], trial->stream));
        VIA_TRY(via_ring_unmap(trial->bridge, ring, trial->stream));

        VIA_TRY(via_ring_take(trial->bridge, ring, &slot));
        painter_copy copy = stamp_copy(slot.resource, frame);
        copy.copy_lane = true;
        VIA_TRY(painter_do(trial->painter, copy));
        VIA_TRY(via_ring_release(trial->bridge, ring));
    }

    VIA_TRY(tray_expect_counting(trial, frames));
    for (uint32_t slot = 0; slot < slots; slot++)
        VIA_TRY(CUDA(cudaGraphExecDestroy, steps[slot]));
    return VIA_OK;
}

static via_status graphs_replay(trial *trial)
{
    uint32_t frames = trial->info->api == VIA_API_VULKAN ? 2000 : 200;
    VIA_TRY(replay(trial, 1, frames));
    return replay(trial, 3, frames);
}

const trial_case cuda_cases[] = {
    {"cuda.any_kind_of_stream", any_kind_of_stream, NEEDS_CUDA},
    {"cuda.capture_is_refused_and_survives", capture_is_refused_and_survives, NEEDS_CUDA},
    {"cuda.graphs_replay", graphs_replay, NEEDS_CUDA | NEEDS_ANY_THREAD},
    {0},
};
