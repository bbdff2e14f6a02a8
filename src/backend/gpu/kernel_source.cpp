#include "backend/gpu/kernel_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gpu/kernel_files.h"

namespace brisk::gpu {
namespace {

template <class Value>
std::string define(std::string_view name, Value value) {
    return fmt::format("#define {} {}\n", name, static_cast<int>(value));
}

}  // namespace

KernelSource::KernelSource(const System& system, const Space& space, Precision precision, ListFormat format,
                           const std::string& physics) {
    physics_ = define("EMBEDDING_LAYERS", system.force_field.embedding_layers.size()) +
               define("THREE_BODY_LAYERS", system.force_field.three_body_layers.size()) + kernel_file("sums.cl") +
               physics;
    const Vec3i bits = space.image_bits();
    common_ = define("DOUBLE_PRECISION", precision == Precision::full) + define("LANES", format.lanes) +
              define("BUNDLE_SIZE", format.bundle_size) + define("TILTED", space.is_tilted()) +
              define("IMAGE_BITS_X", bits.x) + define("IMAGE_BITS_Y", bits.y) + define("IMAGE_BITS_Z", bits.z) +
              define("HAS_CHARGES", std::ranges::any_of(system.force_field.pair_layers, &PairLayer::acts_on_charges)) +
              define("HAS_SPECIAL_PAIRS", !system.special_pairs.empty()) + kernel_file("layout.h") +
              kernel_file("numbers.cl") + kernel_file("common.cl") + kernel_file("list.cl") + kernel_file("geometry.cl");
}

std::string KernelSource::lists() const {
    return common_ + kernel_file("sort.cl") + kernel_file("stencil.cl") + kernel_file("search.cl") +
           kernel_file("transfer.cl");
}

std::string KernelSource::step(Output output, unsigned leg_room) const {
    return common_ + define("OUTPUT", output) + define("LEG_ROOM", leg_room) + physics_ + kernel_file("pairs.cl") +
           kernel_file("many_body.cl") + kernel_file("step.cl");
}

}  // namespace brisk::gpu
