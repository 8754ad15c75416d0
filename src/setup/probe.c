#include "setup/probe.h"

#include "base/text.h"
#include "gl/driver/egl_context.h"
#include "interop/cuda/side.h"
#include "os/thread.h"

via_status via_probe_vulkan(const via_vk_desc *desc, via_logger *validation,
                            via_vk_instance *instance, via_vk_facts *facts)
{
    via_status status = via_vk_instance_open(desc, validation, instance);
    if (status == VIA_ERROR_MISSING_EXTENSION)
        return status;
    if (status == VIA_OK)
        status = via_vk_instance_probe(instance, desc, facts);

    facts->loader = instance->loader != NULL;
    if (status != VIA_OK)
        VIA_FORMAT(facts->error, "%s", via_error_message());
    return VIA_OK;
}

void via_probe_opengl(const via_gl_context *context, via_facts *facts)
{
    via_gl_context_probe(context, &facts->opengl);
    if (facts->cuda.count != 0)
        facts->opengl.cuda_device = via_cuda_opengl_device();
}

static void *probe_on_this_thread(void *argument)
{
    via_facts *facts = argument;
    via_egl_context egl;
    via_gl_context context;
    if (via_egl_create(0, &egl) == VIA_OK && via_gl_context_open(NULL, &context) == VIA_OK)
        via_probe_opengl(&context, facts);
    else
        VIA_FORMAT(facts->opengl.error, "%s", via_error_message());
    via_egl_destroy(&egl);
    return NULL;
}

void via_probe_headless_opengl(via_facts *facts)
{
    pthread_t thread;
    if (via_thread_start(&thread, probe_on_this_thread, facts))
        pthread_join(thread, NULL);
    else
        VIA_FORMAT(facts->opengl.error, "no thread could be started to look at OpenGL");
}
