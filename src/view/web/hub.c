#include "view/web/hub.h"

#include <stdlib.h>

via_hub *via_hub_create(uint32_t flags)
{
    via_hub *hub = calloc(1, sizeof *hub);
    if (hub) {
        hub->flags = flags;
        hub->references = 1;
    }
    return hub;
}

void via_hub_release(via_hub *hub)
{
    via_mutex_lock(&hub->lock);
    bool last = --hub->references == 0;
    via_mutex_unlock(&hub->lock);
    if (last) {
        via_bytes_free(&hub->state);
        free(hub);
    }
}

void via_hub_notify(via_hub *hub)
{
    via_condition_broadcast(&hub->changed);
    if (hub->wake && hub->clients)
        hub->wake(hub->wake_user);
}

bool via_hub_has_room(const via_hub *hub, uint32_t reserved)
{
    for (const via_client *each = hub->clients; each; each = each->next) {
        if (via_client_has_room(each, reserved))
            return true;
    }
    return false;
}
