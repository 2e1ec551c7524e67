#include "bundles.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "../core/protect.h"

namespace genbindings::detail {
namespace {

constexpr std::ptrdiff_t kMostLoose = 16;

struct Bundle {};

/// Its address is that of no object, so that nothing takes it for one that C++ has let go of.
Kept keptAsBundle(const Record& bundle) { return {&bundle, idOf(bundle), {0, 0}, 0}; }

Record& pushBundle(Call& call) {
    Class& cls = classFor(call, typeKey<Bundle>);
    Record* bundle = nullptr;
    call.reserveStack(1);
    call.protect([&, L = call.L] {
        paceCollector(*call.state, L, 0);
        auto* handle = ::new (lua_newuserdata(L, sizeof(Handle))) Handle{kHandleTag, 0, &cls, nullptr};
        handle->object = handle;
        bundle = &attachInlineRecord(*call.state, L, *handle);
    });
    bundle->bundle = true;
    detailsOf(*bundle);
    return *bundle;
}

void keepForGood(State& state, RecordId holder, std::uint32_t at, const Edge& like) {
    if (at == kNoEdge) return;
    Edge& edge = state.find(holder)->ties()->edges[at];
    edge.count = kAnyNumber;
    edge.serial = std::max(edge.serial, like.serial);
    edge.by = like.by;
}

/// Adoption counts a holder's edges to each object, and an object that kept itself could not be destroyed.
bool canKeepBundles(const Record& holder) {
    if (holder.adopted || (holder.ties() != nullptr && holder.ties()->adoptees != 0)) return false;
    return holder.keepers() == 0 || holder.details->bundled == 0;
}

/// A name such as `Scene::children` stands for pointers of the keeper's own. `Scene::sky.texture` and all others do
/// not.
bool mayBeInPart(const char* place) { return *place == '\0' || std::strpbrk(place, ". ") != nullptr; }

}  // namespace

bool Contents::covers(const Edge& edge) const {
    if (edge.kind == EdgeKind::Free || edge.kind == EdgeKind::Listener) return false;
    if (size_ != kForParts) return numberOf(edge.name.keeper) - numberOf(object_) < size_;
    return edge.name.keeper == object_ && edge.kind != EdgeKind::Owning && mayBeInPart(edge.name.place);
}

void Contents::listAll(Record& source) {
    Edges& edges = source.ties()->edges;
    rest_.clear();
    edges.forEachWithin(object_, std::max<std::size_t>(size_, 1), [&](std::uint32_t at) {
        if (covers(edges[at])) rest_.push_back(at);
    });
}

void Contents::letGo() noexcept {
    releaseRef(*call_.state, std::exchange(ref_, LUA_NOREF));
    dropKeeper(*call_.state, std::exchange(bundle_, {0, 0}));
}

/// Goes on from the last copy, if its bundle is still there.
void Contents::gather() {
    State& state = *call_.state;
    Record* source = state.find(source_);
    const std::shared_ptr<Bundling> known = source != nullptr ? source->ties()->bundling : nullptr;
    const bool isSame = known != nullptr && known->object == object_ && known->size == size_;
    Record* bundle = isSame ? state.find(known->bundle) : nullptr;
    if (bundle != nullptr && (bundle->finalized || !isReachable(state, *bundle))) bundle = nullptr;
    if (bundle != nullptr && bundle != state.find(bundle_)) {
        call_.reserveStack(2);
        pushHandle(state, call_.L, *bundle);
        use(*bundle);
    }
    if (state.find(source_) == nullptr) return;
    if (bundle == nullptr || source->ties()->bundling != known) {
        letGo();
        return listAll(*source);
    }
    const auto isOut = [&, &edges = source->ties()->edges](std::uint32_t at) {
        return at >= edges.end() || !covers(edges[at]);
    };
    std::vector<std::uint32_t>& loose = known->loose;
    std::sort(loose.begin(), loose.end());
    loose.erase(std::remove_if(loose.begin(), std::unique(loose.begin(), loose.end()), isOut), loose.end());
    rest_ = loose;
}

/// Pops the bundle's handle, and makes it last as long as this.
void Contents::use(Record& bundle) {
    State& state = *call_.state;
    const RecordId id = idOf(bundle);
    ++bundle.details->keepers;
    const int ref = tryAcquireRef(state, call_.L, -1);
    lua_pop(call_.L, 1);
    letGo();
    ref_ = ref;
    bundle_ = id;
    if (ref == LUA_NOREF) throw std::bad_alloc();
}

/// A script's finalizer may run in here, change the source, and copy it too.
void Contents::pack() {
    State& state = *call_.state;
    gather();
    Record* source = state.find(source_);
    if (source == nullptr) return;
    Edges& edges = source->ties()->edges;
    // What a setter has stored stays loose, since replacing it would put the bundle out of date.
    const auto packed = std::partition(rest_.begin(), rest_.end(), [&](std::uint32_t at) {
        return edges[at].kind == EdgeKind::Latest && edges[at].count != kAnyNumber && edges.keyOf(at).empty();
    });
    if (rest_.end() - packed <= kMostLoose) return;
    const auto bundling = std::make_shared<Bundling>(Bundling{object_, size_, {0, 0}, {rest_.begin(), packed}});
    for (auto at = packed; at != rest_.end(); ++at) edges[*at].bundled = true;
    source->ties()->bundling = bundling;

    Record& bundle = pushBundle(call_);
    const Keeper keeper = keeperOf(bundle);
    const Spot spot{placeNamed(*state.ledger, ""), {0, 0}};
    if (const Record* older = state.find(bundle_)) {
        keepForGood(state, keeper.holder, storeEdge(call_, keeper, spot, keptAsBundle(*older), EdgeKind::Added), {});
    }
    use(bundle);
    for (auto at = packed; at != rest_.end(); ++at) {
        keepForGood(state, keeper.holder, copyEdge(call_, source_, *at, keeper, spot, EdgeKind::Added), {});
    }
    rest_.erase(packed, rest_.end());
    bundling->bundle = bundle_;
}

Kept Contents::bundleFor(RecordId holderId) {
    State& state = *call_.state;
    const auto isFit = [&] { return state.find(holderId) != nullptr && canKeepBundles(*state.find(holderId)); };
    if (static_cast<std::ptrdiff_t>(rest_.size()) > kMostLoose && isFit()) pack();
    Record* source = state.find(source_);
    const Record* bundle = state.find(bundle_);
    if (bundle == nullptr) return {};
    if (isFit() || source == nullptr) return keptAsBundle(*bundle);
    listAll(*source);
    return {};
}

void unbundle(Call& call, RecordId holderId) {
    State& state = *call.state;
    Record* holder = state.find(holderId);
    if (holder == nullptr || !keepsAnything(*holder) || !holder->ties()->hasBundles) return;
    Edges& edges = holder->ties()->edges;
    std::vector<std::uint32_t> waiting(edges.end());
    std::iota(waiting.begin(), waiting.end(), 0);
    bool isBusy = false;  // a running call has stored a bundle
    std::string& keys = state.ledger->keys;
    while (!waiting.empty() && state.find(holderId) != nullptr) {
        const std::uint32_t at = waiting.back();
        waiting.pop_back();
        if (at >= edges.end() || edges[at].kind == EdgeKind::Free) continue;
        const Edge edge = edges[at];
        const Record* bundle = state.find(edge.owner);
        if (bundle == nullptr || !bundle->bundle) continue;
        isBusy = isBusy || edge.storing != 0;
        if (edge.storing != 0) continue;
        const auto start = static_cast<std::uint32_t>(keys.size());
        keys += edges.keyOf(at);
        const Spot spot{edge.name.place, {start, static_cast<std::uint32_t>(keys.size()) - start}};
        for (std::uint32_t from = keepsAnything(*bundle) ? bundle->ties()->edges.end() : 0; from-- > 0;) {
            waiting.push_back(copyEdge(call, edge.owner, from, {edge.name.keeper, holderId}, spot, edge.kind));
            keepForGood(state, holderId, waiting.back(), edge);
        }
        keys.resize(start);
        const bool isThere = state.find(holderId) != nullptr && at < edges.end() && edges[at].kind != EdgeKind::Free;
        if (isThere && edges[at].name.kept == edge.name.kept) eraseEdge(state, *holder, at);
    }
    if (state.find(holderId) != nullptr) holder->ties()->hasBundles = isBusy;
}

}  // namespace genbindings::detail
