/* The engine's memory blocks, each imported once however many resources lie in it. */
#ifndef VIA_VK_RESOURCES_BLOCKS_H
#define VIA_VK_RESOURCES_BLOCKS_H

#include "vk/exporter/storage.h"

typedef struct via_vk_block {
    struct via_vk_block *next;
    via_vk_storage storage; /* borrows the memory */
    void *pointer;          /* of the whole block, once a buffer has needed it */
    uint32_t users;
    uint32_t live_users; /* not yet destroyed; at 0 the engine may free the memory and reuse its
                            handle */
} via_vk_block;

/* Finds or imports the block, and counts one more user. */
via_status via_vk_block_hold(via_vk_block **list, const via_vk_device *device,
                             via_compute_side *compute, const via_vk_object_desc *desc,
                             via_vk_block **block);
void via_vk_block_release(via_vk_block **list, via_compute_side *compute, via_vk_block *block);

#endif
