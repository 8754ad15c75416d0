#include "io/binary/laz_decoder.h"

#include <cstring>
#include <istream>
#include <new>

#include <laszip/laszip_api.h>

namespace
{

constexpr size_t legacy_size = 20;
constexpr size_t shared_size = 14; // the position and the intensity

class input_buffer : public std::streambuf
{
  public:
    explicit input_buffer(const laz_input &input) : input_(input)
    {
    }

    uint64_t offset() const
    {
        return end_ - static_cast<uint64_t>(egptr() - gptr());
    }

  protected:
    int_type underflow() override
    {
        size_t size = input_.read(input_.user, end_, data_, sizeof data_);
        char *start = reinterpret_cast<char *>(data_);
        end_ += size;
        setg(start, start, start + size);
        return size != 0 ? data_[0] : traits_type::eof();
    }

    pos_type seekoff(off_type distance, std::ios::seekdir from, std::ios::openmode mode) override
    {
        uint64_t base = from == std::ios::beg ? 0 : from == std::ios::cur ? offset() : input_.size;
        return seekpos(static_cast<off_type>(base + static_cast<uint64_t>(distance)), mode);
    }

    pos_type seekpos(pos_type position, std::ios::openmode) override
    {
        if (static_cast<uint64_t>(position) != offset()) {
            end_ = static_cast<uint64_t>(position);
            setg(nullptr, nullptr, nullptr);
        }
        return position;
    }

  private:
    const laz_input &input_;
    uint64_t end_ = 0;
    unsigned char data_[1 << 16];
};

void pack(const laz_input &input, const laszip_point &point, unsigned char *record)
{
    std::memcpy(record, &point, legacy_size);
    if (input.extended) {
        unsigned char *rest = record + shared_size;
        rest[0] = static_cast<unsigned char>(point.extended_return_number |
                                             point.extended_number_of_returns << 4);
        rest[1] = static_cast<unsigned char>(
            point.extended_classification_flags | point.extended_scanner_channel << 4 |
            point.scan_direction_flag << 6 | point.edge_of_flight_line << 7);
        rest[2] = point.extended_classification;
        rest[3] = point.user_data;
        std::memcpy(rest + 4, &point.extended_scan_angle, sizeof point.extended_scan_angle);
        std::memcpy(rest + 6, &point.point_source_ID, sizeof point.point_source_ID);
    }

    if (input.time != 0)
        std::memcpy(record + input.time, &point.gps_time, sizeof point.gps_time);
    if (input.colour != 0)
        std::memcpy(record + input.colour, point.rgb, 3 * sizeof *point.rgb);
    if (input.infrared != 0)
        std::memcpy(record + input.infrared, point.rgb + 3, sizeof *point.rgb);
    if (input.waveform != 0)
        std::memcpy(record + input.waveform, point.wave_packet, sizeof point.wave_packet);
    if (input.extra != input.record_size)
        std::memcpy(record + input.extra, point.extra_bytes, input.record_size - input.extra);
}

} // namespace

struct laz_decoder {
    explicit laz_decoder(const laz_input &from) : input(from), buffer(from), stream(&buffer)
    {
    }

    const laz_input &input;
    input_buffer buffer;
    std::istream stream;
    laszip_POINTER laszip = nullptr;
    laszip_point *point = nullptr; // null until the stream has been opened
    uint64_t next = 0;
};

laz_decoder *io_laz_decoder_create(const laz_input *input)
{
    auto *decoder = new (std::nothrow) laz_decoder(*input);
    if (decoder && laszip_create(&decoder->laszip) != 0) {
        delete decoder;
        return nullptr;
    }
    return decoder;
}

void io_laz_decoder_destroy(laz_decoder *decoder)
{
    if (!decoder)
        return;
    (void)laszip_close_reader(decoder->laszip);
    (void)laszip_destroy(decoder->laszip);
    delete decoder;
}

size_t io_laz_decode(laz_decoder *decoder, uint64_t first, size_t count, unsigned char *records)
{
    laszip_BOOL compressed = 0;
    if (!decoder->point &&
        (laszip_open_reader_stream(decoder->laszip, decoder->stream, &compressed) != 0 ||
         laszip_get_point_pointer(decoder->laszip, &decoder->point) != 0))
        return 0;
    if (first != decoder->next &&
        laszip_seek_point(decoder->laszip, static_cast<laszip_I64>(first)) != 0)
        return 0;

    size_t done = 0;
    for (; done < count && laszip_read_point(decoder->laszip) == 0; done++)
        pack(decoder->input, *decoder->point, records + done * decoder->input.record_size);
    decoder->next = first + done;
    return done;
}

const char *io_laz_decoder_refusal(const laz_decoder *decoder)
{
    laszip_CHAR *reason = nullptr;
    if (!decoder->point)
        (void)laszip_get_error(decoder->laszip, &reason);
    return reason;
}

uint64_t io_laz_decoder_offset(const laz_decoder *decoder)
{
    return decoder->buffer.offset();
}
