#include "view/record/fit.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

#define CHANNELS 4

typedef struct span {
    size_t first;
    size_t end;
} span;

/* The source pixels under pixel `index` of `count`. There is at least one. */
static span span_under(size_t index, size_t count, size_t source_count)
{
    size_t first = index * source_count / count;
    return (span){first, VIA_MAX(first + 1, (index + 1) * source_count / count)};
}

static void average(const via_picture *from, span columns, span rows, uint8_t *pixel)
{
    uint64_t sums[CHANNELS] = {0};
    for (size_t y = rows.first; y < rows.end; y++) {
        for (size_t i = CHANNELS * columns.first; i < CHANNELS * columns.end; i++)
            sums[i % CHANNELS] += from->rgba[CHANNELS * y * from->width + i];
    }

    size_t count = (columns.end - columns.first) * (rows.end - rows.first);
    for (size_t channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = (uint8_t)((sums[channel] + count / 2) / count);
}

void via_picture_fit(const via_picture *from, const via_picture *to)
{
    static const uint8_t black[CHANNELS] = {0, 0, 0, UINT8_MAX};
    for (size_t i = 0; i < (size_t)to->width * to->height; i++)
        memcpy(to->rgba + CHANNELS * i, black, CHANNELS);

    double scale = fmin((double)to->width / from->width, (double)to->height / from->height);
    size_t width = (size_t)fmax(1, round(scale * from->width));
    size_t height = (size_t)fmax(1, round(scale * from->height));
    size_t corner = (to->height - height) / 2 * to->width + (to->width - width) / 2;
    for (size_t y = 0; y < height; y++) {
        span rows = span_under(y, height, from->height);
        for (size_t x = 0; x < width; x++)
            average(from, span_under(x, width, from->width), rows,
                    to->rgba + CHANNELS * (corner + y * to->width + x));
    }
}
