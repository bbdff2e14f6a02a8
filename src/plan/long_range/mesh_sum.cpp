#include "plan/long_range/mesh_sum.h"

#include <fftw3.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "model/tables.h"
#include "physics/mesh/slab.h"
#include "physics/mesh/wave.h"
#include "plan/long_range/splitting.h"

namespace brisk {
namespace {

using long_range::wave_vector;
using long_range::widest_support;

/// An atom's mesh points along each edge.
struct Stencil {
    std::array<long_range::WindowWeights, 3> weights;
    std::array<std::array<std::size_t, widest_support>, 3> offsets;  ///< Their sum is an index into the mesh.

    Stencil(const Mesh& mesh, const Vec3d& fraction) {
        std::size_t stride = 1;
        for (int axis = 2; axis >= 0; --axis) {
            const int size = mesh.size[axis];
            const double u = (fraction[axis] - std::floor(fraction[axis])) * size;
            // A position that is not finite gets such weights, on points that exist.
            const int first = u >= 0 ? static_cast<int>(u) : 0;
            weights[axis] = long_range::window_weights(mesh.window, u - first - 0.5);
            for (int point = 0; point < mesh.window.support; ++point) {
                offsets[axis][point] = (first + point) % size * stride;
            }
            stride *= size;
        }
    }
};

class PlainSolver {
public:
    PlainSolver(const Mesh& mesh, const Box& box)
        : mesh_(mesh),
          box_(box),
          values_(std::size_t{1} * mesh.size.x * mesh.size.y * mesh.size.z),
          waves_(std::size_t{1} * mesh.size.x * mesh.size.y * (mesh.size.z / 2 + 1)) {}

    void spread(const Vec3d& position, double strength) {
        const Stencil stencil(mesh_, box_.to_fractional(position));
        const int support = mesh_.window.support;
        for (int x = 0; x < support; ++x) {
            for (int y = 0; y < support; ++y) {
                double* row = &values_[stencil.offsets[0][x] + stencil.offsets[1][y]];
                const double share = strength * stencil.weights[0][x].value * stencil.weights[1][y].value;
                for (int z = 0; z < support; ++z) {
                    row[stencil.offsets[2][z]] += share * stencil.weights[2][z].value;
                }
            }
        }
    }

    /// Turns the spread strengths into their potential, or into what stands for it in one part of the virial.
    MeshSum convolve(double Tensor::*part = nullptr) {
        const Vec3i& n = mesh_.size;
        auto* waves = reinterpret_cast<fftw_complex*>(waves_.data());
        // The plan, and with it the rounding, must not depend on where the arrays happen to lie.
        constexpr unsigned flags = FFTW_ESTIMATE | FFTW_UNALIGNED;
        run_once([&] { return fftw_plan_dft_r2c_3d(n.x, n.y, n.z, values_.data(), waves, flags); });
        MeshSum sum;
        std::complex<double>* wave = waves_.data();
        for (int x = 0; x < n.x; ++x) {
            for (int y = 0; y < n.y; ++y) {
                for (int z = 0; z <= n.z / 2; ++z) {
                    apply_kernel({x, y, z}, *wave++, sum, part);
                }
            }
        }
        run_once([&] { return fftw_plan_dft_c2r_3d(n.x, n.y, n.z, waves, values_.data(), flags); });
        return sum;
    }

    double potential(const Vec3d& position) const {
        const Stencil stencil(mesh_, box_.to_fractional(position));
        const int support = mesh_.window.support;
        double sum = 0;
        for (int x = 0; x < support; ++x) {
            for (int y = 0; y < support; ++y) {
                const double* row = &values_[stencil.offsets[0][x] + stencil.offsets[1][y]];
                const double share = stencil.weights[0][x].value * stencil.weights[1][y].value;
                for (int z = 0; z < support; ++z) {
                    sum += share * stencil.weights[2][z].value * row[stencil.offsets[2][z]];
                }
            }
        }
        return sum;
    }

    Vec3d gradient(const Vec3d& position) const {
        const Stencil stencil(mesh_, box_.to_fractional(position));
        const int support = mesh_.window.support;
        Vec3d sum;
        for (int x = 0; x < support; ++x) {
            for (int y = 0; y < support; ++y) {
                const double* row = &values_[stencil.offsets[0][x] + stencil.offsets[1][y]];
                ValueAndSlope<double> along_z{};
                for (int z = 0; z < support; ++z) {
                    along_z.value += row[stencil.offsets[2][z]] * stencil.weights[2][z].value;
                    along_z.slope += row[stencil.offsets[2][z]] * stencil.weights[2][z].slope;
                }
                const ValueAndSlope<double>& a = stencil.weights[0][x];
                const ValueAndSlope<double>& b = stencil.weights[1][y];
                sum += {a.slope * b.value * along_z.value, a.value * b.slope * along_z.value,
                        a.value * b.value * along_z.slope};
            }
        }
        const Vec3i& n = mesh_.size;
        return 0.5 / std::numbers::pi * wave_vector(box_, {sum.x * n.x, sum.y * n.y, sum.z * n.z});
    }

private:
    template <class MakePlan>
    static void run_once(const MakePlan& make_plan) {
        const std::scoped_lock lock(fftw_planner_mutex());
        fftw_plan plan = make_plan();
        fftw_execute(plan);
        fftw_destroy_plan(plan);
    }

    void apply_kernel(const Vec3i& index, std::complex<double>& amplitude, MeshSum& sum, double Tensor::*part) const {
        Vec3d numbers;
        double factor = 1 / box_.volume();
        for (int axis = 0; axis < 3; ++axis) {
            numbers[axis] = signed_wave_number(index[axis], mesh_.size[axis]);
            factor *= mesh_.deconvolution[axis][index[axis]];
        }
        const Vec3d k = wave_vector(box_, numbers);
        const MeshKernel& kernel = mesh_.kernel;
        const Wave<double> wave =
            evaluate_wave<double>(squared_length(k), static_cast<double>(kernel.pieces.size()), kernel.inverse_spacing,
                                  kernel.has_pole, SplineTable{kernel.pieces});
        // Most entries also stand for the opposite wave.
        const double weight = (2 * index.z % mesh_.size.z == 0 ? 0.5 : 1) * factor * std::norm(amplitude);
        sum.energy += weight * wave.kernel;
        sum.virial += weight * wave.virial(k);
        amplitude *= factor * (part == nullptr ? wave.kernel : wave.virial(k).*part);
    }

    const Mesh& mesh_;
    const Box& box_;
    std::vector<double> values_;
    std::vector<std::complex<double>> waves_;
};

PlainSolver spread_all(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions) {
    PlainSolver solver(mesh, box);
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        if (mesh.strengths[atom] != 0) {
            solver.spread(positions[atom], mesh.strengths[atom]);
        }
    }
    return solver;
}

double height_in_slab(const Mesh& mesh, const Box& box, const Vec3d& position) {
    return slab_height(box.to_fractional(position).z, mesh.slab_gap.value_or(0));
}

/// Without a slab, only the net strength means anything.
SlabMoments<double> moments_of(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions) {
    SlabMoments<double> moments{};
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        moments.add(mesh.strengths[atom], height_in_slab(mesh, box, positions[atom]));
    }
    return moments;
}

/// An atom's part of the slab's energy.
double slab_share(const SlabMoments<double>& all, double strength, double height, const Box& box) {
    return 2 * std::numbers::pi * box.lengths.z / (box.lengths.x * box.lengths.y) * strength *
           (height * all.first - (all.second + all.net * square(height)) / 2 - all.net / 12);
}

void add_slab_term(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions, std::span<Vec3d> forces,
                   MeshSum& sum) {
    const SlabMoments<double> moments = moments_of(mesh, box, positions);
    const double area = box.lengths.x * box.lengths.y;
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        forces[atom].z += moments.force_along_z(mesh.strengths[atom], height_in_slab(mesh, box, positions[atom]), area);
    }
    const double energy = moments.energy(area, box.lengths.z);
    sum.energy += energy;
    sum.virial += SlabMoments<double>::virial(energy);
}

}  // namespace

MeshSum sum_mesh(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions, std::span<Vec3d> forces) {
    PlainSolver solver = spread_all(mesh, box, positions);
    MeshSum sum = solver.convolve();
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        if (mesh.strengths[atom] != 0) {
            forces[atom] -= mesh.strengths[atom] * solver.gradient(positions[atom]);
        }
    }
    if (mesh.slab_gap) {
        add_slab_term(mesh, box, positions, forces, sum);
    }
    return sum;
}

void share_mesh(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions, std::span<double> energies,
                std::span<Tensor> virials) {
    const Box cell = mesh.cell(box);
    const PlainSolver spread = spread_all(mesh, cell, positions);
    const auto share_waves = [&](double Tensor::*part) {
        PlainSolver solver = spread;
        solver.convolve(part);
        for (std::size_t atom = 0; atom < positions.size(); ++atom) {
            (part == nullptr ? energies[atom] : virials[atom].*part) +=
                mesh.strengths[atom] / 2 * solver.potential(positions[atom]);
        }
    };
    if (!energies.empty()) {
        share_waves(nullptr);
    }
    if (!virials.empty()) {
        std::ranges::for_each(std::array{&Tensor::xx, &Tensor::yy, &Tensor::zz, &Tensor::xy, &Tensor::xz, &Tensor::yz},
                              share_waves);
    }

    const SlabMoments<double> moments = moments_of(mesh, cell, positions);
    const double background = moments.net == 0 ? 0 : mesh.net_energy_times_volume / box.volume() / moments.net;
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        const double strength = mesh.strengths[atom];
        const double net = strength * background;
        const double slab =
            mesh.slab_gap ? slab_share(moments, strength, height_in_slab(mesh, cell, positions[atom]), cell) : 0;
        if (!energies.empty()) {
            energies[atom] += net + slab;
        }
        if (!virials.empty()) {
            virials[atom] += Tensor{net, net, net} + SlabMoments<double>::virial(slab);
        }
    }
}

std::mutex& fftw_planner_mutex() {
    static std::mutex mutex;
    return mutex;
}

}  // namespace brisk
