/* The viewer on Vulkan. Every submit waits for the one before it on one timeline, whichever queue
 * it goes to, so a single picture serves all frames in flight. */
#include "base/text.h"
#include "view/present/presenter.h"
#include "view/present/vk_pipeline_raster.h"
#include "view/present/vk_swapchain.h"

#include <stdlib.h>
#include <string.h>

/* A queue, with command buffers that are used in turn. */
typedef struct lane {
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[VIA_FRAMES_IN_FLIGHT];
    uint64_t ends[VIA_FRAMES_IN_FLIGHT];
    uint32_t turn;
} lane;

typedef struct vk_presenter {
    via_presenter base;
    via_kit kit;
    via_raster raster;
    VkSemaphore progress;
    uint64_t submitted;
    lane drawing; /* the copy lane, for the compute rasteriser */
    lane showing;
    via_kit_image picture;
    via_kit_buffer readback;
    via_vk_pipeline_raster pipeline;
    via_vk_swapchain swapchain;
} vk_presenter;

static via_status await(const vk_presenter *presenter, uint64_t value, const char *what)
{
    via_status status =
        via_kit_wait_for(&presenter->kit, presenter->progress, value, VIA_FIRST_WAIT_MS);
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    VIA_TRY(via_bridge_wait(presenter->base.bridge));
    return via_kit_wait(&presenter->kit, presenter->progress, value, what);
}

static via_status wait_for_all(via_presenter *base)
{
    const vk_presenter *presenter = (vk_presenter *)base;
    return await(presenter, presenter->submitted, "the viewer's latest frame");
}

/* A present has no fence of its own, but a signal queued behind it shows that it was handled. */
static via_status wait_for_presents(via_presenter *base)
{
    vk_presenter *presenter = (vk_presenter *)base;
    if (!presenter->swapchain.handle)
        return wait_for_all(base);

    via_vk_submit_desc desc = {
        .queue = presenter->showing.queue,
        .waits = &(via_vk_semaphore){presenter->progress, presenter->submitted, 0},
        .wait_count = 1,
        .signals = &(via_vk_semaphore){presenter->progress, presenter->submitted + 1, 0},
        .signal_count = 1,
    };
    VIA_TRY(via_kit_submit(&presenter->kit, &desc));
    presenter->submitted++;
    return wait_for_all(base);
}

static via_status begin_commands(const vk_presenter *presenter, const lane *lane,
                                 VkCommandBuffer *commands)
{
    VIA_TRY(await(presenter, lane->ends[lane->turn], "the viewer's oldest frame in flight"));
    *commands = lane->commands[lane->turn];
    return via_kit_begin(&presenter->kit, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, *commands);
}

/* A submit's optional resource access and binary semaphores. */
typedef struct extras {
    const via_vk_access *access;
    VkSemaphore wait;
    VkSemaphore signal;
} extras;

static via_status submit_commands(vk_presenter *presenter, lane *lane, extras extra)
{
    VkCommandBuffer commands = lane->commands[lane->turn];
    VIA_TRY(VIA_VK(&presenter->kit.vk, vkEndCommandBuffer, commands));

    uint64_t previous = presenter->submitted;
    via_vk_semaphore waits[] = {{presenter->progress, previous, 0}, {extra.wait, 0, 0}};
    via_vk_semaphore signals[] = {{presenter->progress, previous + 1, 0}, {extra.signal, 0, 0}};
    via_vk_submit_desc desc = {
        .struct_size = sizeof desc,
        .queue = lane->queue,
        .accesses = extra.access,
        .access_count = 1,
        .command_buffers = &commands,
        .command_buffer_count = 1,
        .waits = waits,
        .wait_count = extra.wait ? 2 : 1,
        .signals = signals,
        .signal_count = extra.signal ? 2 : 1,
    };
    VIA_TRY(extra.access ? via_vk_submit(presenter->base.bridge, &desc)
                         : via_kit_submit(&presenter->kit, &desc));

    lane->ends[lane->turn] = ++presenter->submitted;
    lane->turn = (lane->turn + 1) % VIA_FRAMES_IN_FLIGHT;
    return VIA_OK;
}

static via_status resize(via_presenter *base, uint32_t width, uint32_t height)
{
    vk_presenter *presenter = (vk_presenter *)base;
    const via_kit *kit = &presenter->kit;
    bool pipeline = presenter->raster == VIA_RASTER_PIPELINE;
    VIA_TRY(wait_for_all(base));

    VkPhysicalDeviceProperties properties;
    kit->vk.vkGetPhysicalDeviceProperties(kit->info.physical_device, &properties);
    if (VIA_MAX(width, height) > properties.limits.maxImageDimension2D)
        return VIA_FAIL(VIA_ERROR_LIMIT, "%s draws at most %u pixels each way",
                        properties.deviceName, properties.limits.maxImageDimension2D);

    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (pipeline)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    via_kit_destroy_buffer(kit, &presenter->readback);
    via_kit_destroy_image(kit, &presenter->picture);
    VIA_TRY(via_kit_create_image(kit, VIA_PICTURE_FORMAT, (VkExtent2D){width, height}, usage,
                                 &presenter->picture));
    if (pipeline)
        VIA_TRY(via_vk_pipeline_raster_attach(kit, &presenter->pipeline, &presenter->picture));

    VkCommandBuffer commands = NULL;
    VIA_TRY(begin_commands(presenter, &presenter->showing, &commands));
    via_kit_transition(kit, commands, presenter->picture.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_GENERAL);
    return submit_commands(presenter, &presenter->showing, (extras){0});
}

static via_status take_pixels(via_presenter *base, via_resource pixels, bool overlay)
{
    vk_presenter *presenter = (vk_presenter *)base;
    VkBuffer buffer = NULL;
    VkCommandBuffer commands = NULL;
    VIA_TRY(via_vk_get_buffer(base->bridge, pixels, &buffer));
    VIA_TRY(begin_commands(presenter, &presenter->drawing, &commands));

    VkBufferImageCopy region = via_kit_whole_image(&presenter->picture);
    if (overlay)
        via_vk_pipeline_raster_overlay(&presenter->kit, &presenter->pipeline, buffer, commands);
    else
        presenter->kit.vk.vkCmdCopyBufferToImage(commands, buffer, presenter->picture.handle,
                                                 VK_IMAGE_LAYOUT_GENERAL, 1, &region);

    via_vk_access access = {.resource = pixels,
                            .stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                            .access = VK_ACCESS_TRANSFER_READ_BIT};
    return submit_commands(presenter, &presenter->drawing, (extras){.access = &access});
}

static via_status draw_points(via_presenter *base, via_resource points, uint32_t count,
                              const via_point_style *style)
{
    vk_presenter *presenter = (vk_presenter *)base;
    VkBuffer buffer = NULL;
    VkCommandBuffer commands = NULL;
    VIA_TRY(via_vk_get_buffer(base->bridge, points, &buffer));
    VIA_TRY(begin_commands(presenter, &presenter->drawing, &commands));
    via_vk_pipeline_raster_record(&presenter->kit, &presenter->pipeline, buffer, count, style,
                                  commands);

    via_vk_access access = {.resource = points,
                            .stages = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                            .access = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT};
    return submit_commands(presenter, &presenter->drawing, (extras){.access = &access});
}

static void record_blit(const vk_presenter *presenter, VkImage target, VkCommandBuffer commands)
{
    const via_kit *kit = &presenter->kit;
    VkExtent2D from = presenter->picture.size;
    VkExtent2D to = presenter->swapchain.size;
    VkImageBlit region = {
        .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .srcOffsets[1] = {(int32_t)from.width, (int32_t)from.height, 1},
        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .dstOffsets[1] = {(int32_t)to.width, (int32_t)to.height, 1},
    };

    via_kit_transition(kit, commands, target, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    kit->vk.vkCmdBlitImage(commands, presenter->picture.handle, VK_IMAGE_LAYOUT_GENERAL, target,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region, VK_FILTER_NEAREST);
    via_kit_transition(kit, commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                       VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

static via_status present(via_presenter *base, bool vsync)
{
    vk_presenter *presenter = (vk_presenter *)base;
    const via_kit *kit = &presenter->kit;
    via_vk_swapchain *swapchain = &presenter->swapchain;
    lane *showing = &presenter->showing;

    if (!via_vk_swapchain_fits(swapchain, presenter->picture.size, vsync)) {
        VIA_TRY(wait_for_presents(base));
        VIA_TRY(via_vk_swapchain_rebuild(kit, swapchain, presenter->picture.size, vsync));
    }

    /* Where the compute side shares no semaphores, the host signals for it when its work has run.
     * Vulkan forbids a present that depends on a signal which has yet to be made. */
    if (via_bridge_get_info(base->bridge)->semaphores == VIA_SEMAPHORES_DEFAULT)
        VIA_TRY(wait_for_all(base));

    VkCommandBuffer commands = NULL;
    uint32_t image = 0;
    bool ready = false;
    VIA_TRY(begin_commands(presenter, showing, &commands));
    via_status status = via_vk_swapchain_acquire(kit, swapchain, showing->turn, &image, &ready);
    if (!ready)
        return VIA_FIRST_FAILURE(status, VIA_VK(&kit->vk, vkEndCommandBuffer, commands));

    record_blit(presenter, swapchain->images[image], commands);
    extras extra = {.wait = swapchain->acquired[showing->turn], .signal = swapchain->filled[image]};
    VIA_TRY(submit_commands(presenter, showing, extra));
    return via_vk_swapchain_present(kit, swapchain, image);
}

static size_t picture_size(const vk_presenter *presenter)
{
    return sizeof(uint32_t) * presenter->picture.size.width * presenter->picture.size.height;
}

static via_status start_read(via_presenter *base)
{
    vk_presenter *presenter = (vk_presenter *)base;
    const via_kit *kit = &presenter->kit;
    if (!presenter->readback.host) {
        via_kit_destroy_buffer(kit, &presenter->readback);
        VIA_TRY(via_kit_create_buffer(kit, picture_size(presenter), 0, true, &presenter->readback));
    }

    VkCommandBuffer commands = NULL;
    VIA_TRY(begin_commands(presenter, &presenter->showing, &commands));
    VkBufferImageCopy region = via_kit_whole_image(&presenter->picture);
    kit->vk.vkCmdCopyImageToBuffer(commands, presenter->picture.handle, VK_IMAGE_LAYOUT_GENERAL,
                                   presenter->readback.handle, 1, &region);
    via_kit_barrier(kit, commands);
    return submit_commands(presenter, &presenter->showing, (extras){0});
}

static via_status finish_read(via_presenter *base, void *pixels)
{
    const vk_presenter *presenter = (vk_presenter *)base;
    VIA_TRY(wait_for_all(base));
    memcpy(pixels, presenter->readback.host, picture_size(presenter));
    return VIA_OK;
}

static void destroy(via_presenter *base)
{
    vk_presenter *presenter = (vk_presenter *)base;
    const via_kit *kit = &presenter->kit;
    if (kit->device) {
        (void)via_kit_drain(kit);
        via_vk_swapchain_destroy(kit, &presenter->swapchain);
        via_vk_pipeline_raster_destroy(kit, &presenter->pipeline);
        via_kit_destroy_buffer(kit, &presenter->readback);
        via_kit_destroy_image(kit, &presenter->picture);
        kit->vk.vkDestroyCommandPool(kit->device, presenter->drawing.pool, NULL);
        kit->vk.vkDestroyCommandPool(kit->device, presenter->showing.pool, NULL);
        kit->vk.vkDestroySemaphore(kit->device, presenter->progress, NULL);
    }
    free(presenter);
}

static const via_presenter_ops vulkan_ops = {
    .destroy = destroy,
    .resize = resize,
    .take_pixels = take_pixels,
    .draw_points = draw_points,
    .present = present,
    .wait = wait_for_presents,
    .start_read = start_read,
    .finish_read = finish_read,
};

/* If the same bridge can be made without the window's extensions, one of those was missing, and
 * the error becomes VIA_ERROR_NO_SWAPCHAIN. */
static via_status explain_missing_extension(via_bridge_desc headless)
{
    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s", via_error_message());

    via_bridge *bridge = NULL;
    headless.log = NULL;
    VIA_TRY(via_bridge_create(&headless, &bridge));
    VIA_TRY(via_bridge_destroy(bridge));
    return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "%s", reason);
}

static via_status create_window_bridge(const via_bridge_desc *headless, via_bridge **bridge)
{
    static const char *const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    via_vk_desc vulkan =
        VIA_DESC(via_vk_desc, .device_extensions = &swapchain, .device_extension_count = 1);
    VIA_TRY(via_window_vulkan_extensions(&vulkan.instance_extensions,
                                         &vulkan.instance_extension_count));

    via_bridge_desc desc = *headless;
    desc.vulkan = &vulkan;
    via_status status = via_bridge_create(&desc, bridge);
    return status == VIA_ERROR_MISSING_EXTENSION ? explain_missing_extension(*headless) : status;
}

static via_status create_lane(const via_kit *kit, via_vk_queue queue, lane *lane)
{
    lane->queue = queue.queue;
    return via_kit_create_commands(kit, queue.family, VIA_FRAMES_IN_FLIGHT, &lane->pool,
                                   lane->commands);
}

via_status via_vk_presenter_create(const via_bridge_desc *bridge, via_raster raster,
                                   const via_window *window, via_presenter **created)
{
    vk_presenter *presenter = calloc(1, sizeof *presenter);
    if (!presenter)
        return VIA_NO_MEMORY("a view");
    presenter->base.ops = &vulkan_ops;
    presenter->raster = raster;
    *created = &presenter->base;

    VIA_TRY((window ? create_window_bridge : via_bridge_create)(bridge, &presenter->base.bridge));
    via_kit *kit = &presenter->kit;
    via_kit_init(kit, presenter->base.bridge);

    bool pipeline = raster == VIA_RASTER_PIPELINE;
    VIA_TRY(via_kit_create_timeline(kit, NULL, &presenter->progress));
    VIA_TRY(create_lane(kit, pipeline ? kit->info.graphics : kit->info.copy, &presenter->drawing));
    VIA_TRY(create_lane(kit, kit->info.graphics, &presenter->showing));
    if (pipeline)
        VIA_TRY(via_vk_pipeline_raster_create(kit, &presenter->pipeline));
    return window ? via_vk_swapchain_create(kit, window, &presenter->swapchain) : VIA_OK;
}
