#include "members.h"

#include <algorithm>
#include <cstring>

#include "../core/classes.h"
#include "../core/errors.h"
#include "dispatch.h"
#include "entries.h"
#include "metatables.h"

namespace genbindings::detail {
namespace {

constexpr unsigned kInheritedFlags = kIdForm | kLightForm | kExtensible | kTracked | kEndsFirst;

std::ptrdiff_t offsetOf(const BaseInfo& base) {
    if (base.isVirtual) return 0;
    alignas(4096) static char imaginary;  // a cast to a non-virtual base only adds to the address
    return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(base.up(&imaginary)) -
                                       reinterpret_cast<std::uintptr_t>(&imaginary));
}

GB_COLD void linkAncestors(Class& cls, lua_State* L, const ClassInfo& info) {
    for (const BaseInfo& base : info.bases) declareClass(*cls.state, L, base.key);
    cls.casts.clear();
    cls.recentCasts = {};
    cls.counted = nullptr;
    cls.ancestors.clear();
    for (const BaseInfo& base : info.bases) {
        Class& ancestor = declareClass(*cls.state, L, base.key);
        cls.ancestors.push_back({&ancestor, offsetOf(base), &base, base.distance, base.isVirtual});
        auto& descendants = ancestor.descendants;
        const bool listed = cls.info != nullptr && std::count(descendants.begin(), descendants.end(), &cls) != 0;
        if (!listed) descendants.push_back(&cls);
        ancestor.forgetDescents();
    }
}

void addOwnFunction(lua_State* L, Binding& binding, void* context) {
    Class& cls = *static_cast<Class*>(context);
    const std::string_view name = nameIn(binding.overloads.first->signature);
    const auto* which = std::find(kOperatorNames.begin(), kOperatorNames.end(), name);
    if (which != kOperatorNames.end()) {
        cls.ownOperators.push_back({static_cast<std::size_t>(which - kOperatorNames.begin()), &binding});
        return;
    }
    if ((binding.overloads.first->flags & kConstructor) != 0 && cls.constructors == nullptr)
        cls.constructors = &binding;
    lua::pushRef(L, cls.own);
    lua_pushvalue(L, -3);
    if (lua::rawGet(L, -2) == LUA_TNIL) {  // the first module to bind a name has it
        lua_pushvalue(L, -4);
        lua_pushvalue(L, -4);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
}

void dropField(Class& cls, const char* key) {
    if (auto* field = cls.fields.find<FieldBinding>(key)) {
        cls.fields.erase(key, field);
        cls.allFields.erase(std::find(cls.allFields.begin(), cls.allFields.end(), field));
    }
}

/// Lays what `source` itself declares over the flattened members of `cls`, which are on top of the stack.
GB_COLD void overlay(Class& cls, lua_State* L, const Class& source) {
    lua::pushRef(L, source.own);
    for (lua_pushnil(L); lua_next(L, -2) != 0; lua_pop(L, 1)) {
        const char* key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
        if (&source != &cls && std::strcmp(key, "new") == 0) continue;
        dropField(cls, key);
        lua_pushvalue(L, -2);
        const bool hidden = lua_type(L, -2) == LUA_TLIGHTUSERDATA && lua_touserdata(L, -2) == nullptr;
        hidden ? lua_pushnil(L) : lua_pushvalue(L, -2);
        lua_rawset(L, -6);
    }
    lua_pop(L, 1);
    for (FieldBinding* field : source.ownFields) {
        dropField(cls, field->key);
        cls.allFields.push_back(field);
        cls.fields.insert(field->key, field);
        if ((field->getter.flags & kMethod) == 0) cls.flags |= kHasStatics;
        lua_pushnil(L);
        lua_setfield(L, -2, field->key);
    }
}

GB_COLD void collectOperators(Class& cls) {
    cls.operators.clear();
    const auto collect = [&](const Class& source, std::size_t which) {
        for (const OwnOperator& own : source.ownOperators) {
            if (own.which == which) cls.operators.push_back(own.binding);
        }
    };
    for (std::size_t which = 0; which < kOperatorNames.size(); ++which) {
        collect(cls, which);
        for (const Ancestor& ancestor : cls.ancestors) collect(*ancestor.cls, which);
        cls.operatorStart[which + 1] = static_cast<std::uint16_t>(cls.operators.size());
    }
}

GB_COLD void inheritTraits(Class& cls) {
    cls.flags = cls.info->flags;
    cls.counted = cls.info->counting != nullptr ? &cls.self : nullptr;
    for (const Ancestor& ancestor : cls.ancestors) {
        if (ancestor.isVirtual || ancestor.offset != 0) cls.flags |= kHasAliases;
        const ClassInfo* info = ancestor.cls->info;
        if (info == nullptr) continue;
        cls.flags |= info->flags & kInheritedFlags;
        if (cls.counted == nullptr && info->counting != nullptr) cls.counted = &ancestor;
    }
    if ((cls.flags & kLuaSubclass) != 0) {
        cls.flags = (cls.flags & ~(kIdForm | kLightForm)) | kExtensible;
        cls.ancestors.front().cls->subclass = &cls;
    }
    const bool special = (cls.flags & (kIdForm | kLightForm | kTracked)) != 0;
    if (special || cls.counted != nullptr || cls.info->heap != nullptr) cls.flags |= kNeedsRecord;
    if (cls.info->weigh != nullptr) cls.flags |= kHasWeight;
}

GB_COLD void refresh(Class& cls, lua_State* L) {
    inheritTraits(cls);
    cls.fields.clear();
    cls.allFields.clear();
    std::size_t functions = cls.info->functions.count;
    for (const Ancestor& ancestor : cls.ancestors) {
        if (ancestor.cls->info != nullptr) functions += ancestor.cls->info->functions.count;
    }
    lua_createtable(L, 0, static_cast<int>(functions + functions / 2));  // with room, for fewer collisions
    if ((cls.flags & kNoParents) == 0) {
        for (std::size_t i = cls.ancestors.size(); i-- > 0;) overlay(cls, L, *cls.ancestors[i].cls);
    }
    overlay(cls, L, cls);
    lua_rawseti(L, LUA_REGISTRYINDEX, cls.members);
    collectOperators(cls);
    fillMetatables(cls, L);
}

/// Looks the key on top of the stack up again, for one class. A field hides it.
void refreshMember(Class& cls, lua_State* L) {
    const int key = lua_gettop(L);
    std::size_t length = 0;
    const char* name = lua_type(L, key) == LUA_TSTRING ? lua_tolstring(L, key, &length) : "";
    if (cls.field(name, length) != nullptr) return;
    const bool inherits = (cls.flags & kNoParents) == 0 && std::strcmp(name, "new") != 0;
    lua::pushRef(L, cls.members);
    lua_pushvalue(L, key);
    lua_pushnil(L);
    for (std::size_t i = 0; i <= (inherits ? cls.ancestors.size() : 0) && lua_isnil(L, -1); ++i) {
        lua::pushRef(L, i == 0 ? cls.own : cls.ancestors[i - 1].cls->own);
        lua_pushvalue(L, key);
        lua_rawget(L, -2);
        lua_replace(L, -3);
        lua_pop(L, 1);
    }
    if (lua_type(L, -1) == LUA_TLIGHTUSERDATA && lua_touserdata(L, -1) == nullptr) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

}  // namespace

GB_COLD FieldBinding* bindFields(State& state, lua_State* L, List<Field> fields, Class* owner, const char* scope) {
    if (fields.count == 0) return nullptr;
    auto* first = static_cast<FieldBinding*>(permanentMemory(L, fields.count * sizeof(FieldBinding)));
    FieldBinding* next = first;
    for (const Field& field : fields) {
        auto* bound = ::new (next++) FieldBinding{{&state, {}, owner, scope},
                                                  {field.name, field.get, 0, 0, field.getFlags},
                                                  {field.name, field.set, 1, 1, field.setFlags},
                                                  &field,
                                                  intern(state, L, field.name),
                                                  field.kind,
                                                  state.nextCacheKey++};
        bound->binding.overloads.first = &bound->getter;
        bound->binding.overloads.count = 1;
    }
    return first;
}

GB_COLD void bindFunctions(State& state, lua_State* L, List<Overload> overloads, Class* owner, const char* scope,
                           void (*add)(lua_State*, Binding&, void*), void* context) {
    if (overloads.count == 0) return;
    auto* next = static_cast<Binding*>(permanentMemory(L, overloads.count * sizeof(Binding)));
    for (const Overload* overload = overloads.begin(); overload != overloads.end();) {
        const std::string_view name = nameIn(overload->signature);
        auto* binding = ::new (next++) Binding{&state, {}, owner, scope};
        binding->overloads.first = overload;
        for (; overload != overloads.end() && nameIn(overload->signature) == name; ++overload) {
            ++binding->overloads.count;
        }
        lua_pushlstring(L, name.data(), name.size());
        if (binding->overloads.first->wrapper == nullptr) {
            lua_pushlightuserdata(L, nullptr);
        } else {
            pushClosure(L, entryFor(*binding), binding);
        }
        add(L, *binding, context);
        lua_pop(L, 2);
    }
}

GB_COLD Class& describeClass(State& state, lua_State* L, const ClassInfo& info) {
    Class& cls = declareClass(state, L, info.key);
    if (cls.info == &info) return cls;
    const bool wasSelected = cls.info != nullptr && (cls.info->flags & kUnselected) == 0;
    const bool isSelected = (info.flags & kUnselected) == 0;
    if (wasSelected && !isSelected) return cls;
    if (cls.info == nullptr || (isSelected && !wasSelected)) {
        if (cls.info != nullptr) {  // what the selecting module skips must go
            lua_newtable(L);
            lua_rawseti(L, LUA_REGISTRYINDEX, cls.own);
            cls.ownFields.clear();
            cls.constructors = nullptr;
        }
        linkAncestors(cls, L, info);
        cls.info = &info;
        cls.name = info.name;
        cls.size = info.size;
    }
    cls.flags |= kStale;
    for (Class* descendant : cls.descendants) descendant->flags |= kStale;
    bindFunctions(state, L, info.functions, &cls, info.name, addOwnFunction, &cls);
    FieldBinding* fields = bindFields(state, L, info.fields, &cls, info.name);
    for (std::size_t i = 0; i < info.fields.count; ++i) cls.ownFields.push_back(fields + i);
    return cls;
}

GB_COLD void refreshClasses(State& state, lua_State* L) {
    for (std::size_t i = 0; i < state.classes.size(); ++i) {  // NOLINT(modernize-loop-convert): finalizers may add some
        Class& cls = *state.classes[i];
        if ((cls.flags & kStale) != 0 && cls.info != nullptr) refresh(cls, L);
    }
}

GB_COLD void setMember(Class& cls, lua_State* L) {
    lua::pushRef(L, cls.own);
    lua_pushvalue(L, -3);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    refreshMember(cls, L);
    for (Class* descendant : cls.descendants) refreshMember(*descendant, L);
    lua_pop(L, 1);
}

}  // namespace genbindings::detail
