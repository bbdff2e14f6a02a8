#pragma once

// A system as what all ranks share, and atoms that carry all the rest with them. Atoms and bodies are named by their
// numbers: their indices in the whole system.

#include <cstdint>
#include <vector>

#include "domain/rows.h"
#include "plan/step_plan.h"

namespace brisk::domain {

/// A job without its atoms and without what belongs to some of them.
struct Blueprint {
    System system;
    StepPlan plan;
    bool has_charges = false;
};

struct AtomRecord {
    std::int32_t number;
    /// The first of the atoms that constraints, virtual sites and rigid bodies tie it to. They stay on one rank.
    std::int32_t leader;
    std::int32_t type, body;
    GroupMask groups;
    std::uint8_t energy_group, bath, momentum_group;
    std::int64_t id;
    double mass, charge;
    Vec3d position, velocity;
    Vec3i image;
};

/// A term, constraint or site. It travels with its first atom.
struct Tie {
    enum class Kind : std::int32_t { listed, constraint, constructed_site, weighted_site };

    Kind kind;
    std::int32_t list = 0;   ///< Among the listed terms, or a level's constructed sites.
    std::int32_t level = 0;  ///< Of a site.
    std::int32_t row = 0;
    std::int32_t member_count = 0, value_count = 0;
};

/// Some atoms, each with a row in all the rest.
struct Piece {
    std::vector<AtomRecord> atoms;
    /// Its strength on each mesh and its columns. Each atom of a body has that body's columns too.
    Rows<double> columns;
    Rows<SpecialPartner> special_partners;
    Rows<Tie> ties;
    Rows<std::int32_t> members;  ///< Of its ties.
    Rows<double> values;         ///< Of its ties: anchors, lengths and weights.

    void append(const Piece& from, std::size_t atom);
    /// Without what only its owner needs.
    void append_ghost(const Piece& from, std::size_t atom);
};

Blueprint blueprint_of(const System& system, const StepPlan& plan);
Piece piece_of(const System& system, const State& state, const Protocol& protocol);

/// All atoms of pieces whose numbers rise, in rising order.
Piece merge(const std::vector<Piece>& pieces);

/// Finds atoms of a piece by their numbers.
class AtomFinder {
public:
    explicit AtomFinder(std::span<const AtomRecord> atoms) : atoms_(atoms) {}

    /// The index of an atom, or -1. It is found fastest if all numbers between it and the atom at `near` are there too.
    std::int32_t find(std::int32_t number, std::size_t near);

private:
    std::span<const AtomRecord> atoms_;
    std::vector<std::pair<std::int32_t, std::int32_t>> by_number_;
};

}  // namespace brisk::domain
