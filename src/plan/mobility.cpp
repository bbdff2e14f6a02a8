#include "plan/mobility.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "plan/constructed_site.h"

namespace brisk {
namespace {

/// Keeps the exponent and three bits.
std::uint64_t coarse(double value) { return std::bit_cast<std::uint64_t>(value) >> 49; }

class Classifier {
public:
    Classifier(const System& system, const State& state)
        : system_(system), state_(state), result_{.kind_of_atom = std::vector<std::int32_t>(system.atom_count())} {}

    /// A constrained atom and the heaviest of its partners are taken for a free dumb-bell.
    void add_atoms(const std::array<GroupMask, 3>& frozen) {
        const std::vector<double>& masses = system_.masses;
        struct Tether {
            float mass = 0, length = 0;
        };
        std::vector<Tether> tethers(system_.atom_count());
        for (const Constraint& constraint : system_.constraints) {
            for (const auto& [atom, partner] :
                 {std::pair(constraint.first, constraint.second), std::pair(constraint.second, constraint.first)}) {
                if (static_cast<float>(masses[partner]) > tethers[atom].mass) {
                    tethers[atom] = {static_cast<float>(masses[partner]), static_cast<float>(constraint.length)};
                }
            }
        }
        for (std::size_t atom = 0; atom < system_.atom_count(); ++atom) {
            const auto holds = [&](GroupMask groups) { return (system_.groups[atom] & groups) != 0; };
            if (masses[atom] == 0 || std::ranges::all_of(frozen, holds)) {
                assign(atom, {});
                continue;
            }
            const double centre = 1 / (masses[atom] + tethers[atom].mass);
            const double lever = tethers[atom].mass * centre;
            assign(atom, {centre, lever / masses[atom], lever * tethers[atom].length});
        }
    }

    void add_sites(const WeightedSites& weighted) {
        for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
            double inverse_mass = 0;
            for (std::size_t k = weighted.starts[index]; k < weighted.starts[index + 1]; ++k) {
                inverse_mass += square(weighted.weights[k]) * mean_inverse_mass(weighted.parents[k]);
            }
            assign(weighted.sites[index], {.centre = inverse_mass});
        }
    }

    /// A constructed site swings about its first parent, as fast as the others' motion turns it.
    template <class Form>
    void add_sites(const FormInstances& sites) {
        for (std::size_t index = 0; index < sites.size(); ++index) {
            const auto site = site_at<Form>(sites, index, state_.box, state_.positions);
            const double of_first = mean_inverse_mass(site.atoms[1]);
            double inverse_mass = 0;
            for (Vec3d on_first : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
                const auto shares = Form::spread(site.arms, on_first, site.parameters);
                for (std::size_t k = 0; k < shares.size(); ++k) {
                    inverse_mass += squared_length(shares[k]) * mean_inverse_mass(site.atoms[k + 2]) / 3;
                    on_first -= shares[k];
                }
                inverse_mass += squared_length(on_first) * of_first / 3;
            }
            assign(site.atoms[0], {of_first, 1.5 * std::max(inverse_mass - of_first, 0.0),
                                   std::sqrt(squared_length(Form::place(site.arms, site.parameters)))});
        }
    }

    MobilityKinds finish() && { return std::move(result_); }

private:
    double mean_inverse_mass(std::size_t atom) const {
        const Mobility& mobility = result_.kinds[result_.kind_of_atom[atom]];
        return mobility.centre + mobility.swing * (2.0 / 3);
    }

    void assign(std::size_t atom, const Mobility& mobility) {
        const std::uint64_t key = coarse(mobility.centre) << 32 | coarse(mobility.swing) << 16 | coarse(mobility.arm);
        const auto [entry, is_new] = kind_by_key_.try_emplace(key, result_.kinds.size());
        Mobility& kind = is_new ? result_.kinds.emplace_back() : result_.kinds[entry->second];
        kind = {std::max(kind.centre, mobility.centre), std::max(kind.swing, mobility.swing),
                std::max(kind.arm, mobility.arm)};
        result_.kind_of_atom[atom] = entry->second;
    }

    const System& system_;
    const State& state_;
    MobilityKinds result_;
    std::unordered_map<std::uint64_t, std::int32_t> kind_by_key_;
};

}  // namespace

MobilityKinds classify_mobilities(const System& system, const State& state, const Protocol& protocol) {
    Classifier classifier(system, state);
    classifier.add_atoms(protocol.frozen);
    for (const SiteLevel& level : system.virtual_sites) {
        classifier.add_sites(level.weighted);
        for (const FormInstances& sites : level.constructed) {
            visit_form<SiteForm>(sites.form, [&]<class Form>(Form) { classifier.add_sites<Form>(sites); });
        }
    }
    return std::move(classifier).finish();
}

}  // namespace brisk
