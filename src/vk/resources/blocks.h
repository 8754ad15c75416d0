/* The engine's memory blocks, each imported once however many resources lie in it. None of this
 * needs the bridge's lock. */
#ifndef VIA_VK_RESOURCES_BLOCKS_H
#define VIA_VK_RESOURCES_BLOCKS_H

#include "interop/memory/hash_table.h"
#include "vk/exporter/storage.h"

/* Those that have a live user, by their VkDeviceMemory. A zeroed one is empty. */
typedef struct via_vk_blocks {
    via_mutex lock; /* guards the table, and each block's counts */
    via_hash_table table;
} via_vk_blocks;

typedef struct via_vk_block {
    via_hash_link link;
    via_vk_blocks *blocks;
    uint32_t users;
    uint32_t live_users; /* not yet destroyed; at 0 the engine may free the memory and reuse its
                            handle */

    via_mutex importing;    /* holds back only those who need this block's import too */
    via_vk_storage storage; /* borrows the memory */
    void *pointer;          /* of the whole block, once a buffer has needed it */
} via_vk_block;

/* Finds or imports the block, and counts one more live user. If it sets `block`, retire and release
 * that, after a failure too. */
via_status via_vk_block_hold(via_vk_blocks *blocks, const via_vk_device *device,
                             via_compute_side *compute, const via_vk_object_desc *desc,
                             via_vk_block **block);
void via_vk_block_retire(via_vk_block *block);
void via_vk_block_release(via_bridge *bridge, via_vk_block *block);

#endif
