/* Linked into programs under the sanitizers. What a driver keeps in its globals looks leaked once
 * the loader has unloaded it, and has no symbols to suppress it by. So nothing is unloaded. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
