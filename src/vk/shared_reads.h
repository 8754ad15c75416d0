/* A resource's first use after a change may write: it uploads staged contents, or leaves an initial
 * layout. Shared reads may be submitted in any order, so none of them can be that use, and the
 * bridge submits one of its own before them. */
#ifndef VIA_VK_SHARED_READS_H
#define VIA_VK_SHARED_READS_H

#include "vk/use.h"

/* As via_vk_open_use, after that submit if one is needed. */
via_status via_vk_prepare_and_open_use(via_bridge *bridge, via_vk_access_list accesses,
                                       VkQueue queue, via_use **use);

#endif
