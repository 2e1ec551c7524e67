#include "open_state.h"

#include "../core/classes.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../core/slots.h"
#include "../lifetime/collector.h"
#include "metatables.h"

namespace genbindings::detail {
namespace {

constexpr const char* kStateName = "genbindings.state.4";
const char stateKey = 0;  // each shared object has its own, so the name is what they share

lua_State* keepThread(lua_State* L) {
    lua_State* thread = lua_tothread(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    return thread;
}

/// Older finalizers may still call in afterwards, so the State is emptied rather than destroyed.
GB_COLD int closeState(lua_State* L) {
    auto& state = upvalue<State>(L);
    if (state.closing) return 0;
    state.closing = true;
    if (state.link != nullptr) releaseWaiters(*state.link);
    destroyAllRecords(state);
    if (state.link != nullptr) closeLink(*state.link);
    state.closed = true;
    state.listening = false;
    for (Class* cls : state.classes) cls->clear();
    for (Record* chunk : state.chunks) delete[] chunk;
    state.freeRecords = nullptr;
    state.slotCount = 1;
    state.link = &closedLink();
    state.classByKey.clear();
    state.classByTable.clear();
    state.identity.clear();
    discard(state.classes);
    discard(state.chunks);
    for (BlockPool& pool : state.pools) pool.clear();
    discard(state.released);
    discard(state.anyHolder);
    discard(state.everyHolder);
    discard(state.freeRefs);
    discard(state.sharedLink);
    discard(state.ledger);
    discard(state.errorHandler);
    return 0;
}

GB_COLD void pushNewState(lua_State* L) {
    auto* state = ::new (lua_newuserdata(L, sizeof(State))) State();
    state->createClassTables = createClassTables;
    state->createValueMetatable = createValueMetatable;
    state->confirm = confirm;
    lua_createtable(L, 0, 1);
    pushClosure(L, closeState, state);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    if constexpr (kMayReadSlots) state->slotAccess = layoutHolds<ThisLayout>(L) ? kReadsSlots : 0;
    state->handles = newTableRef(L, "v");
    state->anchors = newTableRef(L);
    state->names = newTableRef(L);
    state->metamethods = newTableRef(L);
    state->strings = newTableRef(L);
    state->subclasses = newTableRef(L, "k");
    state->heldResults = newTableRef(L);
    pushClosure(L, runProtectedJob, state);
    state->protector = luaL_ref(L, LUA_REGISTRYINDEX);
    lua::pushMainThread(L);
    state->mainThread = keepThread(L);
    lua_newthread(L);
    state->spare = keepThread(L);
    if (!openLink(*state)) luaL_error(L, "not enough memory");
}

GB_COLD State& findOrCreateState(lua_State* L) {
    luaL_checkstack(L, 8, nullptr);
    lua_getfield(L, LUA_REGISTRYINDEX, kStateName);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        pushNewState(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, kStateName);
    }
    auto* state = static_cast<State*>(lua_touserdata(L, -1));
    lua_pushlightuserdata(L, const_cast<char*>(&stateKey));
    lua_insert(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return *state;
}

}  // namespace

State& stateOf(lua_State* L) {
    lua_pushlightuserdata(L, const_cast<char*>(&stateKey));
    lua_rawget(L, LUA_REGISTRYINDEX);
    auto* state = static_cast<State*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return state != nullptr ? *state : findOrCreateState(L);
}

}  // namespace genbindings::detail
