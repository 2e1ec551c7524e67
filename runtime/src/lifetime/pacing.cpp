#include "pacing.h"

#include <algorithm>

#include "../core/protect.h"
#include "collector.h"
#include "genbindings/weights.h"
#include "ownership.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

constexpr std::size_t kMostCharged = std::size_t{1} << 30U;

// Each cycle's first charges are waived, so that a collector which other garbage keeps going gets no extra work.
// That is a share of the heap, as long as the last cycle did with no more.
constexpr int kLeastCredit = 1024;  // in kilobytes
constexpr int kHeapPerCredit = 3;

struct Weighed {
    RecordId id;
    std::size_t before;
};

void chargeGrowth(Call& call, void* note, bool /*succeeded*/) {
    const Weighed& weighed = *static_cast<Weighed*>(note);
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);
    const Record* record = call.state->find(weighed.id);
    if (record == nullptr || !record->handle->alive()) return;
    const std::size_t now = weightOf(*record);
    if (now > weighed.before) chargeFor(*call.state, now - weighed.before);
}

}  // namespace

void leaveWitness(State& state, lua_State* L, Witness which, int metatable) {
    lua::pushRef(L, state.handles);
    lua_newuserdata(L, 1);
    if (metatable != LUA_NOREF) {
        lua::pushRef(L, metatable);
        lua_setmetatable(L, -2);
    }
    lua_rawseti(L, -2, static_cast<int>(which));
    lua_pushnil(L);  // over it, since LuaJIT may take a dead stack slot for a live one
    lua_pop(L, 2);
}

bool cycleHasPassed(State& state, lua_State* L, Witness which) {
    lua::pushRef(L, state.handles);
    const bool passed = lua::rawGetIndex(L, -1, static_cast<int>(which)) == LUA_TNIL;
    lua_pop(L, 2);
    return passed;
}

GB_NOINLINE void payCharges(State& state, lua_State* L) {
    if (state.deferring > 0 && state.current != nullptr) return catchUp(state);  // where finalizers can do their work
    const auto kilobytes = [](std::size_t& bytes) { return static_cast<int>(std::exchange(bytes, 0) >> 10U); };
    if (cycleHasPassed(state, L, Witness::OfPacing)) {
        const int share = lua_gc(L, LUA_GCCOUNT, 0) / kHeapPerCredit;
        state.credit = std::exchange(state.charged, 0) <= share ? std::max(share, kLeastCredit) : kLeastCredit;
        leaveWitness(state, L, Witness::OfPacing);
    }
    const int weight = kilobytes(state.unchargedWeight);
    const int all = kilobytes(state.uncharged);
    const int waived = std::min(all, state.credit);
    state.credit -= waived;
    state.charged += all;
    if (all > waived) lua::chargeCollector(L, all - waived, std::max(weight - waived, 0));
}

void chargeFor(State& state, std::size_t weight) noexcept {
    weight = std::min(weight, kMostCharged - state.unchargedWeight);
    state.unchargedWeight += weight;
    state.uncharged += weight;
}

}  // namespace detail

void mayGrow(Call& call) {
    detail::Record* record = call.state->recordOf(call.selfHandle);
    if (record == nullptr || !record->ownsOrAdopted()) return;
    detail::atEndOfCall(call, detail::Weighed{detail::idOf(*record), detail::weightOf(*record)}, detail::chargeGrowth);
}

}  // namespace genbindings
