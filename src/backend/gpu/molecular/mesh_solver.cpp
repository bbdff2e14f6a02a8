#include "backend/gpu/molecular/mesh_solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backend/gpu/traced/parameter_table.h"
#include "physics/mesh/slab.h"
#include "physics/mesh/wave.h"

namespace brisk::gpu::molecular {
namespace {

constexpr std::size_t tile_bytes = 36 << 10;
/// Mesh points that an atom may stray from its brick and stay in the tile.
constexpr int tile_margin = 1;

struct KernelPieces {
    static Cubic<Traced> piece(const Traced& index) { return traced_piece("double4", "kernel_pieces", index); }
};

std::size_t point_count(const Mesh& mesh) { return std::size_t{1} * mesh.size.x * mesh.size.y * mesh.size.z; }

/// The greatest weight along one edge, and the sum of the weights.
std::pair<double, double> peak_and_sum(const MeshWindow& window) {
    double peak = 0;
    double sum = 0;
    for (int k = 0; k < window.support; ++k) {
        const auto first = window.coefficients.begin() + std::ptrdiff_t{k} * (window.degree + 1);
        for (const double t : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
            double weight = 0;
            for (int power = window.degree; power >= 0; --power) {
                weight = weight * t + first[power];
            }
            peak = std::max(peak, std::abs(weight));
        }
        sum += std::abs(first[0]);
    }
    return {peak, sum};
}

SlabMoments<Traced> traced_moments() {
    return {traced_element("moments", 0), traced_element("moments", 1), traced_element("moments", 2)};
}

/// Adds a virial and an energy to the array `totals`.
void add_totals(Trace& trace, const Symmetric<Traced>& virial, const Traced& energy, std::string_view operation) {
    int index = 0;
    for (const Traced& value : {virial.xx, virial.yy, virial.zz, virial.xy, virial.xz, virial.yz, energy}) {
        trace.write(fmt::format("totals[{}] {} {};", index++, operation, value.text()));
    }
}

}  // namespace

MeshSolver::MeshSolver(Commons& commons, const System& system, const Mesh& mesh, unsigned number, double atoms_per_box)
    : commons_(commons), number_(number), module_(commons), fourier_(mesh.size, commons.precision) {
    module_.set_first_constants(mesh.window.coefficients);
    module_.define("SUPPORT", mesh.window.support);
    module_.define("DEGREE", mesh.window.degree);
    module_.own("SignedFixed", "density").reserve_zeros(real_size(commons.precision) * point_count(mesh));
    module_.own("real", "potential").reserve(real_size(commons.precision) * point_count(mesh));
    add_tile(mesh);
    add_strengths(system, mesh, atoms_per_box);
    add_influence(mesh);
    add_slab(mesh);
    fourier_.add_to(module_);
    module_.include("molecular/mesh.cl");
    module_.include("molecular/fourier.cl");
    module_.compile();
}

void MeshSolver::add_tile(const Mesh& mesh) {
    Vec3i tile;
    for (int axis = 0; axis < 3; ++axis) {
        const int covered = static_cast<int>(groups_for(mesh.size[axis], commons_.layout.bricks[axis])) + 1;
        tile[axis] = std::min(covered + 2 * tile_margin, mesh.size[axis]) + mesh.window.support - 1;
    }
    while (real_size(commons_.precision) * tile.x * tile.y * tile.z > tile_bytes) {
        --tile[tile.x >= std::max(tile.y, tile.z) ? 0 : tile.y >= tile.z ? 1 : 2];
    }
    module_.define("TILE_MARGIN", tile_margin);
    module_.define("TILE_X", tile.x);
    module_.define("TILE_Y", tile.y);
    module_.define("TILE_Z", tile.z);
}

void MeshSolver::add_strengths(const System& system, const Mesh& mesh, double atoms_per_box) {
    const double charge_unit = std::sqrt(system.force_field.coulomb_constant);
    bool is_charge = !system.charges.empty();
    double strongest = 1e-30;
    std::vector<double> strengths;
    for (const std::uint32_t atom : commons_.system_index) {
        const double strength = strengths.emplace_back(mesh.strengths[atom]);
        is_charge = is_charge && std::abs(strength - charge_unit * system.charges[atom]) <= 1e-15 * std::abs(strength);
        strongest = std::max(strongest, std::abs(strength));
    }
    module_.define("STRENGTH_IS_CHARGE", is_charge);
    module_.own("const real", "strengths")
        .assign(as_reals(is_charge ? std::span<double>{} : strengths, commons_.precision));

    // The integers must hold one atom's share of a point, and a point's sum at many times the present density.
    const auto [peak, sum] = peak_and_sum(mesh.window);
    const double crowd = 32 * std::max(atoms_per_box / static_cast<double>(point_count(mesh)), 1.0);
    const int bits = 8 * static_cast<int>(real_size(commons_.precision));
    const double unit =
        strongest * std::max(std::ldexp(1.1 * cube(peak), commons_.precision == Precision::mixed ? -22 : -52),
                             std::ldexp(crowd * cube(sum), 1 - bits));
    module_.define("DENSITY_UNIT", fmt::format("((real)0x1p{})", std::ilogb(unit) + 1));
}

void MeshSolver::add_influence(const Mesh& mesh) {
    std::vector<double> deconvolution;
    for (const std::vector<double>& factors : mesh.deconvolution) {
        deconvolution.insert(deconvolution.end(), factors.begin(), factors.end());
    }
    module_.own("const double", "deconvolution").assign(deconvolution);
    module_.own("const double4", "kernel_pieces").assign(mesh.kernel.pieces);
    module_.add_function("evaluate_influence", "const double* wave, double weight, double* totals",
                         module_.trace_doubles([&](Trace& trace) {
                             const Vec3<Traced> k = traced_triple("wave");
                             const Wave<Traced> wave = evaluate_wave(
                                 squared_length(k), Traced::uniform(static_cast<double>(mesh.kernel.pieces.size())),
                                 Traced::uniform(mesh.kernel.inverse_spacing), mesh.kernel.has_pole, KernelPieces{});
                             const Traced weight = Traced::input("weight");
                             add_totals(trace, weight * wave.virial(k), weight * wave.kernel, "=");
                         }));
}

void MeshSolver::add_slab(const Mesh& mesh) {
    module_.define("HAS_SLAB", mesh.slab_gap.has_value());
    module_.own("double", "slab_moments").reserve_zeros(sizeof(double) * 3 * (1 + sum_copies));
    const auto height = [&] {
        return slab_height(Traced::input("fraction"), Traced::uniform(mesh.slab_gap.value_or(0)));
    };
    const auto area = [] { return traced_element("edges", 0) * traced_element("edges", 1); };
    module_.add_function("add_slab_moments", "double strength, double fraction, double* moments",
                         module_.trace_doubles([&](Trace& trace) {
                             Traced term = Traced::input("strength");
                             for (int power = 0; power < 3; ++power, term *= height()) {
                                 trace.write(fmt::format("moments[{}] += {};", power, term.text()));
                             }
                         }));
    const std::string inputs = "GLOBAL const double* moments, GLOBAL const double* edges, ";
    module_.add_function("add_slab_totals", inputs + "double* totals", module_.trace_doubles([&](Trace& trace) {
        const Traced energy = traced_moments().energy(area(), traced_element("edges", 2));
        add_totals(trace, SlabMoments<Traced>::virial(energy), energy, "+=");
    }));
    module_.add_function("add_slab_force", inputs + "double strength, double fraction, Real3* force",
                         module_.trace_doubles([&](Trace& trace) {
                             const Traced push =
                                 traced_moments().force_along_z(Traced::input("strength"), height(), area());
                             trace.write(fmt::format("force->z += {};", push.text()));
                         }));
}

void MeshSolver::append(Launches& launches, bool with_totals) const {
    const std::size_t threads = commons_.brick_count() * brick_group;
    launches.push_back(module_.launch("spread", threads, brick_group, 0, mesh_branch));
    fourier_.append_convolution(launches, module_, with_totals, number_);
    launches.push_back(module_.launch("gather", threads, brick_group, 0, mesh_branch));
}

}  // namespace brisk::gpu::molecular
