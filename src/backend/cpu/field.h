#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backend/cpu/halo.h"

namespace brisk::cpu {

/// `Count` numbers for each atom of each domain's local clusters.
template <class Real, int Count>
class Field {
public:
    explicit Field(std::span<const Halo> halos) : halos_(halos), parts_(halos.size()) {}

    /// Makes room for the domain's present clusters.
    void fit(int domain) {
        const std::size_t size = halos_[domain].local_count() * Count;
        parts_[domain].reset(size + padding);
        std::fill_n(parts_[domain].data() + size, padding, Quad<Real>{});
    }

    /// All of a domain's numbers, as a stream.
    Real* values(int domain) { return reinterpret_cast<Real*>(at(domain)); }

    /// The first component of a cluster.
    Quad<Real>* at(int domain, std::size_t cluster = 0) { return parts_[domain].data() + cluster * Count; }
    const Quad<Real>* at(int domain, std::size_t cluster = 0) const { return parts_[domain].data() + cluster * Count; }

    /// Gives the domain's ghosts the values of their sources.
    void fetch(int domain) {
        for (const GhostRun& run : halos_[domain].runs()) {
            std::copy_n(at(run.owner, run.source), run.local.size() * Count, at(domain, run.local.begin));
        }
    }

    /// Adds to the domain's own clusters what their ghosts hold, in a fixed order.
    void fold(int domain) {
        for (int holder = 0; holder < std::ssize(halos_); ++holder) {
            for (const GhostRun& run : halos_[holder].runs_from(domain)) {
                Quad<Real>* own = at(domain, run.source);
                std::transform(own, own + run.local.size() * Count, at(holder, run.local.begin), own, add);
            }
        }
    }

private:
    static constexpr std::size_t padding = stream_padding / cluster_size;
    static constexpr auto add = [](const Quad<Real>& a, const Quad<Real>& b) {
        return Quad<Real>{{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}};
    };

    std::span<const Halo> halos_;
    std::vector<Buffer<Quad<Real>>> parts_;
};

/// A Field that tile kernels add to, through wide partial sums.
template <class Real, int Count>
class SummedField : public Field<Real, Count> {
public:
    /// Sums are multiplied by `scale`.
    SummedField(std::span<const Halo> halos, const TileKernels<Real>& kernels, double scale)
        : Field<Real, Count>(halos), halos_(halos), kernels_(kernels), scale_(scale), parts_(halos.size()) {}

    /// Starts a domain's sums at zero.
    void open(int domain) {
        Part& part = parts_[domain];
        if (const std::size_t size = halos_[domain].local_count() * Count * kernels_.sum_width;
            size > part.sums.size()) {
            part.sums.assign_zeros(size + size / 32);
        }
        part.drained = 0;
        this->fit(domain);
    }

    Real* sums(int domain) { return parts_[domain].sums.data(); }

    /// Moves the sums of all clusters before `end` into the field. A half list adds nothing to the rows that it has
    /// passed, so they can go while they are still in the cache.
    void drain_up_to(int domain, std::size_t end) {
        Part& part = parts_[domain];
        kernels_.drain(sums(domain) + part.drained * Count * kernels_.sum_width, (end - part.drained) * Count, scale_,
                       this->at(domain, part.drained));
        part.drained = end;
    }

    void close(int domain) { drain_up_to(domain, halos_[domain].local_count()); }

private:
    struct alignas(cache_line) Part {
        Buffer<Real> sums;
        std::size_t drained = 0;
    };

    std::span<const Halo> halos_;
    const TileKernels<Real>& kernels_;
    Real scale_;
    std::vector<Part> parts_;
};

}  // namespace brisk::cpu
