#include "view/video.h"

#include "support/clock.h"
#include "support/common.h"
#include "support/text.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIMIT_SECONDS 120 /* for ffmpeg to take a frame, or to finish */
#define MOST_ARGUMENTS 32

/* Players want even sizes and 4:2:0. A palette for each frame lets a GIF stream. */
#define PLAYABLE "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p"
#define PALETTE "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"

static const struct kind {
    const char *ending;
    const char *arguments[9];
} kinds[] = {
    {".mp4", {"-vf", PLAYABLE, "-crf", "18", "-movflags", "+faststart", "-f", "mp4"}},
    {".gif", {"-vf", PALETTE, "-f", "gif"}},
};

static const struct kind *kind_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < VIA_COUNT(kinds); i++) {
        if (strcasecmp(ending, kinds[i].ending) == 0)
            return &kinds[i];
    }
    return NULL;
}

bool via_is_video(const char *path)
{
    return kind_of(path) != NULL;
}

/* In a process group of its own, so that Ctrl-C leaves it to finish the file. The signal is
 * blocked too, because it can arrive before the child has left our group. */
static int spawn(via_video *video, const char *const *arguments, int input)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    (void)posix_spawn_file_actions_adddup2(&files, fileno(video->complaints), STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&files, fileno(video->complaints), STDERR_FILENO);

    sigset_t blocked;
    (void)sigemptyset(&blocked);
    (void)sigaddset(&blocked, SIGINT);
    (void)posix_spawnattr_setsigmask(&attributes, &blocked);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    int error = posix_spawnp(&video->process, arguments[0], &files, &attributes,
                             (char *const *)arguments, environ);
    (void)posix_spawn_file_actions_destroy(&files);
    (void)posix_spawnattr_destroy(&attributes);
    return error;
}

static via_status start_encoder(via_video *video, const struct kind *kind, const char *size,
                                const char *rate)
{
    char target[PATH_MAX + 8];
    VIA_FORMAT(target, "file:%s",
               video->file.temporary[0] ? video->file.temporary : video->file.path);
    const char *arguments[MOST_ARGUMENTS] = {
        "ffmpeg", "-y",          "-loglevel", "error",      "-f", "rawvideo", "-pixel_format",
        "rgba",   "-video_size", size,        "-framerate", rate, "-i",       "pipe:0"};
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *next = kind->arguments; *next; next++)
        arguments[count++] = *next;
    arguments[count] = target;

    /* Unlike a pipe, a socket can have a time limit, and raises no SIGPIPE. */
    int ends[2];
    video->complaints = tmpfile();
    if (!video->complaints || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot start ffmpeg: %s", strerror(errno));
    video->socket = ends[0];
    (void)setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = LIMIT_SECONDS},
                     sizeof(struct timeval));

    int error = spawn(video, arguments, ends[1]);
    (void)close(ends[1]);
    if (error == 0)
        return VIA_OK;
    video->process = 0;
    return VIA_FAIL(VIA_ERROR_FILE,
                    "'%s' needs ffmpeg, which did not start (%s); install it, or record numbered "
                    "pictures, such as 'frame%%04d.png'",
                    video->file.path, strerror(error));
}

via_status via_video_open(const char *path, uint32_t width, uint32_t height, uint32_t fps,
                          via_video *video)
{
    char size[32];
    char rate[16];
    VIA_FORMAT(size, "%ux%u", width, height);
    VIA_FORMAT(rate, "%u", fps);
    *video = (via_video){.socket = -1};
    VIA_TRY(via_output_open(path, &video->file));

    via_status status = start_encoder(video, kind_of(path), size, rate);
    return status == VIA_OK ? VIA_OK : via_video_close(video, status);
}

static via_status blame_encoder(const via_video *video)
{
    char line[VIA_MESSAGE_SIZE / 2] = "";
    ssize_t length = pread(fileno(video->complaints), line, sizeof line - 1, 0);
    line[strcspn(line, "\n")] = '\0';
    return VIA_FAIL(VIA_ERROR_FILE, "ffmpeg could not write '%s': %s", video->file.path,
                    length > 0 ? line : "it stopped without saying why");
}

via_status via_video_write(via_video *video, const void *pixels, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t part = send(video->socket, (const char *)pixels + sent, size - sent, MSG_NOSIGNAL);
        if (part < 0 && errno != EINTR)
            return blame_encoder(video);
        sent += (size_t)VIA_MAX(part, 0);
    }
    return VIA_OK;
}

static bool encoder_ends_well(const via_video *video, bool wanted)
{
    int result = 0;
    via_deadline deadline = via_deadline_after(wanted ? LIMIT_SECONDS * 1000 : 0);
    while (waitpid(video->process, &result, WNOHANG) == 0) {
        if (!via_deadline_pause(&deadline))
            (void)kill(video->process, SIGKILL);
    }
    return result == 0;
}

via_status via_video_close(via_video *video, via_status status)
{
    if (video->socket >= 0) {
        (void)shutdown(video->socket, SHUT_WR);
        (void)close(video->socket);
    }
    if (video->process != 0 && !encoder_ends_well(video, status == VIA_OK) && status == VIA_OK)
        status = blame_encoder(video);
    if (video->complaints)
        (void)fclose(video->complaints);
    return via_output_close(&video->file, status);
}
