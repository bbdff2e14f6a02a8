#include "frontend/lammps/pair/ewald_estimates.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "frontend/lammps/pair/atomic_scale.h"
#include "frontend/lammps/state/world.h"
#include "physics/number.h"

namespace brisk::lammps {
namespace {

using std::numbers::pi;

constexpr int longest_side = 1 << 14;

/// Deserno and Holm's expansion of the error of P3M, for the orders 2 to 7.
constexpr double error_series[6][7] = {
    {1.0 / 50, 5.0 / 294},
    {1.0 / 588, 7.0 / 1440, 21.0 / 3872},
    {1.0 / 4320, 3.0 / 1936, 7601.0 / 2271360, 143.0 / 28800},
    {1.0 / 23232, 7601.0 / 13628160, 143.0 / 69120, 517231.0 / 106536960, 106640677.0 / 11737571328},
    {691.0 / 68140800, 13.0 / 57600, 47021.0 / 35512320, 9694607.0 / 2095994880, 733191589.0 / 59609088000,
     326190917.0 / 11700633600},
    {1.0 / 345600, 3617.0 / 35512320, 745739.0 / 838397952, 56399353.0 / 12773376000, 25091609.0 / 1560084480,
     1755948832039.0 / 36229939200000, 4887769399.0 / 37838389248}};

int next_product_of_2_3_5(int least) {
    for (int size = least;; ++size) {
        int rest = size;
        for (const int factor : {2, 3, 5}) {
            while (rest % factor == 0) {
                rest /= factor;
            }
        }
        if (rest == 1) {
            return size;
        }
    }
}

/// Root mean square force errors for charges at random places.
class Estimates {
public:
    Estimates(const KspaceRequest& request, const World& world, double cutoff)
        : request_(request),
          box_(world.domain.box()),
          is_triclinic_(world.domain.triclinic),
          lengths_{box_.lengths.x, box_.lengths.y, box_.lengths.z * request.slab_factor},
          cutoff_(cutoff),
          count_(std::max(static_cast<double>(world.atoms.size()), 1.0)) {
        const AtomicScale scale = atomic_scale(world.units);
        const double unit_force = world.units.coulomb_constant * square(scale.charge / scale.angstrom);
        accuracy_ = request.accuracy.value_or(request.relative_accuracy * unit_force);
        const std::vector<double>& q = world.atoms.charges;
        const double squares = std::inner_product(q.begin(), q.end(), q.begin(), 0.0);
        strength_ = (squares > 0 ? squares : square(scale.charge)) * world.units.coulomb_constant / world.dielectric;
        const double share = accuracy_ / real_space_error(0);
        beta_ = request.beta > 0 ? request.beta
                : share < 1      ? std::sqrt(-std::log(share)) / cutoff
                                 : (1.35 - 0.15 * std::log(accuracy_)) / cutoff;
    }

    /// LAMMPS differentiates in Fourier space. Differentiating the window instead costs one order of accuracy.
    EwaldSettings for_pppm() const {
        Vec3i size = request_.mesh;
        if (size == Vec3i{}) {
            size = tilted({mesh_side(0), mesh_side(1), mesh_side(2)});
        }
        for (int axis = 0; axis < 3; ++axis) {
            size[axis] = next_product_of_2_3_5(size[axis]);
        }
        return {cutoff_, request_.beta > 0 ? beta_ : balanced_beta(spacings(size)), size, request_.order + 1};
    }

    /// A mesh on which the error of interpolation lies well below that of the waves which a plain sum leaves out.
    EwaldSettings for_ewald() const {
        const Vec3i waves = request_.wave_counts != Vec3i{} ? request_.wave_counts
                                                            : tilted({wave_count(0), wave_count(1), wave_count(2)});
        double decay = 0;
        for (int axis = 0; axis < 3; ++axis) {
            decay = std::max(decay, square(pi * waves[axis] / (beta_ * lengths_[axis])));
        }
        return {cutoff_, beta_, (decay < 19 ? 3 : 5) * waves, decay < 11 ? 8 : 12};
    }

private:
    /// Kolafa and Perram's.
    double real_space_error(double beta) const {
        return 2 * strength_ * std::exp(-square(beta * cutoff_)) / std::sqrt(count_ * cutoff_ * box_.volume());
    }

    double mesh_error(int axis, double spacing, double beta) const {
        double sum = 0;
        for (int m = 0; m < request_.order; ++m) {
            sum += error_series[request_.order - 2][m] * std::pow(spacing * beta, 2 * m);
        }
        return strength_ * std::pow(spacing * beta, request_.order) *
               std::sqrt(beta * lengths_[axis] * std::sqrt(2 * pi) * sum / count_) / square(lengths_[axis]);
    }

    /// One more than the first that is accurate enough.
    int mesh_side(int axis) const {
        int side = static_cast<int>(std::min<double>(lengths_[axis] * beta_, longest_side)) + 1;
        if (mesh_error(axis, 1 / beta_, beta_) <= accuracy_) {
            return side;
        }
        do {
            ++side;
        } while (side < longest_side && mesh_error(axis, lengths_[axis] / side, beta_) > accuracy_);
        return side + 1;
    }

    int wave_count(int axis) const {
        const double length = lengths_[axis];
        const auto error = [&](int waves) {
            return 2 * strength_ * beta_ / length / std::sqrt(pi * waves * count_) *
                   std::exp(-square(pi * waves / (beta_ * length)));
        };
        int waves = 1;
        while (waves < longest_side && error(waves) > accuracy_) {
            ++waves;
        }
        return waves;
    }

    /// Tilted edges are longer, and need more.
    Vec3i tilted(const Vec3i& n) const {
        if (!is_triclinic_) {
            return n;
        }
        const double x = n.x / box_.lengths.x, y = n.y / box_.lengths.y;
        return {n.x + 1, n.y + 1 + static_cast<int>(std::abs(box_.xy) * x),
                n.z + 1 + static_cast<int>(std::abs(box_.xz) * x + std::abs(box_.yz) * y)};
    }

    Vec3d spacings(const Vec3i& size) const {
        const double x = size.x / lengths_.x;
        const double y = std::max(size.y - std::abs(box_.xy) * x, 1.0) / lengths_.y;
        const double z = std::max(size.z - std::abs(box_.xz) * x - std::abs(box_.yz) * y, 1.0) / lengths_.z;
        return {1 / x, 1 / y, 1 / z};
    }

    /// Newton's steps towards equal errors in real space and on the mesh, which stop as early as those of LAMMPS.
    double balanced_beta(const Vec3d& spacing) const {
        const auto imbalance = [&](double beta) {
            double sum = 0;
            for (int axis = 0; axis < 3; ++axis) {
                sum += square(mesh_error(axis, spacing[axis], beta));
            }
            return real_space_error(beta) - std::sqrt(sum / 3);
        };
        double beta = beta_;
        for (int step = 0; step < 100; ++step) {
            const double nudge = 1e-6 * beta;
            beta -= imbalance(beta) * nudge / (imbalance(beta + nudge) - imbalance(beta));
            if (beta > 0 && std::abs(imbalance(beta)) < 1e-5) {
                return beta;
            }
        }
        return beta_;
    }

    const KspaceRequest& request_;
    Box box_;
    bool is_triclinic_;
    Vec3d lengths_;
    double cutoff_, count_;
    double accuracy_ = 0, strength_ = 0, beta_ = 0;
};

}  // namespace

EwaldSettings estimate_ewald(const KspaceRequest& request, const World& world, double cutoff) {
    const Estimates estimates(request, world, cutoff);
    if (request.style.starts_with("ewald")) {
        return estimates.for_ewald();
    }
    EwaldSettings settings = estimates.for_pppm();
    if (request.is_slab && request.mesh == Vec3i{}) {
        // The estimate takes the charges as spread over the vacuum too, and so asks for too coarse a mesh.
        KspaceRequest without_vacuum = request;
        without_vacuum.slab_factor = 1;
        const double points = request.slab_factor * Estimates(without_vacuum, world, cutoff).for_pppm().size.z;
        settings.size.z = std::max(settings.size.z, static_cast<int>(std::min<double>(points, longest_side)));
    }
    return settings;
}

}  // namespace brisk::lammps
