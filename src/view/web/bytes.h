/* A buffer that grows. A zeroed one is empty. */
#ifndef VIA_VIEW_WEB_BYTES_H
#define VIA_VIEW_WEB_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct via_bytes {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed; /* memory ran out since it was last cleared, so its contents are incomplete */
} via_bytes;

/* Adds `size` bytes to fill in, and returns them. NULL if it has failed. */
uint8_t *via_bytes_extend(via_bytes *bytes, size_t size);
void via_bytes_append(via_bytes *bytes, const void *data, size_t size);

/* Empties it, and keeps its memory. */
void via_bytes_clear(via_bytes *bytes);
void via_bytes_free(via_bytes *bytes);

bool via_bytes_equal(const via_bytes *a, const via_bytes *b);
void via_bytes_swap(via_bytes *a, via_bytes *b);

#endif
