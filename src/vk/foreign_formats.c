#include "vk/foreign_formats.h"

#define RANGE(first, last) VK_FORMAT_##first, VK_FORMAT_##last
#define ONLY(format) RANGE(format, format)

static const char three_channels[] = "CUDA's arrays have 1, 2 or 4 channels";
static const char with_alpha[] = "the same with an alpha channel, and red first";
static const char srgb_channels[] = "sRGB is shared only with four channels";

/* The first range that has the format applies. */
static const struct {
    VkFormat first;
    VkFormat last;
    const char *cause;
    const char *substitute;
} kinds[] = {
    {RANGE(R4G4_UNORM_PACK8, A1R5G5B5_UNORM_PACK16),
     "CUDA has no array with channels of those widths", "VK_FORMAT_R8G8B8A8_UNORM"},
    {ONLY(R8_SRGB), srgb_channels, "VK_FORMAT_R8G8B8A8_SRGB"},
    {ONLY(R8G8_SRGB), srgb_channels, "VK_FORMAT_R8G8B8A8_SRGB"},
    {RANGE(R8G8B8_UNORM, B8G8R8_SRGB), three_channels, with_alpha},
    {RANGE(R16G16B16_UNORM, R16G16B16_SFLOAT), three_channels, with_alpha},
    {RANGE(R32G32B32_UINT, R32G32B32_SFLOAT), three_channels, with_alpha},
    {RANGE(A8B8G8R8_UNORM_PACK32, A8B8G8R8_SRGB_PACK32), "it is shared under another name",
     "the VK_FORMAT_R8G8B8A8 format that has the same bytes"},
    {RANGE(A2R10G10B10_UNORM_PACK32, A2B10G10R10_SINT_PACK32),
     "10-bit channels are shared unsigned, with red in the lowest bits",
     "VK_FORMAT_A2B10G10R10_UNORM_PACK32 or its UINT form"},
    {RANGE(R64_UINT, R64G64B64A64_SFLOAT), "CUDA's channels have at most 32 bits",
     "VK_FORMAT_R32G32_UINT for each channel, or a buffer"},
    {ONLY(E5B9G9R9_UFLOAT_PACK32), "CUDA has no array with a shared exponent",
     "VK_FORMAT_B10G11R11_UFLOAT_PACK32"},
    {ONLY(X8_D24_UNORM_PACK32), "CUDA has no array of 24-bit depth", "VK_FORMAT_D32_SFLOAT"},
    {RANGE(S8_UINT, D16_UNORM_S8_UINT), "stencil is shared only with 24 or 32 bits of depth",
     "VK_FORMAT_D24_UNORM_S8_UINT on the staged transport"},
    {RANGE(BC1_RGB_UNORM_BLOCK, BC1_RGB_SRGB_BLOCK), "CUDA decodes BC1 with its alpha",
     "VK_FORMAT_BC1_RGBA_UNORM_BLOCK or its SRGB form, which have the same blocks"},
    {RANGE(ETC2_R8G8B8_UNORM_BLOCK, ASTC_12x12_SRGB_BLOCK),
     "CUDA knows no compression but BC1 to BC7", "VK_FORMAT_BC7_UNORM_BLOCK or its SRGB form"},
    {RANGE(G8B8G8R8_422_UNORM, G16_B16_R16_3PLANE_444_UNORM),
     "NV12 is the only YCbCr that is shared",
     "VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, or an image for each plane"},
    {RANGE(UNDEFINED, MAX_ENUM), "no via_format has its texels",
     "VK_FORMAT_R8G8B8A8_UNORM or VK_FORMAT_R16G16B16A16_SFLOAT"},
};

via_status via_vk_refuse_format(VkFormat format)
{
    size_t i = 0;
    while (i + 1 < VIA_COUNT(kinds) && (format < kinds[i].first || format > kinds[i].last))
        i++;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "VkFormat %d cannot be shared: %s; use %s",
                    (int)format, kinds[i].cause, kinds[i].substitute);
}
