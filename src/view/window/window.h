/* A GLFW window, and its mouse and keys. */
#ifndef VIA_VIEW_WINDOW_WINDOW_H
#define VIA_VIEW_WINDOW_WINDOW_H

#include <viaduct/view.h>

#include <vulkan/vulkan_core.h>

#define VIA_QUEUED_KEYS 64

typedef struct via_window {
    struct GLFWwindow *handle;
    bool has_display;
    bool gone; /* with the display server, or destroyed by another client */
    uint32_t timeout_ms;
    uint64_t due_ns; /* of the latest frame, on Wayland */
    via_camera *camera;
    bool shown;
    bool flat;  /* every drag pans */
    bool paced; /* its program sleeps between polls */
    double cursor_x;
    double cursor_y;
    int place[4]; /* its position and size before it filled the screen */
    float wheel;  /* since it was last described */
    uint32_t keys[VIA_QUEUED_KEYS];
    uint32_t keys_pressed;
    uint32_t keys_read;
} via_window;

/* The window starts hidden, and must not move afterwards. Close it after a failure too. */
via_status via_window_open(const via_view_desc *desc, via_api api, uint32_t timeout_ms,
                           via_camera *camera, via_window *window);
void via_window_close(via_window *window);

/* Asks the server, and sets `gone`. The calls below do nothing to a window that has gone. */
bool via_window_exists(via_window *window);

void via_window_show(via_window *window);
void via_window_hide(via_window *window);
void via_window_set_size(const via_window *window, uint32_t width, uint32_t height);
void via_window_set_title(const via_window *window, const char *title);
void via_window_set_full_screen(via_window *window, bool full_screen);
bool via_window_poll(via_window *window, via_view_info *info);
uint32_t via_window_next_key(via_window *window);

/* For a window with an OpenGL context. The last two need it current, inside a display call. */
void via_window_make_current(const via_window *window);
void via_window_set_swap_interval(int interval);
void via_window_swap(const via_window *window);

/* Whether a present may wait for the monitor. On Wayland it would wait for as long as the window
 * is hidden, so this sleeps for the rest of a refresh instead. A compositor does not tear. */
bool via_window_pace(via_window *window);

/* The size in pixels. False while the window is minimised or hidden. */
bool via_window_measure(const via_window *window, uint32_t *width, uint32_t *height);

/* Fills the fields that a poll brings up to date. */
void via_window_describe(via_window *window, via_view_info *info);

/* The instance extensions that a surface needs. They last while a window is open. */
via_status via_window_vulkan_extensions(const char *const **names, uint32_t *count);
via_status via_window_create_surface(const via_window *window, VkInstance instance,
                                     VkSurfaceKHR *surface);

#endif
