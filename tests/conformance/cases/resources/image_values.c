/* What a kernel stores means to graphics, and to CUDA's textures, what the format says. */
#include "tests/conformance/cases/resources/image_formats.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/image_tally.h"
#include "tests/conformance/renderer/gl_renderer.h"
#include "tests/conformance/renderer/vk_renderer.h"

#include <math.h>

#define SIDE 8U
#define TEXELS ((size_t)SIDE * SIDE)
#define FULL_CHAIN 4U
#define TOLERANCE 0.005F

/* One element, worked out from the format's specification, and the colour of all its texels. */
typedef struct known_texel {
    via_format format;
    uint32_t words[4];
    float colour[4];
} known_texel;

/* In BC1 to BC3, 0xf81f is magenta and 0x8000 has a red of 16/31; every index is 0. */
static const known_texel known_texels[] = {
    {VIA_FORMAT_R8_SNORM, {0xc0}, {-64 / 127.F, 0, 0, 1}},
    {VIA_FORMAT_RG8_SNORM, {0x7f81}, {-1, 1, 0, 1}},
    {VIA_FORMAT_RGBA8_SNORM, {0x20c07f81}, {-1, 1, -64 / 127.F, 32 / 127.F}},
    {VIA_FORMAT_R16_SNORM, {0xc000}, {-0.5F, 0, 0, 1}},
    {VIA_FORMAT_RG16_SNORM, {0x7fff8001}, {-1, 1, 0, 1}},
    {VIA_FORMAT_RGBA16_SNORM, {0x7fff8001, 0x2000c000}, {-1, 1, -0.5F, 0.25F}},
    {VIA_FORMAT_RGB10A2_UNORM,
     {1023 | 512 << 10 | 256 << 20 | 1U << 30},
     {1, 0.5F, 0.25F, 1 / 3.F}},
    {VIA_FORMAT_R11G11B10_FLOAT, {0x3c0 | 0x410 << 11 | 0x1c0U << 22}, {1, 2.5F, 0.5F, 1}},
    {VIA_FORMAT_D16_UNORM, {0x4000}, {0.25F}},
    {VIA_FORMAT_BC1_UNORM, {0xf81f, 0}, {1, 0, 1, 1}},
    {VIA_FORMAT_BC1_SRGB, {0x8000, 0}, {0.229F, 0, 0, 1}},
    {VIA_FORMAT_BC2_UNORM, {0x55555555, 0x55555555, 0xf81f, 0}, {1, 0, 1, 1 / 3.F}},
    {VIA_FORMAT_BC3_UNORM, {0x33, 0, 0xf81f, 0}, {1, 0, 1, 0.2F}},
    {VIA_FORMAT_BC4_UNORM, {0x33, 0}, {0.2F, 0, 0, 1}},
    {VIA_FORMAT_BC4_SNORM, {0xc0, 0}, {-64 / 127.F, 0, 0, 1}},
    {VIA_FORMAT_BC5_UNORM, {0x33, 0, 0xcc, 0}, {0.2F, 0.8F, 0, 1}},
    {VIA_FORMAT_BC5_SNORM, {0xc0, 0, 0x7f, 0}, {-64 / 127.F, 1, 0, 1}},
    /* Mode 11, whose first endpoint has 495 of 1023 in red and blue. */
    {VIA_FORMAT_BC6H_UFLOAT, {3 | 495U << 5 | 495U << 25, 495 >> 7}, {1, 0, 1, 1}},
    /* Mode 6, whose first endpoint is (127, 0, 25, 127) with a low bit of 1. */
    {VIA_FORMAT_BC7_UNORM,
     {0x40 | 127 << 7, 25 << 3 | 127 << 17 | 1U << 31},
     {1, 1 / 255.F, 0.2F, 1}},
};

static via_status store_known(fixture *fixture, const known_texel *known, via_image_desc desc,
                              picture *picture)
{
    desc.format = known->format;
    desc.width = desc.height = SIDE;
    VIA_TRY(picture_create(fixture, desc, picture));

    size_t size = via_format_get_info(known->format)->texel_size;
    for (size_t at = 0; at < picture->info->size; at += size)
        memcpy(picture->texels + at, known->words, size);
    return picture_kernel_store(fixture, picture);
}

static via_status expect_colour(const float *found, size_t count, const float *colour,
                                uint32_t channels)
{
    for (size_t i = 0; i < 4 * count; i++) {
        if (i % 4 < channels && !(fabsf(found[i] - colour[i % 4]) <= TOLERANCE))
            return VIA_FAIL(VIA_ERROR_DRIVER, "channel %zu of texel %zu is %g, not %g", i % 4,
                            i / 4, (double)found[i], (double)colour[i % 4]);
    }
    return VIA_OK;
}

/* A blit reads its source as a sampler does. */
static via_status blit_to_floats(fixture *fixture, via_resource image, const via_kit_image *floats)
{
    const vk_renderer *renderer = (vk_renderer *)fixture->renderer;
    const via_kit *kit = &renderer->kit;
    VkImage source = NULL;
    VkCommandBuffer commands = NULL;
    VIA_TRY(via_vk_get_image(fixture->bridge, image, &source, NULL));
    VIA_TRY(vk_renderer_begin(fixture->renderer, false, &commands));

    VkBufferImageCopy whole = via_kit_whole_image(floats);
    VkImageBlit blit = {whole.imageSubresource,
                        {{0}, {SIDE, SIDE, 1}},
                        whole.imageSubresource,
                        {{0}, {SIDE, SIDE, 1}}};
    via_kit_transition(kit, commands, floats->handle, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_GENERAL);
    kit->vk.vkCmdBlitImage(commands, source, VK_IMAGE_LAYOUT_GENERAL, floats->handle,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_NEAREST);
    via_kit_barrier(kit, commands);
    kit->vk.vkCmdCopyImageToBuffer(commands, floats->handle, VK_IMAGE_LAYOUT_GENERAL,
                                   renderer->host_buffer.handle, 1, &whole);

    VIA_TRY(vk_renderer_submit(fixture->renderer, false, &(via_vk_access){.resource = image}, 1));
    return renderer_finish(fixture->renderer);
}

static via_status decode_in_vulkan(fixture *fixture, via_resource image, float *found)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    via_kit_image floats = {0};
    via_status status = via_kit_create_image(
        kit, VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent2D){SIDE, SIDE},
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, &floats);
    if (status == VIA_OK)
        status = blit_to_floats(fixture, image, &floats);
    via_kit_destroy_image(kit, &floats);
    memcpy(found, fixture->renderer->host_buffer, TEXELS * 4 * sizeof *found);
    return status;
}

static via_status decode_in_opengl(fixture *fixture, via_resource image, float *found)
{
    GLuint texture = 0;
    VIA_TRY(via_gl_get_name(fixture->bridge, image, &texture));
    VIA_TRY(renderer_hold(fixture->renderer, image));
    via_status status = picture_sample_in_opengl(fixture, texture, SIDE, found);
    return VIA_FIRST_FAILURE(status, renderer_let_go(fixture->renderer));
}

static via_status decode_in_graphics(fixture *fixture, const known_texel *known)
{
    picture picture;
    float found[4 * TEXELS];
    bool depth = via_format_is_depth(known->format);
    VIA_TRY(store_known(fixture, known, (via_image_desc){0}, &picture));
    if (fixture->info->api == VIA_API_OPENGL)
        VIA_TRY(decode_in_opengl(fixture, picture.image, found));
    else if (depth)
        return picture_graphics_expect(fixture, &picture); /* no blit turns depth into colour */
    else
        VIA_TRY(decode_in_vulkan(fixture, picture.image, found));
    return expect_colour(found, TEXELS, known->colour, depth ? 1 : 4);
}

static via_status sample_in_cuda(fixture *fixture, const known_texel *known, uint32_t levels)
{
    picture picture;
    via_mapping mapped;
    float found[4 * TEXELS];
    uint8_t *memory = NULL;
    VIA_TRY(store_known(fixture, known, (via_image_desc){.levels = levels}, &picture));
    VIA_TRY(fixture_memory(fixture, sizeof found, &memory));

    VIA_TRY(via_map(fixture->bridge, &(via_access){picture.image, VIA_READ}, 1, fixture->stream,
                    &mapped));
    mapped.width = mapped.height = SIDE; /* a texture counts texels, not blocks */
    via_status status =
        picture_queue_kernel(fixture, &mapped, known->format, VIA_TEXELS_SAMPLE, memory);
    VIA_TRY(
        VIA_FIRST_FAILURE(status, via_unmap(fixture->bridge, &picture.image, 1, fixture->stream)));

    VIA_TRY(via_memory_read(fixture->bridge, memory, found, sizeof found, fixture->stream));
    return expect_colour(found, TEXELS, known->colour,
                         via_format_get_info(known->format)->channels);
}

static via_status decode_in_cuda(fixture *fixture, const known_texel *known)
{
    VIA_TRY(sample_in_cuda(fixture, known, 1));
    via_status status = sample_in_cuda(fixture, known, FULL_CHAIN);
    return status == VIA_OK ? VIA_OK
                            : VIA_FAIL(status, "with every level: %s", via_error_message());
}

static via_status decode_each(fixture *fixture, via_format first, via_format last,
                              via_status (*decode)(struct fixture *, const known_texel *))
{
    image_tally tally = {0};
    for (const known_texel *known = known_texels; known < known_texels + VIA_COUNT(known_texels);
         known++) {
        if (known->format >= first && known->format <= last)
            VIA_TRY(tally_add(fixture, &tally, picture_format_name(known->format),
                              decode(fixture, known)));
    }
    return tally_finish(fixture, &tally);
}

via_status formats_decode_in_graphics(fixture *fixture, via_format first, via_format last)
{
    return decode_each(fixture, first, last, decode_in_graphics);
}

via_status formats_decode_in_cuda(fixture *fixture, via_format first, via_format last)
{
    return decode_each(fixture, first, last, decode_in_cuda);
}

static via_status view_in_opengl(fixture *fixture, via_resource image, const float *stored)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    float found[4 * TEXELS];
    GLuint texture = 0;
    GLuint view = 0;
    VIA_TRY(via_gl_get_name(fixture->bridge, image, &texture));
    VIA_TRY(renderer_hold(fixture->renderer, image));
    gl->GenTextures(1, &view);
    gl->TextureView(view, GL_TEXTURE_2D, texture, GL_RGBA8, 0, 1, 0, 1);
    via_status status = picture_sample_in_opengl(fixture, view, SIDE, found);
    gl->DeleteTextures(1, &view);
    VIA_TRY(VIA_FIRST_FAILURE(status, renderer_let_go(fixture->renderer)));
    return expect_colour(found, TEXELS, stored, 4);
}

/* The view inherits the storage usage. The validation layer objects unless the image is mutable. */
static via_status view_in_vulkan(fixture *fixture, via_resource image)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    VkImageView view = NULL;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VIA_TRY(via_vk_get_image(fixture->bridge, image, &info.image, NULL));
    VIA_TRY(VIA_KIT(kit, vkCreateImageView, &info, NULL, &view));
    kit->vk.vkDestroyImageView(kit->device, view, NULL);
    return VIA_OK;
}

static via_status mutable_srgb(fixture *fixture, uint32_t usage)
{
    static const known_texel grey = {VIA_FORMAT_RGBA8_SRGB, {0x80ff0080}, {0.216F, 0, 1, 0.502F}};
    static const float stored[] = {0.502F, 0, 1, 0.502F};
    bool opengl = fixture->info->api == VIA_API_OPENGL;
    picture picture;
    float found[4 * TEXELS];
    via_image_desc desc = {.usage = VIA_USAGE_MUTABLE_FORMAT | usage};
    VIA_TRY(store_known(fixture, &grey, desc, &picture));
    CHECK(picture.info->usage & VIA_USAGE_SAMPLED);

    VIA_TRY((opengl ? decode_in_opengl : decode_in_vulkan)(fixture, picture.image, found));
    VIA_TRY(expect_colour(found, TEXELS, grey.colour, 4));
    VIA_TRY(opengl ? view_in_opengl(fixture, picture.image, stored)
                   : view_in_vulkan(fixture, picture.image));
    return picture_round_trip(fixture, &picture);
}

via_status formats_mutable_srgb(fixture *fixture)
{
    image_tally tally = {0};
    VIA_TRY(tally_add(fixture, &tally, "sampled", mutable_srgb(fixture, 0)));
    VIA_TRY(tally_add(fixture, &tally, "storage",
                      mutable_srgb(fixture, VIA_USAGE_SAMPLED | VIA_USAGE_STORAGE)));
    return tally_finish(fixture, &tally);
}
