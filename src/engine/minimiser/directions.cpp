#include "engine/minimiser/directions.h"

#include <algorithm>
#include <deque>

namespace brisk::minimiser {
namespace {

class ConjugateDirections : public Directions {
public:
    explicit ConjugateDirections(const Landscape& landscape) : landscape_(landscape), math_(landscape.math()) {}

    double flatness() const override { return 0.25; }

    std::optional<double> propose(const Point& here, Field& direction) override {
        if (!last_) {
            return std::nullopt;
        }
        const double share = last_->share_kept;
        math_.for_each([&](std::size_t atom) { direction[atom] = here.forces[atom] + share * direction[atom]; });
        landscape_.project(here, direction);
        return last_->expected_fall / math_.inner(here.forces, direction);
    }

    void remember(const Point& from, const Field& direction, double multiple, const Point& to) override {
        const double share =
            (square(to.summary.norm) - math_.inner(to.forces, from.forces)) / square(from.summary.norm);
        last_ = {std::max(share, 0.0), multiple * math_.inner(from.forces, direction)};
    }

    void forget() override { last_.reset(); }

private:
    struct Step {
        double share_kept;     ///< Of its direction, in the next.
        double expected_fall;  ///< Of the energy, to first order. The next step is tried with the same.
    };

    const Landscape& landscape_;
    const FieldMath& math_;
    std::optional<Step> last_;
};

class QuasiNewtonDirections : public Directions {
public:
    QuasiNewtonDirections(const Landscape& landscape, int memory)
        : landscape_(landscape), math_(landscape.math()), memory_(std::max(memory, 1)) {}

    double flatness() const override { return 0.9; }

    /// Nocedal's two loops. Each pass over the atoms also takes the product that the next one needs.
    std::optional<double> propose(const Point& here, Field& direction) override {
        if (steps_.empty()) {
            return std::nullopt;
        }
        const auto update = [&](double scale, double multiple, const Field& added, const Field& next) {
            return math_.sum([&](std::size_t atom) {
                direction[atom] = scale * (direction[atom] + multiple * added[atom]);
                return dot(direction[atom], next[atom]);
            });
        };
        direction = here.forces;
        std::vector<double> shares(steps_.size());
        double product = math_.inner(direction, steps_.back().move);
        for (std::size_t k = steps_.size(); k-- > 0;) {
            const Step& step = steps_[k];
            shares[k] = product / step.curvature;
            product = k > 0 ? update(1, -shares[k], step.gradient_change, steps_[k - 1].move)
                            : update(compliance_, -shares[k], step.gradient_change, step.gradient_change);
        }
        for (std::size_t k = 0; k < steps_.size(); ++k) {
            const Step& step = steps_[k];
            const Step& next = steps_[std::min(k + 1, steps_.size() - 1)];
            product = update(1, shares[k] - product / step.curvature, step.move, next.gradient_change);
        }
        landscape_.project(here, direction);
        return 1;
    }

    void remember(const Point& from, const Field& direction, double multiple, const Point& to) override {
        Step step;
        if (steps_.size() == memory_) {
            step = std::move(steps_.front());
            steps_.pop_front();
        }
        step.move.resize(direction.size());
        step.gradient_change.resize(direction.size());
        step.curvature = math_.sum([&](std::size_t atom) {
            step.move[atom] = multiple * direction[atom];
            step.gradient_change[atom] = from.forces[atom] - to.forces[atom];
            return dot(step.move[atom], step.gradient_change[atom]);
        });
        if (step.curvature > 0) {
            compliance_ = step.curvature / math_.inner(step.gradient_change, step.gradient_change);
            steps_.push_back(std::move(step));
        }
    }

    void forget() override { steps_.clear(); }

private:
    struct Step {
        Field move, gradient_change;
        double curvature = 0;  ///< Their product.
    };

    const Landscape& landscape_;
    const FieldMath& math_;
    std::size_t memory_;
    std::deque<Step> steps_;
    double compliance_ = 0;  ///< The inverse curvature assumed for directions that no step has tried.
};

}  // namespace

std::unique_ptr<Directions> conjugate_directions(const Landscape& landscape) {
    return std::make_unique<ConjugateDirections>(landscape);
}

std::unique_ptr<Directions> quasi_newton_directions(const Landscape& landscape, int memory) {
    return std::make_unique<QuasiNewtonDirections>(landscape, memory);
}

}  // namespace brisk::minimiser
