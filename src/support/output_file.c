#include "support/output_file.h"

#include "support/common.h"
#include "support/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PERMISSION_BITS 0777

static via_status report(const char *path, int error)
{
    return VIA_FAIL(VIA_ERROR_FILE, "cannot write '%s': %s", path, strerror(error));
}

static void name_temporary(via_output_file *file)
{
    static atomic_uint files_made;
    const char *slash = strrchr(file->path, '/');
    int folder_length = slash ? (int)(slash - file->path) + 1 : 0;
    VIA_FORMAT(file->temporary, "%.*s.viaduct-%ld-%u", folder_length, file->path, (long)getpid(),
               atomic_fetch_add(&files_made, 1));
}

via_status via_output_open(const char *path, via_output_file *file)
{
    *file = (via_output_file){0};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (!exists && (errno != ENOENT || path[0] == '\0'))
        return report(path, errno);
    if (exists && access(path, W_OK) != 0)
        return report(path, errno);

    /* A link is followed, so that the rename replaces the file and not the link. */
    if (!exists || !realpath(path, file->path))
        VIA_FORMAT(file->path, "%s", path);

    bool direct = exists && !S_ISREG(existing.st_mode);
    if (!direct)
        name_temporary(file);
    file->stream = direct ? fopen(path, "wbe") : fopen(file->temporary, "wbxe");
    if (!file->stream)
        return report(path, errno);

    if (exists && !direct)
        (void)fchmod(fileno(file->stream), existing.st_mode & PERMISSION_BITS);
    return VIA_OK;
}

via_status via_output_close(via_output_file *file, via_status status)
{
    bool renamed = file->temporary[0] != '\0';
    if (status == VIA_OK && (fflush(file->stream) != 0 || ferror(file->stream)))
        status = report(file->path, errno);
    if (fclose(file->stream) != 0 && status == VIA_OK)
        status = report(file->path, errno);
    file->stream = NULL;

    if (status == VIA_OK && renamed && rename(file->temporary, file->path) != 0)
        status = report(file->path, errno);
    if (status != VIA_OK && renamed)
        (void)unlink(file->temporary);
    return status;
}

via_status via_output_check(const char *path)
{
    /* Opening a pipe would wait for its reader, and closing it would end that reader's input. */
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode))
        return VIA_OK;

    via_output_file file;
    VIA_TRY(via_output_open(path, &file));
    (void)via_output_close(&file, VIA_ERROR_FILE);
    return VIA_OK;
}
