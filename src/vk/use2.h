/* A use's part in a VkSubmitInfo2. */
#ifndef VIA_VK_USE2_H
#define VIA_VK_USE2_H

#include "vk/use.h"

/* Refuses lists that are too long or absent. */
via_status via_vk_check_submit_info2(const VkSubmitInfo2 *submit);

/* Points a checked submit at the use's lists, which get its own semaphores and then the use's. */
void via_vk_merge_semaphores(const via_bridge *bridge, const via_use *use, VkSubmitInfo2 *submit);

#endif
