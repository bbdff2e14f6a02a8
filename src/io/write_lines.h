#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "io/output_file.h"

namespace brisk {

/// Appends one line, with its ending, to `text`.
using AppendLine = std::function<void(std::string& text, std::size_t line)>;

/// Writes `count` lines in order. A long table is formatted on up to `threads` threads at once.
void write_lines(OutputFile& file, std::size_t count, int threads, const AppendLine& append_line);

}  // namespace brisk
