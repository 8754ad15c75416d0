/* A list of the streams that a bridge has made for its caller. */
#ifndef VIA_INTEROP_BRIDGE_OWNED_H
#define VIA_INTEROP_BRIDGE_OWNED_H

#include <viaduct/base.h>

typedef struct via_owned {
    void *object;
    struct via_owned *next;
} via_owned;

via_status via_owned_add(via_owned **list, void *object);
bool via_owned_has(const via_owned *list, const void *object);

/* False if another thread has removed it already. */
bool via_owned_remove(via_owned **list, const void *object);

#endif
