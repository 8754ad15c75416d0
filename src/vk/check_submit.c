/* via_vk_check_submit: whether an engine's own VkSubmitInfo carries a use. */
#include "vk/use.h"

/* Either holds all of a submit's commands back. */
#define EVERY_STAGE (VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT)

static const VkTimelineSemaphoreSubmitInfo *find_values(const VkSubmitInfo *submit)
{
    static const VkTimelineSemaphoreSubmitInfo none = {0};
    for (const VkBaseInStructure *link = submit->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO)
            return (const VkTimelineSemaphoreSubmitInfo *)link;
    }
    return &none;
}

static uint64_t value_at(const uint64_t *values, uint32_t count, uint32_t index)
{
    return values && index < count ? values[index] : 0;
}

/* A wait for a later value covers an earlier one. A binary semaphore's value is 0. */
static bool has_wait(const VkSubmitInfo *submit, VkSemaphore semaphore, uint64_t value)
{
    const VkTimelineSemaphoreSubmitInfo *values = find_values(submit);
    for (uint32_t i = 0;
         submit->pWaitSemaphores && submit->pWaitDstStageMask && i < submit->waitSemaphoreCount;
         i++) {
        if (submit->pWaitSemaphores[i] == semaphore &&
            (submit->pWaitDstStageMask[i] & EVERY_STAGE) &&
            value_at(values->pWaitSemaphoreValues, values->waitSemaphoreValueCount, i) >= value)
            return true;
    }
    return false;
}

static bool has_signal(const VkSubmitInfo *submit, VkSemaphore semaphore, uint64_t value)
{
    const VkTimelineSemaphoreSubmitInfo *values = find_values(submit);
    for (uint32_t i = 0; submit->pSignalSemaphores && i < submit->signalSemaphoreCount; i++) {
        uint64_t signalled =
            value_at(values->pSignalSemaphoreValues, values->signalSemaphoreValueCount, i);
        if (submit->pSignalSemaphores[i] == semaphore && (value == 0 || signalled == value))
            return true;
    }
    return false;
}

static via_status check_submit(via_bridge *bridge, const via_vk_use *use,
                               const VkSubmitInfo *submit)
{
    VIA_REQUIRE(use);
    VIA_REQUIRE(submit);
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, use->id, &open));

    const char *missing = via_vk_missing_barriers(via_vk_state_of(open));
    if (missing)
        return VIA_FAIL(
            VIA_ERROR_INCOMPLETE_USE,
            "the use's %s barriers have not been recorded; call via_vk_record_%s%s", missing,
            missing, via_ledger_is_staged(&bridge->ledger) ? "" : ", or set VIA_VK_OWN_BARRIERS");

    via_vk_use needed;
    via_vk_describe_use(bridge, open, &needed);
    for (uint32_t i = 0; i < needed.wait_count; i++) {
        if (!has_wait(submit, needed.wait_semaphores[i], needed.wait_values[i]))
            return VIA_FAIL(VIA_ERROR_INCOMPLETE_USE,
                            "the submit lacks the use's wait %u; add each of wait_semaphores, with "
                            "its wait_values and wait_stages",
                            i);
    }
    if (!has_signal(submit, needed.signal_semaphore, needed.signal_value))
        return VIA_FAIL(
            VIA_ERROR_INCOMPLETE_USE,
            "the submit lacks the use's signal; add signal_semaphore, with signal_value "
            "in a VkTimelineSemaphoreSubmitInfo");
    return VIA_OK;
}

via_status via_vk_check_submit(via_bridge *bridge, const via_vk_use *use,
                               const VkSubmitInfo *submit)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, check_submit(bridge, use, submit));
}
