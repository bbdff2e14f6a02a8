#pragma once

#include <string>

namespace brisk::report {

struct ReportOptions {
    std::string log;
    std::string page;          ///< Empty for the log's name and ".html".
    double skipped_share = 0;  ///< Of each run's rows, which means and drifts leave out.
};

/// Writes one HTML page that needs no other file, and gives its name.
std::string write_report(const ReportOptions& options);

}  // namespace brisk::report
