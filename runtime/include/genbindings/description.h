// The constant tables with which generated code describes a module to the runtime.
#pragma once
#include "genbindings/hide_macros.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <typeinfo>

#include "genbindings/platform.h"

struct lua_State;

namespace genbindings {

class Call;

namespace detail {
struct Record;
struct State;
}  // namespace detail

/// Does one call's work, and returns how many results it pushed.
using Wrapper = int (*)(Call&);
/// Says how well the value at a stack index suits a parameter. Lower is better.
using Matcher = int (*)(Call&, int index);

/// Names a C++ type across modules: by its RTTI, or else by a text that holds its name.
struct TypeName {
    const std::type_info* info;
    const char* text;

    const char* name() const { return info != nullptr ? info->name() : text; }
    bool operator==(const TypeName& other) const { return this == &other || std::strcmp(name(), other.name()) == 0; }
    bool operator!=(const TypeName& other) const { return !(*this == other); }
};
using TypeKey = const TypeName*;

/// Makes a key work for incomplete types, and for those whose library lacks their RTTI.
template <class T>
struct TypeTag {
#if GB_RTTI
    static constexpr TypeName name() { return {&typeid(TypeTag), nullptr}; }
#else
    static constexpr TypeName name() { return {nullptr, GB_SIGNATURE}; }
#endif
};
template <class T>
inline constexpr TypeName typeName = TypeTag<T>::name();
template <class T>
inline constexpr TypeKey typeKey = &typeName<T>;

/// A constant array of any length.
template <class T>
struct List {
    constexpr List() = default;
    template <std::size_t N>
    constexpr List(const T (&items)[N]) : first(items), count(N) {}
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + count; }

    const T* first = nullptr;
    std::size_t count = 0;
};

// Flags of an Overload or a Field.
inline constexpr unsigned kMethod = 1U << 0U;
inline constexpr unsigned kConst = 1U << 1U;  // a const object will do
inline constexpr unsigned kStatic = 1U << 2U;
inline constexpr unsigned kConstructor = 1U << 3U;
inline constexpr unsigned kSelfEscapes = 1U << 4U;      // the object's address may be stored or returned
inline constexpr unsigned kArgumentsEscape = 1U << 5U;  // likewise for const reference arguments
inline constexpr unsigned kVirtual = 1U << 6U;          // a Lua subclass may override it
inline constexpr unsigned kNoUnwind = 1U << 7U;         // a callback's error must not pass through it
inline constexpr unsigned kAwait = 1U << 8U;            // its last parameter is a completion callback
inline constexpr unsigned kImplicit = 1U << 9U;         // converts a string or number to its class
inline constexpr unsigned kHoldsObjects = 1U << 10U;    // C++ temporaries live until its result is pushed
inline constexpr unsigned kLenient = 1U << 11U;         // coerces its arguments
inline constexpr unsigned kProperty = 1U << 12U;
inline constexpr unsigned kCopiesContainers = 1U << 13U;  // its loop or its callbacks get tables rather than live views
inline constexpr unsigned kPositional = 1U << 14U;        // a setter whose field may be given by its position

/// Overloads of one name stand next to each other. A null wrapper hides an inherited name.
struct Overload {
    const char* signature;  // "move(dx: number, dy?: number)"; metamethods begin with two underscores
    Wrapper wrapper;
    std::uint8_t minArguments;
    std::uint8_t maxArguments;
    std::uint16_t flags = 0;
    const Matcher* matchers = nullptr;  // one per parameter, where a choice has to be made
};

/// What a getter pushes, where that allows a short cut.
enum class FieldKind : std::uint8_t {
    Any,
    Scalar,  // a number or boolean of `self`, and it cannot fail
    Member,  // always the same object inside `self`
};

/// A field, property or variable. The setter finds the new value as argument 1.
struct Field {
    const char* name;
    const char* type;
    Wrapper get;
    Wrapper set;
    std::uint16_t getFlags;
    std::uint16_t setFlags;
    FieldKind kind = FieldKind::Any;
};

struct Constant {
    const char* name;  // null for a macro that this compiler does not define
    std::int64_t value;
    bool isLarge = false;  // unsigned, and wrapped
};

/// For an enumerator or a macro.
template <class Integer>
constexpr Constant constant(const char* name, Integer value) {
    const auto wrapped = static_cast<std::int64_t>(value);
    return {name, wrapped, wrapped < 0 && value > Integer()};
}

/// An unambiguous public base, direct or not. A class lists each one before that base's own bases.
struct BaseInfo {
    TypeKey key;
    void* (*up)(void*);
    void* (*down)(void*);  // null if neither RTTI nor a rule can tell
    std::uint8_t distance;
    bool isVirtual;
};

/// How to keep objects outside their userdata, so that C++ can take them over.
struct HeapInfo {
    void* (*allocate)();
    void (*deallocate)(void*);
    void (*destroy)(void*);
    void (*share)(void* object, void* sharedPointer);  // set for enable_shared_from_this
};

/// An intrusive reference count, or a host that takes over new objects.
struct CountInfo {
    void (*retain)(void*);
    void (*release)(void*);
    long (*count)(void*);
    bool startsAtOne;
    void (*handOver)(void*) = nullptr;
};

/// Stands for the class of a complete object, as far as that is known.
class ClassToken {
public:
    enum Kind : std::uintptr_t { kTypeInfo, kVirtualTable, kBoundClass };

    constexpr ClassToken() = default;
    ClassToken(Kind kind, const void* address) : bits_(reinterpret_cast<std::uintptr_t>(address) | kind) {}

    explicit operator bool() const { return bits_ != 0; }
    bool operator==(ClassToken other) const { return bits_ == other.bits_; }
    /// Whether the two surely stand for different classes.
    bool contradicts(ClassToken other) const {
        if (bits_ == other.bits_ || !*this || !other || kind() != other.kind()) return false;
        return kind() != kTypeInfo || typeInfo() != other.typeInfo();  // each shared object may have its own
    }

private:
    Kind kind() const { return static_cast<Kind>(bits_ & 3U); }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::type_info& typeInfo() const { return *reinterpret_cast<const std::type_info*>(bits_); }

    std::uintptr_t bits_ = 0;
};

struct DynamicType {
    ClassToken type;
    void* object;
    bool byRule = false;  // the engine's own test decides, whose answer the token need not settle
};

// Flags of a ClassInfo.
inline constexpr unsigned kUnselected = 1U << 0U;  // gives way to a module that selects the class
inline constexpr unsigned kAggregate = 1U << 1U;
inline constexpr unsigned kTableForm = 1U << 2U;
inline constexpr unsigned kIdForm = 1U << 3U;
inline constexpr unsigned kLightForm = 1U << 4U;
inline constexpr unsigned kExtensible = 1U << 5U;
inline constexpr unsigned kTracked = 1U << 6U;
inline constexpr unsigned kLuaSubclass = 1U << 7U;     // stands in for the Lua subclasses of its first base
inline constexpr unsigned kNoParents = 1U << 8U;       // converts to its bases, but has none of their members
inline constexpr unsigned kHoldsAddresses = 1U << 9U;  // a copy may point to what its original keeps
inline constexpr unsigned kEndsFirst = 1U << 10U;      // in a cycle, since its destructor may use what it keeps

struct ClassInfo {
    const char* name;   // for messages: "game.Node"
    const char* paths;  // in the module's table, separated by spaces
    TypeKey key;
    std::uint32_t size;
    std::uint32_t flags;
    List<BaseInfo> bases = {};
    List<Overload> functions = {};
    List<Field> fields = {};
    DynamicType (*identify)(void*) = nullptr;
    const HeapInfo* heap = nullptr;
    const CountInfo* counting = nullptr;
    void (*findShare)(void* object, void* sharedPointer) = nullptr;  // for enable_shared_from_this
    std::size_t (*weigh)(const void* object) = nullptr;              // the bytes that it holds outside itself
    void (*watch)(void* object, const detail::State&, detail::Record&) noexcept = nullptr;  // see Reporting
};

/// What goes into one table of the module: a namespace, an enum, or a class that encloses an unscoped enum.
struct TableInfo {
    const char* path;
    const char* name;  // for messages
    List<Overload> functions;
    List<Field> variables;
    List<Constant> constants;
    const char* enumType = nullptr;  // as Field::type names it
};

/// What one generated source file holds.
struct ModulePart {
    List<const ClassInfo*> classes;
    List<TableInfo> tables;
};

struct ModuleInfo {
    List<const ModulePart*> parts;
    bool unwindsCallers = true;  // false if the bound code is compiled without exceptions
    bool writableConstants = false;
};

/// Pushes the module's table.
int openModule(lua_State* L, const ModuleInfo& module);
/// Merges the module into the global table of that name, or into the globals.
void registerModule(lua_State* L, const ModuleInfo& module, const char* globalTable);

namespace detail {

template <class Derived, class Base>
void* upcast(void* object) {
    return static_cast<Base*>(static_cast<Derived*>(object));
}

/// Of a complete object, whose first word leads to its virtual functions.
inline ClassToken virtualTableOf(const void* object) {
    return object != nullptr ? ClassToken(ClassToken::kVirtualTable, *static_cast<const void* const*>(object))
                             : ClassToken();
}

[[noreturn]] void throwBadAlloc();

template <class T, class = void>
inline constexpr bool kHasOwnNew = false;
template <class T>
inline constexpr bool kHasOwnNew<T, std::void_t<decltype(T::operator new(sizeof(T)))>> = true;
template <class T, class = void>
inline constexpr bool kHasOwnDelete = false;
template <class T>
inline constexpr bool kHasOwnDelete<T, std::void_t<decltype(T::operator delete(nullptr))>> = true;
template <class T, class = void>
inline constexpr bool kHasOwnSizedDelete = false;
template <class T>
inline constexpr bool kHasOwnSizedDelete<T, std::void_t<decltype(T::operator delete(nullptr, sizeof(T)))>> = true;
template <class T>
inline constexpr bool kOverAligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;

// These choose as `new T` and `delete` would, since C++ may end up deleting the object.
template <class T>
void* allocate() {
    if constexpr (kHasOwnNew<T>) {
        if (void* memory = T::operator new(sizeof(T))) return memory;
        throwBadAlloc();
    } else if constexpr (kOverAligned<T>) {
        return ::operator new(sizeof(T), std::align_val_t{alignof(T)});
    } else {
        return ::operator new(sizeof(T));
    }
}

template <class T>
void deallocate(void* memory) {
    if constexpr (kHasOwnDelete<T>) {
        T::operator delete(memory);
    } else if constexpr (kHasOwnSizedDelete<T>) {
        T::operator delete(memory, sizeof(T));
    } else if constexpr (kOverAligned<T>) {
        ::operator delete(memory, std::align_val_t{alignof(T)});
    } else {
        ::operator delete(memory);
    }
}

// The type is exact, or C++ itself chose to delete through it.
GB_PUSH_WARNINGS
GB_QUIET
template <class T>
void deleteObject(void* object) {
    delete static_cast<T*>(object);
}

template <class T>
void destruct(void* object) {
    static_cast<T*>(object)->~T();
}
GB_POP_WARNINGS

}  // namespace detail

template <class Derived, class Base>
constexpr BaseInfo base(std::uint8_t distance, bool isVirtual = false) {
    return {typeKey<Base>, detail::upcast<Derived, Base>, nullptr, distance, isVirtual};
}

template <class Derived, class Base>
constexpr BaseInfo polymorphicBase(std::uint8_t distance, bool isVirtual = false) {
    BaseInfo info = base<Derived, Base>(distance, isVirtual);
#if GB_RTTI
    info.down = [](void* object) -> void* { return dynamic_cast<Derived*>(static_cast<Base*>(object)); };
#endif
    return info;
}

/// `down` asks the engine whether a Base is a Derived.
template <class Derived, class Base>
constexpr BaseInfo testedBase(std::uint8_t distance, void* (*down)(void*)) {
    return {typeKey<Base>, detail::upcast<Derived, Base>, down, distance, false};
}

template <class T>
DynamicType identify(void* object) {
    T& typed = *static_cast<T*>(object);
    void* complete = platform::completeObject(static_cast<T*>(object));
#if GB_RTTI
    return {{ClassToken::kTypeInfo, &typeid(typed)}, complete};
#else
    return {detail::virtualTableOf(complete), complete != nullptr ? complete : GB_ADDRESS_OF(typed)};
#endif
}

/// For a class that has a test of the engine's. Its library may have no RTTI, even if this file does.
template <class T>
DynamicType identifyByRule(void* object) {
    if constexpr (std::is_polymorphic_v<T>) {
        if (void* complete = platform::completeObject(static_cast<T*>(object))) {
            return {detail::virtualTableOf(complete), complete, true};
        }
    }
    return {{}, object, true};
}

template <class T>
inline constexpr HeapInfo onHeap{detail::allocate<T>, detail::deallocate<T>, detail::deleteObject<T>, nullptr};
/// For objects that delete themselves, and so may hide their destructor.
template <class T>
inline constexpr HeapInfo countedOnHeap{detail::allocate<T>, detail::deallocate<T>, nullptr, nullptr};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
