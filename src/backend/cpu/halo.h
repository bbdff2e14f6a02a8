#pragma once

#include <span>
#include <vector>

#include "backend/cpu/grid.h"
#include "backend/cpu/kernels.h"

namespace brisk::cpu {

/// Copies of successive clusters, which belong to another domain or to another periodic image.
struct GhostRun {
    int owner;
    std::size_t source;  ///< Among the owner's clusters.
    Span local;
    Vec3i image;
};

/// What one domain sees of its surroundings. Its local clusters are its own, followed by ghosts.
class alignas(cache_line) Halo {
public:
    /// Of two clusters, exactly one is ahead of the other. A half list needs only those ahead.
    enum class Side { ahead, behind };

    /// Finds all that is within `radius` of the domain's clusters, on one side or on both.
    void survey(const Grid& grid, const Atoms& atoms, int domain, double radius, bool both_sides);

    /// For a domain that interacts with nothing.
    void isolate(const Atoms& atoms, int domain);

    bool has_both_sides() const { return both_sides_; }
    std::size_t owned_count() const { return owned_.size(); }
    std::size_t local_count() const { return local_count_; }
    std::span<const GhostRun> runs() const { return runs_; }
    std::span<const GhostRun> runs_from(int owner) const {
        return runs().subspan(owner_starts_[owner], owner_starts_[owner + 1] - owner_starts_[owner]);
    }

    /// Calls `visit(local index, index in Atoms::clusters)` for each local cluster.
    template <class Visit>
    void for_each_cluster(const Atoms& atoms, const Visit& visit) const {
        for (std::size_t local = 0; local < owned_count(); ++local) {
            visit(local, owned_.begin + local);
        }
        for (const GhostRun& run : runs_) {
            for (std::size_t offset = 0; offset < run.local.size(); ++offset) {
                visit(run.local.begin + offset, atoms.domain_starts[run.owner] + run.source + offset);
            }
        }
    }

    /// Replaces `links` with those of the domain's `index`th segment.
    void list_links(std::size_t index, Side side, std::vector<Link>& links) const;

private:
    /// An image of a segment that is near one of the domain's.
    struct Neighbour {
        Link link;
        std::size_t segment;
        Vec3i image;
        Side side;
        std::uint32_t request = 0;  ///< Its index plus one, for a ghost.
    };

    /// The part of an image of a segment that any of the domain's segments needs.
    struct Request {
        std::size_t segment;
        Vec3i image;
        Span clusters;
        std::size_t first_local = 0;
    };

    void add_neighbours(const Grid& grid, std::size_t index, const Vec3i& image, const Vec3d& shift);
    void add_link(const Grid& grid, const Segment& home, Neighbour neighbour, const Vec3d& shift);
    std::uint32_t request(const Neighbour& neighbour);
    void number_ghosts(const Grid& grid, const Atoms& atoms, int domain);

    Span owned_;
    std::size_t local_count_ = 0;
    double radius_ = 0;
    bool both_sides_ = false;
    std::vector<Neighbour> neighbours_;
    std::vector<std::size_t> neighbour_starts_;  ///< For each segment of the domain.
    std::vector<Request> requests_;
    std::vector<std::uint32_t> request_table_;  ///< Open addressing; holds indices plus one.
    std::vector<GhostRun> runs_;
    std::vector<std::size_t> owner_starts_;
};

}  // namespace brisk::cpu
