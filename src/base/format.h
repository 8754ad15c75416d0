/* Image formats, and how alike they are. */
#ifndef VIA_BASE_FORMAT_H
#define VIA_BASE_FORMAT_H

#include <viaduct/image.h>

#define VIA_FORMAT_END (VIA_FORMAT_RGB32_FLOAT + 1)

/* Smaller for a better substitute. One that would lose channels or bits comes last. */
uint32_t via_format_distance(via_format wanted, via_format offered);

#endif
