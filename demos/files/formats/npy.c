#include "demos/files/formats/npy.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define PREAMBLE_SIZE 8 /* the magic, then the version */
#define VERSION_BYTE 6
#define LONGEST_HEADER 16384
#define WHERE "inside its header"

/* What follows the key in the header, which is a Python dictionary. */
static const char *value_of(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static via_status read_type(const source *source, const char *text, field *element)
{
    const char *type = value_of(text, "descr");
    if (type[0] == '[')
        return SOURCE_FAIL(source, "is a structured array; save a plain array of numbers");

    size_t length = strcspn(type, "'\"");
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it does not follow strcspn */
    if (length != 3 || !strchr("<>|=", type[0]) || !strchr("iufb", type[1]) ||
        !strchr(type[1] == 'f' ? "248" : "1248", type[2]))
        return SOURCE_FAIL(source, "holds the type '%.*s'; only integers and floats can be read",
                           (int)VIA_MIN(length, 16), type);

    *element = (field){type[1] == 'b' ? FIELD_UNSIGNED : (field_kind)type[1],
                       (uint8_t)(type[2] - '0'), type[0] == '>'};
    return VIA_OK;
}

static via_status read_shape(const source *source, const char *text, npy_header *header)
{
    const char *shape = value_of(text, "shape");
    uint64_t *extents[] = {&header->rows, &header->columns};
    header->rows = header->columns = 1;
    if (*shape++ != '(')
        return SOURCE_FAIL(source, "has a damaged header: it gives no shape");

    for (; *(shape += strspn(shape, "L, ")) != ')'; header->dimensions++) {
        char *end = NULL;
        errno = 0;
        uint64_t extent = strtoull(shape, &end, 10);
        if (!isdigit((unsigned char)*shape) || errno != 0)
            return SOURCE_FAIL(source, "has a damaged header: its shape is not whole numbers");
        if (header->dimensions == (int)VIA_COUNT(extents))
            return SOURCE_FAIL(source, "has more than two dimensions; reshape it first");
        *extents[header->dimensions] = extent;
        shape = end;
    }
    return VIA_OK;
}

via_status npy_read_header(source *source, npy_header *header)
{
    const unsigned char *data = NULL;
    VIA_TRY(source_take(source, PREAMBLE_SIZE, WHERE, &data));
    unsigned version = data[VERSION_BYTE];
    if (version < 1 || version > 3)
        return SOURCE_FAIL(source, "is a .npy file of version %u; 1 to 3 can be read", version);

    size_t length_size = version == 1 ? 2 : 4;
    VIA_TRY(source_take(source, length_size, WHERE, &data));
    size_t length = (size_t)field_bits(data, length_size, false);
    if (length >= LONGEST_HEADER)
        return SOURCE_FAIL(source, "has a header of %zu bytes, too long for a plain array", length);

    char text[LONGEST_HEADER];
    VIA_TRY(source_take(source, length, WHERE, &data));
    memcpy(text, data, length);
    text[length] = '\0';

    *header = (npy_header){.by_column = value_of(text, "fortran_order")[0] == 'T'};
    VIA_TRY(read_type(source, text, &header->element));
    VIA_TRY(read_shape(source, text, header));

    uint64_t count = 0;
    if (__builtin_mul_overflow(header->rows, header->columns, &count))
        count = UINT64_MAX;
    return source_check_claim(source, count, header->element.size, "numbers");
}
