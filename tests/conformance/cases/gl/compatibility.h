/* A context of OpenGL's compatibility profile, for one case. */
#ifndef CONFORMANCE_CASES_GL_COMPATIBILITY_H
#define CONFORMANCE_CASES_GL_COMPATIBILITY_H

#include "tests/conformance/fixture/fixture.h"

#include <viaduct/opengl.h>

/* Runs `body` on a second bridge, in such a context on the fixture's display. */
via_status fixture_in_compatibility_profile(fixture *parent, via_status (*body)(fixture *apart));

/* A function of EGL, or of OpenGL outside the core profile. A context must be current. */
via_gl_function gl_find_function(const char *name);

#endif
