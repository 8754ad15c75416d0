/* Text through FreeType. Each glyph is rendered once, into an atlas on the compute side. */
#ifndef VIA_VIEW_OVERLAY_FONT_H
#define VIA_VIEW_OVERLAY_FONT_H

#include <viaduct/view.h>

typedef struct via_font via_font;

typedef struct via_glyph {
    uint32_t offset; /* in the atlas */
    int32_t left;    /* from the pen */
    int32_t top;     /* above the baseline */
    uint32_t width;
    uint32_t height;
    float advance;
} via_glyph;

/* A NULL `path` is the built-in font. The bridge frees the atlas. Destroy it after a
 * failure too. */
via_status via_font_create(via_bridge *bridge, const char *path, via_font **font);
void via_font_destroy(via_font *font);

/* Takes the first character off `text`. Bytes that are not UTF-8 give the replacement character. */
via_status via_font_next_glyph(via_font *font, const char **text, uint32_t size, via_glyph *glyph);

/* Uploads the glyphs that are new, and gives the atlas's address. */
via_status via_font_upload(via_font *font, const uint8_t **atlas);

/* A font whose atlas is half full should be emptied, once no frame uses its glyphs. */
bool via_font_is_half_full(const via_font *font);
void via_font_empty(via_font *font);

#endif
