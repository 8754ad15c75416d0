#include "tests/conformance/cases/gl/compatibility.h"

#include "gl/driver/table.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

via_gl_function gl_find_function(const char *name)
{
    via_gl_desc loader;
    return via_gl_system_loader(&loader) == VIA_OK ? loader.get_proc_address(name) : NULL;
}

via_status fixture_in_compatibility_profile(fixture *parent, via_status (*body)(fixture *apart))
{
    /* With no attributes, a driver gives its newest version of this profile. */
    PFNEGLCREATECONTEXTPROC create = (PFNEGLCREATECONTEXTPROC)gl_find_function("eglCreateContext");
    via_egl_context context = {parent->egl.display,
                               create(parent->egl.display, EGL_NO_CONFIG_KHR, NULL, NULL)};
    if (!context.handle)
        return fixture_skip(parent, "the driver has no compatibility profile");

    VIA_TRY(via_egl_make_current(&context));
    via_status status = fixture_apart(parent, body);
    via_egl_destroy(&context);
    return via_first_failure(status, via_egl_make_current(&parent->egl));
}
