/* `viaduct bench`: the list of cases, and running each on a bridge of its own. */
#include "base/text.h"
#include "bench/report.h"
#include "demos/app/console.h"
#include "demos/commands.h"
#include "gl/driver/headless.h"
#include "os/file.h"

#define TIMEOUT_MS 120000 /* a software renderer takes many seconds over the largest frames */

#define LARGEST_ON_CPU 100000 /* particles */

typedef struct bench_case {
    const char *name;
    via_status (*run)(bench_context *context, bench_result *result);
    const char *baseline;
    via_api api;
    via_transport transport; /* the default leaves it to the flags */
    const void *parameters;
} bench_case;

/* The parameters of a case that needs binary semaphores. */
static const via_semaphores binary = VIA_SEMAPHORES_BINARY;

static const bench_case cases[] = {
    {"handoff.vulkan", bench_handoff_vulkan, "raw, same transport", VIA_API_VULKAN, 0, NULL},
    {"handoff.opengl", bench_handoff_opengl, "raw, same transport", VIA_API_OPENGL, 0, NULL},
    {"handoff.registered", bench_handoff_opengl, "raw, same transport", VIA_API_OPENGL,
     VIA_TRANSPORT_REGISTERED, NULL},
    {"handoff.binary.vulkan", bench_handoff_vulkan, "raw, binary semaphores", VIA_API_VULKAN,
     VIA_TRANSPORT_EXTERNAL, &binary},
    {"handoff.binary.opengl", bench_handoff_opengl, "raw, binary semaphores", VIA_API_OPENGL,
     VIA_TRANSPORT_EXTERNAL, &binary},
    {"handoff.batch64", bench_handoff_batch, "handoff.vulkan", VIA_API_VULKAN, 0, NULL},
    {"handoff.copy_lane", bench_handoff_copy_lane, "raw on the graphics queue", VIA_API_VULKAN, 0,
     NULL},
    {"handoff.same_lane", bench_handoff_same_lane, "raw on the copy lane", VIA_API_VULKAN, 0, NULL},
    {"handoff.threads16", bench_handoff_threads, "the same with 4 threads", VIA_API_VULKAN, 0,
     NULL},
    {"isolation.bake", bench_isolation_bake, "the job is not handed over", VIA_API_VULKAN, 0, NULL},
    {"isolation.resize", bench_isolation_resize, "nothing is replaced", VIA_API_VULKAN, 0, NULL},
    {"create.4KiB", bench_create, "raw export and import", VIA_API_VULKAN, 0, NULL},
    {"frame.256MiB", bench_large_frame, "raw copy through pinned host memory", VIA_API_VULKAN, 0,
     NULL},
    {"ring.every_frame", bench_ring_every_frame, "the step alone", VIA_API_VULKAN, 0, NULL},
    {"ring.latest_60hz", bench_ring_latest, "the step alone", VIA_API_VULKAN, 0, NULL},
    {"serve.1080p", bench_serve_encoding, "a copy to the host and libjpeg-turbo", 0, 0, NULL},
    {"serve.every_frame", bench_serve_every_frame, "the step alone", 0, 0, NULL},
    {"points.16M", bench_points, "Vulkan's point pipeline", VIA_API_VULKAN, 0, NULL},
    {"points.clustered", bench_clustered_points, "as many glowing points, spread evenly", 0, 0,
     &(double){40}},
    {"points.pinpoint", bench_clustered_points, "as many glowing points, spread evenly", 0, 0,
     &(double){1}},
    {"mesh.16M", bench_small_triangles, "Vulkan's pipeline", VIA_API_VULKAN, 0, NULL},
    {"mesh.large", bench_large_triangles, "Vulkan's pipeline", VIA_API_VULKAN, 0, NULL},
    {"lines.16M", bench_lines, "Vulkan's pipeline", VIA_API_VULKAN, 0, NULL},
    {"volume.512", bench_cloud, "a 60 Hz frame", 0, 0, NULL},
    {"surface.512", bench_isosurface, "a 60 Hz frame", 0, 0, NULL},
    {"flow.256M", bench_flow, "a 60 Hz frame", 0, 0, &(bench_simulation_case){1 << 28, 0}},
    {"flow.1G", bench_flow, "a 60 Hz frame", 0, 0, &(bench_simulation_case){1 << 30, 0}},
    {"nbody.20K", bench_nbody, "cuda-samples, recorded on an H100", 0, 0,
     &(bench_simulation_case){20480, 481}},
    {"nbody.256K", bench_nbody, "cuda-samples, recorded on an H100", 0, 0,
     &(bench_simulation_case){262144, 38334}},
    {"gravity.16K", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 14, 0}},
    {"gravity.32K", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 15, 0}},
    {"gravity.64K", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 16, 0}},
    {"gravity.128K", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 17, 0}},
    {"gravity.256K", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 18, 0}},
    {"gravity.1M", bench_gravity, "jz-fmm, recorded on an H100", 0, 0,
     &(bench_simulation_case){1 << 20, 8200}},
    {"gravity.4M", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 22, 0}},
    {"gravity.16M", bench_gravity, "jz-fmm, recorded on an H100", 0, 0,
     &(bench_simulation_case){1 << 24, 70500}},
    {"gravity.128M", bench_gravity, "the direct sum", 0, 0, &(bench_simulation_case){1 << 27, 0}},
    {"collide.128K", bench_collide, "cuda-samples, recorded on an H100", 0, 0,
     &(bench_simulation_case){131072, 235}},
    {"scan.u32.64K", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U32, 16, false}},
    {"scan.u32.1M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U32, 20, false}},
    {"scan.u32.16M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U32, 24, false}},
    {"scan.u32.256M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U32, 28, false}},
    {"scan.f32.256M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_F32, 28, false}},
    {"scan.u64.64M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U64, 26, false}},
    {"scan.f64.64M", bench_scan, "CUB DeviceScan", 0, 0,
     &(bench_scan_case){VIA_SCALAR_F64, 26, false}},
    {"scan.limit.256M", bench_scan, "a device copy of the same data", 0, 0,
     &(bench_scan_case){VIA_SCALAR_U32, 28, true}},
    {"scan.sweep", bench_beside_cub, "CUB DeviceScan", 0, 0, &(bench_cub_case){BENCH_SCAN_SWEEP}},
    {"scan.rows", bench_beside_cub, "torch.cumsum, recorded on an H100", 0, 0,
     &(bench_cub_case){BENCH_SCAN_ROWS}},
    {"scan.segmented.256M", bench_beside_cub, "CUB DeviceScan by key", 0, 0,
     &(bench_cub_case){BENCH_SCAN_SEGMENTS}},
    {"compact.256M", bench_beside_cub, "CUB DeviceSelect", 0, 0,
     &(bench_cub_case){BENCH_COMPACTION}},
};

static bool is_chosen(const options *options, const bench_case *one)
{
    return (!options->filter || via_name_matches(one->name, options->filter)) &&
           (!options->api || !one->api || options->api == (int)one->api) &&
           (!options->transport || !one->transport || options->transport == (int)one->transport) &&
           (options->semaphores != VIA_SEMAPHORES_TIMELINE || one->parameters != &binary);
}

static via_status measure(const bench_case *one, bench_context *context, bench_result *result)
{
    if (one->api == VIA_API_VULKAN)
        via_kit_init(&context->kit, context->bridge);
    VIA_TRY(via_stream_create(context->bridge, &context->stream));

    VIA_TRY(via_context_push(context->bridge));
    via_status status = one->run(context, result);
    via_context_pop(context->bridge);
    return status;
}

static bool is_slow_on_cpu(const bench_case *one)
{
    if (one->run == bench_flow || one->run == bench_nbody || one->run == bench_gravity ||
        one->run == bench_collide)
        return ((const bench_simulation_case *)one->parameters)->count > LARGEST_ON_CPU;
    return one->run == bench_small_triangles || one->run == bench_lines ||
           one->run == bench_cloud || one->run == bench_isosurface;
}

static via_status run_on_bridge(const bench_case *one, bench_context *context,
                                const bench_report *report)
{
    context->cuda = via_bridge_get_info(context->bridge)->compute == VIA_COMPUTE_CUDA;
    bool on_host = via_bridge_get_info(context->bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS;
    if (on_host && is_slow_on_cpu(one)) {
        bench_report_skip(report, one->name, "it would take the CPU side many minutes");
        return VIA_OK;
    }

    bench_result result = {0};
    via_status status = measure(one, context, &result);
    bool skipped = status == VIA_ERROR_OUT_OF_MEMORY || status == VIA_ERROR_UNSUPPORTED;
    if (skipped)
        bench_report_skip(report, one->name, via_error_message());
    else if (status == VIA_OK)
        bench_report_add(report, one->name, one->baseline, &result);
    cJSON_Delete(result.parts);

    if (status != VIA_OK && !skipped)
        return VIA_FAIL(status, "%s: %s", one->name, via_error_message());
    return VIA_OK;
}

/* A case is skipped if this machine lacks its path, or the memory for it. */
static via_status run_case(const options *options, const bench_case *one, bench_report *report)
{
    via_bridge_desc desc = console_bridge_desc(options);
    desc.timeout_ms = TIMEOUT_MS;
    desc.api = one->api ? one->api : desc.api;
    desc.transport = one->transport ? one->transport : desc.transport;
    desc.semaphores = one->parameters == &binary ? binary : desc.semaphores;

    via_gl_headless headless = {0};
    bench_context context = {.desc = &desc, .parameters = one->parameters};
    via_status status =
        desc.api == VIA_API_OPENGL ? via_gl_headless_create(desc.device, &headless) : VIA_OK;
    if (status != VIA_OK || via_bridge_create(&desc, &context.bridge) != VIA_OK) {
        bench_report_skip(report, one->name, via_error_message());
        via_gl_headless_destroy(&headless);
        return VIA_OK;
    }
    bench_report_start(report, context.bridge);

    status = run_on_bridge(one, &context, report);
    status = VIA_FIRST_FAILURE(status, via_bridge_destroy(context.bridge));
    via_gl_headless_destroy(&headless);
    return status;
}

static via_status refuse_filter(const char *filter)
{
    char names[VIA_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < VIA_COUNT(cases); i++)
        VIA_APPEND(names, " %s", cases[i].name);
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "no case matches '%s'; the cases are:%s", filter,
                    names);
}

static via_status run_cases(const options *options, bench_report *report)
{
    bool matched = false;
    for (size_t i = 0; i < VIA_COUNT(cases); i++) {
        if (!is_chosen(options, &cases[i]))
            continue;
        VIA_TRY(run_case(options, &cases[i], report));
        matched = true;
    }

    if (!matched)
        return refuse_filter(options->filter ? options->filter : "*");
    return bench_report_finish(report);
}

via_status command_bench(const options *options)
{
    bench_report report;
    via_status status = bench_report_create(options->json, &report);
    if (status == VIA_OK)
        status = run_cases(options, &report);
    bench_report_destroy(&report);
    return status;
}
