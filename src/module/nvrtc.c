#include "module/nvrtc.h"

#include "support/common.h"
#include "support/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MOST_OPTIONS 64
#define OWN_OPTIONS 3

/* These are declared here, so that building needs no NVRTC. They are alike in 12 and 13. */
static struct {
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *log);
    int (*cubin_size)(void *program, size_t *size);
    int (*cubin)(void *program, char *cubin);
    int (*destroy)(void **program);
} nvrtc;

static void *open_library(void)
{
    static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"};
    const char *toolkits[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};

    void *library = NULL;
    for (size_t i = 0; !library && i < VIA_COUNT(files); i++)
        library = dlopen(files[i], RTLD_NOW);
    for (size_t i = 0; !library && i < VIA_COUNT(toolkits); i++) {
        char path[PATH_MAX];
        VIA_FORMAT(path, "%s/lib64/libnvrtc.so", toolkits[i] ? toolkits[i] : "");
        library = toolkits[i] ? dlopen(path, RTLD_NOW) : NULL;
    }
    return library;
}

static void load_library(void)
{
    static const char *const names[] = {
        "nvrtcCreateProgram", "nvrtcCompileProgram", "nvrtcGetProgramLogSize", "nvrtcGetProgramLog",
        "nvrtcGetCUBINSize",  "nvrtcGetCUBIN",       "nvrtcDestroyProgram"};
    void *functions[VIA_COUNT(names)];
    _Static_assert(sizeof functions == sizeof nvrtc, "a name for each function, in order");

    void *library = open_library();
    for (size_t i = 0; i < VIA_COUNT(names); i++) {
        functions[i] = library ? dlsym(library, names[i]) : NULL;
        if (!functions[i])
            return;
    }
    memcpy(&nvrtc, (void *)functions, sizeof nvrtc);
}

static void append_log(void *program, char *log)
{
    size_t size = 0;
    char *text = nvrtc.log_size(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    if (text && nvrtc.log(program, text) == 0)
        via_text_append(log, VIA_MODULE_LOG_SIZE, "%s", text);
    free(text);
}

/* A source file can include its neighbours. */
static bool run_compiler(void *program, const via_module_desc *desc, int architecture,
                         const char *name)
{
    char target[32];
    char folder[PATH_MAX];
    const char *slash = strrchr(name, '/');
    VIA_FORMAT(target, "-arch=sm_%d", architecture);
    VIA_FORMAT(folder, "-I%.*s", slash ? (int)(slash - name + 1) : 1, slash ? name : ".");

    const char *options[OWN_OPTIONS + MOST_OPTIONS] = {
        target, folder, desc->input_count > 1 ? "-rdc=true" : "-rdc=false"};
    for (uint32_t i = 0; i < desc->option_count; i++)
        options[OWN_OPTIONS + i] = desc->options[i];
    return nvrtc.compile(program, (int)(OWN_OPTIONS + desc->option_count), options) == 0;
}

static via_status take_cubin(void *program, via_code *code)
{
    free(code->bytes);
    code->kind = VIA_CODE_CUBIN;
    code->bytes = nvrtc.cubin_size(program, &code->size) == 0 ? calloc(code->size + 1, 1) : NULL;
    return code->bytes && nvrtc.cubin(program, code->bytes) == 0 ? VIA_OK
                                                                 : VIA_NO_MEMORY("compiled code");
}

via_status via_nvrtc_compile(const via_module_desc *desc, int architecture, via_code *code,
                             char *log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load_library);
    if (!nvrtc.create)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "'%s' is CUDA C, and NVRTC is not installed; put libnvrtc on the library "
                        "path, or compile it with 'nvcc -ptx'",
                        code->name);
    if (desc->option_count > MOST_OPTIONS)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a module takes at most %d options", MOST_OPTIONS);

    void *program = NULL;
    if (nvrtc.create(&program, code->bytes, code->name, 0, NULL, NULL) != 0)
        return VIA_NO_MEMORY("the compiler");

    bool compiled = run_compiler(program, desc, architecture, code->name);
    append_log(program, log);
    via_status status =
        VIA_FAIL(VIA_ERROR_BAD_MODULE, "'%s' does not compile: %s", code->name, log);
    if (compiled)
        status = take_cubin(program, code);
    (void)nvrtc.destroy(&program);
    return status;
}
