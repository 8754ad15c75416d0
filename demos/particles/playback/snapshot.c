#include "demos/particles/playback/snapshot.h"

#include "base/common.h"
#include "base/text.h"
#include "demos/app/reading.h"

#include <inttypes.h>

static void warn(snapshot *snapshot, const char *text)
{
    cJSON_AddItemToArray(snapshot->warnings, cJSON_CreateString(text));
}

static via_status keep_warnings(snapshot *snapshot, const via_frame_info *info)
{
    snapshot->warnings = cJSON_CreateArray();
    if (!snapshot->warnings)
        return VIA_NO_MEMORY("the file's warnings");
    for (uint32_t i = 0; i < info->warning_count; i++)
        warn(snapshot, info->warnings[i]);

    char text[VIA_MESSAGE_SIZE];
    VIA_FORMAT(text,
               "left out %" PRIu64 " particles with a gap, a NaN, an infinity or a negative mass",
               info->invalid);
    if (info->invalid != 0)
        warn(snapshot, text);

    size_t placeholders = snapshot->cloud.shape.placeholders + snapshot->scene.placeholders;
    VIA_FORMAT(text,
               "%zu particles share one position far from the rest, as placeholders do, so the "
               "camera does not frame them",
               placeholders);
    if (placeholders != 0)
        warn(snapshot, text);
    return VIA_OK;
}

via_status snapshot_read(via_reader *reader, const char *attribute, snapshot_content content,
                         cloud_basis basis, snapshot *read)
{
    const via_frame_info *info = via_reader_info(reader);
    *read = (snapshot){
        .key = {info->frame, attribute},
        .time = info->time,
        .cloud.basis = basis,
        .attribute = attribute_start(reader, attribute),
    };
    VIA_TRY(reading_skip_attributes(reader, read->attribute.index));

    const via_particle_batch *batch = NULL;
    VIA_TRY(via_reader_next(reader, &batch));
    while (batch->count != 0) {
        if (content == SNAPSHOT_CLOUD)
            VIA_TRY(cloud_add(&read->cloud, info, batch));
        else if (content == SNAPSHOT_SCENE)
            VIA_TRY(scene_add(&read->scene, batch));
        VIA_TRY(attribute_add(&read->attribute, reader, batch));
        VIA_TRY(via_reader_next(reader, &batch));
    }

    attribute_finish(&read->attribute);
    VIA_TRY(cloud_finish(&read->cloud));
    if (read->scene.count != 0)
        VIA_TRY(scene_colour(&read->scene));
    return keep_warnings(read, info);
}

void snapshot_destroy(snapshot *snapshot)
{
    cloud_destroy(&snapshot->cloud);
    scene_destroy(&snapshot->scene);
    attribute_destroy(&snapshot->attribute);
    cJSON_Delete(snapshot->warnings);
    snapshot->warnings = NULL;
}
