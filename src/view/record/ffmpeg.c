#include "view/record/ffmpeg.h"

#include "base/text.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OUTPUT_DESCRIPTOR 3 /* as in VIA_FFMPEG_OUTPUT */
#define POLL_MS 100
#define IDLE_NS (3 * VIA_NS_PER_SECOND) /* after which the host may cancel */
#define EXIT_LIMIT_MS 5000

/* One wait for ffmpeg. */
typedef struct watch {
    uint64_t polled_ns;
    uint64_t stalled_ns; /* since it took input or wrote output */
    uint64_t idle_ns;    /* the same, or since it used the processor */
    off_t output_size;
    struct timespec processor_time;
} watch;

/* In a process group of its own, so that Ctrl-C leaves it to finish the file. The signal is
 * blocked too, because it can arrive before the child has left our group. */
static void set_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    (void)sigemptyset(&signals);
    (void)sigaddset(&signals, SIGINT);
    (void)posix_spawnattr_setsigmask(attributes, &signals);

    /* A script that wraps ffmpeg must be able to wait for it, even if the host ignores SIGCHLD. */
    (void)sigemptyset(&signals);
    (void)sigaddset(&signals, SIGCHLD);
    (void)posix_spawnattr_setsigdefault(attributes, &signals);
    (void)posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                   POSIX_SPAWN_SETSIGDEF);
}

static int spawn(const char *const *arguments, int socket, int output, pid_t *process)
{
    /* If the host has closed a standard stream, `output` may have that number. */
    int moved = fcntl(output, F_DUPFD_CLOEXEC, OUTPUT_DESCRIPTOR);
    if (moved < 0)
        return errno;

    posix_spawn_file_actions_t files;
    (void)posix_spawn_file_actions_init(&files);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        (void)posix_spawn_file_actions_adddup2(&files, socket, standard);
    (void)posix_spawn_file_actions_adddup2(&files, moved, OUTPUT_DESCRIPTOR);
    (void)posix_spawn_file_actions_addclosefrom_np(&files, OUTPUT_DESCRIPTOR + 1);

    posix_spawnattr_t attributes;
    (void)posix_spawnattr_init(&attributes);
    set_signals(&attributes);

    int error =
        posix_spawnp(process, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    (void)posix_spawn_file_actions_destroy(&files);
    (void)posix_spawnattr_destroy(&attributes);
    (void)close(moved);
    return error;
}

int via_ffmpeg_start(const char *const *arguments, int output, const via_recorder_desc *desc,
                     via_ffmpeg *ffmpeg)
{
    /* Unlike a pipe, a socket can be written without the risk of SIGPIPE. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;

    pid_t process = 0;
    int error = spawn(arguments, ends[1], output, &process);
    (void)close(ends[1]);
    if (error == 0)
        *ffmpeg =
            (via_ffmpeg){.desc = desc, .process = process, .socket = ends[0], .output = output};
    else
        (void)close(ends[0]);
    return error;
}

static void read_log(via_ffmpeg *ffmpeg)
{
    char text[VIA_MESSAGE_SIZE];
    ssize_t length = recv(ffmpeg->socket, text, sizeof text, MSG_DONTWAIT);
    if (length > 0)
        VIA_APPEND(ffmpeg->log, "%.*s", (int)length, text);
    else if (length == 0 || (errno != EAGAIN && errno != EINTR))
        ffmpeg->ended = true;
}

/* A poll counts for little more than its own length, so time during which the whole job was
 * suspended is not held against ffmpeg. */
static void measure(const via_ffmpeg *ffmpeg, watch *watch)
{
    uint64_t now = via_clock_ns();
    uint64_t elapsed = VIA_MIN(now - watch->polled_ns, VIA_NS_PER_MS * 2 * POLL_MS);
    watch->polled_ns = now;

    struct stat output = {0};
    (void)fstat(ffmpeg->output, &output);
    bool wrote = output.st_size != watch->output_size;
    watch->output_size = output.st_size;

    clockid_t clock;
    struct timespec before = watch->processor_time;
    if (clock_getcpuclockid(ffmpeg->process, &clock) == 0)
        (void)clock_gettime(clock, &watch->processor_time);
    bool ran = watch->processor_time.tv_sec != before.tv_sec ||
               watch->processor_time.tv_nsec != before.tv_nsec;

    watch->stalled_ns = wrote ? 0 : watch->stalled_ns + elapsed;
    watch->idle_ns = wrote || ran ? 0 : watch->idle_ns + elapsed;
}

/* Waits briefly for `events` on the socket, or for ffmpeg's end. */
static via_status wait_briefly(via_ffmpeg *ffmpeg, short events, watch *watch)
{
    struct pollfd socket = {.fd = ffmpeg->socket, .events = (short)(events | POLLIN)};
    (void)poll(&socket, 1, POLL_MS);
    if (socket.revents & ~POLLOUT)
        read_log(ffmpeg);
    if (ffmpeg->ended || (socket.revents & events))
        return VIA_OK;

    const via_recorder_desc *desc = ffmpeg->desc;
    measure(ffmpeg, watch);
    if (watch->stalled_ns >= desc->timeout_ms * VIA_NS_PER_MS)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "'%s' was not written, because ffmpeg made no progress for %u ms; it may "
                        "have been paused",
                        desc->path, desc->timeout_ms);
    if (watch->idle_ns >= IDLE_NS && desc->should_cancel && desc->should_cancel(desc->user))
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "'%s' was not written, because ffmpeg had stopped working and the wait for "
                        "it was cancelled",
                        desc->path);
    return VIA_OK;
}

via_status via_ffmpeg_send(via_ffmpeg *ffmpeg, const void *bytes, size_t size)
{
    watch watch = {.polled_ns = via_clock_ns()};
    for (size_t sent = 0; sent < size && !ffmpeg->ended;) {
        ssize_t part = send(ffmpeg->socket, (const char *)bytes + sent, size - sent,
                            MSG_NOSIGNAL | MSG_DONTWAIT);
        if (part >= 0) {
            sent += (size_t)part;
            watch.stalled_ns = watch.idle_ns = 0;
        } else {
            /* After an error the socket always polls as writable, and only the end can come. */
            VIA_TRY(wait_briefly(ffmpeg, errno == EAGAIN ? POLLOUT : 0, &watch));
        }
    }
    return VIA_OK;
}

via_status via_ffmpeg_finish(via_ffmpeg *ffmpeg)
{
    (void)shutdown(ffmpeg->socket, SHUT_WR);
    watch watch = {.polled_ns = via_clock_ns()};
    while (!ffmpeg->ended)
        VIA_TRY(wait_briefly(ffmpeg, 0, &watch));
    return VIA_OK;
}

/* The host may have reaped ffmpeg, and its id may have gone to another child. We wait for the
 * process group, which such a child would have to lead as well. False at the limit. */
static bool reap(pid_t group, int *result)
{
    via_deadline deadline = via_deadline_after(EXIT_LIMIT_MS);
    while (waitpid(-group, result, WNOHANG) == 0) {
        if (!via_deadline_pause(&deadline))
            return false;
    }
    return true;
}

bool via_ffmpeg_stop(via_ffmpeg *ffmpeg)
{
    if (ffmpeg->process == 0)
        return true;

    /* While its end of the socket is open, the process group is still ffmpeg's. */
    struct pollfd socket = {.fd = ffmpeg->socket};
    (void)poll(&socket, 1, 0);
    bool gone = ffmpeg->ended || (socket.revents & POLLHUP);

    int result = 0;
    if (!gone || !reap(ffmpeg->process, &result)) {
        (void)kill(-ffmpeg->process, SIGKILL);
        (void)reap(ffmpeg->process, &result);
    }
    (void)close(ffmpeg->socket);
    ffmpeg->process = 0;
    return result == 0;
}
