#include <fmt/core.h>
#include <sched.h>

#include <cstdlib>
#include <filesystem>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

namespace fs = std::filesystem;

void remove_files(Words& words, std::error_code& failure) {
    const bool may_be_missing = words.accept("-f");
    do {
        if (const fs::path path = words.word("a file");
            !fs::is_directory(path) && !fs::remove(path, failure) && !failure && !may_be_missing) {
            failure = std::make_error_code(std::errc::no_such_file_or_directory);
        }
    } while (!words.done() && !failure);
}

void put_variable(std::string_view definition) {
    const std::size_t equals = std::min(definition.find('='), definition.size());
    setenv(std::string(definition.substr(0, equals)).c_str(),
           std::string(definition.substr(std::min(equals + 1, definition.size()))).c_str(), 1);
}

/// As in LAMMPS, a failure is only a warning, since scripts make folders that may exist and remove files that may not.
void shell(Job& job, Words& words) {
    const std::string line = words.rest();
    words.seek(1);
    const std::string_view name = words.word("the command");
    std::error_code failure;
    if (name == "cd") {
        // Partitions are threads, which share one working folder until they leave it.
        if (job.partition.count > 1 && unshare(CLONE_FS) != 0) {
            words.fail("this system does not let a partition have a folder of its own",
                       "put the folder into the names of files");
        }
        fs::current_path(words.word("the folder"), failure);
    } else if (name == "mv") {
        const fs::path from = words.word("the file");
        const fs::path to = words.word("its new name");
        fs::rename(from, fs::is_directory(to) ? to / from.filename() : to, failure);
    } else if (name == "rm") {
        remove_files(words, failure);
    } else if (name == "mkdir" || name == "rmdir" || name == "putenv") {
        do {
            const std::string_view word = words.word("a name");
            if (name == "mkdir") {
                fs::create_directories(word, failure);
            } else if (name == "putenv") {
                put_variable(word);
            } else if (fs::is_directory(word)) {
                fs::remove(word, failure);
            }
        } while (!words.done() && !failure);
    } else {
        job.console.flush();
        if (std::system(line.c_str()) != 0) {  // NOLINT(cert-env33-c): running it is the command's purpose
            job.console.warn(fmt::format("{}: the shell command failed", words.location()));
        }
        words.seek(words.size());
    }
    if (failure && name == "cd") {  // Going on would write this folder's files over another's.
        words.fail(failure.message());
    }
    if (failure) {
        job.console.warn(fmt::format("{}: shell {}: {}", words.location(), name, failure.message()));
        words.seek(words.size());
    }
}

}  // namespace

CommandTable shell_commands() { return {{"shell", shell}}; }

}  // namespace brisk::lammps
