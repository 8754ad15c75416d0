/* Making a resource of an engine's buffer or image. */
#ifndef VIA_VK_ADOPT_H
#define VIA_VK_ADOPT_H

#include "vk/side.h"

/* Fills the record's storage and, unless it is staged, its levels. `desc` has been checked. */
via_status via_vk_borrow(via_vk_side *side, via_resource_state *resource,
                         const via_vk_object_desc *desc);

#endif
