#include "view/preview/range.h"

#include "view/view.h"

#include <float.h>

via_range via_range_choose(const via_content *content, via_range range, bool are_channels)
{
    if (content->desc.low < content->desc.high) {
        range.low = content->desc.low;
        range.high = content->desc.high;
    } else if (are_channels && range.low >= 0 && range.high <= 1) {
        range.low = 0;
        range.high = 1;
    } else if (!(range.low / 2 < range.high / 2)) {
        double margin = fabs(range.low) > DBL_EPSILON ? fabs(range.low) / 2 : 1;
        range.low = fmax(range.low - margin, -DBL_MAX);
        range.high = fmin(range.high + margin, DBL_MAX);
    }
    return range;
}

/* A legend marks NaN, so its values are measured even when their range is given. */
via_status via_range_find(via_view *view, via_stream stream, const via_content *content,
                          const via_grid *values, bool are_channels, via_range *range)
{
    bool known =
        content->desc.low < content->desc.high || (are_channels && values->type == VIA_SCALAR_U8);
    via_range found = {.high = UINT8_MAX};
    if (!known || via_content_has_legend(content))
        VIA_TRY(via_draw_list_measure(view->bridge, &view->draw_list, values, stream, &found));
    *range = via_range_choose(content, found, are_channels);
    return VIA_OK;
}
