/* Making bridges, resources and rings. */
#include "python/native/native.h"

#include <viaduct/opengl.h>

static via_status destroy_bridge(const handle *handle)
{
    return via_bridge_destroy(handle->bridge);
}

static via_status destroy_resource(const handle *handle)
{
    return via_resource_destroy(handle->bridge, (via_resource){handle->id});
}

static via_status destroy_ring(const handle *handle)
{
    return via_ring_destroy(handle->bridge, (via_ring){handle->id});
}

static PyObject *bridge_create(PyObject *module, PyObject *arguments)
{
    via_bridge_desc desc = {.struct_size = sizeof desc};
    via_bridge *bridge = NULL;
    PARSE(arguments, "IIIIII", &desc.compute, &desc.api, &desc.transport, &desc.flags, &desc.device,
          &desc.timeout_ms);
    CALL(via_bridge_create(&desc, &bridge));
    return wrap_handle((handle){.destroy = destroy_bridge, .bridge = bridge});
}

static PyObject *bridge_info(PyObject *module, PyObject *arguments)
{
    handle bridge;
    PARSE(arguments, "O&", to_handle, &bridge);
    const via_bridge_info *info = via_bridge_get_info(bridge.bridge);
    return Py_BuildValue("sssiyyy", via_compute_name(info->compute), via_api_name(info->api),
                         via_transport_name(info->transport), info->cuda_device,
                         info->compute_device, info->graphics_device, info->fallback);
}

static PyObject *bridge_wait(PyObject *module, PyObject *arguments)
{
    handle bridge;
    PARSE(arguments, "O&", to_handle, &bridge);
    CALL(via_bridge_wait(bridge.bridge));
    Py_RETURN_NONE;
}

static PyObject *format_info(PyObject *module, PyObject *arguments)
{
    via_format format = VIA_FORMAT_NONE;
    PARSE(arguments, "I", &format);
    const via_format_info *info = via_format_get_info(format);
    if (!info)
        Py_RETURN_NONE;
    return Py_BuildValue("sIIII(II)", info->name, info->type, info->channels, info->texel_size,
                         info->layout, info->elements[0], info->elements[1]);
}

/* A buffer is (label, size), and an image (label, shape, format, width, height, depth, levels,
 * usage). */
typedef struct blueprint {
    via_buffer_desc buffer;
    via_image_desc image;
    bool is_image;
} blueprint;

static int to_blueprint(PyObject *tuple, void *pointer)
{
    blueprint *to = pointer;
    via_image_desc *image = &to->image;
    *to = (blueprint){.buffer.struct_size = sizeof to->buffer,
                      .image.struct_size = sizeof to->image,
                      .is_image = PyTuple_Size(tuple) != 2};
    if (!to->is_image)
        return PyArg_ParseTuple(tuple, "zn", &to->buffer.label, &to->buffer.size);
    return PyArg_ParseTuple(tuple, "zIIIIIII", &image->label, &image->shape, &image->format,
                            &image->width, &image->height, &image->depth, &image->levels,
                            &image->usage);
}

static PyObject *wrap_made(handle bridge, via_status (*destroy)(const handle *), uint64_t id)
{
    bridge.destroy = destroy;
    bridge.id = id;
    return Py_BuildValue("NK", wrap_handle(bridge), (unsigned long long)id);
}

static PyObject *resource_create(PyObject *module, PyObject *arguments)
{
    handle bridge;
    blueprint plan;
    via_resource resource;
    PARSE(arguments, "O&O&", to_handle, &bridge, to_blueprint, &plan);
    CALL(plan.is_image ? via_image_create(bridge.bridge, &plan.image, &resource)
                       : via_buffer_create(bridge.bridge, &plan.buffer, &resource));
    return wrap_made(bridge, destroy_resource, resource.id);
}

static PyObject *resource_info(PyObject *module, PyObject *arguments)
{
    handle owner;
    via_resource resource;
    const via_resource_info *info = NULL;
    PARSE(arguments, "O&K", to_handle, &owner, &resource.id);
    CALL(via_resource_get_info(owner.bridge, resource, &info));
    return Py_BuildValue("nIIIIII", (Py_ssize_t)info->size, info->shape, info->format, info->width,
                         info->height, info->depth, info->levels);
}

/* The library refuses too many members before it reads one. */
static PyObject *ring_create(PyObject *module, PyObject *arguments)
{
    handle bridge;
    PyObject *list = NULL;
    blueprint plans[VIA_MAX_RING_MEMBERS];
    via_ring_member members[VIA_MAX_RING_MEMBERS];
    via_ring ring;
    via_ring_desc desc = {.struct_size = sizeof desc, .members = members};
    PARSE(arguments, "O&O!III", to_handle, &bridge, &PyList_Type, &list, &desc.mode,
          &desc.slot_count, &desc.flags);

    desc.member_count = (uint32_t)PyList_Size(list);
    for (uint32_t i = 0; i < Py_MIN(desc.member_count, VIA_MAX_RING_MEMBERS); i++) {
        if (!to_blueprint(PyList_GetItem(list, i), &plans[i]))
            return NULL;
        members[i] = plans[i].is_image ? (via_ring_member){.image = &plans[i].image}
                                       : (via_ring_member){.buffer = &plans[i].buffer};
    }
    CALL(via_ring_create(bridge.bridge, &desc, &ring));
    return wrap_made(bridge, destroy_ring, ring.id);
}

static PyObject *gl_register(PyObject *module, PyObject *arguments)
{
    handle bridge;
    via_resource resource;
    via_gl_object_desc desc = {.struct_size = sizeof desc};
    PARSE(arguments, "O&IIz", to_handle, &bridge, &desc.name, &desc.target, &desc.label);
    CALL(via_gl_register(bridge.bridge, &desc, &resource));
    return wrap_made(bridge, destroy_resource, resource.id);
}

static PyObject *gl_name(PyObject *module, PyObject *arguments)
{
    handle owner;
    via_resource resource;
    uint32_t name = 0;
    PARSE(arguments, "O&K", to_handle, &owner, &resource.id);
    CALL(via_gl_get_name(owner.bridge, resource, &name));
    return PyLong_FromUnsignedLong(name);
}

PyMethodDef bridge_functions[] = {
    FUNCTION(bridge_create),   FUNCTION(bridge_info),
    FUNCTION(bridge_wait),     FUNCTION(format_info),
    FUNCTION(resource_create), FUNCTION(resource_info),
    FUNCTION(ring_create),     FUNCTION(gl_register),
    FUNCTION(gl_name),         {0},
};
