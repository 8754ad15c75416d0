/* Scans and compaction beside CUB, whose results they must equal bit for bit. The values are small
 * whole numbers, so that float sums are exact in any order. */
#include "base/random.h"
#include "base/text.h"
#include "bench/baselines/cub_scan.h"
#include "bench/bench.h"
#include "demos/app/memory_budget.h"
#include "demos/scan/values.h"

#ifdef VIA_WITH_CUDA_RUNTIME
#include "kit/cuda_check.h"

#include <stdlib.h>

#define PERIOD ((size_t)1 << 18) /* the data repeats after so many elements */
#define LEAST_LOG 10
#define MOST_LOG 28
#define MOST ((size_t)1 << MOST_LOG)
#define SWEEP_BATCH_US 2e3
#define SCANS_IN_A_GRAPH 8
#define MEAN_SEGMENT 64
#define ROWS 4096
#define ROW_LENGTH 1024
#define TORCH_ROWS_US 32

typedef struct fixture {
    const bench_context *context;
    via_scanner scanner;
    size_t capacity; /* in elements, a multiple of PERIOD */
    char *input;
    char *output;
    uint8_t *flags;
    uint8_t *keys; /* each segment's number, which CUB takes in place of its head */
    uint32_t *kept;
    void *scratch;
    uint8_t host[2][PERIOD * sizeof(uint64_t)];

    via_scan_desc scan;
    via_compact_desc compact; /* runs in place of the scan, if it has a count */
} fixture;

typedef struct contender {
    fixture *fixture;
    bool ours;
    cudaGraphExec_t graph;
} contender;

static via_status queue_once(const contender *one)
{
    fixture *fixture = one->fixture;
    via_bridge *bridge = fixture->context->bridge;
    if (fixture->compact.count != 0)
        return one->ours ? via_compact(bridge, fixture->scanner, &fixture->compact)
                         : cub_select(fixture->scratch, &fixture->compact);
    if (one->ours)
        return via_scan(bridge, fixture->scanner, &fixture->scan);
    return fixture->scan.heads || fixture->scan.shape
               ? cub_scan_by_key(fixture->scratch, &fixture->scan, fixture->keys)
               : cub_scan(fixture->scratch, &fixture->scan);
}

static via_status run(void *state, uint32_t frames)
{
    const contender *one = state;
    const bench_context *context = one->fixture->context;
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(one->graph ? CUDA(cudaGraphLaunch, one->graph, context->stream) : queue_once(one));
    return via_stream_wait(context->bridge, context->stream);
}

static via_status capture(contender *one)
{
    cudaStream_t stream = one->fixture->context->stream;
    VIA_TRY(CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeGlobal));
    via_status status = VIA_OK;
    for (int i = 0; i < SCANS_IN_A_GRAPH && status == VIA_OK; i++)
        status = queue_once(one);

    cudaGraph_t graph = NULL;
    status = VIA_FIRST_FAILURE(status, CUDA(cudaStreamEndCapture, stream, &graph));
    if (status == VIA_OK)
        status = CUDA(cudaGraphInstantiate, &one->graph, graph, 0);
    if (graph)
        (void)cudaGraphDestroy(graph);
    return status;
}

/* Runs it once more, and reads the end of its output, which depends on all the rest. */
static via_status read_end(contender *one, size_t *size)
{
    fixture *fixture = one->fixture;
    const bench_context *context = fixture->context;
    size_t each = via_scalar_size(fixture->scan.type);
    VIA_TRY(CUDA(cudaMemsetAsync, fixture->scan.output, one->ours, fixture->scan.count * each,
                 context->stream));
    VIA_TRY(run(one, 1));

    uint32_t count = (uint32_t)fixture->scan.count;
    if (fixture->compact.count != 0)
        VIA_TRY(
            via_memory_read(context->bridge, fixture->kept, &count, sizeof count, context->stream));
    *size = VIA_MIN(count, PERIOD) * each;
    return via_memory_read(context->bridge, (char *)fixture->scan.output + count * each - *size,
                           fixture->host[one->ours], *size, context->stream);
}

static via_status compare_contenders(contender pair[2], double batch_us, bench_result *result)
{
    VIA_TRY(bench_compare_in((bench_contender){run, NULL, &pair[0]},
                             (bench_contender){run, NULL, &pair[1]}, batch_us, result));
    size_t sizes[2] = {0};
    for (size_t i = 0; i < 2; i++)
        VIA_TRY(read_end(&pair[i], &sizes[i]));
    if (sizes[0] != sizes[1] ||
        memcmp(pair->fixture->host[0], pair->fixture->host[1], sizes[0]) != 0)
        return VIA_FAIL(VIA_ERROR_DRIVER, "the result differs from CUB's");
    return VIA_OK;
}

static via_status compare(fixture *fixture, bool in_graph, double batch_us, bench_result *result)
{
    contender pair[] = {{fixture, true, NULL}, {fixture, false, NULL}};
    via_status status = VIA_OK;
    for (size_t i = 0; in_graph && i < 2 && status == VIA_OK; i++)
        status = capture(&pair[i]);
    if (status == VIA_OK)
        status = compare_contenders(pair, batch_us, result);

    for (size_t i = 0; i < 2; i++) {
        if (pair[i].graph)
            (void)cudaGraphExecDestroy(pair[i].graph);
    }
    result->ours_us /= in_graph ? SCANS_IN_A_GRAPH : 1;
    result->baseline_us /= in_graph ? SCANS_IN_A_GRAPH : 1;
    return status;
}

/* Fills the memory with copies of one period. */
static via_status repeat(const fixture *fixture, void *memory, const void *period, size_t each)
{
    const bench_context *context = fixture->context;
    size_t size = fixture->capacity * each;
    VIA_TRY(via_memory_write(context->bridge, memory, period, PERIOD * each, context->stream));
    for (size_t done = PERIOD * each; done < size; done *= 2)
        VIA_TRY(CUDA(cudaMemcpyAsync, (char *)memory + done, memory, VIA_MIN(done, size - done),
                     cudaMemcpyDeviceToDevice, context->stream));
    return VIA_OK;
}

/* Floats lie round zero, so that their sums stay small. */
static via_status fill_values(fixture *fixture, via_scalar type, uint64_t count)
{
    uint64_t random = 1;
    for (size_t i = 0; i < PERIOD; i++) {
        float value = (float)via_random_below(&random, 9) - (via_scalar_is_float(type) ? 4 : 0);
        via_store(type, fixture->host[0], i, via_from_float(type, value));
    }
    fixture->scan = VIA_DESC(via_scan_desc, .input = fixture->input, .output = fixture->output,
                             .count = count, .type = type, .stream = fixture->context->stream);
    return repeat(fixture, fixture->input, fixture->host[0], via_scalar_size(type));
}

/* One flag in so many is set: at random, or evenly. */
static via_status fill_flags(fixture *fixture, uint32_t spacing, bool evenly)
{
    uint64_t random = 2;
    uint8_t key = 0;
    for (size_t i = 0; i < PERIOD; i++) {
        bool set = i == 0 || (evenly ? i % spacing : via_random_below(&random, spacing)) == 0;
        if (set && i != 0)
            key = (uint8_t)(key % UINT8_MAX + 1); /* only a period's first segment has the key 0 */
        fixture->host[0][i] = set;
        fixture->host[1][i] = key;
    }
    VIA_TRY(repeat(fixture, fixture->flags, fixture->host[0], 1));
    return repeat(fixture, fixture->keys, fixture->host[1], 1);
}

static via_status sweep_one(fixture *fixture, uint32_t log_count, unsigned way, bench_result *worst)
{
    static const char *const offsets[] = {"aligned", "input offset", "both offset"};
    size_t each = via_scalar_size(fixture->scan.type);
    fixture->scan.count = UINT64_C(1) << log_count;
    fixture->scan.input = fixture->input + (way / 2 >= 1 ? each : 0);
    fixture->scan.output = fixture->output + (way / 2 == 2 ? each : 0);

    char name[64];
    bench_result result = {0};
    VIA_FORMAT(name, "%s, 2^%u, %s, %s", scalar_name(fixture->scan.type), log_count,
               offsets[way / 2], way % 2 ? "graph" : "stream");
    if (compare(fixture, way % 2, SWEEP_BATCH_US, &result) != VIA_OK)
        return VIA_FAIL(VIA_ERROR_DRIVER, "%s: %s", name, via_error_message());
    bench_add_part(worst, name, &result);
    return VIA_OK;
}

static via_status sweep(fixture *fixture, bench_result *worst)
{
    for (via_scalar type = VIA_SCALAR_I32; type <= VIA_SCALAR_F64; type++) {
        VIA_TRY(fill_values(fixture, type, 0));
        for (uint32_t log_count = LEAST_LOG; log_count <= MOST_LOG; log_count += 2) {
            for (unsigned way = 0; way < 6; way++)
                VIA_TRY(sweep_one(fixture, log_count, way, worst));
        }
    }
    return VIA_OK;
}

static via_status rows(fixture *fixture, bench_result *result)
{
    static const uint64_t shape[] = {ROWS, ROW_LENGTH};
    VIA_TRY(fill_values(fixture, VIA_SCALAR_F32, (uint64_t)ROWS * ROW_LENGTH));
    VIA_TRY(fill_flags(fixture, ROW_LENGTH, true));
    fixture->scan.shape = shape;
    fixture->scan.dimensions = 2;
    fixture->scan.axis = 1;
    VIA_TRY(compare(fixture, false, BENCH_BATCH_US, result));
    result->baseline_us = bench_on_an_h100(fixture->context, TORCH_ROWS_US);
    return VIA_OK;
}

static via_status segments(fixture *fixture, bench_result *result)
{
    VIA_TRY(fill_values(fixture, VIA_SCALAR_F32, MOST));
    VIA_TRY(fill_flags(fixture, MEAN_SEGMENT, false));
    fixture->scan.heads = fixture->flags;
    return compare(fixture, false, BENCH_BATCH_US, result);
}

static via_status compaction(fixture *fixture, bench_result *result)
{
    VIA_TRY(fill_values(fixture, VIA_SCALAR_U32, MOST));
    VIA_TRY(fill_flags(fixture, 2, false));
    fixture->compact =
        VIA_DESC(via_compact_desc, .input = fixture->input, .output = fixture->output,
                 .count = MOST, .element_size = sizeof(uint32_t), .mask = fixture->flags,
                 .kept = fixture->kept, .stream = fixture->context->stream);
    return compare(fixture, false, BENCH_BATCH_US, result);
}

static via_status allocate(fixture *fixture, size_t each)
{
    via_bridge *bridge = fixture->context->bridge;
    size_t count = fixture->capacity;
    VIA_TRY(memory_budget_check(bridge, count, "values", 2 * each + 2, 0));
    VIA_TRY(via_scanner_create(bridge, &fixture->scanner));
    VIA_TRY(via_memory_create(bridge, count * each, (void **)&fixture->input));
    VIA_TRY(via_memory_create(bridge, count * each, (void **)&fixture->output));
    VIA_TRY(via_memory_create(bridge, count, (void **)&fixture->flags));
    VIA_TRY(via_memory_create(bridge, count, (void **)&fixture->keys));
    VIA_TRY(via_memory_create(bridge, sizeof *fixture->kept, (void **)&fixture->kept));
    return via_memory_create(bridge, CUB_SCRATCH_SIZE, &fixture->scratch);
}

static via_status run_case(const bench_context *context, bench_result *result)
{
    static const struct {
        via_status (*run)(fixture *fixture, bench_result *result);
        size_t count;
        size_t each;
    } cases[] = {
        [BENCH_SCAN_SWEEP] = {sweep, MOST + PERIOD, sizeof(uint64_t)},
        [BENCH_SCAN_ROWS] = {rows, (size_t)ROWS * ROW_LENGTH, sizeof(float)},
        [BENCH_SCAN_SEGMENTS] = {segments, MOST, sizeof(float)},
        [BENCH_COMPACTION] = {compaction, MOST, sizeof(uint32_t)},
    };
    bench_cub_case chosen = *(const bench_cub_case *)context->parameters;
    fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        return VIA_NO_MEMORY("the values");
    fixture->context = context;
    fixture->capacity = cases[chosen].count;

    via_status status = allocate(fixture, cases[chosen].each);
    if (status == VIA_OK)
        status = cases[chosen].run(fixture, result);
    free(fixture);
    return status;
}
#endif

via_status bench_beside_cub(bench_context *context, bench_result *result)
{
    *result = (bench_result){0};
#ifdef VIA_WITH_CUDA_RUNTIME
    if (context->cuda)
        return run_case(context, result);
#endif
    (void)context;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                    "CUB checks its result, and needs a GPU and a build with the CUDA Runtime");
}
