/* A plot's grid and labels. */
#ifndef VIA_VIEW_LAYERS_AXES_H
#define VIA_VIEW_LAYERS_AXES_H

#include <viaduct/layers.h>

/* What is left of `whole` beside the labels. */
via_area via_axes_inner_area(via_area whole, float scale);

/* The plot's area must be the one that via_axes_inner_area gave. */
via_status via_axes_add(via_view *view, const via_plot_desc *plot, float scale);

#endif
