#include "demos/files/formats/records.h"

/* With a constant field, the compiler leaves one load in the loop. */
static inline __attribute__((always_inline)) void
decode_as(field field, const unsigned char *data, size_t stride, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = field_read(field, data + i * stride);
}

#define DECODE_IF(kind_, size_)                                                                    \
    if (field.kind == (kind_) && field.size == (size_)) {                                          \
        if (field.big_endian)                                                                      \
            decode_as((struct field){kind_, size_, true}, data, stride, count, values);            \
        else                                                                                       \
            decode_as((struct field){kind_, size_, false}, data, stride, count, values);           \
        return;                                                                                    \
    }

void records_decode_field(field field, const unsigned char *data, size_t stride, size_t count,
                          double *values)
{
    DECODE_IF(FIELD_FLOAT, 4)
    DECODE_IF(FIELD_FLOAT, 8)
    DECODE_IF(FIELD_SIGNED, 4)
    DECODE_IF(FIELD_UNSIGNED, 1)
    DECODE_IF(FIELD_UNSIGNED, 2)
    decode_as(field, data, stride, count, values);
}

via_status records_read(source *source, const record_layout *layout, uint64_t left,
                        particle_batch *batch)
{
    const unsigned char *data = NULL;
    batch->count = (size_t)VIA_MIN(left, VIA_MIN(PARTICLE_BATCH, SOURCE_WINDOW / layout->size));
    VIA_TRY(source_take(source, batch->count * layout->size, "before its last particle", &data));

    for (size_t i = 0; i < ATTRIBUTES; i++) {
        if (layout->fields[i].size != 0)
            records_decode_field(layout->fields[i], data + layout->offsets[i], layout->size,
                                 batch->count, batch->values[i]);
    }
    return VIA_OK;
}
