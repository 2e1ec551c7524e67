// Modules, classes and members that hand-written code declares.
#include <cstring>
#include <map>
#include <mutex>

#include "../../src/core/classes.h"
#include "../../src/core/errors.h"
#include "../../src/dispatch/members.h"
#include "../../src/dispatch/open_state.h"
#include "../../src/dispatch/scope.h"
#include "tolua_classes.h"
#include "tolua_lookup.h"

namespace genbindings::compat {
namespace {

using detail::Class;

/// The key of a class that has a type name and no C++ type.
TypeKey keyFor(const char* type) {
    static std::mutex mutex;
    static auto& keys = *new std::map<std::string, TypeName>();  // a state may close during exit
    const std::lock_guard lock(mutex);
    auto& [name, key] = *keys.try_emplace(type).first;
    if (key.text == nullptr) key.text = name.c_str();
    return &key;
}

void* sameAddress(void* object) { return object; }

/// As in tolua++, the base is taken to be at the start of the object.
List<BaseInfo> basesThrough(lua_State* L, const Class& base) {
    const std::size_t count = base.ancestors.size() + 1;
    auto* first = static_cast<BaseInfo*>(detail::permanentMemory(L, count * sizeof(BaseInfo)));
    BaseInfo* next = first;
    ::new (next++) BaseInfo{base.key, sameAddress, nullptr, 1, false};
    for (const detail::Ancestor& ancestor : base.ancestors) {
        const auto distance = static_cast<std::uint8_t>(ancestor.distance + 1);
        ::new (next++) BaseInfo{ancestor.cls->key, ancestor.info->up, nullptr, distance, ancestor.isVirtual};
    }
    List<BaseInfo> bases;
    bases.first = first;
    bases.count = count;
    return bases;
}

/// Describes a class with what `fill` makes of a blank description.
template <class Fill>
Class& describe(lua_State* L, Fill fill) {
    Class* cls = nullptr;
    detail::guarded(L, [&](Call& call) {
        call.protect([&] {
            auto& info = *::new (detail::permanentMemory(L, sizeof(ClassInfo))) ClassInfo{};
            fill(info);
            cls = &detail::describeClass(*call.state, L, info);
            detail::refreshClasses(*call.state, L);
        });
    });
    publishClass(L, *cls);
    // Refreshing gave these their flattened members back.
    for (std::size_t i = 0; i < cls->descendants.size(); ++i) publishClass(L, *cls->descendants[i]);  // NOLINT
    return *cls;
}

/// Makes a class that was only mentioned a bound one. If a module mentioned it, its real bases are known already.
void select(lua_State* L, const Class& cls, const Class* base) {
    describe(L, [&](ClassInfo& info) {
        info = *cls.info;
        info.flags = (info.flags & ~kUnselected) | kExtensible;
        if (base == nullptr || base == &cls || info.bases.count != 0) return;
        info.bases = basesThrough(L, *base);
        if (info.identify == nullptr) info.identify = base->info->identify;
    });
}

/// Pops a value into the table below it.
void storeMember(lua_State* L, const char* name) {
    lua_pushstring(L, name);
    lua_insert(L, -2);
    Class* cls = detail::classOfTable(detail::stateOf(L), L, -3);
    cls != nullptr ? detail::setMember(*cls, L) : lua_rawset(L, -3);
}

void storeAccessor(lua_State* L, const char* kind, const char* name, lua_CFunction accessor) {
    if (accessor == nullptr) return;
    pushSubtable(L, -1, kind);
    lua_pushcfunction(L, accessor);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/// Whether the table at an index is neither a class nor the metatable of its objects.
bool isModule(lua_State* L, int index) {
    const bool isClass = detail::classOfTable(detail::stateOf(L), L, index) != nullptr;
    lua_pushliteral(L, "__gc");
    const bool isMetatable = lua::rawGet(L, index < 0 ? index - 1 : index) != LUA_TNIL;
    lua_pop(L, 1);
    return !isClass && !isMetatable;
}

}  // namespace

Class& requireClass(lua_State* L, const char* type) {
    if (Class* known = classNamed(L, type)) return *known;
    return describe(L, [&](ClassInfo& info) {
        info.key = keyFor(type);
        info.name = info.key->name();
        info.paths = "";
        info.flags = kUnselected | kExtensible;
    });
}

}  // namespace genbindings::compat

using namespace genbindings;

void tolua_open(lua_State* L) { compat::openScriptLibrary(L); }

void tolua_module(lua_State* L, const char* name, int /*hasVariables*/) {
    tolua_beginmodule(L, name);
    tolua_endmodule(L);
}

void tolua_beginmodule(lua_State* L, const char* name) {
    name != nullptr ? compat::pushSubtable(L, -1, name) : lua::pushGlobals(L);
}

void tolua_endmodule(lua_State* L) { lua_pop(L, 1); }

void tolua_usertype(lua_State* L, const char* type) { compat::requireClass(L, type); }

void tolua_cclass(lua_State* L, const char* name, const char* type, const char* base, lua_CFunction collector) {
    const detail::Class& cls = compat::requireClass(L, type);
    if ((cls.flags & kUnselected) != 0) {
        compat::select(L, cls, base != nullptr && *base != '\0' ? &compat::requireClass(L, base) : nullptr);
    }
    lua::pushRef(L, cls.table);
    if (collector != nullptr) tolua_function(L, compat::kCollector, collector);
    compat::storeMember(L, name);
}

void tolua_function(lua_State* L, const char* name, lua_CFunction function) {
    lua_pushcfunction(L, function);
    if (compat::isModule(L, -2)) {
        compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kFreeFunctions);
        lua_pushvalue(L, -2);
        lua_pushboolean(L, 1);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    compat::storeMember(L, name);
}

void tolua_constant(lua_State* L, const char* name, lua_Number value) {
    tolua_pushnumber(L, value);
    compat::storeMember(L, name);
}

void tolua_variable(lua_State* L, const char* name, lua_CFunction get, lua_CFunction set) {
    if (compat::isModule(L, -1)) compat::serveVariables(L);
    compat::storeAccessor(L, compat::kGetters, name, get);
    compat::storeAccessor(L, compat::kSetters, name, set);
}
