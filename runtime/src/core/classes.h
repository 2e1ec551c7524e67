// A C++ class as one state knows it: its bases, its members and its Lua tables.
#pragma once

#include <array>
#include <string_view>

#include "state.h"

namespace genbindings::detail {

/// One Lua function: the overloads of a name. It is plain data in Lua's memory, so it outlasts every finalizer.
struct Binding {
    State* state;
    List<Overload> overloads;
    Class* owner;
    const char* scope;
    TypeKey selfKey = typeKey<void>;  // the owner's, once it has had a `self`
    // By number of arguments: the position from 1 of the only overload that takes that many, once it is known.
    std::array<std::uint8_t, 8> onlyFitting{};
    // The last choice for a lone argument that was a mutable object, if its class alone decided.
    const Class* lastArgument = nullptr;
    const Overload* lastChoice = nullptr;
};

struct FieldBinding {
    Binding binding;
    Overload getter;
    Overload setter;
    const Field* field;
    const char* key;  // Lua's own copy of the name
    FieldKind kind;
    int cacheKey;  // of a member's handle, in its owner's Lua table
};

struct Ancestor {
    Class* cls;
    std::ptrdiff_t offset;
    const BaseInfo* info;  // null for the class itself
    int distance;
    bool isVirtual;

    void* locate(void* object) const { return isVirtual ? info->up(object) : static_cast<char*>(object) + offset; }
};

/// The way from an object to itself, or to a base that is not virtual.
struct Cast {
    TypeKey key;
    std::ptrdiff_t offset;

    void* apply(void* object) const { return static_cast<char*>(object) + offset; }
};

/// Where a pointer to a polymorphic base leads, for one dynamic type.
struct Descent {
    ClassToken type;
    std::ptrdiff_t origin;  // of the base in the complete object, which may hold it more than once
    Class* cls;
    std::ptrdiff_t offset;  // from the complete object
    Descent* next;
};

inline constexpr std::array<const char*, 21> kOperatorNames = {
    "__eq",  "__lt",  "__le",  "__add", "__sub",  "__mul",  "__div",      "__mod",   "__band",  "__bor",     "__bxor",
    "__shl", "__shr", "__unm", "__len", "__bnot", "__call", "__tostring", "__pairs", "__index", "__newindex"};
inline constexpr std::size_t kEquals = 0;
inline constexpr std::size_t kFirstArithmetic = 3;
inline constexpr std::size_t kFirstUnary = 13;
inline constexpr std::size_t kCallOperator = 16;
inline constexpr std::size_t kToString = 17;
inline constexpr std::size_t kPairs = 18;
inline constexpr std::size_t kGetElement = 19;
inline constexpr std::size_t kSetElement = 20;

// Flags of a Class, above those of its ClassInfo.
inline constexpr unsigned kHasAliases = 1U << 16U;   // a base has an address of its own
inline constexpr unsigned kNeedsRecord = 1U << 17U;  // even if it is small
inline constexpr unsigned kStale = 1U << 18U;        // its flattened members must be rebuilt
inline constexpr unsigned kHasStatics = 1U << 19U;
inline constexpr unsigned kHasWeight = 1U << 20U;
// Its objects have been seen to fit in a userdata without padding: with a record, or without one.
inline constexpr unsigned kPlainObject = 1U << 29U;
inline constexpr unsigned kPlainValue = 1U << 30U;

inline constexpr std::size_t kLongestInternedString = 40;

struct OwnOperator {
    std::size_t which;
    Binding* binding;
};

struct Class {
    State* state = nullptr;
    TypeKey key = nullptr;
    const char* name = nullptr;
    const ClassInfo* info = nullptr;  // null while it is opaque
    unsigned flags = 0;
    std::uint32_t size = 0;
    Ancestor self{};

    // References in the registry.
    int metatable = LUA_NOREF;
    int valueMetatable = LUA_NOREF;  // without __gc, for small values
    int table = LUA_NOREF;           // what scripts see: empty, so that every write is noticed
    int own = LUA_NOREF;             // its own members; a null light userdata hides an inherited one
    int constants = LUA_NOREF;       // the set of those that scripts cannot replace
    int members = LUA_NOREF;         // with the inherited ones

    std::array<Cast, 16> recentCasts{};
    PointerMap casts;   // TypeKey -> Ancestor, whose class is null for "no"
    PointerMap fields;  // an interned name -> FieldBinding
    std::vector<Ancestor> ancestors;
    std::vector<Class*> descendants;
    std::vector<FieldBinding*> ownFields;
    std::vector<FieldBinding*> allFields;
    std::vector<OwnOperator> ownOperators;
    std::vector<Binding*> operators;  // grouped by operator; see operatorStart
    std::array<std::uint16_t, kOperatorNames.size() + 1> operatorStart{};
    Descent* descents = nullptr;
    Binding* constructors = nullptr;
    const Ancestor* counted = nullptr;  // the class or base that has the CountInfo
    Class* subclass = nullptr;
    bool frozen = false;
    bool hasScriptMetamethods = false;  // among its own members

    /// The class itself or a base of it, or null.
    const Ancestor* ancestor(TypeKey wanted) {
        if (wanted == key) return &self;
        const auto* found = casts.find<Ancestor>(wanted);
        if (GB_UNLIKELY(found == nullptr)) return searchAncestors(wanted);
        return found->cls != nullptr ? found : nullptr;
    }
    const Ancestor* searchAncestors(TypeKey wanted);
    /// Where a cast to that type is remembered. It may hold another.
    Cast& recentCast(TypeKey wanted) {
        return recentCasts[reinterpret_cast<std::uintptr_t>(wanted) / sizeof(TypeName) % recentCasts.size()];
    }
    void rememberCast(TypeKey wanted, const Ancestor& found) {
        if (!found.isVirtual) recentCast(wanted) = {wanted, found.offset};
    }
    FieldBinding* field(const char* internedName, std::size_t length) const {
        if (GB_LIKELY(length <= kLongestInternedString)) return fields.find<FieldBinding>(internedName);
        return searchFields({internedName, length});
    }
    FieldBinding* searchFields(std::string_view longName) const;
    bool hasOperator(std::size_t which) const { return operatorStart[which] != operatorStart[which + 1]; }
    void forgetDescents();
    void clear();
};

inline const CountInfo& countingOf(const Class& cls) { return *cls.counted->cls->info->counting; }

/// Needs Lua errors to be allowed. A type that no module describes gets an opaque class.
Class& declareClass(State& state, lua_State* L, TypeKey key);
Class& declareClassProtected(Call& call, TypeKey key);

inline Class& classFor(Call& call, TypeKey key) {
    auto* cls = call.state->classByKey.find<Class>(key);
    return GB_LIKELY(cls != nullptr) ? *cls : declareClassProtected(call, key);
}

/// The class whose table is at that index, or null.
inline Class* classOfTable(State& state, lua_State* L, int index) {
    return lua_type(L, index) == LUA_TTABLE ? state.classByTable.find<Class>(lua_topointer(L, index)) : nullptr;
}

/// The class that the Lua subclass at an index extends, or null.
Class* extendedClass(State& state, lua_State* L, int index);

/// Copies text into Lua's memory for good, as the string that scripts' equal strings share. May raise.
const char* intern(State& state, lua_State* L, const char* text);

}  // namespace genbindings::detail
