#include "backend/reference/forces.h"

namespace brisk::reference {
namespace {

struct TripletSource {
    std::size_t row;

    double load(const PairColumn& column) const { return column[row]; }
};

/// All terms that have one atom as their centre.
template <class Form>
class Centre {
public:
    Centre(const System& system, const ThreeBodyLayer& layer, std::int32_t atom, Forces& forces)
        : system_(system), layer_(layer), atom_(atom), forces_(forces) {}

    void consider(const ListedPair& pair) {
        const PairSource source(system_, pair);
        if (source.reaches(layer_.cutoff, pair.separation)) {
            const auto parameters = load_columns<typename Form::Pair, double>(layer_.pair_parameters, source);
            neighbours_.push_back({pair.j, -pair.separation, parameters, make_leg<Form>(-pair.separation, parameters)});
        }
    }

    void add_forces() {
        for (const Neighbour& j : neighbours_) {
            double zeta = 0;
            for (const Neighbour& k : neighbours_) {
                zeta += &k == &j ? 0 : zeta_term<Form>(j.leg, k.leg, triplet_parameters(j, k));
            }
            const BondTerm<double> bond = Form::bond(j.leg, zeta, j.parameters);
            add_bond(j, bond);
            for (const Neighbour& k : neighbours_) {
                if (&k != &j) {
                    add_triplet(j, k, triplet_forces<Form>(j.leg, k.leg, bond.by_zeta, triplet_parameters(j, k)));
                }
            }
        }
    }

private:
    struct Neighbour {
        std::int32_t atom;
        Vec3d offset;
        PairParameters<Form, double> parameters;
        Leg<double> leg;
    };

    TripletParameters<Form, double> triplet_parameters(const Neighbour& j, const Neighbour& k) const {
        std::size_t row = 0;
        for (const std::int32_t atom : {atom_, j.atom, k.atom}) {
            row = row * layer_.element_count + layer_.elements[system_.types[atom]];
        }
        return load_columns<typename Form::Triplet, double>(layer_.triplet_parameters, TripletSource{row});
    }

    /// Applies a force to a neighbour and its opposite to the centre, and returns their virial.
    Tensor push(const Neighbour& neighbour, const Vec3d& force) {
        forces_.on_atom[neighbour.atom] += force;
        forces_.on_atom[atom_] -= force;
        return outer(neighbour.offset, force);
    }

    void add_bond(const Neighbour& j, const BondTerm<double>& bond) {
        forces_.sums.van_der_waals += bond.energy;
        forces_.energy[atom_] += bond.energy - bond.neighbour_energy;
        forces_.energy[j.atom] += bond.neighbour_energy;
        const Tensor virial = push(j, bond_force(j.leg, bond));
        for (const std::int32_t atom : {atom_, j.atom}) {
            forces_.virial[atom] += 0.5 * virial;
        }
    }

    void add_triplet(const Neighbour& j, const Neighbour& k, const TripletForces<double>& triplet) {
        const Tensor virial = push(j, triplet.on_j) + push(k, triplet.on_k);
        for (const std::int32_t atom : {atom_, j.atom, k.atom}) {
            forces_.virial[atom] += (1.0 / 3) * virial;
        }
    }

    const System& system_;
    const ThreeBodyLayer& layer_;
    std::int32_t atom_;
    Forces& forces_;
    std::vector<Neighbour> neighbours_;
};

}  // namespace

void add_three_body_forces(const System& system, const ThreeBodyLayer& layer, std::span<const ListedPair> pairs,
                           Forces& forces) {
    std::visit(
        [&]<class Form>(Form) {
            for (auto pair = pairs.begin(); pair != pairs.end();) {
                const std::int32_t atom = pair->i;
                Centre<Form> centre(system, layer, atom, forces);
                for (; pair != pairs.end() && pair->i == atom; ++pair) {
                    centre.consider(*pair);
                }
                centre.add_forces();
            }
        },
        layer.form);
}

void add_embedding_forces(const System& system, const EmbeddingLayer& layer, std::span<const ListedPair> pairs,
                          std::int64_t step, Forces& forces) {
    const auto for_each_pair_in_range = [&](const auto& visit) {
        for (const ListedPair& pair : pairs) {
            if (const PairSource source(system, pair); source.reaches(layer.cutoff, pair.separation)) {
                visit(pair, Distance<double>::from_squared(squared_length(pair.separation)), source);
            }
        }
    };

    std::vector<double> densities(system.atom_count());
    for_each_pair_in_range([&](const ListedPair& pair, const Distance<double>& r, const PairSource& source) {
        densities[pair.i] += density_at_i(layer, r, source);
    });

    std::vector<double> slopes(system.atom_count());
    for (std::int32_t i = 0; i < std::ssize(densities); ++i) {
        if (densities[i] > layer.density_grid.end) {
            throw AtomFault(AtomFault::Kind::density_past_table, i, step);
        }
        const ValueAndSlope<double> embedding = embed(layer, densities[i], PairSource(system, {.i = i, .j = i}));
        slopes[i] = embedding.slope;
        forces.energy[i] += embedding.value;
        forces.sums.van_der_waals += embedding.value;
    }

    for_each_pair_in_range([&](const ListedPair& pair, const Distance<double>& r, const PairSource& source) {
        forces.add_half_pair(pair, evaluate_embedded_pair(layer, r, slopes[pair.i], slopes[pair.j], source),
                             forces.sums.van_der_waals);
    });
}

}  // namespace brisk::reference
