/* The tiny draw of the OpenGL cases, the same for Viaduct and its baselines. */
#ifndef BENCH_CASES_GL_WORK_H
#define BENCH_CASES_GL_WORK_H

#include "bench/cases/work.h"
#include "kit/opengl_points.h"

typedef struct gl_work {
    via_gl_table gl;
    uint32_t timeout_ms;
    via_gl_points points;
    GLuint target;
    GLuint framebuffer;
} gl_work;

/* In the current context, which frees it all. */
via_status gl_work_create(uint32_t timeout_ms, gl_work *created);

void gl_work_draw(const gl_work *work, GLuint buffer);

/* Fails unless the target shows this frame. */
via_status gl_work_check(const gl_work *work, uint64_t frame);

/* Times `ours` beside the raw frames of the bridge's transport, or alone where there are none. */
via_status gl_raw_compare(bench_context *context, const gl_work *work, bench_contender ours,
                          bench_result *result);

#endif
