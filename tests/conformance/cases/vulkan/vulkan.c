/* Begin, commit, cancel and submit, as an engine with its own command buffers calls them. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/control.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/vk_renderer.h"

#define PAUSE_US 5000
#define SHORT_LIMIT_MS 250

static via_status begin(const fixture *fixture, via_resource buffer, via_vk_use *use)
{
    return via_vk_begin(fixture->bridge, &(via_vk_access){.resource = buffer}, 1, NULL, use);
}

static via_status submit_and_commit(const fixture *fixture, const via_vk_use *use,
                                    renderer_copy copy)
{
    VIA_TRY(vk_renderer_submit_use(fixture->renderer, use, &copy));
    return via_vk_commit(fixture->bridge, use);
}

static via_status cancel_drops_a_frame(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    for (uint32_t frame = 0; frame < 6; frame++) {
        via_vk_use use;
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, frame, PAUSE_US));
        for (uint32_t dropped = 0; dropped < frame % 3; dropped++) {
            VIA_TRY(begin(fixture, buffer, &use));
            VIA_TRY(via_vk_cancel(fixture->bridge, &use));
        }
        if (frame % 2)
            VIA_TRY(graphics_expect(fixture, buffer, 0, &frame, STAMP_SIZE));
    }
    return VIA_OK;
}

static via_status open_uses_end_in_any_order(fixture *fixture)
{
    via_resource buffers[VIA_MAX_OPEN_USES + 1];
    via_vk_use uses[VIA_MAX_OPEN_USES + 1];
    for (uint32_t i = 0; i <= VIA_MAX_OPEN_USES; i++) {
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffers[i], i + 1, i < 8 ? PAUSE_US : 0));
    }
    for (uint32_t i = 0; i < VIA_MAX_OPEN_USES; i++)
        VIA_TRY(begin(fixture, buffers[i], &uses[i]));
    REFUSED(VIA_ERROR_LIMIT, "commit or cancel",
            begin(fixture, buffers[VIA_MAX_OPEN_USES], &uses[VIA_MAX_OPEN_USES]));

    for (uint32_t i = VIA_MAX_OPEN_USES; i-- > 0;)
        VIA_TRY(submit_and_commit(fixture, &uses[i], stamp_copy(buffers[i], i)));
    return host_buffer_expect_counting(fixture, VIA_MAX_OPEN_USES);
}

static via_status misuse(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    via_resource buffer;
    via_vk_use use = {0};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_vk_commit(bridge, &use));
    VIA_TRY(begin(fixture, buffer, &use));
    VIA_TRY(via_vk_cancel(bridge, &use));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_vk_cancel(bridge, &use));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_vk_commit(bridge, &use));

    via_vk_access access = {.resource = buffer};
    REFUSED(VIA_ERROR_UNKNOWN_QUEUE, "via_vk_desc.queues",
            via_vk_begin(bridge, &access, 1, (VkQueue)&use, &use));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "command_buffers",
            via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .accesses = &access,
                                            .access_count = 1, .command_buffer_count = 1)));
    access.stages = VK_PIPELINE_STAGE_HOST_BIT;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "host stage", via_vk_begin(bridge, &access, 1, NULL, &use));
    return VIA_OK;
}

static via_status many_distinct_batches(fixture *fixture)
{
    via_resource buffers[DISTINCT_BATCHES];
    for (uint32_t i = 0; i < DISTINCT_BATCHES; i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));

    for (uint32_t place = 0; place < 2 * DISTINCT_BATCHES; place++) {
        renderer_copy copy = stamp_copy(buffers[place % DISTINCT_BATCHES], place);
        copy.copy_lane = true;
        VIA_TRY(kernel_stamp(fixture, fixture->stream, copy.resource, place + 1, 0));
        VIA_TRY(renderer_do(fixture->renderer, copy));
    }
    return host_buffer_expect_counting(fixture, 2 * DISTINCT_BATCHES);
}

static via_status commit_without_submit(fixture *fixture)
{
    via_resource buffer;
    via_vk_use use;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    VIA_TRY(begin(fixture, buffer, &use));
    VIA_TRY(via_vk_commit(fixture->bridge, &use));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, 0));
    renderer_destroy(fixture->renderer);
    fixture->renderer = NULL;

    (void)control_set_timeout(fixture, SHORT_LIMIT_MS);
    REFUSED(VIA_ERROR_TIMEOUT, "lacks its use's signal", via_bridge_wait(fixture->bridge));
    VIA_TRY(via_bridge_destroy(fixture->bridge));
    fixture->bridge = NULL;
    return VIA_OK;
}

static via_status withheld_signal_times_out(fixture *fixture)
{
    fixture->tolerated = TOLERATE_FORCED_SIGNAL;
    return fixture_apart(fixture, commit_without_submit);
}

/* Each submit has all that the one before it had, and one thing more. */
static via_status a_submit_is_checked(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    const via_status incomplete = VIA_ERROR_INCOMPLETE_USE;
    via_resource buffer;
    via_vk_use use;
    VkTimelineSemaphoreSubmitInfo values = {.sType =
                                                VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO};
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, PAUSE_US));
    VIA_TRY(begin(fixture, buffer, &use));
    REFUSED(incomplete, "via_vk_record_opening", via_vk_check_submit(bridge, &use, &submit));

    renderer_copy copy = stamp_copy(buffer, 0);
    VIA_TRY(vk_renderer_submit_use(fixture->renderer, &use, &copy));
    REFUSED(incomplete, "wait 0", via_vk_check_submit(bridge, &use, &submit));

    submit.waitSemaphoreCount = values.waitSemaphoreValueCount = use.wait_count;
    submit.pWaitSemaphores = use.wait_semaphores;
    submit.pWaitDstStageMask = use.wait_stages;
    values.pWaitSemaphoreValues = use.wait_values;
    if (use.signal_value != 0)
        REFUSED(incomplete, "wait 0", via_vk_check_submit(bridge, &use, &submit));
    submit.pNext = &values;
    REFUSED(incomplete, "signal_semaphore", via_vk_check_submit(bridge, &use, &submit));

    submit.signalSemaphoreCount = values.signalSemaphoreValueCount = 1;
    submit.pSignalSemaphores = &use.signal_semaphore;
    values.pSignalSemaphoreValues = &(uint64_t){use.signal_value + 1};
    if (use.signal_value != 0)
        REFUSED(incomplete, "signal_value", via_vk_check_submit(bridge, &use, &submit));
    values.pSignalSemaphoreValues = &use.signal_value;
    VIA_TRY(via_vk_check_submit(bridge, &use, &submit));
    VIA_TRY(via_vk_commit(bridge, &use));
    return host_buffer_expect_counting(fixture, 1);
}

typedef struct warnings {
    const via_bridge_desc *passed_to;
    uint32_t count;
} warnings;

static void count_warning(void *user, via_log_level level, const char *message)
{
    warnings *seen = user;
    if (level == VIA_LOG_WARNING && strstr(message, "committed without its"))
        seen->count++;
    seen->passed_to->log(seen->passed_to->log_user, level, message);
}

static void copy_barriers(const via_kit *kit, const via_vk_barriers *barriers,
                          VkCommandBuffer commands)
{
    kit->vk.vkCmdPipelineBarrier(commands, barriers->source_stages, barriers->destination_stages, 0,
                                 barriers->memory_count, barriers->memory, barriers->buffer_count,
                                 barriers->buffers, barriers->image_count, barriers->images);
}

/* As an engine does that puts the barriers into its own calls. */
static via_status use_with_own_barriers(const fixture *fixture, const via_vk_access *accesses,
                                        uint32_t count)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    via_vk_use use;
    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_renderer_begin(fixture->renderer, false, &commands));
    VIA_TRY(via_vk_begin(fixture->bridge, accesses, count, NULL, &use));
    copy_barriers(kit, &use.opening, commands);
    copy_barriers(kit, &use.closing, commands);
    VIA_TRY(vk_renderer_submit_recorded(fixture->renderer, false, &use));
    return via_vk_commit(fixture->bridge, &use);
}

static via_status commit_unrecorded_uses(fixture *fixture)
{
    const warnings *seen = fixture->desc.log_user;
    bool staged = fixture->info->transport == VIA_TRANSPORT_STAGED;
    via_vk_access access = {.flags = VIA_VK_OWN_BARRIERS};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &access.resource));
    VIA_TRY(renderer_hold(fixture->renderer, access.resource));
    VIA_TRY(renderer_let_go(fixture->renderer));
    VIA_TRY(use_with_own_barriers(fixture, NULL, 0));
    CHECK(seen->count == 0);

    VIA_TRY(use_with_own_barriers(fixture, &access, 1));
    CHECK(seen->count == (staged ? 1 : 0));
    access.flags = 0;
    VIA_TRY(use_with_own_barriers(fixture, &access, 1));
    VIA_TRY(use_with_own_barriers(fixture, &access, 1));
    CHECK(seen->count == (staged ? 3 : 1));
    return VIA_OK;
}

static via_status missing_barriers_are_reported(fixture *fixture)
{
    warnings seen = {.passed_to = &fixture->desc};
    via_bridge_desc desc = fixture->desc;
    desc.log = count_warning;
    desc.log_user = &seen;
    return fixture_elsewhere(fixture, &desc, commit_unrecorded_uses);
}

const fixture_case vulkan_cases[] = {
    {"vulkan.cancel_drops_a_frame", cancel_drops_a_frame, NEEDS_VULKAN},
    {"vulkan.open_uses_end_in_any_order", open_uses_end_in_any_order, NEEDS_VULKAN},
    {"vulkan.misuse", misuse, NEEDS_VULKAN},
    {"vulkan.many_distinct_batches", many_distinct_batches, NEEDS_VULKAN},
    {"vulkan.withheld_signal_times_out", withheld_signal_times_out, NEEDS_VULKAN},
    {"vulkan.a_submit_is_checked", a_submit_is_checked, NEEDS_VULKAN},
    {"vulkan.missing_barriers_are_reported", missing_barriers_are_reported, NEEDS_VULKAN},
    {0},
};
