/* What input events mean: camera movements, steering, and the keys, cursor and wheel that a program
 * reads. */
#ifndef VIA_VIEW_INPUT_CONTROLS_H
#define VIA_VIEW_INPUT_CONTROLS_H

#include "view/input/panel.h"

#include <viaduct/view.h>

#define VIA_QUEUED_KEYS 64

/* A zeroed one is ready. */
typedef struct via_controls {
    bool pan_only; /* for flat content: no drag orbits */
    via_pointer pointer;
    via_pointer pressed; /* where a click began; it has no buttons once that has become a drag */
    via_steering steering;
    via_panel panel;
    uint32_t keys[VIA_QUEUED_KEYS];
    uint32_t keys_pressed;
    uint32_t keys_read;
} via_controls;

/* Empties the queue, moves the camera, and sets `cursor`, `hovering`, `dragging` and `wheel` in
 * `info`. A drag is measured against its `next_height`. */
void via_controls_update(via_controls *controls, via_event_queue *queue, via_camera *camera,
                         via_view_info *info);

/* As via_view_next_key. */
uint32_t via_controls_next_key(via_controls *controls);

#endif
