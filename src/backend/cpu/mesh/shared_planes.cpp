#include "backend/cpu/mesh/shared_planes.h"

#include <algorithm>

namespace brisk::cpu {

template <class Real>
void SharedPlanes<Real>::start(std::span<const int> planes) {
    sent_.assign(ranks_.size(), {});
    int owner = 0;
    for (const int plane : planes) {
        while (share(plane_count_, owner).end <= static_cast<std::size_t>(plane)) {
            ++owner;
        }
        sent_[owner].push_back(plane);
    }
    asked_ = ranks_.deliver(sent_);
    asked_planes_.clear();
    for (const std::vector<int>& some : asked_) {
        asked_planes_.insert(asked_planes_.end(), some.begin(), some.end());
    }
    reached_.resize(planes.size() * plane_size_);
    requests_.resize(asked_planes_.size() * plane_size_);
}

template <class Real>
void SharedPlanes<Real>::exchange(bool to_owners) {
    const auto by_rank = [&](std::span<Real> values, const std::vector<std::vector<int>>& planes) {
        std::vector<std::span<std::byte>> parts;
        for (const std::vector<int>& some : planes) {
            parts.push_back(std::as_writable_bytes(values.first(some.size() * plane_size_)));
            values = values.subspan(some.size() * plane_size_);
        }
        return parts;
    };
    const auto at_atoms = by_rank(reached_, sent_), at_owners = by_rank(requests_, asked_);
    const auto& from = to_owners ? at_atoms : at_owners;
    ranks_.exchange(std::vector<std::span<const std::byte>>(from.begin(), from.end()),
                    to_owners ? at_owners : at_atoms);
}

template <class Real>
void SharedPlanes<Real>::add_up(int plane, Real* sum) const {
    std::fill_n(sum, plane_size_, Real{0});
    for (std::size_t index = 0; index < asked_planes_.size(); ++index) {
        if (asked_planes_[index] == plane) {
            std::transform(sum, sum + plane_size_, &requests_[index * plane_size_], sum, std::plus());
        }
    }
}

template <class Real>
void SharedPlanes<Real>::answer(int plane, const Real* potential) {
    for (std::size_t index = 0; index < asked_planes_.size(); ++index) {
        if (asked_planes_[index] == plane) {
            std::copy_n(potential, plane_size_, &requests_[index * plane_size_]);
        }
    }
}

template <class Real>
void SharedPlanes<Real>::turn(Convolution<Real>& convolution, bool to_rows) {
    const auto for_each_run = [&](int other, bool has_the_planes, const auto& visit) {
        const Span planes = share(plane_count_, has_the_planes ? ranks_.rank() : other);
        for (std::size_t plane = planes.begin; other != ranks_.rank() && plane < planes.end; ++plane) {
            visit(convolution.waves(plane, share(row_count_, has_the_planes ? other : ranks_.rank())));
        }
    };
    std::vector<std::vector<Real>> messages(ranks_.size());
    for (int other = 0; other < ranks_.size(); ++other) {
        for_each_run(other, to_rows,
                     [&, &to = messages[other]](std::span<Real> run) { to.insert(to.end(), run.begin(), run.end()); });
    }
    messages = ranks_.deliver(messages);
    for (int other = 0; other < ranks_.size(); ++other) {
        const Real* next = messages[other].data();
        for_each_run(other, !to_rows, [&](std::span<Real> run) {
            std::copy_n(next, run.size(), run.begin());
            next += run.size();
        });
    }
}

template class SharedPlanes<float>;
template class SharedPlanes<double>;

}  // namespace brisk::cpu
