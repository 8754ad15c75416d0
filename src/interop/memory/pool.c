#include "interop/memory/pool.h"

#include "base/common.h"
#include "interop/memory/hash_table.h"
#include "interop/memory/host.h"

#define LEAST_ALIGNMENT 256
#define CLASSES_PER_OCTAVE 4 /* so a slot is at most a quarter larger than what it holds */
#define LIMIT_OVER_LARGEST 4

static void list_init(via_list *list)
{
    list->previous = list->next = list;
}

static void list_insert_before(via_list *place, via_list *link)
{
    *link = (via_list){place->previous, place};
    link->previous->next = link;
    place->previous = link;
}

static void list_remove(via_list *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

static uint64_t round_up(uint64_t size, uint64_t step)
{
    return (size + step - 1) / step * step;
}

/* Rounds the size up to that of its class. The steps are powers of two, so it stays aligned. */
static uint32_t find_size_class(uint64_t *size)
{
    uint32_t octave = 0;
    while (*size >> octave >= (uint64_t)2 * CLASSES_PER_OCTAVE)
        octave++;
    *size = round_up(*size, (uint64_t)1 << octave);
    return octave * CLASSES_PER_OCTAVE + (uint32_t)(*size >> octave) - CLASSES_PER_OCTAVE;
}

void via_pool_init(via_pool *pool)
{
    *pool = (via_pool){.usage.struct_size = sizeof pool->usage};
    list_init(&pool->idle);
    for (uint32_t size_class = 0; size_class < VIA_POOL_SIZE_CLASSES; size_class++)
        list_init(&pool->available[size_class]);
}

void via_pool_set_limit(via_pool *pool, uint64_t limit)
{
    via_mutex_lock(&pool->lock);
    pool->usage.limit = limit;
    via_mutex_unlock(&pool->lock);
}

via_pool_usage via_pool_get_usage(via_pool *pool)
{
    via_mutex_lock(&pool->lock);
    via_pool_usage usage = pool->usage;
    via_mutex_unlock(&pool->lock);
    return usage;
}

bool via_pool_accepts(via_pool *pool, uint64_t size)
{
    return size <= via_pool_get_usage(pool).limit / LIMIT_OVER_LARGEST;
}

static void add_idle(via_pool *pool, via_pool_item *item)
{
    list_insert_before(&pool->idle, &item->idle);
    pool->usage.idle_bytes += item->size;
}

static void remove_idle(via_pool *pool, via_pool_item *item)
{
    list_remove(&item->idle);
    pool->usage.idle_bytes -= item->size;
}

static via_pool_slot take_slot(via_pool *pool, via_pool_block *block)
{
    if (block->free_count == block->slot_count) {
        remove_idle(pool, &block->item);
        pool->usage.active_bytes += block->item.size;
    }
    if (--block->free_count == 0)
        list_remove(&block->available);
    return (via_pool_slot){block, block->free_slots[block->free_count] * block->slot_size};
}

static via_pool_block *find_block(via_pool *pool, uint64_t kind, uint32_t first_class,
                                  uint32_t last_class)
{
    for (uint32_t size_class = first_class; size_class <= last_class; size_class++) {
        via_list *list = &pool->available[size_class];
        for (via_list *link = list->next; link != list; link = link->next) {
            via_pool_block *block = VIA_CONTAINER_OF(link, via_pool_block, available);
            if (block->kind == kind)
                return block;
        }
    }
    return NULL;
}

static via_status create_block(const via_pool_request *request, uint64_t slot_size, bool shared,
                               via_pool_block **created)
{
    uint64_t size = shared ? VIA_POOL_BLOCK_SIZE : slot_size;
    uint32_t count = (uint32_t)(size / slot_size);
    uint16_t *free_slots = VIA_ALLOCATE(1, count * sizeof *free_slots);
    if (!free_slots)
        return VIA_NO_MEMORY("a memory block");
    for (uint32_t i = 0; i < count; i++)
        free_slots[i] = (uint16_t)(count - 1 - i);

    via_status status = request->create(request->context, size, created);
    if (status != VIA_OK) {
        via_free(free_slots);
        return status;
    }

    via_pool_block *block = *created;
    block->item.size = size;
    block->item.is_block = true;
    block->kind = request->kind;
    block->slot_size = slot_size;
    block->slot_count = block->free_count = count;
    block->free_slots = free_slots;
    return VIA_OK;
}

via_status via_pool_take(via_pool *pool, const via_pool_request *request, via_pool_slot *slot)
{
    uint64_t slot_size = round_up(request->size, VIA_MAX(request->alignment, LEAST_ALIGNMENT));
    uint32_t size_class = find_size_class(&slot_size);
    bool shared = !request->alone && slot_size <= VIA_POOL_SMALL_SIZE;

    /* What has a block to itself also takes one of up to twice its size, as when it shrinks. */
    via_mutex_lock(&pool->lock);
    via_pool_block *block =
        find_block(pool, request->kind, size_class, size_class + (shared ? 0 : CLASSES_PER_OCTAVE));
    if (block)
        *slot = take_slot(pool, block);
    via_mutex_unlock(&pool->lock);
    if (block)
        return VIA_OK;

    VIA_TRY(create_block(request, slot_size, shared, &block));
    via_mutex_lock(&pool->lock);
    add_idle(pool, &block->item);
    list_insert_before(pool->available[size_class].next, &block->available);
    *slot = take_slot(pool, block);
    via_mutex_unlock(&pool->lock);
    return VIA_OK;
}

/* Blocks that are in use come first in their list, so that empty ones stay empty. */
void via_pool_give(via_pool *pool, via_pool_slot slot)
{
    via_pool_block *block = slot.block;
    if (!block)
        return;
    via_list *available = &pool->available[find_size_class(&(uint64_t){block->slot_size})];

    via_mutex_lock(&pool->lock);
    block->free_slots[block->free_count++] = (uint16_t)(slot.offset / block->slot_size);
    bool empty = block->free_count == block->slot_count;
    list_remove(&block->available);
    list_insert_before(empty ? available : available->next, &block->available);
    if (empty) {
        pool->usage.active_bytes -= block->item.size;
        add_idle(pool, &block->item);
    }
    via_mutex_unlock(&pool->lock);
}

void via_pool_postpone(via_pool *pool, via_pool_item *item)
{
    item->size = VIA_MAX(item->size, VIA_POOL_LEAST_POSTPONED);
    item->is_block = false;
    via_mutex_lock(&pool->lock);
    add_idle(pool, item);
    via_mutex_unlock(&pool->lock);
}

static via_pool_item *take_oldest(via_pool *pool, uint64_t keep)
{
    via_pool_item *item = NULL;
    via_mutex_lock(&pool->lock);
    if (pool->usage.idle_bytes > keep) {
        item = VIA_CONTAINER_OF(pool->idle.next, via_pool_item, idle);
        remove_idle(pool, item);
        if (item->is_block)
            list_remove(&((via_pool_block *)item)->available);
    }
    via_mutex_unlock(&pool->lock);
    return item;
}

bool via_pool_trim(via_pool *pool, uint64_t keep)
{
    bool trimmed = false;
    for (via_pool_item *item; (item = take_oldest(pool, keep)); trimmed = true) {
        if (item->is_block)
            via_free(((via_pool_block *)item)->free_slots);
        item->destroy(item);
    }
    return trimmed;
}
