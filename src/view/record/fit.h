/* Fitting a picture into a video frame of another size. */
#ifndef VIA_VIEW_RECORD_FIT_H
#define VIA_VIEW_RECORD_FIT_H

#include <stddef.h>
#include <stdint.h>

typedef struct via_picture {
    uint8_t *rgba;
    uint32_t width;
    uint32_t height;
} via_picture;

static inline size_t via_picture_size(const via_picture *picture)
{
    return sizeof(uint32_t) * picture->width * picture->height;
}

/* Scales all of `from` into the middle of `to`, with its proportions, and makes the rest black. */
void via_picture_fit(const via_picture *from, const via_picture *to);

#endif
