#pragma once

#include <optional>

#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/run/coulomb_mesh.h"
#include "model/system.h"

namespace brisk::lammps {

/// A script's world as the engine's System. That may have hidden sites after the script's atoms.
class Translation {
public:
    explicit Translation(SplittingWish wish) : wish_(wish), mesh_(wish) {}

    /// Brings the system up to date. It is built anew, and the result is true, only if something has changed.
    bool update(const Job& job, const Outlook& outlook);
    void forget();

    const System& system() const { return system_; }
    /// Of one of the system's listed terms: an index into Topology::kinds, or torsion_map_kind. A list that has a
    /// `group_pair` is pair energy, and one with neither is a fix's restraint.
    std::optional<std::size_t> kind_of(std::size_t list) const;
    EnergyParts energies(const Totals& totals) const;

    bool has_sites() const { return !system_.virtual_sites.empty(); }
    void add_sites(State& state) const;
    void remove_sites(State& state) const;
    /// Removes the sites, and gives their energies and virials to their parents.
    void fold(Frame& frame) const;

private:
    void build(const Job& job, const Outlook& outlook);

    SplittingWish wish_;
    CoulombMesh mesh_;
    System system_;
    std::optional<std::size_t> fingerprint_;
    std::size_t script_atoms_ = 0;
    std::vector<std::size_t> kinds_;
    double self_energy_ = 0;  ///< Of the meshes.
};

}  // namespace brisk::lammps
