/* Reading and making DLPack capsules. The structs are the layouts that version 1 of that protocol
 * fixes, with the unversioned one that older libraries ask for. */
#include "python/native/native.h"

#define OLD_NAME "dltensor"
#define NEW_NAME "dltensor_versioned"
#define READ_ONLY 1
#define MOST_EXPORTED 32 /* dimensions */

typedef struct tensor {
    void *data;
    int32_t device_type;
    int32_t device;
    int32_t dimensions;
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in elements; NULL if it is packed */
    uint64_t byte_offset;
} tensor;

typedef struct managed_tensor {
    tensor tensor;
    void *context;
    void (*deleter)(struct managed_tensor *self);
} managed_tensor;

typedef struct versioned_tensor {
    uint32_t major;
    uint32_t minor;
    void *context;
    void (*deleter)(struct versioned_tensor *self);
    uint64_t flags;
    tensor tensor;
} versioned_tensor;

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

    const versioned_tensor *managed = contents;
    if (versioned && managed->major != 1)
        return PyErr_Format(PyExc_BufferError, "expected DLPack 1, not %u", managed->major);
    const tensor *read = versioned ? &managed->tensor : &((managed_tensor *)contents)->tensor;
    return Py_BuildValue(
        "NiiNNi", PyLong_FromUnsignedLongLong((uintptr_t)read->data + read->byte_offset),
        read->lanes == 1 ? read->code : -1, read->bits, build_tuple(read->shape, read->dimensions),
        build_tuple(read->strides, read->dimensions), versioned && (managed->flags & READ_ONLY));
}

/* One allocation serves either version, and is the managed tensor's context. */
typedef struct exported_tensor {
    managed_tensor old;
    versioned_tensor new;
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

static void delete_old(managed_tensor *self)
{
    release_tensor(self->context);
}

static void delete_new(versioned_tensor *self)
{
    release_tensor(self->context);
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
    tensor made = {.lanes = 1};
    PyObject *owner = NULL;
    PyObject *shape = NULL;
    PyObject *strides = NULL;
    int read_only = 0;
    int versioned = 0;
    PARSE(arguments, "OO&(ii)(bb)O!O!pp", &owner, to_pointer, &made.data, &made.device_type,
          &made.device, &made.code, &made.bits, &PyTuple_Type, &shape, &PyTuple_Type, &strides,
          &read_only, &versioned);
    if (PyTuple_Size(shape) > MOST_EXPORTED)
        return PyErr_Format(PyExc_BufferError, "expected at most %d dimensions", MOST_EXPORTED);

    exported_tensor *exported = calloc(1, sizeof *exported);
    if (!exported)
        return PyErr_NoMemory();
    made.dimensions = (int32_t)PyTuple_Size(shape);
    made.shape = exported->shape;
    made.strides = exported->strides;
    exported->old = (managed_tensor){made, exported, delete_old};
    exported->new = (versioned_tensor){1, 0, exported, delete_new, read_only ? READ_ONLY : 0, made};

    PyObject *capsule = NULL;
    if (read_tuple(shape, made.shape, made.dimensions) &&
        read_tuple(strides, made.strides, made.dimensions))
        capsule = versioned ? PyCapsule_New(&exported->new, NEW_NAME, destroy_capsule)
                            : PyCapsule_New(&exported->old, OLD_NAME, destroy_capsule);
    if (capsule)
        exported->owner = Py_NewRef(owner);
    else
        free(exported);
    return capsule;
}

PyMethodDef dlpack_functions[] = {FUNCTION(dlpack_read), FUNCTION(dlpack_export), {0}};
