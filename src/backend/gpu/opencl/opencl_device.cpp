#include "backend/gpu/opencl/opencl_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <type_traits>

#include "backend/gpu/kernel_files.h"
#include "backend/gpu/opencl/opencl_loader.h"
#include "base/stop_signal.h"

namespace brisk::gpu {
namespace {

const OpenClLoader& cl() {
    static const OpenClLoader loaded;
    return loaded;
}

void check(cl_int result, const char* doing) {
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE) {  // Drivers may allocate on first use.
        throw Error("the OpenCL device is out of memory");
    }
    if (result != CL_SUCCESS) {
        throw Error(fmt::format("OpenCL failed while {}: error {}", doing, result));
    }
}

/// An OpenCL object with the function that releases it.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

template <class Value>
Value query(cl_device_id device, cl_device_info what) {
    Value value{};
    check(cl().GetDeviceInfo(device, what, sizeof value, &value, nullptr), "asking about a device");
    return value;
}

std::string name_of(cl_device_id device) { return query<std::array<char, 1024>>(device, CL_DEVICE_NAME).data(); }

bool is_gpu(cl_device_id device) { return (query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0; }

bool has_extension(cl_device_id device, const std::string& name) {
    const std::string names = query<std::array<char, 1 << 14>>(device, CL_DEVICE_EXTENSIONS).data();
    return (" " + names + " ").find(" " + name + " ") != std::string::npos;
}

/// The kernels are OpenCL C 1.2, but compilers offer the standard subgroups only to 2.0.
std::string compiler_options(cl_device_id device) {
    constexpr cl_device_info nvidia_major_version = 0x4000;
    constexpr cl_device_info nvidia_minor_version = 0x4001;
    const std::string language = query<std::array<char, 1024>>(device, CL_DEVICE_OPENCL_C_VERSION).data();
    const bool takes_subgroups = has_extension(device, "cl_khr_subgroups") && language.starts_with("OpenCL C 2");
    std::string options =
        fmt::format("-cl-std=CL{} -cl-mad-enable -cl-denorms-are-zero -w", takes_subgroups ? "2.0" : "1.2");
    if (has_extension(device, "cl_nv_device_attribute_query")) {
        options += fmt::format(" -DNVIDIA_ARCHITECTURE={}", 10 * query<cl_uint>(device, nvidia_major_version) +
                                                                query<cl_uint>(device, nvidia_minor_version));
    }
    return options;
}

/// Runs one of OpenCL's listing calls. They report an empty list as an error.
template <class Item, class List>
std::vector<Item> list_all(List list) {
    cl_uint count = 0;
    if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<Item> items(count);
    check(list(count, items.data(), nullptr), "listing devices");
    return items;
}

std::vector<cl_device_id> usable_devices() {
    std::vector<cl_device_id> usable;
    for (cl_platform_id platform : list_all<cl_platform_id>(cl().GetPlatformIDs)) {
        const auto list = [&](cl_uint room, cl_device_id* devices, cl_uint* count) {
            return cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
        };
        for (cl_device_id device : list_all<cl_device_id>(list)) {
            if (query<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0) {
                usable.push_back(device);
            }
        }
    }
    if (usable.empty()) {
        throw Error("there is no OpenCL device with double precision");
    }
    std::stable_partition(usable.begin(), usable.end(), is_gpu);
    return usable;
}

class OpenClMemory final : public Memory {
public:
    explicit OpenClMemory(cl_mem buffer) : buffer_(buffer, cl().ReleaseMemObject) {}
    void* handle() const override { return buffer_.get(); }

private:
    Owned<cl_mem> buffer_;
};

class OpenClProgram final : public Program {
public:
    explicit OpenClProgram(Owned<cl_program> program) : program_(std::move(program)) {}

    void* kernel(const std::string& name) override {
        auto found = kernels_.find(name);
        if (found == kernels_.end()) {
            cl_int result = CL_SUCCESS;
            Owned<cl_kernel> created(cl().CreateKernel(program_.get(), name.c_str(), &result), cl().ReleaseKernel);
            check(result, "looking up a kernel");
            found = kernels_.emplace(name, std::move(created)).first;
        }
        return found->second.get();
    }

private:
    Owned<cl_program> program_;
    std::map<std::string, Owned<cl_kernel>> kernels_;
};

/// OpenCL 1.2 has no graphs, so the launches are simply kept.
class LaunchList final : public Recording {
public:
    LaunchList(Device& device, std::span<const Launch> launches)
        : device_(device), launches_(launches.begin(), launches.end()) {
        for (Launch& launch : launches_) {
            for (Argument& argument : launch.arguments) {
                argument = copies_.emplace_back(argument.begin(), argument.end());
            }
        }
    }

    void replay() override {
        for (const Launch& launch : launches_) {
            device_.launch(launch);
        }
    }

private:
    Device& device_;
    std::vector<Launch> launches_;
    std::deque<std::vector<std::byte>> copies_;
};

class OpenClDevice final : public Device {
public:
    explicit OpenClDevice(cl_device_id device) : device_(device), options_(compiler_options(device)) {
        cl_int result = CL_SUCCESS;
        context_.reset(cl().CreateContext(nullptr, 1, &device_, nullptr, nullptr, &result));
        check(result, "opening the device");
        queue_.reset(cl().CreateCommandQueue(context_.get(), device_, 0, &result));
        check(result, "creating a queue");
    }

    std::string name() const override { return "opencl, " + name_of(device_); }

    /// OpenCL does not tell; this is the figure of recent GPUs.
    std::size_t resident_threads() const override {
        return std::size_t{2048} * query<cl_uint>(device_, CL_DEVICE_MAX_COMPUTE_UNITS);
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        cl_int result = CL_SUCCESS;
        cl_mem buffer = cl().CreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &result);
        if (result == CL_INVALID_BUFFER_SIZE) {
            throw Error(fmt::format("this run needs a buffer of {:.2f} GB, which is more than the OpenCL driver allows",
                                    static_cast<double>(bytes) / 1e9));
        }
        if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            return nullptr;
        }
        check(result, "allocating memory");
        return std::make_unique<OpenClMemory>(buffer);
    }

    void upload(Memory& to, std::size_t offset, std::span<const std::byte> from) override {
        check(cl().EnqueueWriteBuffer(queue_.get(), static_cast<cl_mem>(to.handle()), CL_TRUE, offset, from.size(),
                                      from.data(), 0, nullptr, nullptr),
              "uploading");
    }

    void clear(Memory& memory, std::size_t bytes) override {
        const std::byte zero{};
        check(cl().EnqueueFillBuffer(queue_.get(), static_cast<cl_mem>(memory.handle()), &zero, 1, 0, bytes, 0, nullptr,
                                     nullptr),
              "clearing memory");
    }

    void download(const Memory& from, std::size_t offset, std::span<std::byte> to) override {
        check(cl().EnqueueReadBuffer(queue_.get(), static_cast<cl_mem>(from.handle()), CL_TRUE, offset, to.size(),
                                     to.data(), 0, nullptr, nullptr),
              "running kernels");
    }

    /// OpenCL drivers keep their own disk caches.
    std::unique_ptr<Program> compile(const std::string& source) override {
        const std::string whole = kernel_file("prelude_opencl.cl") + kernel_file("lanes_opencl.cl") + source;
        const char* text = whole.c_str();
        cl_int result = CL_SUCCESS;
        Owned<cl_program> program(cl().CreateProgramWithSource(context_.get(), 1, &text, nullptr, &result),
                                  cl().ReleaseProgram);
        check(result, "reading a kernel");
        if (cl().BuildProgram(program.get(), 1, &device_, options_.c_str(), nullptr, nullptr) != CL_SUCCESS) {
            throw Error("an OpenCL kernel did not compile:\n" + build_log(program.get()));
        }
        return std::make_unique<OpenClProgram>(std::move(program));
    }

    void launch(const Launch& launch) override {
        auto* kernel = static_cast<cl_kernel>(launch.kernel);
        cl_uint position = 0;
        for (const Argument& argument : launch.arguments) {
            check(cl().SetKernelArg(kernel, position++, argument.size(), argument.data()), "setting an argument");
        }
        const std::size_t threads = launch.groups * launch.group_size;
        check(cl().EnqueueNDRangeKernel(queue_.get(), kernel, 1, nullptr, &threads, &launch.group_size, 0, nullptr,
                                        nullptr),
              "launching a kernel");
    }

    std::unique_ptr<Recording> record(std::span<const Launch> launches) override {
        return std::make_unique<LaunchList>(*this, launches);
    }

private:
    std::string build_log(cl_program program) const {
        std::size_t size = 0;
        cl().GetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
        std::string log(size, '\0');
        cl().GetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
        return log;
    }

    cl_device_id device_;
    std::string options_;
    Owned<cl_context> context_{nullptr, cl().ReleaseContext};
    Owned<cl_command_queue> queue_{nullptr, cl().ReleaseCommandQueue};
};

}  // namespace

std::vector<DeviceInfo> opencl_devices() {
    const KeptStopSignals kept;  // Drivers that hold LLVM put in its handlers, one of which swallows SIGUSR1.
    std::vector<DeviceInfo> devices;
    for (cl_device_id device : usable_devices()) {
        devices.push_back({name_of(device), is_gpu(device)});
    }
    return devices;
}

std::unique_ptr<Device> open_opencl_device(int index) {
    return std::make_unique<OpenClDevice>(usable_devices().at(index));
}

}  // namespace brisk::gpu
