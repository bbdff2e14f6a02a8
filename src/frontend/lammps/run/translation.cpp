#include "frontend/lammps/run/translation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "frontend/lammps/bonded/listed_terms.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/run/exclusions.h"
#include "frontend/lammps/run/special_pairs.h"
#include "plan/site_placement.h"

namespace brisk::lammps {
namespace {

/// A hash of values that have no padding.
class Fingerprint {
public:
    template <class... Values>
    void add(const Values&... values) {
        (add_bytes(bytes_of(values)), ...);
    }
    std::size_t value() const { return value_; }

private:
    template <class Value>
    static std::span<const std::byte> bytes_of(const Value& value) {
        if constexpr (std::ranges::range<Value>) {
            return std::as_bytes(std::span(value));
        } else {
            return std::as_bytes(std::span(&value, 1));
        }
    }

    void add_bytes(std::span<const std::byte> bytes) {
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        value_ = value_ * 0x9e3779b97f4a7c15 + std::hash<std::string_view>{}(text);
    }

    std::size_t value_ = 0;
};

void add_terms(Fingerprint& print, const BondedTerms& terms) {
    print.add(terms.types, terms.atom_ids, terms.style);
    print.add(std::hash<std::vector<bool>>{}(terms.switched_off));
    for (const BondedCoefficients& given : terms.coefficients) {
        print.add(given.style);
        for (const auto& set : given.sets) {
            print.add(set ? std::span(*set) : std::span<const double>{});
        }
    }
}

/// Of all that a system is built from, but for the box. `start` has the atoms and constraints.
std::size_t fingerprint_of(const Job& job, const System& start, bool minimises) {
    const World& world = job.world;
    const Topology& topology = world.topology;
    const SpecialWeights& special = topology.special;
    Fingerprint print;
    print.add(start.ids, start.types, start.charges, start.groups, start.masses, start.constraints,
              minimises && !start.constraints.empty());
    print.add(job.pair.revision, parts_matter(job), world.dielectric, world.units.name, world.type_count());
    print.add(world.domain.dimension, world.domain.lower_faces, world.domain.upper_faces, topology.torsion_maps);
    print.add(special.van_der_waals, special.coulomb, special.only_in_angles, special.only_in_dihedrals);
    for (const BondedTerms& terms : topology.kinds) {
        add_terms(print, terms);
    }
    add_terms(print, topology.cross_terms);
    print.add(topology.former_bonds.atom_ids, topology.exclusions);
    if (!topology.exclusions.empty()) {
        print.add(world.atoms.molecules);
    }
    return print.value();
}

System start_system(const Job& job) {
    const World& world = job.world;
    const Atoms& atoms = world.atoms;
    world.require_box();
    world.require_masses();
    System system{.ids = atoms.ids, .types = atoms.types, .charges = atoms.charges, .groups = atoms.groups};
    system.masses.resize(atoms.size());
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        system.masses[atom] = world.units.mass_to_model * world.mass_of(atom);
    }
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        fix->add_to(world, system);
    }
    return system;
}

template <class Value>
void share_among_parents(const WeightedSites& sites, std::vector<Value>& values, std::size_t kept) {
    if (values.empty()) {
        return;
    }
    for (std::size_t site = 0; site < sites.sites.size(); ++site) {
        for (std::size_t k = sites.starts[site]; k < sites.starts[site + 1]; ++k) {
            values[sites.parents[k]] += sites.weights[k] * values[sites.sites[site]];
        }
    }
    values.resize(kept);
}

}  // namespace

bool Translation::update(const Job& job, const Outlook& outlook) {
    System start = start_system(job);
    const std::size_t fingerprint = fingerprint_of(job, start, outlook.minimises);
    if (!mesh_.wants_renewal(job, outlook) && fingerprint == fingerprint_) {
        return false;
    }
    fingerprint_.reset();
    system_ = std::move(start);
    build(job, outlook);
    fingerprint_ = fingerprint;
    return true;
}

void Translation::forget() {
    fingerprint_.reset();
    mesh_ = CoulombMesh(wish_);
}

void Translation::build(const Job& job, const Outlook& outlook) {
    const World& world = job.world;
    script_atoms_ = world.atoms.size();
    system_.special_pairs = find_special_pairs(world);
    const std::optional<EwaldPairs> ewald = job.pair.build(world, system_);
    kinds_ = add_bonded_terms(job, system_);
    if (outlook.minimises) {
        for (const std::shared_ptr<Fix>& fix : job.fixes) {
            fix->relax_constraints(system_);
        }
    }
    drop_excluded_special_pairs(world, system_);
    if (ewald) {
        State state{.box = world.domain.box(), .positions = world.atoms.positions};
        add_sites(state);
        mesh_.add(job, outlook, *ewald, system_, state);
    }
    apply_exclusions(world, system_);
    self_energy_ = 0;
    for (const Mesh& mesh : system_.meshes) {
        const std::vector<double>& strengths = mesh.strengths;
        self_energy_ +=
            mesh.self_energy * std::inner_product(strengths.begin(), strengths.end(), strengths.begin(), 0.0);
    }
}

std::optional<std::size_t> Translation::kind_of(std::size_t list) const {
    return list < kinds_.size() && !system_.listed_terms[list].group_pair ? std::optional(kinds_[list]) : std::nullopt;
}

EnergyParts Translation::energies(const Totals& totals) const {
    // LAMMPS books the self energy with the mesh.
    EnergyParts parts{.coulomb = totals.coulomb - self_energy_,
                      .long_range = std::accumulate(totals.meshes.begin(), totals.meshes.end(), self_energy_)};
    for (std::size_t list = 0; list < std::min(kinds_.size(), totals.listed.size()); ++list) {
        (kinds_[list] == torsion_map_kind ? parts.torsion_maps : parts.bonded[kinds_[list]]) +=
            totals.listed[list].other;
    }
    return parts;
}

void Translation::add_sites(State& state) const {
    if (has_sites()) {
        state.positions.resize(system_.atom_count());
        state.images.resize(system_.atom_count());
        state.velocities.resize(system_.atom_count());
        place_sites(system_.virtual_sites, state.box, state.positions, state.images);
    }
}

void Translation::remove_sites(State& state) const {
    const auto shorten = [this](auto& values) { values.resize(std::min(values.size(), script_atoms_)); };
    shorten(state.positions);
    shorten(state.images);
    shorten(state.velocities);
}

void Translation::fold(Frame& frame) const {
    remove_sites(frame.state);
    frame.forces.resize(std::min(frame.forces.size(), script_atoms_));
    for (const SiteLevel& level : system_.virtual_sites) {
        share_among_parents(level.weighted, frame.atom_energies, script_atoms_);
        share_among_parents(level.weighted, frame.atom_virials, script_atoms_);
    }
}

}  // namespace brisk::lammps
