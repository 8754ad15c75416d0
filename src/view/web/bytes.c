#include "view/web/bytes.h"

#include "base/common.h"

#include <stdlib.h>

uint8_t *via_bytes_extend(via_bytes *bytes, size_t size)
{
    if (!bytes->failed && (!bytes->data || size > bytes->capacity - bytes->size)) {
        size_t capacity = VIA_MAX(bytes->size + size, bytes->capacity + bytes->capacity / 2 + 1);
        uint8_t *grown = realloc(bytes->data, capacity);
        bytes->failed = !grown;
        if (grown) {
            bytes->data = grown;
            bytes->capacity = capacity;
        }
    }
    if (bytes->failed)
        return NULL;
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void via_bytes_append(via_bytes *bytes, const void *data, size_t size)
{
    uint8_t *end = via_bytes_extend(bytes, size);
    if (end && size != 0)
        memcpy(end, data, size);
}

void via_bytes_clear(via_bytes *bytes)
{
    bytes->size = 0;
    bytes->failed = false;
}

void via_bytes_free(via_bytes *bytes)
{
    free(bytes->data);
    *bytes = (via_bytes){0};
}

bool via_bytes_equal(const via_bytes *a, const via_bytes *b)
{
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

void via_bytes_swap(via_bytes *a, via_bytes *b)
{
    via_bytes first = *a;
    *a = *b;
    *b = first;
}
