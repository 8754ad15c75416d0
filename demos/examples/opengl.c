/* The smallest OpenGL embedding, in a context that the program made. Eight calls are Viaduct's. */
#include "demos/examples/example.h"

#include <viaduct/opengl.h>

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

/* A program with a window has its own way to do this. */
static void make_context(void)
{
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device = NULL;
    require(query && query(1, &device, &(EGLint){0}), "EGL has no device");

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "EGL does not start");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL);
    require(eglMakeCurrent(display, NULL, NULL, context), "there is no OpenGL context");
}

int main(void)
{
    make_context();

    via_bridge *bridge = NULL;
    via_resource points;
    GLuint vertices = 0;
    check(via_bridge_create(&VIA_DESC(via_bridge_desc, .api = VIA_API_OPENGL,
                                      .flags = VIA_BRIDGE_ALLOW_STAGED | VIA_BRIDGE_ALLOW_CPU),
                            &bridge));
    check(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = BYTES), &points));
    check(via_gl_get_name(bridge, points, &vertices));

    GLuint copy = 0;
    glCreateBuffers(1, &copy);
    glNamedBufferData(copy, BYTES, NULL, GL_STREAM_READ);

    for (uint32_t frame = 1; frame <= 100; frame++) {
        via_mapping mapped;
        check(via_map(bridge, &(via_access){points, VIA_DISCARD}, 1, NULL, &mapped));
        launch_step(bridge, mapped.pointer, frame, NULL);
        check(via_unmap(bridge, &points, 1, NULL));

        via_gl_use use;
        check(via_gl_begin(bridge, &(via_access){points, VIA_READ}, 1, &use));
        glCopyNamedBufferSubData(vertices, copy, 0, 0, BYTES); /* or draw from it */
        check(via_gl_end(bridge, use));

        uint32_t shown[WORDS];
        glGetNamedBufferSubData(copy, 0, BYTES, shown);
        require_frame(shown, frame);
    }

    check(via_bridge_destroy(bridge));
    return 0;
}
