#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "frontend/gromacs/input/anchors.h"
#include "frontend/gromacs/input/parameter_rules.h"
#include "frontend/gromacs/input/topology_rules.h"
#include "frontend/gromacs/input/tpr_parts.h"

namespace brisk::gromacs {
namespace {

struct Header {
    TprVersion version = TprVersion::newest;
    std::size_t real_size = 4;
    std::int32_t atom_count = 0, temperature_groups = 0;
    bool has_velocities = false, has_forces = false;
    std::string_view body;
};

std::string read_bytes(const std::string& path) {
    std::error_code failure;
    std::string bytes;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure) {
        throw Error(fmt::format("cannot open it: {}", failure.message()));
    }
    bytes.resize(size);
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw Error(fmt::format("cannot read it: {}", std::strerror(errno)));
    }
    return bytes;
}

/// The header's strings state their length twice.
std::string_view header_string(XdrReader& in) {
    in.int32();
    return in.string();
}

Header read_header(std::string_view bytes) {
    constexpr std::string_view mark = "VERSION";
    constexpr int first_packed_generation = 27;
    if (bytes.size() < 8 || !bytes.substr(8).starts_with(mark)) {
        throw Error("this is not a .tpr file; gmx grompp makes one");
    }
    XdrReader in(bytes);
    std::string_view program = header_string(in);
    program.remove_prefix(std::min(program.size(), mark.size()));
    Header header;
    header.real_size = in.int32();
    header.version = static_cast<TprVersion>(in.int32());
    if (header.version < TprVersion::oldest || header.version > TprVersion::newest ||
        in.int32() < first_packed_generation || program.starts_with(" 2020-beta")) {
        throw Error(
            fmt::format("this is a run input of version {}, from GROMACS{:.40}; Brisk reads versions {} to {}, from "
                        "GROMACS 2020 to 2026. Give it the text files instead, with -f, -c and -p",
                        static_cast<int>(header.version), program, static_cast<int>(TprVersion::oldest),
                        static_cast<int>(TprVersion::newest)));
    }
    if (const std::string_view tag = header_string(in); tag != "release") {
        throw Error(fmt::format("it was written by a modified GROMACS, whose format is tagged \"{:.40}\"", tag));
    }
    if (header.real_size != sizeof(float) && header.real_size != sizeof(double)) {
        TprStream::fail_damaged("its precision is neither single nor double");
    }
    header.atom_count = in.int32();
    header.temperature_groups = in.int32();
    in.bytes(4 + header.real_size);  // The free-energy state.
    const auto flag = [&] { return in.int32() != 0; };
    const bool has_settings = flag(), has_topology = flag(), has_positions = flag();
    header.has_velocities = flag();
    header.has_forces = flag();
    if (!flag() || !has_settings || !has_topology || !has_positions) {
        throw Error("it lacks the settings, the topology, the positions or the box, so it cannot be run");
    }
    const std::int64_t size = in.int64();
    if (size < 0 || static_cast<std::size_t>(size) > in.remaining()) {
        throw Error(fmt::format("the file is cut short: {} bytes of {} are there", in.remaining(), size));
    }
    header.body = in.bytes(size);
    return header;
}

Box read_box(TprStream& stream) {
    const Vec3d a = stream.vector(), b = stream.vector(), c = stream.vector();
    if (a.y != 0 || a.z != 0 || b.z != 0) {
        throw Error("the first box vector must lie along x, and the second in the xy plane");
    }
    stream.skip("rrr", 6);  // The shape and the velocity of the box, as they are at the start of any run.
    return {.lengths = {a.x, b.y, c.z}, .xy = b.x, .xz = c.x, .yz = c.y};
}

void scale_anchors(RunInput& input, const TprSettings& settings) {
    const std::vector<Vec3d>& centres = settings.restraint_centres;
    std::size_t first = 0;
    for (MoleculeBlock& block : input.topology.blocks) {
        for (std::size_t index = 0; index < block.anchors.size(); ++index) {
            Anchor& anchor = block.anchors[index];
            const Vec3d stored = anchor.offset;
            if (settings.refcoord_scaling == ReferenceScaling::all) {
                anchor = scaled_anchor(stored, input.parameters.pbc);
            } else if (settings.refcoord_scaling == ReferenceScaling::com) {
                const std::size_t group = centres.size() == 1 ? 0 : input.groups.centre_of_mass[first + index];
                anchor.fraction =
                    scaled_anchor(group < centres.size() ? centres[group] : Vec3d{}, input.parameters.pbc).fraction;
            }
        }
        first += block.count * input.topology.molecule_types[block.type].atoms.size();
    }
}

std::optional<RunInput> read_run_input(const std::string& path, Problems& problems) {
    const std::string bytes = read_bytes(path);
    const Header header = read_header(bytes);
    TprStream stream(header.body, header.version, header.real_size, path, problems);
    RunInput input{.places = {.file = path}};
    input.start.box = read_box(stream);
    stream.skip("r", stream.fitting(header.temperature_groups, header.real_size));
    read_tpr_topology(stream, input.topology, input.groups);
    if (static_cast<std::int64_t>(input.topology.atom_count()) != header.atom_count) {
        TprStream::fail_damaged("its header and its topology differ on the number of atoms");
    }
    input.start.positions = stream.vectors(header.atom_count);
    input.start.velocities = stream.vectors(header.has_velocities ? header.atom_count : 0);
    stream.skip("rrr", header.has_forces ? header.atom_count : 0);

    const std::optional<TprSettings> settings = read_tpr_settings(stream);
    if (!settings) {
        return std::nullopt;
    }
    input.parameters = settings->parameters;
    if (input.parameters.temperature_groups.size() != input.groups.temperature.names.size() ||
        input.parameters.freezedim.size() != input.groups.freeze.names.size()) {
        TprStream::fail_damaged("its settings do not fit its groups");
    }
    scale_anchors(input, *settings);
    exclude_coincident_sites(input.topology);
    return input;
}

}  // namespace

std::optional<RunInput> read_tpr(const std::string& path, Problems& problems) {
    const std::size_t earlier_errors = problems.count(Severity::error);
    std::optional<RunInput> input;
    try {
        input = read_run_input(path, problems);
    } catch (const Error& error) {
        problems.add(Severity::error, path, error.what());
    }
    if (!input) {
        return std::nullopt;
    }
    // The warnings have been shown by grompp, and accepted by whoever ran it.
    Problems found;
    found.attempt([&] { apply_boundaries(input->start.box, input->parameters.pbc, path); });
    derive_intervals(input->parameters, input->places, found);
    derive_fourier_grid(input->parameters, input->start.box, input->places, found);
    check_parameters(input->parameters, input->places, found);
    for (const Problem& problem : found.list()) {
        problems.add(problem.severity == Severity::warning ? Severity::note : problem.severity, problem.message);
    }
    check_topology(input->topology, path, problems);
    return problems.count(Severity::error) == earlier_errors ? std::move(input) : std::nullopt;
}

}  // namespace brisk::gromacs
