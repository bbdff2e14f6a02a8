#include "frontend/lammps/data/dump_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"

namespace brisk::lammps {
namespace {

constexpr std::array<std::string_view, 13> field_names{"x",  "y",  "z",  "vx", "vy", "vz", "ix",
                                                       "iy", "iz", "fx", "fy", "fz", "q"};

bool is_position(std::string_view field) { return field.size() == 1 && field != "q"; }

}  // namespace

DumpRequest DumpRequest::take(const World& world, Words& words) {
    DumpRequest request;
    while (std::ranges::count(field_names, words.peek()) > 0) {
        request.fields.emplace_back(words.word("a field"));
        world.atoms.require(request.fields.back());
    }
    const std::map<std::string_view, bool*> switches{{"box", &request.sets_box},      {"timestep", &request.sets_step},
                                                     {"replace", &request.replaces},  {"purge", &request.purges},
                                                     {"trim", &request.trims},        {"scaled", &request.is_scaled},
                                                     {"wrapped", &request.is_wrapped}};
    while (!words.done()) {
        const std::string_view keyword = words.choice(
            "field or keyword",
            {"box", "timestep", "replace", "purge", "trim", "scaled", "wrapped", "add", "label", "format"});
        if (keyword == "add") {
            request.adding = words.accept("keep")    ? Adding::keeping_ids
                             : words.yes_no(keyword) ? Adding::with_new_ids
                                                     : Adding::no;
        } else if (keyword == "label") {
            const std::string field(words.word("the field"));
            request.labels[field] = words.word("the column's name");
        } else if (keyword == "format") {
            request.is_xyz = words.choice("format", {"native", "xyz"}) == "xyz";
        } else {
            *switches.at(keyword) = words.yes_no(keyword);
        }
    }
    if (request.purges && (request.replaces || request.trims)) {
        throw Error("\"purge yes\" needs \"replace no\", and cannot go with \"trim yes\"");
    }
    if (request.is_xyz && request.sets_box) {
        throw Error("an xyz file has no box; write \"box no\"");
    }
    return request;
}

DumpReader::DumpReader(const std::string& path, const DumpRequest& request)
    : request_(request), reader_(path), words_(reader_.words()) {}

void DumpReader::next_line(std::string_view what) {
    if (!reader_.next_words()) {
        throw InputError(
            fmt::format("{}:{}: the file ends where {} should be", reader_.name(), reader_.line_number(), what));
    }
}

std::optional<std::int64_t> DumpReader::next_frame() {
    for (; lines_left_ > 0; --lines_left_) {
        next_line("an atom");
    }
    if (!reader_.next_words()) {
        return std::nullopt;
    }
    if (request_.is_xyz) {
        lines_left_ = words_.integer("the number of atoms", 0, Atoms::most);
        reader_.next_line();
        names_ = {"type", "x", "y", "z"};
        return ++step_;
    }
    for (;; next_line("ITEM: ATOMS")) {
        words_.choice("start of a heading", {"ITEM:"});
        const std::string_view item = words_.choice("item", {"TIMESTEP", "TIME", "UNITS", "NUMBER", "BOX", "ATOMS"});
        if (item == "ATOMS") {
            break;
        }
        if (item == "BOX") {
            read_box();
            continue;
        }
        const bool is_step = item == "TIMESTEP";
        const bool is_count = item == "NUMBER";
        next_line("the item's value");
        if (is_step || is_count) {
            (is_step ? step_ : lines_left_) =
                words_.integer("the value", 0, is_step ? Clock::last_step : std::int64_t{Atoms::most});
        }
    }
    for (names_.clear(); !words_.done();) {
        names_.emplace_back(words_.word("a column"));
    }
    return step_;
}

void DumpReader::read_box() {
    if (words_.size() > 3 && words_[3] == "abc") {
        words_.fail_at(3, "general triclinic boxes are not supported");
    }
    is_triclinic_ = words_.size() > 3 && words_[3] == "xy";
    Domain outline;
    Vec3d tilts;
    for (int axis = 0; axis < 3; ++axis) {
        next_line("the bounds of the box");
        outline.lo[axis] = words_.real("the lower bound");
        outline.hi[axis] = words_.real("the upper bound");
        tilts[axis] = is_triclinic_ ? words_.real("the tilt") : 0;
    }
    // The file has the bounds of a tilted box, not its corners.
    const Bounds overhang = Domain{.lo = {}, .hi = {}, .xy = tilts.x, .xz = tilts.y, .yz = tilts.z}.bounds();
    const Vec3d lo = outline.lo - overhang.lo;
    box_ = Box{lo, outline.hi - overhang.hi - lo, tilts.x, tilts.y, tilts.z};
}

std::optional<std::size_t> DumpReader::find_column(const std::string& name) const {
    const auto label = request_.labels.find(name);
    const auto found = std::ranges::find(names_, label == request_.labels.end() ? name : label->second);
    return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
}

std::vector<DumpReader::Column> DumpReader::find_columns() const {
    std::vector<Column> columns;
    for (const std::string& field : request_.fields) {
        const bool is_told = request_.is_xyz || request_.labels.contains(field);
        std::optional<Column> column;
        for (const std::string_view ending : {"", "s", "u", "su"}) {
            const std::optional<std::size_t> index = find_column(field + std::string(ending));
            if (index && !column && (ending.empty() || is_position(field))) {
                column = {field, *index, is_told ? request_.is_scaled : ending.starts_with('s'),
                          is_told ? request_.is_wrapped : !ending.ends_with('u')};
            }
        }
        if (!column) {
            words_.fail_line(fmt::format("the dump has no column for {}", field));
        }
        columns.push_back(*column);
    }
    return columns;
}

void DumpReader::take_values(World& world, std::size_t atom, const std::vector<Column>& columns) {
    Atoms& atoms = world.atoms;
    const Box box = box_.value_or(world.domain.box());
    const bool is_scaled =
        std::ranges::any_of(columns, [](const Column& c) { return is_position(c.field) && c.is_scaled; });
    Vec3d position = is_scaled ? box.to_fractional(atoms.positions[atom]) : atoms.positions[atom];
    for (const Column& column : columns) {
        words_.seek(column.index);
        const int axis = column.field.back() - 'x';
        if (column.field == "q") {
            atoms.charges[atom] = words_.real("the charge");
        } else if (is_position(column.field)) {
            position[axis] = words_.real("a coordinate");
            atoms.images[atom][axis] *= column.is_wrapped ? 1 : 0;
        } else if (column.field[0] == 'v') {
            atoms.velocities[atom][axis] = words_.real("a velocity");
        } else if (column.field[0] == 'i') {
            atoms.images[atom][axis] = static_cast<int>(words_.integer("an image flag", -1'000'000'000, 1'000'000'000));
        }
    }
    atoms.positions[atom] = is_scaled ? box.from_fractional(position) : position;
}

void DumpReader::apply(World& world) {
    Atoms& atoms = world.atoms;
    const std::vector<Column> columns = find_columns();
    const std::optional<std::size_t> id_column = find_column("id");
    const std::optional<std::size_t> type_column = find_column("type");
    if ((!id_column && !request_.is_xyz) || (!type_column && request_.adding != DumpRequest::Adding::no)) {
        words_.fail_line("the dump needs a column id, and to add atoms one for the type");
    }
    if (request_.sets_box && (!box_ || is_triclinic_ != world.domain.triclinic)) {
        words_.fail_line("the frame has no box, or only one of its box and the script's is triclinic");
    }
    if (request_.purges) {
        world.remove_atoms(std::vector<bool>(atoms.size(), true));
    }
    const AtomIndex index(atoms.ids);
    std::int64_t last_id = atoms.highest_id();
    std::vector<bool> is_absent(atoms.size(), true);
    std::vector<std::int64_t> new_ids;
    for (std::int64_t line = 1; lines_left_ > 0; --lines_left_, ++line) {
        next_line("an atom");
        if (!request_.is_xyz && words_.size() != names_.size()) {
            words_.fail_line(
                fmt::format("the line has {} columns where {} are expected", words_.size(), names_.size()));
        }
        words_.seek(id_column.value_or(0));
        const std::int64_t id = id_column ? words_.integer("the atom ID", 1, Atoms::largest_id) : line;
        if (const std::optional<std::uint32_t> atom = index.find(id)) {
            is_absent[*atom] = false;
            if (request_.replaces) {
                take_values(world, *atom, columns);
            }
        } else if (request_.adding != DumpRequest::Adding::no) {
            words_.seek(type_column.value());
            atoms.types.push_back(take_type(words_, world));
            atoms.positions.emplace_back();
            atoms.images.emplace_back();
            atoms.velocities.emplace_back();
            atoms.charges.resize(atoms.style.has_charges ? atoms.types.size() : 0);
            take_values(world, atoms.types.size() - 1, columns);
            new_ids.push_back(request_.adding == DumpRequest::Adding::keeping_ids ? id : ++last_id);
        }
    }
    if (!new_ids.empty()) {
        atoms.complete_new_atoms();
        std::ranges::copy_backward(new_ids, atoms.ids.end());
        if (const auto twins = AtomIndex(atoms.ids).duplicate()) {
            words_.fail_line(fmt::format("the frame has the atom ID {} twice", atoms.ids[twins->first]));
        }
    }
    if (request_.trims) {
        is_absent.resize(atoms.size());
        world.remove_atoms(is_absent);
    }
    if (request_.sets_box) {
        Box box = *box_;
        if (world.domain.dimension == 2) {
            box.origin.z = world.domain.lo.z;
            box.lengths.z = world.domain.hi.z - box.origin.z;
        }
        world.domain.follow(box);
        world.domain.establish();
    }
    world.settle_atoms();
}

}  // namespace brisk::lammps
