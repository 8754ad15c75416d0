#include "link/link.h"

#include "base/text.h"
#include "interop/memory/host.h"
#include "os/wake_up.h"

void via_link_wake(const via_link_state *link)
{
    via_wake_up_signal(link->wake_up);
}

void via_share_disconnect_ring(const via_link_state *link, const via_share *share,
                               via_status status)
{
    via_ring_state *ring = NULL;
    if (share->is_ring && via_ring_find(link->bridge, (via_ring){share->handle}, &ring) == VIA_OK) {
        ring->wake_up = VIA_NO_OS_HANDLE;
        ring->link_status = status;
    }
}

via_status via_link_fail(via_link_state *link, via_status status)
{
    if (link->status == VIA_OK) {
        link->status = status;
        VIA_FORMAT(link->reason, "%s", via_error_message());
        via_ipc_shut_down(link->ipc);
        for (const via_share *share = link->shares; share; share = share->next)
            via_share_disconnect_ring(link, share, status);
    }
    return via_error_set(link->status, "%s", link->reason);
}

via_status via_link_find(via_bridge *bridge, via_link handle, bool working, via_link_state **link)
{
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_LINK, handle.id, (void **)link));
    return working && (*link)->status != VIA_OK ? via_link_fail(*link, (*link)->status) : VIA_OK;
}

via_status via_share_add(via_link_state *link, via_share **share)
{
    via_share **last = &link->shares;
    while (*last)
        last = &(*last)->next;
    *share = *last = VIA_ALLOCATE(1, sizeof **share);
    return *share ? VIA_OK : VIA_NO_MEMORY("a link's records");
}

void via_share_remove(via_link_state *link, via_share *share)
{
    via_share **place = &link->shares;
    while (*place != share)
        place = &(*place)->next;
    *place = share->next;

    for (uint32_t slot = 0; slot < share->offered; slot++)
        via_os_handle_close(&share->memory[slot]);
    via_free(share);
}
