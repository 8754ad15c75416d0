/* The OpenGL side of a bridge. The conventions in <viaduct/viaduct.h> apply.
 *
 * The bridge belongs to the context that is current when it is created, which needs OpenGL 4.5, or
 * 3.3 with ARB_direct_state_access. That context must be current for the calls here, for creating
 * and checking resources, for via_bridge_destroy and, on the registered transport, for map and
 * unmap. Those can fail with VIA_ERROR_NO_CONTEXT and VIA_ERROR_WRONG_CONTEXT. Bindings, the pixel
 * store, pixel transfer modes and pending errors are left as they were found, in either profile.
 *
 * This header needs no OpenGL header: names and targets are GLuint and GLenum values. */
#ifndef VIADUCT_OPENGL_H
#define VIADUCT_OPENGL_H

#include <viaduct/viaduct.h>

VIA_BEGIN_C

typedef void (*via_gl_function)(void);

typedef enum via_gl_flag {
    /* Any context that shares objects with the bridge's may stand for it, on any thread, and the
     * bridge orders their accesses to each resource. A use ends in the context that began it. It
     * needs OpenGL 4.3, and excludes make_current. */
    VIA_GL_SHARE_GROUP = 1 << 0,
} via_gl_flag;

typedef struct via_gl_desc {
    size_t struct_size;

    /* Both default to EGL's or GLX's, whichever has a current context. Give both or neither. */
    via_gl_function (*get_proc_address)(const char *name);
    void *(*get_current_context)(void);

    /* Optional; give both or neither. A later call that needs the bridge's context, and finds
     * another or none, calls make_current, and fails as usual if that returns false. Each `true` is
     * followed by one restore_current on the same thread, before the call returns or, after a
     * successful via_gl_begin, once no use is open. They run on the caller's thread, and must not
     * call the bridge. The context must still be current when the bridge is created. */
    bool (*make_current)(void *user);
    void (*restore_current)(void *user);
    void *user;

    uint32_t flags; /* via_gl_flag bits */
    uint32_t reserved;
} via_gl_desc;

typedef struct via_gl_use {
    uint64_t id;
} via_gl_use;

typedef struct via_gl_object_desc {
    size_t struct_size;
    uint32_t name;
    /* GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP
     * or GL_RENDERBUFFER; 0 for a buffer. */
    uint32_t target;
    const char *label;
} via_gl_object_desc;

/* The resource's buffer, texture or renderbuffer. One that the bridge made stays the bridge's. A
 * BGRA image is an RGBA texture with a swizzle. Needs no context. */
VIA_EXPORT via_status via_gl_get_name(via_bridge *bridge, via_resource resource, uint32_t *name);

/* Hands `count` idle resources to OpenGL, all or none. Commands issued afterwards run after every
 * earlier access to them. Where OpenGL has no shared semaphores (on the staged transport and with
 * the CPU side), this waits for those accesses. Up to 256 uses may be open at once.
 * Errors: VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_DUPLICATE_RESOURCE,
 * VIA_ERROR_RING_SLOT, VIA_ERROR_LIMIT, VIA_ERROR_INVALID_OBJECT, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_gl_begin(via_bridge *bridge, const via_access *accesses, uint32_t count,
                                   via_gl_use *use);

/* Makes the resources idle. Later accesses run after the commands issued so far. It waits for those
 * with the CPU side's external transport, and after a staged use that wrote; if that times out, the
 * use stays open. If a staged resource cannot be read back, the use ends without its new contents.
 * Errors: VIA_ERROR_USE_NOT_OPEN, VIA_ERROR_TIMEOUT, VIA_ERROR_DRIVER. */
VIA_EXPORT via_status via_gl_end(via_bridge *bridge, via_gl_use use);

/* Makes the caller's object an idle resource, with its contents. The bridge's transport is
 * registered or staged. The object stays the caller's: destroy the resource before deleting it.
 * The registered transport refuses a texture whose base level is not 0, and a view that starts at a
 * later level or layer. It also fixes a texture's parameters and storage while the resource lives.
 * Errors: VIA_ERROR_INVALID_OBJECT, VIA_ERROR_ALREADY_REGISTERED, VIA_ERROR_UNSUPPORTED_FORMAT,
 * VIA_ERROR_UNSUPPORTED, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_gl_register(via_bridge *bridge, const via_gl_object_desc *desc,
                                      via_resource *resource);

/* Registers an idle resource's object again, after its storage was reallocated, and keeps the
 * handle. It waits for the resource's last access. On the registered transport a texture cannot be
 * reallocated, so this refuses one from glTexImage: destroy its resource first, and register anew.
 * Errors: those of via_gl_register, VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS. */
VIA_EXPORT via_status via_gl_register_again(via_bridge *bridge, via_resource resource);

/* Says that the bridge's context, or its whole share group, has been destroyed. The bridge is then
 * lost, and via_bridge_destroy needs no context. */
VIA_EXPORT via_status via_gl_forget_context(via_bridge *bridge);

VIA_END_C

#endif
