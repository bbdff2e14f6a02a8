#include "support/molecule_builder.h"

#include "model/pair_layer_builder.h"
#include "model/torsion_map_builder.h"
#include "plan/site_placement.h"
#include "plan/start_up.h"
#include "support/molecules.h"

namespace brisk::test {

namespace {

PairLayer lennard_jones_layer(double cutoff) {
    constexpr std::array<double, species_count> depths{0.65, 0, 0.4, 0.1};
    constexpr std::array<double, species_count> diameters{0.3166, 0, 0.19, 0.1};
    PairLayerBuilder layer(species_count, LennardJones{}, PotentialShift{});
    for (int i = 0; i < species_count; ++i) {
        for (int j = i; j < species_count; ++j) {
            const auto parameters =
                LennardJones::prepare(sqrt(depths[i] * depths[j]), sqrt(diameters[i] * diameters[j]));
            layer.set(i, j, flatten(parameters), {cutoff});
        }
    }
    return std::move(layer).finish();
}

SpecialPairs special_pairs(const std::vector<std::set<std::int32_t>>& excluded) {
    SpecialPairs pairs{.starts = {0}};
    for (const std::set<std::int32_t>& partners : excluded) {
        for (const std::int32_t partner : partners) {
            pairs.partners.push_back({partner, 1});
        }
        pairs.starts.push_back(pairs.partners.size());
    }
    return pairs.empty() ? SpecialPairs{} : pairs;
}

}  // namespace

std::int32_t MoleculeBuilder::add_atom(Species species, double mass, double charge, const Vec3d& position) {
    positions_.push_back(position);
    excluded_.emplace_back();
    system_.ids.push_back(atom_count());
    system_.types.push_back(species);
    system_.masses.push_back(mass);
    system_.charges.push_back(charge);
    system_.groups.push_back(all_atoms);
    return atom_count() - 1;
}

double MoleculeBuilder::distance(std::int32_t first, std::int32_t second) const {
    return sqrt(squared_length(positions_[second] - positions_[first]));
}

double MoleculeBuilder::angle(std::int32_t first, std::int32_t middle, std::int32_t last) const {
    return std::acos(dot(positions_[first] - positions_[middle], positions_[last] - positions_[middle]) /
                     (distance(first, middle) * distance(middle, last)));
}

void MoleculeBuilder::exclude(std::int32_t first, std::int32_t reach) {
    for (std::int32_t atom = first; atom < atom_count(); ++atom) {
        for (std::int32_t other = atom + 1; other < atom_count() && other <= atom + reach; ++other) {
            excluded_[atom].insert(other);
            excluded_[other].insert(atom);
        }
    }
}

void MoleculeBuilder::constrain(std::int32_t first, std::int32_t second) {
    system_.constraints.push_back({first, second, std::round(distance(first, second) * 1e7) / 1e7});
}

void MoleculeBuilder::add_torsion_map(const AtomList& atoms) {
    constexpr std::size_t size = 6;
    Random random(atoms[0]);
    std::vector<double> energies(size * size);
    for (double& energy : energies) {
        energy = random.between(-3, 3);
    }
    add_row(terms_, form_index<ListedForm, TorsionMap>, atoms,
            flatten(append_torsion_map(system_.force_field.spline_pieces, energies, size)));
}

std::int32_t MoleculeBuilder::add_weighted_site(std::size_t level, const AtomList& parents, double charge,
                                                const std::vector<double>& weights) {
    system_.virtual_sites.resize(std::max(system_.virtual_sites.size(), level + 1));
    WeightedSites& sites = system_.virtual_sites[level].weighted;
    sites.sites.push_back(add_atom(bare, 0, charge, {}));
    sites.parents.insert(sites.parents.end(), parents.begin(), parents.end());
    sites.weights.insert(sites.weights.end(), weights.begin(), weights.end());
    sites.starts.push_back(sites.parents.size());
    return sites.sites.back();
}

void MoleculeBuilder::finish_terms(const Box& box) {
    for (auto& [form, builder] : terms_) {
        ListedTerms terms{std::move(builder).finish()};
        if (terms.atoms.size() == terms.size() && form != form_index<ListedForm, ConstantForce>) {
            for (const std::int32_t atom : terms.atoms) {
                const Vec3d fraction = box.to_fractional(positions_[atom] - Vec3d{0.05, -0.03, 0.02});
                terms.anchors.push_back({fraction, {0.02, 0.01, -0.01}});
            }
        }
        system_.listed_terms.push_back(std::move(terms));
    }
    for (auto& [form, builder] : sites_) {
        system_.virtual_sites.resize(std::max<std::size_t>(system_.virtual_sites.size(), 1));
        system_.virtual_sites[0].constructed.push_back(std::move(builder).finish());
    }
}

Sample MoleculeBuilder::finish(const Box& box, double cutoff) && {
    finish_terms(box);
    system_.special_pairs = special_pairs(excluded_);
    system_.force_field.type_count = species_count;
    system_.force_field.coulomb_constant = 138.935458;
    system_.force_field.pair_layers = {lennard_jones_layer(cutoff)};

    Sample sample{std::move(system_), {.box = box, .positions = std::move(positions_)}};
    State& state = sample.state;
    state.images.resize(state.positions.size());
    draw_velocities(sample.system, room_temperature, 1, state);
    constrain_start(sample.system, leapfrog(0), state);
    place_sites(sample.system.virtual_sites, box, state.positions);
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        box.wrap(state.positions[atom], state.images[atom]);
    }
    return sample;
}

}  // namespace brisk::test
