#include "demos/app/settings.h"

via_status setting_add(via_view *view, via_control_desc desc, setting *added)
{
    desc.struct_size = sizeof desc;
    *added = (setting){.steering = via_view_get_steering(view), .agreed = desc.value};
    return via_steering_add(added->steering, &desc, &added->control);
}

double setting_follow(setting *setting, double current)
{
    if (!setting->steering)
        return current;

    uint32_t changes = 0;
    double chosen = current;
    (void)via_steering_take_changes(setting->steering, setting->control, &changes, &chosen);
    if (changes == 0 && current != setting->agreed)
        (void)via_steering_set_value(setting->steering, setting->control, current);
    setting->agreed = changes != 0 ? chosen : current;
    return setting->agreed;
}
