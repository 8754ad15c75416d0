#include "bench/baselines/raw_create.h"

#include "bench/baselines/raw_share.h"

typedef struct raw_creation {
    const via_kit *kit;
    size_t size;
} raw_creation;

static via_status create_and_destroy(void *state, uint32_t count)
{
    const raw_creation *raw = state;
    via_status status = VIA_OK;
    for (uint32_t i = 0; i < count && status == VIA_OK; i++) {
        raw_share share = {0};
        status = raw_share_create_buffer(raw->kit, raw->size, &share);
        raw_share_destroy(raw->kit, &share);
    }
    return status;
}

via_status raw_create_compare(bench_context *context, bench_contender ours, size_t size,
                              bench_result *result)
{
    bool shares = via_bridge_get_info(context->bridge)->semaphores != VIA_SEMAPHORES_DEFAULT;
    raw_creation raw = {&context->kit, size};
    return bench_compare(ours, (bench_contender){shares ? create_and_destroy : NULL, NULL, &raw},
                         result);
}

via_status raw_device_memory_used(uint64_t *bytes)
{
    size_t available = 0;
    size_t total = 0;
    VIA_TRY(CUDA(cudaMemGetInfo, &available, &total));
    *bytes = total - available;
    return VIA_OK;
}
