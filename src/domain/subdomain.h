#pragma once

#include <optional>

#include "domain/ghosts.h"
#include "domain/local_job.h"

namespace brisk::domain {

/// How far listed terms reach from their first atoms.
double reach_of_terms(const System& system, const Box& box, std::span<const Vec3d> positions);

/// One rank's share of a system. Atoms keep their rank for some hundred steps, and a thick shell of ghosts makes up for
/// that. All ranks make the same calls.
class Subdomain {
public:
    /// Any rank may bring any atoms. `shared` has step, box and coupling variables.
    Subdomain(Communicator& ranks, Blueprint blueprint, Piece piece, const State& shared, double term_reach);

    const LocalJob& job() const { return *job_; }
    Ghosts& ghosts() { return *ghosts_; }

    /// Deals the atoms out anew, from a state of the own atoms that are wrapped into its box.
    void redistribute(const State& state);

    /// The own atoms' part of a state of all.
    State part_of(const State& whole) const;

private:
    void deal_out(const State& shared, double term_reach);

    Communicator& ranks_;
    Blueprint blueprint_;
    Piece piece_;
    double margin_ = 0.6;  ///< Of the shell, in cut-offs.
    std::optional<Ghosts> ghosts_;
    std::optional<LocalJob> job_;
};

}  // namespace brisk::domain
