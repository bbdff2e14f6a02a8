#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "backend/gpu/molecular/commons.h"
#include "trace/traced.h"

namespace brisk::gpu::molecular {

/// One program, with the arguments that all of its kernels take: the common buffers, its own, the layout, the constants
/// of its traced functions, and one number. Its text is put together in the order of the calls.
class Module {
public:
    explicit Module(Commons& commons);

    /// Gives the kernels a pointer `name` to elements of the C type `type`.
    void bind(std::string_view type, std::string_view name, const DeviceBuffer& buffer);
    /// The same, with a new buffer.
    DeviceBuffer& own(std::string_view type, std::string_view name);
    void define(std::string_view name, std::string_view text);
    void define(std::string_view name, std::int64_t value);
    void include(const std::string& file);
    void add_text(std::string_view text) { text_ += text; }

    /// The statements that `body` traces, on `real` numbers or on doubles.
    std::string trace(const std::function<void(Trace&)>& body);
    std::string trace_doubles(const std::function<void(Trace&)>& body);
    /// Adds `void name(CONTEXT, parameters)`.
    void add_function(std::string_view name, std::string_view parameters, std::string_view statements);
    /// Must come before any tracing. The kernels read them as CONSTANT(0) and so on.
    void set_first_constants(std::vector<double> constants) { constants_ = std::move(constants); }

    /// Starts the compiler, which works in the background.
    void compile();

    /// A launch of at least `threads` threads.
    Launch launch(const char* kernel, std::size_t threads, std::size_t group_size, unsigned argument = 0,
                  int branch = 0) const;

private:
    Commons& commons_;
    std::string parameters_, passed_, text_;
    std::vector<const DeviceBuffer*> bound_;
    std::deque<DeviceBuffer> owned_;
    std::vector<double> constants_, numbers_;
    std::vector<std::byte> constant_bytes_;
    ProgramCache::Entry program_;
    mutable std::map<unsigned, unsigned> arguments_;  ///< Launches point at these.
};

/// The members x, y and z of a C struct.
Vec3<Traced> traced_real3(std::string_view name);
/// Three elements of a C array, from `first` on.
Vec3<Traced> traced_triple(std::string_view array, int first = 0);
Traced traced_element(std::string_view array, std::size_t index);

/// Six elements of a C array as a tensor or a triangular matrix.
template <class Six>
Six traced_six(std::string_view array, int first = 0) {
    const auto at = [&](int k) { return traced_element(array, first + k); };
    return {at(0), at(1), at(2), at(3), at(4), at(5)};
}

/// Writes assignments to what the functions above read.
void store(Trace& trace, const Traced& target, const Traced& value);
void store(Trace& trace, const Vec3<Traced>& target, const Vec3<Traced>& value);
template <class Six>
requires requires(Six six) { six.yz; }
void store(Trace& trace, const Six& target, const Six& value) {
    for (const auto member : {&Six::xx, &Six::yy, &Six::zz, &Six::xy, &Six::xz, &Six::yz}) {
        store(trace, target.*member, value.*member);
    }
}

/// The statements as one branch of a switch.
std::string switch_case(std::size_t value, std::string_view statements);
std::string switch_on(std::string_view variable, std::string_view cases);

}  // namespace brisk::gpu::molecular
