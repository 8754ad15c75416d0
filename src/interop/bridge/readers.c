#include "interop/bridge/readers.h"

#include "base/common.h"
#include "interop/memory/host.h"

#include <string.h>

#define FIRST_CAPACITY 8

via_status via_readers_reserve(via_readers *readers)
{
    if (readers->count < readers->capacity)
        return VIA_OK;

    uint32_t capacity = VIA_MAX(2 * readers->capacity, FIRST_CAPACITY);
    via_shared_read *items = VIA_ALLOCATE(capacity, sizeof *items);
    if (!items)
        return VIA_NO_MEMORY("a list of readers");
    if (readers->items)
        memcpy(items, readers->items, readers->count * sizeof *items);
    via_free(readers->items);
    readers->items = items;
    readers->capacity = capacity;
    return VIA_OK;
}

void via_readers_destroy(via_readers *readers)
{
    via_free(readers->items);
    *readers = (via_readers){0};
}
