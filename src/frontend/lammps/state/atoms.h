#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/vec3.h"

namespace brisk::lammps {

/// One bit for each group; the lowest is the group "all".
using Groups = std::uint32_t;
constexpr Groups group_all = 1;

struct AtomStyle {
    std::string_view name;
    bool has_charges;
    std::size_t bonded_kinds;  ///< How many of bonds, angles, dihedrals and impropers it has.

    bool is_molecular() const { return bonded_kinds > 0; }
};

inline constexpr AtomStyle atom_styles[] = {{"atomic", false, 0}, {"charge", true, 0},     {"bond", false, 1},
                                            {"angle", false, 2},  {"molecular", false, 4}, {"full", true, 4}};

/// One entry an atom in each vector that the style has.
struct Atoms {
    static constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
    /// Formulas and dumps carry IDs as doubles.
    static constexpr std::int64_t largest_id = std::int64_t{1} << 53;

    AtomStyle style = atom_styles[0];
    std::vector<std::int64_t> ids;
    std::vector<std::int32_t> types;  ///< From zero.
    std::vector<Groups> groups;
    std::vector<Vec3d> positions;
    std::vector<Vec3i> images;
    std::vector<Vec3d> velocities;
    std::vector<std::int64_t> molecules;
    std::vector<double> charges;
    /// Values that others keep for each atom. They follow the atoms, and a new atom gets zero.
    std::vector<std::weak_ptr<std::vector<double>>> columns;
    /// Counts changes in the number or order of atoms.
    std::int64_t revision = 0;

    std::size_t size() const { return ids.size(); }
    bool in(std::size_t atom, Groups group) const { return (groups[atom] & group) != 0; }
    std::size_t count(Groups group) const;
    std::int64_t highest_id() const;

    /// Throws Error if `property` is "q" or "mol" and the style lacks it.
    void require(std::string_view property) const;
    /// Throws Error unless that many atoms are within the limit and fit this machine's memory.
    static void check_room(double count);
    /// Gives new atoms, whose positions and types have been appended, the IDs after the highest and default values.
    void complete_new_atoms();
    /// Keeps the atoms at these indices, in this order; an index may repeat.
    void select(std::span<const std::uint32_t> indices);
};

/// Finds atoms by ID.
class AtomIndex {
public:
    explicit AtomIndex(std::span<const std::int64_t> ids);

    std::optional<std::uint32_t> find(std::int64_t id) const;
    /// The indices of two atoms that share an ID, the earlier first.
    const std::optional<std::pair<std::uint32_t, std::uint32_t>>& duplicate() const { return duplicate_; }
    /// All indices, in order of ID.
    std::vector<std::uint32_t> in_order() const;

private:
    static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

    std::vector<std::uint32_t> by_id_;
    std::vector<std::pair<std::int64_t, std::uint32_t>> sorted_;  ///< Instead of by_id_, where IDs are sparse.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> duplicate_;
};

}  // namespace brisk::lammps
