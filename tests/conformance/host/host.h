/* A program that Viaduct is a guest in. It owns what a real one would, and can check that all of it
 * is as it was. */
#ifndef CONFORMANCE_HOST_HOST_H
#define CONFORMANCE_HOST_HOST_H

#include "gl/driver/table.h"
#include "tests/conformance/fixture/fixture.h"
#include "vk/driver/table.h"

#include <limits.h>
#include <signal.h>

#define HOST_FILES_WATCHED 256
#define HOST_CHILD_STATUS 42

/* Every host has an OpenGL context, which is EGL's unless it has a window. */
typedef enum host_feature {
    HOST_VULKAN = 1 << 0,
    HOST_WINDOW = 1 << 1,
    HOST_CUDA = 1 << 2, /* on a path that has CUDA */
    /* With no display, NVIDIA's driver 580 kills EGL contexts when the last Vulkan instance goes.
     */
    HOST_NO_DISPLAY = 1 << 3,
} host_feature;

typedef struct host_process {
    struct sigaction actions[NSIG];
    sigset_t mask;
    pid_t child; /* it has exited, and has not been reaped */
    int pipe[2];
    bool inheritable[HOST_FILES_WATCHED];
    char folder[PATH_MAX]; /* the working directory, which is removed with all that is in it */
    char locale[VIA_MESSAGE_SIZE];
    int capture;    /* the file that standard output and error go to */
    int streams[2]; /* what they were before */
} host_process;

typedef struct host_contexts {
    via_egl_context egl;
    struct GLFWwindow *window;
    via_gl_desc loader;
    void *current;
    via_gl_table gl;
    uint32_t frames;
    via_vk_table vk;
    VkInstance instance;
    void *cuda;
} host_contexts;

typedef struct host_program {
    fixture *fixture;
    host_process process;
    host_contexts contexts;
} host_program;

/* Runs `body` inside a new host. The case is skipped if the machine cannot have such a host. */
via_status host_run(fixture *fixture, uint32_t features, via_status (*body)(host_program *host));

/* Fails, saying what has changed. */
via_status host_check(host_program *host);

/* Checks the host, and then gives back the status and the message of the call. */
via_status host_after(host_program *host, via_status status, const char *call);

/* The same, but skips the case if the status says that the machine lacks what the call needs. */
via_status host_after_optional(host_program *host, via_status status, const char *call);

#define HOSTED(call) VIA_TRY(host_after(host, call, #call))
#define HOSTED_IF_PRESENT(call) VIA_TRY(host_after_optional(host, call, #call))
#define HOSTED_REFUSAL(status, words, call)                                                        \
    VIA_TRY(host_after(host, fixture_refused(status, words, call, #call), #call))

/* For the checks. */
#define HOST_KEEPS(condition, what)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return VIA_FAIL(VIA_ERROR_DRIVER, "the host has lost %s", what);                       \
    } while (0)

/* A host's process state and its contexts. Closing accepts a partly opened or damaged one. */
via_status host_process_open(host_process *process);
via_status host_process_settle(host_process *process); /* once the host's own drivers are loaded */
via_status host_process_check(const host_process *process);
void host_process_close(host_process *process);

via_status host_contexts_open(fixture *fixture, uint32_t features, host_contexts *contexts);
via_status host_contexts_check(host_contexts *contexts);
void host_contexts_close(host_contexts *contexts);

/* Replaces pthread_create in the libraries, and notes a thread that could take a signal. */
int host_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                      void *argument);

/* The command must start without drivers, so it links none. NULL if the library is absent. */
via_gl_function host_find(const char *library, const char *symbol);
#define HOST_EGL(name) ((__typeof__(name) *)host_find("libEGL.so.1", #name))

#endif
