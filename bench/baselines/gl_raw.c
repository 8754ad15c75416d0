/* The OpenGL baselines: the same frames in hand-written interop. */
#include "bench/baselines/raw_share.h"
#include "bench/cases/gl_work.h"

#include <cuda_gl_interop.h>

typedef struct gl_raw {
    const gl_work *work;
    cudaStream_t stream;
    GLuint buffer;
    uint64_t frame;
    cudaGraphicsResource_t registration;
    raw_share share;
    GLuint semaphores[2];
} gl_raw;

static via_status fill(gl_raw *raw, void *memory)
{
    via_fill_job job = work_job(&work_tiny_draw, memory, ++raw->frame);
    return via_fill_kernel.cuda(&job, raw->stream);
}

static via_status run_registered(void *state, uint32_t frames)
{
    gl_raw *raw = state;
    for (uint32_t i = 0; i < frames; i++) {
        void *memory = NULL;
        size_t size = 0;
        VIA_TRY(CUDA(cudaGraphicsMapResources, 1, &raw->registration, raw->stream));
        VIA_TRY(CUDA(cudaGraphicsResourceGetMappedPointer, &memory, &size, raw->registration));
        VIA_TRY(fill(raw, memory));
        VIA_TRY(CUDA(cudaGraphicsUnmapResources, 1, &raw->registration, raw->stream));
        gl_work_draw(raw->work, raw->buffer);
    }
    return via_gl_finish(&raw->work->gl, raw->work->timeout_ms);
}

/* Waits for the value, or signals it. */
static void operate(const gl_raw *raw, PFNGLWAITSEMAPHOREEXTPROC operation, GLuint64 value)
{
    GLuint semaphore = raw->semaphores[raw_share_index(&raw->share, value)];
    if (!raw->share.binary)
        raw->work->gl.SemaphoreParameterui64vEXT(semaphore, GL_TIMELINE_SEMAPHORE_VALUE_NV, &value);
    operation(semaphore, 1, &raw->buffer, 0, NULL, NULL);
}

static via_status run_external(void *state, uint32_t frames)
{
    gl_raw *raw = state;
    const via_gl_table *gl = &raw->work->gl;
    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(raw_share_wait(&raw->share, 2 * raw->frame, raw->stream));
        VIA_TRY(fill(raw, raw->share.pointer));
        VIA_TRY(raw_share_signal(&raw->share, 2 * raw->frame - 1, raw->stream));

        operate(raw, gl->WaitSemaphoreEXT, 2 * raw->frame - 1);
        gl_work_draw(raw->work, raw->buffer);
        operate(raw, gl->SignalSemaphoreEXT, 2 * raw->frame);
        gl->Flush();
    }
    return via_gl_finish(gl, raw->work->timeout_ms);
}

static via_status check_frame(void *state)
{
    const gl_raw *raw = state;
    return gl_work_check(raw->work, raw->frame);
}

static via_status compare_registered(gl_raw *raw, bench_contender ours, bench_result *result)
{
    raw->work->gl.NamedBufferData(raw->buffer, (GLsizeiptr)work_tiny_draw.size, NULL,
                                  GL_DYNAMIC_COPY);
    VIA_TRY(CUDA(cudaGraphicsGLRegisterBuffer, &raw->registration, raw->buffer,
                 cudaGraphicsRegisterFlagsWriteDiscard));
    via_status status =
        bench_compare(ours, (bench_contender){run_registered, check_frame, raw}, result);
    return VIA_FIRST_FAILURE(status, CUDA(cudaGraphicsUnregisterResource, raw->registration));
}

static via_status import_share(const via_kit *kit, via_semaphores kind, gl_raw *raw)
{
    const via_gl_table *gl = &raw->work->gl;
    int fd = -1;
    GLuint memory = 0;
    VIA_TRY(raw_share_create(kit, work_tiny_draw.size, kind, &raw->share));
    VIA_TRY(raw_share_export_memory(kit, &raw->share, &fd));
    gl->CreateMemoryObjectsEXT(1, &memory);
    gl->ImportMemoryFdEXT(memory, raw->share.memory_size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    gl->NamedBufferStorageMemEXT(raw->buffer, (GLsizeiptr)work_tiny_draw.size, memory, 0);

    for (uint32_t i = 0; i < raw_share_semaphore_count(&raw->share); i++) {
        VIA_TRY(raw_share_export_semaphore(kit, &raw->share, i, &fd));
        (raw->share.binary ? gl->GenSemaphoresEXT : gl->CreateSemaphoresNV)(1, &raw->semaphores[i]);
        if (!raw->share.binary)
            gl->SemaphoreParameterivNV(raw->semaphores[i], GL_SEMAPHORE_TYPE_NV,
                                       &(GLint){GL_SEMAPHORE_TYPE_TIMELINE_NV});
        gl->ImportSemaphoreFdEXT(raw->semaphores[i], GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    }
    return via_gl_check(gl, "the baseline's imports");
}

/* A second bridge is made only for its Vulkan device. */
static via_status compare_external(const bench_context *context, gl_raw *raw, bench_contender ours,
                                   bench_result *result)
{
    via_bridge *lender = NULL;
    via_kit kit;
    const via_bridge_info *info = via_bridge_get_info(context->bridge);
    VIA_TRY(via_bridge_create(&VIA_DESC(via_bridge_desc, .device = VIA_DEVICE(info->cuda_device)),
                              &lender));
    via_kit_init(&kit, lender);

    via_status status = import_share(&kit, info->semaphores, raw);
    if (status == VIA_OK)
        status = bench_compare(ours, (bench_contender){run_external, check_frame, raw}, result);
    raw_share_destroy(&kit, &raw->share);
    return VIA_FIRST_FAILURE(status, via_bridge_destroy(lender));
}

via_status gl_raw_compare(bench_context *context, const gl_work *work, bench_contender ours,
                          bench_result *result)
{
    const via_bridge_info *info = via_bridge_get_info(context->bridge);
    gl_raw raw = {.work = work, .stream = context->stream};
    work->gl.CreateBuffers(1, &raw.buffer);

    if (info->transport == VIA_TRANSPORT_REGISTERED)
        return compare_registered(&raw, ours, result);
    if (info->semaphores != VIA_SEMAPHORES_DEFAULT)
        return compare_external(context, &raw, ours, result);
    return bench_compare(ours, (bench_contender){0}, result);
}
