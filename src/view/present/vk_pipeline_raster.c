#include "view/present/vk_pipeline_raster.h"

#include "generated/glow_comp.h"
#include "kernels/render/glow.h"

static const VkDescriptorSetLayoutBinding bindings[] = {
    {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
};

static via_status create_descriptors(const via_kit *kit, via_vk_pipeline_raster *raster)
{
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = VIA_COUNT(bindings),
        .pBindings = bindings,
    };
    VIA_TRY(VIA_KIT(kit, vkCreateDescriptorSetLayout, &layout, NULL, &raster->set_layout));

    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = VIA_COUNT(sizes),
        .pPoolSizes = sizes,
    };
    VIA_TRY(VIA_KIT(kit, vkCreateDescriptorPool, &pool, NULL, &raster->pool));

    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = raster->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &raster->set_layout,
    };
    return VIA_KIT(kit, vkAllocateDescriptorSets, &set, &raster->set);
}

static via_status create_glow(const via_kit *kit, via_vk_pipeline_raster *raster)
{
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &raster->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(via_glow_pass)},
    };
    VIA_TRY(VIA_KIT(kit, vkCreatePipelineLayout, &layout, NULL, &raster->layout));

    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .layout = raster->layout,
    };
    VIA_TRY(via_kit_create_shader(kit, glow_comp, sizeof glow_comp, VK_SHADER_STAGE_COMPUTE_BIT,
                                  &info.stage));
    via_status status = VIA_KIT(kit, vkCreateComputePipelines, NULL, 1, &info, NULL, &raster->glow);
    kit->vk.vkDestroyShaderModule(kit->device, info.stage.module, NULL);
    return status;
}

via_status via_vk_pipeline_raster_create(const via_kit *kit, via_vk_pipeline_raster *raster)
{
    VkFormatProperties light;
    kit->vk.vkGetPhysicalDeviceFormatProperties(kit->info.physical_device, VIA_LIGHT_FORMAT,
                                                &light);
    if (!(light.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "this device cannot blend 32-bit floats; use the compute rasteriser");

    for (via_blend blend = VIA_BLEND_GLOW; blend < VIA_BLENDS; blend++)
        VIA_TRY(via_point_pass_create(kit, blend, &raster->passes[blend]));
    VIA_TRY(create_descriptors(kit, raster));
    return create_glow(kit, raster);
}

void via_vk_pipeline_raster_destroy(const via_kit *kit, via_vk_pipeline_raster *raster)
{
    for (size_t i = 0; i < VIA_COUNT(raster->passes); i++)
        via_point_pass_destroy(kit, &raster->passes[i]);
    kit->vk.vkDestroyPipeline(kit->device, raster->glow, NULL);
    kit->vk.vkDestroyPipelineLayout(kit->device, raster->layout, NULL);
    kit->vk.vkDestroyDescriptorPool(kit->device, raster->pool, NULL);
    kit->vk.vkDestroyDescriptorSetLayout(kit->device, raster->set_layout, NULL);
    via_kit_destroy_image(kit, &raster->light);
    via_kit_destroy_buffer(kit, &raster->levels);
}

static void write_descriptors(const via_kit *kit, const via_vk_pipeline_raster *raster,
                              const via_kit_image *picture)
{
    VkDescriptorImageInfo images[] = {{NULL, raster->light.view, VK_IMAGE_LAYOUT_GENERAL},
                                      {NULL, picture->view, VK_IMAGE_LAYOUT_GENERAL}};
    VkDescriptorBufferInfo levels = {raster->levels.handle, 0, VK_WHOLE_SIZE};

    for (uint32_t binding = 0; binding < VIA_COUNT(bindings); binding++) {
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = raster->set,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = bindings[binding].descriptorType,
            .pImageInfo = binding < VIA_COUNT(images) ? &images[binding] : NULL,
            .pBufferInfo = &levels,
        };
        kit->vk.vkUpdateDescriptorSets(kit->device, 1, &write, 0, NULL);
    }
}

via_status via_vk_pipeline_raster_attach(const via_kit *kit, via_vk_pipeline_raster *raster,
                                         const via_kit_image *picture)
{
    via_glow_plan plan = via_plan_glow((int32_t)picture->size.width, (int32_t)picture->size.height);
    VkDeviceSize levels_size = (plan.texels - plan.passes[0].coarse.offset) * sizeof(via_vector);

    via_kit_destroy_image(kit, &raster->light);
    via_kit_destroy_buffer(kit, &raster->levels);
    VIA_TRY(via_kit_create_image(kit, VIA_LIGHT_FORMAT, picture->size,
                                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
                                 &raster->light));
    VIA_TRY(via_kit_create_buffer(kit, levels_size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, false,
                                  &raster->levels));

    write_descriptors(kit, raster, picture);
    for (via_blend blend = VIA_BLEND_GLOW; blend < VIA_BLENDS; blend++)
        VIA_TRY(via_point_pass_attach(kit, &raster->passes[blend],
                                      via_blend_is_deferred(blend) ? &raster->light : picture));
    return VIA_OK;
}

static void record_passes(const via_kit *kit, const via_vk_pipeline_raster *raster,
                          const via_glow_pass *passes, int count, VkCommandBuffer commands)
{
    const via_vk_table *vk = &kit->vk;
    vk->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, raster->glow);
    vk->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, raster->layout, 0, 1,
                                &raster->set, 0, NULL);

    for (const via_glow_pass *pass = passes; pass < passes + count; pass++) {
        via_glow_level output = via_glow_output(pass);
        via_kit_barrier(kit, commands);
        vk->vkCmdPushConstants(commands, raster->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof *pass, pass);
        vk->vkCmdDispatch(
            commands, (uint32_t)(output.width + VIA_GLOW_GROUP_WIDTH - 1) / VIA_GLOW_GROUP_WIDTH,
            (uint32_t)(output.height + VIA_GLOW_GROUP_HEIGHT - 1) / VIA_GLOW_GROUP_HEIGHT, 1);
    }
}

void via_vk_pipeline_raster_record(const via_kit *kit, const via_vk_pipeline_raster *raster,
                                   VkBuffer points, uint32_t count, const via_point_style *style,
                                   VkCommandBuffer commands)
{
    via_point_pass_record(kit, &raster->passes[style->blend], points, count, style, commands);
    via_glow_plan plan;
    int passes = via_plan_finish(style, &plan);
    record_passes(kit, raster, plan.passes, passes, commands);
}

void via_vk_pipeline_raster_overlay(const via_kit *kit, const via_vk_pipeline_raster *raster,
                                    VkBuffer pixels, VkCommandBuffer commands)
{
    /* The shader declares this image, and depth-tested points have never touched it. */
    via_kit_transition(kit, commands, raster->light.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_GENERAL);

    VkExtent2D size = raster->light.size;
    VkBufferCopy whole = {.size = sizeof(uint32_t) * size.width * size.height};
    kit->vk.vkCmdCopyBuffer(commands, pixels, raster->levels.handle, 1, &whole);

    via_glow_pass pass = {.fine = {(int32_t)size.width, (int32_t)size.height},
                          .action = VIA_GLOW_OVERLAY};
    record_passes(kit, raster, &pass, 1, commands);
}
