#include "image_errands.h"

#include "dispatch.h"
#include "support/random.h"

via_status picture_wrap(trial *trial, via_resource image, picture *created)
{
    created->image = image;
    VIA_TRY(via_resource_get_info(trial->bridge, image, &created->info));
    size_t size = created->info->size;
    VIA_TRY(trial_random_bytes(trial, size, &created->texels));
    VIA_TRY(trial_random_bytes(trial, size, &created->found));
    memset(created->texels, 0, size);
    VIA_TRY(trial_memory(trial, size, &created->memory));
    return via_memory_write(trial->bridge, created->memory, created->found, size, trial->stream);
}

via_status picture_create(trial *trial, via_image_desc desc, picture *created)
{
    via_resource image;
    desc.struct_size = sizeof desc;
    desc.label = "specimen";
    VIA_TRY(via_image_create(trial->bridge, &desc, &image));
    VIA_TRY(trial_keep(trial, image));
    return picture_wrap(trial, image, created);
}

void picture_randomise(trial *trial, picture *picture)
{
    const via_format_info *format = via_format_get_info(picture->info->format);
    size_t channel_size = format->texel_size / format->channels;
    for (size_t i = 0; i < picture->info->size; i++) {
        uint32_t byte = via_random_below(&trial->random, 256);
        bool highest = i % channel_size == channel_size - 1;
        if (highest && format->type == VIA_CHANNEL_FLOAT)
            byte = (byte & 0xbf) | 0x10;
        if (highest && format->type == VIA_CHANNEL_DEPTH)
            byte = (byte & 0x3e) | 0x30;
        picture->texels[i] = (uint8_t)byte;
    }
}

via_status picture_queue_kernels(const trial *trial, via_resource image, via_texel_action action,
                                 uint8_t *memory)
{
    const via_resource_info *info = NULL;
    VIA_TRY(via_resource_get_info(trial->bridge, image, &info));
    via_texel_job job = {.texel_size = via_format_get_info(info->format)->texel_size,
                         .action = action};

    for (uint32_t level = 0; level < info->levels; level++) {
        via_level size = via_level_of(info, level);
        for (uint32_t layer = 0; layer < size.depth; layer += job.level.depth) {
            job.packed = memory + size.offset + layer * size.row_size * size.height;
            VIA_TRY(via_image_get_level(trial->bridge, image, level, layer, &job.level));
            VIA_TRY(VIA_DISPATCH(via_texels, trial->bridge, &job, trial->stream));
        }
    }
    return VIA_OK;
}

via_status picture_run_kernel(const trial *trial, via_resource image, via_texel_action action,
                              uint8_t *memory)
{
    via_mapping mapped;
    via_access access = {image, action == VIA_TEXELS_STORE ? VIA_DISCARD : VIA_READ};
    VIA_TRY(via_map(trial->bridge, &access, 1, trial->stream, &mapped));
    via_status status = picture_queue_kernels(trial, image, action, memory);
    return via_first_failure(status, via_unmap(trial->bridge, &image, 1, trial->stream));
}

static via_status compare_levels(const picture *picture, const uint8_t *found, const char *what)
{
    const via_resource_info *info = picture->info;
    for (uint32_t index = 0; index < info->levels; index++) {
        via_level level = via_level_of(info, index);
        if (trial_compare(found + level.offset, picture->texels + level.offset, level.size, what) !=
            VIA_OK)
            return VIA_FAIL(VIA_ERROR_DRIVER, "%s, level %u of %u by %u by %u: %s",
                            via_format_get_info(info->format)->name, index, info->width,
                            info->height, info->depth, via_error_message());
    }
    return VIA_OK;
}

via_status picture_kernel_store(trial *trial, const picture *picture)
{
    VIA_TRY(via_memory_write(trial->bridge, picture->memory, picture->texels, picture->info->size,
                             trial->stream));
    return picture_run_kernel(trial, picture->image, VIA_TEXELS_STORE, picture->memory);
}

via_status picture_kernel_expect(trial *trial, const picture *picture)
{
    VIA_TRY(picture_run_kernel(trial, picture->image, VIA_TEXELS_FETCH, picture->memory));
    VIA_TRY(via_memory_read(trial->bridge, picture->memory, picture->found, picture->info->size,
                            trial->stream));
    return compare_levels(picture, picture->found, "what a kernel read");
}

via_status picture_graphics_store(trial *trial, const picture *picture)
{
    VIA_TRY(painter_finish(trial->painter));
    memcpy(trial->painter->tray, picture->texels, picture->info->size);
    return painter_do(trial->painter, (painter_copy){.resource = picture->image, .store = true});
}

via_status picture_graphics_expect(trial *trial, const picture *picture)
{
    VIA_TRY(painter_finish(trial->painter));
    memset(trial->painter->tray, PAINTER_UNWRITTEN, picture->info->size);
    VIA_TRY(painter_do(trial->painter, (painter_copy){.resource = picture->image}));
    VIA_TRY(painter_finish(trial->painter));
    return compare_levels(picture, trial->painter->tray, "what graphics read");
}

via_status picture_round_trip(trial *trial, picture *picture)
{
    picture_randomise(trial, picture);
    VIA_TRY(picture_kernel_store(trial, picture));
    VIA_TRY(picture_graphics_expect(trial, picture));

    picture_randomise(trial, picture);
    VIA_TRY(picture_graphics_store(trial, picture));
    return picture_kernel_expect(trial, picture);
}
