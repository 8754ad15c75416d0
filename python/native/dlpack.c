/* Reading and making DLPack capsules: of version 1, and the unversioned ones that older libraries
 * ask for. */
#include "python/native/native.h"

#include <dlpack/dlpack.h>

#ifndef DLPACK_MAJOR_VERSION
#error "DLPack 1 is needed, and this header is older; ./dev installs it"
#endif

#define OLD_NAME "dltensor"
#define NEW_NAME "dltensor_versioned"
#define MOST_EXPORTED 32 /* dimensions */

static PyObject *build_tuple(const int64_t *numbers, int32_t count)
{
    if (!numbers && count != 0)
        Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* The capsule is left unconsumed, so it keeps the memory alive and frees it. */
static PyObject *dlpack_read(PyObject *module, PyObject *arguments)
{
    PyObject *capsule = NULL;
    PARSE(arguments, "O", &capsule);
    bool versioned = PyCapsule_IsValid(capsule, NEW_NAME);
    void *contents = PyCapsule_GetPointer(capsule, versioned ? NEW_NAME : OLD_NAME);
    if (!contents)
        return NULL;

    const struct DLManagedTensorVersioned *managed = contents;
    if (versioned && managed->version.major != 1)
        return PyErr_Format(PyExc_BufferError, "expected DLPack 1, not %u", managed->version.major);
    const DLTensor *read =
        versioned ? &managed->dl_tensor : &((DLManagedTensor *)contents)->dl_tensor;
    return Py_BuildValue(
        "NiiNNi", PyLong_FromUnsignedLongLong((uintptr_t)read->data + read->byte_offset),
        read->dtype.lanes == 1 ? read->dtype.code : -1, read->dtype.bits,
        build_tuple(read->shape, read->ndim), build_tuple(read->strides, read->ndim),
        versioned && (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY));
}

/* One allocation serves either version, and is the managed tensor's context. */
typedef struct exported_tensor {
    DLManagedTensor old;
    struct DLManagedTensorVersioned new;
    PyObject *owner;
    int64_t shape[MOST_EXPORTED];
    int64_t strides[MOST_EXPORTED];
} exported_tensor;

/* A consumer may call a deleter on any thread, and after the interpreter has gone. */
static void release_tensor(exported_tensor *exported)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(exported->owner);
        PyGILState_Release(state);
    }
    free(exported);
}

static void delete_old(DLManagedTensor *self)
{
    release_tensor(self->manager_ctx);
}

static void delete_new(struct DLManagedTensorVersioned *self)
{
    release_tensor(self->manager_ctx);
}

/* A consumer that takes the tensor over renames the capsule. */
static void destroy_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, NEW_NAME))
        delete_new(PyCapsule_GetPointer(capsule, NEW_NAME));
    else if (PyCapsule_IsValid(capsule, OLD_NAME))
        delete_old(PyCapsule_GetPointer(capsule, OLD_NAME));
}

static bool read_tuple(PyObject *tuple, int64_t *numbers, int32_t count)
{
    for (int32_t i = 0; i < count && !PyErr_Occurred(); i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);
        numbers[i] = item ? PyLong_AsLongLong(item) : 0;
    }
    return !PyErr_Occurred();
}

static PyObject *dlpack_export(PyObject *module, PyObject *arguments)
{
    DLTensor made = {.dtype.lanes = 1};
    PyObject *owner = NULL;
    PyObject *shape = NULL;
    PyObject *strides = NULL;
    int read_only = 0;
    int versioned = 0;
    PARSE(arguments, "OO&(ii)(bb)O!O!pp", &owner, to_pointer, &made.data, &made.device.device_type,
          &made.device.device_id, &made.dtype.code, &made.dtype.bits, &PyTuple_Type, &shape,
          &PyTuple_Type, &strides, &read_only, &versioned);
    if (PyTuple_Size(shape) > MOST_EXPORTED)
        return PyErr_Format(PyExc_BufferError, "expected at most %d dimensions", MOST_EXPORTED);

    exported_tensor *exported = calloc(1, sizeof *exported);
    if (!exported)
        return PyErr_NoMemory();
    made.ndim = (int32_t)PyTuple_Size(shape);
    made.shape = exported->shape;
    made.strides = exported->strides;
    exported->old = (DLManagedTensor){made, exported, delete_old};
    exported->new = (struct DLManagedTensorVersioned){
        {1, 0}, exported, delete_new, read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0, made};

    PyObject *capsule = NULL;
    if (read_tuple(shape, made.shape, made.ndim) && read_tuple(strides, made.strides, made.ndim))
        capsule = versioned ? PyCapsule_New(&exported->new, NEW_NAME, destroy_capsule)
                            : PyCapsule_New(&exported->old, OLD_NAME, destroy_capsule);
    if (capsule)
        exported->owner = Py_NewRef(owner);
    else
        free(exported);
    return capsule;
}

PyMethodDef dlpack_functions[] = {FUNCTION(dlpack_read), FUNCTION(dlpack_export), {0}};
