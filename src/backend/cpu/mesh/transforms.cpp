#include "backend/cpu/mesh/transforms.h"

#include <fftw3.h>

#include <memory>

#include "backend/cpu/cluster.h"
#include "plan/long_range/mesh_sum.h"

namespace brisk::cpu {
namespace {

template <class Real>
struct Fftw;

#define BRISK_FFTW(Real, prefix)                                           \
    template <>                                                            \
    struct Fftw<Real> {                                                    \
        using Complex = prefix##_complex;                                  \
        static constexpr auto plan_from_real = prefix##_plan_guru_dft_r2c; \
        static constexpr auto plan_complex = prefix##_plan_guru_dft;       \
        static constexpr auto plan_to_real = prefix##_plan_guru_dft_c2r;   \
        static constexpr auto from_real = prefix##_execute_dft_r2c;        \
        static constexpr auto complex = prefix##_execute_dft;              \
        static constexpr auto to_real = prefix##_execute_dft_c2r;          \
        static constexpr auto destroy = prefix##_destroy_plan;             \
    };
BRISK_FFTW(float, fftwf)
BRISK_FFTW(double, fftw)
#undef BRISK_FFTW

template <class Real, class Plan, class From, class To>
Transform<Real> own(Plan* plan, void (*execute)(Plan*, From*, To*)) {
    const std::shared_ptr<Plan> shared(plan, [](Plan* unused) {
        const std::scoped_lock lock(fftw_planner_mutex());
        Fftw<Real>::destroy(unused);
    });
    return [shared, execute](Real* from, Real* to) {
        execute(shared.get(), reinterpret_cast<From*>(from), reinterpret_cast<To*>(to));
    };
}

}  // namespace

template <class Real>
Transform<Real> plan_transform(TransformKind kind, int length, int line_count, Lines from, Lines to) {
    using F = Fftw<Real>;
    const fftw_iodim along{length, from.stride, to.stride};
    const fftw_iodim across{line_count, from.distance, to.distance};
    // A plan by estimate only looks at how the arrays are aligned, and that they differ.
    alignas(cache_line) typename F::Complex input[1];
    alignas(cache_line) typename F::Complex output[1];
    constexpr unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;

    const std::scoped_lock lock(fftw_planner_mutex());
    if (kind == TransformKind::from_real) {
        return own<Real>(F::plan_from_real(1, &along, 1, &across, *input, output, flags), F::from_real);
    }
    if (kind == TransformKind::to_real) {
        return own<Real>(F::plan_to_real(1, &along, 1, &across, input, *output, flags), F::to_real);
    }
    const int sign = kind == TransformKind::forward ? FFTW_FORWARD : FFTW_BACKWARD;
    return own<Real>(F::plan_complex(1, &along, 1, &across, input, output, sign, flags), F::complex);
}

template Transform<float> plan_transform(TransformKind, int, int, Lines, Lines);
template Transform<double> plan_transform(TransformKind, int, int, Lines, Lines);

}  // namespace brisk::cpu
