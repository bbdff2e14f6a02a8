#include "io/edr.h"

#include <limits>

#include "io/checkpoint.h"

namespace brisk {
namespace {

constexpr std::int32_t names_magic = -55555;
constexpr std::int32_t frame_magic = -7777777;
constexpr std::int32_t version = 5;
/// Starts a frame. Readers tell the size of a number from it.
constexpr double frame_mark = -2e10;

}  // namespace

void SampleSums::save(Checkpoint& file, const std::string& prefix) const {
    file.set_integer(prefix + "samples", count_);
    if (count_ > 0) {
        file.set(prefix + "means", means_);
        file.set(prefix + "squared_deviations", squared_deviations_);
    }
}

void SampleSums::restore(const Checkpoint& file, const std::string& prefix, std::size_t quantity_count) {
    count_ = file.integer(prefix + "samples", 0, std::numeric_limits<std::int64_t>::max() / 2);
    if (count_ > 0) {
        means_ = file.reals(prefix + "means", quantity_count);
        squared_deviations_ = file.reals(prefix + "squared_deviations", quantity_count);
    }
}

void SampleSums::add(std::span<const double> values) {
    if (count_++ == 0) {
        means_.assign(values.begin(), values.end());
        squared_deviations_.assign(values.size(), 0);
        return;
    }
    const double weight = 1 / static_cast<double>(count_);
    for (std::size_t index = 0; index < values.size(); ++index) {
        const double deviation = values[index] - means_[index];
        means_[index] += weight * deviation;
        squared_deviations_[index] += deviation * (values[index] - means_[index]);
    }
}

void append_edr_names(XdrWriter& out, std::span<const EnergyName> names) {
    out.int32(names_magic);
    out.int32(version);
    out.int32(static_cast<std::int32_t>(names.size()));
    for (const EnergyName& name : names) {
        out.string(name.name);
        out.string(name.unit);
    }
}

void append_edr_frame(XdrWriter& out, const EnergyFrame& frame, std::size_t real_size) {
    // The sum of one sample is the value itself, and is left out.
    const std::int64_t samples = frame.sums.count() > 1 ? frame.sums.count() : 0;
    out.real(frame_mark, real_size);
    out.int32(frame_magic);
    out.int32(version);
    out.float64(frame.time);
    out.int64(frame.step);
    out.int32(static_cast<std::int32_t>(samples));
    out.int64(frame.steps_covered);
    out.float64(frame.time_step);
    out.int32(static_cast<std::int32_t>(frame.values.size()));
    out.int64(0);  // A spare field, and no further blocks.
    out.int32(static_cast<std::int32_t>(4 * real_size * frame.values.size()));
    out.int64(0);  // Two spare fields.
    for (std::size_t index = 0; index < frame.values.size(); ++index) {
        out.real(frame.values[index], real_size);
        if (samples > 0) {
            out.real(frame.sums.squared_deviations(index), real_size);
            out.real(frame.sums.mean(index) * static_cast<double>(samples), real_size);
        }
    }
}

}  // namespace brisk
