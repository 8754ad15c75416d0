/* What a conformance case works with. A case returns VIA_OK, a failure, or trial_skip's result. */
#ifndef CONFORMANCE_TRIAL_H
#define CONFORMANCE_TRIAL_H

#include "painter.h"
#include "support/egl_context.h"

#include <inttypes.h>
#include <string.h>

#define TRIAL_MOST_KEPT 10240

/* Validation layer 1.3.239 takes a value that was read from an exported timeline for a pending
 * signal, and loses track of the queue's work behind it. For such misjudgements, see
 * https://github.com/KhronosGroup/Vulkan-ValidationLayers/issues/10055 */
#define TOLERATE_FORCED_SIGNAL "VUID-VkSemaphoreSignalInfo-value-03259"
#define TOLERATE_BUFFER_IN_USE "VUID-vkDestroyBuffer-buffer-00922"

typedef struct trial_kept {
    enum {
        KEPT_BYTES,
        KEPT_RESOURCE,
        KEPT_RING,
        KEPT_STREAM,
        KEPT_MEMORY
    } kind;
    void *pointer;
    uint64_t id;
} trial_kept;

/* The cases of one path share a bridge until one of them fails. */
typedef struct trial {
    struct trial *parent; /* of one that runs elsewhere */
    via_bridge_desc desc;
    via_egl_context egl; /* on OpenGL, unless it borrows the current context */
    via_bridge *bridge;
    const via_bridge_info *info;
    via_stream stream;
    painter *painter;
    bool cuda;
    uint64_t random;
    bool thorough; /* the long form of each case */
    bool alone;    /* no other path is running */
    bool skipped;
    bool no_path;          /* a case with its own process found that the machine lacks the path */
    char note[256];        /* what a case that passed has to add */
    const char *tolerated; /* the ID of a validation message that this case may cause */
    uint32_t kept_count;
    trial_kept kept[TRIAL_MOST_KEPT];
} trial;

typedef enum trial_need {
    ANY_PATH = 0,
    NEEDS_CUDA = 1 << 0,
    NEEDS_VULKAN = 1 << 1,
    NEEDS_OPENGL = 1 << 2,
    NEEDS_OBJECTS = 1 << 3, /* it can register OpenGL's own objects */
    NEEDS_STAGED = 1 << 4,
    NEEDS_ONE_COPY = 1 << 5,     /* the sides share memory */
    NEEDS_OVERLAP = 1 << 6,      /* graphics may still be running when its use has ended */
    NEEDS_ANY_THREAD = 1 << 7,   /* mapping needs no OpenGL context */
    NEEDS_TIMELINES = 1 << 8,    /* it has no binary semaphores */
    NEEDS_GIBIBYTES = 1 << 9,    /* they are in device memory, or the run is a long one */
    NEEDS_OWN_PROCESS = 1 << 10, /* in which nothing has run; of its trial, only `desc` is set */
} trial_need;

typedef struct trial_case {
    const char *name;
    via_status (*run)(trial *trial);
    uint32_t needs; /* trial_need bits: the paths that it applies to */
} trial_case;

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return VIA_FAIL(VIA_ERROR_DRIVER, "in %s, line %d: %s does not hold", __func__,        \
                            __LINE__, #condition);                                                 \
    } while (0)

/* The call must fail with exactly this status, and with these words in its message. */
#define REFUSED(status, words, call) VIA_TRY(trial_refused(status, words, call, #call))

via_status trial_refused(via_status expected, const char *words, via_status status,
                         const char *call);
via_status trial_skip(trial *trial, const char *reason);
via_status trial_compare(const void *found, const void *expected, size_t size, const char *what);

/* Close it after a failure too. */
via_status trial_open(const via_bridge_desc *desc, trial *trial);
via_status trial_close(trial *trial);

/* Run `body` on a second bridge, which it may break or destroy: one like the first, or any. */
via_status trial_apart(trial *parent, via_status (*body)(trial *apart));
via_status trial_elsewhere(trial *parent, const via_bridge_desc *desc,
                           via_status (*body)(trial *apart));

/* Frees what the functions below made, and fails if a resource is left over. */
via_status trial_tidy(trial *trial);

via_status trial_random_bytes(trial *trial, size_t size, uint8_t **bytes);
via_status trial_keep(trial *trial, via_resource resource);
via_status trial_buffer(trial *trial, size_t size, via_resource *buffer);
via_status trial_ring(trial *trial, via_ring_desc desc, size_t slot_size, via_ring *ring);
via_status trial_stream(trial *trial, via_stream *stream);
via_status trial_memory(trial *trial, size_t size, uint8_t **memory);

bool trial_is_software(const trial *trial);
via_counters trial_counters(const trial *trial);

#endif
