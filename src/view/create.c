/* Creating a view, on the best path that its descriptor allows. */
#include "base/common.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "view/scene/camera.h"
#include "view/view.h"

#include <stdlib.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define KNOWN_FLAGS                                                                                \
    (VIA_VIEW_HEADLESS | VIA_VIEW_NO_VSYNC | VIA_VIEW_ALLOW_OPENGL | VIA_VIEW_ALLOW_HEADLESS |     \
     VIA_VIEW_RELEASE_CONTEXT)

/* In order of preference: both APIs are tried with shared memory before either may fall back to
 * the staged transport or the CPU. */
static const struct attempt {
    via_api api;
    uint32_t fallbacks;
} attempts[] = {
    {VIA_API_VULKAN, 0},
    {VIA_API_OPENGL, 0},
    {VIA_API_VULKAN, VIA_VIEW_FALLBACKS},
    {VIA_API_OPENGL, VIA_VIEW_FALLBACKS},
};

static via_status read_bridge(const via_bridge_desc *theirs, via_bridge_desc *bridge)
{
    VIA_TRY(VIA_READ_DESC(via_bridge_desc, bridge, theirs));
    bridge->struct_size = sizeof *bridge;
    bridge->timeout_ms = bridge->timeout_ms ? bridge->timeout_ms : VIA_DEFAULT_TIMEOUT_MS;
    if (bridge->vulkan || bridge->opengl || bridge->d3d11 || bridge->d3d12)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a view makes its own device or context, so its bridge cannot describe "
                        "one");
    if (bridge->api == VIA_API_DEFAULT && bridge->transport == VIA_TRANSPORT_REGISTERED)
        bridge->api = VIA_API_OPENGL;
    if (bridge->api == VIA_API_DEFAULT && bridge->semaphores == VIA_SEMAPHORES_KEYED_MUTEX)
        bridge->api = VIA_API_D3D11;
    return VIA_OK;
}

static via_status read_desc(const via_view_desc *theirs, via_view_desc *desc)
{
    VIA_TRY(VIA_READ_DESC(via_view_desc, desc, theirs));
    if ((unsigned)desc->raster > VIA_RASTER_PIPELINE || (desc->flags & ~(uint32_t)KNOWN_FLAGS))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "via_view_desc has an unknown raster or flag");

    desc->width = desc->width ? desc->width : DEFAULT_WIDTH;
    desc->height = desc->height ? desc->height : DEFAULT_HEIGHT;
    desc->title = desc->title ? desc->title : "Viaduct";
    return via_view_check_size(desc->width, desc->height);
}

static via_status create_presenter(via_view *view, const via_view_desc *desc,
                                   const via_bridge_desc *bridge)
{
    via_window *window = view->info.headless ? NULL : &view->window;
    via_status status = VIA_OK;
    if (bridge->api == VIA_API_NONE) {
        status = via_no_api_presenter_create(bridge, &view->presenter);
    } else if (bridge->api == VIA_API_OPENGL) {
        VIA_TRY(via_view_context_create(desc, bridge, &view->events, window, &view->context));
        via_gl_desc opengl = via_view_context_describe(&view->context);
        via_bridge_desc with_context = *bridge;
        with_context.opengl = &opengl;
        status = via_gl_presenter_create(&with_context, desc->raster, window, &view->presenter);
    } else {
        if (window)
            VIA_TRY(via_window_open(desc, bridge->api, bridge->timeout_ms, &view->events, window));
        status = (bridge->api == VIA_API_D3D11 ? via_d3d11_presenter_create
                  : bridge->api == VIA_API_D3D12
                      ? via_d3d12_presenter_create
                      : via_vk_presenter_create)(bridge, desc->raster, window, &view->presenter);
    }
    view->bridge = view->presenter ? view->presenter->bridge : NULL;
    return status;
}

/* The read-back comes first, so that a frame which cannot be presented can still be read. */
static via_status add_sinks(via_view *view, const via_view_desc *desc)
{
    view->readback = via_readback_for(view->presenter);
    via_sink_append(&view->sinks, &view->readback.base);
    if (desc->server) {
        VIA_TRY(via_web_sink_attach(&view->web_sink, desc->server, &view->readback,
                                    &view->controls.steering));
        via_web_sink_set_title(&view->web_sink, desc->title);
        via_sink_append(&view->sinks, &view->web_sink.base);
    }
    if (view->info.headless)
        return VIA_OK;

    view->window_sink = via_window_sink_for(view->presenter, &view->window);
    via_sink_append(&view->sinks, &view->window_sink.base);
    return VIA_OK;
}

static via_status build_view(via_view *view, const via_view_desc *desc,
                             const via_bridge_desc *bridge)
{
    view->raster = desc->raster;
    view->camera = via_camera_default();
    view->info = (via_view_info){
        .headless = desc->flags & VIA_VIEW_HEADLESS,
        .vsync = !(desc->flags & (VIA_VIEW_HEADLESS | VIA_VIEW_NO_VSYNC)),
        .next_width = desc->width,
        .next_height = desc->height,
        .scale = 1,
        .opengl_fallback = view->opengl_fallback,
        .headless_fallback = view->headless_fallback,
        .no_api_fallback = view->no_api_fallback,
    };
    view->group = desc->group;
    view->controls.steering.holds = desc->group != NULL;
    VIA_TRY(create_presenter(view, desc, bridge));
    view->planes = (via_planes){desc->group, .compositor.bridge = view->bridge};
    if (desc->group)
        VIA_TRY(via_stream_create(view->bridge, &view->compositing));
    VIA_TRY(add_sinks(view, desc));
    VIA_TRY(via_font_create(view->bridge, desc->font, &view->draw_list.font));

    if (!view->info.headless)
        via_window_describe(&view->window, &view->info);
    return via_view_resize(view, view->info.next_width, view->info.next_height);
}

static via_status try_view(const via_view_desc *desc, const via_bridge_desc *bridge,
                           via_view **created)
{
    via_view *view = calloc(1, sizeof *view);
    if (!view)
        return VIA_NO_MEMORY("a view");

    via_status status = via_view_context_leave(&view->context, build_view(view, desc, bridge));
    if (status == VIA_OK)
        *created = view;
    else if (via_view_destroy(view) != VIA_OK)
        free(view);
    return status;
}

bool via_view_may_try_another_path(via_status status)
{
    return status >= VIA_ERROR_NO_CUDA && status < VIA_ERROR_OUT_OF_MEMORY &&
           status != VIA_ERROR_NO_DISPLAY;
}

static via_status try_apis(const via_view_desc *desc, const via_bridge_desc *wanted,
                           via_view **view)
{
    if (wanted->api != VIA_API_DEFAULT || !(desc->flags & VIA_VIEW_ALLOW_OPENGL))
        return try_view(desc, wanted, view);

    char vulkan_failure[VIA_MESSAGE_SIZE] = "";
    via_status vulkan_status = VIA_OK;
    via_status status = VIA_ERROR_UNSUPPORTED;
    size_t count =
        wanted->flags & VIA_VIEW_FALLBACKS ? VIA_COUNT(attempts) : VIA_COUNT(attempts) / 2;
    for (size_t i = 0; i < count && via_view_may_try_another_path(status); i++) {
        if (status == VIA_ERROR_NO_CUDA && attempts[i].fallbacks == 0)
            continue;

        via_bridge_desc bridge = *wanted;
        bridge.api = attempts[i].api;
        bridge.flags &= ~VIA_VIEW_FALLBACKS | attempts[i].fallbacks;
        status = try_view(desc, &bridge, view);
        if (bridge.api == VIA_API_VULKAN) {
            vulkan_status = status;
            VIA_FORMAT(vulkan_failure, "%s", status == VIA_OK ? "" : via_error_message());
        }
    }

    if (status == VIA_OK)
        VIA_FORMAT((*view)->opengl_fallback, "%s", vulkan_failure);
    return via_view_may_try_another_path(status)
               ? via_error_set(vulkan_status, "%s", vulkan_failure)
               : status;
}

via_bridge_desc via_view_without_graphics(via_bridge_desc bridge)
{
    bridge.api = VIA_API_NONE;
    bridge.transport = VIA_TRANSPORT_DEFAULT;
    bridge.semaphores = VIA_SEMAPHORES_DEFAULT;
    bridge.display_device = 0;
    bridge.flags &= ~(uint32_t)VIA_BRIDGE_REGISTER_OBJECTS;
    return bridge;
}

/* Whether the descriptors leave it open to go without a graphics API, were the view headless. */
static bool may_drop_api(const via_view_desc *desc, const via_bridge_desc *bridge)
{
    return desc->raster == VIA_RASTER_COMPUTE && bridge->api == VIA_API_DEFAULT &&
           bridge->transport == VIA_TRANSPORT_DEFAULT &&
           bridge->semaphores == VIA_SEMAPHORES_DEFAULT && bridge->display_device == 0 &&
           !(bridge->flags & VIA_BRIDGE_REGISTER_OBJECTS);
}

static via_status try_headless(via_view_desc desc, via_bridge_desc bridge, via_view **view)
{
    desc.flags |= VIA_VIEW_HEADLESS;
    via_status status = try_apis(&desc, &bridge, view);
    if (!via_view_may_try_another_path(status) || !may_drop_api(&desc, &bridge))
        return status;

    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s", via_error_message());
    bridge.api = VIA_API_NONE;
    VIA_TRY(try_view(&desc, &bridge, view));
    VIA_FORMAT((*view)->no_api_fallback, "%s", reason);
    return VIA_OK;
}

/* After a failure, `may_go_headless` tells whether a view without a window might work. */
static via_status try_window(const via_view_desc *desc, const via_bridge_desc *bridge,
                             via_view **view, bool *may_go_headless)
{
    *may_go_headless = true;
    if (bridge->api == VIA_API_NONE)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a window needs a graphics API");

    via_status status = try_apis(desc, bridge, view);
    *may_go_headless = status == VIA_ERROR_NO_DISPLAY || status == VIA_ERROR_NO_SWAPCHAIN ||
                       (via_view_may_try_another_path(status) && may_drop_api(desc, bridge));
    return status;
}

static via_status create(via_view_desc desc, via_bridge_desc bridge, via_view **view)
{
    if (bridge.runtime && desc.raster == VIA_RASTER_COMPUTE)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "a runtime's table has no kernels for the compute rasteriser; draw points "
                        "in a view with VIA_RASTER_PIPELINE");
    if (bridge.api == VIA_API_NONE && desc.raster != VIA_RASTER_COMPUTE)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the pipeline rasteriser needs a graphics API; use the compute rasteriser");
    if (desc.flags & VIA_VIEW_HEADLESS)
        return try_headless(desc, bridge, view);

    bool may_go_headless = false;
    via_status status = try_window(&desc, &bridge, view, &may_go_headless);
    if (!may_go_headless || !(desc.flags & VIA_VIEW_ALLOW_HEADLESS))
        return status;

    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s", via_error_message());
    status = try_headless(desc, bridge, view);
    if (*view)
        VIA_FORMAT((*view)->headless_fallback, "%s", reason);
    return status;
}

/* Only rank 0 shows anything, so the others need no graphics API. */
static via_status create_for_rank(via_view_desc desc, via_bridge_desc bridge, via_view **view)
{
    if (desc.raster != VIA_RASTER_COMPUTE)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "several ranks draw only with the compute rasteriser");
    if (bridge.device == 0 && !bridge.cuda_context && bridge.compute != VIA_COMPUTE_CPU)
        bridge.device = via_group_device(desc.group);
    if (!via_group_is_root(desc.group)) {
        desc.flags |= VIA_VIEW_HEADLESS;
        desc.server = NULL;
        bridge = via_view_without_graphics(bridge);
    }

    VIA_TRY(create(desc, bridge, view));
    return via_view_share_input(*view, true);
}

via_status via_view_create_hidden(const via_view_desc *theirs, via_view **view)
{
    VIA_REQUIRE(view);
    *view = NULL;
    via_view_desc desc = {0};
    via_bridge_desc bridge;
    via_status status = read_desc(theirs, &desc);
    if (status == VIA_OK)
        status = read_bridge(desc.bridge, &bridge);
    if (!desc.group)
        return status == VIA_OK ? create(desc, bridge, view) : status;
    if (desc.group->protocol != VIA_GROUP_PROTOCOL)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "libviaduct_mpi is from another release of Viaduct");

    via_group_enter(desc.group);
    status = via_group_leave(desc.group,
                             status == VIA_OK ? create_for_rank(desc, bridge, view) : status);
    if (status != VIA_OK) {
        (void)via_view_destroy(*view);
        *view = NULL;
    }
    return status;
}

via_status via_view_create(const via_view_desc *desc, via_view **view)
{
    VIA_TRY(via_view_create_hidden(desc, view));
    via_view_show(*view);
    return VIA_OK;
}
