#include "backend/gpu/lavamd.h"

#include <fmt/core.h>

#include <numbers>

#include "backend/gpu/cuda/cuda_device.h"
#include "backend/gpu/device_buffer.h"
#include "backend/gpu/kernel_files.h"
#include "backend/gpu/opencl/opencl_device.h"
#include "base/stopwatch.h"
#include "trace/traced.h"

namespace brisk::lavamd {
namespace {

constexpr std::size_t group_size = 128;
constexpr int table_bits = 8;
constexpr double stretch = (1 << table_bits) * std::numbers::log2e;

// Kernels see each structure as an array of its numbers.

Traced element(std::string_view array, int index) { return Traced::input(fmt::format("{}[{}]", array, index)); }

template <template <class> class Quartet>
Quartet<Traced> read_four(std::string_view array, int first = 0) {
    return {element(array, first), {element(array, first + 1), element(array, first + 2), element(array, first + 3)}};
}

template <class Quartet>
void write_four(Trace& trace, const Quartet& values, std::string_view array, int first = 0) {
    const auto& [scalar, vector] = values;
    for (const Traced& value : {scalar, vector.x, vector.y, vector.z}) {
        trace.write(fmt::format("{}[{}] = {};", array, first++, value.text()));
    }
}

Particle<Traced> read_particle() {
    const auto [v, position] = read_four<Target>("particle");
    return {v, position, element("particle", 4)};
}

template <class Body>
std::string traced_function(std::string_view head, const Body& body) {
    std::vector<double> no_uniforms;
    Trace trace("double", "", no_uniforms);
    body(trace);
    return fmt::format("FUNCTION void {} {{\n{}}}\n", head, trace.statements());
}

std::string formulas() {
    const auto target = [](Trace& trace) { write_four(trace, as_target(read_particle(), stretch), "i"); };
    const auto source = [](Trace& trace) {
        const Source<Traced> j = as_source(read_particle(), stretch);
        write_four(trace, Target<Traced>{j.offset, j.slope}, "j");
        write_four(trace, j.moments, "j", 4);
    };
    const auto pair = [](Trace& trace) {
        const auto [offset, slope] = read_four<Target>("j");
        const Source<Traced> j{offset, slope, read_four<Moments>("j", 4)};
        const auto exponential = [](const Traced& x) {
            return Traced::define("double", fmt::format("stretched_exp({}, powers)", x.text()));
        };
        write_four(trace, add_pair(read_four<Moments>("sums"), read_four<Target>("i"), j, exponential), "sums");
    };
    const auto result = [](Trace& trace) {
        write_four(trace, result_of(read_four<Moments>("sums"), read_particle().position), "result");
    };
    return traced_function("as_target(GLOBAL const double* particle, double* i)", target) +
           traced_function("as_source(GLOBAL const double* particle, double* j)", source) +
           traced_function("add_pair(double* sums, const double* i, const double* j, IN_SHARED const ulong* powers)",
                           pair) +
           traced_function("result_of(const double* sums, GLOBAL const double* particle, GLOBAL double* result)",
                           result);
}

std::string kernel_source() {
    return fmt::format("#define GROUP_SIZE {}\n#define BOX_SIZE {}\n#define TABLE_BITS {}\n", group_size,
                       particles_per_box, table_bits) +
           gpu::kernel_file("staging.cl") + gpu::kernel_file("lavamd/exponential.cl") + formulas() +
           gpu::kernel_file("lavamd/boxes.cl");
}

}  // namespace

Outcome run_on_gpu(const Job& job, GpuApi api, int device_index) {
    const std::unique_ptr<gpu::Device> device =
        api == GpuApi::cuda ? gpu::open_cuda_device(device_index) : gpu::open_opencl_device(device_index);
    const std::unique_ptr<gpu::Program> program = device->compile(kernel_source());

    const auto count = static_cast<std::uint32_t>(job.particles.size());
    gpu::DeviceBuffer particles(*device), sources(*device), results(*device);
    particles.assign(job.particles);
    sources.reserve(count * sizeof(Source<double>));
    results.reserve(count * sizeof(Result<double>));
    const gpu::Launch prepare{program->kernel("make_sources"),
                              gpu::groups_for(count, group_size),
                              group_size,
                              {particles.argument(), gpu::bytes_of(count), sources.argument()}};
    const gpu::Launch sum{
        program->kernel("sum_boxes"),
        static_cast<std::size_t>(job.box_count()),
        group_size,
        {particles.argument(), sources.argument(), gpu::bytes_of(job.boxes_per_edge), results.argument()}};

    Outcome outcome{.hardware = device->name()};
    const auto wait = [&] { results.read<double>(1); };
    for (int repeat = 0; repeat < job.repeats; ++repeat) {
        wait();
        const Stopwatch clock;
        device->launch(prepare);
        device->launch(sum);
        wait();
        outcome.seconds.push_back(clock.seconds());
    }
    outcome.results = results.read<Result<double>>(count);
    return outcome;
}

}  // namespace brisk::lavamd
