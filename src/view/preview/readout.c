#include "view/preview/readout.h"

#include "base/common.h"
#include "base/text.h"

#include <inttypes.h>

static via_status append_value(const via_preview_renderer *renderer, via_scalar type,
                               const char *element, char text[VIA_NOTE_SIZE])
{
    uint64_t bits = 0;
    VIA_TRY(via_memory_read(via_view_get_bridge(renderer->view), element, &bits,
                            via_scalar_size(type), renderer->stream));

    /* A double would round the largest integers. */
    _Alignas(uint64_t) char bytes[sizeof bits];
    memcpy(bytes, &bits, sizeof bits);
    if (type == VIA_SCALAR_I64)
        via_text_append(text, VIA_NOTE_SIZE, "%" PRId64, (int64_t)bits);
    else if (type == VIA_SCALAR_U64)
        via_text_append(text, VIA_NOTE_SIZE, "%" PRIu64, bits);
    else if (type == VIA_SCALAR_I32 || type == VIA_SCALAR_U32 || type == VIA_SCALAR_F64)
        via_text_append(text, VIA_NOTE_SIZE, "%.12g", via_read_number(type, bytes));
    else
        via_text_append(text, VIA_NOTE_SIZE, "%.6g", via_read_number(type, bytes));
    return VIA_OK;
}

static via_status describe_pixel(const via_preview_renderer *renderer, const via_grid *image,
                                 double across, double down, char text[VIA_NOTE_SIZE])
{
    int64_t row = (int64_t)(down * (double)image->shape[0]);
    int64_t column = (int64_t)(across * (double)image->shape[1]);
    const char *pixel = image->memory + row * image->strides[0] + column * image->strides[1];

    via_text_format(text, VIA_NOTE_SIZE, "[%" PRId64 ", %" PRId64 "] = ", row, column);
    for (int64_t channel = 0; channel < (int64_t)image->shape[2]; channel++) {
        via_text_append(text, VIA_NOTE_SIZE, "%s", channel != 0 ? ", " : "");
        VIA_TRY(append_value(renderer, image->type, pixel + channel * image->strides[2], text));
    }
    return VIA_OK;
}

via_status via_readout_describe(const via_preview_renderer *renderer, const via_content *content,
                                const float cursor[2], char text[VIA_NOTE_SIZE])
{
    const via_grid *values = &content->values;
    via_area area = renderer->values_area;
    double across = ((double)cursor[0] - area.left) / area.width;
    double down = ((double)cursor[1] - area.top) / area.height;
    bool over = across >= 0 && across < 1 && down >= 0 && down < 1;
    text[0] = '\0';
    if (!over || cursor[0] >= renderer->content_width || via_grid_count(values) == 0)
        return VIA_OK;
    if (via_content_is_image(content))
        return describe_pixel(renderer, values, across, down, text);

    int64_t index = llround(across * (double)(values->shape[0] - 1));
    via_text_format(text, VIA_NOTE_SIZE, "[%" PRId64 "] = ", index);
    return append_value(renderer, values->type, values->memory + index * values->strides[0], text);
}
