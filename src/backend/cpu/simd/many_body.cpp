#include "backend/cpu/simd/embedding.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/three_body.h"
#include "physics/manybody/registry.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real, class... Forms>
const typename ManyBodyKernels<Real>::ThreeBody* three_body_kernels(
    std::type_identity<std::variant<Forms...>> /*all*/) {
    static constexpr typename ManyBodyKernels<Real>::ThreeBody kernels[] = {three_body<Real, Forms>...};
    return kernels;
}

}  // namespace

template <class Real>
ManyBodyKernels<Real> many_body_kernels() {
    return {densities<Real>, embed_atoms<Real>, embedded_pairs<Real>,
            three_body_kernels<Real>(std::type_identity<ThreeBodyForm>{})};
}

template ManyBodyKernels<float> many_body_kernels();
template ManyBodyKernels<double> many_body_kernels();

}  // namespace brisk::cpu::BRISK_ISA
