#include "frontend/gromacs/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace brisk::gromacs {
namespace {

/// A run input as named lists of numbers.
class Flattened {
public:
    explicit Flattened(const RunInput& input) {
        add_parameters(input.parameters);
        add_topology(input.topology);
        for (const auto& [name, partition] : {std::pair("temperature", &input.groups.temperature),
                                              {"energy", &input.groups.energy},
                                              {"freeze", &input.groups.freeze},
                                              {"centre of mass", &input.groups.centre_of_mass},
                                              {"compressed output", &input.groups.compressed_output}}) {
            for (const std::string& group : partition->names) {
                add(fmt::format("{} group {}", name, group), 1);
            }
            std::vector<double>& members = lists[fmt::format("{} groups", name)].values;
            for (std::size_t atom = 0; atom < input.topology.atom_count(); ++atom) {
                members.push_back(static_cast<double>((*partition)[atom]));
            }
        }
        const Box& box = input.start.box;
        add_vectors("box", {box.lengths, {box.xy, box.xz, box.yz}});
        add_vectors("positions", input.start.positions);
        std::vector<Vec3d> velocities = input.start.velocities;
        velocities.resize(input.start.positions.size());
        add_vectors("velocities", velocities);
    }

    struct List {
        std::vector<double> values;
        double least_scale = 0;  ///< Smaller values are compared as if they were of this size.
    };
    std::map<std::string, List> lists;

private:
    template <class... Values>
    void add(const std::string& name, Values... values) {
        (lists[name].values.push_back(static_cast<double>(values)), ...);
    }

    void add_vectors(const std::string& name, const std::vector<Vec3d>& vectors) {
        List& list = lists[name];
        list.least_scale = 1;
        for (const Vec3d& v : vectors) {
            list.values.insert(list.values.end(), {v.x, v.y, v.z});
        }
    }

    void add_parameters(const Parameters& p) {
        add("run control", p.integrator, p.tinit, p.dt, p.nsteps, p.init_step, p.simulation_part, p.comm_mode,
            p.nstcomm, p.bd_fric, p.ld_seed, p.emtol, p.emstep, p.nstcgsteep, p.nbfgscorr);
        add("output", p.nstxout, p.nstvout, p.nstfout, p.nstlog, p.nstcalcenergy, p.nstenergy, p.nstxout_compressed,
            p.compressed_x_precision);
        add("list", p.nstlist, p.pbc, p.periodic_molecules, p.verlet_buffer_tolerance,
            p.verlet_buffer_pressure_tolerance, p.verlet_buffer_tolerance < 0 ? p.rlist : 0);
        add("pairs", p.coulombtype, p.coulomb_modifier, p.rcoulomb, p.epsilon_r, p.epsilon_rf, p.vdwtype,
            p.vdw_modifier, p.rvdw_switch, p.rvdw, p.dispcorr);
        add("mesh", p.fourier_grid.x, p.fourier_grid.y, p.fourier_grid.z, p.pme_order, p.ewald_rtol, p.ewald_rtol_lj,
            p.lj_pme_lorentz_berthelot, p.ewald_3dc, p.epsilon_surface);
        add("thermostat", p.tcoupl, p.nsttcouple, p.nh_chain_length, p.ensemble_temperature);
        for (const TemperatureGroup& group : p.temperature_groups) {
            add("temperature settings", group.tau_t, group.ref_t, group.degrees_of_freedom, group.annealing);
            for (std::size_t point = 0; point < group.annealing_time.size(); ++point) {
                add("annealing", group.annealing_time[point], group.annealing_temp[point]);
            }
        }
        if (p.pcoupl != Barostat::no) {
            add("barostat", p.pcoupl, p.pcoupltype, p.nstpcouple, p.tau_p);
            for (const Vec3d& row : {p.compressibility[0], p.compressibility[1], p.compressibility[2], p.ref_p[0],
                                     p.ref_p[1], p.ref_p[2]}) {
                add("pressure matrices", row.x, row.y, row.z);
            }
        }
        add("constraints", p.continuation, p.uses_shake, p.shake_tol, p.lincs_order, p.lincs_iter, p.lincs_warnangle);
        for (const auto& frozen : p.freezedim) {
            add("freezedim", frozen[0], frozen[1], frozen[2]);
        }
        add_vectors("electric field", {p.electric_field});
    }

    void add_interactions(const std::string& owner, const Interactions& interactions) {
        for (const Terms& terms : interactions) {
            const std::string name = fmt::format("{} {}", owner, info(terms.function).name);
            const bool is_pair = terms.function >= Function::pair && terms.function <= Function::nonbonded_pair;
            List &atoms = lists[name + " atoms"], &parameters = lists[name + " parameters"];
            parameters.least_scale = is_pair ? 0 : 1;
            std::vector<std::size_t> order(terms.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
                return std::ranges::lexicographical_compare(terms.atoms_of(a), terms.atoms_of(b));
            });
            for (const std::size_t term : order) {
                std::ranges::copy(terms.atoms_of(term), std::back_inserter(atoms.values));
                std::ranges::copy(terms.parameters_of(term), std::back_inserter(parameters.values));
            }
        }
    }

    void add_molecule(const MoleculeType& molecule) {
        for (std::size_t index = 0; index < molecule.atoms.size(); ++index) {
            const Atom& atom = molecule.atoms[index];
            const Residue& residue = molecule.residues[atom.residue];
            add(molecule.name + " atoms", atom.type, atom.mass, atom.charge, atom.is_site, residue.number);
            add(fmt::format("{} atoms named {} {}", molecule.name, residue.name, atom.name), index);
            for (const std::int32_t other : molecule.exclusions[index]) {
                add(molecule.name + " exclusions", index, other);
            }
        }
        add_interactions(molecule.name, molecule.interactions);
    }

    void add_topology(const Topology& topology) {
        add("title " + topology.title, topology.fudge_qq);
        std::ranges::for_each(topology.molecule_types, [&](const MoleculeType& molecule) { add_molecule(molecule); });
        add_interactions("intermolecular", topology.intermolecular);
        for (const MoleculeBlock& block : topology.blocks) {
            add("blocks", block.type, block.count);
            for (const Anchor& anchor : block.anchors) {
                add_vectors("anchors", {anchor.fraction, anchor.offset});
            }
        }
        for (const LennardJones& pair : topology.lennard_jones) {
            add("Lennard-Jones", pair.c6, pair.c12);
        }
        for (const CmapGrid& grid : topology.cmap_grids) {
            std::ranges::for_each(grid.energies, [&](double energy) { add("CMAP", energy); });
        }
    }
};

}  // namespace

std::vector<std::string> differences(const RunInput& a, const RunInput& b) {
    Flattened first(a), second(b);
    for (const auto& named : second.lists) {
        first.lists.try_emplace(named.first);
    }
    std::vector<std::string> found;
    for (const auto& [name, list] : first.lists) {
        const std::vector<double>&x = list.values, &y = second.lists[name].values;
        const auto are_close = [least = list.least_scale](double p, double q) {
            const bool are_whole = p == std::round(p) && q == std::round(q) && std::abs(p) < 1e7;
            return std::abs(p - q) <= (are_whole ? 0 : 2e-5 * std::max({std::abs(p), std::abs(q), least}));
        };
        const auto [p, q] = std::ranges::mismatch(x, y, are_close);
        if (x.size() != y.size()) {
            found.push_back(fmt::format("{}: {} values against {}", name, x.size(), y.size()));
        } else if (p != x.end()) {
            found.push_back(fmt::format("{}: value {} is {} against {}", name, p - x.begin(), *p, *q));
        }
    }
    return found;
}

}  // namespace brisk::gromacs
