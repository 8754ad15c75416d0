#include "attempts.h"

#include "console.h"
#include "support/common.h"
#include "support/text.h"

#define FALLBACKS (VIA_BRIDGE_ALLOW_STAGED | VIA_BRIDGE_ALLOW_CPU)

/* Sharing memory through either API beats copying, and that beats the CPU. */
static const struct attempt {
    via_api api;
    uint32_t fallbacks;
} attempts[] = {
    {VIA_API_VULKAN, 0},
    {VIA_API_OPENGL, 0},
    {VIA_API_VULKAN, FALLBACKS},
    {VIA_API_OPENGL, FALLBACKS},
};

static via_status try_view(const options *options, via_bridge_desc bridge, bool headless,
                           via_view **view)
{
    via_view_desc desc = {
        .struct_size = sizeof desc,
        .bridge = &bridge,
        .width = options->size[0],
        .height = options->size[1],
        .flags = (headless ? VIA_VIEW_HEADLESS : 0) | (options->no_vsync ? VIA_VIEW_NO_VSYNC : 0),
        .raster = (via_raster)options->raster,
    };
    return via_view_create(&desc, view);
}

static bool is_open_to(const options *options, via_api api)
{
    if (options->api != VIA_API_DEFAULT)
        return options->api == (int)api;
    return api == VIA_API_OPENGL || options->transport != VIA_TRANSPORT_REGISTERED;
}

static bool another_path_may_work(via_status status)
{
    return status >= VIA_ERROR_NO_CUDA && status < VIA_ERROR_OUT_OF_MEMORY &&
           status != VIA_ERROR_NO_DISPLAY;
}

via_status attempt_view(const options *options, uint32_t timeout_ms, bool headless, via_view **view)
{
    char vulkan_failure[VIA_MESSAGE_SIZE] = "";
    via_status vulkan_status = VIA_OK;
    via_status status = VIA_ERROR_UNSUPPORTED;

    for (const struct attempt *next = attempts;
         next < attempts + VIA_COUNT(attempts) && another_path_may_work(status); next++) {
        if (!is_open_to(options, next->api) ||
            (status == VIA_ERROR_NO_CUDA && next->fallbacks == 0))
            continue;

        via_bridge_desc bridge = console_bridge_desc(options);
        bridge.api = next->api;
        bridge.flags = (bridge.flags & ~(uint32_t)FALLBACKS) | next->fallbacks;
        bridge.timeout_ms = timeout_ms;
        status = try_view(options, bridge, headless, view);
        if (next->api == VIA_API_VULKAN) {
            vulkan_status = status;
            VIA_FORMAT(vulkan_failure, "%s", via_error_message());
        }
    }

    if (status == VIA_OK && vulkan_status != VIA_OK)
        console_note("using OpenGL, because %s", vulkan_failure);
    if (another_path_may_work(status) && vulkan_status != VIA_OK)
        return via_error_set(vulkan_status, "%s", vulkan_failure);
    return status;
}
