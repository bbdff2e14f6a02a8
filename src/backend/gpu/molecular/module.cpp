#include "backend/gpu/molecular/module.h"

#include <fmt/core.h>

#include "backend/gpu/kernel_files.h"

namespace brisk::gpu::molecular {
namespace {

/// Room for constants among a kernel's arguments, where they cost no load.
constexpr std::size_t constant_count = 64;

}  // namespace

Module::Module(Commons& commons) : commons_(commons) {
#define BRISK_BIND_BUFFER(type, name) bind(#type, #name, commons.name);
    BRISK_COMMON_BUFFERS(BRISK_BIND_BUFFER)
#undef BRISK_BIND_BUFFER
    define("DOUBLE_PRECISION", commons.precision == Precision::full);
    define("TILTED", commons.is_tilted);
    define("FOLDED", commons.folding.is_active());
    define("EXACT_LISTS", commons.has_exact_lists);
    define("IMAGE_BITS_X", commons.image_bits.x);
    define("IMAGE_BITS_Y", commons.image_bits.y);
    define("IMAGE_BITS_Z", commons.image_bits.z);
    define("constant_count", constant_count);
    include("molecular/layout.h");
    include("numbers.cl");
    add_text(commons.summation);
    include("molecular/common.cl");
}

void Module::bind(std::string_view type, std::string_view name, const DeviceBuffer& buffer) {
    // Compilers may carry what a restricted pointer holds across a barrier, and so miss other threads' writes.
    parameters_ += fmt::format("GLOBAL {}* {} {}, ", type, type.starts_with("const") ? "RESTRICT" : "", name);
    passed_ += fmt::format("{}, ", name);
    bound_.push_back(&buffer);
}

DeviceBuffer& Module::own(std::string_view type, std::string_view name) {
    DeviceBuffer& buffer = owned_.emplace_back(commons_.device);
    bind(type, name, buffer);
    return buffer;
}

void Module::define(std::string_view name, std::string_view text) {
    text_ += fmt::format("#define {} {}\n", name, text);
}

void Module::define(std::string_view name, std::int64_t value) { define(name, std::to_string(value)); }

void Module::include(const std::string& file) { text_ += kernel_file(file); }

std::string Module::trace(const std::function<void(Trace&)>& body) {
    Trace trace(commons_.precision == Precision::mixed ? "float" : "double", "CONSTANT", constants_);
    body(trace);
    return trace.statements();
}

std::string Module::trace_doubles(const std::function<void(Trace&)>& body) {
    Trace trace("double", "NUMBER", numbers_);
    body(trace);
    return trace.statements();
}

void Module::add_function(std::string_view name, std::string_view parameters, std::string_view statements) {
    text_ += fmt::format("FUNCTION void {}(CONTEXT, {}) {{\n{}}}\n", name, parameters, statements);
}

void Module::compile() {
    if (constants_.size() > constant_count) {
        own("const real", "all_constants").assign(as_reals(constants_, commons_.precision));
    } else {
        own("const real", "all_constants");
    }
    own("const double", "numbers").assign(numbers_);
    constants_.resize(constant_count);
    constant_bytes_ = as_reals(constants_, commons_.precision);
    program_ = commons_.programs.request(
        fmt::format("#define CONTEXT {}const struct Layout layout, const Constants constants, const uint argument\n"
                    "#define PASS {}layout, constants, argument\n{}",
                    parameters_, passed_, text_));
}

Launch Module::launch(const char* kernel, std::size_t threads, std::size_t group_size, unsigned argument,
                      int branch) const {
    Launch launch{program_.get()->kernel(kernel), groups_for(threads, group_size), group_size, {}, branch};
    launch.arguments.reserve(bound_.size() + 3);
    for (const DeviceBuffer* buffer : bound_) {
        launch.arguments.push_back(buffer->argument());
    }
    const unsigned& kept = arguments_.try_emplace(argument, argument).first->second;
    launch.arguments.insert(launch.arguments.end(), {bytes_of(commons_.layout), constant_bytes_, bytes_of(kept)});
    return launch;
}

Vec3<Traced> traced_real3(std::string_view name) {
    const auto member = [&](char axis) { return Traced::input(fmt::format("{}.{}", name, axis)); };
    return {member('x'), member('y'), member('z')};
}

Vec3<Traced> traced_triple(std::string_view array, int first) {
    return {traced_element(array, first), traced_element(array, first + 1), traced_element(array, first + 2)};
}

Traced traced_element(std::string_view array, std::size_t index) {
    return Traced::input(fmt::format("{}[{}]", array, index));
}

void store(Trace& trace, const Traced& target, const Traced& value) {
    trace.write(fmt::format("{} = {};", target.text(), value.text()));
}

void store(Trace& trace, const Vec3<Traced>& target, const Vec3<Traced>& value) {
    for (int axis = 0; axis < 3; ++axis) {
        store(trace, target[axis], value[axis]);
    }
}

std::string switch_case(std::size_t value, std::string_view statements) {
    return fmt::format("case {}: {{\n{}}} break;\n", value, statements);
}

std::string switch_on(std::string_view variable, std::string_view cases) {
    return fmt::format("switch ({}) {{\n{}default:;\n}}\n", variable, cases);
}

}  // namespace brisk::gpu::molecular
