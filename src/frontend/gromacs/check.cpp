#include "frontend/gromacs/check.h"

#include <filesystem>
#include <map>

#include "frontend/gromacs/input/coordinates.h"
#include "frontend/gromacs/input/index_groups.h"
#include "frontend/gromacs/input/top_file.h"
#include "frontend/gromacs/load_input.h"
#include "frontend/gromacs/translate/model.h"

namespace brisk::gromacs {
namespace {

namespace fs = std::filesystem;

enum class Kind { run_input, parameters, topology, included, coordinates, index, trajectory, folder, other };

Kind kind_of(const fs::path& path) {
    static const std::map<fs::path, Kind> kinds{
        {".tpr", Kind::run_input},   {".mdp", Kind::parameters},  {".top", Kind::topology},
        {".itp", Kind::included},    {".gro", Kind::coordinates}, {".pdb", Kind::coordinates},
        {".g96", Kind::coordinates}, {".brk", Kind::coordinates}, {".ent", Kind::coordinates},
        {".ndx", Kind::index},       {".trr", Kind::trajectory},  {".xtc", Kind::trajectory},
        {".cpt", Kind::trajectory}};
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        return Kind::folder;
    }
    const auto found = kinds.find(path.extension() == ".gz" ? path.stem().extension() : path.extension());
    return found == kinds.end() ? Kind::other : found->second;
}

using FilesByKind = std::map<Kind, std::vector<std::string>>;

FilesByKind sorted_files(std::span<const std::string> paths) {
    FilesByKind files;
    for (const fs::path path : paths) {
        if (kind_of(path) != Kind::folder) {
            files[kind_of(path)].push_back(path);
            continue;
        }
        for (const fs::path name : {"grompp.mdp", "topol.top", "conf.gro", "index.ndx"}) {
            if (kind_of(name) != Kind::index || fs::exists(path / name)) {
                files[kind_of(name)].push_back(path / name);
            }
        }
    }
    return files;
}

void check_topology(const std::string& path, const Preparation& preparation, Problems& problems) {
    if (const std::optional<Topology> topology = read_topology(path, preparation, problems)) {
        check_support(*topology, problems);
    }
}

void check_separately(FilesByKind& files, Problems& problems) {
    for (const std::string& path : files[Kind::parameters]) {
        Mdp mdp;
        problems.attempt([&] { mdp = read_mdp(path, problems); });
        check_support(mdp.parameters, mdp.places, problems);
        for (const std::string& topology : files[Kind::topology]) {
            check_topology(topology, mdp.preparation, problems);
        }
    }
    for (std::size_t index = 0; files[Kind::parameters].empty() && index < files[Kind::topology].size(); ++index) {
        check_topology(files[Kind::topology][index], {}, problems);
    }
    for (const std::string& path : files[Kind::coordinates]) {
        problems.attempt([&] {
            if (!CoordinateReader(path).next()) {
                problems.add(Severity::error, path, "the file has no atoms");
            }
        });
    }
    for (const std::string& path : files[Kind::index]) {
        problems.attempt([&] { read_index(path); });
    }
}

void check_set(FilesByKind files, Problems& problems) {
    for (const std::string& path : files[Kind::run_input]) {
        load_input({.run_input = path}, problems);
    }
    for (const std::string& path : files[Kind::included]) {
        problems.add(Severity::error, path, "an .itp file is checked through the .top file that includes it");
    }
    for (const std::string& path : files[Kind::trajectory]) {
        problems.attempt([&] { starting_frame(path, std::nullopt); });
    }
    const std::vector<std::string>& coordinates = files[Kind::coordinates];
    const std::vector<std::string>& indices = files[Kind::index];
    if (files[Kind::parameters].empty() || files[Kind::topology].size() != 1 || coordinates.empty() ||
        coordinates.size() > 2 || indices.size() > 1) {
        check_separately(files, problems);
        return;
    }
    for (const std::string& path : files[Kind::parameters]) {
        load_input({.parameters = path,
                    .coordinates = coordinates.front(),
                    .topology = files[Kind::topology].front(),
                    .index = indices.empty() ? "" : indices.front(),
                    .restraints = coordinates.back()},
                   problems);
    }
}

}  // namespace

bool is_gromacs_input(const std::string& path) { return kind_of(path) != Kind::other; }

void check_files(std::span<const std::string> paths, Problems& problems) {
    std::vector<std::string> loose;
    for (const std::string& path : paths) {
        if (kind_of(path) == Kind::folder) {
            check_set(sorted_files({&path, 1}), problems);
        } else {
            loose.push_back(path);
        }
    }
    check_set(sorted_files(loose), problems);
}

}  // namespace brisk::gromacs
