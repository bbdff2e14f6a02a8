#pragma once

#include <vector>

#include "engine/simulation.h"
#include "support/samples.h"

namespace brisk::test {

constexpr Fields every_field{true, true, true, true, true, true};

/// Keeps a frame at each multiple of an interval.
class Recorder : public Observer {
public:
    Recorder(std::int64_t interval, Fields wanted) : interval_(interval), wanted_(wanted) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override {
        return (step + interval_ - 1) / interval_ * interval_;
    }
    Fields fields() const override { return wanted_; }
    void observe(const Frame& frame) override { frames.push_back(frame); }

    std::vector<Frame> frames;

private:
    std::int64_t interval_;
    Fields wanted_;
};

/// Every field, from a run of no steps.
Frame evaluate(Simulation& simulation, const Sample& sample);

/// The same on the reference back end.
Frame evaluate(const Sample& sample);

double total_energy(const Totals& totals);

/// The root mean square of the differences, over that of `expected`.
double relative_error(const std::vector<Vec3d>& actual, const std::vector<Vec3d>& expected);

/// Compares `fields` of `frame` with what the reference back end gets at the frame's positions.
void expect_matches_reference(const System& system, const Frame& frame, Fields fields, Precision precision);

}  // namespace brisk::test
