#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "frontend/gromacs/input/sites.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

/// The site, the central atom, and the other constructing atoms.
using SiteAtoms = std::span<const std::int32_t>;
using SiteValues = std::array<double, 3>;

/// The rest lengths and rest angles of a molecule. Asking for one that it lacks throws Error.
class RestGeometry {
public:
    explicit RestGeometry(const Interactions& interactions) {
        for (const Terms& terms : interactions) {
            for (std::size_t term = 0; term < terms.size(); ++term) {
                const auto atoms = terms.atoms_of(term);
                if (is_stiff_bond(terms.function) || is_constraint(terms.function)) {
                    lengths_.emplace(std::minmax(atoms[0], atoms[1]), terms.parameters_of(term)[0]);
                } else if (is_angle(terms.function)) {
                    angles_.emplace(key(atoms[0], atoms[1], atoms[2]), terms.parameters_of(term)[0]);
                }
            }
        }
    }

    double length(int a, int b) const {
        const auto found = lengths_.find(std::minmax(a, b));
        if (found == lengths_.end()) {
            throw Error(fmt::format("there is no bond or constraint between atoms {} and {}", a + 1, b + 1));
        }
        return found->second;
    }

    /// In radians.
    double angle(int a, int centre, int b) const {
        const auto found = angles_.find(key(a, centre, b));
        if (found == angles_.end()) {
            throw Error(fmt::format("there is no angle between atoms {}, {} and {}", a + 1, centre + 1, b + 1));
        }
        return found->second * degree;
    }

private:
    static std::array<int, 3> key(int a, int centre, int b) { return {std::min(a, b), centre, std::max(a, b)}; }

    std::map<std::pair<int, int>, double> lengths_;
    std::map<std::array<int, 3>, double> angles_;
};

/// The two masses lie on either side of the axis from the central atom to the group's heavy atom, which follows them
/// in the topology. `turn` is the site's angle about that axis, from the first mass.
SiteValues on_dummy_masses(const RestGeometry& rest, SiteAtoms atoms, double turn) {
    const int site = atoms[0], centre = atoms[1], heavy = std::max(atoms[2], atoms[3]) + 1;
    const double arm = rest.length(centre, atoms[2]);
    if (std::abs(arm - rest.length(centre, atoms[3])) > 1e-6 * arm) {
        throw Error("its two dummy masses are at different distances from the central atom");
    }
    const double mass_radius = rest.length(atoms[2], atoms[3]) / 2;
    const double mass_height = std::sqrt(arm * arm - mass_radius * mass_radius);
    double height = rest.length(centre, heavy), radius = 0;
    if (site != heavy) {
        height -= rest.length(heavy, site) * std::cos(rest.angle(centre, heavy, site));
        radius = rest.length(heavy, site) * std::sin(rest.angle(centre, heavy, site));
    }
    const double along = height / mass_height, across = radius * std::cos(turn) / mass_radius;
    return {(along + across) / 2, (along - across) / 2, radius * std::sin(turn) / (2 * mass_height * mass_radius)};
}

/// Opposite the point between the two outer atoms that lies on the line of the site's bond.
SiteValues in_plane(const RestGeometry& rest, SiteAtoms atoms) {
    const auto offset = [&](int outer) {
        return rest.length(atoms[1], outer) * std::sin(rest.angle(atoms[0], atoms[1], outer));
    };
    return {offset(atoms[2]) / (offset(atoms[2]) + offset(atoms[3])), -rest.length(atoms[0], atoms[1])};
}

SiteValues at_angle(const RestGeometry& rest, SiteAtoms atoms, double hand) {
    const double length = rest.length(atoms[0], atoms[1]), angle = rest.angle(atoms[0], atoms[1], atoms[2]);
    return {length * std::cos(angle), hand * length * std::sin(angle)};
}

/// Solves for the site's bond in the basis of the two arms and their cross product.
SiteValues out_of_plane(const RestGeometry& rest, SiteAtoms atoms, double hand) {
    const int site = atoms[0], centre = atoms[1];
    const double bond = rest.length(site, centre), arm_1 = rest.length(centre, atoms[2]),
                 arm_2 = rest.length(centre, atoms[3]);
    const double on_1 = bond * std::cos(rest.angle(site, centre, atoms[2]));
    const double on_2 = bond * std::cos(rest.angle(site, centre, atoms[3]));
    const double opening = rest.angle(atoms[2], centre, atoms[3]), cosine = std::cos(opening), sine = std::sin(opening);
    const double part_1 = (on_1 - on_2 * cosine) / (sine * sine), part_2 = (on_2 - on_1 * cosine) / (sine * sine);
    const double height = std::sqrt(bond * bond - part_1 * on_1 - part_2 * on_2);
    return {part_1 / arm_1, part_2 / arm_2, -hand * height / (arm_1 * arm_2 * sine)};
}

/// Seen along the site's bond, the weighted mean of the three outer atoms must lie at the origin.
SiteValues opposite_mean(const RestGeometry& rest, SiteAtoms atoms) {
    const int site = atoms[0], centre = atoms[1];
    const double first_angle = rest.angle(site, centre, atoms[2]);
    const double first_x = rest.length(centre, atoms[2]) * std::sin(first_angle);
    std::array<double, 2> x{}, y{};
    for (std::size_t other = 0; other < 2; ++other) {
        const int outer = atoms[3 + other];
        const double angle = rest.angle(site, centre, outer), radius = rest.length(centre, outer) * std::sin(angle);
        const double cosine =
            (std::cos(rest.angle(atoms[2], centre, outer)) - std::cos(first_angle) * std::cos(angle)) /
            (std::sin(first_angle) * std::sin(angle));
        x[other] = radius * cosine - first_x;
        y[other] = radius * std::sqrt(1 - cosine * cosine);
    }
    const double scale = -first_x / (x[0] * y[1] + x[1] * y[0]);
    return {scale * y[1], scale * y[0], -rest.length(site, centre)};
}

/// Scales the arms so that their ends lie in a plane normal to the site's bond.
SiteValues along_normal(const RestGeometry& rest, SiteAtoms atoms) {
    const auto height = [&](int outer) {
        return rest.length(atoms[1], outer) * std::cos(rest.angle(atoms[0], atoms[1], outer));
    };
    return {height(atoms[2]) / height(atoms[3]), height(atoms[2]) / height(atoms[4]), rest.length(atoms[0], atoms[1])};
}

SiteValues site_values(const RestGeometry& rest, const OpenSite& site, SiteAtoms atoms) {
    const double hand = site.is_mirrored ? -1 : 1;
    switch (site.function) {
        case Function::site_3:
            if (!site.is_on_dummy_masses) {
                throw Error("for function 1 that works only on the dummy masses of an NH2, NH3 or CH3 group");
            }
            return on_dummy_masses(rest, atoms, 0);
        case Function::site_3fd:
            return in_plane(rest, atoms);
        case Function::site_3fad:
            return at_angle(rest, atoms, hand);
        case Function::site_3out:
            return site.is_on_dummy_masses ? on_dummy_masses(rest, atoms, hand * 2 * std::numbers::pi / 3)
                                           : out_of_plane(rest, atoms, hand);
        case Function::site_4fd:
            return opposite_mean(rest, atoms);
        default:
            return along_normal(rest, atoms);
    }
}

}  // namespace

void derive_site_parameters(MoleculeDraft& molecule, Problems& problems) {
    if (molecule.open_sites.empty()) {
        return;
    }
    const RestGeometry rest(molecule.interactions);
    for (const OpenSite& site : molecule.open_sites) {
        Terms& terms = molecule.interactions[site.function];
        try {
            const SiteValues values = site_values(rest, site, terms.atoms_of(site.term));
            if (!std::isfinite(values[0] + values[1] + values[2])) {
                throw Error("the bonds and angles around it fit no position");
            }
            const std::size_t count = info(site.function).parameter_count;
            std::copy_n(values.begin(), count, terms.parameters.data() + site.term * count);
        } catch (const Error& error) {
            problems.add(Severity::error, site.place,
                         fmt::format("the site has no parameters, and they cannot be derived: {}", error.what()));
        }
    }
}

}  // namespace brisk::gromacs
