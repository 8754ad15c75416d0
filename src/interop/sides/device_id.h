/* How a GPU is recognised across APIs. */
#ifndef VIA_INTEROP_SIDES_DEVICE_ID_H
#define VIA_INTEROP_SIDES_DEVICE_ID_H

#include <viaduct/machine.h>

#include <string.h>

#define VIA_MAX_DEVICES 32
#define VIA_NO_DEVICE UINT32_MAX
#define VIA_LUID_SIZE 8

/* An API may give either or both. Only Windows has LUIDs, and Direct3D has nothing else. */
typedef struct via_device_id {
    bool has_uuid;
    bool has_luid;
    uint8_t uuid[VIA_UUID_SIZE];
    uint8_t luid[VIA_LUID_SIZE];
} via_device_id;

/* UUIDs decide where both are known, because linked GPUs share one LUID. */
static inline bool via_same_device(const via_device_id *a, const via_device_id *b)
{
    if (a->has_uuid && b->has_uuid)
        return memcmp(a->uuid, b->uuid, VIA_UUID_SIZE) == 0;
    return a->has_luid && b->has_luid && memcmp(a->luid, b->luid, VIA_LUID_SIZE) == 0;
}

#endif
