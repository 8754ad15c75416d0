/* An image's texels arrive whole, in every format and shape and in both directions. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/cases/resources/image_formats.h"
#include "tests/conformance/fixture/image_steps.h"

#include <math.h>

static via_status try_format(fixture *fixture, via_image_desc desc)
{
    picture picture;
    VIA_TRY(picture_create(fixture, desc, &picture));
    VIA_TRY(picture_round_trip(fixture, &picture));
    return fixture_tidy(fixture);
}

/* A GPU's driver offers few host-visible images, and the case is then skipped. */
static via_status skip_unless_supported(fixture *fixture, via_image_desc desc)
{
    desc.struct_size = sizeof desc;
    via_status status = via_image_check(fixture->bridge, &desc, NULL);
    bool few = fixture_shares_few_images(fixture);
    if (status == VIA_ERROR_UNSUPPORTED_FORMAT && (few || picture_format_is_optional(desc.format)))
        return fixture_skip(fixture, via_error_message());
    return status;
}

static via_status try_plain_formats(fixture *fixture, via_image_desc desc)
{
    for (desc.format = 1; via_format_get_info(desc.format); desc.format++) {
        if (via_format_get_info(desc.format)->channels == 3 ||
            picture_format_is_optional(desc.format))
            continue;
        VIA_TRY(skip_unless_supported(fixture, desc));
        VIA_TRY(try_format(fixture, desc));
    }
    return VIA_OK;
}

static const via_image_desc shapes[] = {
    {.shape = VIA_SHAPE_2D, .width = 257, .height = 131},
    {.shape = VIA_SHAPE_2D, .width = 75, .height = 19, .levels = 7},
    {.shape = VIA_SHAPE_ARRAY, .width = 33, .height = 18, .depth = 5, .levels = 3},
    {.shape = VIA_SHAPE_CUBE, .width = 37, .height = 37, .levels = 4},
    {.shape = VIA_SHAPE_3D, .width = 21, .height = 35, .depth = 11, .levels = 4},
};

#define SHAPE_CASE(name, index)                                                                    \
    static via_status name(fixture *fixture)                                                       \
    {                                                                                              \
        return try_plain_formats(fixture, shapes[index]);                                          \
    }

SHAPE_CASE(formats_2d, 0)
SHAPE_CASE(formats_mips, 1)
SHAPE_CASE(formats_array, 2)
SHAPE_CASE(formats_cube, 3)
SHAPE_CASE(formats_3d, 4)

static via_status try_shapes(fixture *fixture, via_format format, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        via_image_desc desc = shapes[i];
        desc.format = format;
        VIA_TRY(skip_unless_supported(fixture, desc));
        VIA_TRY(try_format(fixture, desc));
    }
    return VIA_OK;
}

static via_status srgb(fixture *fixture)
{
    VIA_TRY(try_shapes(fixture, VIA_FORMAT_RGBA8_SRGB, VIA_COUNT(shapes)));
    return try_shapes(fixture, VIA_FORMAT_BGRA8_SRGB, VIA_COUNT(shapes));
}

static via_status depth(fixture *fixture)
{
    return try_shapes(fixture, VIA_FORMAT_D32_FLOAT, VIA_COUNT(shapes) - 1);
}

static via_status extreme_sizes(fixture *fixture)
{
    static const via_image_desc descs[] = {
        {.width = 1, .height = 1},
        {.width = 1920, .height = 1080},
        {.width = 4099, .height = 1},
        {.width = 1, .height = 4099},
        {.width = 257, .height = 131, .usage = VIA_USAGE_TARGET},
        {.width = 257, .height = 131, .usage = VIA_USAGE_STORAGE},
        {.shape = VIA_SHAPE_ARRAY, .width = 9, .height = 9, .depth = 1},
        {.shape = VIA_SHAPE_3D, .width = 9, .height = 9, .depth = 1},
    };
    for (size_t i = 0; i < VIA_COUNT(descs); i++) {
        via_image_desc desc = descs[i];
        desc.format = VIA_FORMAT_RGBA8_UNORM;
        VIA_TRY(skip_unless_supported(fixture, desc));
        VIA_TRY(try_format(fixture, desc));
    }
    return VIA_OK;
}

static via_status starts_as_zeros(fixture *fixture)
{
    for (size_t i = 0; i <= 2 * VIA_COUNT(shapes); i++) {
        via_image_desc large = {.width = 1920, .height = 1080};
        via_image_desc desc = i == 0 ? large : shapes[(i - 1) / 2];
        picture picture;
        desc.format = VIA_FORMAT_RGBA8_UNORM;
        VIA_TRY(skip_unless_supported(fixture, desc));
        VIA_TRY(picture_create(fixture, desc, &picture));
        VIA_TRY((i % 2 ? picture_kernel_expect : picture_graphics_expect)(fixture, &picture));

        /* Fills the image, so that the next one would not be zero if it reused the memory. */
        VIA_TRY(picture_round_trip(fixture, &picture));
        VIA_TRY(fixture_tidy(fixture));
    }
    return VIA_OK;
}

static via_status sample(fixture *fixture, via_format format,
                         double (*decode)(double stored, size_t channel))
{
    picture picture;
    uint8_t *memory = NULL;
    uint8_t *found = NULL;
    via_image_desc desc = {.format = format, .width = 31, .height = 7};
    VIA_TRY(skip_unless_supported(fixture, desc));
    VIA_TRY(picture_create(fixture, desc, &picture));
    size_t size = picture.info->size * sizeof(float);
    VIA_TRY(fixture_memory(fixture, size, &memory));
    VIA_TRY(fixture_random_bytes(fixture, size, &found));

    picture_randomise(fixture, &picture);
    VIA_TRY(picture_graphics_store(fixture, &picture));
    VIA_TRY(picture_run_kernel(fixture, picture.image, VIA_TEXELS_SAMPLE, memory));
    VIA_TRY(via_memory_read(fixture->bridge, memory, found, size, fixture->stream));
    for (size_t i = 0; i < picture.info->size; i++)
        CHECK(fabs(((const float *)found)[i] - decode(picture.texels[i] / 255.0, i % 4)) < 0.004);
    return VIA_OK;
}

static double as_stored(double stored, size_t channel)
{
    (void)channel;
    return stored;
}

static double from_srgb(double stored, size_t channel)
{
    if (channel == 3)
        return stored;
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

static via_status texture_object_decodes(fixture *fixture)
{
    VIA_TRY(sample(fixture, VIA_FORMAT_RGBA8_UNORM, as_stored));
    return sample(fixture, VIA_FORMAT_RGBA8_SRGB, from_srgb);
}

static via_status ring_of_images(fixture *fixture)
{
    via_ring ring;
    via_ring_slot slot;
    via_mapping mapped;
    via_image_desc image = VIA_DESC(via_image_desc, .width = 5, .height = 3);
    VIA_TRY(via_ring_create(fixture->bridge, &VIA_DESC(via_ring_desc, .image = &image), &ring));
    VIA_TRY(via_ring_map(fixture->bridge, ring, fixture->stream, &mapped, &slot));
    CHECK(mapped.width == 5 && mapped.height == 3 && (mapped.surface || mapped.pointer));

    picture picture;
    VIA_TRY(picture_wrap(fixture, slot.resource, &picture));
    picture_randomise(fixture, &picture);
    VIA_TRY(via_memory_write(fixture->bridge, picture.memory, picture.texels, picture.info->size,
                             fixture->stream));
    VIA_TRY(picture_queue_kernels(fixture, slot.resource, VIA_TEXELS_STORE, picture.memory));
    VIA_TRY(via_ring_unmap(fixture->bridge, ring, fixture->stream));

    VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
    VIA_TRY(picture_graphics_expect(fixture, &picture));
    return via_ring_destroy(fixture->bridge, ring);
}

static via_status copy_levels(const fixture *fixture, const picture *picture, bool writes)
{
    via_mapping mapped;
    via_bridge *bridge = fixture->bridge;
    VIA_TRY(via_map(bridge, &(via_access){picture->image, VIA_READ_WRITE}, 1, fixture->stream,
                    &mapped));
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "bytes",
            via_image_copy_to(bridge, picture->image, 0, picture->memory, 1, fixture->stream));

    for (uint32_t index = 0; index < picture->info->levels; index++) {
        via_level level = via_level_of(picture->info, index);
        uint8_t *memory = picture->memory + level.offset;
        VIA_TRY(writes ? via_image_copy_from(bridge, picture->image, index, memory, level.size,
                                             fixture->stream)
                       : via_image_copy_to(bridge, picture->image, index, memory, level.size,
                                           fixture->stream));
    }
    return via_unmap(bridge, &picture->image, 1, fixture->stream);
}

static via_status copies(fixture *fixture)
{
    for (size_t i = 0; i < VIA_COUNT(shapes); i++) {
        picture picture;
        via_image_desc desc = shapes[i];
        desc.format = VIA_FORMAT_RGBA32_UINT;
        VIA_TRY(skip_unless_supported(fixture, desc));
        VIA_TRY(picture_create(fixture, desc, &picture));
        size_t size = picture.info->size;
        REFUSED(VIA_ERROR_NOT_MAPPED, "copy a level",
                via_image_copy_from(fixture->bridge, picture.image, 0, picture.memory, size, NULL));

        picture_randomise(fixture, &picture);
        VIA_TRY(via_memory_write(fixture->bridge, picture.memory, picture.texels, size,
                                 fixture->stream));
        VIA_TRY(copy_levels(fixture, &picture, true));
        VIA_TRY(picture_graphics_expect(fixture, &picture));

        picture_randomise(fixture, &picture);
        VIA_TRY(picture_graphics_store(fixture, &picture));
        VIA_TRY(copy_levels(fixture, &picture, false));
        VIA_TRY(
            via_memory_read(fixture->bridge, picture.memory, picture.found, size, fixture->stream));
        VIA_TRY(fixture_compare(picture.found, picture.texels, size, "the copied levels"));
    }
    return VIA_OK;
}

#define RANGE_CASE(function, run, first, last)                                                     \
    static via_status function(fixture *fixture)                                                   \
    {                                                                                              \
        return run(fixture, VIA_FORMAT_##first, VIA_FORMAT_##last);                                \
    }
#define ROUND_TRIP(name, first, last) RANGE_CASE(name##_round_trip, formats_round_trip, first, last)
#define DECODED(name, first, last)                                                                 \
    RANGE_CASE(name##_in_graphics, formats_decode_in_graphics, first, last)                        \
    RANGE_CASE(name##_in_cuda, formats_decode_in_cuda, first, last)

FORMAT_GROUPS(ROUND_TRIP)
DECODED_GROUPS(DECODED)
RANGE_CASE(packed_in_graphics, formats_decode_in_graphics, RGB10A2_UNORM, R11G11B10_FLOAT)

#define LIST_ROUND_TRIP(name, first, last) {"format." #name, name##_round_trip, ANY_PATH},
#define LIST_DECODED(name, first, last)                                                            \
    {"format." #name "_in_graphics", name##_in_graphics, NEEDS_KHRONOS},                           \
        {"format." #name "_in_cuda", name##_in_cuda, NEEDS_CUDA},

const fixture_case image_cases[] = {
    {"image.formats_2d", formats_2d, ANY_PATH},
    {"image.formats_mips", formats_mips, ANY_PATH},
    {"image.formats_array", formats_array, ANY_PATH},
    {"image.formats_cube", formats_cube, ANY_PATH},
    {"image.formats_3d", formats_3d, ANY_PATH},
    {"image.srgb", srgb, ANY_PATH},
    {"image.depth", depth, ANY_PATH},
    {"image.extreme_sizes", extreme_sizes, ANY_PATH},
    {"image.starts_as_zeros", starts_as_zeros, ANY_PATH},
    {"image.texture_object_decodes", texture_object_decodes, NEEDS_CUDA},
    {"image.texture_objects_in_every_shape", texture_objects_in_every_shape, NEEDS_CUDA},
    {"image.copies", copies, ANY_PATH},
    {"image.ring_of_images", ring_of_images, ANY_PATH},
    {"format.refusals", formats_refusals, ANY_PATH},
    {"format.compressed_heights", formats_compressed_heights, ANY_PATH},
    {"format.mutable_srgb", formats_mutable_srgb, NEEDS_KHRONOS},
    {"format.packed_in_graphics", packed_in_graphics, NEEDS_KHRONOS},
    /* clang-format off */
    FORMAT_GROUPS(LIST_ROUND_TRIP)
    DECODED_GROUPS(LIST_DECODED)
    /* clang-format on */
    {0},
};
