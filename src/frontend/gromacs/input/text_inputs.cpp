#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontend/gromacs/input/anchors.h"
#include "frontend/gromacs/input/coordinates.h"
#include "frontend/gromacs/input/groups.h"
#include "frontend/gromacs/input/parameter_rules.h"
#include "frontend/gromacs/input/run_input.h"
#include "frontend/gromacs/input/top_file.h"
#include "frontend/gromacs/input/topology_rules.h"
#include "frontend/gromacs/input/velocities.h"

namespace brisk::gromacs {
namespace {

CoordinateFrame read_first_frame(const std::string& path) {
    if (plain_key(path).ends_with(".tpr")) {
        // Only its coordinates count, so it does not matter what its run would have needed.
        Problems problems;
        if (std::optional<RunInput> input = read_tpr(path, problems)) {
            return {std::move(input->start)};
        }
        throw InputError(problems.list().back().message);
    }
    std::optional<CoordinateFrame> frame = CoordinateReader(path).next();
    if (!frame) {
        throw InputError(fmt::format("{}: the file has no atoms", path));
    }
    return std::move(*frame);
}

void check_atom_count(const Topology& topology, const Configuration& frame, const TextInputs& files,
                      std::string_view source) {
    if (frame.positions.size() != topology.atom_count()) {
        throw InputError(fmt::format("{}: there are {} atoms, but the [ molecules ] of {} add up to {}", source,
                                     frame.positions.size(), files.topology, topology.atom_count()));
    }
}

/// Differing names usually mean that [ molecules ] is in the wrong order.
void check_atom_names(const Topology& topology, const CoordinateFrame& frame, const TextInputs& files,
                      Problems& problems) {
    constexpr std::size_t narrowest_column = 4;
    std::size_t count = 0;
    std::string example;
    topology.for_each_molecule([&](const MoleculeType& molecule, std::size_t first) {
        for (std::size_t index = 0; index < molecule.atoms.size() && !frame.atom_names.empty(); ++index) {
            const std::string_view expected = molecule.atoms[index].name,
                                   found = frame.atom_names[first + index].data();
            if (found != expected && (found.size() < narrowest_column || !expected.starts_with(found)) &&
                count++ == 0) {
                example = fmt::format("atom {} is {} here, but {} of {} there", first + index + 1, found, expected,
                                      molecule.name);
            }
        }
    });
    if (count > 0) {
        problems.add(
            Severity::warning, files.coordinates,
            fmt::format("{} atom names differ from those of {}, which hold: {}", count, files.topology, example));
    }
}

void check_net_charge(const RunInput& input, const std::string& file, Problems& problems) {
    double charge = 0;
    for (const MoleculeBlock& block : input.topology.blocks) {
        double of_molecule = 0, size = 0;
        for (const Atom& atom : input.topology.molecule_types[block.type].atoms) {
            of_molecule += atom.charge;
            size += std::abs(atom.charge);
        }
        // Charges are written with few digits, and their rounding adds up over many molecules.
        const bool is_whole = std::abs(of_molecule - std::round(of_molecule)) <= 1e-6 * size;
        charge += static_cast<double>(block.count) * (is_whole ? std::round(of_molecule) : of_molecule);
    }
    if (std::abs(charge) > 1e-4) {
        const bool matters = has_ewald_sum(input.parameters) && std::abs(charge) > 0.01;
        problems.add(
            matters ? Severity::warning : Severity::note, file,
            fmt::format("the system has a net charge of {:.4f}{}", charge,
                        matters ? ", which an Ewald sum offsets by a uniform background; add counter-ions" : ""));
    }
}

bool is_constrained(const MoleculeType& molecule, std::span<const std::int32_t> bond) {
    for (const Function function : {Function::constraint, Function::unbonded_constraint, Function::settle}) {
        const Terms& terms = molecule.interactions[function];
        for (std::size_t term = 0; term < terms.size(); ++term) {
            if (std::ranges::count(terms.atoms_of(term), bond[0]) + std::ranges::count(terms.atoms_of(term), bond[1]) ==
                2) {
                return true;
            }
        }
    }
    return false;
}

void check_time_step(const RunInput& input, Problems& problems) {
    constexpr int fewest_steps = 5;
    for (const MoleculeType& molecule : input.topology.molecule_types) {
        const Terms& bonds = molecule.interactions[Function::bond];
        for (std::size_t bond = 0; bond < bonds.size(); ++bond) {
            const auto atoms = bonds.atoms_of(bond);
            const double a = molecule.atoms[atoms[0]].mass, b = molecule.atoms[atoms[1]].mass;
            const double period = 2 * std::numbers::pi * std::sqrt(a * b / (a + b) / bonds.parameters_of(bond)[1]);
            if (period > 0 && period < fewest_steps * input.parameters.dt && !is_constrained(molecule, atoms)) {
                problems.add(Severity::warning, input.places.of("dt"),
                             fmt::format("the bond between atoms {} and {} of {} swings in {:.2g} ps, under {} time "
                                         "steps; shorten dt or set constraints",
                                         atoms[0] + 1, atoms[1] + 1, molecule.name, period, fewest_steps));
                return;
            }
        }
    }
}

void set_start(RunInput& input, TextInputs& files, CoordinateFrame frame, const Preparation& preparation,
               Problems& problems) {
    check_atom_count(input.topology, frame, files, files.coordinates);
    check_atom_names(input.topology, frame, files, problems);
    input.start = std::move(frame);
    const bool needs_velocities = !preparation.gen_vel && !is_minimiser(input.parameters.integrator);
    if (files.frame) {
        check_atom_count(input.topology, *files.frame, files, "the frame of -t");
        if (needs_velocities && files.frame->velocities.empty()) {
            problems.add(Severity::note, "the frame of -t has no velocities, so all atoms start at rest");
        }
        input.start = std::move(*files.frame);
    }
    if (!needs_velocities) {
        input.start.velocities = preparation.gen_vel
                                     ? draw_velocities(input.topology, preparation.gen_temp, preparation.gen_seed)
                                     : std::vector<Vec3d>{};
    }
    apply_boundaries(input.start.box, input.parameters.pbc, files.coordinates);
    derive_fourier_grid(input.parameters, input.start.box, input.places, problems);
}

void set_anchors(RunInput& input, const TextInputs& files, ReferenceScaling scaling, Problems& problems) {
    const auto restrained = std::ranges::find_if(input.topology.molecule_types, has_position_restraints);
    if (restrained == input.topology.molecule_types.end()) {
        return;
    }
    if (files.restraints.empty()) {
        throw InputError(
            fmt::format("{}: {} has position restraints; give their reference positions with -r, as in -r {}",
                        restrained->place, restrained->name, files.coordinates));
    }
    const CoordinateFrame reference = read_first_frame(files.restraints);
    try {
        place_anchors(input, reference, scaling);
    } catch (const Error& error) {
        throw InputError(fmt::format("{}: {}", files.restraints, error.what()));
    }
    if (input.parameters.pcoupl != Barostat::no && scaling == ReferenceScaling::no) {
        problems.add(Severity::note, input.places.of("pcoupl"),
                     "position restraints do not follow the box unless refcoord-scaling is com or all");
    }
}

}  // namespace

std::optional<RunInput> read_text_inputs(TextInputs inputs, Problems& problems) {
    const std::size_t earlier_errors = problems.count(Severity::error);
    Mdp mdp;
    const bool has_mdp = problems.attempt([&] { mdp = read_mdp(inputs.parameters, problems); });
    std::optional<Topology> topology = read_topology(inputs.topology, mdp.preparation, problems);
    std::optional<CoordinateFrame> frame;
    problems.attempt([&] { frame = read_first_frame(inputs.coordinates); });
    if (!has_mdp || !topology) {
        return std::nullopt;
    }

    RunInput input{
        .parameters = std::move(mdp.parameters), .places = std::move(mdp.places), .topology = std::move(*topology)};
    check_net_charge(input, inputs.topology, problems);
    if (input.parameters.integrator <= Integrator::sd) {
        check_time_step(input, problems);
    }
    // A wrong count in [ molecules ] may be absurd, so nothing is allocated for it before the coordinates agree.
    if (frame && problems.attempt([&] { set_start(input, inputs, std::move(*frame), mdp.preparation, problems); })) {
        problems.attempt([&] { assign_groups(input, mdp.preparation, inputs.index, problems); });
        problems.attempt([&] { set_anchors(input, inputs, mdp.preparation.refcoord_scaling, problems); });
    }
    return problems.count(Severity::error) == earlier_errors ? std::optional(std::move(input)) : std::nullopt;
}

}  // namespace brisk::gromacs
