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

typedef struct old_envelope {
    tensor tensor;
    void *context;
    void (*deleter)(struct old_envelope *self);
} old_envelope;

typedef struct new_envelope {
    uint32_t major;
    uint32_t minor;
    void *context;
    void (*deleter)(struct new_envelope *self);
    uint64_t flags;
    tensor tensor;
} new_envelope;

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

    const new_envelope *envelope = contents;
    if (versioned && envelope->major != 1)
        return PyErr_Format(PyExc_BufferError, "expected DLPack 1, not %u", envelope->major);
    const tensor *read = versioned ? &envelope->tensor : &((old_envelope *)contents)->tensor;
    return Py_BuildValue(
        "NiiNNi", PyLong_FromUnsignedLongLong((uintptr_t)read->data + read->byte_offset),
        read->lanes == 1 ? read->code : -1, read->bits, build_tuple(read->shape, read->dimensions),
        build_tuple(read->strides, read->dimensions), versioned && (envelope->flags & READ_ONLY));
}

/* One allocation for either version. The envelope's context is this. */
typedef struct loan {
    old_envelope old;
    new_envelope new;
    PyObject *owner;
    int64_t shape[MOST_EXPORTED];
    int64_t strides[MOST_EXPORTED];
} loan;

/* A consumer may call a deleter on any thread, and after the interpreter has gone. */
static void end_loan(loan *loan)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(loan->owner);
        PyGILState_Release(state);
    }
    free(loan);
}

static void delete_old(old_envelope *self)
{
    end_loan(self->context);
}

static void delete_new(new_envelope *self)
{
    end_loan(self->context);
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

    loan *loan = calloc(1, sizeof *loan);
    if (!loan)
        return PyErr_NoMemory();
    made.dimensions = (int32_t)PyTuple_Size(shape);
    made.shape = loan->shape;
    made.strides = loan->strides;
    loan->old = (old_envelope){made, loan, delete_old};
    loan->new = (new_envelope){1, 0, loan, delete_new, read_only ? READ_ONLY : 0, made};

    PyObject *capsule = NULL;
    if (read_tuple(shape, made.shape, made.dimensions) &&
        read_tuple(strides, made.strides, made.dimensions))
        capsule = versioned ? PyCapsule_New(&loan->new, NEW_NAME, destroy_capsule)
                            : PyCapsule_New(&loan->old, OLD_NAME, destroy_capsule);
    if (capsule)
        loan->owner = Py_NewRef(owner);
    else
        free(loan);
    return capsule;
}

PyMethodDef dlpack_functions[] = {FUNCTION(dlpack_read), FUNCTION(dlpack_export), {0}};
