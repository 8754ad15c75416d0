/* The cases in this folder. opengl.c and objects.c list them. */
#ifndef CONFORMANCE_CASES_GL_GL_CASES_H
#define CONFORMANCE_CASES_GL_GL_CASES_H

#include "tests/conformance/fixture/fixture.h"

via_status gl_switches_context(fixture *fixture);
via_status gl_outlives_vulkan_instances(fixture *fixture);
via_status gl_pending_errors_survive(fixture *fixture);
via_status gl_mapped_buffer_is_refused(fixture *fixture);
via_status gl_immediate_mode_draws(fixture *fixture);
via_status gl_registers_after_immediate_draw(fixture *fixture);
via_status gl_pixel_transfer_modes(fixture *fixture);
via_status gl_image_uploads(fixture *fixture);
via_status gl_compressed_image_uploads(fixture *fixture);
via_status gl_base_and_max_level(fixture *fixture);
via_status gl_texture_views(fixture *fixture);
via_status gl_respecified_texture(fixture *fixture);
via_status gl_rgb_formats(fixture *fixture);
via_status gl_luminance_formats(fixture *fixture);
via_status gl_renderbuffer_formats(fixture *fixture);
via_status gl_unshareable_formats(fixture *fixture);
via_status gl_group_takes_turns(fixture *fixture);
via_status gl_group_on_two_threads(fixture *fixture);
via_status gl_group_fences(fixture *fixture);
via_status gl_group_misuse(fixture *fixture);

#endif
