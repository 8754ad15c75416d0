/* Mapping, using and taking. Each function finds the bridge through any handle that was made on
 * it. */
#include "python/native/native.h"

#include <viaduct/opengl.h>

typedef struct batch {
    uint32_t count;
    via_access accesses[VIA_MAX_BATCH];
} batch;

/* A list of (resource, intent). The library refuses too many before it reads one. */
static int to_batch(PyObject *list, void *pointer)
{
    batch *to = pointer;
    Py_ssize_t count = PyList_Size(list);
    to->count = (uint32_t)Py_MIN(count, VIA_MAX_BATCH + 1);
    for (Py_ssize_t i = 0; i < Py_MIN(count, VIA_MAX_BATCH); i++) {
        via_access *access = &to->accesses[i];
        if (!PyArg_ParseTuple(PyList_GetItem(list, i), "KI", &access->resource.id, &access->intent))
            return 0;
    }
    return count >= 0;
}

static PyObject *build_mapping(const via_mapping *mapping)
{
    return Py_BuildValue("NnnKK", PyLong_FromVoidPtr(mapping->pointer),
                         (Py_ssize_t)mapping->row_pitch, (Py_ssize_t)mapping->slice_pitch,
                         (unsigned long long)mapping->surface,
                         (unsigned long long)mapping->texture);
}

static PyObject *map_into(via_bridge *bridge, const batch *batch, via_stream stream,
                          via_mapping *mappings)
{
    CALL(via_map(bridge, batch->accesses, batch->count, stream, mappings));
    PyObject *list = PyList_New(batch->count);
    for (uint32_t i = 0; list && i < batch->count; i++) {
        PyObject *mapping = build_mapping(&mappings[i]);
        if (!mapping || PyList_SetItem(list, i, mapping) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *map(PyObject *module, PyObject *arguments)
{
    handle owner;
    batch batch;
    via_stream stream = NULL;
    PARSE(arguments, "O&O&O&", to_handle, &owner, to_batch, &batch, to_pointer, &stream);
    via_mapping *mappings = PyMem_Malloc(batch.count * sizeof *mappings);
    PyObject *list = mappings ? map_into(owner.bridge, &batch, stream, mappings) : PyErr_NoMemory();
    PyMem_Free(mappings);
    return list;
}

static PyObject *unmap(PyObject *module, PyObject *arguments)
{
    handle owner;
    batch batch;
    via_stream stream = NULL;
    via_resource resources[VIA_MAX_BATCH];
    PARSE(arguments, "O&O&O&", to_handle, &owner, to_batch, &batch, to_pointer, &stream);
    for (uint32_t i = 0; i < Py_MIN(batch.count, VIA_MAX_BATCH); i++)
        resources[i] = batch.accesses[i].resource;
    CALL(via_unmap(owner.bridge, resources, batch.count, stream));
    Py_RETURN_NONE;
}

static PyObject *image_copy(PyObject *module, PyObject *arguments)
{
    handle owner;
    via_resource image;
    uint32_t level = 0;
    void *memory = NULL;
    size_t size = 0;
    int writes = 0;
    via_stream stream = NULL;
    PARSE(arguments, "O&KIO&npO&", to_handle, &owner, &image.id, &level, to_pointer, &memory, &size,
          &writes, to_pointer, &stream);
    CALL(writes ? via_image_copy_from(owner.bridge, image, level, memory, size, stream)
                : via_image_copy_to(owner.bridge, image, level, memory, size, stream));
    Py_RETURN_NONE;
}

static PyObject *gl_begin(PyObject *module, PyObject *arguments)
{
    handle owner;
    batch batch;
    via_gl_use use;
    PARSE(arguments, "O&O&", to_handle, &owner, to_batch, &batch);
    CALL(via_gl_begin(owner.bridge, batch.accesses, batch.count, &use));
    return PyLong_FromUnsignedLongLong(use.id);
}

static PyObject *gl_end(PyObject *module, PyObject *arguments)
{
    handle owner;
    via_gl_use use;
    PARSE(arguments, "O&K", to_handle, &owner, &use.id);
    CALL(via_gl_end(owner.bridge, use));
    Py_RETURN_NONE;
}

static PyObject *ring_map(PyObject *module, PyObject *arguments)
{
    handle ring;
    via_stream stream = NULL;
    via_mapping mapping;
    via_ring_slot slot;
    PARSE(arguments, "O&O&", to_handle, &ring, to_pointer, &stream);
    CALL(via_ring_map(ring.bridge, (via_ring){ring.id}, stream, &mapping, &slot));
    return Py_BuildValue("KN", (unsigned long long)slot.resource.id, build_mapping(&mapping));
}

static PyObject *ring_unmap(PyObject *module, PyObject *arguments)
{
    handle ring;
    via_stream stream = NULL;
    PARSE(arguments, "O&O&", to_handle, &ring, to_pointer, &stream);
    CALL(via_ring_unmap(ring.bridge, (via_ring){ring.id}, stream));
    Py_RETURN_NONE;
}

static PyObject *build_slot(const via_ring_slot *slot)
{
    PyObject *list = PyList_New(slot->member_count);
    for (uint32_t i = 0; list && i < slot->member_count; i++) {
        PyObject *id = PyLong_FromUnsignedLongLong(slot->members[i].id);
        if (!id || PyList_SetItem(list, i, id) < 0)
            Py_CLEAR(list);
    }
    return Py_BuildValue("NK", list, (unsigned long long)slot->frame);
}

static PyObject *ring_acquire(PyObject *module, PyObject *arguments)
{
    handle ring;
    via_ring_slot slot;
    PARSE(arguments, "O&", to_handle, &ring);
    CALL(via_ring_acquire(ring.bridge, (via_ring){ring.id}, &slot));
    return build_slot(&slot);
}

static PyObject *ring_give_back(PyObject *module, PyObject *arguments)
{
    handle ring;
    int publish = 0;
    PARSE(arguments, "O&p", to_handle, &ring, &publish);
    CALL((publish ? via_ring_publish : via_ring_abandon)(ring.bridge, (via_ring){ring.id}));
    Py_RETURN_NONE;
}

static PyObject *ring_take(PyObject *module, PyObject *arguments)
{
    handle ring;
    via_ring_slot slot;
    PARSE(arguments, "O&", to_handle, &ring);
    CALL(via_ring_take(ring.bridge, (via_ring){ring.id}, &slot));
    return build_slot(&slot);
}

static PyObject *ring_release(PyObject *module, PyObject *arguments)
{
    handle ring;
    PARSE(arguments, "O&", to_handle, &ring);
    CALL(via_ring_release(ring.bridge, (via_ring){ring.id}));
    Py_RETURN_NONE;
}

PyMethodDef hand_over_functions[] = {
    FUNCTION(map),          FUNCTION(unmap),        FUNCTION(image_copy),     FUNCTION(gl_begin),
    FUNCTION(gl_end),       FUNCTION(ring_map),     FUNCTION(ring_unmap),     FUNCTION(ring_take),
    FUNCTION(ring_release), FUNCTION(ring_acquire), FUNCTION(ring_give_back), {0},
};
