#include "io/line_reader.h"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/text.h"

namespace brisk {
namespace {

gzFile open_or_throw(const std::string& path) {
    gzFile file = gzopen(path.c_str(), "rbe");
    if (file == nullptr) {
        throw Error(fmt::format("cannot open \"{}\": {}", path, std::strerror(errno)));
    }
    return file;
}

}  // namespace

LineReader::LineReader(const std::string& path, Syntax syntax) : LineReader(open_or_throw(path), path, syntax) {}

LineReader::LineReader(gzFile_s* file, const std::string& name, Syntax syntax)
    : file_(file, gzclose), name_(name), buffer_(std::size_t{1} << 16), words_(name, syntax) {}

LineReader LineReader::standard_input() { return {nullptr, "stdin", {}}; }

LineReader LineReader::of_text(const std::string& name, std::string_view text) {
    LineReader reader(nullptr, name, {});
    reader.buffer_.assign(text.begin(), text.end());
    reader.end_ = text.size();
    reader.is_all_in_buffer_ = true;
    return reader;
}

bool LineReader::refill() {
    if (is_all_in_buffer_) {
        return false;
    }
    // zlib waits for a full buffer, which a typed line would never be.
    const ssize_t count = file_ ? gzread(file_.get(), buffer_.data(), buffer_.size())
                                : read(STDIN_FILENO, buffer_.data(), buffer_.size());
    int status = count < 0 ? Z_ERRNO : Z_OK;
    if (file_) {
        gzerror(file_.get(), &status);
    }
    if (status != Z_OK) {
        throw Error(fmt::format("cannot read \"{}\": {}", name_,
                                status == Z_ERRNO ? std::strerror(errno) : "its compressed data are damaged"));
    }
    if (std::memchr(buffer_.data(), 0, count) != nullptr) {
        throw Error(fmt::format("\"{}\" is binary or UTF-16; save it as plain text (ASCII or UTF-8)", name_));
    }
    begin_ = 0;
    end_ = count;
    return count > 0;
}

bool LineReader::next_line() {
    line_.clear();
    bool complete = false;
    while (!complete && (begin_ < end_ || refill())) {
        if (std::exchange(after_carriage_return_, false) && buffer_[begin_] == '\n') {
            ++begin_;
            continue;
        }
        const char* const first = buffer_.data() + begin_;
        const char* const last = buffer_.data() + end_;
        const char* const stop = std::find_if(first, last, [](char c) { return c == '\n' || c == '\r'; });
        line_.append(first, stop - first);
        complete = stop != last;
        after_carriage_return_ = complete && *stop == '\r';
        begin_ += stop - first + (complete ? 1 : 0);
        if (line_.size() > longest_line) {
            throw InputError(
                fmt::format("{}:{}: the line is longer than {} MiB", name_, line_number_ + 1, longest_line >> 20));
        }
    }
    if (!complete && line_.empty()) {
        return false;
    }
    ++line_number_;
    undo_typography(line_);
    return true;
}

bool LineReader::next_words() {
    while (next_line()) {
        words_.assign(line_number_, line_);
        if (words_.size() > 0) {
            return true;
        }
    }
    return false;
}

}  // namespace brisk
