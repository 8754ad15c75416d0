/* The host's negative controls: each kind of harm is done on purpose, and must be noticed. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/host/host.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLFW/glfw3.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The expression does the harm, and is false if it could not. */
#define NOTICED(words, harm)                                                                       \
    do {                                                                                           \
        CHECK(harm);                                                                               \
        REFUSED(VIA_ERROR_DRIVER, words, host_check(host));                                        \
    } while (0)

static void *do_nothing(void *argument)
{
    return argument;
}

/* The checks stop at their first finding, so the harms here go from the last check to the first. */
static via_status harm_process(host_program *host)
{
    host_process *process = &host->process;
    pthread_t thread;
    sigset_t none;
    NOTICED("locale", setlocale(LC_CTYPE, ""));
    NOTICED("working directory", chdir("/") == 0);
    NOTICED("child's exit status", waitpid(process->child, NULL, 0) > 0);
    NOTICED("would inherit", fcntl(process->pipe[0], F_SETFD, 0) == 0);
    NOTICED("its pipe", dup2(process->pipe[0], process->pipe[1]) >= 0);
    NOTICED("printed: hello", puts("hello") >= 0);
    NOTICED("can take the host's signals",
            host_start_thread(&thread, NULL, do_nothing, NULL) == 0 &&
                pthread_join(thread, NULL) == 0);
    NOTICED("SIGPIPE", raise(SIGPIPE) == 0);
    NOTICED("signal mask",
            sigemptyset(&none) == 0 && pthread_sigmask(SIG_SETMASK, &none, NULL) == 0);
    NOTICED("handler of signal", signal(SIGINT, SIG_IGN) != SIG_ERR);
    return VIA_OK;
}

static via_status harm_everything(host_program *host)
{
    const via_gl_table *gl = &host->contexts.gl;
    via_bridge *bridge = NULL;
    via_status status = via_bridge_create(&host->fixture->desc, &bridge);
    host->fixture->no_path = status >= VIA_ERROR_NO_CUDA && status < VIA_ERROR_OUT_OF_MEMORY;
    if (host->fixture->no_path)
        return fixture_skip(host->fixture, via_error_message());
    VIA_TRY(status);

    if (host->contexts.cuda) {
        NOTICED("CUDA context", via_context_push(bridge) == VIA_OK);
        via_context_pop(bridge);
    }
    VIA_TRY(via_bridge_destroy(bridge));

    NOTICED("pending OpenGL error", gl->GetError() != GL_NO_ERROR);
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    NOTICED("OpenGL rendering", true);
    NOTICED("bound in EGL", HOST_EGL(eglBindAPI)(EGL_OPENGL_API));
    via_egl_release(&host->contexts.egl);
    NOTICED("current OpenGL context", true);
    return harm_process(host);
}

static via_status harm_window(host_program *host)
{
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    NOTICED("window hints", true);
    glfwWindowHint(0, 0);
    NOTICED("GLFW error", true);
    NOTICED("error callback", glfwSetErrorCallback(NULL));
    glfwTerminate();
    NOTICED("its window", true);
    return VIA_OK;
}

static via_status control(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_VULKAN, harm_everything);
}

static via_status window_control(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_WINDOW, harm_window);
}

const fixture_case host_control_cases[] = {
    {"host.window_control", window_control, NEEDS_OWN_PROCESS},
    {"host.control", control, NEEDS_OWN_PROCESS},
    {0},
};
