/* Stream compaction in a single pass. Each warp closes the gaps in its part of the tile, in shared
 * memory, and the look-back tells it where that goes. A tile is loaded before its count is
 * published, so the output may be the input. An element is a whole number of `Word`s. */
#ifndef VIA_KERNELS_SCAN_COMPACTION_CUH
#define VIA_KERNELS_SCAN_COMPACTION_CUH

#include "kernels/scan/accumulator.cuh"
#include "kernels/scan/look_back.cuh"

template <class Word> struct compaction {
    using counter = look_back<VIA_ACCUMULATOR(U64, SUM), false>;
    static constexpr unsigned part_words = VIA_COMPACT_WARP_BYTES / sizeof(Word);
    static constexpr unsigned turns_at_once = 8;

    const via_compact_job &job;
    unsigned element_words = job.element_size / sizeof(Word);
    unsigned warp_items = via_compact_warp_items(job.element_size);

    static __device__ void load(Word *part, const Word *from, unsigned words)
    {
        constexpr unsigned vector_words = sizeof(uint4) / sizeof(Word);
        unsigned whole = is_aligned(from) ? words / vector_words * vector_words : 0;
#pragma unroll turns_at_once
        for (unsigned i = lane() * vector_words; i < whole; i += lanes * vector_words)
            __pipeline_memcpy_async(part + i, from + i, sizeof(uint4));
#pragma unroll turns_at_once
        for (unsigned i = whole + lane(); i < words; i += lanes)
            part[i] = from[i];
    }

    /* A bit for each of this lane's 32 flags, of the warp's `count`. */
    static __device__ unsigned read_flags(const uint8_t *flags, unsigned count)
    {
        unsigned own = lane() * lanes;
        if (own + lanes <= count && is_aligned(flags))
            return read_aligned_flags(flags + own);

        unsigned bits = 0;
#pragma unroll turns_at_once
        for (unsigned i = 0; i < lanes; i++)
            bits |= unsigned{own + i < count && flags[own + i] != 0} << i;
        return bits;
    }

    /* `before` counts the bits of the earlier lanes. A word only ever moves down, to where the warp
     * has already read. */
    template <bool single>
    __device__ void close_gaps(Word *part, unsigned words, unsigned bits, unsigned before) const
    {
        unsigned reciprocal = single ? 0 : ~0U / element_words + 1;
        for (unsigned base = lane(); base - lane() < words; base += turns_at_once * lanes) {
            Word held[turns_at_once];
#pragma unroll
            for (unsigned turn = 0; turn < turns_at_once; turn++)
                held[turn] = part[base + turn * lanes];
            __syncwarp();

#pragma unroll
            for (unsigned turn = 0; turn < turns_at_once; turn++) {
                unsigned word = base + turn * lanes;
                unsigned element = single ? word : __umulhi(word, reciprocal);
                unsigned bit = single ? lane() : element % lanes;
                unsigned its_bits = __shfl_sync(every_lane, bits, element / lanes);
                unsigned rank = __shfl_sync(every_lane, before, element / lanes) +
                                __popc(its_bits & ((1U << bit) - 1));
                if (word < words && (its_bits >> bit & 1))
                    part[single ? rank : word - (element - rank) * element_words] = held[turn];
            }
        }
    }

    __device__ void run() const
    {
        __shared__ uint4 tile[VIA_SCAN_WARPS][VIA_COMPACT_WARP_BYTES / sizeof(uint4)];
        __shared__ partial_sum<uint64_t> warp_sums[VIA_SCAN_WARPS];

        unsigned launches = count_launches(job.launch);
        unsigned warp = threadIdx.x / lanes;
        uint64_t first =
            job.launch.first + (uint64_t{blockIdx.x} * VIA_SCAN_WARPS + warp) * warp_items;
        uint64_t left = first < job.count ? job.count - first : 0;
        unsigned count = left < warp_items ? static_cast<unsigned>(left) : warp_items;
        auto *part = reinterpret_cast<Word *>(tile[warp]);
        load(part, static_cast<const Word *>(job.input) + first * element_words,
             count * element_words);

        unsigned bits = read_flags(job.flags + first, count);
        partial_sum<unsigned> kept;
        unsigned before = look_back<VIA_ACCUMULATOR(U32, SUM), false>{}
                              .scan_warp({static_cast<unsigned>(__popc(bits)), false}, kept)
                              .value;
        if (lane() == 0)
            warp_sums[warp] = {kept.value, false};
        finish_load();
        __syncthreads();

        if (warp == 0) {
            via_value through = {counter{}.run(job.launch, launches, 0, warp_sums)};
            if (job.kept && counter::writes_total(job.launch))
                via_store(job.kept_type, job.kept, 0, through);
        }
        if (element_words == 1)
            close_gaps<true>(part, count, bits, before);
        else
            close_gaps<false>(part, count * element_words, bits, before);
        __syncthreads();

        Word *to = static_cast<Word *>(job.output) + warp_sums[warp].value * element_words;
#pragma unroll 4
        for (unsigned i = lane(); i < kept.value * element_words; i += lanes)
            to[i] = part[i];
    }
};

#endif
