/* The editor's own window and Vulkan device, and the bridge that adopts that device. */
#ifndef DEMOS_EXAMPLES_EDITOR_GPU_H
#define DEMOS_EXAMPLES_EDITOR_GPU_H

#include <viaduct/viaduct.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <deque>
#include <functional>

void check_vulkan(VkResult result);

/* Destroys things in the reverse order of their creation. */
class deletion_queue
{
  public:
    deletion_queue() = default;
    deletion_queue(const deletion_queue &) = delete;
    deletion_queue &operator=(const deletion_queue &) = delete;
    ~deletion_queue();

    void push(std::function<void()> deletion);

    /* For the many objects that have a vkCreateX and a vkDestroyX. */
    template <class Info, class Handle>
    Handle create(VkDevice device,
                  VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *),
                  const std::type_identity_t<Info> &info)
    {
        Handle handle{};
        check_vulkan(make(device, &info, nullptr, &handle));
        push([=] { destroy(device, handle, nullptr); });
        return handle;
    }

  private:
    std::vector<std::function<void()>> deletions_;
};

struct mouse_state {
    float x;
    float y;
    bool down;
};

struct gpu {
    gpu();

    /* The oldest press or release that has not been taken, so that a slow frame loses no click.
     * With none left, the mouse as it is. */
    mouse_state take_mouse();

    VkDeviceMemory allocate(deletion_queue &owner, const VkMemoryRequirements &requirements,
                            VkMemoryPropertyFlags properties) const;
    VkImageView create_view(deletion_queue &owner, VkImage image, VkFormat format,
                            VkImageAspectFlags aspect) const;

    deletion_queue deletions; /* first, so that it outlives the bridge */
    GLFWwindow *window = nullptr;
    VkInstance instance{};
    VkSurfaceKHR surface{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    via_vk_queue queue{};
    mouse_state mouse{};
    std::deque<mouse_state> clicks;
    via::bridge bridge; /* last, because creating it fills in the others */

  private:
    void open_window();
    void follow_mouse();
    via::bridge open_device();
};

#endif
