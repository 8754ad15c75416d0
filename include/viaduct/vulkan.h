/* The Vulkan side of a bridge. The conventions in <viaduct/viaduct.h> apply. */
#ifndef VIADUCT_VULKAN_H
#define VIADUCT_VULKAN_H

#include <viaduct/viaduct.h>

#include <vulkan/vulkan_core.h>

VIA_BEGIN_C

#define VIA_VK_MAX_QUEUES 16
#define VIA_VK_MAX_WAITS 16
#define VIA_VK_MAX_SUBMIT_ITEMS 256 /* in each list of a VkSubmitInfo2 */

typedef struct via_vk_queue {
    VkQueue queue;
    uint32_t family;
} via_vk_queue;

typedef void (*via_vk_lock_function)(void *user, VkQueue queue);

/* With `device` set, the bridge adopts the caller's device, which must outlive it, be Vulkan 1.2
 * or later and have the timelineSemaphore feature on; the extension lists then say what is
 * enabled. Without, the bridge creates a device and enables those extensions besides its own, and
 * synchronization2 where the device has it. */
typedef struct via_vk_desc {
    size_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; /* default: the system's loader */
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    const via_vk_queue *queues; /* every queue that will use a resource */
    const char *const *instance_extensions;
    const char *const *device_extensions;
    uint32_t queue_count;
    uint32_t instance_extension_count;
    uint32_t device_extension_count;
    via_vk_lock_function lock_queue; /* called round via_vk_submit's vkQueueSubmit; optional */
    via_vk_lock_function unlock_queue;
    void *lock_user;
    bool device_address; /* the adopted device has the bufferDeviceAddress feature on */
    uint8_t reserved[7];
    /* As the adopted device was created, with its pNext chain; optional. Vulkan cannot be asked
     * which features are on, so only with this is a missing one refused. It also stands in for
     * `device_extensions` and `device_address`. */
    const VkDeviceCreateInfo *device_create_info;
} via_vk_desc;

/* What a device needs for a bridge to adopt it. Its instance needs only Vulkan 1.2. */
typedef struct via_vk_needs {
    VkPhysicalDevice physical_device;
    const char *const *device_extensions; /* static storage */
    uint32_t device_extension_count;
    uint32_t graphics_family;
    uint32_t copy_family; /* a queue of this is optional, and is the copy lane */
    VkPhysicalDeviceVulkan12Features features;
    via_compute compute; /* what the bridge will choose */
    via_transport transport;
    uint64_t reserved[8];
} via_vk_needs;

/* One of the engine's buffers or images, bound to its memory. */
typedef struct via_vk_object_desc {
    size_t struct_size;
    VkBuffer buffer;
    const VkBufferCreateInfo *buffer_info; /* as it was created, with its pNext chain */
    VkImage image;
    const VkImageCreateInfo *image_info;
    VkImageLayout layout; /* that the whole image is in */
    VkDeviceMemory memory;
    VkDeviceSize memory_size; /* of the whole allocation */
    VkDeviceSize offset;
    bool dedicated; /* it was allocated with VkMemoryDedicatedAllocateInfo */
    void *mapped;   /* for the CPU side: the host's address of the memory's first byte */
    const char *label;
    /* Vulkan exports memory as an NT handle only once. So give that handle, which stays yours, if
     * you export the memory too, or will adopt from it again after destroying all its resources. */
    void *win32_handle;
} via_vk_object_desc;

typedef struct via_vk_semaphore_desc {
    size_t struct_size;
    VkSemaphore semaphore; /* with CUDA, exportable (see via_vk_info); nothing may be pending */
    VkSemaphoreType type;
    const char *label;
    void *win32_handle; /* as in via_vk_object_desc */
} via_vk_semaphore_desc;

/* Owned by the bridge and constant for its lifetime. Later releases may add fields. */
typedef struct via_vk_info {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    via_vk_queue graphics; /* the first queue that can draw; failing that, the first queue */
    via_vk_queue copy;     /* the copy lane: a transfer-only queue; failing that, `graphics` */
    /* Never NULL. Hold the lock for a submit or present that could race with via_vk_submit. */
    via_vk_lock_function lock_queue;
    via_vk_lock_function unlock_queue;
    void *lock_user;
    /* What objects for via_vk_adopt and via_vk_adopt_semaphore must be exportable as: an opaque fd,
     * an NT handle or a KMT one. 0 if the device exports none. */
    VkExternalMemoryHandleTypeFlags memory_handle_type;
    VkExternalSemaphoreHandleTypeFlags semaphore_handle_type;
} via_vk_info;

typedef enum via_vk_access_flag {
    VIA_VK_DISCARD = 1 << 0, /* as VIA_DISCARD: the old contents are not needed */
    /* For via_vk_begin: the caller records the use's barriers itself. One access may say so for
     * all. */
    VIA_VK_OWN_BARRIERS = 1 << 1,
    /* As VIA_READ_SHARED: other uses with this flag may be open too, and run on any queues at the
     * same time. An image stays in the general layout. On the staged transport, on the CPU side
     * and for an adopted object, the begin may have to submit, so do not hold the queue's lock. */
    VIA_VK_READ_SHARED = 1 << 2,
} via_vk_access_flag;

/* The bridge tracks an image's layout: the opening barriers bring the whole image to `layout`, and
 * the closing ones take it from `final_layout`. A 64-bit mask would be cut short here, and a write
 * could then pass for a read: use via_vk_access2 for those. */
typedef struct via_vk_access {
    via_resource resource;
    VkPipelineStageFlags stages; /* default: all commands */
    VkAccessFlags access;        /* default: reads and writes */
    VkImageLayout layout;        /* default: VK_IMAGE_LAYOUT_GENERAL */
    VkImageLayout final_layout;  /* in which the caller's commands leave it; default: `layout` */
    uint32_t flags;              /* via_vk_access_flag bits */
    uint32_t reserved;
} via_vk_access;

/* The arguments of one vkCmdPipelineBarrier. */
typedef struct via_vk_barriers {
    VkPipelineStageFlags source_stages;
    VkPipelineStageFlags destination_stages;
    uint32_t memory_count;
    uint32_t buffer_count;
    uint32_t image_count;
    const VkMemoryBarrier *memory;
    const VkBufferMemoryBarrier *buffers;
    const VkImageMemoryBarrier *images;
} via_vk_barriers;

/* What one submit must contain. The barrier arrays are valid until the commit or cancel. On the
 * staged transport a use has copies too, which only via_vk_record_opening and
 * via_vk_record_closing record. */
typedef struct via_vk_use {
    uint64_t id;
    uint32_t wait_count;
    VkSemaphore wait_semaphores[VIA_VK_MAX_WAITS];
    uint64_t wait_values[VIA_VK_MAX_WAITS];
    VkPipelineStageFlags wait_stages[VIA_VK_MAX_WAITS];
    VkSemaphore signal_semaphore;
    uint64_t signal_value;   /* the values are 0 for binary semaphores */
    via_vk_barriers opening; /* before the first command that touches the resources */
    via_vk_barriers closing; /* after the last */
    uint64_t reserved[16];
} via_vk_use;

typedef struct via_vk_semaphore {
    VkSemaphore semaphore;
    uint64_t value;              /* ignored for a binary semaphore */
    VkPipelineStageFlags stages; /* of a wait; default: all commands */
} via_vk_semaphore;

/* Each of the lists but `accesses` holds at most 16. */
typedef struct via_vk_submit_desc {
    size_t struct_size;
    VkQueue queue; /* default: via_vk_info.graphics */
    const via_vk_access *accesses;
    const VkCommandBuffer *command_buffers;
    const via_vk_semaphore *waits; /* the caller's own, such as a swapchain's */
    const via_vk_semaphore *signals;
    uint32_t access_count;
    uint32_t command_buffer_count;
    uint32_t wait_count;
    uint32_t signal_count;
    VkFence fence;
} via_vk_submit_desc;

/* Asks which of an instance's devices a bridge would take, and what to enable on it. `desc->vulkan`
 * has the instance, and may name the physical device. Errors: those of via_bridge_create. */
VIA_EXPORT via_status via_vk_query_needs(const via_bridge_desc *desc, via_vk_needs *needs);

/* Makes the engine's object an idle resource. It stays the engine's, and must live until the
 * resource is destroyed and its work has finished (see via_resource_wait). Kernels see its present
 * contents only if its first access is a use by graphics, on the queue that has it. A block of
 * memory is imported once, however many resources lie in it. Errors: VIA_ERROR_NOT_EXPORTABLE,
 * VIA_ERROR_OUT_OF_RANGE, VIA_ERROR_UNSUPPORTED_FORMAT, VIA_ERROR_UNSUPPORTED. */
VIA_EXPORT via_status via_vk_adopt(via_bridge *bridge, const via_vk_object_desc *desc,
                                   via_resource *resource);

/* The semaphore stays the engine's, and must outlive the handle. See <viaduct/adopt.h>.
 * Errors: VIA_ERROR_UNSUPPORTED. */
VIA_EXPORT via_status via_vk_adopt_semaphore(via_bridge *bridge, const via_vk_semaphore_desc *desc,
                                             via_semaphore *semaphore);

/* NULL unless `bridge` is a Vulkan bridge. */
VIA_EXPORT const via_vk_info *via_vk_get_info(const via_bridge *bridge);

/* The VkBuffer stays the bridge's, and is the same until the resource is destroyed. */
VIA_EXPORT via_status via_vk_get_buffer(via_bridge *bridge, via_resource resource,
                                        VkBuffer *buffer);

/* Likewise. `format` may be NULL. An image with layers may have more levels than were asked for,
 * so give a view its level count rather than VK_REMAINING_MIP_LEVELS. */
VIA_EXPORT via_status via_vk_get_image(via_bridge *bridge, via_resource resource, VkImage *image,
                                       VkFormat *format);

/* Hands `count` idle resources to graphics for one submit on `queue` (default:
 * via_vk_info.graphics), all or none. Record both sets of barriers, submit with the waits and the
 * signal, then commit; or cancel. Up to 256 uses may be open, and be submitted in any order.
 * A resource in host memory that changes its queue makes this wait for its previous use.
 * Errors: VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_DUPLICATE_RESOURCE,
 * VIA_ERROR_RING_SLOT, VIA_ERROR_UNKNOWN_QUEUE, VIA_ERROR_LIMIT, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_vk_begin(via_bridge *bridge, const via_vk_access *accesses,
                                   uint32_t count, VkQueue queue, via_vk_use *use);

/* Record use->opening and use->closing, outside a render pass. Errors: VIA_ERROR_USE_NOT_OPEN. */
VIA_EXPORT via_status via_vk_record_opening(via_bridge *bridge, const via_vk_use *use,
                                            VkCommandBuffer commands);
VIA_EXPORT via_status via_vk_record_closing(via_bridge *bridge, const via_vk_use *use,
                                            VkCommandBuffer commands);

/* Checks a submit before it is made: that it has the use's waits and its signal, and that the
 * barriers have been recorded. Errors: VIA_ERROR_INCOMPLETE_USE, VIA_ERROR_USE_NOT_OPEN. */
VIA_EXPORT via_status via_vk_check_submit(via_bridge *bridge, const via_vk_use *use,
                                          const VkSubmitInfo *submit);

/* Says that vkQueueSubmit accepted the use. The resources become idle. It logs a warning if the
 * bridge did not record the barriers, unless the use has VIA_VK_OWN_BARRIERS.
 * Errors: VIA_ERROR_USE_NOT_OPEN. */
VIA_EXPORT via_status via_vk_commit(via_bridge *bridge, const via_vk_use *use);

/* Says that the use was not submitted and never will be. The resources become idle, as they were.
 * Errors: VIA_ERROR_USE_NOT_OPEN. */
VIA_EXPORT via_status via_vk_cancel(via_bridge *bridge, const via_vk_use *use);

/* Begins, submits the caller's command buffers between the barriers, and commits. The barriers
 * are recorded once for each distinct batch; with 256 distinct batches in flight on one queue
 * family, it waits for the oldest. Errors: those of via_vk_begin. */
VIA_EXPORT via_status via_vk_submit(via_bridge *bridge, const via_vk_submit_desc *desc);

/* The same with synchronization2, which the device must have on. These calls need the headers of
 * Vulkan 1.3, and fail with VIA_ERROR_MISSING_EXTENSION on a device that is known to lack it. */
#ifdef VK_VERSION_1_3

/* As via_vk_access. An access bit that the library does not know counts as a write. */
typedef struct via_vk_access2 {
    via_resource resource;
    VkPipelineStageFlags2 stages; /* default: all commands */
    VkAccessFlags2 access;        /* default: reads and writes */
    VkImageLayout layout;
    VkImageLayout final_layout;
    uint32_t flags; /* via_vk_access_flag bits */
    uint32_t reserved;
} via_vk_access2;

/* A checked handle. Zero is never valid. */
typedef struct via_vk_use2 {
    uint64_t id;
} via_vk_use2;

typedef struct via_vk_submit2_desc {
    size_t struct_size;
    VkQueue queue; /* default: via_vk_info.graphics */
    const via_vk_access2 *accesses;
    uint32_t access_count;
    uint32_t reserved;
    const VkSubmitInfo2 *submit; /* the caller's command buffers and semaphores; required */
    VkFence fence;
} via_vk_submit2_desc;

/* As via_vk_begin. Record both sets of barriers, add the semaphores to a submit, make that submit,
 * then commit; or cancel. A step that is left out makes the next call fail. */
VIA_EXPORT via_status via_vk_begin2(via_bridge *bridge, const via_vk_access2 *accesses,
                                    uint32_t count, VkQueue queue, via_vk_use2 *use);

/* Record before the first command that touches the resources, and after the last, outside a render
 * pass. Errors: VIA_ERROR_USE_NOT_OPEN; VIA_ERROR_INCOMPLETE_USE for the wrong order. */
VIA_EXPORT via_status via_vk_record_opening2(via_bridge *bridge, via_vk_use2 use,
                                             VkCommandBuffer commands);
VIA_EXPORT via_status via_vk_record_closing2(via_bridge *bridge, via_vk_use2 use,
                                             VkCommandBuffer commands);

/* Instead of those two, for a caller that batches the barriers with its own. The arrays are valid
 * until the commit or cancel. Errors: VIA_ERROR_USE_NOT_OPEN; VIA_ERROR_UNSUPPORTED on the staged
 * transport, where a use has copies too. */
VIA_EXPORT via_status via_vk_get_barriers2(via_bridge *bridge, via_vk_use2 use,
                                           VkDependencyInfo *opening, VkDependencyInfo *closing);

/* Points `submit` at lists that hold its own waits and signals, followed by the use's. They are
 * valid until the commit or cancel, or the next such call for this use. One submit may take several
 * uses. Errors: VIA_ERROR_INCOMPLETE_USE, VIA_ERROR_USE_NOT_OPEN, VIA_ERROR_LIMIT. */
VIA_EXPORT via_status via_vk_add_semaphores2(via_bridge *bridge, via_vk_use2 use,
                                             VkSubmitInfo2 *submit);

/* Says that vkQueueSubmit2 accepted the use.
 * Errors: VIA_ERROR_INCOMPLETE_USE, after which it is still open; VIA_ERROR_USE_NOT_OPEN. */
VIA_EXPORT via_status via_vk_commit2(via_bridge *bridge, via_vk_use2 use);

/* As via_vk_cancel. */
VIA_EXPORT via_status via_vk_cancel2(via_bridge *bridge, via_vk_use2 use);

/* As via_vk_submit, through vkQueueSubmit2. */
VIA_EXPORT via_status via_vk_submit2(via_bridge *bridge, const via_vk_submit2_desc *desc);

#endif

VIA_END_C

#endif
