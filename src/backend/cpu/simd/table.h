#pragma once

#include "backend/cpu/simd/transpose.h"
#include "physics/spline.h"

namespace brisk::cpu::BRISK_ISA {

/// Rows of four numbers.
template <class P>
class Table {
public:
    using Real = typename P::Value;

    explicit Table(const Quad<Real>* rows) : rows_(rows) {}

    /// `index` holds whole numbers.
    HWY_INLINE Cubic<P> piece(const P& index) const {
        std::int32_t indices[P::size];
        convert<std::int32_t>(index * (double{sizeof(Quad<Real>)} / address_scale)).store(indices);
        // Reading them from memory is cheaper than the extractions that the compiler would choose.
        asm("" : "+m"(indices));
        const Columns<P> c = load_rows<P>([&](std::size_t lane) {
            return rows_->lane +
                   std::size_t{static_cast<std::uint32_t>(indices[lane])} * (address_scale / sizeof(Real));
        });
        return {c.x, c.y, c.z, c.w};
    }

private:
    /// The largest factor that an address can apply to an index for free.
    static constexpr std::size_t address_scale = 8;

    const Quad<Real>* rows_;
};

}  // namespace brisk::cpu::BRISK_ISA
