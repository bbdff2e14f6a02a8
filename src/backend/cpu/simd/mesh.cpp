#include <utility>

#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/table.h"
#include "backend/cpu/simd/transpose.h"
#include "physics/mesh/wave.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real>
using Batch = Pack<Real, mesh_batch_size>;

template <class P>
HWY_INLINE Vec3<P> broadcast_vector(const Vec3d& v) {
    return {P(v.x), P(v.y), P(v.z)};
}

template <class Real>
BRISK_KERNEL void locate(const StencilJob<Real>& job, const Vec3d* positions, std::uint8_t* starts_stencil) {
    using D = Batch<double>;
    const MeshGeometry geometry = job.geometry;
    const double width = strip_width(job.shape.stencil_side);
    const auto strip_size = static_cast<double>(job.shape.strip_size);
    for (MeshBatch<Real>*batch = job.batches, *end = batch + job.batch_count; batch != end; ++batch) {
        const Vec3<D> position = load_vectors<D>(positions, [batch](std::size_t lane) { return batch->atom[lane]; }) -
                                 broadcast_vector<D>(geometry.origin);
        Batch<Real> cell[3];
        BRISK_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const D fraction = dot(position, broadcast_vector<D>(geometry.reciprocal[axis]));
            const D u = (fraction - floor(fraction)) * geometry.size[axis];
            // In this order a NaN gives a cell that exists.
            const D whole = min(D(geometry.size[axis] - 1), floor(u));
            convert<Real>(u - whole - 0.5).store(batch->t[axis]);
            cell[axis] = convert<Real>(whole);
        }
        const Batch<Real> strip = floor(cell[2] * (2 / width));
        convert<std::int32_t>(cell[0]).store(batch->plane);
        convert<std::int32_t>(strip * strip_size + cell[1] * width).store(batch->offset);
        convert<std::int32_t>(cell[2] - strip * (width / 2)).store(batch->shift);
        BRISK_UNROLL
        for (int lane = 0; lane < mesh_batch_size; ++lane) {
            starts_stencil[batch->plane[lane]] = 1;
        }
    }
}

template <class Real, int Side>
class Stencils {
public:
    BRISK_KERNEL static void spread(const StencilJob<Real>& job) {
        for (std::size_t index = 0; index < job.batch_count; ++index) {
            const MeshBatch<Real>& batch = job.batches[index];
            const Weights<false> of_planes(job.window, batch.t[0], Batch<Real>::load(batch.strength));
            const Weights<false> of_rows(job.window, batch.t[1], 1.0);
            for (int lane = 0; lane < mesh_batch_size; ++lane) {
                const Row along_row = weights_of_points(job.window, batch, lane).value;
                Row in_plane[Side];
                along_side([&](int row) { in_plane[row] = along_row * Row::broadcast(of_rows.value[row][lane]); });
                Real* const* planes = job.planes + batch.plane[lane];
                const std::size_t offset = batch.offset[lane];
                along_side([&](int plane) {
                    const Row weight = Row::broadcast(of_planes.value[plane][lane]);
                    Real* rows = planes[plane] + offset;
                    along_side([&](int row) {
                        (Row::load(rows + row * width) + weight * in_plane[row]).store(rows + row * width);
                    });
                });
            }
        }
    }

    BRISK_KERNEL static void gather(const StencilJob<Real>& job, Quad<Real>* forces) {
        for (std::size_t index = 0; index < job.batch_count; ++index) {
            const MeshBatch<Real>& batch = job.batches[index];
            const Weights<true> of_planes(job.window, batch.t[0], 1.0);
            const Weights<true> of_rows(job.window, batch.t[1], 1.0);
            // The sums along rows wait until they can be done for the whole batch.
            alignas(cache_line) Real slopes[3][mesh_batch_size][width];
            for (int lane = 0; lane < mesh_batch_size; ++lane) {
                const Vec3<Row> slope = gather_atom(job, batch, lane, of_planes, of_rows);
                slope.x.store(slopes[0][lane]);
                slope.y.store(slopes[1][lane]);
                slope.z.store(slopes[2][lane]);
            }
            Vec3<Batch<Real>> force{0.0, 0.0, 0.0};
            for (int axis = 0; axis < 3; ++axis) {
                Batch<Real> sum = 0.0;
                for (int point = 0; point < width; point += 4) {
                    const auto c = load_rows<Batch<Real>>([&](std::size_t lane) { return slopes[axis][lane] + point; });
                    sum += (c.x + c.y) + (c.z + c.w);
                }
                force -= sum * Batch<Real>::load(batch.strength) * job.geometry.size[axis] *
                         broadcast_vector<Batch<Real>>(job.geometry.reciprocal[axis]);
            }
            store_rows(force, forces + index * mesh_batch_size, [](std::size_t lane) { return lane; });
        }
    }

    BRISK_KERNEL static void add_strips(const PlaneShape& shape, const Real* strips, Real* plain) {
        for_each_row(shape, [=](std::size_t in_strips, std::size_t in_plain) {
            (Row::load(plain + in_plain) + Row::load(strips + in_strips)).store(plain + in_plain);
        });
    }

    BRISK_KERNEL static void cut_strips(const PlaneShape& shape, const Real* plain, Real* strips) {
        for_each_row(shape, [=](std::size_t in_strips, std::size_t in_plain) {
            Row::load(plain + in_plain).store(strips + in_strips);
        });
    }

private:
    static constexpr std::ptrdiff_t width = strip_width(Side);
    using Row = Pack<Real, width>;

    /// `coefficient(power)` gives the window's coefficients.
    template <class P, class Coefficient>
    HWY_INLINE static ValueAndSlope<P> evaluate_window(const P& t, const Coefficient& coefficient) {
        ValueAndSlope<P> sum{coefficient(Side - 1) * t + coefficient(Side - 2), coefficient(Side - 1)};
        along_side(
            [&](int from_top) {
                sum.slope = sum.slope * t + sum.value;
                sum.value = sum.value * t + coefficient(Side - 1 - from_top);
            },
            2);
        return sum;
    }

    /// Along one axis, for a whole batch.
    template <bool HasSlopes>
    struct alignas(cache_line) Weights {
        Real value[Side][mesh_batch_size], slope[Side][mesh_batch_size];

        HWY_INLINE Weights(const Real* window, const Real* t, const Batch<Real>& scale) {
            for (int point = 0; point < Side; ++point) {
                const auto weight = evaluate_window(Batch<Real>::load(t), [=](int power) {
                    return Batch<Real>::broadcast(window[power * width + point]);
                });
                (scale * weight.value).store(value[point]);
                if constexpr (HasSlopes) {
                    (scale * weight.slope).store(slope[point]);
                }
            }
        }
    };

    HWY_INLINE static ValueAndSlope<Row> weights_of_points(const Real* window, const MeshBatch<Real>& batch, int lane) {
        const Real* shifted = window + batch.shift[lane] * Side * width;
        return evaluate_window(Row::broadcast(batch.t[2][lane]),
                               [shifted](int power) { return Row::load(shifted + power * width); });
    }

    /// Stencils that do not fit the registers would gain little from being unrolled, and take long to compile.
    template <class Visit>
    HWY_INLINE static void along_side(const Visit& visit, int first = 0) {
        if constexpr (Side * Row::parts <= 12 && Side <= 6 && HWY_TARGET != HWY_EMU128) {
            BRISK_UNROLL
            for (int index = first; index < Side; ++index) {
                visit(index);
            }
        } else {
#pragma GCC unroll 1
            for (int index = first; index != Side; ++index) {
                visit(index);
            }
        }
    }

    /// The slopes of the potential along the three axes, but for the sum over points.
    HWY_INLINE static Vec3<Row> gather_atom(const StencilJob<Real>& job, const MeshBatch<Real>& batch, int lane,
                                            const Weights<true>& of_planes, const Weights<true>& of_rows) {
        Real* const* planes = job.planes + batch.plane[lane];
        const std::size_t offset = batch.offset[lane];
        Row values[Side], slopes[Side];
        const auto add_plane = [&](int plane, bool is_first = false) {
            const Row weight = Row::broadcast(of_planes.value[plane][lane]);
            const Row weight_slope = Row::broadcast(of_planes.slope[plane][lane]);
            along_side([&](int row) {
                const Row potential = Row::load(planes[plane] + offset + row * width);
                values[row] = is_first ? weight * potential : values[row] + weight * potential;
                slopes[row] = is_first ? weight_slope * potential : slopes[row] + weight_slope * potential;
            });
        };
        add_plane(0, true);
        along_side(add_plane, 1);

        const auto of_row = [&](int row) {
            const Row weight = Row::broadcast(of_rows.value[row][lane]);
            return Vec3<Row>{weight * slopes[row], Row::broadcast(of_rows.slope[row][lane]) * values[row],
                             weight * values[row]};
        };
        Vec3<Row> sum = of_row(0);
        along_side([&](int row) { sum += of_row(row); }, 1);
        const ValueAndSlope<Row> along_row = weights_of_points(job.window, batch, lane);
        return {sum.x * along_row.value, sum.y * along_row.value, sum.z * along_row.slope};
    }

    template <class Visit>
    HWY_INLINE static void for_each_row(const PlaneShape shape, const Visit& visit) {
        for (int strip = 0; strip < shape.strip_count; ++strip) {
            std::size_t in_strips = strip * shape.strip_size;
            for (int left = shape.row_count + Side - 1; left > 0; left -= shape.row_count) {
                const int count = left < shape.row_count ? left : shape.row_count;
                for (int row = 0; row < count; ++row, in_strips += width) {
                    visit(in_strips, row * shape.row_stride + strip * width / 2);
                }
            }
        }
    }
};

template <class Real, bool WantsSums>
HWY_INLINE void apply_kernel_to(const WaveJob<Real> job, WaveSums* sums) {
    using P = Batch<Real>;
    const Table<P> table(job.kernel_pieces);
    P energy = 0.0;
    Symmetric<P> virial{0.0, 0.0, 0.0, 0.0, 0.0, 0.0};
    for (std::size_t first = 0; first < job.count; first += P::size) {
        const Vec3<P> k = broadcast_vector<P>(job.common_vector) +
                          P::load(job.plane_numbers + first) * broadcast_vector<P>(job.plane_vector) +
                          P::load(job.point_numbers + first) * broadcast_vector<P>(job.point_vector);
        const Wave<P> wave =
            evaluate_wave<P>(squared_length(k), job.piece_count, job.inverse_spacing, job.has_pole, table);
        const P factor = P::load(job.deconvolution + first) * job.common_factor;
        Real* amplitudes = job.amplitudes + 2 * first;
        P real, imaginary;
        BRISK_UNROLL
        for (std::size_t part = 0; part < P::parts; ++part) {
            hn::LoadInterleaved2(P::tag, amplitudes + 2 * part * P::width, real.part[part], imaginary.part[part]);
        }
        if constexpr (WantsSums) {
            const P weight = P::load(job.shares + first) * factor * (square(real) + square(imaginary));
            energy += weight * wave.kernel;
            virial += weight * wave.virial(k);
        }
        real = real * (factor * wave.kernel);
        imaginary = imaginary * (factor * wave.kernel);
        BRISK_UNROLL
        for (std::size_t part = 0; part < P::parts; ++part) {
            hn::StoreInterleaved2(real.part[part], imaginary.part[part], P::tag, amplitudes + 2 * part * P::width);
        }
    }
    if constexpr (WantsSums) {
        sums->energy += sum_of_lanes(energy);
        sums->virial += {sum_of_lanes(virial.xx), sum_of_lanes(virial.yy), sum_of_lanes(virial.zz),
                         sum_of_lanes(virial.xy), sum_of_lanes(virial.xz), sum_of_lanes(virial.yz)};
    }
}

template <class Real>
BRISK_KERNEL void apply_kernel(const WaveJob<Real>& job, WaveSums* sums) {
    if (sums != nullptr) {
        apply_kernel_to<Real, true>(job, sums);
    } else {
        apply_kernel_to<Real, false>(job, sums);
    }
}

template <class Real, int Side>
constexpr StencilKernels<Real> stencil_kernels() {
    using Loops = Stencils<Real, Side>;
    return {Loops::spread, Loops::gather, Loops::add_strips, Loops::cut_strips};
}

}  // namespace

template <class Real>
MeshKernels<Real> mesh_kernels() {
    return []<std::size_t... Kind>(std::index_sequence<Kind...>) {
        return MeshKernels<Real>{locate<Real>, {stencil_kernels<Real, stencil_sides[Kind]>()...}, apply_kernel<Real>};
    }
    (std::make_index_sequence<stencil_kinds>{});
}

template MeshKernels<float> mesh_kernels();
template MeshKernels<double> mesh_kernels();

}  // namespace brisk::cpu::BRISK_ISA
