#include "view/input/controls.h"

#include "os/unicode.h"
#include "view/scene/camera.h"

static void move_pointer(via_controls *controls, via_pointer now, float height, via_camera *camera)
{
    via_pointer before = controls->pointer;
    controls->pointer = now;

    float right = (now.position[0] - before.position[0]) / height;
    float down = (now.position[1] - before.position[1]) / height;
    uint32_t held = before.buttons & now.buttons;
    if (held == 0 || (right == 0 && down == 0))
        return;

    if (held == VIA_BUTTON_LEFT && !now.shift && !controls->pan_only)
        via_camera_orbit(camera, right, down);
    else
        via_camera_pan(camera, right, down);
}

static void press_key(via_controls *controls, uint32_t key)
{
    if (controls->keys_pressed - controls->keys_read < VIA_QUEUED_KEYS)
        controls->keys[controls->keys_pressed++ % VIA_QUEUED_KEYS] = via_unicode_lower(key);
}

void via_controls_update(via_controls *controls, via_event_queue *queue, via_camera *camera,
                         via_view_info *info)
{
    info->wheel = 0;
    for (via_event event; via_event_pop(queue, &event);) {
        switch (event.kind) {
        case VIA_EVENT_POINTER:
            move_pointer(controls, event.pointer, (float)info->next_height, camera);
            break;
        case VIA_EVENT_WHEEL:
            info->wheel += event.notches;
            via_camera_zoom(camera, event.notches);
            break;
        case VIA_EVENT_KEY:
            press_key(controls, event.key);
            break;
        }
    }

    info->cursor[0] = controls->pointer.position[0];
    info->cursor[1] = controls->pointer.position[1];
    info->hovering = controls->pointer.inside;
    info->dragging = controls->pointer.buttons != 0;
}

uint32_t via_controls_next_key(via_controls *controls)
{
    if (controls->keys_read == controls->keys_pressed)
        return VIA_KEY_NONE;
    return controls->keys[controls->keys_read++ % VIA_QUEUED_KEYS];
}
