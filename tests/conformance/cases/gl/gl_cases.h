/* The cases in this folder. opengl.c and objects.c list them. */
#ifndef CONFORMANCE_GL_CASES_H
#define CONFORMANCE_GL_CASES_H

#include "trial.h"

via_status gl_switches_context(trial *trial);

#endif
