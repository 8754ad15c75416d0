/* OpenGL's part of the staged transport. It has no semaphores, so the host does the waiting. */
#include "gl/side.h"
#include "gl/transports/transfer.h"
#include "gl/transports/transports.h"
#include "interop/memory/host.h"
#include "interop/memory/release.h"
#include "os/system.h"

#include <limits.h>

static via_status image_check(via_graphics_side *side, const via_resource_info *info)
{
    size_t planes = via_format_has_stencil(info->format) ? VIA_PLANES : 1;
    if (planes * via_level_of(info, 0).size > INT_MAX)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "OpenGL copies at most 2 GiB of a level");
    return via_gl_check_image(((via_gl_side *)side)->gl, info);
}

static via_status transfer(via_gl_side *side, const via_resource_state *state, bool to_mirror)
{
    const via_gl_resource *resource = state->storage;
    via_gl_errors errors = via_gl_take_errors(side->gl);
    via_status moved =
        via_gl_transfer(side, resource->object, &state->info, state->mirror, to_mirror);
    via_status status = via_gl_check(side->gl, to_mirror ? "reading it" : "writing it");
    via_gl_return_errors(side->gl, errors);

    VIA_TRY(moved);
    if (status != VIA_OK)
        return VIA_FAIL(status, "cannot copy '%s': %s; is it mapped in OpenGL?", state->label,
                        via_error_message());
    return VIA_OK;
}

static via_status build_resource(via_gl_side *side, via_resource_state *state,
                                 const via_foreign_memory *foreign)
{
    (void)foreign;
    via_gl_resource *resource = state->storage;
    state->mirror = via_host_allocate_aligned(via_page_size(), state->info.size);
    if (!state->mirror)
        return VIA_NO_MEMORY("its mirror");
    if (!state->borrowed)
        return via_gl_object_create(side->gl, &state->info, (via_gl_memory){0}, &resource->object);

    if (resource->object.target == GL_RENDERBUFFER && !side->gl->CopyImageSubData)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "staging a renderbuffer needs OpenGL 4.3; use a texture");
    VIA_TRY(via_gl_finish(side->gl, side->bridge->info.timeout_ms));
    VIA_TRY(transfer(side, state, true));

    via_driver_calls_end(side->bridge);
    side->bridge->counters.bytes_copied += state->info.size;
    via_driver_calls_begin(side->bridge);
    return VIA_OK;
}

static via_status resource_create(via_graphics_side *side, via_resource_state *resource,
                                  const via_origin *origin)
{
    return via_gl_resource_create(side, resource, origin, sizeof(via_gl_resource), build_resource);
}

static void resource_destroy(via_graphics_side *side, via_resource_state *resource)
{
    via_gl_resource_release((via_gl_side *)side, resource);
    via_host_free_aligned(resource->mirror);
    via_free(resource->storage);
}

static via_status hand_over(via_gl_side *side, const via_resource_state *state, bool to_mirror)
{
    VIA_TRY(transfer(side, state, to_mirror));
    side->bridge->counters.bytes_copied += state->info.size;
    return VIA_OK;
}

static via_status begin(via_gl_side *side, const via_use *use)
{
    const via_batch *batch = &use->batch;
    VIA_TRY(via_gl_verify_batch(side, batch));
    VIA_TRY(via_gl_await_plan(side, use));

    for (uint32_t i = 0; i < batch->count; i++) {
        if (via_ledger_needs_copy(&side->bridge->ledger, batch->entries[i], VIA_SIDE_GRAPHICS,
                                  batch->intents[i]))
            VIA_TRY(hand_over(side, via_batch_resource(batch, i), false));
    }
    return VIA_OK;
}

/* What was written is read back now, because the next map may come from a thread with no context.
 * An object that was reallocated meanwhile is left for via_gl_register_again. */
static via_status end(via_gl_side *side, const via_use *use)
{
    via_status status = VIA_OK;
    bool finished = false;
    for (uint32_t i = 0; i < use->batch.count; i++) {
        const via_resource_state *state = via_batch_resource(&use->batch, i);
        const via_gl_resource *resource = state->storage;
        if (!via_intent_writes(use->batch.intents[i]) ||
            (state->borrowed &&
             via_gl_object_verify(side->gl, resource->object, &state->info) != VIA_OK))
            continue;

        if (!finished && side->gl->VERSION_4_2)
            side->gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
        if (!finished)
            VIA_TRY(via_gl_side_finish(&side->base));
        finished = true;
        status = VIA_FIRST_FAILURE(status, hand_over(side, state, true));
    }
    return status;
}

via_status via_gl_staged_create(via_bridge *bridge, const via_gl_context *context)
{
    static const via_gl_ops ops = {
        .graphics.destroy = via_gl_side_destroy,
        .graphics.check_thread = via_gl_side_check_thread,
        .graphics.restore_thread = via_gl_side_restore_thread,
        .graphics.image_check = image_check,
        .graphics.resource_create = resource_create,
        .graphics.resource_destroy = resource_destroy,
        .graphics.finish = via_gl_side_finish_group,
        .graphics.abandon = via_gl_side_abandon,
        .begin = begin,
        .end = end,
    };
    bridge->ledger.strategy = VIA_SYNC_STAGED_IMPLICIT;
    return via_gl_side_create(bridge, context, &ops, sizeof(via_gl_side));
}
