#include "view/overlay/font.h"

#include "base/common.h"
#include "generated/built_in_font.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <stdlib.h>
#include <string.h>

#define ATLAS_SIZE (8U << 20)
#define SLOTS 16384
#define REPLACEMENT 0xfffd
#define SUBPIXELS 64.0F

typedef struct slot {
    uint32_t character;
    uint32_t size; /* 0 while it is free */
    via_glyph glyph;
} slot;

struct via_font {
    via_bridge *bridge;
    via_stream stream; /* its own, so that an upload waits for no frame */
    uint8_t *atlas;
    FT_Library library;
    FT_Face face;
    uint32_t used;
    uint32_t uploaded;
    uint32_t glyphs;
    slot slots[SLOTS];
    uint8_t coverage[ATLAS_SIZE];
};

via_status via_font_create(via_bridge *bridge, const char *path, via_font **created)
{
    via_font *font = *created = calloc(1, sizeof *font);
    if (!font || FT_Init_FreeType(&font->library) != 0)
        return VIA_NO_MEMORY("a font");
    font->bridge = bridge;

    FT_Long size = sizeof built_in_font - 1;
    FT_Error error = path ? FT_New_Face(font->library, path, 0, &font->face)
                          : FT_New_Memory_Face(font->library, built_in_font, size, 0, &font->face);
    if (error != 0 || !FT_IS_SCALABLE(font->face))
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s' as a scalable font (FreeType error %d)",
                        path ? path : "the built-in font", error);
    return VIA_OK;
}

void via_font_destroy(via_font *font)
{
    if (font)
        (void)FT_Done_FreeType(font->library);
    free(font);
}

static uint32_t take_character(const char **text)
{
    uint32_t character = (unsigned char)*(*text)++;
    if (character < 0x80)
        return character;
    if (character < 0xc2 || character > 0xf4)
        return REPLACEMENT;

    int following = 1 + (character >= 0xe0) + (character >= 0xf0);
    character &= 0x3fU >> following;
    for (; following > 0; following--) {
        if (((unsigned char)**text & 0xc0) != 0x80)
            return REPLACEMENT;
        character = character << 6 | ((unsigned char)*(*text)++ & 0x3fU);
    }
    return character;
}

static via_status render(via_font *font, uint32_t character, uint32_t size, slot *slot)
{
    if (FT_Set_Pixel_Sizes(font->face, 0, size) != 0 ||
        FT_Load_Char(font->face, character,
                     FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "the font cannot draw U+%04X at size %u", character, size);

    const struct FT_GlyphSlotRec_ *drawn = font->face->glyph;
    const FT_Bitmap *bitmap = &drawn->bitmap;
    if ((size_t)bitmap->width * bitmap->rows > ATLAS_SIZE - font->used || font->glyphs == SLOTS - 1)
        return VIA_FAIL(VIA_ERROR_LIMIT, "one frame has too many different or large characters");

    *slot = (struct slot){character,
                          size,
                          {font->used, drawn->bitmap_left, drawn->bitmap_top, bitmap->width,
                           bitmap->rows, (float)drawn->advance.x / SUBPIXELS}};
    for (unsigned row = 0; row < bitmap->rows && bitmap->width != 0; row++) {
        memcpy(font->coverage + font->used, bitmap->buffer + (ptrdiff_t)row * bitmap->pitch,
               bitmap->width);
        font->used += bitmap->width;
    }
    font->glyphs++;
    return VIA_OK;
}

via_status via_font_next_glyph(via_font *font, const char **text, uint32_t size, via_glyph *glyph)
{
    uint32_t character = take_character(text);
    uint32_t index = (character + size * 131) % SLOTS;
    while (font->slots[index].size != 0 &&
           (font->slots[index].size != size || font->slots[index].character != character))
        index = (index + 1) % SLOTS;

    if (font->slots[index].size == 0)
        VIA_TRY(render(font, character, size, &font->slots[index]));
    *glyph = font->slots[index].glyph;
    return VIA_OK;
}

via_status via_font_upload(via_font *font, const uint8_t **atlas)
{
    if (font->uploaded != font->used) {
        if (!font->stream)
            VIA_TRY(via_stream_create(font->bridge, &font->stream));
        if (!font->atlas)
            VIA_TRY(via_memory_create(font->bridge, ATLAS_SIZE, (void **)&font->atlas));
        VIA_TRY(via_memory_write(font->bridge, font->atlas + font->uploaded,
                                 font->coverage + font->uploaded, font->used - font->uploaded,
                                 font->stream));
        font->uploaded = font->used;
    }
    *atlas = font->atlas;
    return VIA_OK;
}

bool via_font_is_half_full(const via_font *font)
{
    return font->used > ATLAS_SIZE / 2 || font->glyphs > SLOTS / 2;
}

void via_font_empty(via_font *font)
{
    memset(font->slots, 0, sizeof font->slots);
    font->used = font->uploaded = font->glyphs = 0;
}
