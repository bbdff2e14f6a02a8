#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/vec3.h"

namespace brisk {

/// Named, typed sections in a checksummed file, as docs/checkpoints.md describes. Every later release must open what
/// this one writes, so a section holds physical values or words of an input language, and never changes its meaning.
class Checkpoint {
public:
    using Integers = std::vector<std::int64_t>;
    using Reals = std::vector<double>;
    using Texts = std::vector<std::string>;
    using Section = std::variant<Integers, Reals, Texts>;

    /// `kind` names the command that can go on from it.
    explicit Checkpoint(std::string_view kind) { set_text("kind", kind); }

    /// Throws Error if the file is damaged or of another kind.
    static Checkpoint read(const std::string& path, std::string_view kind);
    /// At no moment is `path` missing or incomplete. What it held is kept as `previous`, unless that is empty.
    void write(const std::string& path, const std::string& previous = {}) const;

    void set(std::string_view name, Section section) { sections_[std::string(name)] = std::move(section); }
    void set_integer(std::string_view name, std::int64_t value) { set(name, Integers{value}); }
    void set_real(std::string_view name, double value) { set(name, Reals{value}); }
    void set_text(std::string_view name, std::string_view text) { set(name, Texts{std::string(text)}); }
    void set_vectors(std::string_view name, std::span<const Vec3d> vectors);
    void set_images(std::string_view name, std::span<const Vec3i> images);

    bool has(std::string_view name) const { return sections_.contains(name); }
    std::vector<std::string> names_under(std::string_view prefix) const;

    // These throw Error if the section is missing, or of another type or length.
    const Integers& integers(std::string_view name, std::optional<std::size_t> count = {}) const;
    const Reals& reals(std::string_view name, std::optional<std::size_t> count = {}) const;
    const Texts& texts(std::string_view name, std::optional<std::size_t> count = {}) const;
    double real(std::string_view name) const { return reals(name, 1)[0]; }
    const std::string& text(std::string_view name) const { return texts(name, 1)[0]; }
    // These also check the values.
    std::int64_t integer(std::string_view name, std::int64_t least, std::int64_t most) const;
    const Integers& integers_within(std::string_view name, std::int64_t least, std::int64_t most,
                                    std::optional<std::size_t> count = {}) const;
    std::vector<Vec3d> vectors(std::string_view name, std::size_t count) const;
    std::vector<Vec3i> images(std::string_view name, std::size_t count) const;

    /// Where it was read from.
    const std::string& path() const { return path_; }
    [[noreturn]] void fail(std::string_view name, std::string_view problem) const;

private:
    Checkpoint() = default;

    template <class Values>
    const Values& values(std::string_view name, std::optional<std::size_t> count) const;

    std::string path_;
    std::map<std::string, Section, std::less<>> sections_;
};

}  // namespace brisk
