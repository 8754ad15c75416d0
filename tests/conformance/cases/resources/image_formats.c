/* Packed, planar and compressed images arrive whole, or are refused with the cause. */
#include "tests/conformance/cases/resources/image_formats.h"

#include "base/text.h"
#include "os/library.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/image_tally.h"

/* A GPU tiles each of these differently. CUDA has compressed images in plain arrays where each
 * level has half the blocks of the last, as in "halves", and in arrays of its own formats in
 * "chain" and "uneven". */
static const via_image_desc variants[] = {
    {.label = "small", .width = 22, .height = 10},
    {.label = "360p", .width = 640, .height = 360},
    {.label = "target", .width = 260, .height = 132, .usage = VIA_USAGE_TARGET},
    {.label = "halves", .width = 256, .height = 64, .levels = 5},
    {.label = "chain", .width = 128, .height = 64, .levels = 8},
    {.label = "uneven", .width = 76, .height = 20, .levels = 7},
    {.label = "layers", .shape = VIA_SHAPE_ARRAY, .width = 36, .height = 20, .depth = 3},
    {.label = "cube", .shape = VIA_SHAPE_CUBE, .width = 32, .height = 32, .levels = 3},
    {.label = "3D", .shape = VIA_SHAPE_3D, .width = 20, .height = 36, .depth = 5},
};

/* Planar images have no other shapes, and a second plane's place depends on the first's padding. */
static const via_image_desc planar_variants[] = {
    {.label = "small", .width = 22, .height = 10},
    {.label = "360p", .width = 640, .height = 360},
    {.label = "720p", .width = 1280, .height = 720},
    {.label = "1080p", .width = 1920, .height = 1080},
};

/* The manual promises a surface to a single level of these heights. */
static via_status expect_surface(const fixture *fixture, const picture *picture)
{
    uint32_t height = picture->info->height;
    bool drivers_choice = fixture->info->transport == VIA_TRANSPORT_REGISTERED;
    if (!fixture->cuda || drivers_choice || picture->info->levels > 1 ||
        (height < 344 && (height & (height - 1)) != 0))
        return VIA_OK;

    via_mapping mapped;
    via_access access = {picture->image, VIA_READ};
    VIA_TRY(via_map(fixture->bridge, &access, 1, fixture->stream, &mapped));
    VIA_TRY(via_unmap(fixture->bridge, &picture->image, 1, fixture->stream));
    CHECK(mapped.surface != 0);
    return VIA_OK;
}

static via_status round_trip(fixture *fixture, via_image_desc desc)
{
    picture picture;
    VIA_TRY(picture_create(fixture, desc, &picture));
    VIA_TRY(expect_surface(fixture, &picture));
    VIA_TRY(picture_graphics_expect(fixture, &picture));
    return picture_round_trip(fixture, &picture);
}

static bool is_worth_trying(const fixture *fixture, via_image_desc desc, via_format first)
{
    if (via_format_is(desc.format, VIA_LAYOUT_COMPRESSED) && desc.usage != 0)
        return false;
    if (via_format_is_depth(desc.format) && desc.shape == VIA_SHAPE_3D)
        return false;

    /* Wine 8's Direct3D 11 accepts these, and then reads zeros from them. */
    if (via_format_is(desc.format, VIA_LAYOUT_COMPRESSED) && desc.shape == VIA_SHAPE_3D &&
        fixture->info->api == VIA_API_D3D11 &&
        via_library_symbol(via_library_open_if_loaded("ntdll.dll"), "wine_get_version"))
        return false;

    /* Software treats all sizes alike, and is slow. */
    return !fixture_is_software(fixture) || desc.width < 640 ||
           (desc.format == first && desc.width == 640);
}

via_status formats_round_trip(fixture *fixture, via_format first, via_format last)
{
    image_tally tally = {0};
    bool planar = via_format_is(first, VIA_LAYOUT_PLANAR);
    for (via_format format = first; format <= last; format++) {
        for (size_t i = 0; i < (planar ? VIA_COUNT(planar_variants) : VIA_COUNT(variants)); i++) {
            char name[64];
            via_image_desc desc = planar ? planar_variants[i] : variants[i];
            desc.format = format;
            VIA_FORMAT(name, "%s %s", picture_format_name(format), desc.label);
            if (is_worth_trying(fixture, desc, first))
                VIA_TRY(tally_add(fixture, &tally, name, round_trip(fixture, desc)));
        }
    }
    return tally_finish(fixture, &tally);
}

/* A driver chooses its tiles by the height. These lie on each side of each change. */
via_status formats_compressed_heights(fixture *fixture)
{
    static const uint32_t heights[] = {32,  33,  40,  44,  64,  68,  80,  84,  88,
                                       128, 130, 168, 172, 256, 260, 340, 344, 516};
    static const via_image_desc kinds[] = {
        {.label = "BC1", .format = VIA_FORMAT_BC1_UNORM},
        {.label = "BC7", .format = VIA_FORMAT_BC7_UNORM},
        {.label = "levels", .format = VIA_FORMAT_BC7_UNORM, .levels = 3},
        {.label = "layers", .format = VIA_FORMAT_BC3_UNORM, .shape = VIA_SHAPE_ARRAY, .depth = 2},
        {.label = "cube", .format = VIA_FORMAT_BC1_UNORM, .shape = VIA_SHAPE_CUBE},
    };
    image_tally tally = {0};
    for (size_t kind = 0; kind < VIA_COUNT(kinds); kind++) {
        for (size_t i = 0; i < VIA_COUNT(heights); i++) {
            char name[64];
            via_image_desc desc = kinds[kind];
            desc.height = heights[i];
            desc.width = desc.shape == VIA_SHAPE_CUBE ? desc.height : 96;
            VIA_FORMAT(name, "%s %u", desc.label, desc.height);
            VIA_TRY(tally_add(fixture, &tally, name, round_trip(fixture, desc)));
        }
    }
    return tally_finish(fixture, &tally);
}

static via_status check(const fixture *fixture, via_image_desc desc, via_format *nearest)
{
    desc.struct_size = sizeof desc;
    desc.width = desc.width ? desc.width : 8;
    desc.height = 8;
    return via_image_check(fixture->bridge, &desc, nearest);
}

static via_status refusals_of_the_path(fixture *fixture)
{
    via_format nearest = VIA_FORMAT_NONE;
    bool direct3d = fixture_is_direct3d(fixture);
    if (direct3d || fixture->info->transport != VIA_TRANSPORT_STAGED) {
        REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, direct3d ? "two planes" : "only the staged transport",
                check(fixture, (via_image_desc){.format = VIA_FORMAT_D24_UNORM_S8_UINT}, &nearest));
        CHECK(nearest == VIA_FORMAT_D32_FLOAT || nearest == VIA_FORMAT_R32_FLOAT);
    }
    if (fixture->info->api == VIA_API_OPENGL)
        REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL has no NV12",
                check(fixture, (via_image_desc){.format = VIA_FORMAT_NV12}, NULL));
    return VIA_OK;
}

via_status formats_refusals(fixture *fixture)
{
    static const struct {
        via_image_desc desc;
        via_format nearest;
    } rows[] = {
        {{.format = VIA_FORMAT_BC1_UNORM, .usage = VIA_USAGE_TARGET}, VIA_FORMAT_RGBA8_UNORM},
        {{.format = VIA_FORMAT_BC4_UNORM, .usage = VIA_USAGE_TARGET}, VIA_FORMAT_R8_UNORM},
        {{.format = VIA_FORMAT_BC6H_FLOAT, .usage = VIA_USAGE_TARGET}, VIA_FORMAT_RGBA16_FLOAT},
        {{.format = VIA_FORMAT_NV12, .levels = 2}, VIA_FORMAT_R8_UNORM},
    };
    via_format nearest = VIA_FORMAT_NONE;
    for (size_t i = 0; i < VIA_COUNT(rows); i++) {
        via_image_desc substitute = rows[i].desc;
        substitute.format = rows[i].nearest;
        if (check(fixture, substitute, NULL) != VIA_OK) /* a GPU has few host-visible images */
            continue;
        REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, via_format_get_info(rows[i].nearest)->name,
                check(fixture, rows[i].desc, &nearest));
        CHECK(nearest == rows[i].nearest);
    }

    REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, "only in 2D, with one level",
            check(fixture, (via_image_desc){.format = VIA_FORMAT_D32_FLOAT_S8_UINT, .levels = 2},
                  NULL));
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "even width",
            check(fixture, (via_image_desc){.format = VIA_FORMAT_NV12, .width = 7}, NULL));
    return refusals_of_the_path(fixture);
}
