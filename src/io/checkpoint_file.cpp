// The bytes of a Checkpoint.

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "io/checkpoint.h"
#include "io/output_file.h"

namespace brisk {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are");

constexpr std::string_view checkpoint_magic = "\211BRISK\r\n";
constexpr std::uint64_t checkpoint_version = 1;
constexpr std::size_t word_size = 8;
constexpr std::size_t checkpoint_header_size = 3 * word_size;

enum SectionType : std::uint64_t { integer_section = 1, real_section = 2, text_section = 3 };

using Sections = std::map<std::string, Checkpoint::Section, std::less<>>;

/// Hands the bytes of a file, but for its checksum, to `Sink`.
template <class Sink>
class SectionEncoder {
public:
    explicit SectionEncoder(const Sink& sink) : sink_(sink) {}

    void put_file(const Sections& sections, std::uint64_t file_size) const {
        sink_(checkpoint_magic);
        put(checkpoint_version);
        put(file_size);
        for (const auto& [name, section] : sections) {
            put(name);
            std::visit([this](const auto& values) { this->put(values); }, section);
        }
    }

private:
    void put(std::uint64_t word) const { sink_({reinterpret_cast<const char*>(&word), word_size}); }

    void put(const std::string& text) const {
        put(text.size());
        sink_(text);
    }

    void put(const Checkpoint::Texts& texts) const {
        put(text_section);
        put(texts.size());
        for (const std::string& text : texts) {
            put(text);
        }
    }

    template <class Number>
    void put(const std::vector<Number>& numbers) const {
        put(std::is_integral_v<Number> ? integer_section : real_section);
        put(numbers.size());
        sink_({reinterpret_cast<const char*>(numbers.data()), word_size * numbers.size()});
    }

    const Sink& sink_;
};

/// No count is believed before it is known to fit the bytes that are left.
class SectionDecoder {
public:
    explicit SectionDecoder(std::string_view bytes) : rest_(bytes) {}

    bool done() const { return rest_.empty(); }

    std::uint64_t word() {
        std::uint64_t value = 0;
        std::memcpy(&value, take(word_size).data(), word_size);
        return value;
    }

    std::string text() { return std::string(take(word())); }

    Checkpoint::Section section() {
        const std::uint64_t type = word(), count = word();
        require(type >= integer_section && type <= text_section && count <= rest_.size() / word_size);
        if (type == text_section) {
            Checkpoint::Texts texts(count);
            for (std::string& each : texts) {
                each = text();
            }
            return texts;
        }
        return type == integer_section ? numbers<std::int64_t>(count) : numbers<double>(count);
    }

private:
    static void require(bool holds) {
        if (!holds) {
            throw Error("the file is damaged: a section does not fit");
        }
    }

    std::string_view take(std::uint64_t size) {
        require(size <= rest_.size());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    template <class Number>
    Checkpoint::Section numbers(std::size_t count) {
        std::vector<Number> values(count);
        take(word_size * count).copy(reinterpret_cast<char*>(values.data()), word_size * count);
        return values;
    }

    std::string_view rest_;
};

void refuse_foreign_checkpoint(std::string_view start, const std::string& path) {
    if (start.starts_with("LammpS RestartT")) {
        throw Error(
            fmt::format("LAMMPS wrote this restart file, and Brisk reads only its own; convert it with "
                        "\"lmp -restart2data {0} {0}.data\", and use read_data",
                        path));
    }
    if (start.starts_with(std::string_view("\x00\x02\x9f\x29", 4))) {
        throw Error(
            fmt::format("GROMACS wrote this checkpoint, and Brisk reads only its own; convert it with "
                        "\"gmx trjconv -f {0} -o state.trr\" and give text inputs \"-t state.trr\", or make a run "
                        "input with \"gmx grompp -t {0}\"",
                        path));
    }
}

/// All of a file, once its header is found to be right.
std::string checkpoint_bytes(const std::string& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    std::ifstream file;
    if (!failure) {
        file.open(path, std::ios::binary);
    }
    if (!file.is_open()) {
        throw Error(fmt::format("cannot read it: {}", failure ? failure.message() : std::strerror(errno)));
    }
    std::string bytes(checkpoint_header_size, '\0');
    file.read(bytes.data(), std::ssize(bytes));
    refuse_foreign_checkpoint(bytes, path);
    if (!bytes.starts_with(checkpoint_magic) || size < checkpoint_header_size + word_size) {
        throw Error("this is not a checkpoint or restart file of Brisk, or it is damaged");
    }
    SectionDecoder header(std::string_view(bytes).substr(word_size));
    if (const std::uint64_t stated = header.word(); stated == 0 || stated > checkpoint_version) {
        throw Error(fmt::format("the file has version {}, so it is damaged or needs a later release of Brisk", stated));
    }
    if (const std::uint64_t stated = header.word(); stated != size) {
        throw Error(fmt::format("the file is cut short or damaged: it has {} bytes, and should have {}", size, stated));
    }
    bytes.resize(size);
    if (!file.read(&bytes[checkpoint_header_size], std::ssize(bytes) - std::ptrdiff_t{checkpoint_header_size})) {
        throw Error("cannot read all of it");
    }
    return bytes;
}

Sections decode_sections(std::string_view bytes) {
    const std::string_view summed = bytes.substr(0, bytes.size() - word_size);
    if (XXH3_64bits(summed.data(), summed.size()) != SectionDecoder(bytes.substr(summed.size())).word()) {
        throw Error("the file is damaged: its checksum is wrong");
    }
    Sections sections;
    for (SectionDecoder decoder(summed.substr(checkpoint_header_size)); !decoder.done();) {
        const std::string name = decoder.text();
        sections[name] = decoder.section();
    }
    return sections;
}

/// A second name leaves `path` in place. Some file systems have no such names.
void keep_as(const std::string& path, const std::string& previous) {
    namespace fs = std::filesystem;
    std::error_code failure;
    if (!fs::is_regular_file(path, failure)) {
        return;
    }
    fs::remove(previous, failure);
    fs::create_hard_link(fs::canonical(path), previous, failure);
    if (failure && !fs::copy_file(path, previous, failure)) {
        throw Error(fmt::format("cannot write \"{}\": {}", previous, failure.message()));
    }
}

}  // namespace

Checkpoint Checkpoint::read(const std::string& path, std::string_view kind) {
    Checkpoint checkpoint;
    checkpoint.path_ = path;
    try {
        checkpoint.sections_ = decode_sections(checkpoint_bytes(path));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path, error.what()));
    }
    if (checkpoint.text("kind") != kind) {
        throw Error(
            fmt::format("{}: this file is for brisk {}, not for brisk {}", path, checkpoint.text("kind"), kind));
    }
    return checkpoint;
}

void Checkpoint::write(const std::string& path, const std::string& previous) const {
    std::uint64_t size = word_size;
    const auto measure = [&](std::string_view bytes) { size += bytes.size(); };
    SectionEncoder(measure).put_file(sections_, 0);

    OutputFile file(path, OutputFile::Mode::replace, OutputFile::Compression::never);
    XXH3_state_t sum{};
    XXH3_64bits_reset(&sum);
    const auto append = [&](std::string_view bytes) {
        XXH3_64bits_update(&sum, bytes.data(), bytes.size());
        file.write(bytes);
    };
    SectionEncoder(append).put_file(sections_, size);
    const std::uint64_t checksum = XXH3_64bits_digest(&sum);
    file.write({reinterpret_cast<const char*>(&checksum), word_size});
    file.sync();
    if (!previous.empty()) {
        keep_as(path, previous);
    }
    file.close();
    sync_folder_of(path);
}

}  // namespace brisk
