/* Copies between a mapped image and a typed array, which convert or refuse. */
#include "base/descriptor.h"
#include "base/text.h"
#include "interop/resources/image.h"
#include "kernels/array/convert.h"

#include <inttypes.h>

#define CHANNEL_AXIS (VIA_CONVERT_AXES - 1)

static const char *const type_names[] = {"",   "I32", "U32", "I64", "U64", "F32",  "F64",
                                         "I8", "U8",  "I16", "U16", "F16", "BF16", "BOOL"};

static via_status read_array(const via_array_desc *theirs, via_array_desc *array)
{
    VIA_REQUIRE_AS(theirs, "array");
    VIA_TRY(VIA_READ_DESC(via_array_desc, array, theirs));
    if (array->type < VIA_SCALAR_I32 || array->type > VIA_SCALAR_BOOL)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "via_array_desc needs a known type");
    if (array->dimensions > VIA_MAX_DIMENSIONS)
        return VIA_FAIL(VIA_ERROR_LIMIT, "an array has at most %d dimensions, not %u",
                        VIA_MAX_DIMENSIONS, array->dimensions);
    VIA_REQUIRE(array->memory);
    VIA_REQUIRE(array->shape);
    return VIA_OK;
}

static via_scalar stored_type(const via_format_info *format)
{
    uint32_t size = format->texel_size / format->channels;
    bool is_signed = format->type == VIA_CHANNEL_SINT || format->type == VIA_CHANNEL_SNORM;
    if (format->type == VIA_CHANNEL_FLOAT || format->type == VIA_CHANNEL_DEPTH)
        return size == sizeof(float) ? VIA_SCALAR_F32 : VIA_SCALAR_F16;
    if (size == sizeof(uint8_t))
        return is_signed ? VIA_SCALAR_I8 : VIA_SCALAR_U8;
    if (size == sizeof(uint16_t))
        return is_signed ? VIA_SCALAR_I16 : VIA_SCALAR_U16;
    return is_signed ? VIA_SCALAR_I32 : VIA_SCALAR_U32;
}

static bool has_sign(via_scalar type)
{
    return type == VIA_SCALAR_I8 || type == VIA_SCALAR_I16 || type == VIA_SCALAR_I32 ||
           type == VIA_SCALAR_I64;
}

static bool widens(via_scalar from, via_scalar to)
{
    if (via_scalar_is_float(from) || via_scalar_is_float(to))
        return false;
    return from == VIA_SCALAR_BOOL ||
           (via_scalar_size(from) < via_scalar_size(to) && (has_sign(to) || !has_sign(from)));
}

/* Floats are converted to and from the fields of these formats' words. Integers are whole words. */
static bool find_fields(via_format format, uint32_t index, via_convert_job *job)
{
    static const struct {
        via_format format;
        via_convert_fields fields;
    } words[] = {
        {VIA_FORMAT_RGB10A2_UNORM, {4, {10, 10, 10, 2}, false}},
        {VIA_FORMAT_R11G11B10_FLOAT, {3, {11, 11, 10}, true}},
        {VIA_FORMAT_D24_UNORM_S8_UINT, {1, {24}, false}},
    };
    bool stencil = via_format_has_stencil(format) && index != 0;
    for (size_t i = 0; i < VIA_COUNT(words) && !stencil; i++) {
        if (words[i].format != format)
            continue;
        if (via_scalar_is_float(job->array_type))
            job->fields = words[i].fields;
        return true;
    }
    return false;
}

static uint32_t value_of_one(const via_format_info *element)
{
    bool is_byte = element->texel_size == element->channels;
    if (element->type == VIA_CHANNEL_SNORM)
        return is_byte ? INT8_MAX : INT16_MAX;
    if (element->type == VIA_CHANNEL_UNORM || element->type == VIA_CHANNEL_SRGB ||
        element->type == VIA_CHANNEL_DEPTH_UNORM)
        return is_byte ? UINT8_MAX : UINT16_MAX;
    return 1;
}

static via_status choose_types(const via_resource_state *resource, uint32_t index,
                               via_convert_job *job)
{
    const via_format_info *format = via_format_get_info(resource->info.format);
    const via_format_info *element =
        via_format_get_info(via_level_of(&resource->info, index).element);
    job->image_type = stored_type(element);
    job->image_channels = element->channels;
    job->one = value_of_one(element);

    bool converts = via_scalar_is_float(job->array_type);
    const char *others = "or a float";
    if (find_fields(resource->info.format, index, job)) {
        others = "for whole words, or a float";
    } else if (format->layout == VIA_LAYOUT_PACKED || format->layout == VIA_LAYOUT_COMPRESSED) {
        converts = false;
        others = "because only whole words of this format are copied";
    } else if (element->type == VIA_CHANNEL_UINT || element->type == VIA_CHANNEL_SINT) {
        converts = job->to_array ? widens(job->image_type, job->array_type)
                                 : widens(job->array_type, job->image_type);
        others = "or an integer that loses no value in the copy";
    } else if (format->type == VIA_CHANNEL_SRGB) {
        converts = false;
        others = "because floats could mean linear light or encoded values";
    }

    if (converts || job->array_type == job->image_type)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                    "'%s' is %s, and the array has VIA_SCALAR_%s; it needs VIA_SCALAR_%s, %s",
                    resource->label, format->name, type_names[job->array_type],
                    type_names[job->image_type], others);
}

/* Whether the array's axes are the level's from `first` on. Those that it lacks must be 1 long. */
static bool has_axes(const via_array_desc *array, const uint64_t *extents, uint32_t first)
{
    if (first + array->dimensions < CHANNEL_AXIS || first + array->dimensions > VIA_CONVERT_AXES)
        return false;

    for (uint32_t axis = 0; axis < VIA_CONVERT_AXES; axis++) {
        bool present = axis >= first && axis < first + array->dimensions;
        uint64_t extent = present ? array->shape[axis - first] : 1;
        bool lacks_alpha = axis == CHANNEL_AXIS && extent == 3 && extents[axis] == 4;
        if (extent != extents[axis] && !lacks_alpha)
            return false;
    }
    return true;
}

static via_status refuse_shape(const via_resource_state *resource, uint32_t index,
                               const via_array_desc *array, const uint64_t *extents)
{
    char shape[VIA_MESSAGE_SIZE] = "";
    for (uint32_t axis = 0; axis < array->dimensions; axis++)
        VIA_APPEND(shape, "%s%" PRIu64, axis != 0 ? ", " : "", array->shape[axis]);
    return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                    "the array has the shape (%s), but the depth, height, width and channels of "
                    "level %u of '%s' are (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
                    shape, index, resource->label, extents[0], extents[1], extents[2], extents[3]);
}

static via_status lay_out(const via_resource_state *resource, uint32_t index,
                          const via_array_desc *array, via_convert_job *job)
{
    via_level level = via_level_of(&resource->info, index);
    const uint64_t extents[] = {level.depth, level.height, level.width,
                                job->fields.count ? job->fields.count : job->image_channels};
    uint32_t first = has_axes(array, extents, 1) ? 1 : 0;
    if (!has_axes(array, extents, first))
        return refuse_shape(resource, index, array, extents);

    bool has_channels = first + array->dimensions == VIA_CONVERT_AXES;
    job->array_channels = has_channels ? (uint32_t)array->shape[array->dimensions - 1] : 1;

    uint64_t offsets = (uintptr_t)array->memory;
    int64_t packed = (int64_t)via_scalar_size(array->type);
    for (uint32_t place = VIA_CONVERT_AXES; place-- > first;) {
        uint32_t axis = place - first;
        if (axis >= array->dimensions || array->shape[axis] == 1)
            continue;
        int64_t stride = array->strides ? array->strides[axis] : packed;
        if (stride == 0 && job->to_array)
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                            "an array that is written cannot have a stride of zero");
        job->strides[place] = stride;
        offsets |= (uint64_t)stride;
        packed *= (int64_t)array->shape[axis];
    }
    if (offsets % via_scalar_size(array->type) != 0)
        return VIA_FAIL(
            VIA_ERROR_INVALID_ARGUMENT,
            "an array's memory and strides must be aligned to its elements of %zu bytes",
            via_scalar_size(array->type));
    return VIA_OK;
}

static via_status convert_level(via_bridge *bridge, via_resource image, uint32_t index,
                                const via_array_desc *theirs, bool to_array, via_stream stream)
{
    via_array_desc array;
    via_resource_state *resource = NULL;
    VIA_TRY(read_array(theirs, &array));
    VIA_TRY(via_image_find_for_copy(bridge, image, index, stream, &resource));

    if (!resource->levels[index].pointer && !resource->levels[index].surface)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "'%s' is compressed and has no surface; use via_image_copy_from or "
                        "via_image_copy_to",
                        resource->label);

    via_convert_job job = {
        .array = (char *)array.memory, .array_type = array.type, .to_array = to_array};
    VIA_TRY(choose_types(resource, index, &job));
    VIA_TRY(lay_out(resource, index, &array, &job));
    if (via_format_is(resource->info.format, VIA_LAYOUT_COMPRESSED) &&
        job.array_channels != job.image_channels)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "a block of '%s' has %u words, not %u",
                        resource->label, job.image_channels, job.array_channels);

    /* A cube whose faces are mapped apart has several mappings for a level. */
    char *first = job.array;
    for (int64_t slice = 0; index < via_mapping_count(&resource->info);
         index += via_level_count(&resource->info), slice += job.image.depth) {
        job.image = resource->levels[index];
        if (job.image.depth == 0)
            break;
        job.array = first + slice * job.strides[0];
        VIA_TRY(bridge->compute->ops->image->convert(bridge->compute, &job, stream));
    }
    return VIA_OK;
}

via_status via_image_copy_from_array(via_bridge *bridge, via_resource image, uint32_t level,
                                     const via_array_desc *array, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, convert_level(bridge, image, level, array, false, stream));
}

via_status via_image_copy_to_array(via_bridge *bridge, via_resource image, uint32_t level,
                                   const via_array_desc *array, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, convert_level(bridge, image, level, array, true, stream));
}
