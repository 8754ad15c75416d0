/* The Vulkan formats that no via_format stands for. */
#ifndef VIA_VK_FOREIGN_FORMATS_H
#define VIA_VK_FOREIGN_FORMATS_H

#include "vk/driver/table.h"

/* Fails with the cause, and with a format that serves the same purpose. */
via_status via_vk_refuse_format(VkFormat format);

#endif
