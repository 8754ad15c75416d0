#include "os/library.h"

#include <dlfcn.h>
#include <stddef.h>

via_library *via_library_open(const char *file)
{
    return dlopen(file, RTLD_NOW);
}

via_library *via_library_open_if_loaded(const char *file)
{
    return dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
}

via_library *via_library_open_cuda(void)
{
    return via_library_open("libcuda.so.1");
}

void *via_library_symbol(via_library *library, const char *name)
{
    return library ? dlsym(library, name) : NULL;
}
