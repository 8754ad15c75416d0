/* What a bridge and its resources keep for deferred.h. */
#ifndef VIA_INTEROP_RESOURCES_DEFERRAL_H
#define VIA_INTEROP_RESOURCES_DEFERRAL_H

#include "interop/memory/hash_table.h"
#include "interop/rules/ledger.h"

/* A destroyed resource's place in a heap. */
typedef struct via_deferral {
    via_hash_link by_handle;
    via_sync_point awaited;
    struct via_deferral *left;
    struct via_deferral *right;
    struct via_deferral *next; /* of a root, the next heap; once it is taken, the next taken */
} via_deferral;

typedef struct via_deferred {
    via_deferral *heaps;
    via_hash_table by_handle;
} via_deferred;

#endif
