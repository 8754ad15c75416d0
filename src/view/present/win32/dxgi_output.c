#include "view/present/win32/dxgi_output.h"

via_status via_dxgi_output_open(via_dxgi_output *output, const via_bridge_desc *bridge,
                                via_raster raster, const via_window *window)
{
    if (raster != VIA_RASTER_COMPUTE)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the pipeline rasteriser needs Vulkan or OpenGL; use the compute "
                        "rasteriser with Direct3D");
    output->window = window;
    VIA_TRY(via_bridge_create(bridge, &output->base.bridge));
    return via_stream_create(output->base.bridge, &output->stream);
}

void via_dxgi_output_close(via_dxgi_output *output)
{
    via_com_release(output->swapchain);
    via_com_release(output->factory);
}

/* Without this, the desktop holds a window to its refresh rate, with or without vsync. */
static bool allows_tearing(IDXGIFactory2 *factory)
{
    BOOL allowed = FALSE;
    IDXGIFactory5 *newer = NULL;
    if (SUCCEEDED(IDXGIFactory2_QueryInterface(factory, &IID_IDXGIFactory5, (void **)&newer)))
        (void)IDXGIFactory5_CheckFeatureSupport(newer, DXGI_FEATURE_PRESENT_ALLOW_TEARING, &allowed,
                                                sizeof allowed);
    via_com_release(newer);
    return allowed;
}

static via_status create_swapchain(via_dxgi_output *output)
{
    HWND window = via_window_native(output->window);
    output->swapchain_flags =
        allows_tearing(output->factory) ? DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING : 0;
    DXGI_SWAP_CHAIN_DESC1 desc = {
        .Width = output->width,
        .Height = output->height,
        .Format = VIA_DXGI_PICTURE_FORMAT,
        .SampleDesc.Count = 1,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = VIA_FRAMES_IN_FLIGHT,
        .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
        .Flags = output->swapchain_flags,
    };
    via_status status = VIA_COM(output->factory, CreateSwapChainForHwnd, output->source, window,
                                &desc, NULL, NULL, &output->swapchain);
    if (status == VIA_ERROR_DRIVER || status == VIA_ERROR_UNSUPPORTED)
        return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "DXGI cannot present to this window (%s)",
                        via_error_message());
    VIA_TRY(status);

    /* The viewer fills the screen by itself. */
    (void)IDXGIFactory2_MakeWindowAssociation(output->factory, window,
                                              DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER);
    return VIA_OK;
}

via_status via_dxgi_output_resize(via_dxgi_output *output, uint32_t width, uint32_t height)
{
    via_bridge *bridge = output->base.bridge;
    if (VIA_MAX(width, height) > D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION)
        return VIA_FAIL(VIA_ERROR_LIMIT, "Direct3D draws at most %d pixels each way",
                        D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION);

    VIA_TRY(via_resource_destroy(bridge, output->image));
    output->image = (via_resource){0};
    output->width = width;
    output->height = height;
    VIA_TRY(via_image_create(bridge,
                             &VIA_DESC(via_image_desc, .width = width, .height = height,
                                       .label = "the viewer's picture"),
                             &output->image));
    if (!output->swapchain)
        return output->window ? create_swapchain(output) : VIA_OK;
    return VIA_COM(output->swapchain, ResizeBuffers, 0, width, height, DXGI_FORMAT_UNKNOWN,
                   output->swapchain_flags);
}

via_status via_dxgi_output_fill(const via_dxgi_output *output, via_resource pixels)
{
    via_bridge *bridge = output->base.bridge;
    via_resource both[] = {pixels, output->image};
    via_access accesses[] = {{pixels, VIA_READ}, {output->image, VIA_DISCARD}};
    via_mapping mapped[VIA_COUNT(both)];
    VIA_TRY(via_map(bridge, accesses, VIA_COUNT(both), output->stream, mapped));
    via_status status = via_image_copy_from(bridge, output->image, 0, mapped[0].pointer,
                                            mapped[0].size, output->stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, both, VIA_COUNT(both), output->stream));
}

via_status via_dxgi_output_present(const via_dxgi_output *output, bool vsync)
{
    UINT flags = !vsync && output->swapchain_flags ? DXGI_PRESENT_ALLOW_TEARING : 0;
    return VIA_COM(output->swapchain, Present, vsync, flags);
}

via_status via_dxgi_output_await(via_dxgi_output *output,
                                 via_status (*wait)(via_dxgi_output *output, uint32_t timeout_ms))
{
    uint32_t timeout_ms = via_bridge_get_info(output->base.bridge)->timeout_ms;
    via_status status = wait(output, VIA_MIN(VIA_FIRST_WAIT_MS, timeout_ms));
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    VIA_TRY(via_bridge_wait(output->base.bridge));
    return wait(output, timeout_ms);
}
