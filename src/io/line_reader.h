#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/words.h"

struct gzFile_s;

namespace brisk {

/// Reads a text file, gzipped or not, line by line, with typographic characters turned into ASCII.
class LineReader {
public:
    static constexpr std::size_t longest_line = std::size_t{16} << 20;

    /// Throws Error if the file cannot be opened.
    explicit LineReader(const std::string& path, Syntax syntax = {});
    static LineReader standard_input();
    /// Messages call the text `name`.
    static LineReader of_text(const std::string& name, std::string_view text);

    /// Moves to the next line; false at the end of the file.
    bool next_line();
    const std::string& line() const { return line_; }
    std::int64_t line_number() const { return line_number_; }
    const std::string& name() const { return name_; }

    /// Moves to the next line that has words, and splits it; false at the end of the file.
    bool next_words();
    Words& words() { return words_; }

private:
    LineReader(gzFile_s* file, const std::string& name, Syntax syntax);
    bool refill();

    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;  ///< None for standard input or a text.
    bool is_all_in_buffer_ = false;
    std::string name_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0, end_ = 0;
    bool after_carriage_return_ = false;
    std::string line_;
    std::int64_t line_number_ = 0;
    Words words_;
};

}  // namespace brisk
