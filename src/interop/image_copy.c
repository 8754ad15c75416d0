/* Copies between a mapped image and packed texels in compute memory. */
#include "interop/refusal.h"
#include "interop/resource.h"

static via_status check_copy(const via_record *record, uint32_t index, size_t size)
{
    VIA_TRY(via_record_require_image(record, true));
    if (index >= record->info.levels)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "'%s' has %u levels, so no level %u", record->label,
                        record->info.levels, index);
    if (record->entry.state != VIA_STATE_MAPPED)
        return via_refuse(VIA_ERROR_NOT_MAPPED, "copy a level of", &record->entry);

    size_t needed = via_level_of(&record->info, index).size;
    if (size < needed)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "level %u of '%s' takes %zu bytes, not %zu", index,
                        record->label, needed, size);
    return VIA_OK;
}

static via_status copy_level(via_bridge *bridge, via_resource image, uint32_t index,
                             via_texel_copy copy, size_t size, via_stream stream)
{
    via_compute_side *compute = bridge->compute;
    via_record *record = NULL;
    VIA_REQUIRE(copy.packed);
    VIA_TRY(via_record_find(bridge, image, &record));
    VIA_TRY(check_copy(record, index, size));
    VIA_TRY(compute->ops->stream_identify(compute, stream, &(uint64_t){0}));

    /* A cube whose faces are mapped apart has several mappings for a level. */
    via_level level = via_level_of(&record->info, index);
    for (; index < via_mapping_count(&record->info); index += record->info.levels) {
        level.depth = record->levels[index].depth;
        if (level.depth != 0)
            VIA_TRY(
                compute->ops->image->copy(compute, &level, &record->levels[index], copy, stream));
        copy.packed = (char *)copy.packed + level.row_size * level.height * level.depth;
    }
    return VIA_OK;
}

via_status via_image_copy_from(via_bridge *bridge, via_resource image, uint32_t level,
                               const void *memory, size_t size, via_stream stream)
{
    via_texel_copy copy = {.packed = (void *)memory};
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, copy_level(bridge, image, level, copy, size, stream));
}

via_status via_image_copy_to(via_bridge *bridge, via_resource image, uint32_t level, void *memory,
                             size_t size, via_stream stream)
{
    via_texel_copy copy = {.packed = memory, .to_packed = true};
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, copy_level(bridge, image, level, copy, size, stream));
}
