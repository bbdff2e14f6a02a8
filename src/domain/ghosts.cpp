#include "domain/ghosts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "domain/messages.h"

namespace brisk::domain {
namespace {

/// Where a rank's atoms are, in fractions of the box, up to whole periods. No atom is near an empty one.
struct Territory {
    Vec3d middle, half_sides{-1e30, -1e30, -1e30};

    /// Whether something that reaches this far from `point` along each edge may meet it.
    bool is_near(const Box& box, const Vec3d& point, const Vec3d& reach) const {
        for (int axis = 0; axis < 3; ++axis) {
            const double gap = point[axis] - middle[axis];
            if (std::abs(box.periodic[axis] ? gap - std::rint(gap) : gap) > half_sides[axis] + reach[axis]) {
                return false;
            }
        }
        return true;
    }
};

/// Atoms that are tied to a leader may have been wrapped to the far side of the box.
Territory territory_of(const Piece& own, const Box& box, std::span<const Vec3d> fractions) {
    if (fractions.empty()) {
        return {};
    }
    AtomFinder finder(own.atoms);
    Vec3d low = fractions[0], high = low;
    for (std::size_t atom = 0; atom < fractions.size(); ++atom) {
        const Vec3d& leader = fractions[finder.find(own.atoms[atom].leader, atom)];
        for (int axis = 0; axis < 3; ++axis) {
            const double turns = box.periodic[axis] ? std::rint(fractions[atom][axis] - leader[axis]) : 0;
            low[axis] = std::min(low[axis], fractions[atom][axis] - turns);
            high[axis] = std::max(high[axis], fractions[atom][axis] - turns);
        }
    }
    return {0.5 * (low + high), 0.5 * (high - low)};
}

Rows<std::int32_t> atoms_to_lend(Communicator& ranks, const Piece& own, const Box& box, double radius) {
    std::vector<Vec3d> fractions;
    fractions.reserve(own.atoms.size());
    for (const AtomRecord& atom : own.atoms) {
        fractions.push_back(box.to_fractional(atom.position));
    }
    const Territory home = territory_of(own, box, fractions);
    std::vector<Territory> territories(ranks.size(), {{}, {}});
    territories[ranks.rank()] = home;
    ranks.sum(std::span{territories});

    const Vec3d heights = box.heights();
    const Vec3d reach{radius / heights.x, radius / heights.y, radius / heights.z};
    Rows<std::int32_t> lent;
    for (int other = 0; other < ranks.size(); ++other) {
        const Territory& theirs = territories[other];
        if (other != ranks.rank() && theirs.is_near(box, home.middle, home.half_sides + reach)) {
            for (std::int32_t atom = 0; atom < std::ssize(fractions); ++atom) {
                if (theirs.is_near(box, fractions[atom], reach)) {
                    lent.values.push_back(atom);
                }
            }
        }
        lent.starts.push_back(lent.values.size());
    }
    return lent;
}

bool is_eager(const AtomRecord& atom, double patch) {
    const Vec3d& at = atom.position;
    const double steps = std::floor(at.x / patch) + std::floor(at.y / patch) + std::floor(at.z / patch);
    return steps == 2 * std::floor(steps / 2);
}

/// A bound from below on what the change of box makes of a length of one.
double least_stretch(const Box& before, const Box& after) {
    double stretch = std::numeric_limits<double>::max(), shear = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d unit;
        unit[axis] = 1;
        Vec3d moved = after.span(before.edge_multiples(unit));
        stretch = std::min(stretch, std::exchange(moved[axis], 0));
        shear += squared_length(moved);
    }
    return stretch - std::sqrt(shear);
}

}  // namespace

Ghosts::Ghosts(Communicator& ranks, const Piece& own, const Box& box, double cutoff, double radius, Piece& brought)
    : ranks_(ranks),
      first_box_(box),
      cutoff_(cutoff),
      radius_(radius),
      lent_(atoms_to_lend(ranks, own, box, radius)),
      starts_{own.atoms.size()} {
    std::vector<Piece> pieces(ranks.size());
    for (int other = 0; other < ranks.size(); ++other) {
        for (const std::int32_t atom : lent_[other]) {
            pieces[other].append_ghost(own, atom);
        }
    }
    pieces = deliver_pieces(ranks, std::move(pieces));

    const double patch = 2 * radius;
    for (const AtomRecord& atom : own.atoms) {
        duties_.push_back(is_eager(atom, patch) ? Duty::own_eager : Duty::own_idle);
    }
    for (int other = 0; other < ranks.size(); ++other) {
        for (std::size_t atom = 0; atom < pieces[other].atoms.size(); ++atom) {
            brought.append_ghost(pieces[other], atom);
            duties_.push_back(other > ranks.rank()                    ? Duty::ghost_undecided
                              : is_eager(brought.atoms.back(), patch) ? Duty::ghost_left
                                                                      : Duty::ghost_taken);
        }
        starts_.push_back(duties_.size());
    }
}

void Ghosts::fetch_positions(const Box& box, std::span<Vec3d> seen) {
    fetch(seen);
    if (first_positions_.empty()) {
        first_positions_.assign(seen.begin(), seen.begin() + static_cast<std::ptrdiff_t>(own_count()));
    }
    // What follows the box is not a move.
    const Vec3d a = box.span(first_box_.edge_multiples({1, 0, 0})), b = box.span(first_box_.edge_multiples({0, 1, 0})),
                c = box.span(first_box_.edge_multiples({0, 0, 1}));
    const Vec3d shift = box.from_fractional(first_box_.to_fractional({}));
    double squared_move = 0;
    for (std::size_t atom = 0; atom < first_positions_.size(); ++atom) {
        const Vec3d& first = first_positions_[atom];
        const Vec3d carried{shift.x + a.x * first.x + b.x * first.y + c.x * first.z,
                            shift.y + b.y * first.y + c.y * first.z, shift.z + c.z * first.z};
        squared_move = std::max(squared_move, squared_length(seen[atom] - carried));
    }
    const double approach = 2 * std::sqrt(ranks_.roll_call(squared_move));
    is_spent_ = cutoff_ > 0 && radius_ * least_stretch(first_box_, box) - approach <= cutoff_;
}

}  // namespace brisk::domain
