/* The cases in this folder. opengl.c and objects.c list them. */
#ifndef CONFORMANCE_CASES_GL_GL_CASES_H
#define CONFORMANCE_CASES_GL_GL_CASES_H

#include "tests/conformance/fixture/fixture.h"

via_status gl_switches_context(trial *trial);
via_status gl_outlives_vulkan_instances(trial *trial);
via_status gl_pending_errors_survive(trial *trial);
via_status gl_mapped_buffer_is_refused(trial *trial);
via_status gl_immediate_mode_draws(trial *trial);
via_status gl_registers_after_immediate_draw(trial *trial);
via_status gl_pixel_transfer_modes(trial *trial);
via_status gl_base_and_max_level(trial *trial);
via_status gl_texture_views(trial *trial);
via_status gl_respecified_texture(trial *trial);

#endif
