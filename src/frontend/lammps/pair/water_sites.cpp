#include "frontend/lammps/pair/water_sites.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/state/world.h"
#include "model/column_builder.h"
#include "model/system.h"

namespace brisk::lammps {
namespace {

double take_rest_value(Words& words, const BondedTerms& terms) {
    const int type = take_type(words, terms);
    if (terms.rest_values.empty() || !(terms.rest_values[type] > 0)) {
        words.fail(fmt::format("TIP4P needs the rest value of this {} type", terms.name),
                   fmt::format("give it with {0}_style harmonic and {0}_coeff", terms.name));
    }
    return terms.rest_values[type];
}

/// Gives a force field one more type, which has the Coulomb forces of `model` and no others.
class SiteType {
public:
    SiteType(int type_count, int model) : count_(type_count), model_(model) {}

    void add_to(ForceField& force_field) const {
        for (PairLayer& layer : force_field.pair_layers) {
            widen(layer.parameters);
            widen(layer.modifier_parameters);
            widen(layer.cutoff, !layer.acts_on_charges());
        }
        for (ThreeBodyLayer& layer : force_field.three_body_layers) {
            widen(layer.pair_parameters);
            widen(layer.cutoff, true);
            layer.elements.push_back(0);
        }
        for (EmbeddingLayer& layer : force_field.embedding_layers) {
            if (layer.cutoff[model_ * count_ + model_] > 0) {
                throw Error("the oxygen of TIP4P cannot be an embedded atom");
            }
            for (PairColumn* column : {&layer.density_at_i, &layer.density_at_j, &layer.r_phi, &layer.embedding}) {
                widen(*column, false);
            }
            widen(layer.cutoff, true);
        }
        ++force_field.type_count;
    }

private:
    void widen(PairColumn& column, bool with_zeros) const {
        std::vector<double> values;
        for (std::size_t i = 0; i <= count_; ++i) {
            for (std::size_t j = 0; j <= count_; ++j) {
                const bool is_zero = with_zeros && std::max(i, j) == count_;
                values.push_back(is_zero ? 0 : column[(i < count_ ? i : model_) * count_ + (j < count_ ? j : model_)]);
            }
        }
        column = collapse(std::move(values));
    }

    void widen(std::vector<PairColumn>& columns) const {
        for (PairColumn& column : columns) {
            widen(column, false);
        }
    }

    std::size_t count_, model_;
};

/// `site_of` has an atom's site, or -1. `oxygens` has each site's atom.
SpecialPairs with_sites(const SpecialPairs& pairs, std::span<const std::int32_t> site_of,
                        std::span<const std::int32_t> oxygens) {
    SpecialPairs all{.starts = {0}};
    const auto add_row = [&](std::int32_t atom, std::int32_t twin) {
        const auto start = std::ssize(all.partners);
        for (const SpecialPartner& partner : pairs.of(atom)) {
            all.partners.push_back(partner);
            if (site_of[partner.atom] >= 0) {
                all.partners.push_back({site_of[partner.atom], partner.bonds_apart});
            }
        }
        if (twin >= 0) {
            all.partners.push_back({twin, 1});
        }
        std::ranges::sort(all.partners.begin() + start, all.partners.end(), {}, &SpecialPartner::atom);
        all.starts.push_back(all.partners.size());
    };
    for (std::int32_t atom = 0; atom < std::ssize(site_of); ++atom) {
        add_row(atom, site_of[atom]);
    }
    for (const std::int32_t oxygen : oxygens) {
        add_row(oxygen, oxygen);
    }
    return all;
}

}  // namespace

WaterModel::WaterModel(Words& words) : words_(words) {
    for (const char* what : {"the oxygen type", "the hydrogen type", "the bond type", "the angle type"}) {
        words.word(what);
    }
    distance_ = words.non_negative("the distance from the oxygen to its charge");
}

WaterModel::Geometry WaterModel::geometry(const World& world) const {
    Words words = words_;
    const int oxygen = take_type(words, world);
    const int hydrogen = take_type(words, world);
    const double length = take_rest_value(words, world.topology.bonds());
    const double angle = take_rest_value(words, world.topology.angles()) * std::numbers::pi / 180;
    return {oxygen, hydrogen, distance_ / (2 * length * std::cos(angle / 2))};
}

int WaterModel::oxygen_type(const World& world) const { return geometry(world).oxygen; }

void WaterModel::add_sites(const World& world, System& system) const {
    const Geometry water = geometry(world);
    const Atoms& atoms = world.atoms;
    const AtomIndex index(atoms.ids);
    const auto hydrogen = [&](std::size_t oxygen, int offset) {
        const std::optional<std::uint32_t> atom = index.find(atoms.ids[oxygen] + offset);
        if (!atom || atoms.types[*atom] != water.hydrogen) {
            throw Error(fmt::format("TIP4P: the oxygen {} must be followed by two hydrogens, but atom {} is {}",
                                    atoms.ids[oxygen], atoms.ids[oxygen] + offset, atom ? "none" : "missing"));
        }
        return static_cast<std::int32_t>(*atom);
    };
    WeightedSites sites;
    std::vector<std::int32_t> site_of(atoms.size(), -1), oxygens;
    for (std::int32_t atom = 0; atom < std::ssize(site_of); ++atom) {
        if (atoms.types[atom] != water.oxygen) {
            continue;
        }
        oxygens.push_back(atom);
        sites.sites.push_back(site_of[atom] = static_cast<std::int32_t>(system.atom_count()));
        sites.parents.insert(sites.parents.end(), {atom, hydrogen(atom, 1), hydrogen(atom, 2)});
        sites.weights.insert(sites.weights.end(),
                             {1 - 2 * water.hydrogen_weight, water.hydrogen_weight, water.hydrogen_weight});
        sites.starts.push_back(sites.parents.size());
        system.ids.push_back(atoms.ids[atom]);
        system.types.push_back(world.type_count());
        system.masses.push_back(0);
        system.groups.push_back(all_atoms);
        system.charges.push_back(atoms.charges[atom]);
        system.charges[atom] = 0;
    }
    if (!oxygens.empty()) {
        system.special_pairs = with_sites(system.special_pairs, site_of, oxygens);
        system.virtual_sites.push_back({.weighted = std::move(sites)});
        SiteType(world.type_count(), water.oxygen).add_to(system.force_field);
    }
}

}  // namespace brisk::lammps
