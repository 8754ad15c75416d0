#include "interop/memory/private.h"
#include "interop/memory/host.h"

#define PRIVATE_KIND 0 /* a graphics side's kinds are never 0 */

typedef struct private_block {
    via_pool_block base;
    void *pointer;
} private_block;

static void destroy_block(via_pool_item *item)
{
    via_compute_side *compute = item->owner;
    compute->ops->block_destroy(compute, ((private_block *)item)->pointer, item->size);
    via_free(item);
}

static via_status create_block(void *context, uint64_t size, via_pool_block **created)
{
    via_compute_side *compute = context;
    private_block *block = VIA_ALLOCATE(1, sizeof *block);
    if (!block)
        return VIA_NO_MEMORY("a memory block");
    block->base.item = (via_pool_item){.destroy = destroy_block, .owner = compute};

    via_status status = compute->ops->block_create(compute, size, &block->pointer);
    if (status == VIA_OK)
        *created = &block->base;
    else
        via_free(block);
    return status;
}

/* Freeing a block does not wait, so only what would waste most of one goes through the pool. */
via_status via_private_memory_create(via_bridge *bridge, size_t size, via_private_memory *memory)
{
    via_compute_side *compute = bridge->compute;
    *memory = (via_private_memory){0};
    if (!compute->ops->block_create || via_pool_get_usage(&bridge->pool).limit == 0)
        return compute->ops->memory_create(compute, size, &memory->pointer);

    if (size > VIA_POOL_SMALL_SIZE) {
        memory->block_size = size;
        return compute->ops->block_create(compute, size, &memory->pointer);
    }

    via_pool_request request = {
        .kind = PRIVATE_KIND, .size = size, .create = create_block, .context = compute};
    VIA_TRY(via_pool_take(&bridge->pool, &request, &memory->slot));
    memory->pointer = (char *)((private_block *)memory->slot.block)->pointer + memory->slot.offset;
    return VIA_OK;
}

void via_private_memory_destroy(via_bridge *bridge, const via_private_memory *memory)
{
    via_compute_side *compute = bridge->compute;
    if (!memory->pointer)
        return;

    if (memory->slot.block)
        via_pool_give(&bridge->pool, memory->slot);
    else if (memory->block_size != 0)
        compute->ops->block_destroy(compute, memory->pointer, memory->block_size);
    else
        compute->ops->memory_destroy(compute, memory->pointer);
}
