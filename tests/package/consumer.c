/* It defines what an engine's loaders would, so a clash with the static library fails the link. */
#include <viaduct/viaduct.h>

#include <stdio.h>

/* NOLINTBEGIN(misc-use-internal-linkage) */
void *vkCreateInstance;
void *gladLoadGLContext;
void *glad_glGetError;
void *cudaDriverGetVersion;
/* NOLINTEND(misc-use-internal-linkage) */

int main(void)
{
    via_bridge *bridge = NULL;
    via_resource buffer;
    if (via_bridge_create(&VIA_DESC(via_bridge_desc, .flags = VIA_BRIDGE_ALLOW_CPU), &bridge) ||
        via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = 1), &buffer) ||
        via_bridge_destroy(bridge))
        return puts(via_error_message());
    return puts(via_version()) < 0;
}
