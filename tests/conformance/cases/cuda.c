/* The bridge inside a program that uses the CUDA Runtime itself. */
#include "cases.h"
#include "errands.h"
#include "support/cuda_check.h"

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
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(CUDA(cudaStreamBeginCapture, trial->stream, cudaStreamCaptureModeGlobal));

    REFUSED(VIA_ERROR_CAPTURING, "map before the capture",
            via_map(trial->bridge, &(via_access){buffer, VIA_WRITE}, 1, trial->stream, &mapped));
    REFUSED(VIA_ERROR_CAPTURING, "captured", via_stream_wait(trial->bridge, trial->stream));
    VIA_TRY(CUDA(cudaStreamEndCapture, trial->stream, &graph));
    return CUDA(cudaGraphDestroy, graph);
}

const trial_case cuda_cases[] = {
    {"cuda.any_kind_of_stream", any_kind_of_stream, NEEDS_CUDA},
    {"cuda.capture_is_refused_and_survives", capture_is_refused_and_survives, NEEDS_CUDA},
    {0},
};
