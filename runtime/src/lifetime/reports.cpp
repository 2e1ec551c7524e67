#include "reports.h"

#include <unordered_map>

#include "genbindings/reporting.h"
#include "records.h"

namespace genbindings::detail {
namespace {

struct Awaited {
    std::shared_ptr<Link> link;
    RecordId id;
};

/// Outside the objects, so that one has the size of its class, and costs nothing while Lua owns it.
struct Reports {
    std::atomic<bool> any{false};
    std::mutex mutex;
    std::unordered_map<const Reporter*, Awaited> awaited;
};

/// Never destroyed, since a static destructor may still report.
Reports& reports() {
    static auto* all = new Reports();
    return *all;
}

}  // namespace

void reportEnd(Link& link, RecordId id) noexcept {
    const auto forget = [&link, id] {
        State* state = link.state.load(std::memory_order_relaxed);
        if (Record* record = state != nullptr ? state->find(id) : nullptr) forgetRecord(*state, *record);
    };
    if (onStateThread(link)) return forget();
    try {
        enqueue(link, std::make_unique<JobFor<std::function<void()>>>(forget));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the record then lasts until the state closes
    }
}

void awaitReport(const Reporter& reporter, const State& state, Record& record) noexcept {
    try {
        const std::lock_guard lock(reports().mutex);
        reports().awaited.insert_or_assign(&reporter, Awaited{state.sharedLink, idOf(record)});
        reports().any = record.reports = true;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): likewise
    }
}

Reporter::~Reporter() {
    if (!reports().any) return;
    std::unique_lock lock(reports().mutex);
    const auto entry = reports().awaited.extract(this);
    reports().any = !reports().awaited.empty();
    lock.unlock();
    if (entry) reportEnd(*entry.mapped().link, entry.mapped().id);
}

}  // namespace genbindings::detail
