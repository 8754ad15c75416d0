/* The range of values that a preview's colours, or its plot's axis, span. */
#ifndef VIA_VIEW_PREVIEW_RANGE_H
#define VIA_VIEW_PREVIEW_RANGE_H

#include "view/preview/content.h"

/* From the measured `range`: the content's own limits if it has any, and never an empty range. */
via_range via_range_choose(const via_content *content, via_range range, bool are_channels);

/* The same, from the values themselves. It waits for the stream if it has to measure them. */
via_status via_range_find(via_view *view, via_stream stream, const via_content *content,
                          const via_grid *values, bool are_channels, via_range *range);

#endif
