/* Uses with 64-bit masks, VkDependencyInfo and vkQueueSubmit2, and uses of no resources. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/control.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/vk_renderer.h"

#define PAUSE_US 4000
#define SIDE 8
#define INCOMPLETE VIA_ERROR_INCOMPLETE_USE

typedef enum manner {
    ONE_CALL,     /* via_vk_submit2 */
    RECORDED,     /* the bridge records the barriers */
    OWN_BARRIERS, /* the engine does */
} manner;

/* One submit of an engine, which signals the renderer's own semaphore. */
typedef struct frame {
    const fixture *fixture;
    const via_kit *kit;
    vk_lane *lane;
    manner manner;
    via_vk_use2 use;
    VkDependencyInfo closing;
    VkCommandBufferSubmitInfo commands;
    VkSemaphoreSubmitInfo done;
    VkSubmitInfo2 submit;
} frame;

static via_status require_feature(fixture *fixture)
{
    via_vk_use2 use;
    via_status status = via_vk_begin2(fixture->bridge, NULL, 0, NULL, &use);
    VIA_TRY(status == VIA_ERROR_MISSING_EXTENSION
                ? fixture_skip(fixture, "the device has no synchronization2")
                : status);
    return via_vk_cancel2(fixture->bridge, use);
}

static via_status start(const fixture *fixture, manner manner, bool copy_lane, frame *frame)
{
    vk_renderer *renderer = (vk_renderer *)fixture->renderer;
    vk_lane *lane = &renderer->lanes[copy_lane];
    *frame = (struct frame){
        .fixture = fixture,
        .kit = &renderer->kit,
        .lane = lane,
        .manner = manner,
        .commands.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .done = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, lane->progress, lane->submitted + 1,
                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0},
        .submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                   .commandBufferInfoCount = 1,
                   .pCommandBufferInfos = &frame->commands,
                   .signalSemaphoreInfoCount = 1,
                   .pSignalSemaphoreInfos = &frame->done},
    };
    return vk_renderer_begin(fixture->renderer, copy_lane, &frame->commands.commandBuffer);
}

static via_status open_use(frame *frame, const via_vk_access2 *accesses, uint32_t count)
{
    via_bridge *bridge = frame->fixture->bridge;
    if (frame->manner == ONE_CALL)
        return VIA_OK;
    VIA_TRY(via_vk_begin2(bridge, accesses, count, frame->lane->queue.queue, &frame->use));
    if (frame->manner == RECORDED)
        return via_vk_record_opening2(bridge, frame->use, frame->commands.commandBuffer);

    VkDependencyInfo opening;
    VIA_TRY(via_vk_get_barriers2(bridge, frame->use, &opening, &frame->closing));
    frame->kit->vk.vkCmdPipelineBarrier2(frame->commands.commandBuffer, &opening);
    return VIA_OK;
}

static via_status end_commands(const frame *frame)
{
    via_kit_barrier(frame->kit, frame->commands.commandBuffer);
    return VIA_VK(&frame->kit->vk, vkEndCommandBuffer, frame->commands.commandBuffer);
}

static via_status submit_by_hand(frame *frame)
{
    VIA_TRY(
        VIA_VK(&frame->kit->vk, vkQueueSubmit2, frame->lane->queue.queue, 1, &frame->submit, NULL));
    frame->lane->submitted++;
    return VIA_OK;
}

static via_status close_use(frame *frame, const via_vk_access2 *accesses, uint32_t count)
{
    via_bridge *bridge = frame->fixture->bridge;
    if (frame->manner == RECORDED)
        VIA_TRY(via_vk_record_closing2(bridge, frame->use, frame->commands.commandBuffer));
    if (frame->manner == OWN_BARRIERS)
        frame->kit->vk.vkCmdPipelineBarrier2(frame->commands.commandBuffer, &frame->closing);
    VIA_TRY(end_commands(frame));

    if (frame->manner == ONE_CALL) {
        VIA_TRY(
            via_vk_submit2(bridge, &VIA_DESC(via_vk_submit2_desc, .queue = frame->lane->queue.queue,
                                             .accesses = accesses, .access_count = count,
                                             .submit = &frame->submit)));
        frame->lane->submitted++;
        return VIA_OK;
    }
    VIA_TRY(via_vk_add_semaphores2(bridge, frame->use, &frame->submit));
    VIA_TRY(submit_by_hand(frame));
    return via_vk_commit2(bridge, frame->use);
}

static via_vk_access2 copy_source(via_resource resource)
{
    return (via_vk_access2){resource, VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                            .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
}

static via_status record_stamp_copy(const frame *frame, via_resource buffer, uint32_t place)
{
    VkBuffer handle = NULL;
    VIA_TRY(via_vk_get_buffer(frame->fixture->bridge, buffer, &handle));
    frame->kit->vk.vkCmdCopyBuffer(frame->commands.commandBuffer, handle,
                                   ((vk_renderer *)frame->fixture->renderer)->host_buffer.handle, 1,
                                   &(VkBufferCopy){0, place * STAMP_SIZE, STAMP_SIZE});
    return VIA_OK;
}

static via_status copy_stamp(const fixture *fixture, manner manner, bool copy_lane,
                             via_resource buffer, uint32_t place)
{
    frame frame;
    via_vk_access2 access = copy_source(buffer);
    VIA_TRY(start(fixture, manner, copy_lane, &frame));
    VIA_TRY(open_use(&frame, &access, 1));
    VIA_TRY(record_stamp_copy(&frame, buffer, place));
    return close_use(&frame, &access, 1);
}

static uint32_t manner_count(const fixture *fixture)
{
    return fixture->info->transport == VIA_TRANSPORT_STAGED ? OWN_BARRIERS : OWN_BARRIERS + 1;
}

static via_status race_to_graphics(fixture *fixture, race *race, manner manner)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, 0));
    VIA_TRY(copy_stamp(fixture, manner, true, buffer, 0));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    control_drop_waits(fixture, race);
    via_status status =
        kernel_stamp(fixture, fixture->stream, buffer, 2, race->strength * PAUSE_US);
    if (status == VIA_OK)
        status = copy_stamp(fixture, manner, true, buffer, 0);
    control_restore_waits(fixture, race);

    VIA_TRY(VIA_FIRST_FAILURE(status, renderer_finish(fixture->renderer)));
    race->stale = host_buffer_stamps(fixture)[0] != 2;
    return VIA_OK;
}

static via_status race_in_one_call(fixture *fixture, race *race)
{
    return race_to_graphics(fixture, race, ONE_CALL);
}

static via_status race_by_hand(fixture *fixture, race *race)
{
    return race_to_graphics(fixture, race, RECORDED);
}

static via_status follows_a_kernel(fixture *fixture)
{
    VIA_TRY(require_feature(fixture));
    VIA_TRY(control_race(fixture, race_in_one_call));
    return control_race(fixture, race_by_hand);
}

static via_status frames_in_every_manner(fixture *fixture)
{
    const uint32_t frames = 24;
    via_resource buffer;
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    for (uint32_t place = 0; place < frames; place++) {
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, place + 1, PAUSE_US / 8));
        if (place % 4 == 3)
            VIA_TRY(renderer_do(fixture->renderer, stamp_copy(buffer, place)));
        else
            VIA_TRY(copy_stamp(fixture, (manner)(place % manner_count(fixture)),
                               place >= frames / 2, buffer, place));
    }
    return host_buffer_expect_counting(fixture, frames);
}

static via_status clear_image(const fixture *fixture, manner manner, via_resource image,
                              uint32_t word)
{
    frame frame;
    VkImage handle = NULL;
    via_vk_access2 access = {image, VK_PIPELINE_STAGE_2_CLEAR_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                             .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    VIA_TRY(via_vk_get_image(fixture->bridge, image, &handle, NULL));
    VIA_TRY(start(fixture, manner, false, &frame));
    VIA_TRY(open_use(&frame, &access, 1));
    frame.kit->vk.vkCmdClearColorImage(
        frame.commands.commandBuffer, handle, access.layout, &(VkClearColorValue){.uint32 = {word}},
        1, &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    return close_use(&frame, &access, 1);
}

static via_status images_change_layout(fixture *fixture)
{
    via_resource image;
    uint8_t *memory = NULL;
    uint32_t texels[SIDE * SIDE];
    VIA_TRY(require_feature(fixture));
    VIA_TRY(via_image_create(
        fixture->bridge,
        &VIA_DESC(via_image_desc, .format = VIA_FORMAT_R32_UINT, .width = SIDE, .height = SIDE),
        &image));
    VIA_TRY(fixture_keep(fixture, image));
    VIA_TRY(fixture_memory(fixture, sizeof texels, &memory));

    for (uint32_t turn = 0; turn < manner_count(fixture); turn++) {
        VIA_TRY(clear_image(fixture, (manner)turn, image, turn + 1));
        VIA_TRY(via_map(fixture->bridge, &(via_access){image, VIA_READ}, 1, fixture->stream,
                        &(via_mapping){0}));
        VIA_TRY(
            via_image_copy_to(fixture->bridge, image, 0, memory, sizeof texels, fixture->stream));
        VIA_TRY(via_unmap(fixture->bridge, &image, 1, fixture->stream));
        VIA_TRY(via_memory_read(fixture->bridge, memory, texels, sizeof texels, fixture->stream));
        for (size_t i = 0; i < VIA_COUNT(texels); i++)
            CHECK(texels[i] == turn + 1);
    }
    return VIA_OK;
}

/* A fill stands in for a shader's store. The barriers round it make it part of any stage. */
static via_status record_store(const frame *frame, via_resource buffer, uint32_t stamp)
{
    VkBuffer handle = NULL;
    VIA_TRY(via_vk_get_buffer(frame->fixture->bridge, buffer, &handle));
    via_kit_barrier(frame->kit, frame->commands.commandBuffer);
    frame->kit->vk.vkCmdFillBuffer(frame->commands.commandBuffer, handle, 0, STAMP_SIZE, stamp);
    via_kit_barrier(frame->kit, frame->commands.commandBuffer);
    return VIA_OK;
}

static via_status high_bits_decide_the_copies(fixture *fixture)
{
    frame frame;
    via_vk_access2 access = {.stages = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                             .access = VK_ACCESS_2_SHADER_READ_BIT |
                                       VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT};
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &access.resource));

    /* The control: cut to 32 bits, this mask only reads, so the store is lost. */
    via_vk_access cut = {access.resource, (VkPipelineStageFlags)access.stages,
                         .access = (VkAccessFlags)access.access};
    VIA_TRY(start(fixture, ONE_CALL, false, &frame));
    VIA_TRY(record_store(&frame, access.resource, 1));
    VIA_TRY(vk_renderer_submit(fixture->renderer, false, &cut, 1));
    VIA_TRY(kernel_expect(fixture, access.resource, 0, &(uint32_t){0}, STAMP_SIZE));

    VIA_TRY(start(fixture, ONE_CALL, false, &frame));
    VIA_TRY(record_store(&frame, access.resource, 2));
    VIA_TRY(close_use(&frame, &access, 1));
    VIA_TRY(kernel_expect(fixture, access.resource, 0, &(uint32_t){2}, STAMP_SIZE));

    uint64_t copied = fixture_counters(fixture).bytes_copied;
    access.access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT | VK_ACCESS_2_SHADER_SAMPLED_READ_BIT;
    VIA_TRY(start(fixture, ONE_CALL, false, &frame));
    VIA_TRY(close_use(&frame, &access, 1));
    CHECK(fixture_counters(fixture).bytes_copied == copied);
    return VIA_OK;
}

/* Adding a use's semaphores twice must not signal twice. */
static via_status uses_share_a_submit(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    frame frame;
    via_vk_use2 uses[3];
    VIA_TRY(require_feature(fixture));
    VIA_TRY(start(fixture, RECORDED, false, &frame));
    for (uint32_t i = 0; i < VIA_COUNT(uses); i++) {
        via_resource buffer;
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, i + 1, PAUSE_US));
        via_vk_access2 access = copy_source(buffer);
        VIA_TRY(open_use(&frame, &access, 1));
        VIA_TRY(record_stamp_copy(&frame, buffer, i));
        VIA_TRY(via_vk_record_closing2(bridge, frame.use, frame.commands.commandBuffer));
        VIA_TRY(via_vk_add_semaphores2(bridge, frame.use, &frame.submit));
        uses[i] = frame.use;
    }
    VIA_TRY(via_vk_add_semaphores2(bridge, uses[0], &frame.submit));
    CHECK(frame.submit.signalSemaphoreInfoCount == 1 + VIA_COUNT(uses));

    VIA_TRY(end_commands(&frame));
    VIA_TRY(submit_by_hand(&frame));
    for (size_t i = 0; i < VIA_COUNT(uses); i++)
        VIA_TRY(via_vk_commit2(bridge, uses[i]));
    return host_buffer_expect_counting(fixture, VIA_COUNT(uses));
}

static via_status a_missing_step_is_refused(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    frame frame;
    via_resource buffer;
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, PAUSE_US));
    via_vk_access2 access = copy_source(buffer);
    VIA_TRY(start(fixture, RECORDED, false, &frame));
    VIA_TRY(via_vk_begin2(bridge, &access, 1, NULL, &frame.use));

    REFUSED(INCOMPLETE, "via_vk_record_opening2",
            via_vk_add_semaphores2(bridge, frame.use, &frame.submit));
    VIA_TRY(via_vk_record_opening2(bridge, frame.use, frame.commands.commandBuffer));
    REFUSED(INCOMPLETE, "via_vk_record_closing2",
            via_vk_add_semaphores2(bridge, frame.use, &frame.submit));
    REFUSED(INCOMPLETE, "via_vk_add_semaphores2", via_vk_commit2(bridge, frame.use));
    CHECK(frame.submit.waitSemaphoreInfoCount == 0 &&
          frame.submit.pSignalSemaphoreInfos == &frame.done);
    if (fixture->info->transport == VIA_TRANSPORT_STAGED)
        REFUSED(VIA_ERROR_UNSUPPORTED, "copies",
                via_vk_get_barriers2(bridge, frame.use, &frame.closing, &frame.closing));

    VIA_TRY(record_stamp_copy(&frame, buffer, 0));
    VIA_TRY(close_use(&frame, &access, 1));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_vk_cancel2(bridge, frame.use));
    return host_buffer_expect_counting(fixture, 1);
}

static via_status the_wrong_order_is_refused(fixture *fixture)
{
    frame frame;
    via_resource buffer;
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    via_vk_access2 access = copy_source(buffer);
    VIA_TRY(start(fixture, RECORDED, false, &frame));
    VIA_TRY(via_vk_begin2(fixture->bridge, &access, 1, NULL, &frame.use));

    VIA_TRY(via_vk_record_closing2(fixture->bridge, frame.use, frame.commands.commandBuffer));
    REFUSED(INCOMPLETE, "opening ones first",
            via_vk_record_opening2(fixture->bridge, frame.use, frame.commands.commandBuffer));
    VIA_TRY(via_vk_cancel2(fixture->bridge, frame.use));
    return VIA_VK(&frame.kit->vk, vkEndCommandBuffer, frame.commands.commandBuffer);
}

static via_status a_forbidden_layout_is_refused(fixture *fixture)
{
    via_vk_use2 use;
    via_vk_access2 access = {.final_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    via_image_desc image =
        VIA_DESC(via_image_desc, .width = 4, .height = 4, .usage = VIA_USAGE_SAMPLED);
    VIA_TRY(require_feature(fixture));
    VIA_TRY(via_image_create(fixture->bridge, &image, &access.resource));
    VIA_TRY(fixture_keep(fixture, access.resource));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "COLOR_ATTACHMENT_OPTIMAL",
            via_vk_begin2(fixture->bridge, &access, 1, NULL, &use));
    return VIA_OK;
}

static via_status bad_arguments(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    const via_status invalid = VIA_ERROR_INVALID_ARGUMENT;
    VkSubmitInfo2 info = {0};
    via_vk_access2 access = {.stages = VK_PIPELINE_STAGE_2_HOST_BIT};
    via_vk_submit2_desc desc = VIA_DESC(via_vk_submit2_desc, .access_count = 1);
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &access.resource));

    REFUSED(invalid, "'desc' is NULL", via_vk_submit2(bridge, NULL));
    REFUSED(invalid, "'submit' is NULL", via_vk_submit2(bridge, &desc));
    desc.submit = &info;
    REFUSED(invalid, "sType", via_vk_submit2(bridge, &desc));
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2;
    REFUSED(invalid, "'accesses' is NULL", via_vk_submit2(bridge, &desc));
    desc.accesses = &access;
    REFUSED(invalid, "host stage", via_vk_submit2(bridge, &desc));
    info.signalSemaphoreInfoCount = 1;
    REFUSED(invalid, "pSignalSemaphoreInfos is NULL", via_vk_submit2(bridge, &desc));
    info.commandBufferInfoCount = VIA_VK_MAX_SUBMIT_ITEMS + 1;
    REFUSED(VIA_ERROR_LIMIT, "split the submit", via_vk_submit2(bridge, &desc));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_vk_commit2(bridge, (via_vk_use2){0}));
    return VIA_OK;
}

/* The engine's own commands and semaphores still run, and the bridge's timelines still rise. */
static via_status empty_uses(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(require_feature(fixture));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    for (uint32_t turn = 0; turn < manner_count(fixture); turn++) {
        frame frame;
        VIA_TRY(start(fixture, (manner)turn, false, &frame));
        VIA_TRY(open_use(&frame, NULL, 0));
        frame.kit->vk.vkCmdFillBuffer(
            frame.commands.commandBuffer, ((vk_renderer *)fixture->renderer)->host_buffer.handle,
            (VkDeviceSize)2 * turn * STAMP_SIZE, STAMP_SIZE, 2 * turn + 1);
        VIA_TRY(close_use(&frame, NULL, 0));

        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 2 * turn + 2, PAUSE_US));
        VIA_TRY(copy_stamp(fixture, (manner)turn, false, buffer, 2 * turn + 1));
    }
    return host_buffer_expect_counting(fixture, 2 * manner_count(fixture));
}

const fixture_case synchronization2_cases[] = {
    {"sync2.follows_a_kernel", follows_a_kernel, NEEDS_VULKAN},
    {"sync2.frames_in_every_manner", frames_in_every_manner, NEEDS_VULKAN},
    {"sync2.images_change_layout", images_change_layout, NEEDS_VULKAN},
    {"sync2.high_bits_decide_the_copies", high_bits_decide_the_copies, NEEDS_VULKAN | NEEDS_STAGED},
    {"sync2.uses_share_a_submit", uses_share_a_submit, NEEDS_VULKAN},
    {"sync2.a_missing_step_is_refused", a_missing_step_is_refused, NEEDS_VULKAN},
    {"sync2.the_wrong_order_is_refused", the_wrong_order_is_refused, NEEDS_VULKAN},
    {"sync2.a_forbidden_layout_is_refused", a_forbidden_layout_is_refused, NEEDS_VULKAN},
    {"sync2.bad_arguments", bad_arguments, NEEDS_VULKAN},
    {"sync2.empty_uses", empty_uses, NEEDS_VULKAN},
    {0},
};
