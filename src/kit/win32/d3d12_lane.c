#include "kit/win32/d3d12_lane.h"

#include "os/clock.h"

via_status via_d3d12_lane_create(via_bridge *bridge, ID3D12CommandQueue *queue, uint32_t list_count,
                                 via_d3d12_lane *lane)
{
    *lane = (via_d3d12_lane){.bridge = bridge,
                             .device = via_d3d12_get_info(bridge)->device,
                             .queue = queue,
                             .event = CreateEventW(NULL, FALSE, FALSE, NULL),
                             .list_count = list_count};
    if (!lane->event)
        return VIA_NO_MEMORY("an event");
    return VIA_COM(lane->device, CreateFence, 0, D3D12_FENCE_FLAG_NONE,
                   VIA_OUT(ID3D12Fence, &lane->progress));
}

void via_d3d12_lane_destroy(via_d3d12_lane *lane)
{
    for (uint32_t i = 0; i < lane->list_count; i++)
        via_d3d12_commands_destroy(&lane->commands[i]);
    via_com_release(lane->progress);
    if (lane->event)
        (void)CloseHandle(lane->event);
}

/* The event may have been set for an earlier wait that timed out. */
static via_status await(const via_d3d12_lane *lane, uint64_t value, uint32_t timeout_ms)
{
    uint64_t end_ns = via_clock_ns() + timeout_ms * VIA_NS_PER_MS;
    while (ID3D12Fence_GetCompletedValue(lane->progress) < value) {
        uint64_t now_ns = via_clock_ns();
        if (now_ns >= end_ns)
            return VIA_FAIL(VIA_ERROR_TIMEOUT, "waited %u ms for a queue of Direct3D 12's",
                            timeout_ms);
        VIA_TRY(VIA_COM(lane->progress, SetEventOnCompletion, value, lane->event));
        (void)WaitForSingleObject(lane->event, (DWORD)((end_ns - now_ns) / VIA_NS_PER_MS + 1));
    }
    return via_com_check(ID3D12Device_GetDeviceRemovedReason(lane->device),
                         "GetDeviceRemovedReason");
}

static via_status count_one(via_d3d12_lane *lane)
{
    VIA_TRY(VIA_COM(lane->queue, Signal, lane->progress, lane->submitted + 1));
    lane->submitted++;
    return VIA_OK;
}

via_status via_d3d12_lane_wait(via_d3d12_lane *lane, uint32_t timeout_ms)
{
    VIA_TRY(count_one(lane));
    return await(lane, lane->submitted, timeout_ms);
}

via_status via_d3d12_lane_wait_for_room(const via_d3d12_lane *lane, uint32_t timeout_ms)
{
    if (lane->submitted < lane->list_count)
        return VIA_OK;
    return await(lane, lane->submitted + 1 - lane->list_count, timeout_ms);
}

via_status via_d3d12_lane_begin(via_d3d12_lane *lane, ID3D12GraphicsCommandList **list)
{
    via_d3d12_commands *commands = &lane->commands[lane->submitted % lane->list_count];
    VIA_TRY(via_d3d12_lane_wait_for_room(lane, via_bridge_get_info(lane->bridge)->timeout_ms));
    VIA_TRY(via_d3d12_commands_open(lane->device, via_d3d12_type_of(lane->queue), commands));
    *list = commands->list;
    return VIA_OK;
}

via_status via_d3d12_lane_submit(via_d3d12_lane *lane, const via_d3d12_access *accesses,
                                 uint32_t count)
{
    via_d3d12_commands *commands = &lane->commands[lane->submitted % lane->list_count];
    VIA_TRY(via_d3d12_commands_close(commands));
    ID3D12CommandList *list = (ID3D12CommandList *)commands->list;
    via_status status = VIA_OK;
    if (count == 0)
        ID3D12CommandQueue_ExecuteCommandLists(lane->queue, 1, &list);
    else
        status =
            via_d3d12_submit(lane->bridge, &VIA_DESC(via_d3d12_submit_desc, .queue = lane->queue,
                                                     .accesses = accesses, .access_count = count,
                                                     .lists = &list, .list_count = 1));

    /* A submit that lost the bridge may have executed the list first. */
    return VIA_FIRST_FAILURE(status, count_one(lane));
}
