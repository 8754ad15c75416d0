/* The public calls of a use with synchronization2. The caller gets the barriers and the semaphores
 * only through calls, so each step can tell whether the one before it was left out. */
#include "vk/use2.h"

#include "interop/hand_over/trace.h"
#include "vk/shared_reads.h"

static via_status begin(via_bridge *bridge, const via_vk_access2 *accesses, uint32_t count,
                        VkQueue queue, via_vk_use2 *use)
{
    VIA_REQUIRE(use);
    via_use *opened = NULL;
    VIA_TRY(via_vk_prepare_and_open_use(bridge, (via_vk_access_list){accesses, count, true}, queue,
                                        &opened));
    use->id = opened->id;
    return VIA_OK;
}

via_status via_vk_begin2(via_bridge *bridge, const via_vk_access2 *accesses, uint32_t count,
                         VkQueue queue, via_vk_use2 *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(begin(bridge, accesses, count, queue, use)));
}

/* Separate command buffers may be recorded in any order. */
static via_status record_opening(via_bridge *bridge, via_vk_use2 use, VkCommandBuffer commands)
{
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, use.id, &open));
    if (commands && commands == via_vk_state_of(open)->closed_first)
        return VIA_FAIL(VIA_ERROR_INCOMPLETE_USE,
                        "this command buffer already has the use's closing barriers; cancel the "
                        "use, and record the opening ones first");
    return via_vk_record_part(bridge, use.id, VIA_VK_OPENING, commands);
}

via_status via_vk_record_opening2(via_bridge *bridge, via_vk_use2 use, VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record_opening(bridge, use, commands));
}

via_status via_vk_record_closing2(via_bridge *bridge, via_vk_use2 use, VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, via_vk_record_part(bridge, use.id, VIA_VK_CLOSING, commands));
}

static via_status get_barriers(via_bridge *bridge, via_vk_use2 use, VkDependencyInfo *opening,
                               VkDependencyInfo *closing)
{
    VIA_REQUIRE(opening);
    VIA_REQUIRE(closing);
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, use.id, &open));
    if (via_ledger_is_staged(&bridge->ledger))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "on the staged transport a use has copies as well as barriers; record it "
                        "with via_vk_record_opening2 and via_vk_record_closing2");

    via_vk_use_state *state = via_vk_state_of(open);
    *opening = state->opening.info;
    *closing = state->closing.info;
    state->parts |= VIA_VK_OPENING | VIA_VK_CLOSING;
    return VIA_OK;
}

via_status via_vk_get_barriers2(via_bridge *bridge, via_vk_use2 use, VkDependencyInfo *opening,
                                VkDependencyInfo *closing)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_barriers(bridge, use, opening, closing));
}

static via_status check_list(const void *items, uint32_t count, const char *field)
{
    if (count > VIA_VK_MAX_SUBMIT_ITEMS)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "VkSubmitInfo2.%s may hold at most %d, not %u; split the submit", field,
                        VIA_VK_MAX_SUBMIT_ITEMS, count);
    if (count != 0 && !items)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "VkSubmitInfo2.%s is NULL, but its count is %u",
                        field, count);
    return VIA_OK;
}

via_status via_vk_check_submit_info2(const VkSubmitInfo2 *submit)
{
    VIA_REQUIRE(submit);
    if (submit->sType != VK_STRUCTURE_TYPE_SUBMIT_INFO_2)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the submit's sType is %u, not VK_STRUCTURE_TYPE_SUBMIT_INFO_2",
                        (unsigned)submit->sType);
    VIA_TRY(check_list(submit->pWaitSemaphoreInfos, submit->waitSemaphoreInfoCount,
                       "pWaitSemaphoreInfos"));
    VIA_TRY(check_list(submit->pCommandBufferInfos, submit->commandBufferInfoCount,
                       "pCommandBufferInfos"));
    return check_list(submit->pSignalSemaphoreInfos, submit->signalSemaphoreInfoCount,
                      "pSignalSemaphoreInfos");
}

/* A submit that has been given the use's semaphores before does not get them twice. */
static void add_semaphore(VkSemaphoreSubmitInfo *list, uint32_t *count, VkSemaphore semaphore,
                          uint64_t value)
{
    for (uint32_t i = 0; i < *count; i++) {
        if (list[i].semaphore == semaphore && list[i].value == value)
            return;
    }
    list[(*count)++] = (VkSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = semaphore,
        .value = value,
        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    };
}

void via_vk_merge_semaphores(const via_bridge *bridge, const via_use *use, VkSubmitInfo2 *submit)
{
    via_vk_use_state *state = via_vk_state_of(use);
    for (uint32_t i = 0; i < submit->waitSemaphoreInfoCount; i++)
        state->waits[i] = submit->pWaitSemaphoreInfos[i];
    for (uint32_t i = 0; i < submit->signalSemaphoreInfoCount; i++)
        state->signals[i] = submit->pSignalSemaphoreInfos[i];
    submit->pWaitSemaphoreInfos = state->waits;
    submit->pSignalSemaphoreInfos = state->signals;

    via_vk_use contents;
    via_vk_describe_use(bridge, use, &contents);
    for (uint32_t i = 0; i < contents.wait_count; i++)
        add_semaphore(state->waits, &submit->waitSemaphoreInfoCount, contents.wait_semaphores[i],
                      contents.wait_values[i]);
    add_semaphore(state->signals, &submit->signalSemaphoreInfoCount, contents.signal_semaphore,
                  contents.signal_value);
    state->parts |= VIA_VK_SEMAPHORES;
}

static via_status add_semaphores(via_bridge *bridge, via_vk_use2 use, VkSubmitInfo2 *submit)
{
    via_use *open = NULL;
    VIA_TRY(via_vk_check_submit_info2(submit));
    VIA_TRY(via_vk_find_use(bridge, use.id, &open));

    const char *missing = via_vk_missing_barriers(via_vk_state_of(open));
    if (missing)
        return VIA_FAIL(VIA_ERROR_INCOMPLETE_USE,
                        "the use's %s barriers have not been recorded; call via_vk_record_%s2 or "
                        "via_vk_get_barriers2 first",
                        missing, missing);
    via_vk_merge_semaphores(bridge, open, submit);
    return VIA_OK;
}

via_status via_vk_add_semaphores2(via_bridge *bridge, via_vk_use2 use, VkSubmitInfo2 *submit)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, add_semaphores(bridge, use, submit));
}

static via_status end(via_bridge *bridge, via_vk_use2 use, bool submitted)
{
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, use.id, &open));
    if (submitted && !(via_vk_state_of(open)->parts & VIA_VK_SEMAPHORES))
        return VIA_FAIL(VIA_ERROR_INCOMPLETE_USE,
                        "no submit has the use's waits and its signal; call via_vk_add_semaphores2 "
                        "before vkQueueSubmit2, or cancel the use");
    via_vk_close_use(bridge, open, submitted);
    return VIA_OK;
}

via_status via_vk_commit2(via_bridge *bridge, via_vk_use2 use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(end(bridge, use, true)));
}

via_status via_vk_cancel2(via_bridge *bridge, via_vk_use2 use)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, end(bridge, use, false));
}
