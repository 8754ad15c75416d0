/* Invalid image descriptors, and mip levels that do not exist. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/image_steps.h"

#define RANGE VIA_ERROR_OUT_OF_RANGE

static via_status create(const fixture *fixture, via_image_desc desc)
{
    via_resource image;
    desc.struct_size = sizeof desc;
    desc.label = "odd";
    return via_image_create(fixture->bridge, &desc, &image);
}

static via_status bad_extents(fixture *fixture)
{
    REFUSED(RANGE, "'odd'", create(fixture, (via_image_desc){.width = 0, .height = 4}));
    REFUSED(RANGE, "from 1 to", create(fixture, (via_image_desc){.width = ~0U, .height = ~0U}));
    REFUSED(RANGE, "allows", create(fixture, (via_image_desc){.width = 65536, .height = 1}));
    REFUSED(RANGE, "depth 1",
            create(fixture, (via_image_desc){.width = 4, .height = 4, .depth = 2}));
    REFUSED(RANGE, "square",
            create(fixture, (via_image_desc){.shape = VIA_SHAPE_CUBE, .width = 4, .height = 5}));
    REFUSED(RANGE, "4 levels",
            create(fixture, (via_image_desc){.width = 7, .height = 7, .levels = 4}));
    REFUSED(RANGE, "levels",
            create(fixture, (via_image_desc){.width = 7, .height = 7, .levels = ~0U}));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "format",
            create(fixture, (via_image_desc){.format = (via_format)999, .width = 1, .height = 1}));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "usage",
            create(fixture, (via_image_desc){.usage = VIA_USAGE_VERTEX, .width = 1, .height = 1}));
    return VIA_OK;
}

static via_status refusal_names_the_nearest_format(fixture *fixture)
{
    static const via_format pairs[][2] = {
        {VIA_FORMAT_RGB8_UNORM, VIA_FORMAT_RGBA8_UNORM},
        {VIA_FORMAT_RGB16_FLOAT, VIA_FORMAT_RGBA16_FLOAT},
        {VIA_FORMAT_RGB32_FLOAT, VIA_FORMAT_RGBA32_FLOAT},
    };
    for (size_t i = 0; i < VIA_COUNT(pairs); i++) {
        via_image_desc desc =
            VIA_DESC(via_image_desc, .format = pairs[i][0], .width = 4, .height = 4);
        via_format nearest = VIA_FORMAT_NONE;
        REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, via_format_get_info(pairs[i][1])->name,
                create(fixture, desc));
        REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, "1, 2 or 4 channels",
                via_image_check(fixture->bridge, &desc, &nearest));
        CHECK(nearest == pairs[i][1]);
    }
    return VIA_OK;
}

static via_status bad_levels(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    picture picture;
    via_resource buffer;
    via_mapping mapped;
    VIA_TRY(picture_create(fixture, (via_image_desc){.width = 8, .height = 8}, &picture));
    VIA_TRY(fixture_buffer(fixture, 1, &buffer));

    REFUSED(VIA_ERROR_NOT_MAPPED, "'specimen'",
            via_image_get_level(bridge, picture.image, 0, 0, &mapped));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "a buffer, not an image",
            via_image_get_level(bridge, buffer, 0, 0, &mapped));
    VIA_TRY(via_map(bridge, &(via_access){picture.image, VIA_READ}, 1, fixture->stream, &mapped));
    CHECK(fixture->cuda ? mapped.array && !mapped.pointer : mapped.pointer && !mapped.array);
    REFUSED(RANGE, "no level 1", via_image_get_level(bridge, picture.image, 1, 0, &mapped));
    REFUSED(RANGE, "of layer 1", via_image_get_level(bridge, picture.image, 0, 1, &mapped));
    VIA_TRY(via_unmap(bridge, &picture.image, 1, fixture->stream));
    return picture_round_trip(fixture, &picture);
}

const fixture_case image_misuse_cases[] = {
    {"image.bad_extents", bad_extents, ANY_PATH},
    {"image.refusal_names_the_nearest_format", refusal_names_the_nearest_format, ANY_PATH},
    {"image.bad_levels", bad_levels, ANY_PATH},
    {0},
};
