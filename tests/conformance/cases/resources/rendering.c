/* Graphics renders a shared vertex buffer into a shared image, and a kernel reads the result. */
#include "kit/opengl_points.h"
#include "kit/vulkan_points.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/gl_renderer.h"
#include "tests/conformance/renderer/vk_renderer.h"

enum {
    WIDTH = 257,
    HEIGHT = 131,
    POINTS = 100
};

/* A point's x and y are its pixel. */
static const via_point_style style = {
    .to_x = {1, 0, 0, 0.5F},
    .to_y = {0, 1, 0, 0.5F},
    .to_depth = {0, 0, 0, 1},
    .width = WIDTH,
    .height = HEIGHT,
    .nearest = 0.5F,
    .blend = VIA_BLEND_DEPTH,
};

static via_status set_scene(fixture *fixture, picture *picture, via_resource *vertices)
{
    VIA_TRY(picture_create(
        fixture, (via_image_desc){.width = WIDTH, .height = HEIGHT, .usage = VIA_USAGE_TARGET},
        picture));
    uint32_t *pixels = (uint32_t *)picture->texels;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        pixels[i] = VIA_BACKGROUND;

    via_point points[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        points[i] = (via_point){(float)(2 * i), (float)(i + 3), 0, VIA_COLOUR(i, 255 - i, 7, 255)};
        pixels[(i + 3) * WIDTH + 2 * i] = points[i].colour;
    }
    VIA_TRY(fixture_buffer(fixture, sizeof points, vertices));
    return kernel_store(fixture, (via_access){*vertices, VIA_DISCARD}, 0, points, sizeof points);
}

static via_status draw_with_vulkan(fixture *fixture, via_resource image, via_resource vertices,
                                   via_point_pass *pass, via_kit_image *target)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    VkBuffer buffer = NULL;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VIA_TRY(via_vk_get_buffer(fixture->bridge, vertices, &buffer));
    VIA_TRY(via_vk_get_image(fixture->bridge, image, &view.image, &view.format));
    VIA_TRY(VIA_KIT(kit, vkCreateImageView, &view, NULL, &target->view));
    VIA_TRY(via_point_pass_create(kit, VIA_BLEND_DEPTH, pass));
    VIA_TRY(via_point_pass_attach(kit, pass, target));

    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_renderer_begin(fixture->renderer, false, &commands));
    via_point_pass_record(kit, pass, buffer, POINTS, &style, commands);
    via_vk_access accesses[] = {
        {.resource = vertices,
         .stages = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
         .access = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT},
        {.resource = image,
         .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
         .final_layout = VK_IMAGE_LAYOUT_GENERAL,
         .flags = VIA_VK_DISCARD},
    };
    return vk_renderer_submit(fixture->renderer, false, accesses, VIA_COUNT(accesses));
}

static via_status vulkan_renders(fixture *fixture)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    via_image_desc desc =
        VIA_DESC(via_image_desc, .width = 1, .height = 1, .usage = VIA_USAGE_TARGET);
    if (!fixture->cuda &&
        via_image_check(fixture->bridge, &desc, NULL) == VIA_ERROR_UNSUPPORTED_FORMAT)
        return fixture_skip(fixture, via_error_message());

    picture picture;
    via_resource vertices;
    via_point_pass pass = {0};
    via_kit_image target = {.size = {WIDTH, HEIGHT}};
    VIA_TRY(set_scene(fixture, &picture, &vertices));
    VIA_TRY(draw_with_vulkan(fixture, picture.image, vertices, &pass, &target));
    VIA_TRY(picture_kernel_expect(fixture, &picture));

    VIA_TRY(renderer_finish(fixture->renderer));
    via_point_pass_destroy(kit, &pass);
    via_kit_destroy_image(kit, &target);
    return VIA_OK;
}

static via_status opengl_renders(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    picture picture;
    via_resource vertices;
    via_gl_points points = {0};
    GLuint buffer = 0;
    GLuint texture = 0;
    GLuint framebuffer = 0;
    VIA_TRY(set_scene(fixture, &picture, &vertices));
    VIA_TRY(via_gl_get_name(fixture->bridge, vertices, &buffer));
    VIA_TRY(via_gl_get_name(fixture->bridge, picture.image, &texture));
    VIA_TRY(via_gl_points_create(gl, &points));
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);

    via_gl_use use;
    VIA_TRY(via_gl_begin(fixture->bridge,
                         (via_access[]){{vertices, VIA_READ}, {picture.image, VIA_DISCARD}}, 2,
                         &use));
    via_gl_points_draw(gl, &points, framebuffer, buffer, POINTS, &style);
    VIA_TRY(via_gl_end(fixture->bridge, use));

    gl->DeleteFramebuffers(1, &framebuffer);
    via_gl_points_destroy(gl, &points);
    return picture_kernel_expect(fixture, &picture);
}

const fixture_case rendering_cases[] = {
    {"render.vulkan_to_kernel", vulkan_renders, NEEDS_VULKAN},
    {"render.opengl_to_kernel", opengl_renders, NEEDS_OPENGL},
    {0},
};
