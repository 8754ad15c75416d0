#include "view/window.h"

#include "support/common.h"
#include "view/camera.h"

#include <GLFW/glfw3.h>
#include <pthread.h>
#include <stdlib.h>
#include <wctype.h>

#define MINIMISED_POLL_SECONDS 0.05
#define LARGEST_SCALE 8

/* GLFW is one per process, and only one thread may call it. On Linux that need not be the
 * main one. */
static pthread_mutex_t glfw_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t glfw_thread;
static unsigned glfw_users;

static const char *latest_error(void)
{
    const char *description = NULL;
    (void)glfwGetError(&description);
    return description ? description : "GLFW gave no reason";
}

static void push_key(GLFWwindow *handle, uint32_t key)
{
    via_window *window = glfwGetWindowUserPointer(handle);
    if (window->keys_pressed - window->keys_read < VIA_QUEUED_KEYS)
        window->keys[window->keys_pressed++ % VIA_QUEUED_KEYS] = key;
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    push_key(handle, towlower(character));
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    static const struct {
        int theirs;
        via_key ours;
    } keys[] = {
        {GLFW_KEY_ESCAPE, VIA_KEY_ESCAPE}, {GLFW_KEY_LEFT, VIA_KEY_LEFT},
        {GLFW_KEY_RIGHT, VIA_KEY_RIGHT},   {GLFW_KEY_UP, VIA_KEY_UP},
        {GLFW_KEY_DOWN, VIA_KEY_DOWN},
    };
    (void)scancode;
    (void)modifiers;

    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12 && action == GLFW_PRESS)
        push_key(handle, VIA_KEY_F1 + (uint32_t)(key - GLFW_KEY_F1));
    for (size_t i = 0; i < VIA_COUNT(keys) && action != GLFW_RELEASE; i++) {
        if (keys[i].theirs == key)
            push_key(handle, keys[i].ours);
    }
}

static bool button_is_down(GLFWwindow *handle, int button)
{
    return glfwGetMouseButton(handle, button) == GLFW_PRESS;
}

/* The cursor is in screen coordinates, as the window's size is, so HiDPI changes nothing here. */
static void on_cursor(GLFWwindow *handle, double x, double y)
{
    via_window *window = glfwGetWindowUserPointer(handle);
    int height = 0;
    glfwGetWindowSize(handle, NULL, &height);
    float right = (float)((x - window->cursor_x) / VIA_MAX(height, 1));
    float down = (float)((y - window->cursor_y) / VIA_MAX(height, 1));
    window->cursor_x = x;
    window->cursor_y = y;

    bool left = button_is_down(handle, GLFW_MOUSE_BUTTON_LEFT);
    bool shift = glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                 glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    if ((left && (shift || window->flat)) || button_is_down(handle, GLFW_MOUSE_BUTTON_RIGHT) ||
        button_is_down(handle, GLFW_MOUSE_BUTTON_MIDDLE))
        via_camera_pan(window->camera, right, down);
    else if (left)
        via_camera_orbit(window->camera, right, down);
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches)
{
    (void)sideways;
    via_window *window = glfwGetWindowUserPointer(handle);
    window->wheel += (float)notches;
    via_camera_zoom(window->camera, (float)notches);
}

static GLFWwindow *create_window(const via_view_desc *desc, via_api api, int major, int minor)
{
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, api == VIA_API_OPENGL ? GLFW_OPENGL_API : GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    return glfwCreateWindow((int)desc->width, (int)desc->height, desc->title, NULL, NULL);
}

static via_status start_glfw(void)
{
    if (glfw_users != 0 && !pthread_equal(glfw_thread, pthread_self()))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "another thread has a window open, and a process's windows must share one");
#ifdef GLFW_PLATFORM
    /* From 3.4 on, GLFW may try Wayland first, whose library prints if there is no session. */
    bool wayland =
        getenv("XDG_RUNTIME_DIR") || getenv("WAYLAND_DISPLAY") || getenv("WAYLAND_SOCKET");
    glfwInitHint(GLFW_PLATFORM, wayland ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return VIA_FAIL(VIA_ERROR_NO_DISPLAY, "there is no display (%s)", latest_error());
    glfw_thread = pthread_self();
    glfw_users++;
    return VIA_OK;
}

via_status via_window_open(const via_view_desc *desc, via_api api, via_camera *camera,
                           via_window *window)
{
    pthread_mutex_lock(&glfw_lock);
    via_status status = start_glfw();
    pthread_mutex_unlock(&glfw_lock);
    VIA_TRY(status);
    *window = (via_window){.started = true, .camera = camera};

    window->handle = create_window(desc, api, 4, 5);
    if (!window->handle && api == VIA_API_OPENGL)
        window->handle = create_window(desc, api, 3, 3);
    if (!window->handle)
        return VIA_FAIL(api == VIA_API_OPENGL ? VIA_ERROR_NO_OPENGL : VIA_ERROR_NO_DISPLAY,
                        "cannot open a window (%s)", latest_error());

    glfwSetWindowUserPointer(window->handle, window);
    glfwGetCursorPos(window->handle, &window->cursor_x, &window->cursor_y);
    glfwSetCharCallback(window->handle, on_character);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetScrollCallback(window->handle, on_scroll);
    return VIA_OK;
}

void via_window_close(via_window *window)
{
    if (window->handle)
        glfwDestroyWindow(window->handle);
    pthread_mutex_lock(&glfw_lock);
    if (window->started && --glfw_users == 0)
        glfwTerminate();
    pthread_mutex_unlock(&glfw_lock);
    *window = (via_window){0};
}

void via_window_show(via_window *window)
{
    glfwShowWindow(window->handle);
    window->shown = true;
}

void via_window_hide(via_window *window)
{
    via_window_set_full_screen(window, false);
    glfwHideWindow(window->handle);
    window->shown = false;
}

/* GLFW takes screen coordinates, which on some HiDPI screens are not pixels. */
void via_window_set_size(const via_window *window, uint32_t width, uint32_t height)
{
    int coordinates = 0;
    int pixels = 0;
    glfwGetWindowSize(window->handle, &coordinates, NULL);
    glfwGetFramebufferSize(window->handle, &pixels, NULL);
    double share = coordinates > 0 && pixels > 0 ? (double)coordinates / pixels : 1;
    glfwSetWindowSize(window->handle, (int)ceil(share * width), (int)ceil(share * height));
}

void via_window_set_title(const via_window *window, const char *title)
{
    glfwSetWindowTitle(window->handle, title);
}

void via_window_set_full_screen(via_window *window, bool full_screen)
{
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    int *place = window->place;
    if (!mode || full_screen == (glfwGetWindowMonitor(window->handle) != NULL))
        return;

    if (full_screen) {
        glfwGetWindowPos(window->handle, &place[0], &place[1]);
        glfwGetWindowSize(window->handle, &place[2], &place[3]);
        glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
    } else {
        glfwSetWindowMonitor(window->handle, NULL, place[0], place[1], place[2], place[3], 0);
    }
}

void via_window_make_current(const via_window *window)
{
    GLFWwindow *handle = window ? window->handle : NULL;
    if (glfwGetCurrentContext() != handle)
        glfwMakeContextCurrent(handle);
}

void via_window_set_swap_interval(int interval)
{
    glfwSwapInterval(interval);
}

void via_window_swap(const via_window *window)
{
    glfwSwapBuffers(window->handle);
}

bool via_window_measure(const via_window *window, uint32_t *width, uint32_t *height)
{
    int across = 0;
    int down = 0;
    glfwGetFramebufferSize(window->handle, &across, &down);
    if (across <= 0 || down <= 0 || glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        return false;

    *width = VIA_MIN((uint32_t)across, VIA_VIEW_MAX_SIZE);
    *height = VIA_MIN((uint32_t)down, VIA_VIEW_MAX_SIZE);
    return window->shown;
}

void via_window_describe(via_window *window, via_view_info *info)
{
    int width = 0;
    float scale = 1;
    glfwGetWindowSize(window->handle, &width, NULL);
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    (void)via_window_measure(window, &info->next_width, &info->next_height);

    double density = (double)info->next_width / VIA_MAX(width, 1);
    info->scale = fmaxf(1, fminf(scale, LARGEST_SCALE));
    info->cursor[0] = (float)(window->cursor_x * density);
    info->cursor[1] = (float)(window->cursor_y * density);
    info->hovering = glfwGetWindowAttrib(window->handle, GLFW_HOVERED);
    info->dragging = button_is_down(window->handle, GLFW_MOUSE_BUTTON_LEFT) ||
                     button_is_down(window->handle, GLFW_MOUSE_BUTTON_RIGHT) ||
                     button_is_down(window->handle, GLFW_MOUSE_BUTTON_MIDDLE);
    info->full_screen = glfwGetWindowMonitor(window->handle) != NULL;
    info->wheel = window->wheel;
    window->wheel = 0;
}

/* No display paces a minimised window, so its program would otherwise spin. */
bool via_window_poll(via_window *window)
{
    if (!window->paced && glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        glfwWaitEventsTimeout(MINIMISED_POLL_SECONDS);
    else
        glfwPollEvents();
    return !glfwWindowShouldClose(window->handle);
}

uint32_t via_window_next_key(via_window *window)
{
    if (window->keys_read == window->keys_pressed)
        return VIA_KEY_NONE;
    return window->keys[window->keys_read++ % VIA_QUEUED_KEYS];
}

via_status via_window_vulkan_extensions(const char *const **names, uint32_t *count)
{
    *names = glfwGetRequiredInstanceExtensions(count);
    if (!*names)
        return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "Vulkan cannot draw to a window here (%s)",
                        latest_error());
    return VIA_OK;
}

via_status via_window_create_surface(const via_window *window, VkInstance instance,
                                     VkSurfaceKHR *surface)
{
    if (glfwCreateWindowSurface(instance, window->handle, NULL, surface) != VK_SUCCESS)
        return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "Vulkan has no surface for the window (%s)",
                        latest_error());
    return VIA_OK;
}
