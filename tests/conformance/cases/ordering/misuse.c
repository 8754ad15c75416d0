/* Calls that break the ordering rules are refused by name, and change nothing. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

static via_status map_one(const trial *trial, via_resource resource)
{
    via_mapping mapped;
    return via_map(trial->bridge, &(via_access){resource, VIA_READ_WRITE}, 1, trial->stream,
                   &mapped);
}

static via_status unmap_one(const trial *trial, via_resource resource)
{
    return via_unmap(trial->bridge, &resource, 1, trial->stream);
}

static via_status still_works(trial *trial, via_resource buffer)
{
    uint32_t stamp = (uint32_t)trial->random | 1;
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, stamp, 0));
    return graphics_expect(trial, buffer, 0, &stamp, sizeof stamp);
}

static via_status while_idle(trial *trial)
{
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    REFUSED(VIA_ERROR_NOT_MAPPED, "'specimen', which is idle", unmap_one(trial, buffer));
    return still_works(trial, buffer);
}

static via_status while_mapped(trial *trial)
{
    const char *words = "'specimen', which is mapped";
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(map_one(trial, buffer));

    REFUSED(VIA_ERROR_ALREADY_MAPPED, words, map_one(trial, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, painter_hold(trial->painter, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_resource_destroy(trial->bridge, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_stream_destroy(trial->bridge, trial->stream));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_bridge_destroy(trial->bridge));
    VIA_TRY(unmap_one(trial, buffer));
    return still_works(trial, buffer);
}

static via_status while_in_graphics(trial *trial)
{
    const char *words = "'specimen', which is in graphics";
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(painter_hold(trial->painter, buffer));

    REFUSED(VIA_ERROR_IN_GRAPHICS, words, map_one(trial, buffer));
    REFUSED(VIA_ERROR_NOT_MAPPED, words, unmap_one(trial, buffer));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, painter_do(trial->painter, stamp_copy(buffer, 0)));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, via_resource_destroy(trial->bridge, buffer));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, via_bridge_destroy(trial->bridge));
    VIA_TRY(painter_let_go(trial->painter));
    return still_works(trial, buffer);
}

static via_status batch_is_all_or_none(trial *trial)
{
    via_resource pair[2];
    via_mapping mapped[2];
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &pair[0]));
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &pair[1]));
    via_access both[] = {{pair[0], VIA_READ}, {pair[1], VIA_READ}};
    via_access twice[] = {{pair[0], VIA_READ}, {pair[0], VIA_READ}};
    painter *painter = trial->painter;

    REFUSED(VIA_ERROR_DUPLICATE_RESOURCE, "only once",
            via_map(trial->bridge, twice, 2, trial->stream, mapped));
    REFUSED(VIA_ERROR_DUPLICATE_RESOURCE, "only once",
            painter->ops->hold(painter, (via_resource[]){pair[0], pair[0]}, 2));

    VIA_TRY(map_one(trial, pair[1]));
    REFUSED(VIA_ERROR_ALREADY_MAPPED, "specimen",
            via_map(trial->bridge, both, 2, trial->stream, mapped));
    REFUSED(VIA_ERROR_STILL_MAPPED, "specimen", painter->ops->hold(painter, pair, 2));
    REFUSED(VIA_ERROR_NOT_MAPPED, "specimen",
            via_unmap(trial->bridge, (via_resource[]){pair[1], pair[0]}, 2, trial->stream));

    VIA_TRY(unmap_one(trial, pair[1]));
    return still_works(trial, pair[0]);
}

static via_status stale_handle(trial *trial)
{
    via_resource old;
    via_resource successor;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &old));
    VIA_TRY(via_resource_destroy(trial->bridge, old));
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &successor));

    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", map_one(trial, old));
    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", painter_hold(trial->painter, old));
    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", via_resource_destroy(trial->bridge, old));
    return still_works(trial, successor);
}

static via_status invalid_handle(trial *trial)
{
    via_ring ring;
    VIA_TRY(trial_ring(trial, (via_ring_desc){0}, STAMP_SIZE, &ring));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle", map_one(trial, (via_resource){0}));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle", map_one(trial, (via_resource){ring.id}));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle",
            map_one(trial, (via_resource){ring.id + 100000}));
    return via_resource_destroy(trial->bridge, (via_resource){0});
}

static via_status foreign_handle(trial *trial)
{
    via_resource ours;
    via_resource theirs;
    via_bridge *other = NULL;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &ours));
    VIA_TRY(via_bridge_create(&trial->desc, &other));
    VIA_TRY(via_buffer_create(other, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE), &theirs));

    REFUSED(VIA_ERROR_FOREIGN_HANDLE, "another bridge", map_one(trial, theirs));
    REFUSED(VIA_ERROR_FOREIGN_HANDLE, "another bridge", via_resource_destroy(other, ours));
    VIA_TRY(via_bridge_destroy(other));
    return still_works(trial, ours);
}

const trial_case misuse_cases[] = {
    {"misuse.while_idle", while_idle, ANY_PATH},
    {"misuse.while_mapped", while_mapped, ANY_PATH},
    {"misuse.while_in_graphics", while_in_graphics, ANY_PATH},
    {"misuse.batch_is_all_or_none", batch_is_all_or_none, ANY_PATH},
    {"misuse.stale_handle", stale_handle, ANY_PATH},
    {"misuse.invalid_handle", invalid_handle, ANY_PATH},
    {"misuse.foreign_handle", foreign_handle, ANY_PATH},
    {0},
};
