#include "backend/common/every_backend.h"
#include "support/listed_examples.h"

namespace brisk::test {
namespace {

TEST_P(EveryBackend, EveryListedFormAndSiteMatchesTheReference) {
    if (spares_kernels()) {
        GTEST_SKIP();
    }
    check_start(chains_with_every_form(37));
}

}  // namespace
}  // namespace brisk::test
