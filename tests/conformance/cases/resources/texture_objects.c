/* A mapping's texture object reads the right texel of each level, layer and face. */
#include "tests/conformance/cases/resources/image_formats.h"

#include "base/text.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/image_tally.h"

#include <math.h>

#define CHANNELS 4
#define BC4_BLOCK_SIZE 8

static const via_image_desc shapes[] = {
    {.label = "levels", .width = 64, .height = 32, .levels = 3},
    {.label = "chain", .width = 64, .height = 36, .levels = 7},
    {.label = "3D", .shape = VIA_SHAPE_3D, .width = 32, .height = 16, .depth = 8, .levels = 3},
    {.label = "layers", .shape = VIA_SHAPE_ARRAY, .width = 64, .height = 32, .depth = 3},
    {.label = "tall layers", .shape = VIA_SHAPE_ARRAY, .width = 64, .height = 72, .depth = 3},
    {.label = "layers' levels",
     .shape = VIA_SHAPE_ARRAY,
     .width = 64,
     .height = 32,
     .depth = 3,
     .levels = 3},
    {.label = "cube", .shape = VIA_SHAPE_CUBE, .width = 32, .height = 32},
    {.label = "cube's levels", .shape = VIA_SHAPE_CUBE, .width = 64, .height = 64, .levels = 3},
    {.label = "cube's chain", .shape = VIA_SHAPE_CUBE, .width = 72, .height = 72, .levels = 7},
};

/* Red is the first byte of a texel or, with indices of zero, of a BC4 block. */
static via_status check_red(const picture *picture, uint32_t index, uint32_t layers,
                            const float *found)
{
    via_level level = via_level_of(picture->info, index);
    uint32_t side = picture->info->format == VIA_FORMAT_BC4_UNORM ? VIA_BLOCK_SIDE : 1;
    for (size_t z = 0; z < layers; z++) {
        for (size_t y = 0; y < level.texel_height; y++) {
            const uint8_t *row =
                picture->texels + level.offset + (z * level.height + y / side) * level.row_size;
            for (size_t x = 0; x < level.texel_width; x++, found += CHANNELS) {
                uint8_t red = row[x / side * (level.row_size / level.width)];
                if (!(fabsf(*found * UINT8_MAX - (float)red) < 0.5F))
                    return VIA_FAIL(VIA_ERROR_DRIVER, "level %u at (%zu, %zu, %zu) is %g, not %u",
                                    index, x, y, z, (double)*found * UINT8_MAX, red);
            }
        }
    }
    return VIA_OK;
}

static via_status sample_level(fixture *fixture, const picture *picture, uint32_t index)
{
    const via_resource_info *info = picture->info;
    via_level level = via_level_of(info, index);
    size_t layer_size = (size_t)level.texel_width * level.texel_height * CHANNELS * sizeof(float);
    uint8_t *memory = NULL;
    uint8_t *found = NULL;
    VIA_TRY(fixture_memory(fixture, layer_size * level.depth, &memory));
    VIA_TRY(fixture_random_bytes(fixture, layer_size * level.depth, &found));

    via_mapping mapped;
    for (uint32_t layer = 0; layer < level.depth; layer += mapped.depth) {
        VIA_TRY(via_image_get_level(fixture->bridge, picture->image, index, layer, &mapped));
        mapped.width = level.texel_width; /* a texture counts texels, not blocks */
        mapped.height = level.texel_height;
        VIA_TRY(picture_queue_kernel(fixture, &mapped, level.element, VIA_TEXELS_SAMPLE,
                                     memory + layer * layer_size));
    }
    VIA_TRY(
        via_memory_read(fixture->bridge, memory, found, layer_size * level.depth, fixture->stream));

    /* The manual promises only the first layer of an array with levels. */
    bool first_only = info->shape == VIA_SHAPE_ARRAY && info->levels > 1;
    return check_red(picture, index, first_only ? 1 : level.depth, (const float *)found);
}

static via_status sample_each_level(fixture *fixture, via_image_desc desc)
{
    picture picture;
    VIA_TRY(picture_create(fixture, desc, &picture));
    picture_randomise(fixture, &picture);
    for (size_t i = 0; i < picture.info->size && desc.format == VIA_FORMAT_BC4_UNORM; i++)
        picture.texels[i] = i % BC4_BLOCK_SIZE == 0 ? picture.texels[i] : 0;
    VIA_TRY(picture_graphics_store(fixture, &picture));

    via_mapping mapped;
    via_status status = VIA_OK;
    via_access access = {picture.image, VIA_READ};
    VIA_TRY(via_map(fixture->bridge, &access, 1, fixture->stream, &mapped));
    for (uint32_t index = 0; index < picture.info->levels && status == VIA_OK; index++)
        status = sample_level(fixture, &picture, index);
    return VIA_FIRST_FAILURE(status,
                             via_unmap(fixture->bridge, &picture.image, 1, fixture->stream));
}

via_status texture_objects_in_every_shape(fixture *fixture)
{
    static const via_format formats[] = {VIA_FORMAT_RGBA8_UNORM, VIA_FORMAT_BC4_UNORM};
    image_tally tally = {0};
    for (size_t format = 0; format < VIA_COUNT(formats); format++) {
        for (size_t i = 0; i < VIA_COUNT(shapes); i++) {
            char name[64];
            via_image_desc desc = shapes[i];
            desc.format = formats[format];
            VIA_FORMAT(name, "%s %s", picture_format_name(desc.format), desc.label);
            VIA_TRY(tally_add(fixture, &tally, name, sample_each_level(fixture, desc)));
        }
    }
    return tally_finish(fixture, &tally);
}
