#pragma once

#include <span>
#include <vector>

#include "comm/communicator.h"
#include "domain/duty.h"
#include "domain/piece.h"

namespace brisk::domain {

/// The copies that a rank holds of other ranks' atoms, from one redistribution to the next. Vectors of seen atoms have
/// the rank's own, and then the ghosts. Each function that takes one is a call to the other ranks.
class Ghosts {
public:
    /// Brings in all atoms within `radius` of the piece's. That has every pair within `cutoff` until `is_spent`.
    Ghosts(Communicator& ranks, const Piece& own, const Box& box, double cutoff, double radius, Piece& brought);

    std::size_t own_count() const { return starts_.front(); }
    std::span<const Duty> duties() const { return duties_; }

    /// Gives ghosts the values of their atoms.
    template <class T>
    void fetch(std::span<T> seen) {
        std::vector<T> packed(lent_.values.size());
        for (std::size_t index = 0; index < packed.size(); ++index) {
            packed[index] = seen[lent_.values[index]];
        }
        send(std::span{packed}, lent_.starts, seen, starts_);
    }

    /// Adds to atoms what their ghosts hold, in a fixed order.
    template <class T>
    void fold(std::span<T> seen) {
        std::vector<T> packed(lent_.values.size());
        send(seen, starts_, std::span{packed}, lent_.starts);
        for (std::size_t index = 0; index < packed.size(); ++index) {
            seen[lent_.values[index]] += packed[index];
        }
    }

    /// As `fetch`, and it notes how far atoms have moved since the first call.
    void fetch_positions(const Box& box, std::span<Vec3d> seen);

    /// Whether, at the last positions, some atom that is no ghost may be in range. All ranks agree.
    bool is_spent() const { return is_spent_; }

private:
    template <class T>
    void send(std::span<T> from, const std::vector<std::size_t>& from_starts, std::span<T> to,
              const std::vector<std::size_t>& to_starts) {
        std::vector<std::span<const std::byte>> outgoing;
        std::vector<std::span<std::byte>> incoming;
        for (std::size_t rank = 0; rank + 1 < starts_.size(); ++rank) {
            outgoing.push_back(std::as_bytes(from.first(from_starts[rank + 1]).subspan(from_starts[rank])));
            incoming.push_back(std::as_writable_bytes(to.first(to_starts[rank + 1]).subspan(to_starts[rank])));
        }
        ranks_.exchange(outgoing, incoming);
    }

    Communicator& ranks_;
    Box first_box_;
    double cutoff_, radius_;
    Rows<std::int32_t> lent_;          ///< For each rank, the own atoms that it has ghosts of.
    std::vector<std::size_t> starts_;  ///< Of each rank's ghosts among the seen atoms.
    std::vector<Duty> duties_;
    std::vector<Vec3d> first_positions_;
    bool is_spent_ = false;
};

}  // namespace brisk::domain
