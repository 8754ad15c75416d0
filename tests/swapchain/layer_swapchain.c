/* A swapchain of ordinary images. A present queues a copy to the host and does not wait for it, so
 * frames stay in flight as they do on a real display. */
#include "tests/swapchain/layer.h"

#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct virtual_swapchain {
    uint32_t count;
    via_kit_image images[DISPLAY_IMAGES];
    via_kit_buffer copies[DISPLAY_IMAGES];
    VkCommandPool pool;
    VkCommandBuffer commands[DISPLAY_IMAGES];
    VkSemaphore copied;  /* counts the presents that have finished */
    VkSemaphore resumed; /* reaches 1 in display_resume */
    uint64_t presents;   /* images are used in turn, so this also names the next one */
    uint64_t kept;       /* presents that have been added to display.frames */
    bool acquired;
} virtual_swapchain;

static virtual_swapchain chain;
static const via_kit *const kit = &layer_kit;
static const VkResult *const results = display.settings.results;

/* Aborts, so that a failure of the layer itself is not mistaken for one that a test injected. */
static void must(via_status status)
{
    if (status == VIA_OK)
        return;
    (void)fprintf(stderr, "the swapchain layer failed: %s\n", via_error_message());
    abort();
}

static size_t image_bytes(void)
{
    return sizeof(uint32_t) * display.info.imageExtent.width * display.info.imageExtent.height;
}

/* Adds the first `presents` presents to display.frames. False if they did not finish in time. */
static bool keep_frames(uint64_t presents, uint32_t timeout_ms)
{
    if (via_kit_wait_for(kit, chain.copied, presents, timeout_ms) != VIA_OK)
        return false;

    for (; chain.kept < presents; chain.kept++) {
        uint32_t *pixels = malloc(image_bytes());
        if (!pixels || display.frame_count == DISPLAY_FRAMES)
            abort();
        memcpy(pixels, chain.copies[chain.kept % chain.count].host, image_bytes());
        display.frames[display.frame_count++] =
            (display_frame){display.info.imageFormat, display.info.imageExtent, pixels};
    }
    return true;
}

void display_finish(void)
{
    if (!keep_frames(chain.presents, kit->timeout_ms))
        display.misuse = "a present never finished";
}

void display_forget_frames(void)
{
    while (display.frame_count > 0)
        free(display.frames[--display.frame_count].pixels);
}

void display_resume(void)
{
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, chain.resumed, 1};
    if (display.settings.stalled)
        must(VIA_KIT(kit, vkSignalSemaphore, &info));
    display.settings.stalled = false;
}

bool layer_image_is_acquired(void)
{
    return chain.acquired;
}

static void record_copy(uint32_t index)
{
    VkCommandBuffer commands = chain.commands[index];
    VkImage image = chain.images[index].handle;
    VkBufferImageCopy region = via_kit_whole_image(&chain.images[index]);
    VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

    (void)layer_set_loader_data(kit->device, commands);
    must(via_kit_begin(kit, 0, commands));
    via_kit_transition(kit, commands, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, source);
    kit->vk.vkCmdCopyImageToBuffer(commands, image, source, chain.copies[index].handle, 1, &region);
    via_kit_transition(kit, commands, image, source, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    via_kit_barrier(kit, commands);
    must(VIA_VK(&kit->vk, vkEndCommandBuffer, commands));
}

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *handle)
{
    (void)device;
    (void)allocator;
    if (results[DISPLAY_CREATE] != VK_SUCCESS)
        return results[DISPLAY_CREATE];
    if (chain.count != 0)
        return VK_ERROR_NATIVE_WINDOW_IN_USE_KHR;

    display.swapchains++;
    display.info = *info;
    chain.count = VIA_MIN(info->minImageCount + display.settings.extra_images, DISPLAY_IMAGES);
    must(via_kit_create_timeline(kit, NULL, &chain.copied));
    must(via_kit_create_timeline(kit, NULL, &chain.resumed));
    must(via_kit_create_commands(kit, kit->info.graphics.family, chain.count, &chain.pool,
                                 chain.commands));

    for (uint32_t i = 0; i < chain.count; i++) {
        must(via_kit_create_image(kit, info->imageFormat, info->imageExtent,
                                  info->imageUsage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                  &chain.images[i]));
        must(via_kit_create_buffer(kit, image_bytes(), 0, true, &chain.copies[i]));
        record_copy(i);
    }
    *handle = (VkSwapchainKHR)&chain;
    return VK_SUCCESS;
}

static void destroy_swapchain(VkDevice device, VkSwapchainKHR handle,
                              const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    if (!handle)
        return;
    if (!keep_frames(chain.presents, 0))
        display.misuse = "a swapchain was destroyed while a present was using it";
    display_resume();
    must(via_kit_drain(kit));

    for (uint32_t i = 0; i < chain.count; i++) {
        via_kit_destroy_image(kit, &chain.images[i]);
        via_kit_destroy_buffer(kit, &chain.copies[i]);
    }
    kit->vk.vkDestroyCommandPool(device, chain.pool, NULL);
    kit->vk.vkDestroySemaphore(device, chain.copied, NULL);
    kit->vk.vkDestroySemaphore(device, chain.resumed, NULL);
    chain = (virtual_swapchain){0};
}

static VkResult get_images(VkDevice device, VkSwapchainKHR handle, uint32_t *count, VkImage *images)
{
    (void)device;
    (void)handle;
    if (results[DISPLAY_GET_IMAGES] != VK_SUCCESS)
        return results[DISPLAY_GET_IMAGES];

    VkImage all[DISPLAY_IMAGES];
    for (uint32_t i = 0; i < DISPLAY_IMAGES; i++)
        all[i] = chain.images[i].handle;
    return layer_list((const void *)all, chain.count, sizeof(VkImage), count, (void *)images);
}

static VkResult result_of(display_call call)
{
    VkExtent2D size = display.settings.size;
    bool fits = size.width == DISPLAY_ANY_SIZE.width ||
                memcmp(&size, &display.info.imageExtent, sizeof size) == 0;
    return fits ? results[call] : VK_ERROR_OUT_OF_DATE_KHR;
}

static VkResult acquire(VkDevice device, VkSwapchainKHR handle, uint64_t timeout_ns,
                        VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    (void)device;
    (void)handle;
    if (timeout_ns > kit->timeout_ms * VIA_NS_PER_MS)
        display.misuse = "an acquire had no useful time limit";
    VkResult result = result_of(DISPLAY_ACQUIRE);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return result;
    if (chain.acquired)
        return VK_TIMEOUT;

    /* This may wait longer than the caller's timeout, so that a slow machine drops no frame. */
    if (chain.presents >= chain.kept + chain.count && !keep_frames(chain.kept + 1, kit->timeout_ms))
        return VK_TIMEOUT;

    must(via_kit_submit(kit, &(via_vk_submit_desc){.queue = kit->info.graphics.queue,
                                                   .signals = &(via_vk_semaphore){semaphore, 0, 0},
                                                   .signal_count = semaphore ? 1 : 0,
                                                   .fence = fence}));
    *index = (uint32_t)(chain.presents % chain.count);
    chain.acquired = true;
    return result;
}

/* A present that the display rejects still waits for its semaphore. One that runs out of memory
 * leaves the semaphore signalled and the image acquired. */
static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    VkResult result = result_of(DISPLAY_PRESENT);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return result;
    if (info->waitSemaphoreCount != 1)
        abort();
    if (display_awaits_missing_signal())
        display.misuse = "a present came before a signal that it depends on "
                         "(VUID-vkQueuePresentKHR-pWaitSemaphores-03268)";

    uint32_t shown = result >= VK_SUCCESS;
    chain.presents += shown;
    chain.acquired = false;
    via_vk_semaphore waits[] = {{info->pWaitSemaphores[0], 0, 0}, {chain.resumed, 1, 0}};
    via_vk_submit_desc submit = {
        .queue = queue,
        .waits = waits,
        .wait_count = display.settings.stalled ? 2 : 1,
        .command_buffers = &chain.commands[info->pImageIndices[0]],
        .command_buffer_count = shown,
        .signals = &(via_vk_semaphore){chain.copied, chain.presents, 0},
        .signal_count = shown,
    };
    must(via_kit_submit(kit, &submit));
    return result;
}

const layer_function layer_swapchain_functions[] = {
    LAYER_FUNCTION(vkCreateSwapchainKHR, create_swapchain),
    LAYER_FUNCTION(vkDestroySwapchainKHR, destroy_swapchain),
    LAYER_FUNCTION(vkGetSwapchainImagesKHR, get_images),
    LAYER_FUNCTION(vkAcquireNextImageKHR, acquire),
    LAYER_FUNCTION(vkQueuePresentKHR, present),
    {0},
};
