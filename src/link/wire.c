#include "link/wire.h"

#include "base/common.h"

#include <viaduct/ring.h>

#include <errno.h>
#include <stdalign.h>
#include <string.h>
#include <sys/socket.h>

typedef struct envelope {
    struct iovec part;
    struct msghdr header;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} envelope;

static void address(envelope *envelope, via_wire_message *message, bool with_handle)
{
    memset(envelope, 0, sizeof *envelope);
    envelope->part = (struct iovec){message, sizeof *message};
    envelope->header.msg_iov = &envelope->part;
    envelope->header.msg_iovlen = 1;
    envelope->header.msg_control = with_handle ? envelope->control : NULL;
    envelope->header.msg_controllen = with_handle ? CMSG_LEN(sizeof(int)) : 0;
}

static via_status check_transfer(ssize_t size, bool *done)
{
    *done = size > 0;
    if (size > 0)
        return VIA_OK;

    switch (size == 0 ? EPIPE : errno) {
    case EAGAIN:
    case EINTR:
    case ENOBUFS:
    case ENOMEM:
        return VIA_OK;
    case EPIPE:
    case ECONNRESET:
    case ENOTCONN:
        return VIA_FAIL(VIA_ERROR_PEER_GONE, "the other process has closed the link or died");
    case ETOOMANYREFS:
        return VIA_FAIL(VIA_ERROR_LIMIT, "more file descriptors are on their way between processes "
                                         "than 'ulimit -n' allows; raise it, or try again");
    default:
        return VIA_FAIL(VIA_ERROR_FILE, "the link's socket failed: %s", strerror(errno));
    }
}

/* Linux queues a message this small whole or not at all. */
via_status via_wire_send(int socket, via_wire_message message, via_os_handle handle, bool *done)
{
    envelope envelope;
    message.magic = VIA_WIRE_MAGIC;
    message.version = VIA_WIRE_VERSION;
    address(&envelope, &message, handle.type == VIA_OS_HANDLE_FD);

    struct cmsghdr *rights = CMSG_FIRSTHDR(&envelope.header);
    if (rights) {
        *rights = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(rights), &handle.fd, sizeof handle.fd);
    }
    return check_transfer(sendmsg(socket, &envelope.header, MSG_DONTWAIT | MSG_NOSIGNAL), done);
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

/* `starved` says that a descriptor came, and that this process had no number to give it. */
static ssize_t read_message(int socket, int flags, via_wire_message *message, via_os_handle *handle,
                            bool *starved)
{
    envelope envelope;
    memset(message, 0, sizeof *message);
    address(&envelope, message, true);
    via_os_handle_close(handle);

    ssize_t size = recvmsg(socket, &envelope.header, flags | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    const struct cmsghdr *rights = size > 0 ? CMSG_FIRSTHDR(&envelope.header) : NULL;
    *starved = size > 0 && !rights && (envelope.header.msg_flags & MSG_CTRUNC);
    if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int))) {
        handle->type = VIA_OS_HANDLE_FD;
        memcpy(&handle->fd, CMSG_DATA(rights), sizeof handle->fd);
    }
    return size;
}

/* A read loses a descriptor that the process has no room for, but a peek leaves it in the socket.
 * So an offer's is taken by peeking. A peek at another message may bring the next offer's
 * descriptor along, so that message is read afresh. */
via_status via_wire_receive(int socket, via_wire_message *message, via_os_handle *handle,
                            bool *done)
{
    bool starved = false;
    *handle = VIA_NO_OS_HANDLE;
    ssize_t size = read_message(socket, MSG_PEEK, message, handle, &starved);
    if (size > 0 && message->type != VIA_WIRE_OFFER)
        size = read_message(socket, 0, message, handle, &starved);
    else if (starved)
        return VIA_NO_DESCRIPTORS();
    else if (size > 0)
        size = recv(socket, message, (size_t)size, MSG_DONTWAIT);

    via_status status = check_transfer(size, done);
    if (*done)
        status = validate(message, (size_t)size, handle->type == VIA_OS_HANDLE_FD);
    if (status != VIA_OK || !*done)
        via_os_handle_close(handle);
    return status;
}
