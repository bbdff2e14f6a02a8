#include "frontend/lammps/fix/flip.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

/// The tilts xy, xz and yz over their edges. Zero for one that cannot flip.
Vec3d leanings(const Domain& domain) {
    const Vec3d lengths = domain.hi - domain.lo;
    const double per_x = domain.is_periodic(0) ? 1 / lengths.x : 0, per_y = domain.is_periodic(1) ? 1 / lengths.y : 0;
    return {domain.xy * per_x, domain.xz * per_x, domain.yz * per_y};
}

class FlipOutput : public Output {
public:
    FlipOutput(World& world, double limit)
        : world_(world), limit_(limit), last_step_(world.clock.step), last_leanings_(leanings(world.domain)) {}

    std::optional<std::int64_t> next_step(std::int64_t step) override { return std::max(step, last_step_ + stride_); }
    Needs needs() const override { return need::box; }
    void begin() override {}

    /// It looks again halfway to the expected flip, so a steady shear is flipped at the very step, after few looks.
    void write(const Snapshot& now) override {
        constexpr double longest_stride = 1000;
        const Vec3d present = leanings(now.domain);
        const auto elapsed = static_cast<double>(now.step - std::exchange(last_step_, now.step));
        double stride = std::min(4 * elapsed, longest_stride);
        for (int tilt = 0; tilt < 3; ++tilt) {
            is_due_ = is_due_ || std::abs(present[tilt]) > limit_;
            if (const double rate = (present[tilt] - last_leanings_[tilt]) / elapsed; rate != 0) {
                stride = std::min(stride, 0.5 * (std::copysign(limit_, rate) - present[tilt]) / rate);
            }
        }
        stride_ = static_cast<std::int64_t>(std::max(stride, 1.0));
        last_leanings_ = present;
    }

    bool may_pause() const override { return true; }
    bool wants_pause() const override { return is_due_; }

    void pause() override {
        Domain& domain = world_.domain;
        const Vec3d lengths = domain.hi - domain.lo;
        const auto turns = [&](int tilt) {
            const double leaning = leanings(domain)[tilt];
            return std::abs(leaning) > limit_ ? static_cast<int>(std::lround(leaning)) : 0;
        };
        const int b_from_c = turns(2);
        domain.yz -= b_from_c * lengths.y;
        domain.xz -= b_from_c * domain.xy;
        const int a_from_c = turns(1), a_from_b = turns(0);
        domain.xz -= a_from_c * lengths.x;
        domain.xy -= a_from_b * lengths.x;
        for (Vec3i& image : world_.atoms.images) {
            image.y += b_from_c * image.z;
            image.x += a_from_b * image.y + a_from_c * image.z;
        }
        world_.wrap_atoms();
        last_leanings_ = leanings(domain);
        is_due_ = false;
    }

private:
    World& world_;
    double limit_;
    std::int64_t last_step_, stride_ = 1;
    Vec3d last_leanings_;
    bool is_due_ = false;
};

}  // namespace

std::unique_ptr<Output> make_flip_output(Job& job, double limit) {
    return job.world.domain.triclinic ? std::make_unique<FlipOutput>(job.world, limit) : nullptr;
}

}  // namespace brisk::lammps
