/* The public scan calls. Each scanner loads the kernels as a module, so that no scan has to, and so
 * that the library holds nothing once its bridges are gone. */
#include "base/descriptor.h"
#include "interop/bridge/child_object.h"
#include "interop/bridge/compute.h"
#include "interop/bridge/timelines.h"
#include "interop/memory/host.h"
#include "interop/sides/module_loader.h"
#include "kernels/scan/scan_job.h"

#ifdef VIA_WITH_CUDA
#include "generated/scan_fatbin.h"
#else
static const unsigned char scan_fatbin[1];
#endif

#define OPS (VIA_SCAN_MAX + 1)

typedef struct scanner_state {
    via_child_object base;
    void *module;
    void *scratch;
    void *kernels[VIA_SCALAR_F64 + 1][OPS];
} scanner_state;

static void destroy(via_bridge *bridge, via_child_object *base)
{
    scanner_state *scanner = (scanner_state *)base;
    via_compute_side *compute = bridge->compute;
    if (scanner->module)
        compute->ops->loader->unload(compute, scanner->module);
    compute->ops->memory_destroy(compute, scanner->scratch);
    via_free(scanner);
}

static via_status load_kernels(via_bridge *bridge, scanner_state *scanner)
{
    static const char *const names[VIA_SCALAR_F64 + 1][OPS] = {
#define NAMES(name, type, wrapping, lowest, highest)                                               \
    [VIA_SCALAR_##                                                                                 \
        name] = {"via_scan_" #name "_SUM", "via_scan_" #name "_MIN", "via_scan_" #name "_MAX"},
        VIA_SCALARS(NAMES)
#undef NAMES
    };
    via_compute_side *compute = bridge->compute;
    char log[VIA_MODULE_LOG_SIZE] = "";
    via_code code = {VIA_CODE_FATBIN, "the scan kernels", (char *)scan_fatbin, sizeof scan_fatbin};
    VIA_TRY(compute->ops->loader->load(compute, &code, 1, log, &scanner->module));

    for (size_t type = VIA_SCALAR_I32; type <= VIA_SCALAR_F64; type++) {
        for (size_t op = 0; op < OPS; op++)
            VIA_TRY(compute->ops->loader->function(compute, scanner->module, names[type][op],
                                                   &scanner->kernels[type][op]));
    }
    VIA_TRY(compute->ops->memory_create(compute, sizeof(via_scan_scratch), &scanner->scratch));
    return compute->ops->memory_zero(compute, scanner->scratch, sizeof(via_scan_scratch),
                                     bridge->internal_stream);
}

static via_status scanner_create(via_bridge *bridge, via_scanner *handle)
{
    VIA_REQUIRE_AS(handle, "scanner");
    scanner_state *scanner = VIA_ALLOCATE(1, sizeof *scanner);
    if (!scanner)
        return VIA_NO_MEMORY("a scanner");
    scanner->base.destroy = destroy;

    /* A captured scan cannot wait for the zeroing, so the host does. */
    via_status status = bridge->compute->ops->loader ? load_kernels(bridge, scanner) : VIA_OK;
    if (status == VIA_OK)
        status = via_stream_await(bridge, bridge->internal_stream);
    if (status == VIA_OK)
        return via_child_add(bridge, VIA_KIND_SCANNER, &scanner->base, &handle->id);
    destroy(bridge, &scanner->base);
    return status;
}

via_status via_scanner_create(via_bridge *bridge, via_scanner *scanner)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, scanner_create(bridge, scanner));
}

via_status via_scanner_destroy(via_bridge *bridge, via_scanner scanner)
{
    return via_child_destroy(bridge, VIA_KIND_SCANNER, scanner.id);
}

static via_status check_desc(const via_scan_desc *desc)
{
    if (desc->type < VIA_SCALAR_I32 || desc->type > VIA_SCALAR_F64 || (unsigned)desc->op >= OPS)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_scan_desc needs a known type and operation");
    if (desc->count == 0)
        return VIA_OK;
    VIA_REQUIRE(desc->input);
    VIA_REQUIRE(desc->output);

    uintptr_t input = (uintptr_t)desc->input;
    uintptr_t output = (uintptr_t)desc->output;
    size_t size = via_scalar_size(desc->type);
    if ((input | output) % size != 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a scan's input and output must be aligned to %zu bytes", size);
    if (desc->count > (UINTPTR_MAX - VIA_MAX(input, output)) / size)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "a scan's count reaches past the end of memory");
    if (input != output && VIA_MAX(input, output) - VIA_MIN(input, output) < desc->count * size)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a scan's output must be its input, or not overlap it");
    return VIA_OK;
}

static via_status launch(via_compute_side *compute, const scanner_state *scanner, via_scan_job job,
                         via_stream stream)
{
    uint64_t tile_items = VIA_SCAN_TILE_BYTES / via_scalar_size(job.type);
    via_launch_desc desc = {.function.handle = scanner->kernels[job.type][job.op],
                            .grid = {0, 1, 1},
                            .block = {VIA_SCAN_THREADS, 1, 1},
                            .argument_count = 1,
                            .stream = stream};

    for (uint64_t left = job.count; left != 0; left -= job.count, job.launch++) {
        job.count = VIA_MIN(left, VIA_SCAN_MOST_TILES * tile_items);
        desc.grid[0] = (uint32_t)((job.count + tile_items - 1) / tile_items);
        VIA_TRY(compute->ops->loader->launch(compute, &desc, (void *[]){&job}, NULL));
        job.input = (const char *)job.input + job.count * via_scalar_size(job.type);
        job.output = (char *)job.output + job.count * via_scalar_size(job.type);
    }
    return VIA_OK;
}

static via_status scan(via_bridge *bridge, via_scanner handle, const via_scan_desc *theirs)
{
    VIA_REQUIRE_AS(theirs, "desc");
    via_scan_desc desc;
    scanner_state *scanner = NULL;
    VIA_TRY(VIA_READ_DESC(via_scan_desc, &desc, theirs));
    VIA_TRY(via_timelines_throttle_stream(bridge, desc.stream));
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_SCANNER, handle.id, (void **)&scanner));
    VIA_TRY(check_desc(&desc));

    via_scan_job job = {desc.input,       desc.output, desc.count, via_identity(desc.type, desc.op),
                        scanner->scratch, 0,           desc.type,  desc.op,
                        desc.exclusive};
    if (desc.initial)
        memcpy(&job.initial, desc.initial, via_scalar_size(desc.type));

    via_compute_side *compute = bridge->compute;
    via_status status = via_child_follow(bridge, &scanner->base, desc.stream);
    if (status == VIA_ERROR_CAPTURING)
        return launch(compute, scanner, job, desc.stream);
    VIA_TRY(status);

    VIA_TRY(scanner->module
                ? launch(compute, scanner, job, desc.stream)
                : compute->ops->stream_call(compute, desc.stream, via_scan_cpu, &job, sizeof job));
    return via_child_touch(bridge, &scanner->base, desc.stream);
}

via_status via_scan(via_bridge *bridge, via_scanner scanner, const via_scan_desc *desc)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, scan(bridge, scanner, desc));
}
