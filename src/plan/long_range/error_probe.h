#pragma once

#include <span>
#include <vector>

#include "plan/long_range/error_model.h"

namespace brisk::long_range {

/// How far a sum is from a converged one.
struct SumErrors {
    double force = 0;   ///< The root mean square over atoms with a charge.
    double energy = 0;  ///< For each such atom.
    double virial = 0;  ///< The same, of the mean diagonal element.
};

/// Measures errors on the starting positions: on all of a small system, and on a few blocks cut from a large one.
class ErrorProbe {
public:
    /// `strengths` are those of the mesh. `cutoff` is the longest that will be asked about.
    ErrorProbe(const System& system, const State& state, std::span<const double> strengths, double cutoff,
               ErrorModel& model);

    SumErrors measure(const Scheme& scheme, const Vec3i& size) const;

    /// Of atoms with a charge, around such an atom.
    double density() const;
    /// What the model expects of the sum that counts as converged.
    double resolution() const { return resolution_; }

private:
    struct Neighbour {
        std::int32_t atom;
        Vec3<float> separation;
    };

    /// The far field of a scheme on the mesh, less what it is for the pairs inside the longest cut-off. It would be the
    /// same for all schemes if they had no errors.
    struct Remainder {
        std::vector<Vec3d> forces;
        double energy = 0, virial = 0;
    };

    /// Atoms that are to fill a box of their own, from the centre outward.
    struct Part {
        Box box;
        Vec3d centre;
        std::vector<std::int32_t> atoms;
        /// Where the faces meet, molecules do not screen each other and errors are larger. These lie further in.
        std::size_t inner_count = 0;
    };

    struct Block {
        Box box;
        std::size_t inner_count;
        std::vector<Vec3d> positions;
        std::vector<double> strengths;
        std::vector<std::vector<Neighbour>> later_neighbours;
        Remainder converged;
    };

    static Part cut_out(const System& system, const State& state, std::span<const std::int32_t> charged,
                        const Vec3d& centre, double cutoff);
    static Remainder remainder(const Block& block, const Scheme& scheme, const Vec3i& size);
    void add_block(std::span<const Vec3d> positions, std::span<const double> strengths, const Part& part);

    const ErrorModel& model_;
    Box box_;
    double cutoff_;
    Scheme converged_;
    double resolution_;
    std::vector<Block> blocks_;
    double atom_count_ = 0, inner_count_ = 0, pair_count_ = 0;
};

}  // namespace brisk::long_range
