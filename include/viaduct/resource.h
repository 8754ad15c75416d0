/* Resources that both sides share, and their hand-over to the compute side. */
#ifndef VIADUCT_RESOURCE_H
#define VIADUCT_RESOURCE_H

#include <viaduct/compute.h>
#include <viaduct/format.h>

VIA_BEGIN_C

/* A checked handle. Zero is never valid. */
typedef struct via_resource {
    uint64_t id;
} via_resource;

#define VIA_MAX_BATCH 1024 /* resources in one hand-over */
#define VIA_MAX_OPEN_USES 256

/* With this many unfinished on one stream or queue, the next call that would add one waits. */
#define VIA_MAX_QUEUED_HAND_OVERS 256

/* What graphics may do with a resource. Copying from and to it is always allowed. */
typedef enum via_usage {
    VIA_USAGE_VERTEX = 1 << 0,
    VIA_USAGE_INDEX = 1 << 1,
    VIA_USAGE_UNIFORM = 1 << 2,
    VIA_USAGE_STORAGE = 1 << 3, /* of buffers and images */
    VIA_USAGE_INDIRECT = 1 << 4,
    VIA_USAGE_SAMPLED = 1 << 5,
    VIA_USAGE_TARGET = 1 << 6, /* a colour or depth attachment */
    VIA_USAGE_SHARED = 1 << 7, /* with another process; alone, it adds to the default */
    /* An image's views may have another format of its class, such as sRGB for UNORM. Alone, it adds
     * to the default. */
    VIA_USAGE_MUTABLE_FORMAT = 1 << 8,
} via_usage;

typedef struct via_buffer_desc {
    size_t struct_size;
    size_t size;        /* bytes; required */
    const char *label;  /* for messages; the first 63 bytes are copied */
    uint32_t usage;     /* via_usage bits; default: all that apply to buffers */
    uint32_t api_usage; /* more VkBufferUsageFlags, such as the one for device addresses */
} via_buffer_desc;

/* What an access does to the contents. */
typedef enum via_intent {
    VIA_READ_WRITE = 0,
    VIA_READ = 1,    /* writes nothing */
    VIA_WRITE = 2,   /* reads nothing; what it does not write survives */
    VIA_DISCARD = 3, /* reads nothing; what it does not write becomes undefined */
    /* As VIA_READ, but at the same time as other shared reads on the same side. A shared map is
     * unmapped on the stream that mapped it. */
    VIA_READ_SHARED = 4,
} via_intent;

typedef struct via_access {
    via_resource resource;
    via_intent intent;
} via_access;

/* Valid until the resource is unmapped. */
typedef struct via_mapping {
    /* A buffer, on either side, or an image on the CPU side. A device pointer on CUDA. */
    void *pointer;
    size_t size;
    size_t row_pitch;   /* bytes */
    size_t slice_pitch; /* bytes, from one slice or layer to the next */

    /* An image on CUDA. The texture reads the nearest texel, at coordinates in texels. Of an array
     * with several levels, it reads only layer 0 rightly. */
    void *array;           /* a cudaArray_t */
    void *mipmapped_array; /* a cudaMipmappedArray_t; on the registered transport it may be NULL */
    uint64_t surface;      /* a cudaSurfaceObject_t */
    uint64_t texture;      /* a cudaTextureObject_t */

    uint32_t width; /* of an image's level */
    uint32_t height;
    uint32_t depth; /* slices or layers */
    uint32_t layer;
    via_shape shape; /* how a kernel addresses it; see via_image_get_level */
    uint32_t reserved[11];
} via_mapping;

/* Owned by the bridge, and valid until the resource is destroyed. Later releases may add fields. */
typedef struct via_resource_info {
    const char *label;
    size_t size; /* bytes; for an image, of all its levels when packed */
    uint32_t usage;
    via_shape shape;
    via_format format; /* this and the extent are zero for a buffer */
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t levels;
    uint32_t api_usage;
} via_resource_info;

/* Creates an idle buffer that reads as zeros.
 * Errors: VIA_ERROR_OUT_OF_MEMORY, VIA_ERROR_LIMIT, VIA_ERROR_UNSUPPORTED. */
VIA_EXPORT via_status via_buffer_create(via_bridge *bridge, const via_buffer_desc *desc,
                                        via_resource *buffer);

/* Ends the handle at once. The memory returns to the bridge's pool when its last work has finished
 * (see via_bridge_collect and <viaduct/memory.h>). A zero handle is accepted.
 * Errors: VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_RING_SLOT. */
VIA_EXPORT via_status via_resource_destroy(via_bridge *bridge, via_resource resource);

/* Waits until the last access that has ended has also finished. Errors: VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_resource_wait(via_bridge *bridge, via_resource resource);

/* Says, without waiting, whether no access to the resource is open or still running; zeroing a new
 * one counts. The handle may be of a resource that has been destroyed: once that has finished, so
 * has all work on your views of it, and on an object that it adopted. */
VIA_EXPORT via_status via_resource_query(via_bridge *bridge, via_resource resource, bool *finished);

VIA_EXPORT via_status via_resource_get_info(via_bridge *bridge, via_resource resource,
                                            const via_resource_info **info);

/* Hands `count` idle resources to the compute side, all or none, for the cost of one. Work queued
 * on `stream` afterwards runs after every earlier access to them. Fills one mapping for each.
 * The stream must exist until they are unmapped. On the staged transport, this and a use's begin
 * wait for the last access if the host had no pinned memory for the resource.
 * Errors: VIA_ERROR_ALREADY_MAPPED, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_DUPLICATE_RESOURCE,
 * VIA_ERROR_RING_SLOT, VIA_ERROR_LIMIT, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_map(via_bridge *bridge, const via_access *accesses, uint32_t count,
                              via_stream stream, via_mapping *mappings);

/* Makes mapped resources idle, all or none. Later accesses run after the work queued so far on
 * `stream` and on the streams that mapped them.
 * After VIA_ERROR_OUT_OF_MEMORY they are still mapped, so call it again. That gives
 * VIA_ERROR_DEVICE_LOST if the first had already signalled graphics.
 * Errors: VIA_ERROR_NOT_MAPPED, VIA_ERROR_DUPLICATE_RESOURCE, VIA_ERROR_RING_SLOT,
 * VIA_ERROR_LIMIT. */
VIA_EXPORT via_status via_unmap(via_bridge *bridge, const via_resource *resources, uint32_t count,
                                via_stream stream);

VIA_END_C

#endif
