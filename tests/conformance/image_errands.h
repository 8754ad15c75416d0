/* Moving all of an image's levels on either side. Texels are packed as support/layout.h says. */
#ifndef CONFORMANCE_IMAGE_ERRANDS_H
#define CONFORMANCE_IMAGE_ERRANDS_H

#include "support/layout.h"
#include "texels.h"
#include "trial.h"

/* An image, with room for its texels. */
typedef struct picture {
    via_resource image;
    const via_resource_info *info;
    uint8_t *texels; /* what it should hold; zeros at first */
    uint8_t *found;
    uint8_t *memory; /* of the compute side */
} picture;

via_status picture_create(trial *trial, via_image_desc desc, picture *created);
via_status picture_wrap(trial *trial, via_resource image, picture *created);

/* Floats are normal numbers, and depths below 1, which every API moves unchanged. */
void picture_randomise(trial *trial, picture *picture);

via_status picture_kernel_store(trial *trial, const picture *picture);
via_status picture_kernel_expect(trial *trial, const picture *picture);
via_status picture_graphics_store(trial *trial, const picture *picture);
via_status picture_graphics_expect(trial *trial, const picture *picture);

/* New texels go from a kernel to graphics, and others come back. */
via_status picture_round_trip(trial *trial, picture *picture);

/* Runs the kernel on each level, with the packed texels at `memory`. The first of these is for an
 * image that is mapped already. */
via_status picture_queue_kernels(const trial *trial, via_resource image, via_texel_action action,
                                 uint8_t *memory);
via_status picture_run_kernel(const trial *trial, via_resource image, via_texel_action action,
                              uint8_t *memory);

#endif
