#include "view/scene/scene_pass.h"

#include "base/common.h"
#include "kernels/common/dispatch.h"
#include "kernels/scene/prepare.h"
#include "kernels/scene/primitives.h"
#include "view/scene/camera.h"
#include "view/scene/drawn_item.h"

#include <inttypes.h>
#include <stdlib.h>

#define ALIGNMENT 256

/* Where each part of the storage starts, in bytes. It begins with the table of items. Everything
 * before `picked` comes from the host. */
typedef struct layout {
    size_t surveys;
    size_t palettes;
    size_t picked;
    size_t queue;
    size_t keys;
    size_t derived; /* each item's normals or bricks, in turn */
    size_t size;
} layout;

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool runs_on_host(const via_scene_pass *pass)
{
    return via_bridge_get_info(pass->bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS;
}

static bool needs_normals(const via_item *item)
{
    uint32_t lighting = item->desc.flags & (VIA_ITEM_SMOOTH | VIA_ITEM_UNLIT);
    return item->desc.kind == VIA_ITEM_MESH && lighting == VIA_ITEM_SMOOTH &&
           via_item_has(item, VIA_ITEM_INDICES) && !via_item_has(item, VIA_ITEM_VECTORS);
}

static bool needs_bricks(const via_item *item)
{
    return item->desc.kind == VIA_ITEM_VOLUME && item->desc.volume_style != VIA_VOLUME_SLICES;
}

static size_t derived_size(const via_item *item)
{
    if (!needs_bricks(item))
        return needs_normals(item) ? aligned(3 * sizeof(float) * item->geometry.vertices) : 0;

    size_t size = sizeof(via_brick);
    for (int axis = 0; axis < 3; axis++)
        size *= (size_t)via_bricks_along(
            (int32_t)item->geometry.arrays[VIA_ITEM_POSITIONS].grid.shape[axis]);
    return aligned(size);
}

static void list_some(via_scene_pass *pass, bool translucent)
{
    const via_item *items = pass->only ? pass->only : pass->scene->items;
    for (size_t i = 0; i < (pass->only ? 1 : pass->scene->count); i++) {
        if ((pass->only || via_item_is_visible(&items[i])) &&
            via_item_is_translucent(&items[i]) == translucent)
            pass->items[pass->table.count++] = &items[i];
    }
}

static via_status list_items(via_scene_pass *pass)
{
    pass->items = (const via_item **)calloc(pass->scene->count + 1, sizeof *pass->items);
    pass->mapped = calloc(VIA_ITEM_ROLES * pass->scene->count + 1, sizeof *pass->mapped);
    if (!pass->items || !pass->mapped)
        return VIA_NO_MEMORY("a scene's items");

    pass->table.count = 0;
    list_some(pass, false);
    pass->table.opaque = pass->table.count;
    list_some(pass, true);

    uint64_t primitives = 0;
    for (uint32_t i = 0; i < pass->table.count; i++)
        primitives += pass->items[i]->geometry.primitives;
    if (primitives > VIA_MAX_PRIMITIVES)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "the visible items have %" PRIu64 " primitives, and a frame at most %u",
                        primitives, VIA_MAX_PRIMITIVES);
    return VIA_OK;
}

static layout lay_out(const via_scene_pass *pass)
{
    size_t colours = 0;
    size_t derived = 0;
    for (uint32_t i = 0; i < pass->table.count; i++) {
        colours += pass->items[i]->palette_size;
        derived += derived_size(pass->items[i]);
    }

    layout at = {.surveys = pass->table.count * sizeof(via_drawn_item)};
    at.palettes = at.surveys + pass->table.count * sizeof(via_survey);
    at.picked = aligned(at.palettes + colours * sizeof(uint32_t));
    at.queue = aligned(at.picked + sizeof(via_picked));
    at.keys = aligned(at.queue + (runs_on_host(pass) ? 0 : sizeof(via_primitive_queue)));
    at.derived = aligned(at.keys + via_size_of_keys(&pass->target));
    at.size = at.derived + derived;
    return at;
}

/* `count`, if the buffer is not among the first `count`. */
static uint32_t place_of(const via_scene_pass *pass, uint32_t count, via_resource buffer)
{
    uint32_t place = 0;
    while (place < count && pass->mapped[place].id != buffer.id)
        place++;
    return place;
}

static uint32_t list_buffers(const via_scene_pass *pass)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->table.count; i++) {
        for (via_item_role role = 0; role < VIA_ITEM_ROLES; role++) {
            via_resource buffer = pass->items[i]->geometry.arrays[role].buffer;
            if (buffer.id != 0 && place_of(pass, count, buffer) == count)
                pass->mapped[count++] = buffer;
        }
    }
    pass->mapped[count] = pass->scene->storage.resource;
    return count + 1;
}

static via_status map_all(via_scene_pass *pass, uint32_t count, via_mapping *mappings)
{
    if (count - 1 > VIA_MAX_SCENE_BUFFERS)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "the visible items use %u shared buffers, and a frame at most %d; let "
                        "several items share one",
                        count - 1, VIA_MAX_SCENE_BUFFERS);

    via_access accesses[VIA_MAX_SCENE_BUFFERS + 1];
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){pass->mapped[i], i + 1 < count ? VIA_READ : VIA_DISCARD};
    VIA_TRY(via_map(pass->bridge, accesses, count, pass->stream, mappings));
    pass->mapped_count = count;
    return VIA_OK;
}

static via_drawn_item describe(const via_scene_pass *pass, const via_item *item,
                               const via_mapping *mappings)
{
    const char *memory[VIA_ITEM_ROLES];
    for (via_item_role role = 0; role < VIA_ITEM_ROLES; role++) {
        const via_item_array *array = &item->geometry.arrays[role];
        memory[role] = array->grid.memory;
        if (array->buffer.id != 0 && via_grid_count(&array->grid) != 0)
            memory[role] =
                (char *)mappings[place_of(pass, pass->mapped_count, array->buffer)].pointer +
                array->offset;
    }
    return via_drawn_item_of(item, memory, &pass->viewpoint, pass->target.samples);
}

static void fill_table(via_scene_pass *pass, layout at, const via_mapping *mappings)
{
    char *storage = mappings[pass->mapped_count - 1].pointer;
    pass->table.items = (void *)storage;
    pass->picked = (void *)(storage + at.picked);
    pass->queue = storage + at.queue;
    pass->target.keys = (void *)(storage + at.keys);

    uint32_t id = 0;
    for (uint32_t i = 0; i < pass->table.count; i++) {
        const via_item *item = pass->items[i];
        via_drawn_item *drawn = &pass->drawn[i];
        size_t palette_size = item->palette_size * sizeof *item->palette;
        *drawn = describe(pass, item, mappings);
        drawn->first_id = id;
        drawn->survey = (void *)(storage + at.surveys + i * sizeof(via_survey));
        drawn->palette = palette_size != 0 ? (void *)(storage + at.palettes) : NULL;
        memcpy((char *)pass->drawn + at.palettes, item->palette, palette_size);
        if (needs_normals(item))
            via_drawn_item_set_normals(drawn, storage + at.derived);
        else if (needs_bricks(item))
            drawn->bricks = (void *)(storage + at.derived);

        id += drawn->primitives;
        at.palettes += palette_size;
        at.derived += derived_size(item);
    }
}

static via_status store_table(const via_scene_pass *pass, size_t size)
{
    size_t most = runs_on_host(pass) ? VIA_STORE_WORDS_PER_CALL : VIA_STORE_WORDS_PER_LAUNCH;
    via_store_job job = {0};
    for (size_t done = 0; done < size; done += job.count * sizeof *job.words) {
        job.to = (void *)((char *)pass->table.items + done);
        job.count = VIA_MIN((size - done) / sizeof *job.words, most);
        memcpy(job.words, (const char *)pass->drawn + done, job.count * sizeof *job.words);
        VIA_TRY(via_dispatch(&via_store_kernel, pass->bridge, &job,
                             offsetof(via_store_job, words) + job.count * sizeof *job.words,
                             pass->stream));
    }
    return VIA_OK;
}

static via_status begin(via_scene_pass *pass)
{
    VIA_TRY(list_items(pass));
    layout at = lay_out(pass);
    VIA_TRY(via_scratch_buffer_reserve(pass->bridge, &pass->scene->storage, at.size,
                                       "the viewer's scene"));

    uint32_t count = list_buffers(pass);
    via_mapping *mappings = calloc(count, sizeof *mappings);
    pass->drawn = calloc(1, at.picked + 1);
    if (!mappings || !pass->drawn) {
        free(mappings);
        return VIA_NO_MEMORY("a scene's items");
    }

    via_status status = map_all(pass, count, mappings);
    if (status == VIA_OK)
        fill_table(pass, at, mappings);
    free(mappings);
    return status == VIA_OK ? store_table(pass, at.picked) : status;
}

via_status via_scene_pass_run(via_scene_pass *pass,
                              via_status (*work)(const via_scene_pass *pass, void *user),
                              void *user)
{
    via_status status = begin(pass);
    if (status == VIA_OK)
        status = work(pass, user);
    if (pass->mapped_count != 0)
        status = VIA_FIRST_FAILURE(
            status, via_unmap(pass->bridge, pass->mapped, pass->mapped_count, pass->stream));

    free((void *)pass->items);
    free(pass->mapped);
    free(pass->drawn);
    return status;
}

static via_status run_on_item(const via_scene_pass *pass, const via_kernel *kernel, uint32_t index,
                              const void *scratch)
{
    via_item_job job = {pass->target, (void *)scratch, &pass->table.items[index],
                        pass->drawn[index]};
    return via_dispatch(kernel, pass->bridge, &job, offsetof(via_item_job, item), pass->stream);
}

static via_status read_survey(const via_scene_pass *pass, void *survey)
{
    VIA_TRY(run_on_item(pass, &via_survey_kernel, 0, NULL));
    return via_memory_read(pass->bridge, pass->drawn[0].survey, survey, sizeof(via_survey),
                           pass->stream);
}

via_status via_scene_survey(via_bridge *bridge, via_stream stream, via_scene *scene,
                            const via_item *item, via_survey *survey)
{
    *survey = (via_survey){0};
    via_scene_pass pass = {bridge, stream, scene, .viewpoint.camera = via_camera_default(),
                           .only = item};
    return item->geometry.primitives != 0 ? via_scene_pass_run(&pass, read_survey, survey) : VIA_OK;
}

via_scene_clear_job via_scene_pass_start_from(const via_scene_pass *pass, const via_pass *points)
{
    const via_point_style *style = &points->style;
    float distance = pass->viewpoint.camera.distance;
    return (via_scene_clear_job){
        .point_keys = points->framebuffer.depth,
        .point_nearest = style->nearest / distance,
        .point_offset = pass->target.orthographic ? 1 - style->orthographic_depth / distance : 0,
    };
}

/* Picking in a translucent volume needs its range too. */
static via_status prepare(const via_scene_pass *pass, uint32_t index, bool shades)
{
    const via_item *item = pass->items[index];
    if (via_item_finds_range(item) && (shades || via_item_is_translucent(item)))
        VIA_TRY(run_on_item(pass, &via_survey_kernel, index, NULL));
    if (needs_normals(item) && shades)
        VIA_TRY(run_on_item(pass, &via_normals_kernel, index, pass->drawn[index].vectors.memory));
    return needs_bricks(item) ? run_on_item(pass, &via_bricks_kernel, index, NULL) : VIA_OK;
}

/* Volumes come last, so that their rays end at what is drawn already. */
via_status via_scene_pass_draw(const via_scene_pass *pass, const via_scene_clear_job *start)
{
    via_scene_clear_job clear = start ? *start : (via_scene_clear_job){0};
    clear.target = pass->target;
    for (uint32_t i = 0; i < pass->table.count; i++)
        VIA_TRY(prepare(pass, i, start != NULL));
    VIA_TRY(VIA_DISPATCH(via_scene_clear, pass->bridge, &clear, pass->stream));

    for (uint32_t i = 0; i < pass->table.opaque; i++) {
        if (pass->drawn[i].kind != VIA_ITEM_VOLUME)
            VIA_TRY(run_on_item(pass, &via_primitives_kernel, i, pass->queue));
    }
    for (uint32_t i = 0; i < pass->table.opaque; i++) {
        if (pass->drawn[i].kind == VIA_ITEM_VOLUME)
            VIA_TRY(run_on_item(pass, &via_opaque_volume_kernel, i, NULL));
    }
    return VIA_OK;
}
