#include "frontend/lammps/output/dump_binary.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "frontend/lammps/formula/snapshot.h"
#include "io/dcd.h"
#include "io/xtc.h"

namespace brisk::lammps {
namespace {

std::vector<Vec3d> positions_in(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    if (!frame.is_first && frame.rows.size() != dump.last_row_count) {
        throw Error(fmt::format("all frames of \"{}\" must have {} atoms, but step {} has {}", dump.path,
                                dump.last_row_count, frame.now.step, frame.rows.size()));
    }
    std::vector<Vec3d> positions;
    positions.reserve(frame.rows.size());
    for (const std::uint32_t atom : frame.rows) {
        positions.push_back(dump.length_factor *
                            Vec3d{frame.columns[0][atom], frame.columns[1][atom], frame.columns[2][atom]});
    }
    return positions;
}

}  // namespace

void take_binary_dump(Job& job, Words& words, Dump& dump) {
    if (dump.path.find('*') != std::string::npos || dump.path.ends_with(".gz")) {
        words.fail("this style writes all frames into one file, without gzip");
    }
    dump.columns = {"x", "y", "z"};
    dump.sorts_by_id = true;
    const Units& units = job.world.units;
    if (dump.style->name == "xtc" && !units.is_reduced()) {
        const std::map<std::string_view, double> nanometres{
            {"real", 0.1},  {"metal", 0.1}, {"si", 1e9}, {"cgs", 1e7}, {"electron", 0.1 / 1.88972612},
            {"micro", 1e3}, {"nano", 1}};
        dump.length_factor = nanometres.at(units.name);
        dump.time_factor = 1e-3 / units.femtosecond;
    }
}

std::string dcd_heading(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    if (!frame.is_first) {
        return {};
    }
    if (dump.appends && std::filesystem::is_regular_file(dump.path) && !std::filesystem::is_empty(dump.path)) {
        require_dcd_of(dump.path, frame.rows.size());
        return {};
    }
    return dcd_header(frame.now.step, dump.interval.steps, frame.now.world.clock.time_step, frame.rows.size());
}

void write_dcd_rows(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    dump.file->write(dcd_frame(frame.now.domain.box(), positions_in(frame)));
    dump.file->flush();
    if ((dump.appends || !frame.is_first) && std::filesystem::is_regular_file(dump.path)) {
        count_dcd_frames(dump.path, frame.rows.size(), frame.now.step);
    }
}

void write_xtc_rows(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    Box box = frame.now.domain.box();
    box.lengths = dump.length_factor * box.lengths;
    for (double* tilt : {&box.xy, &box.xz, &box.yz}) {
        *tilt *= dump.length_factor;
    }
    const double time = dump.time_factor * static_cast<double>(frame.now.step) * frame.now.world.clock.time_step;
    XdrWriter out;
    append_xtc_frame(out, {frame.now.step, time, box}, positions_in(frame), dump.precision);
    dump.file->write(out.bytes());
}

}  // namespace brisk::lammps
