/* The editor's kernels. Each runs on CUDA or, on the CPU side, as a host function. */
#ifndef DEMOS_EXAMPLES_EDITOR_KERNELS_H
#define DEMOS_EXAMPLES_EDITOR_KERNELS_H

#include <viaduct/viaduct.hpp>

constexpr uint32_t grid_cells = 128; /* along each side */
constexpr size_t vertex_count = size_t{grid_cells + 1} * (grid_cells + 1);
constexpr size_t most_indices = size_t{6} * grid_cells * grid_cells;

struct landscape {
    float time;
    float sea_level;
};

struct vertex {
    float x;
    float y;
    float height;
    float light;
};

/* Writes the vertices, the triangles that are above the sea, and the draw that shows them. */
void launch_mesh(via_bridge *bridge, landscape land, vertex *vertices, uint32_t *indices,
                 VkDrawIndexedIndirectCommand *draw, via_stream stream);

/* Paints the landscape from above into an RGBA8 image. */
void launch_map(via_bridge *bridge, landscape land, const via_mapping &image, via_stream stream);

/* A long kernel, on a stream of its own. It samples the landscape to estimate how much of it is
 * land, until it is stopped or a minute has passed. */
class survey
{
  public:
    /* In host memory, which the kernel reads and writes while it runs. */
    struct progress {
        uint32_t running;
        uint32_t stopping;
        uint32_t samples;
        float land_share;
    };

    explicit survey(const via::bridge &on);
    survey(const survey &) = delete;
    survey &operator=(const survey &) = delete;
    ~survey();

    void start(landscape land);
    void stop();

    /* None of these waits for the kernel. */
    bool is_running() const;
    uint32_t samples() const;
    float land_share() const;

  private:
    progress unpinned_{};
    volatile progress *progress_ = &unpinned_; /* with CUDA, it points to pinned memory */
    via::stream stream_;
};

#endif
