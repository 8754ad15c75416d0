/* Viaduct for C++17: owning handles, and scopes for maps and uses. It needs only this header.
 *
 * It covers bridges and what is made on them, uses by OpenGL and Vulkan, and views. Each class
 * converts to its C handle, so the rest, such as Direct3D, is open to it through the C headers.
 *
 * A failure throws via::error. A destructor cannot throw, so its failure goes only to the bridge's
 * log; call end() on a scope to get it as an exception. Whatever is made on a bridge keeps that
 * bridge alive, so members may be declared in any order. A scope must end before the resources that
 * it holds. */
#ifndef VIADUCT_VIADUCT_HPP
#define VIADUCT_VIADUCT_HPP

#include <viaduct/module.h>
#include <viaduct/opengl.h>
#include <viaduct/scan.h>
#include <viaduct/view.h>

#if __has_include(<vulkan/vulkan_core.h>)
#include <viaduct/vulkan.h>
#endif

#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace via
{

class error : public std::runtime_error
{
  public:
    /* With the calling thread's latest message. */
    explicit error(via_status status) : std::runtime_error(via_error_message()), status_(status)
    {
    }

    via_status status() const noexcept
    {
        return status_;
    }

  private:
    via_status status_;
};

/* For the C functions. */
inline void check(via_status status)
{
    if (status != VIA_OK)
        throw error(status);
}

/* A descriptor with its size set: sized<via_vk_desc>(), or sized(via_vk_desc{.device = d}). The
 * classes here do that themselves, but not to the descriptors that one points to. */
template <class Desc> Desc sized(Desc desc = {}) noexcept
{
    desc.struct_size = sizeof desc;
    return desc;
}

/* Copies share one bridge. */
class bridge
{
  public:
    explicit bridge(via_bridge_desc desc)
    {
        via_bridge *created = nullptr;
        desc = sized(desc);
        check(via_bridge_create(&desc, &created));
        bridge_.reset(created, via_bridge_destroy);
    }

    /* `flags` has via_bridge_flag bits. */
    explicit bridge(via_api api = VIA_API_DEFAULT, uint32_t flags = 0)
        : bridge(describe(api, flags))
    {
    }

    /* For a bridge that something else destroys, such as C code. */
    explicit bridge(std::shared_ptr<via_bridge> shared) noexcept : bridge_(std::move(shared))
    {
    }

    operator via_bridge *() const noexcept
    {
        return bridge_.get();
    }

  private:
    static via_bridge_desc describe(via_api api, uint32_t flags) noexcept
    {
        via_bridge_desc desc{};
        desc.api = api;
        desc.flags = flags;
        return desc;
    }

    std::shared_ptr<via_bridge> bridge_;
};

/* Owns one C handle. It can be moved, and a default one owns nothing. */
template <class Handle, via_status (*destroy)(via_bridge *, Handle)> class owned
{
  public:
    owned() noexcept = default;

    /* Takes over what a C function made, such as via_gl_register or via_vk_adopt. */
    owned(const bridge &on, Handle handle) noexcept : bridge_(on), handle_(handle)
    {
    }

    owned(owned &&other) noexcept
        : bridge_(std::exchange(other.bridge_, {})), handle_(std::exchange(other.handle_, {}))
    {
    }

    owned &operator=(owned other) noexcept
    {
        std::swap(bridge_, other.bridge_);
        std::swap(handle_, other.handle_);
        return *this;
    }

    ~owned()
    {
        if (bridge_)
            (void)destroy(*bridge_, handle_);
    }

    operator Handle() const noexcept
    {
        return handle_;
    }

    /* NULL if it owns nothing. */
    via_bridge *get_bridge() const noexcept
    {
        return bridge_ ? static_cast<via_bridge *>(*bridge_) : nullptr;
    }

  protected:
    owned(const bridge &on, via_status (*create)(via_bridge *, Handle *))
    {
        check(create(on, &handle_));
        bridge_ = on;
    }

    template <class Desc>
    owned(const bridge &on, via_status (*create)(via_bridge *, const Desc *, Handle *), Desc desc)
    {
        desc = sized(desc);
        check(create(on, &desc, &handle_));
        bridge_ = on;
    }

  private:
    std::optional<bridge> bridge_;
    Handle handle_{};
};

namespace detail
{

/* What the scopes share: they cannot be copied or moved, and they end once. */
class scope
{
  public:
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;

  protected:
    explicit scope(via_bridge *on) noexcept : bridge_(on)
    {
    }
    ~scope() = default;

    /* Calls finish(bridge), unless that has succeeded before. */
    template <class Finish> via_status end_with(Finish finish) noexcept
    {
        via_status status = bridge_ ? finish(bridge_) : VIA_OK;
        if (status == VIA_OK)
            bridge_ = nullptr;
        return status;
    }

  private:
    via_bridge *bridge_;
};

} // namespace detail

/* Maps resources for its lifetime, in one hand-over. */
class map : detail::scope
{
  public:
    map(via_bridge *on, const std::vector<via_access> &accesses, via_stream stream = nullptr)
        : scope(on), mappings_(accesses.size()), stream_(stream)
    {
        resources_.reserve(accesses.size());
        for (const via_access &access : accesses)
            resources_.push_back(access.resource);
        check(via_map(on, accesses.data(), count(), stream, mappings_.data()));
    }

    ~map()
    {
        (void)unmap();
    }

    void end()
    {
        check(unmap());
    }

    const via_mapping &operator[](size_t index) const
    {
        return mappings_.at(index);
    }

  private:
    uint32_t count() const noexcept
    {
        return static_cast<uint32_t>(resources_.size());
    }

    via_status unmap() noexcept
    {
        return end_with(
            [this](via_bridge *on) { return via_unmap(on, resources_.data(), count(), stream_); });
    }

    std::vector<via_resource> resources_;
    std::vector<via_mapping> mappings_;
    via_stream stream_;
};

/* A map of one buffer, which converts to its pointer. As a kernel's argument, it lasts until the
 * launch has been queued. */
template <class Element> class mapped : public map
{
  public:
    using map::map;

    Element *data() const
    {
        return static_cast<Element *>((*this)[0].pointer);
    }

    operator Element *() const
    {
        return data();
    }
};

class resource : public owned<via_resource, via_resource_destroy>
{
  public:
    using owned::owned;

    resource(const bridge &on, const via_buffer_desc &desc) : owned(on, via_buffer_create, desc)
    {
    }

    resource(const bridge &on, const via_image_desc &desc) : owned(on, via_image_create, desc)
    {
    }

    const via_resource_info &info() const
    {
        const via_resource_info *found = nullptr;
        check(via_resource_get_info(get_bridge(), *this, &found));
        return *found;
    }

    uint32_t gl_name() const
    {
        uint32_t name = 0;
        check(via_gl_get_name(get_bridge(), *this, &name));
        return name;
    }
};

template <class Element> class buffer : public resource
{
  public:
    buffer() noexcept = default;

    /* `desc` may give the label and the usage. */
    buffer(const bridge &on, size_t count, via_buffer_desc desc = {})
        : resource(on, describe(count, desc))
    {
    }

    size_t size() const
    {
        return info().size / sizeof(Element);
    }

    mapped<Element> map(via_intent intent = VIA_READ_WRITE, via_stream stream = nullptr) const
    {
        return {get_bridge(), {{*this, intent}}, stream};
    }

  private:
    static via_buffer_desc describe(size_t count, via_buffer_desc desc)
    {
        if (count > SIZE_MAX / sizeof(Element))
            check(via_error_set(VIA_ERROR_LIMIT, "a buffer cannot hold %zu elements of %zu bytes",
                                count, sizeof(Element)));
        desc.size = count * sizeof(Element);
        return desc;
    }
};

struct stream : owned<via_stream, via_stream_destroy> {
    stream() noexcept = default;
    explicit stream(const bridge &on) : owned(on, via_stream_create)
    {
    }
};

struct scanner : owned<via_scanner, via_scanner_destroy> {
    scanner() noexcept = default;
    explicit scanner(const bridge &on) : owned(on, via_scanner_create)
    {
    }
};

struct module : owned<via_module, via_module_destroy> {
    module() noexcept = default;
    module(const bridge &on, const via_module_desc &desc) :owned(on, via_module_create, desc)
    {
    }
};

struct link : owned<via_link, via_link_destroy> {
    link() noexcept = default;
    link(const bridge &on, const via_link_desc &desc) : owned(on, via_link_create, desc)
    {
    }
};

using semaphore = owned<via_semaphore, via_semaphore_destroy>;

struct ring : owned<via_ring, via_ring_destroy> {
    using owned::owned;
    ring(const bridge &on, const via_ring_desc &desc) : owned(on, via_ring_create, desc)
    {
    }
};

/* The producer's scope. Its end publishes the frame, unless an exception ends it. */
class ring_map : detail::scope
{
  public:
    explicit ring_map(const ring &of, via_stream stream = nullptr)
        : scope(of.get_bridge()), ring_(of), stream_(stream)
    {
        check(via_ring_map(of.get_bridge(), of, stream, &mapping, &slot));
    }

    ~ring_map()
    {
        (void)finish(std::uncaught_exceptions() > exceptions_ ? via_ring_cancel : via_ring_unmap);
    }

    void end()
    {
        check(finish(via_ring_unmap));
    }

    /* Publishes nothing. Call it before leaving the scope with the frame unfinished. */
    void cancel()
    {
        check(finish(via_ring_cancel));
    }

    via_mapping mapping{};
    via_ring_slot slot{};

  private:
    via_status finish(via_status (*how)(via_bridge *, via_ring, via_stream)) noexcept
    {
        return end_with([this, how](via_bridge *on) { return how(on, ring_, stream_); });
    }

    via_ring ring_;
    via_stream stream_;
    int exceptions_ = std::uncaught_exceptions();
};

/* The same for a producer that maps or uses the slot's members itself, in scopes within this one.
 */
class ring_acquire : detail::scope
{
  public:
    explicit ring_acquire(const ring &of) : scope(of.get_bridge()), ring_(of)
    {
        check(via_ring_acquire(of.get_bridge(), of, &slot));
    }

    ~ring_acquire()
    {
        (void)finish(std::uncaught_exceptions() > exceptions_ ? via_ring_abandon
                                                              : via_ring_publish);
    }

    void end()
    {
        check(finish(via_ring_publish));
    }

    void abandon()
    {
        check(finish(via_ring_abandon));
    }

    via_ring_slot slot{};

  private:
    via_status finish(via_status (*how)(via_bridge *, via_ring)) noexcept
    {
        return end_with([this, how](via_bridge *on) { return how(on, ring_); });
    }

    via_ring ring_;
    int exceptions_ = std::uncaught_exceptions();
};

/* The consumer's scope. An empty ring is routine, so it makes this false and throws nothing. */
class ring_take : detail::scope
{
  public:
    explicit ring_take(const ring &of) : scope(of.get_bridge()), ring_(of)
    {
        via_status status = via_ring_take(of.get_bridge(), of, &slot);
        taken_ = status == VIA_OK;
        if (status != VIA_ERROR_RING_EMPTY)
            check(status);
    }

    ~ring_take()
    {
        (void)release();
    }

    void end()
    {
        check(release());
    }

    explicit operator bool() const noexcept
    {
        return taken_;
    }

    via_ring_slot slot{};

  private:
    via_status release() noexcept
    {
        return end_with(
            [this](via_bridge *on) { return taken_ ? via_ring_release(on, ring_) : VIA_OK; });
    }

    via_ring ring_;
    bool taken_ = false;
};

/* Gives resources to OpenGL for its lifetime. */
class gl_use : detail::scope
{
  public:
    gl_use(via_bridge *on, const std::vector<via_access> &accesses) : scope(on)
    {
        check(via_gl_begin(on, accesses.data(), static_cast<uint32_t>(accesses.size()), &use_));
    }

    explicit gl_use(const resource &one, via_intent intent = VIA_READ_WRITE)
        : gl_use(one.get_bridge(), {{one, intent}})
    {
    }

    ~gl_use()
    {
        (void)finish();
    }

    void end()
    {
        check(finish());
    }

  private:
    via_status finish() noexcept
    {
        return end_with([this](via_bridge *on) { return via_gl_end(on, use_); });
    }

    via_gl_use use_{};
};

#ifdef VIADUCT_VULKAN_H

/* A via_vk_use, for one submit of the caller's. Unless it is committed, its end cancels it. */
class vk_use : detail::scope
{
  public:
    vk_use(via_bridge *on, const std::vector<via_vk_access> &accesses, VkQueue queue = nullptr)
        : scope(on)
    {
        check(via_vk_begin(on, accesses.data(), static_cast<uint32_t>(accesses.size()), queue,
                           &use_));
    }

    ~vk_use()
    {
        (void)end_with([this](via_bridge *on) { return via_vk_cancel(on, &use_); });
    }

    void commit()
    {
        check(end_with([this](via_bridge *on) { return via_vk_commit(on, &use_); }));
    }

    const via_vk_use *operator->() const noexcept
    {
        return &use_;
    }

    operator const via_vk_use *() const noexcept
    {
        return &use_;
    }

  private:
    via_vk_use use_{};
};

#ifdef VK_VERSION_1_3

/* The same with synchronization2. It converts to its via_vk_use2. */
class vk_use2 : detail::scope
{
  public:
    vk_use2(via_bridge *on, const std::vector<via_vk_access2> &accesses, VkQueue queue = nullptr)
        : scope(on)
    {
        check(via_vk_begin2(on, accesses.data(), static_cast<uint32_t>(accesses.size()), queue,
                            &use_));
    }

    ~vk_use2()
    {
        (void)end_with([this](via_bridge *on) { return via_vk_cancel2(on, use_); });
    }

    void commit()
    {
        check(end_with([this](via_bridge *on) { return via_vk_commit2(on, use_); }));
    }

    operator via_vk_use2() const noexcept
    {
        return use_;
    }

  private:
    via_vk_use2 use_{};
};

#endif

#endif

/* In libviaduct_view. Copies share one view, and so does whatever is made on its bridge. */
class view
{
  public:
    explicit view(via_view_desc desc = {})
    {
        via_view *created = nullptr;
        desc = sized(desc);
        check(via_view_create(&desc, &created));
        view_.reset(created, via_view_destroy);
    }

    operator via_view *() const noexcept
    {
        return view_.get();
    }

    bridge get_bridge() const noexcept
    {
        return bridge(std::shared_ptr<via_bridge>(view_, via_view_get_bridge(view_.get())));
    }

  private:
    std::shared_ptr<via_view> view_;
};

} // namespace via

#endif
