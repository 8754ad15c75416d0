/* Points drawn as an engine would: through the graphics pipeline, with the glow in shaders. */
#ifndef VIA_VIEW_PRESENT_VK_PIPELINE_RASTER_H
#define VIA_VIEW_PRESENT_VK_PIPELINE_RASTER_H

#include "kit/vulkan_points.h"

typedef struct via_vk_pipeline_raster {
    via_point_pass passes[VIA_BLENDS];
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline glow;
    via_kit_image light;
    via_kit_buffer levels;
} via_vk_pipeline_raster;

via_status via_vk_pipeline_raster_create(const via_kit *kit, via_vk_pipeline_raster *raster);
void via_vk_pipeline_raster_destroy(const via_kit *kit, via_vk_pipeline_raster *raster);

/* No frame may be in flight. */
via_status via_vk_pipeline_raster_attach(const via_kit *kit, via_vk_pipeline_raster *raster,
                                         const via_kit_image *picture);

/* The picture is in the general layout, before and after. */
void via_vk_pipeline_raster_record(const via_kit *kit, const via_vk_pipeline_raster *raster,
                                   VkBuffer points, uint32_t count, const via_point_style *style,
                                   VkCommandBuffer commands);

/* Blends pixels with premultiplied alpha over the picture. */
void via_vk_pipeline_raster_overlay(const via_kit *kit, const via_vk_pipeline_raster *raster,
                                    VkBuffer pixels, VkCommandBuffer commands);

#endif
