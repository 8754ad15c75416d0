#include "module/input.h"

#include "base/common.h"
#include "interop/memory/host.h"
#include "os/file.h"

#include <errno.h>
#include <string.h>

#define FATBIN_MAGIC 0xba55ed50U
#define ELF_MAGIC "\177ELF"

typedef struct fatbin_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t size;
} fatbin_header;

/* A cubin is a 64-bit ELF file. These fields locate its tables of segments and of sections. */
typedef struct elf_header {
    uint8_t unused_start[32];
    uint64_t segment_offset;
    uint64_t section_offset;
    uint16_t unused_middle[3];
    uint16_t segment_size;
    uint16_t segment_count;
    uint16_t section_size;
    uint16_t section_count;
    uint16_t unused_end;
} elf_header;

static via_status allocate_code(via_code *code, size_t size)
{
    code->size = size;
    code->bytes = size < SIZE_MAX ? VIA_ALLOCATE(size + 1, 1) : NULL;
    return code->bytes ? VIA_OK : VIA_NO_MEMORY("a module");
}

static via_status read_file(const char *path, via_code *code)
{
    via_file_kind kind = via_file_inspect(path).kind;
    if (kind != VIA_FILE_MISSING && kind != VIA_FILE_REGULAR)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': it is not a regular file", path);
    FILE *file = via_file_open(path);
    if (!file)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));

    via_status status = allocate_code(code, (size_t)via_file_inspect_stream(file).size);
    if (status == VIA_OK && fread(code->bytes, 1, code->size, file) != code->size)
        status = VIA_FAIL(VIA_ERROR_FILE, "cannot read all of '%s'", path);
    (void)fclose(file);
    return status;
}

static bool holds(const via_code *code, uint64_t offset, uint64_t size)
{
    return offset <= code->size && size <= code->size - offset;
}

static bool cubin_is_whole(const via_code *code)
{
    elf_header header;
    if (!holds(code, 0, sizeof header))
        return false;
    memcpy(&header, code->bytes, sizeof header);
    return holds(code, header.section_offset,
                 (uint64_t)header.section_count * header.section_size) &&
           holds(code, header.segment_offset, (uint64_t)header.segment_count * header.segment_size);
}

static bool is_ptx(const char *text)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        if (strncmp(line, ".version", strlen(".version")) == 0)
            return true;
    }
    return false;
}

static via_status recognise(via_code *code)
{
    fatbin_header fatbin = {0};
    memcpy(&fatbin, code->bytes, VIA_MIN(code->size, sizeof fatbin));
    bool whole = true;

    if (fatbin.magic == FATBIN_MAGIC) {
        code->kind = VIA_CODE_FATBIN;
        whole = holds(code, 0, sizeof fatbin) && holds(code, fatbin.header_size, fatbin.size);
    } else if (strncmp(code->bytes, ELF_MAGIC, strlen(ELF_MAGIC)) == 0) {
        code->kind = VIA_CODE_CUBIN;
        whole = cubin_is_whole(code);
    } else if (code->bytes[0] != '\0' && strlen(code->bytes) + 1 >= code->size) {
        code->kind = is_ptx(code->bytes) ? VIA_CODE_PTX : VIA_CODE_SOURCE;
    } else {
        return VIA_FAIL(VIA_ERROR_BAD_MODULE, "'%s' is %s", code->name,
                        code->size ? "not PTX, a cubin, a fatbin or CUDA C" : "empty");
    }
    return whole ? VIA_OK : VIA_FAIL(VIA_ERROR_BAD_MODULE, "'%s' is truncated", code->name);
}

via_status via_code_read(const via_module_input *input, via_code *code)
{
    *code = (via_code){.name = input->path ? input->path : "module"};
    if (input->data) {
        VIA_TRY(allocate_code(code, input->size ? input->size : strlen(input->data)));
        memcpy(code->bytes, input->data, code->size);
    } else {
        VIA_REQUIRE_AS(input->path, "desc->inputs[i].path");
        VIA_TRY(read_file(input->path, code));
    }
    return recognise(code);
}
