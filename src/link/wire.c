#include "link/wire.h"

#include "base/common.h"

#include <viaduct/ring.h>

via_status via_wire_send(via_os_handle ipc, via_wire_message message, via_os_handle handle,
                         bool *done)
{
    message.magic = VIA_WIRE_MAGIC;
    message.version = VIA_WIRE_VERSION;
    return via_ipc_send(ipc, &message, sizeof message, handle, done);
}

static via_status validate(const via_wire_message *message, size_t size, bool has_handle)
{
    if (size < offsetof(via_wire_message, type) || message->magic != VIA_WIRE_MAGIC)
        return VIA_FAIL(VIA_ERROR_BAD_MESSAGE,
                        "what came over the socket is not a Viaduct link's message");
    if (message->version != VIA_WIRE_VERSION)
        return VIA_FAIL(VIA_ERROR_BAD_MESSAGE,
                        "the other process speaks version %u of the link, and this one version %d; "
                        "update the older",
                        message->version, VIA_WIRE_VERSION);

    bool offer = message->type == VIA_WIRE_OFFER;
    uint32_t most_slots = (message->flags & VIA_WIRE_RING) ? VIA_MAX_RING_SLOTS : 1;
    if (size != sizeof *message || message->type < VIA_WIRE_OFFER ||
        message->type > VIA_WIRE_DROP || (message->flags & ~(uint32_t)VIA_WIRE_FLAGS) ||
        offer != has_handle || message->label[sizeof message->label - 1] != '\0' ||
        (offer && (message->slot_count > most_slots || message->slot >= message->slot_count)))
        return VIA_FAIL(VIA_ERROR_BAD_MESSAGE,
                        "a message of the other process is cut short or malformed");
    return VIA_OK;
}

static bool is_offer(const void *message)
{
    return ((const via_wire_message *)message)->type == VIA_WIRE_OFFER;
}

via_status via_wire_receive(via_os_handle ipc, via_wire_message *message, via_os_handle *handle,
                            bool *done)
{
    size_t size = 0;
    via_status status = via_ipc_receive(ipc, message, sizeof *message, is_offer, handle, &size);
    *done = size != 0;
    if (*done)
        status = validate(message, size, handle->type != VIA_OS_HANDLE_NONE);
    if (status != VIA_OK || !*done)
        via_os_handle_close(handle);
    return status;
}
