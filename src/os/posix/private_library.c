#include "os/private_library.h"

#include "base/common.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Turns the library's DT_SONAME into DT_SYMBOLIC. Without a name, the copy is never handed to the
 * host. Being symbolic, it calls its own functions rather than the host's. */
static void make_private(char *image)
{
    const ElfW(Ehdr) *header = (void *)image;
    const ElfW(Phdr) *segments = (void *)(image + header->e_phoff);
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type != PT_DYNAMIC)
            continue;
        for (ElfW(Dyn) *entry = (void *)(image + segments[i].p_offset); entry->d_tag; entry++) {
            if (entry->d_tag == DT_SONAME)
                entry->d_tag = DT_SYMBOLIC;
        }
    }
}

static via_status copy_library(const char *path, int copy)
{
    struct stat file;
    int original = open(path, O_RDONLY | O_CLOEXEC);
    bool copied = original >= 0 && fstat(original, &file) == 0 &&
                  sendfile(copy, original, NULL, (size_t)file.st_size) == file.st_size;
    void *image =
        copied ? mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, copy, 0)
               : MAP_FAILED;
    int error = errno;
    if (original >= 0)
        close(original);
    if (image == MAP_FAILED)
        return VIA_FAIL(VIA_ERROR_FILE, "'%s' cannot be copied (%s)", path, strerror(error));

    make_private(image);
    (void)munmap(image, (size_t)file.st_size);
    return VIA_OK;
}

/* The loader knows a library by its path too, and a descriptor's number comes round again. So the
 * path is spelled in a way that a host which loads from memory itself would not use. */
static via_status load_copy(const char *path, via_library **library)
{
    int copy = memfd_create("viaduct", MFD_CLOEXEC);
    if (copy < 0)
        return VIA_FAIL(VIA_ERROR_FILE, "'%s' cannot be copied (%s)", path, strerror(errno));

    char name[64];
    VIA_FORMAT(name, "/proc/self/./fd/./%d", copy);
    via_status status = copy_library(path, copy);
    *library = status == VIA_OK ? dlopen(name, RTLD_NOW) : NULL;
    if (status == VIA_OK && !*library)
        status = VIA_FAIL(VIA_ERROR_FILE, "%s", dlerror());
    close(copy);
    return status;
}

/* The shared instance is loaded only to find its file, and the libraries that it needs. */
via_status via_library_open_private(const char *file, via_library **library)
{
    const struct link_map *found = NULL;
    void *shared = dlopen(file, RTLD_LAZY);
    if (!shared || dlinfo(shared, RTLD_DI_LINKMAP, (void *)&found) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "%s", dlerror());

    via_status status = load_copy(found->l_name, library);
    (void)dlclose(shared);
    return status;
}
