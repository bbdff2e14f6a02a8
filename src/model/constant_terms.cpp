#include "model/constant_terms.h"

#include <algorithm>
#include <numbers>

#include "base/error.h"

namespace brisk {
namespace {

/// The parameters of one pair of types.
struct TypePair {
    const ForceField& force_field;
    std::size_t row;

    TypePair(const ForceField& field, std::size_t i, std::size_t j)
        : force_field(field), row(i * field.type_count + j) {}

    Cubic<double> piece(double index) const { return force_field.spline_pieces[static_cast<std::size_t>(index)]; }

    template <class Formula>
    auto parameters(const std::vector<PairColumn>& columns) const {
        return load_parameters<Formula, double>([&](std::size_t index) { return columns[index][row]; });
    }
};

struct Node {
    double position, inverse, weight;
};

/// A double-exponential rule for the integral of x^2 f(x) from 1 to infinity, for powers and exponentials alike.
std::vector<Node> make_tail_rule() {
    constexpr int half_count = 36;
    constexpr double spacing = 0.1;
    std::vector<Node> nodes;
    for (int index = -half_count; index <= half_count; ++index) {
        const double beyond = std::exp(std::numbers::pi / 2 * std::sinh(index * spacing));
        const double width = spacing * std::numbers::pi / 2 * std::cosh(index * spacing) * beyond;
        nodes.push_back({1 + beyond, 1 / (1 + beyond), square(1 + beyond) * width});
    }
    return nodes;
}

struct TailIntegral {
    double energy;     ///< Of r^2 E beyond the cut-off.
    double end_value;  ///< r^3 E at the cut-off.
};

template <class Form>
TailIntegral integrate_tail(const PairLayer& layer, const TypePair& pair) {
    static const std::vector<Node> rule = make_tail_rule();
    const auto parameters = pair.parameters<Form>(layer.parameters);
    const double cutoff = layer.cutoff[pair.row];
    const double inverse_cutoff = 1 / cutoff;
    const auto weighted_energy = [&](const Node& node) {
        const double r = cutoff * node.position;
        const double inverse = inverse_cutoff * node.inverse;
        const Distance<double> distance{square(r), r, inverse, square(inverse)};
        return node.weight * evaluate_form<Form>(distance, parameters, pair).energy;
    };
    double sum = 0;
    for (const Node& node : rule) {
        sum += weighted_energy(node);
    }
    if (!(std::abs(weighted_energy(rule.back())) <= 1e-5 * std::abs(sum))) {
        throw Error("the tail correction does not converge: the pair energy must fall clearly faster than 1/r^3");
    }
    return {cube(cutoff) * sum, cube(cutoff) * weighted_energy({1, 1, 1})};
}

/// The energy of an excluded pair of unit charges at no distance.
template <class Form>
double energy_at_contact(const PairLayer& layer, const TypePair& pair) {
    PairTerm<double> term{};
    if constexpr (ScreenedForm<Form>) {
        term.energy = Form::smooth_term_at_zero(pair.parameters<Form>(layer.parameters));
    }
    if (layer.modifier) {
        term = std::visit(
            [&]<class Modifier>(Modifier) {
                return Modifier::apply(term, Distance<double>{}, pair.parameters<Modifier>(layer.modifier_parameters));
            },
            *layer.modifier);
    }
    return term.energy;
}

Tensor isotropic(double diagonal) { return {diagonal, diagonal, diagonal}; }

}  // namespace

ConstantTerms::ConstantTerms(const System& system) : system_(system), tail_by_type_(system.force_field.type_count) {
    std::vector<double> atoms_of_type(system.force_field.type_count);
    for (const std::int32_t type : system.types) {
        ++atoms_of_type[type];
    }
    for (const PairLayer& layer : system.force_field.pair_layers) {
        if (layer.has_tail_correction) {
            add_tail(layer, atoms_of_type);
        }
        if (layer.has_self_energy) {
            add_self_energy(layer);
        }
    }
    for (std::size_t type = 0; type < atoms_of_type.size(); ++type) {
        total_tail_.energy += atoms_of_type[type] * tail_by_type_[type].energy;
        total_tail_.virial += atoms_of_type[type] * tail_by_type_[type].virial;
    }
    total_tail_.energy += system.force_field.uniform_tail.energy_times_volume;
    total_tail_.virial += system.force_field.uniform_tail.virial_times_volume;

    self_energy_by_group_.resize(std::max(system.energy_group_count, 1));
    const bool has_self_energy = !self_energy_by_type_.empty() || !system.meshes.empty();
    for (std::size_t atom = 0; has_self_energy && atom < system.atom_count(); ++atom) {
        SplitEnergy& sum = self_energy_by_group_[system.energy_groups.empty() ? 0 : system.energy_groups[atom]];
        const SplitEnergy own = self_energy(atom);
        sum.other += own.other;
        sum.coulomb += own.coulomb;
    }
}

void ConstantTerms::add_tail(const PairLayer& layer, const std::vector<double>& atoms_of_type) {
    for (std::size_t i = 0; i < atoms_of_type.size(); ++i) {
        for (std::size_t j = i; j < atoms_of_type.size(); ++j) {
            const TypePair pair(system_.force_field, i, j);
            if (atoms_of_type[i] * atoms_of_type[j] == 0 || layer.cutoff[pair.row] == 0) {
                continue;
            }
            const TailIntegral integral =
                std::visit([&]<class Form>(Form) { return integrate_tail<Form>(layer, pair); }, layer.form);
            const auto add = [&](std::size_t type, double partners) {
                tail_by_type_[type].energy += 2 * std::numbers::pi * partners * integral.energy;
                // The integral of r^3 F / 3, by parts.
                tail_by_type_[type].virial +=
                    2 * std::numbers::pi * partners * (integral.energy + integral.end_value / 3);
            };
            add(i, atoms_of_type[j]);
            if (j != i) {
                add(j, atoms_of_type[i]);
            }
        }
    }
}

void ConstantTerms::add_self_energy(const PairLayer& layer) {
    const ForceField& force_field = system_.force_field;
    const std::size_t type_count = force_field.type_count;
    self_energy_by_type_.resize(type_count);
    for (std::size_t type = 0; type < type_count; ++type) {
        // The type's pair with itself if the layer has it, or else any of its pairs.
        for (std::size_t offset = 0; offset < type_count; ++offset) {
            const TypePair pair(force_field, type, (type + offset) % type_count);
            if (layer.cutoff[pair.row] > 0) {
                const double contact =
                    std::visit([&]<class Form>(Form) { return energy_at_contact<Form>(layer, pair); }, layer.form);
                self_energy_by_type_[type] += force_field.coulomb_constant * contact / 2;
                break;
            }
        }
    }
}

SplitEnergy ConstantTerms::self_energy(std::size_t atom) const {
    SplitEnergy energy;
    if (!self_energy_by_type_.empty()) {
        energy.coulomb = self_energy_by_type_[system_.types[atom]] * square(system_.charges[atom]);
    }
    for (const Mesh& mesh : system_.meshes) {
        (mesh.part == Mesh::Part::coulomb ? energy.coulomb : energy.other) +=
            mesh.self_energy * square(mesh.strengths[atom]);
    }
    return energy;
}

double ConstantTerms::virial_times_volume() const {
    double sum = total_tail_.virial;
    for (const Mesh& mesh : system_.meshes) {
        sum += mesh.net_energy_times_volume;  // An energy that goes as 1/V is its own diagonal virial.
    }
    return sum;
}

void ConstantTerms::add_to_totals(Totals& totals, double volume) const {
    totals.tail_correction = total_tail_.energy / volume + system_.force_field.uniform_tail.constant_energy;
    totals.tail_virial = total_tail_.virial / volume;
    totals.van_der_waals += totals.tail_correction;
    totals.virial += isotropic(virial_times_volume() / volume);

    const std::size_t group_count = system_.energy_group_count;
    totals.group_pairs.resize(square(group_count));
    for (std::size_t group = 0; group < self_energy_by_group_.size(); ++group) {
        const SplitEnergy& energy = self_energy_by_group_[group];
        totals.van_der_waals += energy.other;
        totals.coulomb += energy.coulomb;
        if (group_count > 0) {
            totals.group_pairs[group * group_count + group].other += energy.other;
            totals.group_pairs[group * group_count + group].coulomb += energy.coulomb;
        }
    }
    totals.meshes.resize(system_.meshes.size());
    for (std::size_t index = 0; index < totals.meshes.size(); ++index) {
        totals.meshes[index] += system_.meshes[index].net_energy_times_volume / volume;
    }
}

void ConstantTerms::add_to(Frame& frame, Fields fields) const {
    const double volume = frame.state.box.volume();
    if (fields.totals) {
        add_to_totals(frame.totals, volume);
    }
    const double tail_share = system_.force_field.atoms_share_tail ? 1 / volume : 0;
    for (std::size_t atom = 0; atom < frame.atom_energies.size(); ++atom) {
        const SplitEnergy own = self_energy(atom);
        frame.atom_energies[atom] += tail_by_type_[system_.types[atom]].energy * tail_share + own.other + own.coulomb;
    }
    for (std::size_t atom = 0; atom < frame.atom_virials.size(); ++atom) {
        frame.atom_virials[atom] += isotropic(tail_by_type_[system_.types[atom]].virial * tail_share);
    }
}

}  // namespace brisk
