#include <cmath>
#include <numbers>

#include "frontend/gromacs/translate/parts.h"
#include "model/pair_layer_builder.h"

namespace brisk::gromacs {
namespace {

constexpr double sphere = 4 * std::numbers::pi;

double mesh_c6(const DispersionSum& mesh, std::size_t i, std::size_t j) {
    const double geometric = std::sqrt(mesh.c6[i] * mesh.c6[j]);
    if (mesh.diameters.empty()) {
        return geometric;
    }
    const double product = mesh.diameters[i] * mesh.diameters[j];
    return product > 0 ? geometric * cube(square(mesh.diameters[i] + mesh.diameters[j]) / (4 * product)) : 0;
}

/// The mean over all pairs of atoms that are not excluded.
LennardJones mean_pair(const Topology& topology, const System& system, const DispersionSum* mesh) {
    const std::size_t types = topology.type_count;
    std::vector<double> atoms(types);
    std::vector<double> left_out(types * types);
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        const std::size_t type = system.types[atom];
        ++atoms[type];
        ++left_out[type * types + type];
        for (const SpecialPartner& partner : system.special_pairs.of(atom)) {
            ++left_out[type * types + system.types[partner.atom]];
        }
    }
    LennardJones sum;
    double total = 0;
    for (std::size_t row = 0; row < types * types; ++row) {
        const double pairs = atoms[row / types] * atoms[row % types] - left_out[row];
        const LennardJones& pair = topology.lennard_jones[row];
        sum.c6 += pairs * (pair.c6 - (mesh != nullptr ? mesh_c6(*mesh, row / types, row % types) : 0));
        sum.c12 += pairs * pair.c12;
        total += pairs;
    }
    return total > 0 ? LennardJones{sum.c6 / total, sum.c12 / total} : LennardJones{};
}

/// The parameters of a layer that is the same for all types.
struct Uniform {
    static double load(const PairColumn& column) { return column[0]; }
    static Cubic<double> piece(double /*index*/) { return {}; }
};

/// What a modifier and a cut-off take from a pair.
struct Loss {
    double energy, virial;  ///< Integrals over all space; the virial is one diagonal element.
    double at_contact;
};

Loss loss_of(const LennardJones& pair, const Parameters& parameters) {
    const Range range = van_der_waals_range(parameters);
    const PairLayer plain = uniform_layer(brisk::LennardJones{}, pair_parameters(pair), range);
    const PairLayer modified =
        uniform_layer(brisk::LennardJones{}, pair_parameters(pair), range, van_der_waals_modifier(parameters));
    const auto difference = [&](double r) {
        const auto distance = Distance<double>::from_squared(r * r);
        const PairTerm<double> whole = evaluate_layer(plain, distance, Uniform{});
        const PairTerm<double> kept = evaluate_layer(modified, distance, Uniform{});
        return PairTerm<double>{whole.energy - kept.energy, whole.force_over_r - kept.force_over_r};
    };

    const double shift = difference(range.inner).energy;
    const double repulsion = pair.c12 / (9 * cube(cube(range.cutoff)));
    const double attraction = pair.c6 / (3 * cube(range.cutoff));
    Loss loss{sphere * (repulsion - attraction + shift * cube(range.inner) / 3),
              sphere * (4 * repulsion - 2 * attraction), shift};

    constexpr int intervals = 1000;  // Of Simpson's rule, across the switch.
    const double width = (range.cutoff - range.inner) / intervals;
    for (int node = 0; node <= intervals; ++node) {
        const double r = range.inner + node * width;
        const double volume = sphere * r * r * width / 3 * (node % intervals == 0 ? 1 : 2 + 2 * (node % 2));
        const PairTerm<double> lost = difference(r);
        loss.energy += volume * lost.energy;
        loss.virial += volume * lost.force_over_r * r * r / 3;
    }
    return loss;
}

}  // namespace

UniformTail dispersion_correction(const RunInput& input, const System& system, const DispersionSum* mesh) {
    using enum DispersionCorrection;
    const DispersionCorrection kind = input.parameters.dispcorr;
    LennardJones pair = mean_pair(input.topology, system, mesh);
    if (kind != all_energy && kind != all_energy_pressure) {
        pair.c12 = 0;
    }
    const Loss loss = loss_of(pair, input.parameters);
    const auto atoms = static_cast<double>(system.atom_count());
    return {.energy_times_volume = atoms * atoms / 2 * loss.energy,
            .virial_times_volume =
                kind == energy_pressure || kind == all_energy_pressure ? atoms * atoms / 2 * loss.virial : 0,
            .constant_energy = -atoms / 2 * loss.at_contact};  // An atom is not its own neighbour.
}

}  // namespace brisk::gromacs
