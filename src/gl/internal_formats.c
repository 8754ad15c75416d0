#include "gl/internal_formats.h"

/* Of the compatibility profile and of extensions, which our loader has no names for. */
enum {
    LUMINANCE = 0x1909,
    LUMINANCE_ALPHA = 0x190A,
    ALPHA8 = 0x803C,
    ALPHA16 = 0x803E,
    LUMINANCE8 = 0x8040,
    LUMINANCE16 = 0x8042,
    LUMINANCE8_ALPHA8 = 0x8045,
    LUMINANCE16_ALPHA16 = 0x8048,
    INTENSITY = 0x8049,
    INTENSITY8 = 0x804B,
    INTENSITY16 = 0x804D,
    COMPRESSED_RGB_S3TC_DXT1 = 0x83F0,
    COMPRESSED_SRGB_S3TC_DXT1 = 0x8C4C,
    ALPHA_INTEGER = 0x8D97,
    LUMINANCE_ALPHA_INTEGER = 0x8D9D,
    FIRST_ASTC = 0x93B0,
    LAST_ASTC = 0x93DD,
};

/* ARB_texture_float and EXT_texture_integer number their RGB, alpha, intensity, luminance and
 * luminance-alpha formats in that order, after each RGBA format. */
#define FAMILY(rgba, suffix, alpha, luminance_alpha)                                               \
    {(rgba) + 1, VIA_FORMAT_RGBA##suffix, GL_NONE}, {(rgba) + 2, VIA_FORMAT_R##suffix, alpha},     \
        {(rgba) + 3, VIA_FORMAT_R##suffix, GL_NONE}, {(rgba) + 4, VIA_FORMAT_R##suffix, GL_NONE},  \
    {                                                                                              \
        (rgba) + 5, VIA_FORMAT_RG##suffix, luminance_alpha                                         \
    }
#define FLOATS(rgba, suffix) FAMILY(rgba, suffix, GL_ALPHA, LUMINANCE_ALPHA)
#define INTEGERS(rgba, suffix) FAMILY(rgba, suffix, ALPHA_INTEGER, LUMINANCE_ALPHA_INTEGER)

/* Internal formats that kernels see as another. A texture that was made with an unsized format
 * reports that. */
static const struct {
    GLenum internal;
    via_format format;
    GLenum channels; /* for a transfer, if they are not those of `format` */
} aliases[] = {
    {GL_RED, VIA_FORMAT_R8_UNORM, GL_NONE},
    {GL_RG, VIA_FORMAT_RG8_UNORM, GL_NONE},
    {GL_RGBA, VIA_FORMAT_RGBA8_UNORM, GL_NONE},
    {GL_SRGB_ALPHA, VIA_FORMAT_RGBA8_SRGB, GL_NONE},
    {GL_RGB, VIA_FORMAT_RGBA8_UNORM, GL_NONE},
    {GL_RGB8, VIA_FORMAT_RGBA8_UNORM, GL_NONE},
    {GL_RGB8_SNORM, VIA_FORMAT_RGBA8_SNORM, GL_NONE},
    {GL_RGB16, VIA_FORMAT_RGBA16_UNORM, GL_NONE},
    {GL_RGB16_SNORM, VIA_FORMAT_RGBA16_SNORM, GL_NONE},
    {GL_SRGB, VIA_FORMAT_RGBA8_SRGB, GL_NONE},
    {GL_SRGB8, VIA_FORMAT_RGBA8_SRGB, GL_NONE},
    {GL_ALPHA, VIA_FORMAT_R8_UNORM, GL_ALPHA},
    {ALPHA8, VIA_FORMAT_R8_UNORM, GL_ALPHA},
    {ALPHA16, VIA_FORMAT_R16_UNORM, GL_ALPHA},
    {INTENSITY, VIA_FORMAT_R8_UNORM, GL_NONE},
    {INTENSITY8, VIA_FORMAT_R8_UNORM, GL_NONE},
    {INTENSITY16, VIA_FORMAT_R16_UNORM, GL_NONE},
    {LUMINANCE, VIA_FORMAT_R8_UNORM, GL_NONE},
    {LUMINANCE8, VIA_FORMAT_R8_UNORM, GL_NONE},
    {LUMINANCE16, VIA_FORMAT_R16_UNORM, GL_NONE},
    {LUMINANCE_ALPHA, VIA_FORMAT_RG8_UNORM, LUMINANCE_ALPHA},
    {LUMINANCE8_ALPHA8, VIA_FORMAT_RG8_UNORM, LUMINANCE_ALPHA},
    {LUMINANCE16_ALPHA16, VIA_FORMAT_RG16_UNORM, LUMINANCE_ALPHA},
    {1, VIA_FORMAT_R8_UNORM, GL_NONE}, /* OpenGL 1.0 gave only the number of channels */
    {2, VIA_FORMAT_RG8_UNORM, LUMINANCE_ALPHA},
    {3, VIA_FORMAT_RGBA8_UNORM, GL_NONE},
    {4, VIA_FORMAT_RGBA8_UNORM, GL_NONE},
    FLOATS(GL_RGBA16F, 16_FLOAT),
    FLOATS(GL_RGBA32F, 32_FLOAT),
    INTEGERS(GL_RGBA8UI, 8_UINT),
    INTEGERS(GL_RGBA16UI, 16_UINT),
    INTEGERS(GL_RGBA32UI, 32_UINT),
    INTEGERS(GL_RGBA8I, 8_SINT),
    INTEGERS(GL_RGBA16I, 16_SINT),
    INTEGERS(GL_RGBA32I, 32_SINT),
    {GL_DEPTH_COMPONENT, VIA_FORMAT_D32_FLOAT, GL_NONE},
    {GL_DEPTH_COMPONENT24, VIA_FORMAT_D32_FLOAT, GL_NONE},
    {GL_DEPTH_COMPONENT32, VIA_FORMAT_D32_FLOAT, GL_NONE},
    {GL_DEPTH_STENCIL, VIA_FORMAT_D24_UNORM_S8_UINT, GL_NONE},
    {COMPRESSED_RGB_S3TC_DXT1, VIA_FORMAT_BC1_UNORM, GL_NONE},
    {COMPRESSED_SRGB_S3TC_DXT1, VIA_FORMAT_BC1_SRGB, GL_NONE},
};

static via_status refuse(GLenum internal)
{
    static const char odd_bits[] = "CUDA has no array with channels of those widths";
    static const char not_bc[] = "CUDA knows no compression but BC1 to BC7";
    static const struct {
        GLenum first;
        GLenum last;
        const char *cause;
        const char *substitute;
    } kinds[] = {
        {GL_RGB10, GL_RGB12, odd_bits, "GL_RGBA16"},
        {GL_RGBA12, GL_RGBA12, odd_bits, "GL_RGBA16"},
        {GL_RGB9_E5, GL_RGB9_E5, "CUDA has no array with a shared exponent", "GL_RGBA16F"},
        {GL_RGB4, GL_RGB5_A1, odd_bits, "GL_RGBA8"},
        {GL_R3_G3_B2, GL_R3_G3_B2, odd_bits, "GL_RGBA8"},
        {GL_RGB565, GL_RGB565, odd_bits, "GL_RGBA8"},
        {GL_STENCIL_INDEX1, GL_STENCIL_INDEX16, "stencil is shared only together with depth",
         "GL_DEPTH24_STENCIL8 on the staged transport"},
        {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, not_bc,
         "GL_COMPRESSED_RGBA_BPTC_UNORM"},
        {FIRST_ASTC, LAST_ASTC, not_bc, "GL_COMPRESSED_RGBA_BPTC_UNORM"},
        {0, UINT32_MAX, "no via_format has its texels", "GL_RGBA8 or GL_RGBA16F"},
    };

    size_t i = 0;
    while (internal < kinds[i].first || internal > kinds[i].last)
        i++;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                    "the internal format %#x cannot be shared: %s; use %s", internal,
                    kinds[i].cause, kinds[i].substitute);
}

via_status via_gl_find_format(GLenum internal, via_format *format, via_gl_format *transfer)
{
    for (size_t i = 0; i < VIA_COUNT(aliases); i++) {
        if (aliases[i].internal != internal)
            continue;
        *format = aliases[i].format;
        *transfer = via_gl_format_of(*format);
        transfer->internal = internal;
        if (aliases[i].channels != GL_NONE)
            transfer->channels = aliases[i].channels;
        return VIA_OK;
    }

    for (*format = VIA_FORMAT_NONE + 1; *format < VIA_FORMAT_END; ++*format) {
        *transfer = via_gl_format_of(*format);
        if (transfer->internal == internal)
            return VIA_OK;
    }
    return refuse(internal);
}
