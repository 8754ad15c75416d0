/* Eight threads make seeded random calls, legal and not. Each knows the exact status for its own
 * buffer, and the possible ones for a buffer that all share. */
#include "base/random.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/thread_group.h"

#include <viaduct/vulkan.h>

#define THREADS 8

typedef struct shared_state {
    via_resource owns[THREADS];
    via_resource shared;
    uint32_t holders; /* guarded by the shared buffer's mapping */
    uint32_t visits;
    uint64_t seed;
    uint32_t calls;
} shared_state;

typedef struct caller {
    const group_thread *member;
    via_bridge *bridge;
    via_resource own;
    via_resource dead;
    void *pointer; /* while it is mapped */
    uint32_t stamp;
} caller;

static via_status map_own(caller *caller)
{
    via_mapping mapped;
    via_status status = via_map(caller->bridge, &(via_access){caller->own, VIA_READ_WRITE}, 1,
                                caller->member->stream, &mapped);
    if (caller->pointer)
        return fixture_refused(VIA_ERROR_ALREADY_MAPPED, "unmap", status, "via_map");
    VIA_TRY(status);
    caller->pointer = mapped.pointer;
    return VIA_OK;
}

static via_status unmap_own(caller *caller)
{
    via_status status = via_unmap(caller->bridge, &caller->own, 1, caller->member->stream);
    if (!caller->pointer)
        return fixture_refused(VIA_ERROR_NOT_MAPPED, "map", status, "via_unmap");
    caller->pointer = NULL;
    return status;
}

static via_status check_and_stamp(caller *caller)
{
    uint32_t found = 0;
    via_stream stream = caller->member->stream;
    if (!caller->pointer)
        return VIA_OK;

    VIA_TRY(via_memory_read(caller->bridge, caller->pointer, &found, STAMP_SIZE, stream));
    CHECK(found == caller->stamp);
    return kernel_move(caller->member->fixture, stream,
                       (via_move_job){caller->pointer, NULL, STAMP_SIZE, ++caller->stamp, 0});
}

static via_status replace_own(caller *caller)
{
    via_status status = via_resource_destroy(caller->bridge, caller->own);
    if (caller->pointer)
        return fixture_refused(VIA_ERROR_STILL_MAPPED, "unmap", status, "via_resource_destroy");
    VIA_TRY(status);

    caller->dead = caller->own;
    caller->stamp = 0;
    return via_buffer_create(caller->bridge, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE),
                             &caller->own);
}

/* Only Vulkan can be used from every thread. */
static via_status use_own(caller *caller)
{
    const via_vk_info *vulkan = via_vk_get_info(caller->bridge);
    if (!vulkan)
        return VIA_OK;

    via_status status = via_vk_submit(
        caller->bridge,
        &VIA_DESC(via_vk_submit_desc, .accesses = &(via_vk_access){.resource = caller->own},
                  .access_count = 1,
                  .queue = (caller->member->index % 2 ? vulkan->copy : vulkan->graphics).queue));
    return caller->pointer
               ? fixture_refused(VIA_ERROR_STILL_MAPPED, "unmap", status, "via_vk_submit")
               : status;
}

static via_status misuse(caller *caller)
{
    via_mapping mapped[2];
    via_access twice[] = {{caller->own, VIA_READ}, {caller->own, VIA_READ}};
    via_status status = via_map(caller->bridge, twice, 2, NULL, mapped);
    CHECK(status == VIA_ERROR_DUPLICATE_RESOURCE ||
          (caller->pointer && status == VIA_ERROR_ALREADY_MAPPED));
    CHECK(via_unmap(caller->bridge, &caller->dead, 1, NULL) ==
          (caller->dead.id ? VIA_ERROR_STALE_HANDLE : VIA_ERROR_INVALID_HANDLE));
    return VIA_OK;
}

static via_status visit_shared(caller *caller)
{
    shared_state *shared_state = caller->member->shared;
    via_stream stream = caller->member->stream;
    via_mapping mapped;
    via_status status =
        via_map(caller->bridge, &(via_access){shared_state->shared, VIA_WRITE}, 1, stream, &mapped);
    if (status == VIA_ERROR_ALREADY_MAPPED)
        return VIA_OK;
    VIA_TRY(status);

    CHECK(++shared_state->holders == 1);
    VIA_TRY(
        kernel_move(caller->member->fixture, stream,
                    (via_move_job){mapped.pointer, NULL, STAMP_SIZE, ++shared_state->visits, 0}));
    shared_state->holders--;
    return via_unmap(caller->bridge, &shared_state->shared, 1, stream);
}

static via_status play(const group_thread *member)
{
    static via_status (*const moves[])(caller *) = {
        map_own, map_own, unmap_own, unmap_own, check_and_stamp, use_own, misuse, visit_shared};
    const uint32_t moves_per_replacement = 40;
    const shared_state *shared_state = member->shared;
    uint64_t random = shared_state->seed + member->index;
    caller caller = {.member = member, .bridge = member->fixture->bridge};
    caller.own = shared_state->owns[member->index];
    bool can_create = member->fixture->info->api == VIA_API_VULKAN;

    for (uint32_t call = 0; call < shared_state->calls; call++) {
        VIA_TRY(moves[via_random_below(&random, VIA_COUNT(moves))](&caller));
        if (can_create && via_random_below(&random, moves_per_replacement) == 0)
            VIA_TRY(replace_own(&caller));
    }
    VIA_TRY(unmap_own(&caller));
    return via_resource_destroy(caller.bridge, caller.own);
}

static via_status random_calls(fixture *fixture)
{
    shared_state shared_state = {.seed = via_random_bits(&fixture->random),
                                 .calls = fixture->thorough ? 20000 : 200};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &shared_state.shared));
    for (size_t i = 0; i < THREADS; i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &shared_state.owns[i]));

    VIA_TRY(thread_group_run(fixture, THREADS - 1, play, play, &shared_state));
    CHECK(shared_state.visits > 0);
    return graphics_expect(fixture, shared_state.shared, 0, &shared_state.visits, STAMP_SIZE);
}

const fixture_case random_call_cases[] = {
    {"threads.random_calls", random_calls, NEEDS_ANY_THREAD},
    {0},
};
