#include "genbindings/old_calls.h"

#include <algorithm>

#include "../../src/core/errors.h"
#include "../../src/dispatch/members.h"
#include "../../src/dispatch/open_state.h"
#include "../../src/lifetime/objects.h"
#include "tolua_classes.h"

namespace genbindings::compat {
namespace {

constexpr const char* kGenerated = "genbindings.compat.generated";  // in the registry: a name -> its function

const ClassInfo* findClass(const ModuleInfo& module, std::string_view type) {
    for (const ModulePart* part : module.parts) {
        for (const ClassInfo* info : part->classes) {
            if (info->name == type && (info->flags & (kUnselected | kLuaSubclass)) == 0) return info;
        }
    }
    return nullptr;
}

/// Makes the function anew, since hand-written code usually has taken its place, and stores it at `cache`.
void bindAgain(lua_State* L, const ModuleInfo& module, const char* name, int cache) {
    const std::string_view whole = name;
    const std::size_t colon = whole.rfind(':');
    const ClassInfo* info = findClass(module, whole.substr(0, colon));
    detail::Class* cls = info != nullptr ? classNamed(L, info->name) : nullptr;
    if (cls == nullptr) detail::raise(L, name, " was called before its module was registered");
    const auto isWanted = [&](const Overload& one) { return detail::nameIn(one.signature) == whole.substr(colon + 1); };
    List<Overload> overloads;
    overloads.first = std::find_if(info->functions.begin(), info->functions.end(), isWanted);
    overloads.count = static_cast<std::size_t>(std::count_if(overloads.first, info->functions.end(), isWanted));
    struct Place {
        int table;
        const char* key;
    } place{cache, name};
    const auto store = [](lua_State* thread, detail::Binding&, void* context) {
        const Place& where = *static_cast<Place*>(context);
        lua_pushvalue(thread, -1);
        lua_setfield(thread, where.table, where.key);
    };
    detail::bindFunctions(*cls->state, L, overloads, cls, info->name, store, &place);
}

/// Whether any argument of the call is nil, a destroyed object or a numeric string.
bool hasLooseArgument(lua_State* L) {
    for (int index = lua_gettop(L); index > 0; --index) {
        const int type = lua_type(L, index);
        if (type == LUA_TNIL || (type == LUA_TSTRING && lua_isnumber(L, index) != 0)) return true;
        const detail::Handle* handle = type == LUA_TUSERDATA ? detail::toHandle(L, index) : nullptr;
        if (handle != nullptr && !handle->alive()) return true;
    }
    return false;
}

}  // namespace

int costInOrder(lua_State* L, int index, int cost) {
    if (cost == 0 || cost >= kNoMatch) return cost;
    if (hasLooseArgument(L)) return 0;
    const bool isEnumOrFloat = cost >= detail::kCostOfEnum && cost < detail::kCostOfFloatAsInteger;
    return isEnumOrFloat && lua_type(L, index) == LUA_TNUMBER ? detail::kCostOfEnum : cost;
}

ObjectInTheMaking::ObjectInTheMaking(Call& call) : L_(call.L) {
    const bool isPushed = (call.flags & detail::kInScratch) == 0;
    if (isPushed) ref_ = detail::pin(call, lua_gettop(L_), nullptr, lua_gettop(L_));
}

void ObjectInTheMaking::restore() const {
    if (ref_ != LUA_NOREF) lua::pushRef(L_, ref_);
}

int callGenerated(lua_State* L, const ModuleInfo& module, const char* name) {
    const int arguments = lua_gettop(L);
    const int cache = arguments + 1;
    luaL_checkstack(L, arguments + LUA_MINSTACK, nullptr);
    pushSubtable(L, LUA_REGISTRYINDEX, kGenerated);
    lua_getfield(L, cache, name);
    if (lua_isnil(L, -1)) {
        bindAgain(L, module, name, cache);
        lua_getfield(L, cache, name);
    }
    lua_replace(L, cache);
    lua_settop(L, cache);
    for (int index = 1; index <= arguments; ++index) lua_pushvalue(L, index);  // the caller may go on using them
    lua_call(L, arguments, LUA_MULTRET);
    return lua_gettop(L) - arguments;
}

int registerClass(lua_State* L, lua_CFunction openModule, const char* name) {
    lua_pushcfunction(L, openModule);
    lua_call(L, 0, 1);
    lua_getfield(L, -1, name);
    lua_setfield(L, -3, name);
    lua_pop(L, 1);
    return 1;
}

}  // namespace genbindings::compat
