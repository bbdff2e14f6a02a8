#include <algorithm>
#include <set>
#include <utility>

#include "frontend/gromacs/input/sites.h"

namespace brisk::gromacs {
namespace {

using Atoms = std::span<const std::int32_t>;

bool contains(Atoms atoms, std::int32_t atom) { return std::ranges::find(atoms, atom) != atoms.end(); }

/// Its distance from its first parent is a parameter.
bool has_fixed_distance(Function function) {
    return function == Function::site_3fd || function == Function::site_3fad || function == Function::site_4fd ||
           function == Function::site_4fdn;
}

/// Decides which terms are constant. The rules have to be those of grompp, for a term that is only nearly constant
/// adds to the energy in one program and not in the other.
class SiteFrames {
public:
    explicit SiteFrames(const MoleculeType& molecule) : atoms_(molecule.atoms), sites_(molecule.atoms.size()) {
        for (const Terms& terms : molecule.interactions) {
            for (std::size_t term = 0; term < terms.size(); ++term) {
                const Atoms atoms = terms.atoms_of(term);
                if (is_site(terms.function) && terms.function != Function::site_n) {
                    sites_[atoms[0]] = {terms.function, atoms.subspan(1)};
                } else if (is_constraint(terms.function) || terms.function == Function::settle) {
                    constrained_.emplace(std::minmax(atoms[0], atoms[1]));
                }
            }
        }
    }

    bool fixes_distance(Atoms atoms, Function function) const {
        for (const auto& [site, other] : {std::pair(atoms[0], atoms[1]), std::pair(atoms[1], atoms[0])}) {
            const Site& built = sites_[site];
            const bool keeps_distance = has_fixed_distance(built.function) ||
                                        (built.function == Function::site_3out && is_constraint(function));
            if (keeps_distance && built.parents[0] == other && !atoms_[other].is_site) {
                return true;
            }
        }
        return fixes_shape(atoms, has_fixed_distance);
    }

    bool fixes_angle(Atoms atoms) const {
        return fixes_shape(atoms, [](Function function) { return function == Function::site_3fad; });
    }

    bool fixes_dihedral(Atoms atoms) const { return !common_frame(atoms, true).empty(); }

private:
    struct Site {
        Function function = Function::site_n;
        Atoms parents;  ///< None for a real atom or a weighted site.
    };

    /// The parents of the first site among `atoms`, if they hold all real atoms and are those of the other sites too.
    Atoms common_frame(Atoms atoms, bool ignores_other_sizes) const {
        const auto first =
            std::ranges::find_if(atoms, [&](std::int32_t atom) { return !sites_[atom].parents.empty(); });
        const Atoms frame = first == atoms.end() ? Atoms{} : sites_[*first].parents;
        const auto in_frame = [&](std::int32_t atom) { return contains(frame, atom); };
        const auto belongs = [&](std::int32_t atom) {
            const Atoms parents = sites_[atom].parents;
            if (parents.empty()) {
                return atoms_[atom].is_site || in_frame(atom);
            }
            return parents.size() == frame.size() ? std::ranges::all_of(parents, in_frame) : ignores_other_sizes;
        };
        return std::ranges::all_of(atoms, belongs) ? frame : Atoms{};
    }

    /// The frame is rigid, or the sites are of a kind that keeps its place relative to the first two parents.
    bool fixes_shape(Atoms atoms, bool (*follows_first_two)(Function)) const {
        const Atoms frame = common_frame(atoms, false);
        if (frame.empty()) {
            return false;
        }
        const bool needs_no_rigidity = std::ranges::all_of(atoms, [&](std::int32_t atom) {
            return sites_[atom].parents.empty()
                       ? atoms_[atom].is_site || contains(frame.first(std::min<std::size_t>(frame.size(), 2)), atom)
                       : follows_first_two(sites_[atom].function);
        });
        bool is_rigid = true;
        for (std::size_t index = 0; index < frame.size(); ++index) {
            is_rigid &= constrained_.contains(std::minmax(frame[index], frame[(index + 1) % frame.size()]));
        }
        return needs_no_rigidity || is_rigid;
    }

    const std::vector<Atom>& atoms_;
    std::vector<Site> sites_;
    std::set<std::pair<std::int32_t, std::int32_t>> constrained_;
};

}  // namespace

void remove_terms_fixed_by_sites(MoleculeType& molecule) {
    if (std::ranges::none_of(molecule.atoms, &Atom::is_site)) {
        return;
    }
    const SiteFrames frames(molecule);
    for (Terms& terms : molecule.interactions) {
        const Function function = terms.function;
        if (is_stiff_bond(function) || is_constraint(function)) {
            terms.remove_if([&](Atoms atoms, auto) {
                const bool is_fixed = frames.fixes_distance(atoms, function);
                if (is_fixed && is_chemical_bond(function)) {
                    molecule.interactions[Function::connection].add(atoms, {});
                }
                return is_fixed;
            });
        } else if (is_angle(function)) {
            terms.remove_if([&](Atoms atoms, auto) { return frames.fixes_angle(atoms); });
        } else if (function == Function::proper_dihedral || function == Function::improper_dihedral) {
            terms.remove_if([&](Atoms atoms, auto) { return frames.fixes_dihedral(atoms); });
        }
    }
}

}  // namespace brisk::gromacs
