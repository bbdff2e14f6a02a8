#pragma once

#include <array>
#include <map>

#include "model/state.h"
#include "model/system.h"
#include "plan/long_range/splitting.h"

namespace brisk::long_range {

/// A window with its response to phases from 0 to pi.
struct SampledWindow : Window {
    explicit SampledWindow(Window window);

    std::vector<WindowResponse> responses;
};

/// A way to do a Coulomb sum, on any mesh.
struct Scheme {
    const SampledWindow* window = nullptr;
    PolynomialField field;  ///< With a Gaussian splitting it only holds the cut-off.
    double beta = 0;        ///< Of a Gaussian splitting.

    Splitting splitting(const Box& box, const Vec3i& size) const {
        return beta > 0 ? gaussian_coulomb(beta) : polynomial_coulomb(field, longest_wave_vector(box, size));
    }
};

/// The distance between mesh points along each edge.
Vec3d mesh_spacings(const Box& box, const Vec3i& size);

/// Predicts force errors, up to a common factor, for the system's molecules at random places and in random directions.
/// A start from a crystal or a lattice of molecules therefore does not mislead it.
class ErrorModel {
public:
    static constexpr int highest_degree = 10;

    /// `cutoff` is the longest that will be asked about.
    ErrorModel(const System& system, const State& state, double cutoff);

    double error(const Scheme& scheme, const Vec3d& spacings) const;

    /// The polynomial far field that leaks least into the waves which such a mesh lacks or distorts, with the prolate
    /// window that suits it. With a sharp band limit and any degree, that field would be a prolate function's.
    Scheme best_scheme(double cutoff, int degree, int support, const Vec3d& spacings);

private:
    double structure_factor(double k) const;
    /// For each sampled k, what a unit of squared form factor there adds to the squared error.
    Vector wave_weights(const SampledWindow& window, double cutoff, const Vec3d& spacings) const;

    double wave_step_;
    Vector structure_factors_;
    Columns form_factors_;  ///< Of the far field with g = x^(2 n), at each sampled k times the cut-off.
    std::map<std::pair<int, double>, SampledWindow> windows_;
};

}  // namespace brisk::long_range
