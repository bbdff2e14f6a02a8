#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/xdr.h"

namespace brisk {

class Checkpoint;

struct EnergyName {
    std::string name, unit;
};

/// Sums over samples of several quantities.
class SampleSums {
public:
    /// `prefix` starts the names of the sections.
    void save(Checkpoint& file, const std::string& prefix) const;
    void restore(const Checkpoint& file, const std::string& prefix, std::size_t quantity_count);

    void add(std::span<const double> values);
    void clear() { count_ = 0; }

    std::int64_t count() const { return count_; }
    double mean(std::size_t index) const { return means_[index]; }
    double squared_deviations(std::size_t index) const { return squared_deviations_[index]; }

private:
    std::int64_t count_ = 0;
    std::vector<double> means_, squared_deviations_;
};

struct EnergyFrame {
    std::int64_t step;
    double time, time_step;
    std::span<const double> values;
    /// Both reach back to just after the frame before.
    std::int64_t steps_covered;
    const SampleSums& sums;
};

void append_edr_names(XdrWriter& out, std::span<const EnergyName> names);
/// `real_size` is 4 or 8 bytes.
void append_edr_frame(XdrWriter& out, const EnergyFrame& frame, std::size_t real_size);

}  // namespace brisk
