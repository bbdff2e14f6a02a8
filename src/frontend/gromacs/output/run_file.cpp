#include "frontend/gromacs/output/run_file.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/error.h"
#include "frontend/gromacs/output/backup.h"

namespace brisk::gromacs {
namespace {

const std::string& make_way_for(const Destination& destination) {
    if (std::error_code ignored; !destination.mark && std::filesystem::exists(destination.path, ignored)) {
        const FileLock old(destination.path);
        back_up(destination.path);
    }
    return destination.path;
}

OutputFile::Mode cut_back(const Destination& destination) {
    if (!destination.mark) {
        return OutputFile::Mode::truncate;
    }
    if (std::error_code failure; std::filesystem::is_regular_file(destination.path, failure)) {
        std::filesystem::resize_file(destination.path, destination.mark->size, failure);
        if (failure) {
            throw Error(fmt::format("cannot write \"{}\": {}", destination.path, failure.message()));
        }
    }
    return OutputFile::Mode::append;
}

}  // namespace

RunFile::RunFile(const Destination& destination)
    : path_(make_way_for(destination)), lock_(path_), file_(path_, cut_back(destination)) {}

void RunFile::write(std::string_view bytes) {
    file_.write(bytes);
    file_.flush();
}

FileMark RunFile::mark() {
    file_.sync();
    return FileMark::at_end_of(path_);
}

}  // namespace brisk::gromacs
