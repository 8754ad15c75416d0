/* Calls that break the ordering rules are refused by name, and change nothing. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

static via_status map_one(const fixture *fixture, via_resource resource)
{
    via_mapping mapped;
    return via_map(fixture->bridge, &(via_access){resource, VIA_READ_WRITE}, 1, fixture->stream,
                   &mapped);
}

static via_status unmap_one(const fixture *fixture, via_resource resource)
{
    return via_unmap(fixture->bridge, &resource, 1, fixture->stream);
}

static via_status still_works(fixture *fixture, via_resource buffer)
{
    uint32_t stamp = (uint32_t)fixture->random | 1;
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, stamp, 0));
    return graphics_expect(fixture, buffer, 0, &stamp, sizeof stamp);
}

static via_status while_idle(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    REFUSED(VIA_ERROR_NOT_MAPPED, "'specimen', which is idle", unmap_one(fixture, buffer));
    return still_works(fixture, buffer);
}

static via_status while_mapped(fixture *fixture)
{
    const char *words = "'specimen', which is mapped";
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(map_one(fixture, buffer));

    REFUSED(VIA_ERROR_ALREADY_MAPPED, words, map_one(fixture, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, renderer_hold(fixture->renderer, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_resource_destroy(fixture->bridge, buffer));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_stream_destroy(fixture->bridge, fixture->stream));
    REFUSED(VIA_ERROR_STILL_MAPPED, words, via_bridge_destroy(fixture->bridge));
    VIA_TRY(unmap_one(fixture, buffer));
    return still_works(fixture, buffer);
}

static via_status while_in_graphics(fixture *fixture)
{
    const char *words = "'specimen', which is in graphics";
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(renderer_hold(fixture->renderer, buffer));

    REFUSED(VIA_ERROR_IN_GRAPHICS, words, map_one(fixture, buffer));
    REFUSED(VIA_ERROR_NOT_MAPPED, words, unmap_one(fixture, buffer));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, renderer_do(fixture->renderer, stamp_copy(buffer, 0)));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, via_resource_destroy(fixture->bridge, buffer));
    REFUSED(VIA_ERROR_IN_GRAPHICS, words, via_bridge_destroy(fixture->bridge));
    VIA_TRY(renderer_let_go(fixture->renderer));
    return still_works(fixture, buffer);
}

static via_status batch_is_all_or_none(fixture *fixture)
{
    via_resource pair[2];
    via_mapping mapped[2];
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &pair[0]));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &pair[1]));
    via_access both[] = {{pair[0], VIA_READ}, {pair[1], VIA_READ}};
    via_access twice[] = {{pair[0], VIA_READ}, {pair[0], VIA_READ}};
    renderer *renderer = fixture->renderer;

    REFUSED(VIA_ERROR_DUPLICATE_RESOURCE, "only once",
            via_map(fixture->bridge, twice, 2, fixture->stream, mapped));
    REFUSED(VIA_ERROR_DUPLICATE_RESOURCE, "only once",
            renderer->ops->hold(renderer, (via_resource[]){pair[0], pair[0]}, 2));

    VIA_TRY(map_one(fixture, pair[1]));
    REFUSED(VIA_ERROR_ALREADY_MAPPED, "specimen",
            via_map(fixture->bridge, both, 2, fixture->stream, mapped));
    REFUSED(VIA_ERROR_STILL_MAPPED, "specimen", renderer->ops->hold(renderer, pair, 2));
    REFUSED(VIA_ERROR_NOT_MAPPED, "specimen",
            via_unmap(fixture->bridge, (via_resource[]){pair[1], pair[0]}, 2, fixture->stream));

    VIA_TRY(unmap_one(fixture, pair[1]));
    return still_works(fixture, pair[0]);
}

static via_status stale_handle(fixture *fixture)
{
    via_resource old;
    via_resource successor;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &old));
    VIA_TRY(via_resource_destroy(fixture->bridge, old));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &successor));

    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", map_one(fixture, old));
    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", renderer_hold(fixture->renderer, old));
    REFUSED(VIA_ERROR_STALE_HANDLE, "destroyed", via_resource_destroy(fixture->bridge, old));
    return still_works(fixture, successor);
}

static via_status invalid_handle(fixture *fixture)
{
    via_ring ring;
    VIA_TRY(fixture_ring(fixture, (via_ring_desc){0}, STAMP_SIZE, &ring));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle", map_one(fixture, (via_resource){0}));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle", map_one(fixture, (via_resource){ring.id}));
    REFUSED(VIA_ERROR_INVALID_HANDLE, "not the handle",
            map_one(fixture, (via_resource){ring.id + 100000}));
    return via_resource_destroy(fixture->bridge, (via_resource){0});
}

static via_status foreign_handle(fixture *fixture)
{
    via_resource ours;
    via_resource theirs;
    via_bridge *other = NULL;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &ours));
    VIA_TRY(via_bridge_create(&fixture->desc, &other));
    VIA_TRY(via_buffer_create(other, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE), &theirs));

    REFUSED(VIA_ERROR_FOREIGN_HANDLE, "another bridge", map_one(fixture, theirs));
    REFUSED(VIA_ERROR_FOREIGN_HANDLE, "another bridge", via_resource_destroy(other, ours));
    VIA_TRY(via_bridge_destroy(other));
    return still_works(fixture, ours);
}

const fixture_case misuse_cases[] = {
    {"misuse.while_idle", while_idle, ANY_PATH},
    {"misuse.while_mapped", while_mapped, ANY_PATH},
    {"misuse.while_in_graphics", while_in_graphics, ANY_PATH},
    {"misuse.batch_is_all_or_none", batch_is_all_or_none, ANY_PATH},
    {"misuse.stale_handle", stale_handle, ANY_PATH},
    {"misuse.invalid_handle", invalid_handle, ANY_PATH},
    {"misuse.foreign_handle", foreign_handle, ANY_PATH},
    {0},
};
