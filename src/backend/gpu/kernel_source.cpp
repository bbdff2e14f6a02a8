#include "backend/gpu/kernel_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gpu/kernel_files.h"
#include "backend/gpu/summation.h"
#include "plan/step_traits.h"

namespace brisk::gpu {
namespace {

template <class Value>
std::string define(std::string_view name, Value value) {
    return fmt::format("#define {} {}\n", name, static_cast<int>(value));
}

/// The kernels of two sequences. The step kernel itself takes the first segment of `between` if it can.
std::string program_kernels(const ProgramCode& code, Sequence first, Sequence second) {
    const int fused = fused_segment(code);
    const Segment no_segment;
    const Segment& in_step = fused >= 0 ? code.segments[fused] : no_segment;
    std::string atom_segments;
    for (const Sequence sequence : {first, second}) {
        for (const int number : code.segments_of(sequence)) {
            if (const Segment& each = code.segments[number]; each.scope == Pass::Scope::atoms && number != fused) {
                atom_segments += fmt::format("MACRO({}, {}, {}, {}) ", number, each.stores, each.work, each.flushes);
            }
        }
    }
    const std::vector<int>& opening = code.segments_of(Sequence::opening);
    return fmt::format("#define FIRST_WORK {}\n#define FIRST_FLUSHES {}\n#define EACH_ATOM_SEGMENT(MACRO) {}\n",
                       in_step.work, in_step.flushes, atom_segments) +
           define("FIRST_STORES", in_step.stores) + define("OPENING_BEGIN", opening.front()) +
           define("OPENING_END", opening.back() + 1) + kernel_file("program_layout.h") +
           kernel_file("random/philox.h") + code.text + kernel_file("segments.cl") + code.wide_kernels({first, second});
}

}  // namespace

int fused_segment(const ProgramCode& code) {
    const int first = code.segments_of(Sequence::between).front();
    return code.segments[first].scope == Pass::Scope::atoms ? first : -1;
}

KernelSource::KernelSource(const System& system, const StepPlan& plan, const Space& space, Precision precision,
                           ListFormat format, const TracedPhysics& physics) {
    const std::optional<ProgramCode>& code = physics.program;
    preambles_ = {define("READS_TOTALS", code && code->reads_totals_between),
                  define("READS_TOTALS", code && code->reads_totals)};
    if (code) {
        updates_ = {program_kernels(*code, Sequence::opening, Sequence::between),
                    program_kernels(*code, Sequence::start, Sequence::closing)};
    } else {
        updates_.fill(kernel_file("stages.cl"));
    }
    physics_ = define("EMBEDDING_LAYERS", system.force_field.embedding_layers.size()) +
               define("THREE_BODY_LAYERS", system.force_field.three_body_layers.size()) + kernel_file("sums.cl") +
               define("HAS_PROGRAM", code.has_value()) +
               define("READS_ENERGY", code && plan.program->reads_potential_energy) +
               define("PERIODIC_AXES", space.periodic_axes()) + physics.text;
    const Vec3i bits = space.image_bits();
    common_ = define("DOUBLE_PRECISION", precision == Precision::full) + define("LANES", format.lanes) +
              define("BUNDLE_SIZE", format.bundle_size) + define("TILTED", space.is_tilted() || may_tilt(plan)) +
              define("MOVING_BOX", changes_box(plan)) + define("IMAGE_BITS_X", bits.x) +
              define("IMAGE_BITS_Y", bits.y) + define("IMAGE_BITS_Z", bits.z) +
              define("HAS_CHARGES", std::ranges::any_of(system.force_field.pair_layers, &PairLayer::acts_on_charges)) +
              define("HAS_SPECIAL_PAIRS", !system.special_pairs.empty()) + kernel_file("layout.h") +
              kernel_file("numbers.cl") + summation_text(system, plan) + kernel_file("common.cl") +
              kernel_file("list.cl") + kernel_file("geometry.cl");
}

std::string KernelSource::lists() const {
    return common_ + kernel_file("sort.cl") + kernel_file("stencil.cl") + kernel_file("search.cl") +
           kernel_file("transfer.cl");
}

std::string KernelSource::step(Output output, unsigned leg_room) const {
    const int variant = output == Output::forces ? 0 : 1;
    return common_ + define("OUTPUT", output) + define("LEG_ROOM", leg_room) + preambles_[variant] + physics_ +
           kernel_file("pairs.cl") + kernel_file("many_body.cl") + kernel_file("motion.cl") + updates_[variant] +
           kernel_file("step.cl");
}

}  // namespace brisk::gpu
