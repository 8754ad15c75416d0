/* The external transport: a hidden Vulkan device exports memory, and OpenGL and the compute side
 * import it. They share semaphores too, unless the compute side cannot import any. Then the host
 * waits instead. */
#include "gl/side.h"
#include "gl/transports/transports.h"
#include "interop/memory/host.h"
#include "vk/exporter/exporter.h"

typedef struct external_side {
    via_gl_side base;
    via_exporter exporter;
    GLuint imported[VIA_TIMELINES];
} external_side;

typedef struct external_resource {
    via_gl_resource base;
    via_vk_storage storage;
    GLuint memory; /* unless it lies in a block of the pool */
} external_resource;

static via_status image_check(via_graphics_side *base, const via_resource_info *info)
{
    const external_side *side = (external_side *)base;
    VIA_TRY(via_gl_check_image(side->base.gl, info));
    return via_exporter_check_image(&side->exporter, info);
}

static const GLenum handle_types[] = {
    [VIA_OS_HANDLE_FD] = GL_HANDLE_TYPE_OPAQUE_FD_EXT,
    [VIA_OS_HANDLE_NT] = GL_HANDLE_TYPE_OPAQUE_WIN32_EXT,
    [VIA_OS_HANDLE_KMT] = GL_HANDLE_TYPE_OPAQUE_WIN32_KMT_EXT,
};

/* Checks the import that was just made, and gives up the handle either way. */
static via_status finish_import(const via_gl_table *gl, via_os_handle *handle, const char *call)
{
    via_status status = via_gl_check(gl, call);
    if (status == VIA_OK)
        via_os_handle_imported(handle);
    else
        via_os_handle_close(handle);
    return status;
}

static via_status import_memory(via_graphics_side *base, const via_vk_storage *storage,
                                GLuint *name)
{
    const external_side *side = (external_side *)base;
    const via_gl_table *gl = side->base.gl;
    via_foreign_memory exported = {.handle = VIA_NO_OS_HANDLE};
    VIA_TRY(via_exporter_export_memory(&side->exporter, storage, &exported));

    gl->CreateMemoryObjectsEXT(1, name);
    gl->MemoryObjectParameterivEXT(*name, GL_DEDICATED_MEMORY_OBJECT_EXT,
                                   &(GLint){!storage->suballocated});
    via_os_handle *handle = &exported.handle;
    if (handle->type == VIA_OS_HANDLE_FD)
        gl->ImportMemoryFdEXT(*name, exported.size, handle_types[handle->type], handle->fd);
    else
        gl->ImportMemoryWin32HandleEXT(*name, exported.size, handle_types[handle->type],
                                       handle->win32);
    return finish_import(gl, handle, "importing memory");
}

static void release_memory(via_graphics_side *base, GLuint name)
{
    const via_gl_side *side = (via_gl_side *)base;
    if (name != 0 && side->context.handle)
        side->gl->DeleteMemoryObjectsEXT(1, &name);
}

static const via_block_importer importer = {import_memory, release_memory};

static via_status build_resource(via_gl_side *base, via_resource_state *state,
                                 const via_foreign_memory *foreign)
{
    const external_side *side = (external_side *)base;
    external_resource *resource = state->storage;
    via_vk_storage *storage = &resource->storage;
    if (foreign && foreign->offset != 0 && side->exporter.device.software)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "llvmpipe ignores an offset into imported memory, so it must be 0");
    VIA_TRY(via_exporter_allocate(&side->exporter, state, foreign, storage));

    const via_exporter_block *block = via_exporter_block_of(storage);
    if (!block)
        VIA_TRY(import_memory(&base->base, storage, &resource->memory));
    via_gl_memory memory = {block ? block->imported_name : resource->memory,
                            foreign ? foreign->offset : storage->slot.offset,
                            storage->host != NULL};
    return via_gl_object_create(base->gl, &state->info, memory, &resource->base.object);
}

static via_status resource_create(via_graphics_side *side, via_resource_state *resource,
                                  const via_origin *origin)
{
    return via_gl_resource_create(side, resource, origin, sizeof(external_resource),
                                  build_resource);
}

static void resource_destroy(via_graphics_side *base, via_resource_state *state)
{
    const external_side *side = (external_side *)base;
    external_resource *resource = state->storage;
    via_gl_resource_release(&side->base, state);
    release_memory(base, resource->memory);
    via_exporter_free(&side->exporter, state, &resource->storage);
    via_free(resource);
}

static via_status export_memory(via_graphics_side *side, const via_resource_state *resource,
                                via_foreign_memory *memory)
{
    const via_vk_storage *storage = &((const external_resource *)resource->storage)->storage;
    return via_exporter_export_memory(&((external_side *)side)->exporter, storage, memory);
}

/* The objects that glWaitSemaphoreEXT and glSignalSemaphoreEXT must be told of. */
typedef struct object_list {
    GLuint buffer_count;
    GLuint texture_count;
    GLuint buffers[VIA_MAX_BATCH];
    GLuint textures[VIA_MAX_BATCH];
    GLenum layouts[VIA_MAX_BATCH];
} object_list;

static void list_objects(const via_batch *batch, object_list *list)
{
    list->buffer_count = list->texture_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        via_gl_object object =
            ((const via_gl_resource *)via_batch_resource(batch, i)->storage)->object;
        if (object.target == 0) {
            list->buffers[list->buffer_count++] = object.name;
        } else {
            list->layouts[list->texture_count] = GL_LAYOUT_GENERAL_EXT;
            list->textures[list->texture_count++] = object.name;
        }
    }
}

/* Waits for or signals a semaphore on behalf of the batch. */
static void operate(const external_side *side, PFNGLWAITSEMAPHOREEXTPROC operation,
                    via_sync_point sync_point, const via_batch *batch)
{
    object_list list;
    list_objects(batch, &list);
    GLuint semaphore = side->imported[sync_point.timeline];
    if (!via_ledger_is_binary(&side->base.bridge->ledger))
        side->base.gl->SemaphoreParameterui64vEXT(semaphore, GL_TIMELINE_SEMAPHORE_VALUE_NV,
                                                  &sync_point.value);
    operation(semaphore, list.buffer_count, list.buffers, list.texture_count, list.textures,
              list.layouts);
}

/* A timeline may be created on a thread with no context, so it is imported when a use needs it. */
static via_status import_semaphore(external_side *side, uint32_t timeline)
{
    if (side->imported[timeline])
        return VIA_OK;

    const via_gl_table *gl = side->base.gl;
    bool binary = via_ledger_is_binary(&side->base.bridge->ledger);
    via_os_handle handle = VIA_NO_OS_HANDLE;
    VIA_TRY(via_exporter_export_semaphore(&side->exporter, timeline, &handle));

    GLuint name = 0;
    via_gl_errors errors = via_gl_take_errors(gl);
    (binary ? gl->GenSemaphoresEXT : gl->CreateSemaphoresNV)(1, &name);
    if (!binary)
        gl->SemaphoreParameterivNV(name, GL_SEMAPHORE_TYPE_NV,
                                   &(GLint){GL_SEMAPHORE_TYPE_TIMELINE_NV});
    if (handle.type == VIA_OS_HANDLE_FD)
        gl->ImportSemaphoreFdEXT(name, handle_types[handle.type], handle.fd);
    else
        gl->ImportSemaphoreWin32HandleEXT(name, handle_types[handle.type], handle.win32);
    via_status status = finish_import(gl, &handle, "importing a semaphore");
    if (status == VIA_OK)
        side->imported[timeline] = name;
    else
        gl->DeleteSemaphoresEXT(1, &name);
    via_gl_return_errors(gl, errors);
    return status;
}

static via_status begin_shared(via_gl_side *base, const via_use *use)
{
    external_side *side = (external_side *)base;
    const via_sync_list *waits = &use->plan.waits;
    VIA_TRY(import_semaphore(side, use->plan.end.timeline));
    for (uint32_t i = 0; i < waits->count; i++)
        VIA_TRY(import_semaphore(side, waits->items[i].timeline));

    for (uint32_t i = 0; i < waits->count; i++)
        operate(side, base->gl->WaitSemaphoreEXT, waits->items[i], &use->batch);
    return VIA_OK;
}

static via_status end_shared(via_gl_side *base, const via_use *use)
{
    operate((external_side *)base, base->gl->SignalSemaphoreEXT, use->plan.end, &use->batch);
    base->gl->Flush();
    return VIA_OK;
}

static via_status end_on_host(via_gl_side *side, const via_use *use)
{
    (void)use;
    if (side->gl->VERSION_4_4)
        side->gl->MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    return via_gl_side_finish(&side->base);
}

static via_status abandon(via_graphics_side *side, const via_ledger *ledger)
{
    via_vk_semaphores_abandon(&((external_side *)side)->exporter.semaphores, ledger);
    return via_gl_side_abandon(side, ledger);
}

static void destroy(via_graphics_side *base)
{
    external_side *side = (external_side *)base;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES && side->base.context.handle; timeline++) {
        if (side->imported[timeline])
            side->base.gl->DeleteSemaphoresEXT(1, &side->imported[timeline]);
    }
    via_exporter_close(&side->exporter);
    via_gl_side_destroy(base);
}

#define COMMON_OPS                                                                                 \
    .graphics.destroy = destroy, .graphics.check_thread = via_gl_side_check_thread,                \
    .graphics.restore_thread = via_gl_side_restore_thread, .graphics.image_check = image_check,    \
    .graphics.resource_create = resource_create, .graphics.resource_destroy = resource_destroy,    \
    .graphics.export_memory = export_memory

static const via_gl_ops shared_ops = {
    COMMON_OPS,
    .graphics.abandon = abandon,
    .begin = begin_shared,
    .end = end_shared,
};

static const via_gl_ops host_ops = {
    COMMON_OPS,
    .graphics.abandon = via_gl_side_abandon,
    .begin = via_gl_await_plan,
    .end = end_on_host,
};

via_status via_gl_external_create(via_bridge *bridge, const via_gl_context *context,
                                  via_vk_instance *instance,
                                  const via_vk_device_capabilities *device)
{
    via_semaphores kind = bridge->info.semaphores;
    bool shared = kind != VIA_SEMAPHORES_DEFAULT;
    VIA_TRY(via_gl_side_create(bridge, context, shared ? &shared_ops : &host_ops,
                               sizeof(external_side)));
    external_side *side = (external_side *)bridge->graphics;
    bridge->graphics->exports = via_os_handle_holds(device->memory_handle);
    bridge->ledger.strategy = !shared                         ? VIA_SYNC_IMPLICIT
                              : kind == VIA_SEMAPHORES_BINARY ? VIA_SYNC_BINARY
                                                              : VIA_SYNC_TIMELINE;

    uint32_t memory = VIA_VK_EXPORTED | VIA_VK_FOR_OPENGL;
    if (via_bridge_has(bridge, VIA_CAPABILITY_HOST_MEMORY))
        memory |= VIA_VK_HOST_MAPPED;
    side->exporter.importer = &importer;
    VIA_TRY(
        via_exporter_open(&side->exporter, bridge, memory, instance, &(via_vk_desc){0}, device));
    if (!shared)
        return VIA_OK;
    VIA_TRY(via_exporter_create_semaphores(&side->exporter));

    /* A driver that cannot import a semaphore should fail here, and not in the first frame. */
    via_semaphore_set *set = bridge->graphics->semaphores;
    VIA_TRY(set->ops->create(set, VIA_TIMELINE_QUEUE));
    return import_semaphore(side, VIA_TIMELINE_QUEUE);
}
