#include "interop/bridge/owned.h"

#include "base/common.h"
#include "interop/memory/host.h"

via_status via_owned_add(via_owned **list, void *object)
{
    via_owned *owned = VIA_ALLOCATE(1, sizeof *owned);
    if (!owned)
        return VIA_NO_MEMORY("the bridge's records");
    *owned = (via_owned){object, *list};
    *list = owned;
    return VIA_OK;
}

bool via_owned_has(const via_owned *list, const void *object)
{
    while (list && list->object != object)
        list = list->next;
    return list != NULL;
}

bool via_owned_remove(via_owned **list, const void *object)
{
    while (*list && (*list)->object != object)
        list = &(*list)->next;

    via_owned *owned = *list;
    if (!owned)
        return false;
    *list = owned->next;
    via_free(owned);
    return true;
}
