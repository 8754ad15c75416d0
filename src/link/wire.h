/* The messages of a link. Both processes are on one machine, so they are plain structs. */
#ifndef VIA_LINK_WIRE_H
#define VIA_LINK_WIRE_H

#include "os/ipc.h"

#include <viaduct/machine.h>

#define VIA_WIRE_MAGIC 0x4b4e494c41495600 /* "\0VIALINK" */
#define VIA_WIRE_VERSION 1

typedef enum via_wire_type {
    VIA_WIRE_OFFER = 1, /* of a resource or of one slot of a ring, with its memory's handle */
    VIA_WIRE_GIVE = 2,
    VIA_WIRE_DROP = 3, /* the resource or ring has been destroyed */
} via_wire_type;

typedef enum via_wire_flag {
    VIA_WIRE_MINE = 1 << 0, /* the sender of this message assigned `number` */
    VIA_WIRE_RING = 1 << 1,
    VIA_WIRE_LATEST = 1 << 2,
    VIA_WIRE_BLOCKING = 1 << 3,
    VIA_WIRE_YOU_PRODUCE = 1 << 4,
    VIA_WIRE_HOST_MEMORY = 1 << 5,
    VIA_WIRE_FLAGS = (1 << 6) - 1,
} via_wire_flag;

typedef struct via_wire_message {
    uint64_t magic;
    uint32_t version;
    uint32_t type;
    uint32_t flags;
    uint32_t number;
    uint32_t slot;
    uint32_t slot_count;
    uint64_t frame;

    /* The rest is an offer's. */
    uint64_t memory_size;
    uint64_t size;
    uint32_t usage;
    uint32_t api_usage;
    uint32_t shape;
    uint32_t format;
    uint32_t extent[3];
    uint32_t levels;
    uint8_t uuids[2 * VIA_UUID_SIZE]; /* the device's, then the driver's */
    char label[64];
} via_wire_message;

/* Neither blocks: `done` is false if the connection is full, or empty. `handle` may hold none.
 * Sending fills in the magic and the version, and receiving checks them and the message's form.
 * VIA_ERROR_LIMIT means that file descriptors ran short and nothing moved: try again later. */
via_status via_wire_send(via_os_handle ipc, via_wire_message message, via_os_handle handle,
                         bool *done);
via_status via_wire_receive(via_os_handle ipc, via_wire_message *message, via_os_handle *handle,
                            bool *done);

#endif
