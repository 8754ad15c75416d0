/* Checking and creating images. Callers hold the lock. */
#ifndef VIA_INTEROP_RESOURCES_IMAGE_H
#define VIA_INTEROP_RESOURCES_IMAGE_H

#include "interop/resources/resource.h"

/* Fills in the defaults and refuses what the bridge cannot share. `nearest` may be NULL. */
via_status via_image_describe(via_bridge *bridge, const via_image_desc *desc,
                              via_resource_info *info, via_format *nearest);

via_status via_resource_create_image(via_bridge *bridge, const via_image_desc *desc,
                                     via_resource_state **resource);

/* Finds a mapped image that has the level, and checks the stream. */
via_status via_image_find_for_copy(via_bridge *bridge, via_resource image, uint32_t level,
                                   via_stream stream, via_resource_state **resource);

#endif
