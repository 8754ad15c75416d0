#include "demos/files/source.h"

#include "base/text.h"
#include "os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void source_complain(const source *source, const char *format, ...)
{
    char text[VIA_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)via_error_set(VIA_ERROR_FILE, "%s %s", source->name, text);
}

via_status source_adopt(FILE *stream, const char *name, int64_t size, source *opened)
{
    *opened = (source){.stream = stream, .size = size, .window = malloc(SOURCE_WINDOW)};
    VIA_FORMAT(opened->name, "%s", name);
    return opened->window ? VIA_OK : VIA_NO_MEMORY("reading a file");
}

via_status source_open(const char *path, source *opened)
{
    bool standard = strcmp(path, "-") == 0;
    char name[sizeof opened->name];
    VIA_FORMAT(name, "'%s'", path);
    *opened = (source){.stream = standard ? stdin : via_file_open(path)};

    via_file_info file =
        opened->stream ? via_file_inspect_stream(opened->stream) : (via_file_info){0};
    if (file.kind == VIA_FILE_MISSING)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read %s: %s", name, strerror(errno));
    if (file.kind == VIA_FILE_FOLDER)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read %s: it is a directory", name);

    int64_t size =
        file.kind == VIA_FILE_REGULAR ? (int64_t)file.size - via_file_tell(opened->stream) : -1;
    return source_adopt(opened->stream, standard ? "standard input" : name, size, opened);
}

void source_close(source *source)
{
    if (source->stream && source->stream != stdin)
        (void)fclose(source->stream);
    free(source->window);
    source->stream = NULL;
    source->window = NULL;
}

via_status source_peek(source *source, size_t wanted, bytes *seen)
{
    if (source->end - source->begin < wanted && !feof(source->stream)) {
        source->end -= source->begin;
        memmove(source->window, source->window + source->begin, source->end);
        source->begin = 0;
        source->end +=
            fread(source->window + source->end, 1, SOURCE_WINDOW - source->end, source->stream);
        if (ferror(source->stream))
            return VIA_FAIL(VIA_ERROR_FILE, "cannot read %s: %s", source->name, strerror(errno));
    }
    *seen = (bytes){source->window + source->begin, source->end - source->begin};
    return VIA_OK;
}

void source_drop(source *source, size_t size)
{
    source->begin += size;
    source->offset += size;
}

via_status source_take(source *source, size_t size, const char *where, const unsigned char **data)
{
    bytes seen;
    VIA_TRY(source_peek(source, size, &seen));
    if (seen.size < size)
        return SOURCE_FAIL(source, "is truncated: it ends %s", where);
    *data = seen.data;
    source_drop(source, size);
    return VIA_OK;
}

via_status source_skip(source *source, uint64_t size, const char *where)
{
    const unsigned char *ignored = NULL;
    for (size_t part = 0; size != 0; size -= part) {
        part = (size_t)VIA_MIN(size, SOURCE_WINDOW);
        VIA_TRY(source_take(source, part, where, &ignored));
    }
    return VIA_OK;
}

static via_status copy_rest(source *source, FILE *copy)
{
    for (bytes seen = {NULL, 1}; seen.size != 0; source->begin += seen.size) {
        VIA_TRY(source_peek(source, 1, &seen));
        if (fwrite(seen.data, 1, seen.size, copy) != seen.size || fflush(copy) != 0)
            return SOURCE_FAIL(source, "does not fit in a temporary file: %s", strerror(errno));
    }
    return VIA_OK;
}

via_status source_hold_rest(source *source, int64_t *start)
{
    *start = 0;
    if (source->size >= 0) {
        *start = via_file_tell(source->stream) - (int64_t)(source->end - source->begin);
        return VIA_OK;
    }

    FILE *copy = tmpfile();
    if (!copy)
        return SOURCE_FAIL(source, "needs a temporary file: %s", strerror(errno));
    via_status status = copy_rest(source, copy);
    if (source->stream != stdin)
        (void)fclose(source->stream);
    source->stream = copy;
    source->size = (int64_t)source->offset + via_file_tell(copy);
    return status;
}

via_status source_check_claim(const source *source, uint64_t count, uint64_t size_each,
                              const char *what)
{
    uint64_t size = source->size < 0 ? INT64_MAX : (uint64_t)source->size;
    uint64_t left = size > source->offset ? size - source->offset : 0;
    if (size_each == 0 || count <= left / size_each)
        return VIA_OK;
    return SOURCE_FAIL(
        source, "is truncated: its header claims %" PRIu64 " %s, and it has room for %" PRIu64,
        count, what, left / size_each);
}

bool bytes_start_with(bytes seen, const char *prefix)
{
    return seen.size >= strlen(prefix) && memcmp(seen.data, prefix, strlen(prefix)) == 0;
}
