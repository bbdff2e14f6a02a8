#pragma once

#include <span>
#include <vector>

#include "backend/cpu/mesh/convolution.h"
#include "comm/communicator.h"

namespace brisk::cpu {

/// A mesh that several ranks solve. Each transforms a run of planes and then a run of rows, and sends and gets back
/// only the planes that its atoms reach. The functions are in the order of their use.
template <class Real>
class SharedPlanes {
public:
    SharedPlanes(Communicator& ranks, std::size_t plane_count, std::size_t row_count, std::size_t plane_size)
        : ranks_(ranks), plane_count_(plane_count), row_count_(row_count), plane_size_(plane_size) {}

    Span own_planes() const { return share(plane_count_, ranks_.rank()); }
    Span own_rows() const { return share(row_count_, ranks_.rank()); }

    /// Takes the planes that this rank's atoms reach, in rising order.
    void start(std::span<const int> planes);
    /// Room for the strengths on one of those, which in the end holds their potential.
    Real* reached(std::size_t index) { return &reached_[index * plane_size_]; }
    void send_to_owners() { exchange(true); }
    /// For an own plane.
    void add_up(int plane, Real* sum) const;
    /// Hands the waves of the own planes to the owners of their rows, or back.
    void turn(Convolution<Real>& convolution, bool to_rows);
    void answer(int plane, const Real* potential);
    void send_back() { exchange(false); }

private:
    Span share(std::size_t count, int rank) const {
        return {count * rank / ranks_.size(), count * (rank + 1) / ranks_.size()};
    }
    void exchange(bool to_owners);

    Communicator& ranks_;
    std::size_t plane_count_, row_count_, plane_size_;
    std::vector<std::vector<int>> sent_, asked_;  ///< Planes, by the rank that owns them and by the rank that asks.
    std::vector<int> asked_planes_;               ///< All those, one rank after the other.
    std::vector<Real> reached_, requests_;
};

}  // namespace brisk::cpu
