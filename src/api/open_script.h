#pragma once

#include "brisk/common.h"
#include "frontend/lammps/job_parts.h"
#include "frontend/lammps/script/console.h"

namespace brisk::api {

/// A LAMMPS script to which a program adds lines as it goes.
class OpenScript {
public:
    /// `flags` are those of lmp.
    OpenScript(const std::vector<std::string>& flags, const Options& options);

    const lammps::ScriptOptions& options() const { return options_; }
    lammps::Job& job() { return parts_.job; }

    /// Messages call the text `name`. After a failure the script can go on.
    void execute(const std::string& name, std::string_view text) { execute(LineReader::of_text(name, text)); }
    void execute(LineReader lines);

private:
    lammps::ScriptOptions options_;
    lammps::Console console_;
    lammps::JobParts parts_;
};

}  // namespace brisk::api
