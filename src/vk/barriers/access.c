#include "vk/barriers/access.h"

#include <inttypes.h>

#define READ_ACCESSES                                                                              \
    (VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT |                          \
     VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT |                        \
     VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT |                         \
     VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT |                   \
     VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |       \
     VK_ACCESS_2_CONDITIONAL_RENDERING_READ_BIT_EXT |                                              \
     VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR |                                             \
     VK_ACCESS_2_FRAGMENT_SHADING_RATE_ATTACHMENT_READ_BIT_KHR | VK_ACCESS_2_TRANSFER_READ_BIT |   \
     VK_ACCESS_2_MEMORY_READ_BIT)

#define STAGES_OF_ANY_QUEUE                                                                        \
    (VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT |                  \
     VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT | VK_PIPELINE_STAGE_2_BLIT_BIT | \
     VK_PIPELINE_STAGE_2_RESOLVE_BIT | VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT |                    \
     VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT)

#define COPY_LANE_CAPABILITIES                                                                     \
    (VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT)
#define KNOWN_FLAGS (VIA_VK_DISCARD | VIA_VK_OWN_BARRIERS | VIA_VK_READ_SHARED)

/* Vulkan adds no more stages or accesses to its 32-bit flags, and numbers the layouts of its
 * extensions from a thousand million. */
#define KNOWN_STAGES 0x03ffffffU
#define KNOWN_ACCESSES 0x0fffffffU
#define FIRST_EXTENSION_LAYOUT 1000000000U

via_status via_vk_check_layout(VkImageLayout layout, const char *field)
{
    if ((unsigned)layout <= VK_IMAGE_LAYOUT_PREINITIALIZED ||
        ((unsigned)layout >= FIRST_EXTENSION_LAYOUT && (unsigned)layout < VK_IMAGE_LAYOUT_MAX_ENUM))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%s is %u, which is no VkImageLayout", field,
                    (unsigned)layout);
}

via_status via_vk_check_stages(VkPipelineStageFlags stages, const char *field)
{
    if (stages & ~KNOWN_STAGES)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%s is %#x, which is no VkPipelineStageFlags",
                        field, stages);
    return VIA_OK;
}

via_vk_access2 via_vk_access_at(via_vk_access_list list, uint32_t index)
{
    if (list.synchronization2)
        return ((const via_vk_access2 *)list.items)[index];

    const via_vk_access *access = (const via_vk_access *)list.items + index;
    return (via_vk_access2){
        .resource = access->resource,
        .stages = access->stages,
        .access = access->access,
        .layout = access->layout,
        .final_layout = access->final_layout,
        .flags = access->flags,
    };
}

static via_status check_32_bit_masks(const via_vk_access *access)
{
    VIA_TRY(via_vk_check_stages(access->stages, "via_vk_access.stages"));
    if (access->access & ~KNOWN_ACCESSES)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_vk_access.access is %#x, which is no VkAccessFlags", access->access);
    return VIA_OK;
}

static bool is_general(VkImageLayout layout)
{
    return layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_GENERAL;
}

static via_status check_shared(const via_vk_access2 *access)
{
    if (via_vk_writes_of(access->access) || (access->flags & VIA_VK_DISCARD))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "an access with VIA_VK_READ_SHARED can neither write nor discard");
    if (!is_general(access->layout) || !is_general(access->final_layout))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "an access with VIA_VK_READ_SHARED needs VK_IMAGE_LAYOUT_GENERAL, because "
                        "a change of layout writes to the image");
    return VIA_OK;
}

via_status via_vk_check_access(via_vk_access_list list, uint32_t index, VkQueueFlags capabilities)
{
    if (!list.synchronization2)
        VIA_TRY(check_32_bit_masks((const via_vk_access *)list.items + index));

    via_vk_access2 access = via_vk_access_at(list, index);
    VIA_TRY(via_vk_check_layout(access.layout, "an access's .layout"));
    VIA_TRY(via_vk_check_layout(access.final_layout, "an access's .final_layout"));
    if (access.flags & ~(uint32_t)KNOWN_FLAGS)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "an access has an unknown flag in %#x",
                        access.flags);
    if (access.layout == VK_IMAGE_LAYOUT_PREINITIALIZED ||
        access.final_layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "an access cannot ask for VK_IMAGE_LAYOUT_PREINITIALIZED");
    if (access.flags & VIA_VK_READ_SHARED)
        VIA_TRY(check_shared(&access));
    if (access.stages & VK_PIPELINE_STAGE_2_HOST_BIT)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a use cannot have the host stage; map the resource instead");

    bool only_copies = !(capabilities & ~(VkQueueFlags)COPY_LANE_CAPABILITIES);
    if (only_copies && (access.stages & ~STAGES_OF_ANY_QUEUE))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the copy lane can only transfer, but the stages are %#" PRIx64 "; use the "
                        "graphics queue",
                        access.stages);
    return VIA_OK;
}

via_status via_vk_check_usage(const via_vk_access2 *access, const char *label,
                              VkImageUsageFlags usage)
{
    static const struct {
        VkImageLayout layout;
        VkImageUsageFlags usage; /* any of it */
        const char *name;
    } needs[] = {
#define NEED(layout, usage) {VK_IMAGE_LAYOUT_##layout, usage, #layout}
        NEED(COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        NEED(DEPTH_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
        NEED(SHADER_READ_ONLY_OPTIMAL,
             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT),
#undef NEED
    };
    for (size_t i = 0; usage != 0 && i < VIA_COUNT(needs); i++) {
        bool asked = access->layout == needs[i].layout || access->final_layout == needs[i].layout;
        if (asked && !(usage & needs[i].usage))
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                            "the usage or the format of '%s' does not allow VK_IMAGE_LAYOUT_%s",
                            label, needs[i].name);
    }
    return VIA_OK;
}

VkAccessFlags2 via_vk_writes_of(VkAccessFlags2 access)
{
    return access & ~READ_ACCESSES;
}

via_intent via_vk_intent(const via_vk_access2 *access)
{
    if (access->flags & VIA_VK_READ_SHARED)
        return VIA_READ_SHARED;
    if (access->flags & VIA_VK_DISCARD)
        return VIA_DISCARD;
    return access->access == 0 || via_vk_writes_of(access->access) ? VIA_READ_WRITE : VIA_READ;
}
