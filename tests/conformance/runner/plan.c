#include "tests/conformance/runner/plan.h"

#include "base/text.h"
#include "os/file.h"
#include "os/system.h"

#include <stdlib.h>

#define USUAL_JOBS 4
#define PROCESSORS_PER_JOB 2

#define CUDA VIA_COMPUTE_CUDA
#define CPU VIA_COMPUTE_CPU
#define RUNTIME VIA_COMPUTE_RUNTIME
#define TIMELINE VIA_SEMAPHORES_TIMELINE
#define BINARY VIA_SEMAPHORES_BINARY
#define KEYED VIA_SEMAPHORES_KEYED_MUTEX

static const plan_path paths[] = {
    {"cuda/vulkan/external", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"cuda/vulkan/external/binary", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, BINARY},
    {"cuda/opengl/external", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"cuda/opengl/external/binary", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_EXTERNAL, BINARY},
    {"cuda/opengl/registered", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_REGISTERED, 0},
    {"cuda/vulkan/staged", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_STAGED, 0},
    {"cuda/opengl/staged", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_STAGED, 0},
    {"cpu/vulkan/external", CPU, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, 0},
    {"cpu/opengl/external", CPU, VIA_API_OPENGL, VIA_TRANSPORT_EXTERNAL, 0},
    {"cpu/vulkan/staged", CPU, VIA_API_VULKAN, VIA_TRANSPORT_STAGED, 0},
    {"cpu/opengl/staged", CPU, VIA_API_OPENGL, VIA_TRANSPORT_STAGED, 0},
#if VIA_ON_WINDOWS
    {"cuda/d3d12/external", CUDA, VIA_API_D3D12, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"cuda/d3d11/external", CUDA, VIA_API_D3D11, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"cuda/d3d11/external/keyed", CUDA, VIA_API_D3D11, VIA_TRANSPORT_EXTERNAL, KEYED},
    {"cuda/d3d11/registered", CUDA, VIA_API_D3D11, VIA_TRANSPORT_REGISTERED, 0},
    {"cuda/d3d12/staged", CUDA, VIA_API_D3D12, VIA_TRANSPORT_STAGED, 0},
    {"cuda/d3d11/staged", CUDA, VIA_API_D3D11, VIA_TRANSPORT_STAGED, 0},
    {"cpu/d3d12/staged", CPU, VIA_API_D3D12, VIA_TRANSPORT_STAGED, 0},
    {"cpu/d3d11/staged", CPU, VIA_API_D3D11, VIA_TRANSPORT_STAGED, 0},
#endif
    {"cuda/vulkan/peer", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_PEER, TIMELINE},
    {"cuda/vulkan/peer/binary", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_PEER, BINARY},
    {"cuda/opengl/peer", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_PEER, TIMELINE},
    {"cuda/opengl/peer/binary", CUDA, VIA_API_OPENGL, VIA_TRANSPORT_PEER, BINARY},
    {"runtime/vulkan/external", RUNTIME, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"runtime/vulkan/external/binary", RUNTIME, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, BINARY},
    {"runtime/vulkan/external/memory", RUNTIME, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, 0},
    {"runtime/opengl/external", RUNTIME, VIA_API_OPENGL, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"runtime/opengl/external/memory", RUNTIME, VIA_API_OPENGL, VIA_TRANSPORT_EXTERNAL, 0},
    {"runtime/vulkan/staged", RUNTIME, VIA_API_VULKAN, VIA_TRANSPORT_STAGED, 0},
    {"runtime/opengl/staged", RUNTIME, VIA_API_OPENGL, VIA_TRANSPORT_STAGED, 0},
#if VIA_ON_WINDOWS
    {"cuda/d3d12/peer", CUDA, VIA_API_D3D12, VIA_TRANSPORT_PEER, TIMELINE},
    {"runtime/d3d12/external", RUNTIME, VIA_API_D3D12, VIA_TRANSPORT_EXTERNAL, TIMELINE},
    {"runtime/d3d12/staged", RUNTIME, VIA_API_D3D12, VIA_TRANSPORT_STAGED, 0},
    {"runtime/d3d11/staged", RUNTIME, VIA_API_D3D11, VIA_TRANSPORT_STAGED, 0},
#endif
};
_Static_assert(VIA_COUNT(paths) <= PLAN_PATHS, "the supervisor has a job for each path");

static bool is_wanted(const options *options, const plan_path *path)
{
    bool peer = options->transport == VIA_TRANSPORT_PEER || options->display_device;
    return peer == (path->transport == VIA_TRANSPORT_PEER) &&
           (options->runtime != 0) == (path->compute == RUNTIME) &&
           (options->compute == 0 || options->compute == (int)path->compute) &&
           (options->api == 0 || options->api == (int)path->api) &&
           (options->transport == 0 || options->transport == (int)path->transport) &&
           (options->semaphores == 0 || options->semaphores == (int)path->semaphores);
}

static uint32_t offers(const options *options, const plan_path *path)
{
    static const uint32_t of_api[] = {
        [VIA_API_VULKAN] = NEEDS_VULKAN | NEEDS_COPY_LANE | NEEDS_OVERLAP | NEEDS_KHRONOS,
        [VIA_API_OPENGL] = NEEDS_OPENGL | NEEDS_KHRONOS,
        [VIA_API_D3D11] = NEEDS_D3D11,
        [VIA_API_D3D12] = NEEDS_D3D12 | NEEDS_COPY_LANE | NEEDS_OVERLAP,
    };
    bool cuda = path->compute == CUDA;
    bool opengl = path->api == VIA_API_OPENGL;
    bool staged = path->transport == VIA_TRANSPORT_STAGED;
    bool peer = path->transport == VIA_TRANSPORT_PEER;
    return NEEDS_OWN_PROCESS | (peer ? NEEDS_PEER : NEEDS_NO_PEER) | (cuda ? NEEDS_CUDA : 0U) |
           (path->compute == RUNTIME ? NEEDS_RUNTIME : 0U) | of_api[path->api] |
           (staged ? NEEDS_STAGED : NEEDS_ONE_COPY) |
           (opengl && path->transport != VIA_TRANSPORT_EXTERNAL && !peer ? NEEDS_OBJECTS : 0U) |
           ((cuda && !staged) || path->semaphores ? NEEDS_OVERLAP : 0U) |
           (path->transport != VIA_TRANSPORT_REGISTERED ? NEEDS_ANY_THREAD : 0U) |
           (options->thorough || (cuda && !staged) ? NEEDS_GIBIBYTES : 0U) |
           (path->semaphores != BINARY ? NEEDS_TIMELINES : 0U) |
           (path->semaphores == KEYED ? NEEDS_KEYED_MUTEXES : NEEDS_NO_HOST_WAITS);
}

/* The filter is one pattern, or several with commas between them. */
static bool matches(const char *name, const char *filter)
{
    for (const char *next = filter; *next != '\0'; next += *next == ',') {
        char pattern[VIA_MESSAGE_SIZE];
        int length = (int)strcspn(next, ",");
        VIA_FORMAT(pattern, "%.*s", length, next);
        if (via_name_matches(name, pattern))
            return true;
        next += length;
    }
    return false;
}

static bool is_beyond_a_runtime(const plan_path *path, const char *name)
{
    static const char needs_kernels[] = "host.*,image.array*";
    static const char needs_images[] =
        "*image*,format.*,render.*,stall.destroying_frees_*,stall.driver_calls_*,engine.refusals,"
        "link.resources_and_rings,share_group.takes_turns,opengl.switches_*,opengl.state_*,"
        "opengl.pending_*,opengl.immediate_*,opengl.pixel_*,sync2.a_forbidden_layout_*";
    static const char needs_semaphores[] = "semaphore.*,stall.frames_beside_*";
    return matches(name, needs_kernels) ||
           (path->transport == VIA_TRANSPORT_EXTERNAL && matches(name, needs_images)) ||
           (!path->semaphores && matches(name, needs_semaphores));
}

static void list_items(plan *plan)
{
    const char *filter = plan->options->filter;
    for (const plan_path *path = paths; path < paths + VIA_COUNT(paths); path++) {
        for (uint32_t i = 0; is_wanted(plan->options, path) && case_at(i); i++) {
            const fixture_case *one = case_at(i);
            if (!(one->needs & ~offers(plan->options, path)) &&
                !(path->compute == RUNTIME && is_beyond_a_runtime(path, one->name)) &&
                (!filter || matches(one->name, filter)))
                plan->items[plan->count++] = (plan_item){.one = one, .path = path};
        }
    }
}

/* The long cases measure the device's free memory, which another job would change. */
static size_t count_jobs(const options *options)
{
    size_t processors = VIA_MAX(via_processor_count(), PROCESSORS_PER_JOB);
    if (options->jobs != 0)
        return VIA_MIN(options->jobs, PLAN_PATHS);
    return options->thorough ? 1 : VIA_MIN(processors / PROCESSORS_PER_JOB, USUAL_JOBS);
}

via_status plan_create(const options *options, plan *created)
{
    uint32_t cases = 1;
    while (case_at(cases))
        cases++;

    *created = (plan){.options = options,
                      .items = calloc(VIA_COUNT(paths) * cases, sizeof *created->items),
                      .jobs = count_jobs(options)};
    if (!created->items)
        return VIA_NO_MEMORY("the list of cases");
    list_items(created);
    if (created->count != 0)
        return VIA_OK;

    free(created->items);
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                    "no case matches those flags; see 'viaduct conformance --list'");
}
