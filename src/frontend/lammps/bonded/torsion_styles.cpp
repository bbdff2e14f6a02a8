#include "frontend/lammps/bonded/bonded_style.h"

namespace brisk::lammps {
namespace {

using enum BondedParameter::Kind;

/// Gathers terms in one dihedral angle, and gives them to a recipe as the cheapest forms that hold them.
class Torsion {
public:
    explicit Torsion(Recipe& recipe) : recipe_(recipe) {}

    /// Adds k (1 + cos(n phi - phase)).
    Torsion& periodic(double k, double n, double phase) {
        if (n > TorsionSeries::highest_order) {
            recipe_.add<PeriodicDihedral>(phase, k, static_cast<int>(n));
        } else {
            series_.add_periodic(phase, k, static_cast<int>(n));
        }
        return *this;
    }

    /// Adds the sum of a_n cos^n phi.
    Torsion& powers(BondedValues a) {
        for (int n = 0; n < std::ssize(a); ++n) {
            double share = std::ldexp(a[n], -n);
            for (int k = 0; k <= n; ++k) {
                periodic(share, std::abs(n - 2 * k), 0);
                series_.of_cosine[0] -= share;
                share *= static_cast<double>(n - k) / (k + 1);
            }
        }
        return *this;
    }

    void finish() {
        if (series_.order() > ShortFourierDihedral::order) {
            recipe_.add<LongFourierDihedral>(series_);
        } else if (series_.order() > 0 || series_.of_cosine[0] != 0) {
            recipe_.add<ShortFourierDihedral>(series_);
        }
    }

private:
    Recipe& recipe_;
    TorsionSeries series_;
};

constexpr double half_turn = std::numbers::pi;

bool are_zero(BondedValues values) { return std::ranges::count(values, 0.0) == std::ssize(values); }

void signed_cosine(BondedValues v, Recipe& r) { Torsion(r).periodic(v[0], v[2], v[1] < 0 ? half_turn : 0).finish(); }

template <Recipe::EndPair Kind>
void charmm(BondedValues v, Recipe& r) {
    Torsion(r).periodic(v[0], v[1], v[2] * degree).finish();
    r.end_pair = v[3] > 0 ? Kind : Recipe::EndPair::none;
    r.end_pair_weight = v[3];
}

void opls(BondedValues v, Recipe& r) {
    Torsion torsion(r);
    for (int n = 1; n <= 4; ++n) {
        torsion.periodic(v[n - 1] / 2, n, n % 2 == 0 ? half_turn : 0);
    }
    torsion.finish();
}

void fourier(BondedValues v, Recipe& r) {
    Torsion torsion(r);
    for (std::size_t k = 1; k < v.size(); k += 3) {
        torsion.periodic(v[k], v[k + 1], v[k + 2] * degree);
    }
    torsion.finish();
}

void helix(BondedValues v, Recipe& r) {
    Torsion(r).periodic(v[0], 1, half_turn).periodic(v[1], 3, 0).periodic(v[2], 1, -half_turn / 4).finish();
}

void class2_dihedral(BondedValues v, Recipe& r) {
    Torsion torsion(r);
    for (int n = 1; n <= 3; ++n) {
        torsion.periodic(v[2 * n - 2], n, v[2 * n - 1] * degree + half_turn);
    }
    torsion.finish();

    const BondedValues middle = v.subspan(6), ends = v.subspan(10), angles = v.subspan(18);
    const BondedValues both_angles = v.subspan(26), outer = v.subspan(29);
    if (are_zero(middle.first(3)) && are_zero(ends.first(6)) && are_zero(angles.first(6)) && both_angles[0] == 0 &&
        outer[0] == 0) {
        return;
    }
    const auto series = [](double rest, BondedValues a) {
        return TorsionCross::Series<double>{rest, {a[0], a[1], a[2]}};
    };
    r.add_on<TorsionCross>({0, 1, 2, 3},
                           {{series(ends[6], ends), series(middle[3], middle), series(ends[7], ends.subspan(3))},
                            {series(angles[6] * degree, angles), series(angles[7] * degree, angles.subspan(3))},
                            {both_angles[0], both_angles[1] * degree, both_angles[2] * degree},
                            {outer[0], outer[1], outer[2]}});
}

void class2_improper(BondedValues v, Recipe& r) {
    if (v[0] != 0) {
        r.add<WilsonImproper>(v[1] * degree, 2 * v[0]);
    }
    if (!are_zero(v.subspan(2, 3))) {
        r.add<AngleAngleCross>(v[2], v[3], v[4], std::array{v[5] * degree, v[6] * degree, v[7] * degree});
    }
}

void umbrella(BondedValues v, Recipe& r) {
    const double rest = std::cos(v[1] * degree);
    const double k = v[1] == 0 ? 0 : v[0] / 2 / square(std::sin(v[1] * degree));
    r.add_on<Inversion>({1, 0, 2, 3}, v[1] == 0 ? Inversion::prepare(v[0], -v[0], 0)
                                                : Inversion::prepare(k * square(rest), -2 * k * rest, k));
}

void fourier_improper(BondedValues v, Recipe& r) {
    const auto series = Inversion::prepare(v[0] * (v[1] - v[3]), v[0] * v[2], 2 * v[0] * v[3]);
    r.add_on<Inversion>({1, 0, 2, 3}, series);
    if (v.size() == 4 || v[4] != 0) {
        r.add_on<Inversion>({3, 0, 1, 2}, series);
        r.add_on<Inversion>({2, 0, 3, 1}, series);
    }
}

}  // namespace

std::vector<BondedStyle> dihedral_styles() {
    const std::vector<BondedParameter> of_charmm{"K", {"n", whole}, "d", {"the weight", fraction}};
    return {
        {"charmm", of_charmm, charmm<Recipe::EndPair::charmm>},
        {"charmmfsw", of_charmm, charmm<Recipe::EndPair::shifted_charmm>},
        {"class2",
         {"K1", "phi1", "K2", "phi2", "K3", "phi3"},
         class2_dihedral,
         {{"mbt", "MiddleBondTorsion", {"A1", "A2", "A3", "r2"}},
          {"ebt", "EndBondTorsion", {"B1", "B2", "B3", "C1", "C2", "C3", "r1", "r3"}},
          {"at", "AngleTorsion", {"D1", "D2", "D3", "E1", "E2", "E3", "theta1", "theta2"}},
          {"aat", "AngleAngleTorsion", {"M", "theta1", "theta2"}},
          {"bb13", "BondBond13", {"N", "r1", "r3"}}}},
        {"cosine/squared/restricted",
         {"K", "phi0"},
         [](BondedValues v, Recipe& r) { r.add<RestrictedDihedral>(v[1] * degree, 2 * v[0]); }},
        {.name = "fourier",
         .parameters = {{"m", whole}, "K", {"n", whole}, "d"},
         .prepare = fourier,
         .is_series = true},
        {"harmonic", {"K", {"d", sign}, {"n", whole}}, signed_cosine},
        {"helix", {"A", "B", "C"}, helix},
        {"multi/harmonic",
         {"A1", "A2", "A3", "A4", "A5"},
         [](BondedValues v, Recipe& r) { Torsion(r).powers(v).finish(); }},
        {.name = "nharmonic",
         .parameters = {{"n", whole}, "A"},
         .prepare = [](BondedValues v, Recipe& r) { Torsion(r).powers(v.subspan(1)).finish(); },
         .is_series = true},
        {"opls", {"K1", "K2", "K3", "K4"}, opls},
        {"quadratic",
         {"K", "phi0"},
         [](BondedValues v, Recipe& r) { r.add<HarmonicDihedral>(v[1] * degree, 2 * v[0]); }},
    };
}

std::vector<BondedStyle> improper_styles() {
    return {
        {"class2",
         {"K", "chi0"},
         class2_improper,
         {{"aa", "AngleAngle", {"M1", "M2", "M3", "theta1", "theta2", "theta3"}}}},
        {"cvff", {"K", {"d", sign}, {"n", whole}}, signed_cosine},
        {"fourier", {"K", "C0", "C1", "C2", {"all", optional}}, fourier_improper},
        {"harmonic",
         {"K", "chi0"},
         [](BondedValues v, Recipe& r) { r.add<UnsignedDihedral>(v[1] * degree, 2 * v[0]); }},
        {"umbrella", {"K", "omega0"}, umbrella},
    };
}

}  // namespace brisk::lammps
