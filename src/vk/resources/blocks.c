#include "vk/resources/blocks.h"

#include <stdlib.h>

via_status via_vk_block_hold(via_vk_block **list, const via_vk_device *device,
                             via_compute_side *compute, const via_vk_object_desc *desc,
                             via_vk_block **held)
{
    via_vk_block *block = *list;
    while (block && (block->storage.memory != desc->memory || block->live_users == 0))
        block = block->next;

    if (!block) {
        block = calloc(1, sizeof *block);
        if (!block)
            return VIA_NO_MEMORY("a memory block");
        block->storage = (via_vk_storage){.memory = desc->memory,
                                          .memory_size = desc->memory_size,
                                          .suballocated = !desc->dedicated};
        block->next = *list;
        *list = block;
    }
    block->users++;
    *held = block;

    if (block->storage.memory_size != desc->memory_size)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "memory_size differs from the one given before for the same memory");
    if (!block->storage.imported)
        VIA_TRY(via_vk_storage_import(device, compute, &block->storage));
    if (desc->buffer && !block->pointer)
        VIA_TRY(compute->ops->import->buffer(compute, block->storage.imported, desc->memory_size,
                                             &block->pointer));
    return VIA_OK;
}

void via_vk_block_release(via_vk_block **list, via_compute_side *compute, via_vk_block *block)
{
    if (--block->users != 0)
        return;

    while (*list != block)
        list = &(*list)->next;
    *list = block->next;
    compute->ops->memory_destroy(compute, block->pointer);
    compute->ops->import->memory_destroy(compute, block->storage.imported);
    free(block);
}
