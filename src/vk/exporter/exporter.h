/* A Vulkan device as the allocator of the memory and semaphores that two sides share. The Vulkan
 * side draws with the same device. OpenGL's external transport keeps it hidden, and imports what it
 * exports. */
#ifndef VIA_VK_EXPORTER_EXPORTER_H
#define VIA_VK_EXPORTER_EXPORTER_H

#include "interop/bridge/resource_state.h"
#include "vk/exporter/semaphores.h"
#include "vk/exporter/storage.h"

/* How a graphics API other than Vulkan imports a block, once for all that lies in it. */
typedef struct via_block_importer {
    /* Unless `name` is still 0, it is released after a failure too. */
    via_status (*import)(via_graphics_side *side, const via_vk_storage *storage, uint32_t *name);
    void (*release)(via_graphics_side *side, uint32_t name);
} via_block_importer;

/* Memory of the pool's, which both sides have imported. */
typedef struct via_exporter_block {
    via_pool_block base;
    via_vk_storage storage;
    void *pointer; /* the compute side's, of imported memory for buffers */
    uint32_t imported_name;
} via_exporter_block;

/* NULL if the storage has memory of its own. */
static inline const via_exporter_block *via_exporter_block_of(const via_vk_storage *storage)
{
    return (const via_exporter_block *)storage->slot.block;
}

typedef struct via_exporter {
    via_bridge *bridge;
    uint32_t memory; /* via_vk_memory_flag bits; with none, the compute side cannot reach it */
    const via_block_importer *importer; /* or NULL */
    via_vk_device device;
    via_vk_semaphores semaphores;
} via_exporter;

/* Opens the device and gives the bridge's graphics side its UUIDs. It takes the instance over.
 * The exporter must not move afterwards. Close it after a failure too. */
via_status via_exporter_open(via_exporter *exporter, via_bridge *bridge, uint32_t memory,
                             via_vk_instance *instance, const via_vk_desc *desc,
                             const via_vk_device_capabilities *device);
void via_exporter_close(via_exporter *exporter);

/* Makes the kind in the bridge's info, and gives them to its graphics side. */
via_status via_exporter_create_semaphores(via_exporter *exporter);
via_status via_exporter_export_semaphore(const via_exporter *exporter, uint32_t index,
                                         via_os_handle *handle);

via_status via_exporter_check_image(const via_exporter *exporter, const via_resource_info *info);

/* Allocates a resource's storage, or imports it from `foreign`, and fills in its levels if the
 * compute side can reach it. Free it after a failure too. Neither needs the bridge's lock. */
via_status via_exporter_allocate(const via_exporter *exporter, const via_resource_state *resource,
                                 const via_foreign_memory *foreign, via_vk_storage *storage);
void via_exporter_free(const via_exporter *exporter, const via_resource_state *resource,
                       via_vk_storage *storage);

/* Fills in the size, and a new handle that the caller owns. */
via_status via_exporter_export_memory(const via_exporter *exporter, const via_vk_storage *storage,
                                      via_foreign_memory *memory);

#endif
