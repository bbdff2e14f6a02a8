#include "io/write_lines.h"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

namespace brisk {
namespace {

/// About two milliseconds of work, against which starting a thread is cheap.
constexpr std::size_t lines_per_chunk = 8192;
/// More would only wait for the one thread that writes.
constexpr int most_threads = 16;

}  // namespace

void write_lines(OutputFile& file, std::size_t count, int threads, const AppendLine& append_line) {
    const auto format_chunk = [&](std::size_t first, std::string text) {
        text.clear();
        for (std::size_t line = first; line < std::min(first + lines_per_chunk, count); ++line) {
            append_line(text, line);
        }
        return text;
    };
    // Not OpenMP, whose idle threads spin on cores that a run may be using.
    const auto policy = threads > 1 && count > lines_per_chunk ? std::launch::async : std::launch::deferred;
    std::deque<std::future<std::string>> chunks;
    std::size_t next_line = 0;
    const auto start_chunk = [&](std::string buffer) {
        if (next_line < count) {
            chunks.push_back(std::async(policy, format_chunk, next_line, std::move(buffer)));
            next_line += lines_per_chunk;
        }
    };

    for (int thread = 0; thread < std::clamp(threads, 1, most_threads); ++thread) {
        start_chunk({});
    }
    while (!chunks.empty()) {
        std::string text = chunks.front().get();
        chunks.pop_front();
        file.write(text);
        start_chunk(std::move(text));
    }
}

}  // namespace brisk
