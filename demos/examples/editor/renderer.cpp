#include "demos/examples/editor/renderer.h"

#include "demos/examples/editor/kernels.h"
#include "demos/examples/editor/swapchain.h"

#include "generated/land_frag.h"
#include "generated/land_vert.h"
#include "generated/ui_frag.h"
#include "generated/ui_vert.h"

#include <algorithm>
#include <span>

namespace
{

constexpr size_t ui_buffer_size = size_t{4} << 20;

struct pipeline_desc {
    std::span<const uint32_t> vertex_shader;
    std::span<const uint32_t> fragment_shader;
    std::vector<VkVertexInputAttributeDescription> attributes;
    uint32_t stride;
    bool opaque; /* it tests depth; otherwise it blends */
};

VkPipelineShaderStageCreateInfo load_shader(VkDevice device, deletion_queue &owner,
                                            VkShaderStageFlagBits kind,
                                            std::span<const uint32_t> code)
{
    VkShaderModule module = owner.create(
        device, vkCreateShaderModule, vkDestroyShaderModule,
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()});
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
}

/* What both pipelines have. It points only to static storage. */
VkGraphicsPipelineCreateInfo common_state()
{
    static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT,
                                                    VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = dynamic_states};
    static const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    static const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    static const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    static const VkPipelineRenderingCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &colour_format,
        .depthAttachmentFormat = depth_format};
    return {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDynamicState = &dynamic,
    };
}

VkPipeline create_pipeline(VkDevice device, deletion_queue &owner, VkPipelineLayout layout,
                           const pipeline_desc &desc)
{
    deletion_queue modules;
    const VkPipelineShaderStageCreateInfo shaders[] = {
        load_shader(device, modules, VK_SHADER_STAGE_VERTEX_BIT, desc.vertex_shader),
        load_shader(device, modules, VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment_shader),
    };
    VkVertexInputBindingDescription binding{0, desc.stride, VK_VERTEX_INPUT_RATE_VERTEX};
    VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = static_cast<uint32_t>(desc.attributes.size()),
        .pVertexAttributeDescriptions = desc.attributes.data(),
    };
    VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = desc.opaque,
        .depthWriteEnable = desc.opaque,
        .depthCompareOp = VK_COMPARE_OP_LESS,
    };
    VkPipelineColorBlendAttachmentState over{
        .blendEnable = !desc.opaque,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT,
    };
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};

    VkGraphicsPipelineCreateInfo info = common_state();
    info.stageCount = 2;
    info.pStages = shaders;
    info.pVertexInputState = &input;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.layout = layout;

    VkPipeline pipeline{};
    check_vulkan(vkCreateGraphicsPipelines(device, nullptr, 1, &info, nullptr, &pipeline));
    owner.push([=] { vkDestroyPipeline(device, pipeline, nullptr); });
    return pipeline;
}

/* Copies the items into the frame's buffer at `used`, and returns where they start. */
template <class Item>
VkDeviceSize append(const frame &into, size_t &used, const ImVector<Item> &items)
{
    size_t start = used;
    auto size = static_cast<size_t>(items.size_in_bytes());
    used = (start + size + 3) / 4 * 4;
    if (used > ui_buffer_size)
        throw std::runtime_error("the interface has outgrown ui_buffer_size");
    std::copy_n(reinterpret_cast<const char *>(items.Data), size, into.ui_memory + start);
    return start;
}

VkRect2D scissor_of(ImVec4 clip, ImVec2 scale)
{
    auto left = static_cast<int32_t>(std::max(clip.x * scale.x, 0.0F));
    auto top = static_cast<int32_t>(std::max(clip.y * scale.y, 0.0F));
    int32_t width = std::max(static_cast<int32_t>(clip.z * scale.x) - left, 0);
    int32_t height = std::max(static_cast<int32_t>(clip.w * scale.y) - top, 0);
    return {{left, top}, {static_cast<uint32_t>(width), static_cast<uint32_t>(height)}};
}

} // namespace

frame::frame(const gpu &on)
{
    VkCommandPool pool =
        deletions.create(on.device, vkCreateCommandPool, vkDestroyCommandPool,
                         {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, on.queue.family});
    VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = pool,
                                     .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(on.device, &info, &commands));
    finished = deletions.create(
        on.device, vkCreateFence, vkDestroyFence,
        {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});
    acquired = deletions.create(on.device, vkCreateSemaphore, vkDestroySemaphore,
                                {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});

    VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = ui_buffer_size,
                              .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                       VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    ui_buffer = deletions.create(on.device, vkCreateBuffer, vkDestroyBuffer, buffer);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(on.device, ui_buffer, &requirements);
    VkDeviceMemory memory =
        on.allocate(deletions, requirements,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check_vulkan(vkBindBufferMemory(on.device, ui_buffer, memory, 0));

    void *mapped = nullptr;
    check_vulkan(vkMapMemory(on.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    ui_memory = static_cast<char *>(mapped);
}

renderer::renderer(const gpu &on) : gpu_(on)
{
    sampler_ = deletions_.create(on.device, vkCreateSampler, vkDestroySampler,
                                 {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                  .magFilter = VK_FILTER_LINEAR,
                                  .minFilter = VK_FILTER_LINEAR});
    VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                         VK_SHADER_STAGE_FRAGMENT_BIT};
    set_layout_ = deletions_.create(
        on.device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(camera)};
    layout_ = deletions_.create(on.device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                 &set_layout_, 1, &constants});

    pipeline_desc land{
        land_vert, land_frag, {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}}, sizeof(vertex), true};
    pipeline_desc ui{ui_vert, ui_frag, {}, sizeof(ImDrawVert), false};
    ui.attributes = {
        {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
        {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
        {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)},
    };
    land_ = create_pipeline(on.device, deletions_, layout_, land);
    ui_ = create_pipeline(on.device, deletions_, layout_, ui);
}

VkDescriptorSet renderer::describe(deletion_queue &owner, VkImage image, VkFormat format) const
{
    VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    VkDescriptorPool pool =
        owner.create(gpu_.device, vkCreateDescriptorPool, vkDestroyDescriptorPool,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                     1, &set_layout_};
    VkDescriptorSet set{};
    check_vulkan(vkAllocateDescriptorSets(gpu_.device, &info, &set));

    VkDescriptorImageInfo picture{sampler_,
                                  gpu_.create_view(owner, image, format, VK_IMAGE_ASPECT_COLOR_BIT),
                                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .descriptorCount = 1,
        .descriptorType = size.type,
        .pImageInfo = &picture,
    };
    vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    return set;
}

void renderer::draw_land(VkCommandBuffer commands, const mesh &land, VkDescriptorSet map,
                         camera view) const
{
    VkDeviceSize offset = 0;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, land_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &map, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof view, &view);
    vkCmdBindVertexBuffers(commands, 0, 1, &land.vertices, &offset);
    vkCmdBindIndexBuffer(commands, land.indices, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(commands, land.draw, 0, 1, 0);
}

void renderer::draw_ui(const frame &into, const ImDrawData &ui) const
{
    VkCommandBuffer commands = into.commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, ui_);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof ui.DisplaySize,
                       &ui.DisplaySize);

    size_t used = 0;
    for (int i = 0; i < ui.CmdListsCount; i++) {
        const ImDrawList &list = *ui.CmdLists[i];
        VkDeviceSize vertices = append(into, used, list.VtxBuffer);
        vkCmdBindVertexBuffers(commands, 0, 1, &into.ui_buffer, &vertices);
        vkCmdBindIndexBuffer(commands, into.ui_buffer, append(into, used, list.IdxBuffer),
                             sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);

        for (const ImDrawCmd &draw : list.CmdBuffer) {
            auto *texture = reinterpret_cast<VkDescriptorSet>(draw.GetTexID());
            VkRect2D scissor = scissor_of(draw.ClipRect, ui.FramebufferScale);
            vkCmdSetScissor(commands, 0, 1, &scissor);
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1,
                                    &texture, 0, nullptr);
            vkCmdDrawIndexed(commands, draw.ElemCount, 1, draw.IdxOffset, 0, 0);
        }
    }
}
