#include "support/molecules.h"

#include <numbers>

#include "plan/coupling.h"
#include "plan/long_range/long_range.h"
#include "support/molecule_builder.h"

namespace brisk::test {

namespace {

using std::numbers::pi;

/// A place in space, and three axes at random.
class Pose {
public:
    Pose(const Vec3d& centre, Random& random)
        : centre_(centre), x_(unit(random.in_cube(1))), y_(unit(cross(x_, random.in_cube(1)))) {}

    const Vec3d& centre() const { return centre_; }
    Vec3d at(double radius, double polar, double azimuth) const {
        return centre_ + radius * (sin(polar) * (cos(azimuth) * x_ + sin(azimuth) * y_) + cos(polar) * cross(x_, y_));
    }

private:
    static Vec3d unit(const Vec3d& v) { return rsqrt(squared_length(v)) * v; }

    Vec3d centre_, x_, y_;
};

const double tetrahedral = std::acos(-1.0 / 3);

/// The first atom is the oxygen.
std::int32_t add_rigid_triangle(MoleculeBuilder& builder, const Pose& pose, double oxygen_charge, double second_mass) {
    const std::int32_t first = builder.add_atom(oxygen, 15.9994, oxygen_charge, pose.centre());
    builder.add_atom(bare, 1.008, 0.4238, pose.at(0.1, 0, 0));
    builder.add_atom(bare, second_mass, 0.4238, pose.at(0.1, tetrahedral, 0));
    builder.constrain(first, first + 1);
    builder.constrain(first, first + 2);
    builder.constrain(first + 1, first + 2);
    builder.exclude(first);
    return first;
}

void add_water(MoleculeBuilder& builder, const Pose& pose) { add_rigid_triangle(builder, pose, -0.8476, 1.008); }

void add_four_site_water(MoleculeBuilder& builder, const Pose& pose) {
    const std::int32_t first = add_rigid_triangle(builder, pose, 0, 1.008);
    builder.add_weighted_site(0, {first, first + 1, first + 2}, -0.8476, {0.74, 0.13, 0.13});
    builder.exclude(first);
}

/// The centre comes last, so that a search for it starts at an end. It is returned.
std::int32_t add_star(MoleculeBuilder& builder, const Pose& pose, int ends) {
    const std::int32_t first = builder.atom_count();
    const std::int32_t centre = first + ends;
    for (int end = 0; end < ends; ++end) {
        builder.add_atom(hydrogen, 1.008 + end % 2, 0.1,
                         pose.at(0.1 + 0.003 * end, end == 0 ? 0 : tetrahedral, 2 * pi / 3 * end));
    }
    builder.add_atom(oxygen, 12.011, -0.1 * ends, pose.centre());
    for (std::int32_t end = first; end < centre; ++end) {
        builder.constrain(end, centre);
        for (std::int32_t other = first; other < end; ++other) {
            builder.add_term<HarmonicAngle>({end, centre, other}, tetrahedral, 300);
        }
    }
    builder.exclude(first);
    return centre;
}

void add_site_carrier(MoleculeBuilder& builder, const Pose& pose) {
    const std::int32_t o = add_star(builder, pose, 3);
    const std::int32_t a = o - 3;
    const std::int32_t b = o - 2;
    const std::int32_t c = o - 1;
    builder.add_site<FixedDistanceSite<2>>({o, a}, 0.1, 0.03);
    builder.add_site<FixedDistanceSite<3>>({o, a, b}, -0.1, 0.04, 0.3);
    builder.add_site<FixedDistanceSite<4>>({o, a, b, c}, 0.1, -0.03, 0.3, 0.4);
    builder.add_site<FixedAngleSite>({o, b, c}, -0.1, 2.0, 0.05);
    const std::int32_t raised = builder.add_site<OutOfPlaneSite>({o, a, c}, 0.1, -0.2, 0.1, 4.0);
    builder.add_site<NormalSite>({o, a, b, c}, -0.1, 0.9, 1.1, 0.04);
    const std::int32_t mean = builder.add_weighted_site(0, {a, b, c, o}, 0.1, {0.1, 0.2, 0.3, 0.4});
    const std::int32_t of_sites = builder.add_weighted_site(1, {raised, mean, b}, -0.1, {0.5, 0.3, 0.2});
    builder.add_term<HarmonicBond>({of_sites, a}, 0.1, 500);
    builder.exclude(a);
}

/// A puckered ring of five, with one constraint across it and a hydrogen.
void add_ring(MoleculeBuilder& builder, const Pose& pose) {
    const std::int32_t first = builder.atom_count();
    for (int k = 0; k < 5; ++k) {
        builder.add_atom(carbon, 12.0 + k, 0.05 * (k - 2), pose.at(0.085, pi / 2 + 0.2 * (k % 3 - 1), 2 * pi / 5 * k));
    }
    for (int k = 0; k < 5; ++k) {
        builder.constrain(first + k, first + (k + 1) % 5);
    }
    builder.constrain(first, first + 2);
    builder.constrain(first + 3, builder.add_atom(hydrogen, 3, 0, pose.at(0.1, 0.4, 6 * pi / 5)));
    builder.exclude(first);
}

/// The pairs, angles and torsions that start at atom `a` of a regular helix.
void add_chain_terms(MoleculeBuilder& builder, std::int32_t a) {
    const AtomList two{a, a + 1};
    const double length = builder.distance(a, a + 1);
    builder.add_term<HarmonicBond>(two, length, 5e4 + 100 * a);
    builder.add_term<SquaredLengthBond>(two, length + 0.002, 1e6);
    builder.add_term<MorseBond>(two, length - 0.003, 40, 15);
    builder.add_term<PolynomialBond>(two, length, 1e4, -2e4, 1e5);
    builder.add_term<FeneBond>(two, 0.4, 800);
    builder.add_term<FlatBottomedBond>(two, length - 0.004, length - 0.002, length + 0.002, 2e4);
    builder.add_term<TiltRestraint>(two, 0.7, 3, 2);
    builder.add_term<ExplicitPair>({a, a + 3}, 1e-3, 1e-6, 2);
    builder.add_term<TholePair>({a, a + 2}, -3, 12);

    const AtomList three{a, a + 1, a + 2};
    const double angle = builder.angle(a, a + 1, a + 2);
    const double span = builder.distance(a, a + 2);
    builder.add_term<HarmonicAngle>(three, angle, 300);
    builder.add_term<CosineAngle>(three, angle + 0.1, 100);
    builder.add_term<RestrictedAngle>(three, angle - 0.1, 50);
    builder.add_term<PolynomialAngle>(three, angle, 1, 2, 50, -20, 30);
    builder.add_term<UreyBradleyAngle>(three, angle, 50, span + 0.005, 5e3);
    builder.add_term<LinearAngle>(three, 0.4, 500);
    builder.add_term<BondBondCross>(three, length - 0.01, length + 0.01, 3e3);
    builder.add_term<BondSpanCross>(three, length, length - 0.01, span + 0.01, 2e3);

    const AtomList four{a, a + 1, a + 2, a + 3};
    TorsionSeries series;
    series.add_periodic(0.3, 2, 1);
    series.add_periodic(1.1, 1, 3);
    builder.add_term<ShortFourierDihedral>(four, series);
    series.add_periodic(-0.5, 0.5, 6);
    builder.add_term<LongFourierDihedral>(four, series);
    builder.add_term<PeriodicDihedral>(four, 0.4, 0.5, 7);
    builder.add_term<HarmonicDihedral>(four, 1.0, 10, 0.1);
    builder.add_term<RestrictedDihedral>(four, 1.4, 10);
    builder.add_term<BendingTorsion>(four, 2, 1, -1, 0.5, 0.3, -0.2);
    builder.add_term<AngleRestraint>(four, 1.2, 3, 1);
    builder.add_torsion_map({a, a + 1, a + 2, a + 3, a + 4});

    builder.add_term<PositionRestraint>({a}, Vec3d{300, 0, 500});
    builder.add_term<FlatBottomedRestraint>({a + 1}, Vec3d{1, 1, 0}, a % 2 == 0 ? 0.02 : -0.08, 700);
    builder.add_term<ConstantForce>({a + 2}, Vec3d{5, -10, 15});
}

/// A helix along x, with three atoms in each cell.
void add_chain(MoleculeBuilder& builder, const Vec3d& start, const Lattice& lattice, bool is_constrained) {
    const std::int32_t first = builder.atom_count();
    const int count = 3 * lattice.cells.x - 2;
    for (int k = 0; k < count; ++k) {
        const Vec3d offset{k * lattice.spacing / 3, 0.07 * cos(1.75 * k), 0.07 * sin(1.75 * k)};
        builder.add_atom(carbon, 14.0 + k % 2, 0.1 * sin(k), start + offset);
    }
    for (std::int32_t atom = first; atom + 1 < first + count; ++atom) {
        if (is_constrained) {
            builder.constrain(atom, atom + 1);
        } else if (atom + 4 < first + count) {
            add_chain_terms(builder, atom);
        } else {
            builder.add_term<HarmonicBond>({atom, atom + 1}, builder.distance(atom, atom + 1), 1e5);
        }
    }
    builder.exclude(first, 3);
}

void add_exhibit(MoleculeBuilder& builder, const Pose& pose, int number) {
    const int kind = number % 17;
    if (kind < 4) {
        add_star(builder, pose, kind + 1);
    } else if (kind == 5) {
        add_site_carrier(builder, pose);
    } else if (kind == 7) {
        add_four_site_water(builder, pose);
    } else if (kind == 9) {
        add_ring(builder, pose);
    } else if (kind == 11) {
        add_rigid_triangle(builder, pose, -0.8476, 2.014);
    } else if (kind == 13) {
        builder.add_atom(oxygen, 23, number % 2 == 0 ? 1 : -0.5, pose.centre());
    } else {
        add_water(builder, pose);
    }
}

/// Calls `add(builder, pose, cell)` for each cell.
template <class Add>
Sample fill(const Lattice& lattice, const Add& add) {
    MoleculeBuilder builder;
    Random random(7);
    for (int z = 0; z < lattice.cells.z; ++z) {
        for (int y = 0; y < lattice.cells.y; ++y) {
            for (int x = 0; x < lattice.cells.x; ++x) {
                const Vec3i cell{x, y, z};
                const Vec3d centre = lattice.spacing * vec3_cast<double>(cell) + random.in_cube(0.005);
                add(builder, Pose(centre, random), cell);
            }
        }
    }
    const Vec3d tilt = lattice.spacing * vec3_cast<double>(lattice.tilt);
    return std::move(builder).finish({{}, lattice.spacing * vec3_cast<double>(lattice.cells), tilt.x, tilt.y, tilt.z},
                                     lattice.cutoff);
}

}  // namespace

Sample water(const Lattice& lattice) {
    return fill(lattice, [](MoleculeBuilder& builder, const Pose& pose, const Vec3i&) { add_water(builder, pose); });
}

Sample menagerie(const Lattice& lattice) {
    int number = 0;
    return fill(lattice, [&](MoleculeBuilder& builder, const Pose& pose, const Vec3i& cell) {
        if (cell.y != cell.z || (cell.y != 0 && cell.y != 2)) {
            add_exhibit(builder, pose, number++);
        } else if (cell.x == 3) {
            add_chain(builder, pose.centre(), lattice, cell.y == 2);
        }
    });
}

Sample flexible_molecules(const Lattice& lattice) {
    return fill(lattice, [](MoleculeBuilder& builder, const Pose& pose, const Vec3i&) {
        const std::int32_t first = builder.add_atom(oxygen, 16, 0, pose.centre());
        for (const double polar : {0.0, pi}) {
            builder.add_term<HarmonicBond>({first, builder.add_atom(hydrogen, 4, 0, pose.at(0.1, polar, 0))}, 0.1, 2e4);
        }
        builder.add_term<LinearAngle>({first + 1, first, first + 2}, 0.5, 2e4);
        builder.exclude(first);
    });
}

Sample constrained_coil(int atom_count) {
    constexpr double rise = 0.008;
    MoleculeBuilder builder;
    for (int k = 0; k < atom_count; ++k) {
        builder.add_atom(carbon, 14, 0, {cos(0.12 * k), sin(0.12 * k), rise * k + 0.08 * (k % 2)});
        if (k > 0) {
            builder.constrain(k - 1, k);
        }
        if (k > 1) {
            builder.add_term<HarmonicAngle>({k - 2, k - 1, k}, builder.angle(k - 2, k - 1, k), 400);
        }
    }
    builder.exclude(0, 3);
    return std::move(builder).finish({.lengths = {4, 4, rise * atom_count + 2}}, 0.7);
}

Protocol leapfrog(std::int64_t steps, double time_step) {
    return {.steps = steps, .time_step = time_step, .integrators = {VelocityVerlet{}}, .leapfrog = true, .seed = 42};
}

void add_thermostat(Protocol& protocol, const System& system, Thermostat::Kind kind, double time_constant,
                    std::int64_t interval, int bath_count) {
    Thermostat& thermostat = protocol.thermostat = {.kind = kind, .interval = interval};
    const Bath blank{-3.0 * protocol.momentum_removal.group_count / bath_count, time_constant, {{0, room_temperature}}};
    thermostat.baths.assign(bath_count, blank);
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        if (bath_count > 1) {
            thermostat.bath_of_atom.push_back(atom * bath_count / system.atom_count());
        }
        thermostat.baths[bath_of(protocol, atom)].degrees_of_freedom +=
            squared_length(mobility_of(system, protocol, atom));
    }
    for (const Constraint& constraint : system.constraints) {
        if (mobility_of(system, protocol, constraint.first) + mobility_of(system, protocol, constraint.second) !=
            Vec3d{}) {
            thermostat.baths[bath_of(protocol, constraint.first)].degrees_of_freedom -= 1;
        }
    }
}

Barostat make_barostat(Barostat::Kind kind, Barostat::Shape shape, double time_constant, std::int64_t interval) {
    constexpr Tensor identity{1, 1, 1};
    return {kind, shape, interval, time_constant, one_bar * identity, water_compressibility * identity};
}

Sample with_reaction_field(Sample sample) {
    add_reaction_field(sample.system, {.cutoff = sample.system.force_field.cutoff(), .inside_over_outside = 0});
    return sample;
}

}  // namespace brisk::test
