/* An ordinary swapchain with a depth buffer. Viaduct has no part in it. */
#ifndef DEMOS_EXAMPLES_EDITOR_SWAPCHAIN_H
#define DEMOS_EXAMPLES_EDITOR_SWAPCHAIN_H

#include "demos/examples/editor/gpu.h"

constexpr VkFormat colour_format = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkFormat depth_format = VK_FORMAT_D16_UNORM;

class swapchain
{
  public:
    swapchain(const gpu &on, VkExtent2D window_size);

    /* False if the swapchain must be created again. */
    bool acquire(VkSemaphore acquired);
    bool present();

    /* These act on the acquired image. The submit must signal rendered(). */
    void begin_rendering(VkCommandBuffer commands) const;
    void end_rendering(VkCommandBuffer commands) const;
    VkSemaphore rendered() const;

    VkExtent2D size;

  private:
    struct target {
        VkImage image;
        VkImageView view;
        VkSemaphore rendered;
    };

    void create_depth_buffer();

    const gpu &gpu_;
    deletion_queue deletions_;
    VkSwapchainKHR handle_{};
    std::vector<target> targets_;
    target depth_{};
    uint32_t index_ = 0;
};

#endif
