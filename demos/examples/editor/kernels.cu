#include "demos/examples/editor/kernels.h"

#include <chrono>
#include <cmath>

#ifdef __CUDACC__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif

namespace
{

constexpr uint64_t longest_survey_ns = 60'000'000'000;

BOTH_SIDES float height_at(landscape land, float x, float y)
{
    float hills = sinf(4 * x + land.time) * cosf(5 * y - 0.7F * land.time);
    float ridges = sinf(9 * x - 7 * y + 1) * sinf(11 * y + 5 * x);
    float rocks = sinf(23 * x + 9 * y) * sinf(27 * y - 12 * x);
    return 0.75F + 0.4F * hills + 0.14F * ridges + 0.03F * rocks - 1.3F * (x * x + y * y);
}

/* From -1 to 1, as `step` goes from 0 to `steps`. */
BOTH_SIDES float coordinate(uint32_t step, uint32_t steps)
{
    return 2 * static_cast<float>(step) / static_cast<float>(steps) - 1;
}

struct write_vertex {
    landscape land;
    vertex *vertices;
    VkDrawIndexedIndirectCommand *draw;

    BOTH_SIDES void operator()(uint32_t i) const
    {
        float x = coordinate(i % (grid_cells + 1), grid_cells);
        float y = coordinate(i / (grid_cells + 1), grid_cells);
        float height = height_at(land, x, y);
        float towards_sun = 8 * (height - height_at(land, x - 0.01F, y + 0.005F));
        vertices[i] = {x, y, height, 0.85F + towards_sun};
        if (i == 0)
            *draw = {0, 1, 0, 0, 0};
    }
};

struct write_cell {
    landscape land;
    const vertex *vertices;
    uint32_t *indices;
    VkDrawIndexedIndirectCommand *draw;

    BOTH_SIDES void operator()(uint32_t i) const
    {
        uint32_t top = i + i / grid_cells;
        uint32_t bottom = top + grid_cells + 1;
        const uint32_t corners[] = {top, top + 1, bottom, bottom, top + 1, bottom + 1};
        bool dry = false;
        for (uint32_t corner : corners)
            dry = dry || vertices[corner].height > land.sea_level;
        if (!dry)
            return;

#ifdef __CUDA_ARCH__
        uint32_t next = atomicAdd(&draw->indexCount, 6);
#else
        uint32_t next = draw->indexCount;
        draw->indexCount += 6;
#endif
        for (uint32_t corner : corners)
            indices[next++] = corner;
    }
};

BOTH_SIDES uint32_t pack(float red, float green, float blue)
{
    return static_cast<uint32_t>(255 * red) | static_cast<uint32_t>(255 * green) << 8 |
           static_cast<uint32_t>(255 * blue) << 16 | 0xff000000;
}

BOTH_SIDES uint32_t colour_at(float above_sea)
{
    if (above_sea < 0) {
        float shallow = 1 / (1 - 4 * above_sea);
        return pack(0.06F + 0.15F * shallow, 0.14F + 0.4F * shallow, 0.3F + 0.45F * shallow);
    }
    if (above_sea < 0.05F)
        return pack(0.88F, 0.8F, 0.56F);

    float high = fminf(above_sea * above_sea, 1);
    float contour = fmodf(above_sea, 0.15F) < 0.012F ? 0.8F : 1;
    return pack(contour * (0.25F + 0.7F * high), contour * (0.6F + 0.32F * high),
                contour * (0.22F + 0.68F * high * high));
}

struct paint_texel {
    landscape land;
    via_mapping image;

    BOTH_SIDES void operator()(uint32_t i) const
    {
        uint32_t x = i % image.width;
        uint32_t y = i / image.width;
        float height = height_at(land, coordinate(2 * x + 1, 2 * image.width),
                                 coordinate(2 * y + 1, 2 * image.height));
        uint32_t colour = colour_at(height - land.sea_level);
#ifdef __CUDA_ARCH__
        surf2Dwrite(colour, image.surface, static_cast<int>(x * sizeof colour),
                    static_cast<int>(y));
#else
        static_cast<uint32_t *>(image.pointer)[y * image.row_pitch / sizeof colour + x] = colour;
#endif
    }
};

BOTH_SIDES uint64_t now_ns()
{
#ifdef __CUDA_ARCH__
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
#else
    return static_cast<uint64_t>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
#endif
}

/* One thread, so that it leaves the GPU's other multiprocessors to the frames. */
struct sample_land {
    landscape land;
    volatile survey::progress *progress;

    BOTH_SIDES void operator()(uint32_t /*i*/) const
    {
        const uint32_t round = 1000;
        uint64_t deadline = now_ns() + longest_survey_ns;
        uint64_t dry = 0;
        for (uint32_t done = 0;
             progress->stopping == 0 && now_ns() < deadline && done < UINT32_MAX - round;) {
            for (uint32_t end = done + round; done < end; done++) {
                float x = coordinate(done * 0xc13fa9a9,
                                     UINT32_MAX); /* these two cover the square evenly */
                float y = coordinate(done * 0x91e10da5, UINT32_MAX);
                dry += height_at(land, x, y) > land.sea_level ? 1 : 0;
            }
            progress->samples = done;
            progress->land_share = static_cast<float>(dry) / static_cast<float>(done);
        }
        progress->running = 0;
    }
};

#ifdef __CUDACC__

constexpr uint32_t block_size = 256;

bool on_cuda(via_bridge *bridge)
{
    return (via_bridge_get_info(bridge)->capabilities & VIA_CAPABILITY_CUDA_KERNELS) != 0;
}

void check_cuda(cudaError_t result)
{
    if (result != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(result));
}

template <class Body> __global__ void for_each(Body body, uint32_t count)
{
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        body(i);
}

#endif

/* Queues body(i), for each i below `count`. */
template <class Body> void launch(via_bridge *bridge, Body body, uint32_t count, via_stream stream)
{
#ifdef __CUDACC__
    if (on_cuda(bridge)) {
        check_cuda(cudaSetDevice(via_bridge_get_info(bridge)->cuda_device));
        for_each<<<(count + block_size - 1) / block_size, block_size, 0,
                   static_cast<cudaStream_t>(stream)>>>(body, count);
        check_cuda(cudaGetLastError());
        return;
    }
#endif
    struct loop {
        Body body;
        uint32_t count;
    } job{body, count};
    auto run = [](const void *arguments) {
        const loop &queued = *static_cast<const loop *>(arguments);
        for (uint32_t i = 0; i < queued.count; i++)
            queued.body(i);
    };
    via::check(via_stream_call(bridge, stream, run, &job, sizeof job));
}

} // namespace

void launch_mesh(via_bridge *bridge, landscape land, vertex *vertices, uint32_t *indices,
                 VkDrawIndexedIndirectCommand *draw, via_stream stream)
{
    launch(bridge, write_vertex{land, vertices, draw}, vertex_count, stream);
    launch(bridge, write_cell{land, vertices, indices, draw}, grid_cells * grid_cells, stream);
}

void launch_map(via_bridge *bridge, landscape land, const via_mapping &image, via_stream stream)
{
    launch(bridge, paint_texel{land, image}, image.width * image.height, stream);
}

survey::survey(const via::bridge &on) : stream_(on)
{
#ifdef __CUDACC__
    if (on_cuda(on)) {
        void *pinned = nullptr;
        check_cuda(cudaSetDevice(via_bridge_get_info(on)->cuda_device));
        check_cuda(cudaHostAlloc(&pinned, sizeof(progress), cudaHostAllocMapped));
        progress_ = new (pinned) progress{};
    }
#endif
}

survey::~survey()
{
    stop();
    if (via_stream_wait(stream_.get_bridge(), stream_) != VIA_OK)
        return;
#ifdef __CUDACC__
    if (on_cuda(stream_.get_bridge()))
        (void)cudaFreeHost(const_cast<progress *>(progress_));
#endif
}

void survey::start(landscape land)
{
    progress_->running = 1;
    progress_->stopping = 0;
    progress_->samples = 0;
    launch(stream_.get_bridge(), sample_land{land, progress_}, 1, stream_);
}

void survey::stop()
{
    progress_->stopping = 1;
}

bool survey::is_running() const
{
    return progress_->running != 0;
}

uint32_t survey::samples() const
{
    return progress_->samples;
}

float survey::land_share() const
{
    return progress_->land_share;
}
