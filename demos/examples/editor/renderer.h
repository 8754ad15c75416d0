/* Ordinary Vulkan pipelines, for the landscape and for Dear ImGui. The backend that comes with Dear
 * ImGui 1.86 can show no texture but its font, so the editor draws the interface itself. */
#ifndef DEMOS_EXAMPLES_EDITOR_RENDERER_H
#define DEMOS_EXAMPLES_EDITOR_RENDERER_H

#include "demos/examples/editor/gpu.h"

#include <imgui.h>

struct camera {
    float aspect;
    float angle;
    float sea_level;
};

struct mesh {
    VkBuffer vertices;
    VkBuffer indices;
    VkBuffer draw;
};

/* What one frame in flight owns. */
struct frame {
    explicit frame(const gpu &on);

    deletion_queue deletions;
    VkCommandBuffer commands{};
    VkFence finished{};
    VkSemaphore acquired{};
    VkBuffer ui_buffer{};
    char *ui_memory = nullptr;
};

class renderer
{
  public:
    explicit renderer(const gpu &on);

    /* A descriptor set for sampling the image. It also serves as an ImTextureID. */
    VkDescriptorSet describe(deletion_queue &owner, VkImage image, VkFormat format) const;

    void draw_land(VkCommandBuffer commands, const mesh &land, VkDescriptorSet map,
                   camera view) const;
    void draw_ui(const frame &into, const ImDrawData &ui) const;

  private:
    const gpu &gpu_;
    deletion_queue deletions_;
    VkSampler sampler_{};
    VkDescriptorSetLayout set_layout_{};
    VkPipelineLayout layout_{};
    VkPipeline land_{};
    VkPipeline ui_{};
};

#endif
