#include "view_keeping.h"

#include <algorithm>

#include "keep.h"
#include "objects.h"
#include "places.h"
#include "records.h"

namespace genbindings::detail {
namespace {

/// The object whose field the view is, if its edges are the field's own.
Record* fieldHolder(const Record& view) {
    Record* holder = placeIn(view)->keptAs != nullptr ? view.parent() : nullptr;
    const bool isInside = holder != nullptr &&
                          numberOf(view.handle->object) - numberOf(holder->handle->object) < holder->handle->cls->size;
    return isInside ? holder : nullptr;
}

std::vector<std::uintptr_t> pointeesOf(const Record& view) {
    std::vector<std::uintptr_t> pointees;
    walkParts(*placeIn(view)->shape, view.handle->object, false, [&](const PartKey&, void* pointee) {
        pointees.push_back(numberOf(pointee));
        return true;
    });
    std::sort(pointees.begin(), pointees.end());
    return pointees;
}

}  // namespace

void keepWritten(Call& call, Record& view) {
    const Place& place = *placeIn(view);
    if ((place.how & kKeepsNothing) != 0 || call.isNil(kValueIndex)) return;
    const int keeper = rootOf(view).scoped ? kState : kSelf;  // nothing shows how long a callback's container lasts
    for (const int position : {1, 2}) {
        const int type = lua_type(call.L, call.stackIndex(position));
        const bool points = position == 1 ? place.view->keyPoints : place.view->valuePoints;
        if (!points && type != LUA_TTABLE && type != LUA_TUSERDATA) continue;
        const int top = lua_gettop(call.L);
        const int count = call.count;
        Record* holder = points ? fieldHolder(view) : nullptr;
        const bool asField = holder != nullptr && pushHandle(*call.state, call.L, *holder);
        call.count = lua_gettop(call.L) - call.base;  // the holder stands in as a last argument
        const Effect effects[] = {asField ? adds(call.count, position, place.keptAs)
                                          : (points ? adds(keeper, position) : copies(keeper, position))};
        apply(call, effects);
        call.count = count;
        lua_settop(call.L, top);
    }
}

void keepInCopies(Call& call, Record& view) {
    if (placeIn(view)->view->valuePoints || !keepsAnything(rootOf(view))) return;
    static constexpr Effect kEffects[] = {copies(kResult, kSelf)};
    const int table = lua_gettop(call.L);
    forEachHandleIn(call, table, table, [&](int index) {
        const Handle& copy = *toHandle(call.L, index);
        const Record* record = call.state->recordOf(&copy);
        const bool isShared = record != nullptr && (!record->owns() || record->ownership >= Ownership::Shared);
        if (isShared || (copy.cls->flags & kHoldsAddresses) == 0) return;
        lua_pushvalue(call.L, index);
        applyToResult(call, kEffects, 1);
        lua_pop(call.L, 1);
    });
}

void releaseAbsent(State& state, Record& view) {
    constexpr std::size_t kShort = 32;
    Place& place = *placeIn(view);
    const Shape& shape = *place.shape;
    Record* holder = fieldHolder(view);
    if (holder == nullptr || (shape.flags & kByPointer) == 0 || place.view->keyPoints) return;
    Record& root = rootOf(*holder);
    const std::size_t size = place.view->size(view.handle->object);
    if (!keepsAnything(root) || (size > kShort && 2 * ++place.writesSinceRelease < size)) return;
    place.writesSinceRelease = 0;
    const std::vector<std::uintptr_t> pointees = pointeesOf(view);
    Edges& edges = root.ties()->edges;
    const EdgeName name{holder->handle->object, placeNamed(*state.ledger, place.keptAs), nullptr};
    edges.forEach(Group::Place, name, {}, [&](std::uint32_t at) {
        const Edge& edge = edges[at];
        const Record* kept = state.find(edge.part.slot != 0 ? edge.part : edge.owner);
        if (kept == nullptr || edge.kind >= EdgeKind::Owning || kept->handle->object != edge.name.kept) return;
        if (!std::binary_search(pointees.begin(), pointees.end(), addressIn(shape, *kept->handle))) {
            releaseEdge(state, root, at);
        }
    });
    settleHolder(state, root);
    destroyReleased(state);
}

}  // namespace genbindings::detail
