#include "backend/gpu/cuda/cuda_device.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "backend/gpu/cuda/cuda_compiler.h"
#include "backend/gpu/cuda/cuda_driver.h"

namespace brisk::gpu {
namespace {

const CudaDriver& cuda() {
    static const CudaDriver loaded;
    return loaded;
}

void check(int result, const char* doing) {
    if (result != 0) {
        const char* reason = nullptr;
        cuda().error_string(result, &reason);
        throw Error(fmt::format("CUDA failed while {}: {}", doing, reason != nullptr ? reason : "unknown error"));
    }
}

/// A driver object with the function that releases it.
using Owned = std::unique_ptr<void, int (*)(void*)>;

int device_at(int index) {
    int device = 0;
    check(cuda().init(0), "starting");
    check(cuda().device_at(&device, index), "opening the device");
    return device;
}

std::string name_of(int device) {
    std::array<char, 256> name{};
    check(cuda().device_name(name.data(), name.size(), device), "asking for the device's name");
    return name.data();
}

class CudaMemory final : public Memory {
public:
    explicit CudaMemory(void* address) : address_(address, cuda().free) {}
    void* handle() const override { return address_.get(); }

private:
    Owned address_;
};

class CudaProgram final : public Program {
public:
    explicit CudaProgram(void* module) : module_(module, cuda().unload_module) {}

    void* kernel(const std::string& name) override {
        void* function = nullptr;
        check(cuda().module_function(&function, module_.get(), name.c_str()), "looking up a kernel");
        return function;
    }

private:
    Owned module_;
};

class CudaGraph final : public Recording {
public:
    CudaGraph(void* instance, void* stream) : instance_(instance, cuda().destroy_instance), stream_(stream) {}
    void replay() override { check(cuda().launch_graph(instance_.get(), stream_), "launching a graph"); }

private:
    Owned instance_;
    void* stream_;
};

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int index) : device_(device_at(index)) {
        check(cuda().retain_context(&context_, device_), "opening the device");
        make_current();
        for (int branch = 0; branch < branch_count; ++branch) {
            void* created = nullptr;
            check(cuda().create_stream(&created, CudaDriver::non_blocking_stream,
                                       branch == 1 ? CudaDriver::high_priority : 0),
                  "creating a stream");
            streams_.emplace_back(created, cuda().destroy_stream);
            check(cuda().create_event(&created, CudaDriver::untimed_event), "creating an event");
            events_.emplace_back(created, cuda().destroy_event);
        }
    }

    std::string name() const override { return "cuda, " + name_of(device_); }

    std::size_t resident_threads() const override {
        return static_cast<std::size_t>(attribute(CudaDriver::multiprocessors)) *
               attribute(CudaDriver::threads_per_multiprocessor);
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        make_current();
        void* address = nullptr;
        const int result = cuda().allocate(&address, bytes);
        if (result == CudaDriver::out_of_memory) {
            return nullptr;
        }
        check(result, "allocating memory");
        return std::make_unique<CudaMemory>(address);
    }

    void upload(Memory& to, std::size_t offset, std::span<const std::byte> from) override {
        make_current();
        check(cuda().copy_to_device(address_in(to, offset), from.data(), from.size(), stream()), "uploading");
    }

    void clear(Memory& memory, std::size_t bytes) override {
        make_current();
        check(cuda().fill_bytes(memory.handle(), 0, bytes, stream()), "clearing memory");
    }

    void download(const Memory& from, std::size_t offset, std::span<std::byte> to) override {
        make_current();
        check(cuda().copy_to_host(to.data(), address_in(from, offset), to.size(), stream()), "downloading");
        check(cuda().synchronize(stream()), "running kernels");
    }

    std::unique_ptr<Program> compile(const std::string& source) override {
        const int architecture = 10 * attribute(CudaDriver::major_version) + attribute(CudaDriver::minor_version);
        const std::string binary = compile_for_cuda(source, architecture);
        make_current();
        void* module = nullptr;
        check(cuda().load_module(&module, binary.data()), "loading kernels");
        return std::make_unique<CudaProgram>(module);
    }

    void launch(const Launch& launch) override { launch_on(stream(), launch); }

    std::unique_ptr<Recording> record(std::span<const Launch> launches) override {
        check(cuda().begin_capture(stream(), CudaDriver::capture_this_thread), "recording a graph");
        std::array<bool, branch_count> is_open{};
        const auto join = [&] {
            for (int branch = 1; branch < branch_count; ++branch) {
                if (std::exchange(is_open[branch], false)) {
                    order(branch, 0);
                }
            }
        };
        for (const Launch& each : launches) {
            if (each.branch == 0 || each.joins) {
                join();
            }
            if (each.branch != 0 && !std::exchange(is_open[each.branch], true)) {
                order(0, each.branch);
            }
            launch_on(stream(each.branch), each);
        }
        join();
        void* graph = nullptr;
        check(cuda().end_capture(stream(), &graph), "recording a graph");
        const Owned owner(graph, cuda().destroy_graph);
        void* instance = nullptr;
        check(cuda().instantiate_graph(&instance, graph, CudaDriver::keep_priorities), "preparing a graph");
        return std::make_unique<CudaGraph>(instance, stream());
    }

private:
    void* stream(int branch = 0) const { return streams_[branch].get(); }

    /// Makes what `later` gets from now on wait for what `earlier` has got.
    void order(int earlier, int later) const {
        check(cuda().record_event(events_[earlier].get(), stream(earlier)), "recording a graph");
        check(cuda().wait_for_event(stream(later), events_[earlier].get(), 0), "recording a graph");
    }

    static void launch_on(void* queue, const Launch& launch) {
        std::vector<const void*> arguments;
        arguments.reserve(launch.arguments.size());
        for (const Argument& argument : launch.arguments) {
            arguments.push_back(argument.data());
        }
        check(cuda().launch(launch.kernel, launch.groups, 1, 1, launch.group_size, 1, 1, 0, queue, arguments.data(),
                            nullptr),
              "launching a kernel");
    }

    static void* address_in(const Memory& memory, std::size_t offset) {
        return static_cast<std::byte*>(memory.handle()) + offset;
    }

    void make_current() const { check(cuda().set_context(context_), "selecting the device"); }

    int attribute(CudaDriver::Attribute which) const {
        int value = 0;
        check(cuda().device_attribute(&value, which, device_), "asking about the device");
        return value;
    }

    int device_;
    void* context_ = nullptr;     ///< Kept until the process ends: releasing and retaining it again is slow.
    std::vector<Owned> streams_;  ///< One for each branch.
    std::vector<Owned> events_;
};

}  // namespace

std::vector<DeviceInfo> cuda_devices() {
    check(cuda().init(0), "starting");
    cuda_compiler_version();  // A device is of no use without the compiler.
    int count = 0;
    check(cuda().device_count(&count), "counting devices");
    if (count == 0) {
        throw Error("there is no CUDA device");
    }
    std::vector<DeviceInfo> devices;
    devices.reserve(count);
    for (int index = 0; index < count; ++index) {
        devices.push_back({name_of(device_at(index))});
    }
    return devices;
}

std::unique_ptr<Device> open_cuda_device(int index) { return std::make_unique<CudaDevice>(index); }

}  // namespace brisk::gpu
