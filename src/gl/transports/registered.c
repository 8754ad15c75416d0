/* The registered transport: CUDA maps OpenGL's objects, and the driver orders the two. */
#include "interop/resources/registered.h"
#include "gl/side.h"
#include "gl/transports/transports.h"
#include "interop/memory/host.h"

/* CUDA picks the array's format, and tells it only to whoever maps the image. */
static via_status try_mapping(const via_gl_side *side, via_registration *registration,
                              const via_resource_info *info, via_mapping *levels)
{
    via_compute_side *compute = side->bridge->compute;
    const via_registration_ops *ops = compute->ops->registration;
    via_stream stream = side->bridge->internal_stream;
    VIA_TRY(ops->map(compute, &registration, 1, stream));

    via_status status = ops->refresh(compute, registration, info, levels);
    compute->ops->image->destroy(compute, info, levels, false);
    return VIA_FIRST_FAILURE(status, ops->unmap(compute, &registration, 1, stream));
}

static bool is_refusal(via_status status)
{
    return status == VIA_ERROR_DRIVER || status == VIA_ERROR_UNSUPPORTED ||
           status == VIA_ERROR_UNSUPPORTED_FORMAT;
}

static via_status try_texture(const via_gl_side *side, const via_resource_info *info,
                              via_gl_object *object)
{
    via_compute_side *compute = side->bridge->compute;
    via_registration *registration = NULL;
    VIA_TRY(via_gl_object_create(side->gl, info, (via_gl_memory){0}, object));
    VIA_TRY(compute->ops->registration->add(compute, object->name, object->target, &registration));

    via_status status = VIA_OK;
    if (!via_format_is(info->format, VIA_LAYOUT_PLAIN))
        status = try_mapping(side, registration, info, &(via_mapping){0});
    compute->ops->registration->drop(compute, registration);
    return status;
}

/* CUDA registers more formats than it documents, so a small texture is tried. */
static via_status image_check(via_graphics_side *base, const via_resource_info *info)
{
    via_gl_side *side = (via_gl_side *)base;
    VIA_TRY(via_gl_check_image(side->gl, info));
    if (via_format_has_stencil(info->format))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "CUDA has no array with stencil, so only the staged transport shares it");

    via_resource_info sample = {.shape = VIA_SHAPE_2D,
                                .format = info->format,
                                .width = VIA_BLOCK_SIDE,
                                .height = VIA_BLOCK_SIDE,
                                .depth = 1,
                                .levels = 1};
    via_gl_object object = {0};
    via_gl_errors errors = via_gl_take_errors(side->gl);
    via_status status = try_texture(side, &sample, &object);
    via_gl_object_delete(side->gl, object);
    via_gl_return_errors(side->gl, errors);

    if (is_refusal(status))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "CUDA cannot register it (%s), but the staged transport shares it",
                        via_error_message());
    return status;
}

/* With NVIDIA's driver 580, CUDA counts levels from the base level, takes a view's layers from the
 * start of its storage, and refuses the first level of a view that starts at a later one. Changing
 * the base level round the registration is no cure, since a registered texture cannot be changed.
 */
static via_status check_texture(const via_gl_table *gl, via_gl_resource *resource)
{
    GLuint name = resource->object.name;
    via_gl_texture_range range = via_gl_texture_get_range(gl, name);
    if (range.base_level != 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "CUDA cannot register texture %u with the base level %u; set "
                        "GL_TEXTURE_BASE_LEVEL to 0, or use VIA_TRANSPORT_STAGED",
                        name, range.base_level);
    if (range.first_level != 0 || range.first_layer != 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "CUDA cannot register texture %u, a view that starts at level %u and layer "
                        "%u; register the texture that it views, or use VIA_TRANSPORT_STAGED",
                        name, range.first_level, range.first_layer);

    resource->frozen = range.levels == 0;
    return VIA_OK;
}

/* For an object that kernels see in a format other than its own, which image_check has not tried.
 */
static via_status register_alias(const via_gl_side *side, via_resource_state *state)
{
    via_compute_side *compute = side->bridge->compute;
    via_gl_resource *resource = state->storage;
    const via_gl_object *object = &resource->object;
    via_status status = compute->ops->registration->add(compute, object->name, object->target,
                                                        &state->registration);
    if (status == VIA_OK)
        status = try_mapping(side, state->registration, &state->info, state->levels);

    if (is_refusal(status))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "CUDA cannot register the internal format %#x (%s); use %#x, which is %s, "
                        "or the staged transport",
                        object->format.internal, via_error_message(),
                        via_gl_format_of(state->info.format).internal,
                        via_format_get_info(state->info.format)->name);
    return status;
}

static via_status build_resource(via_gl_side *side, via_resource_state *state,
                                 const via_foreign_memory *foreign)
{
    (void)foreign;
    via_compute_side *compute = side->bridge->compute;
    via_gl_resource *resource = state->storage;
    via_gl_object *object = &resource->object;
    if (!state->borrowed)
        VIA_TRY(via_gl_object_create(side->gl, &state->info, (via_gl_memory){0}, object));
    else if (object->target != 0 && object->target != GL_RENDERBUFFER)
        VIA_TRY(check_texture(side->gl, resource));

    if (object->target != 0 &&
        object->format.internal != via_gl_format_of(state->info.format).internal)
        return register_alias(side, state);
    return compute->ops->registration->add(compute, object->name, object->target,
                                           &state->registration);
}

static via_status resource_create(via_graphics_side *side, via_resource_state *resource,
                                  const via_origin *origin)
{
    return via_gl_resource_create(side, resource, origin, sizeof(via_gl_resource), build_resource);
}

static void resource_destroy(via_graphics_side *base, via_resource_state *state)
{
    const via_gl_side *side = (via_gl_side *)base;
    via_registered_drop(side->bridge->compute, state);
    via_gl_resource_release(side, state);
    via_free(state->storage);
}

static via_status map(via_graphics_side *base, const via_batch *batch, via_stream stream)
{
    const via_gl_side *side = (via_gl_side *)base;
    VIA_TRY(via_gl_side_check_thread(base));
    VIA_TRY(via_gl_verify_batch(side, batch));
    via_gl_follow_batch(side, batch);
    return via_registered_map(side->bridge->compute, batch, stream);
}

static via_status unmap(via_graphics_side *base, const via_batch *batch, via_stream stream)
{
    const via_gl_side *side = (via_gl_side *)base;
    VIA_TRY(via_gl_side_check_thread(base));
    VIA_TRY(via_registered_unmap(side->bridge->compute, batch, stream));
    return via_gl_fence_batch(side, batch);
}

via_status via_gl_registered_create(via_bridge *bridge, const via_gl_context *context)
{
    static const via_gl_ops ops = {
        .graphics.destroy = via_gl_side_destroy,
        .graphics.check_thread = via_gl_side_check_thread,
        .graphics.restore_thread = via_gl_side_restore_thread,
        .graphics.image_check = image_check,
        .graphics.resource_create = resource_create,
        .graphics.resource_destroy = resource_destroy,
        .graphics.map = map,
        .graphics.unmap = unmap,
        .graphics.finish = via_gl_side_finish_group,
        .graphics.abandon = via_gl_side_abandon,
    };
    bridge->ledger.strategy = VIA_SYNC_IMPLICIT;
    return via_gl_side_create(bridge, context, &ops, sizeof(via_gl_side));
}
