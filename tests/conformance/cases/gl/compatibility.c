#include "tests/conformance/cases/gl/compatibility.h"

#include "gl/driver/table.h"
#include "tests/conformance/fixture/system.h"

via_gl_function gl_find_function(const char *name)
{
    via_gl_desc loader;
    return via_gl_system_loader(&loader) == VIA_OK ? loader.get_proc_address(name) : NULL;
}

via_status fixture_in_compatibility_profile(fixture *parent, via_status (*body)(fixture *apart))
{
    via_gl_headless context = system_create_compatible_context(&parent->headless, false);
    if (!context.handle)
        return fixture_skip(parent, "the driver has no compatibility profile");

    VIA_TRY(via_gl_headless_make_current(&context));
    via_status status = fixture_apart(parent, body);
    via_gl_headless_destroy(&context);
    return VIA_FIRST_FAILURE(status, via_gl_headless_make_current(&parent->headless));
}
