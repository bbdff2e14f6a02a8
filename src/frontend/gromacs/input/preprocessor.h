#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/gromacs/input/problems.h"
#include "io/line_reader.h"

namespace brisk::gromacs {

struct PreprocessorOptions {
    std::vector<std::string> folders;  ///< To search for included files.
    std::vector<std::string> macros;   ///< NAME or NAME=value.
};

/// Gives the lines of a topology with files included, conditions applied, macros replaced and continued lines joined.
/// Its failures throw Error, since nothing after them can be trusted.
class Preprocessor {
public:
    Preprocessor(const std::string& path, const PreprocessorOptions& options, Problems& problems);

    /// The next line that has words, valid until the next call; null at the end.
    Words* next();

    bool is_defined(std::string_view macro) const { return macros_.contains(macro); }

private:
    struct Condition {
        bool holds, has_else;
        std::int64_t line;
    };
    struct File {
        LineReader lines;
        std::vector<Condition> conditions;

        bool is_active() const;
    };

    void define(const std::string& macro, const std::string& value);
    void open(const std::string& path);
    void close();
    void obey(std::string_view directive);
    bool obey_condition(std::string_view name, Words& line);
    void include(std::string_view argument, const Words& line);
    void join_continued_lines(std::string& text);
    void expand(std::string_view text, std::string& result);
    bool expand_macro(std::string_view name, std::string& result);

    std::vector<std::string> folders_;
    Problems& problems_;
    std::deque<File> files_;
    std::map<std::string, std::string, std::less<>> macros_;
    std::bitset<256> initials_;  ///< Of the macros, to spare numbers a look-up.
    std::vector<std::string_view> expanding_;
    std::string joined_, expanded_;
};

}  // namespace brisk::gromacs
