/* Eight threads make seeded random calls, legal and not. Each knows the exact status for its own
 * buffer, and the possible ones for a buffer that all share. */
#include "base/random.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/thread_group.h"

#include <viaduct/vulkan.h>

#define THREADS 8

typedef struct game {
    via_resource owns[THREADS];
    via_resource shared;
    uint32_t holders; /* guarded by the shared buffer's mapping */
    uint32_t visits;
    uint64_t seed;
    uint32_t calls;
} game;

typedef struct player {
    const group_thread *member;
    via_bridge *bridge;
    via_resource own;
    via_resource dead;
    void *pointer; /* while it is mapped */
    uint32_t stamp;
} player;

static via_status map_own(player *player)
{
    via_mapping mapped;
    via_status status = via_map(player->bridge, &(via_access){player->own, VIA_READ_WRITE}, 1,
                                player->member->stream, &mapped);
    if (player->pointer)
        return fixture_refused(VIA_ERROR_ALREADY_MAPPED, "unmap", status, "via_map");
    VIA_TRY(status);
    player->pointer = mapped.pointer;
    return VIA_OK;
}

static via_status unmap_own(player *player)
{
    via_status status = via_unmap(player->bridge, &player->own, 1, player->member->stream);
    if (!player->pointer)
        return fixture_refused(VIA_ERROR_NOT_MAPPED, "map", status, "via_unmap");
    player->pointer = NULL;
    return status;
}

static via_status check_and_stamp(player *player)
{
    uint32_t found = 0;
    via_stream stream = player->member->stream;
    if (!player->pointer)
        return VIA_OK;

    VIA_TRY(via_memory_read(player->bridge, player->pointer, &found, STAMP_SIZE, stream));
    CHECK(found == player->stamp);
    return kernel_move(player->member->fixture, stream,
                       (via_move_job){player->pointer, NULL, STAMP_SIZE, ++player->stamp, 0});
}

static via_status replace_own(player *player)
{
    via_status status = via_resource_destroy(player->bridge, player->own);
    if (player->pointer)
        return fixture_refused(VIA_ERROR_STILL_MAPPED, "unmap", status, "via_resource_destroy");
    VIA_TRY(status);

    player->dead = player->own;
    player->stamp = 0;
    return via_buffer_create(player->bridge, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE),
                             &player->own);
}

/* Only Vulkan can be used from every thread. */
static via_status use_own(player *player)
{
    const via_vk_info *vulkan = via_vk_get_info(player->bridge);
    if (!vulkan)
        return VIA_OK;

    via_status status = via_vk_submit(
        player->bridge,
        &VIA_DESC(via_vk_submit_desc, .accesses = &(via_vk_access){.resource = player->own},
                  .access_count = 1,
                  .queue = (player->member->index % 2 ? vulkan->copy : vulkan->graphics).queue));
    return player->pointer
               ? fixture_refused(VIA_ERROR_STILL_MAPPED, "unmap", status, "via_vk_submit")
               : status;
}

static via_status misuse(player *player)
{
    via_mapping mapped[2];
    via_access twice[] = {{player->own, VIA_READ}, {player->own, VIA_READ}};
    via_status status = via_map(player->bridge, twice, 2, NULL, mapped);
    CHECK(status == VIA_ERROR_DUPLICATE_RESOURCE ||
          (player->pointer && status == VIA_ERROR_ALREADY_MAPPED));
    CHECK(via_unmap(player->bridge, &player->dead, 1, NULL) ==
          (player->dead.id ? VIA_ERROR_STALE_HANDLE : VIA_ERROR_INVALID_HANDLE));
    return VIA_OK;
}

static via_status visit_shared(player *player)
{
    game *game = player->member->shared;
    via_stream stream = player->member->stream;
    via_mapping mapped;
    via_status status =
        via_map(player->bridge, &(via_access){game->shared, VIA_WRITE}, 1, stream, &mapped);
    if (status == VIA_ERROR_ALREADY_MAPPED)
        return VIA_OK;
    VIA_TRY(status);

    CHECK(++game->holders == 1);
    VIA_TRY(kernel_move(player->member->fixture, stream,
                        (via_move_job){mapped.pointer, NULL, STAMP_SIZE, ++game->visits, 0}));
    game->holders--;
    return via_unmap(player->bridge, &game->shared, 1, stream);
}

static via_status play(const group_thread *member)
{
    static via_status (*const moves[])(player *) = {
        map_own, map_own, unmap_own, unmap_own, check_and_stamp, use_own, misuse, visit_shared};
    const uint32_t moves_per_replacement = 40;
    const game *game = member->shared;
    uint64_t random = game->seed + member->index;
    player player = {.member = member, .bridge = member->fixture->bridge};
    player.own = game->owns[member->index];
    bool can_create = member->fixture->info->api == VIA_API_VULKAN;

    for (uint32_t call = 0; call < game->calls; call++) {
        VIA_TRY(moves[via_random_below(&random, VIA_COUNT(moves))](&player));
        if (can_create && via_random_below(&random, moves_per_replacement) == 0)
            VIA_TRY(replace_own(&player));
    }
    VIA_TRY(unmap_own(&player));
    return via_resource_destroy(player.bridge, player.own);
}

static via_status random_calls(fixture *fixture)
{
    game game = {.seed = via_random_bits(&fixture->random),
                 .calls = fixture->thorough ? 20000 : 200};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &game.shared));
    for (size_t i = 0; i < THREADS; i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &game.owns[i]));

    VIA_TRY(thread_group_run(fixture, THREADS - 1, play, play, &game));
    CHECK(game.visits > 0);
    return graphics_expect(fixture, game.shared, 0, &game.visits, STAMP_SIZE);
}

const fixture_case random_call_cases[] = {
    {"threads.random_calls", random_calls, NEEDS_ANY_THREAD},
    {0},
};
