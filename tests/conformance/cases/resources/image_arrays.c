/* Copies between images and typed arrays, and the warning of the copies that take only bytes. */
#include "base/text.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/image_steps.h"

#include <viaduct/array.h>

#include <math.h>

#define CHANNELS 4
#define HALVES 65536
#define BAD_TYPE VIA_ERROR_UNSUPPORTED_FORMAT

static via_status create(fixture *fixture, via_image_desc desc, picture *picture)
{
    via_status status = picture_create(fixture, desc, picture);
    bool few = fixture_shares_few_images(fixture);
    return status == BAD_TYPE && few ? fixture_skip(fixture, via_error_message()) : status;
}

static via_status copy(const fixture *fixture, via_resource image, uint32_t level,
                       via_array_desc array, bool to_array)
{
    via_mapping mapped;
    array.struct_size = sizeof array;
    VIA_TRY(via_map(fixture->bridge, &(via_access){image, to_array ? VIA_READ : VIA_WRITE}, 1,
                    fixture->stream, &mapped));
    via_status status =
        to_array
            ? via_image_copy_to_array(fixture->bridge, image, level, &array, fixture->stream)
            : via_image_copy_from_array(fixture->bridge, image, level, &array, fixture->stream);
    return VIA_FIRST_FAILURE(status, via_unmap(fixture->bridge, &image, 1, fixture->stream));
}

/* The floats are planar. Each input is less than half a quantisation step from its texel. */
static via_status copy_planes(fixture *fixture, const picture *picture, uint32_t index,
                              bool to_array)
{
    via_level level = via_level_of(picture->info, index);
    size_t size = level.size * sizeof(float);
    size_t texels = level.size / CHANNELS;
    uint8_t *memory = NULL;
    uint8_t *planes = NULL;
    uint8_t *found = NULL;
    VIA_TRY(fixture_memory(fixture, size, &memory));
    VIA_TRY(fixture_random_bytes(fixture, size, &planes));
    VIA_TRY(fixture_random_bytes(fixture, size, &found));
    for (size_t i = 0; i < level.size; i++) {
        double error = to_array ? 0 : (double)(i % 3) * 0.45 - 0.45;
        ((float *)planes)[i % CHANNELS * texels + i / CHANNELS] =
            (float)((picture->texels[level.offset + i] + error) / UINT8_MAX);
    }

    int64_t row = (int64_t)(level.width * sizeof(float));
    via_array_desc array = {
        .memory = memory,
        .shape = (uint64_t[]){level.depth, level.height, level.width, CHANNELS},
        .strides = (int64_t[]){row * level.height, row, sizeof(float), (int64_t)size / CHANNELS},
        .dimensions = 4,
        .type = VIA_SCALAR_F32,
    };
    VIA_TRY(via_memory_write(fixture->bridge, memory, to_array ? found : planes, size,
                             fixture->stream));
    VIA_TRY(copy(fixture, picture->image, index, array, to_array));
    VIA_TRY(via_memory_read(fixture->bridge, memory, found, size, fixture->stream));
    return fixture_compare(found, planes, size, "the floats");
}

static via_status floats_in_every_shape(fixture *fixture)
{
    static const via_image_desc shapes[] = {
        {.shape = VIA_SHAPE_2D, .width = 257, .height = 31},
        {.shape = VIA_SHAPE_ARRAY, .width = 33, .height = 18, .depth = 5, .levels = 3},
        {.shape = VIA_SHAPE_CUBE, .width = 19, .height = 19, .levels = 2},
        {.shape = VIA_SHAPE_3D, .width = 21, .height = 9, .depth = 11, .levels = 5},
    };
    for (size_t i = 0; i < VIA_COUNT(shapes); i++) {
        picture picture;
        VIA_TRY(create(fixture, shapes[i], &picture));
        picture_randomise(fixture, &picture);
        for (uint32_t level = 0; level < picture.info->levels; level++)
            VIA_TRY(copy_planes(fixture, &picture, level, false));
        VIA_TRY(picture_graphics_expect(fixture, &picture));

        picture_randomise(fixture, &picture);
        VIA_TRY(picture_graphics_store(fixture, &picture));
        for (uint32_t level = 0; level < picture.info->levels; level++)
            VIA_TRY(copy_planes(fixture, &picture, level, true));
    }
    return VIA_OK;
}

/* One row of texels, and the array that it comes from or turns into. */
typedef struct example {
    via_format format;
    via_scalar type;
    uint32_t width;
    uint32_t channels;
    bool to_array;
    const void *elements;
    size_t size;
    const void *texels;
} example;

#define ELEMENTS(type, ...) (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})

static const example examples[] = {
    {VIA_FORMAT_R8_UNORM, VIA_SCALAR_F32, 6, 1, false,
     ELEMENTS(float, -3, 0.5F, 7, NAN, INFINITY, -INFINITY),
     (const uint8_t[]){0, 128, 255, 0, 255, 0}},
    {VIA_FORMAT_BGRA8_UNORM, VIA_SCALAR_F16, 1, 3, false, ELEMENTS(uint16_t, 0x3c00, 0x3400, 0),
     (const uint8_t[]){255, 64, 0, 255}},
    {VIA_FORMAT_RGBA8_UNORM, VIA_SCALAR_U8, 2, 3, true, ELEMENTS(uint8_t, 1, 2, 3, 5, 6, 7),
     (const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8}},
    {VIA_FORMAT_RG16_UNORM, VIA_SCALAR_F64, 1, 2, false, ELEMENTS(double, 0.25, 1),
     (const uint16_t[]){16384, 65535}},
    {VIA_FORMAT_R16_FLOAT, VIA_SCALAR_F64, 8, 1, false,
     ELEMENTS(double, 2049, 2051, 2049.0000001, 65519, -65520, 0x1p-25, 0x1.8p-24, 1e300),
     (const uint16_t[]){0x6800, 0x6802, 0x6801, 0x7bff, 0xfc00, 0, 2, 0x7c00}},
    {VIA_FORMAT_RGBA32_FLOAT, VIA_SCALAR_BF16, 1, 4, true,
     ELEMENTS(uint16_t, 0x3f80, 0xc049, 0x4380, 0x4382), (const float[]){1, -3.14159F, 257, 259}},
    {VIA_FORMAT_RGBA32_FLOAT, VIA_SCALAR_F64, 1, 3, false, ELEMENTS(double, 0.1, -2, 3),
     (const float[]){0.1F, -2, 3, 1}},
    {VIA_FORMAT_RG32_SINT, VIA_SCALAR_I8, 1, 2, false, ELEMENTS(int8_t, -128, 127),
     (const int32_t[]){-128, 127}},
    {VIA_FORMAT_R32_UINT, VIA_SCALAR_I64, 1, 1, true, ELEMENTS(int64_t, UINT32_MAX),
     (const uint32_t[]){UINT32_MAX}},
    {VIA_FORMAT_R8_SNORM, VIA_SCALAR_F32, 5, 1, false, ELEMENTS(float, -3, -0.5F, 0.5F, 7, NAN),
     (const int8_t[]){-127, -64, 64, 127, 0}},
    {VIA_FORMAT_RG16_SNORM, VIA_SCALAR_F32, 2, 2, true, ELEMENTS(float, -1, -1, 0, 1),
     (const int16_t[]){-32768, -32767, 0, 32767}},
    {VIA_FORMAT_RGB10A2_UNORM, VIA_SCALAR_F32, 1, 3, false, ELEMENTS(float, 2, 0.5F, -1),
     (const uint32_t[]){1023 | 512 << 10 | 3U << 30}},
    {VIA_FORMAT_RGB10A2_UNORM, VIA_SCALAR_F64, 1, 4, true,
     ELEMENTS(double, 0, 1, 1 / 1023., 2 / 3.),
     (const uint32_t[]){1023 << 10 | 1 << 20 | 2U << 30}},
    {VIA_FORMAT_RGB10A2_UNORM, VIA_SCALAR_U32, 1, 1, false, ELEMENTS(uint32_t, 0x89abcdef),
     (const uint32_t[]){0x89abcdef}},
    {VIA_FORMAT_R11G11B10_FLOAT, VIA_SCALAR_F32, 2, 3, false,
     ELEMENTS(float, 1, 2.5F, 0.5F, -1, 1e9F, INFINITY),
     (const uint32_t[]){0x3c0 | 0x410 << 11 | 0x1c0U << 22, 0x7bf << 11 | 0x3e0U << 22}},
    {VIA_FORMAT_R11G11B10_FLOAT, VIA_SCALAR_F32, 1, 3, true, ELEMENTS(float, 1, 65024, 0x1p-19F),
     (const uint32_t[]){0x3c0 | 0x7bf << 11 | 1U << 22}},
};

static via_status try_example(fixture *fixture, const example *example)
{
    picture picture;
    uint8_t *memory = NULL;
    uint8_t *found = NULL;
    via_status status = create(
        fixture, (via_image_desc){.format = example->format, .width = example->width, .height = 1},
        &picture);
    if (status == BAD_TYPE && fixture->info->transport == VIA_TRANSPORT_REGISTERED &&
        picture_format_is_optional(example->format))
        return VIA_OK;
    VIA_TRY(status);
    VIA_TRY(fixture_memory(fixture, example->size, &memory));
    VIA_TRY(fixture_random_bytes(fixture, example->size, &found));
    memcpy(picture.texels, example->texels, picture.info->size);
    VIA_TRY(example->to_array ? picture_graphics_store(fixture, &picture)
                              : via_memory_write(fixture->bridge, memory, example->elements,
                                                 example->size, fixture->stream));

    via_array_desc array = {.memory = memory,
                            .shape = (uint64_t[]){1, example->width, example->channels},
                            .dimensions = example->channels == 1 ? 2 : 3,
                            .type = example->type};
    VIA_TRY(copy(fixture, picture.image, 0, array, example->to_array));
    VIA_TRY(picture_graphics_expect(fixture, &picture));
    VIA_TRY(via_memory_read(fixture->bridge, memory, found, example->size, fixture->stream));
    return fixture_compare(found, example->elements, example->size, "the array");
}

static via_status known_values(fixture *fixture)
{
    for (size_t i = 0; i < VIA_COUNT(examples); i++) {
        via_status status = try_example(fixture, &examples[i]);
        if (status != VIA_OK)
            return VIA_FAIL(status, "example %zu: %s", i, via_error_message());
    }
    return VIA_OK;
}

/* Every float16 but the NaNs is converted to float32 and back, with a negative row stride. */
static via_status halves_survive(fixture *fixture)
{
    const uint32_t side = 256;
    picture picture;
    uint8_t *floats = NULL;
    VIA_TRY(create(fixture,
                   (via_image_desc){.format = VIA_FORMAT_R16_FLOAT, .width = side, .height = side},
                   &picture));
    VIA_TRY(fixture_memory(fixture, HALVES * sizeof(float), &floats));
    uint16_t *halves = (uint16_t *)picture.texels;
    for (uint32_t i = 0; i < HALVES; i++)
        halves[i] = (i & 0x7fffU) > 0x7c00U ? 0 : (uint16_t)i;
    VIA_TRY(picture_kernel_store(fixture, &picture));

    via_array_desc array = {.memory = floats,
                            .shape = (uint64_t[]){side, side},
                            .dimensions = 2,
                            .type = VIA_SCALAR_F32};
    VIA_TRY(copy(fixture, picture.image, 0, array, true));
    array.memory = floats + (HALVES - side) * sizeof(float);
    array.strides = (int64_t[]){-(int64_t)(side * sizeof(float)), sizeof(float)};
    VIA_TRY(copy(fixture, picture.image, 0, array, false));

    memcpy(picture.found, halves, picture.info->size);
    for (uint32_t i = 0; i < HALVES; i++)
        halves[i] = ((uint16_t *)picture.found)[(side - 1 - i / side) * side + i % side];
    return picture_kernel_expect(fixture, &picture);
}

static via_status copy_texel(fixture *fixture, via_format format, via_scalar type, bool to_array)
{
    picture picture;
    VIA_TRY(create(fixture, (via_image_desc){.format = format, .width = 1, .height = 1}, &picture));
    uint64_t shape[] = {1, 1, via_format_get_info(format)->channels};
    return copy(fixture, picture.image, 0,
                (via_array_desc){0, picture.memory, shape, NULL, 3, type}, to_array);
}

static via_status refusals(fixture *fixture)
{
    REFUSED(BAD_TYPE, "VIA_SCALAR_U8",
            copy_texel(fixture, VIA_FORMAT_R8_UNORM, VIA_SCALAR_I32, false));
    REFUSED(BAD_TYPE, "or a float",
            copy_texel(fixture, VIA_FORMAT_R32_FLOAT, VIA_SCALAR_U8, false));
    REFUSED(BAD_TYPE, "loses no", copy_texel(fixture, VIA_FORMAT_R32_UINT, VIA_SCALAR_F32, false));
    REFUSED(BAD_TYPE, "loses no", copy_texel(fixture, VIA_FORMAT_R32_UINT, VIA_SCALAR_I8, false));
    REFUSED(BAD_TYPE, "loses no", copy_texel(fixture, VIA_FORMAT_R32_UINT, VIA_SCALAR_U16, true));

    picture picture;
    VIA_TRY(create(fixture, (via_image_desc){.width = 5, .height = 3}, &picture));
    via_resource image = picture.image;
    uint64_t shape[] = {5, 3, CHANNELS};
    via_array_desc array = {sizeof array, picture.memory, shape, NULL, 3, VIA_SCALAR_U8};
    REFUSED(VIA_ERROR_NOT_MAPPED, "copy a level",
            via_image_copy_from_array(fixture->bridge, image, 0, &array, fixture->stream));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "'array' is NULL",
            via_image_copy_to_array(fixture->bridge, image, 0, NULL, fixture->stream));
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "no level 1", copy(fixture, image, 1, array, false));
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "shape (5, 3, 4)", copy(fixture, image, 0, array, false));

    array.shape = (uint64_t[]){3, 5, CHANNELS};
    array.strides = (int64_t[]){0, 2, 2};
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "stride of zero", copy(fixture, image, 0, array, true));
    array.type = VIA_SCALAR_F32;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "aligned", copy(fixture, image, 0, array, false));
    array.dimensions = 2;
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "shape (3, 5)", copy(fixture, image, 0, array, false));
    array.type = (via_scalar)77;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "known type", copy(fixture, image, 0, array, false));
    VIA_TRY(picture_graphics_expect(fixture, &picture));

    via_status status = copy_texel(fixture, VIA_FORMAT_RGBA8_SRGB, VIA_SCALAR_F32, false);
    if (!fixture->skipped)
        REFUSED(BAD_TYPE, "linear light", status);
    return fixture->skipped ? status : VIA_OK;
}

static char warning[VIA_MESSAGE_SIZE];

static void note_warning(void *user, via_log_level level, const char *message)
{
    const via_bridge_desc *usual = user;
    if (level == VIA_LOG_WARNING)
        VIA_FORMAT(warning, "%s", message);
    usual->log(usual->log_user, level, message);
}

static via_status copy_sizes(fixture *fixture)
{
    const size_t texels = 35;
    picture picture;
    via_mapping mapped;
    uint8_t *memory = NULL;
    via_bridge *bridge = fixture->bridge;
    VIA_TRY(create(fixture, (via_image_desc){.width = 7, .height = 5}, &picture));
    VIA_TRY(fixture_memory(fixture, 16 * texels + 1, &memory));
    VIA_TRY(
        via_map(bridge, &(via_access){picture.image, VIA_READ_WRITE}, 1, fixture->stream, &mapped));

    warning[0] = '\0';
    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 4 * texels, fixture->stream));
    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 5 * texels, fixture->stream));
    VIA_TRY(
        via_image_copy_from(bridge, picture.image, 0, memory, 16 * texels + 1, fixture->stream));
    CHECK(warning[0] == '\0');

    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 16 * texels, fixture->stream));
    CHECK(strstr(warning, "'specimen'") && strstr(warning, "texels of 16 bytes"));
    VIA_TRY(via_image_copy_to(bridge, picture.image, 0, memory, 12 * texels, fixture->stream));
    CHECK(strstr(warning, "texels of 12 bytes"));
    return via_unmap(bridge, &picture.image, 1, fixture->stream);
}

static via_status compressed_copy_sizes(fixture *fixture)
{
    const size_t texels = 70;
    const size_t blocks = 6;
    picture picture;
    via_mapping mapped;
    uint8_t *memory = NULL;
    via_bridge *bridge = fixture->bridge;
    via_stream stream = fixture->stream;
    via_image_desc desc = {.format = VIA_FORMAT_BC1_UNORM, .width = 10, .height = 7};
    via_status status = picture_create(fixture, desc, &picture);
    VIA_TRY(status == BAD_TYPE ? fixture_skip(fixture, via_error_message()) : status);
    VIA_TRY(fixture_memory(fixture, 4 * texels, &memory));
    VIA_TRY(via_map(bridge, &(via_access){picture.image, VIA_READ_WRITE}, 1, stream, &mapped));

    warning[0] = '\0';
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "3 by 2 by 1 blocks",
            via_image_copy_from(bridge, picture.image, 0, memory, texels / 2, stream));
    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 8 * blocks, stream));
    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 9 * blocks, stream));
    CHECK(warning[0] == '\0');

    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 16 * blocks, stream));
    CHECK(strstr(warning, "8 bytes a block") && strstr(warning, "blocks of 16 bytes"));
    VIA_TRY(via_image_copy_from(bridge, picture.image, 0, memory, 4 * texels, stream));
    CHECK(strstr(warning, "texels of 4 bytes"));
    return via_unmap(bridge, &picture.image, 1, stream);
}

static via_status with_warnings(fixture *fixture, via_status (*body)(struct fixture *))
{
    via_bridge_desc desc = fixture->desc;
    desc.log = note_warning;
    desc.log_user = &fixture->desc;
    return fixture_elsewhere(fixture, &desc, body);
}

static via_status other_texel_size_warns(fixture *fixture)
{
    return with_warnings(fixture, copy_sizes);
}

static via_status other_block_size_warns(fixture *fixture)
{
    return with_warnings(fixture, compressed_copy_sizes);
}

const fixture_case image_array_cases[] = {
    {"image.array_of_floats_in_every_shape", floats_in_every_shape, ANY_PATH},
    {"image.array_known_values", known_values, ANY_PATH},
    {"image.array_halves_survive", halves_survive, ANY_PATH},
    {"image.array_refusals", refusals, ANY_PATH},
    {"image.other_texel_size_warns", other_texel_size_warns, ANY_PATH},
    {"image.other_block_size_warns", other_block_size_warns, ANY_PATH},
    {0},
};
