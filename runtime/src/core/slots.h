// Reads the stack of Lua 5.3 and 5.4 through copies of its structs, which saves a call into Lua for each look.
//
// Nothing else knows those structs, and nothing that the collector tracks is written. A state uses them only if
// layoutHolds() in it, and GB_PUBLIC_LUA_API turns them off. Whatever is not found here is then asked for through the
// API.
#pragma once

#include <cstring>

#include "state.h"

namespace genbindings::detail {

#if (LUA_VERSION_NUM == 503 || LUA_VERSION_NUM == 504) && !defined(GB_PUBLIC_LUA_API)
inline constexpr bool kMayReadSlots = true;
#define GB_AFTER_SLOTS GB_NOINLINE  // a second try, for which the first should save no registers
#else
inline constexpr bool kMayReadSlots = false;
#define GB_AFTER_SLOTS GB_INLINE
#endif

template <int Version>
struct LuaLayout {
    static constexpr bool kIs53 = Version == 503;
    using Tag = std::conditional_t<kIs53, int, unsigned char>;
    union Value {
        void* pointer;
        lua_Integer integer;
        lua_Number number;
    };
    struct Cell {
        Value value;
        Tag tag;
    };
    struct Thread {
        void* next;
        unsigned char bytes[6];
        void* top;
        void* global;
        void* frame;  // which starts with the address of the running function's cell
    };
    struct Closure {
        void* next;
        unsigned char bytes[3];
        void* gray;
        lua_CFunction function;
        Cell firstUpvalue;
    };
    struct Text {
        void* next;
        unsigned char bytes[3];
        unsigned char shortLength;
        unsigned hash;
        void* link;
    };
    struct Userdata53 {
        void* next;
        unsigned char bytes[3];
        void* metatable;
        std::size_t size;
        Value userValue;
    };
    struct Userdata54 {
        void* next;
        unsigned char bytes[2];
        unsigned short userValues;
        std::size_t size;
        void* metatable;
        void* gray;
        Cell userValue;
    };
    using Userdata = std::conditional_t<kIs53, Userdata53, Userdata54>;

    static constexpr Tag kVariant = 16;
    static constexpr Tag kCollectable = 64;
    static constexpr Tag kInteger = LUA_TNUMBER | (kIs53 ? kVariant : 0);
    static constexpr Tag kFloat = LUA_TNUMBER | (kIs53 ? 0 : kVariant);
    static constexpr Tag kShortText = LUA_TSTRING | kCollectable;
    static constexpr Tag kUserdata = LUA_TUSERDATA | kCollectable;
};

/// Lua's types are not ours, so its memory is read as bytes.
template <class T>
GB_INLINE T loadAt(const void* address, std::size_t offset) {
    T value;
    std::memcpy(&value, static_cast<const char*>(address) + offset, sizeof(T));
    return value;
}

/// A value on the stack, until the next call into Lua. Each reader is false or null for any other kind of value.
template <class Layout>
class CellOf {
public:
    /// One of which nothing is known.
    CellOf() = default;
    explicit CellOf(const char* address) : address_(address), tag_(loadAt<Tag>(address, offsetof(Cell, tag))) {}

    GB_INLINE int type() const { return address_ != nullptr ? tag_ & kTypeBits : LUA_TNONE; }
    GB_INLINE bool integer(std::int64_t& value) const {
        if (GB_UNLIKELY(tag_ != Layout::kInteger)) return false;
        value = read<lua_Integer>();
        return true;
    }
    GB_INLINE bool number(double& value) const {
        if (tag_ == Layout::kFloat) {
            value = static_cast<double>(read<lua_Number>());
            return true;
        }
        if (GB_UNLIKELY(tag_ != Layout::kInteger)) return false;
        value = static_cast<double>(static_cast<lua_Number>(read<lua_Integer>()));
        return true;
    }
    GB_INLINE bool boolean(bool& value) const {
        if (GB_UNLIKELY((tag_ & kTypeBits) != LUA_TBOOLEAN)) return false;
        value = Layout::kIs53 ? read<int>() != 0 : tag_ != LUA_TBOOLEAN;
        return true;
    }
    /// Only for a string that is short enough to be interned.
    GB_INLINE const char* shortText(std::size_t& size) const {
        if (GB_UNLIKELY(tag_ != Layout::kShortText)) return nullptr;
        const char* text = object();
        size = loadAt<unsigned char>(text, offsetof(Text, shortLength));
        return text + sizeof(Text);
    }
    /// Like toPossibleHandle.
    GB_INLINE Handle* possibleHandle() const {
        if (GB_UNLIKELY(tag_ != Layout::kUserdata)) return nullptr;
        char* header = object();
        if constexpr (!Layout::kIs53) {
            if (GB_UNLIKELY(loadAt<unsigned short>(header, offsetof(Userdata, userValues)) != 1)) return nullptr;
        }
        if (GB_UNLIKELY(loadAt<std::size_t>(header, offsetof(Userdata, size)) < sizeof(Handle))) return nullptr;
        return reinterpret_cast<Handle*>(header + sizeof(Userdata));
    }
    GB_INLINE char* object() const {
        auto* pointer = read<char*>();
        GB_ASSUME(pointer != nullptr);
        return pointer;
    }
    template <class T>
    GB_INLINE T read() const {
        return loadAt<T>(address_, offsetof(Cell, value));
    }

private:
    using Cell = typename Layout::Cell;
    using Tag = typename Layout::Tag;
    using Text = typename Layout::Text;
    using Userdata = typename Layout::Userdata;
    static constexpr Tag kTypeBits = 15;

    const char* address_ = nullptr;
    Tag tag_ = LUA_TNIL;
};

/// The stack of the running C function, until the next call into Lua. Indices are positive.
template <class Layout>
class SlotsOf {
public:
    static constexpr unsigned kAccess = kReadsSlots;

    explicit SlotsOf(lua_State* L)
        : function_(loadAt<const char*>(loadAt<void*>(L, offsetof(Thread, frame)), 0)),
          top_(loadAt<const char*>(L, offsetof(Thread, top))) {}

    GB_INLINE int top() const { return static_cast<int>(used() / sizeof(Cell)) - 1; }
    GB_INLINE bool hasTop(int top) const { return used() == static_cast<std::size_t>(top + 1) * sizeof(Cell); }
    GB_INLINE CellOf<Layout> cell(int index) const {
        const std::size_t offset = static_cast<unsigned>(index) * sizeof(Cell);
        return GB_LIKELY(offset < used() && index > 0) ? CellOf<Layout>(function_ + offset) : CellOf<Layout>();
    }
    GB_INLINE Handle* possibleHandle(int index) const { return cell(index).possibleHandle(); }
    /// The stack must not be empty.
    GB_INLINE CellOf<Layout> last() const { return CellOf<Layout>(top_ - sizeof(Cell)); }
    /// For a value on top that is a handle or nil.
    GB_INLINE Handle* lastAsOurs() const { return last().possibleHandle(); }
    GB_INLINE int type(int index) const { return cell(index).type(); }
    /// The address that all strings equal to this one share, or null.
    GB_INLINE const char* name(int index) const {
        std::size_t size = 0;
        return cell(index).shortText(size);
    }
    template <class T>
    GB_INLINE T& upvalue() const {
        return *loadAt<T*>(CellOf<Layout>(function_).object(), offsetof(Closure, firstUpvalue));
    }

private:
    using Cell = typename Layout::Cell;
    using Closure = typename Layout::Closure;
    using Thread = typename Layout::Thread;

    GB_INLINE std::size_t used() const { return static_cast<std::size_t>(top_ - function_); }

    const char* function_;
    const char* top_;
};

template <class Layout>
GB_INLINE void moveTop(lua_State* L, int cells) {
    constexpr std::size_t kTop = offsetof(typename Layout::Thread, top);
    const char* top = loadAt<char*>(L, kTop) + cells * static_cast<std::ptrdiff_t>(sizeof(typename Layout::Cell));
    std::memcpy(reinterpret_cast<char*>(L) + kTop, static_cast<const void*>(&top), sizeof top);
}

template <class Layout, class Scalar>
GB_INLINE void pushCell(lua_State* L, Scalar scalar, int tag) {
    using Cell = typename Layout::Cell;
    char* top = loadAt<char*>(L, offsetof(typename Layout::Thread, top));
    moveTop<Layout>(L, 1);
    const auto narrowTag = static_cast<typename Layout::Tag>(tag);
    if constexpr (Layout::kIs53 && sizeof(Cell) == 16) {  // that Lua copies a cell as a whole
        std::uint64_t value = 0;
        std::uint64_t rest = 0;
        std::memcpy(&value, &scalar, sizeof scalar);
        std::memcpy(&rest, &narrowTag, sizeof narrowTag);
        platform::storeTogether(top, value, rest);
    } else {
        std::memcpy(top, &scalar, sizeof scalar);
        std::memcpy(top + offsetof(Cell, tag), &narrowTag, sizeof narrowTag);
    }
}

template <class Layout>
GB_INLINE void pushScalar(lua_State* L, lua_Integer value) {
    pushCell<Layout>(L, value, Layout::kInteger);
}

template <class Layout>
GB_INLINE void pushScalar(lua_State* L, lua_Number value) {
    pushCell<Layout>(L, value, Layout::kFloat);
}

template <class Layout>
GB_INLINE void pushScalar(lua_State* L, bool value) {
    pushCell<Layout>(L, static_cast<int>(value), LUA_TBOOLEAN | (value && !Layout::kIs53 ? Layout::kVariant : 0));
}

/// Without upvalues, a C function is no object but an address.
template <class Layout>
GB_INLINE void pushScalar(lua_State* L, lua_CFunction value) {
    pushCell<Layout>(L, value, LUA_TFUNCTION | Layout::kVariant);
}

/// The same through the API.
class ApiStack {
public:
    static constexpr unsigned kAccess = 0;

    explicit ApiStack(lua_State* L) : L_(L) {}

    int top() const { return lua_gettop(L_); }
    bool hasTop(int top) const { return lua_gettop(L_) == top; }
    Handle* possibleHandle(int index) const { return toPossibleHandle(L_, index); }
    Handle* lastAsOurs() const { return static_cast<Handle*>(lua_touserdata(L_, -1)); }
    int type(int index) const { return lua_type(L_, index); }
    /// It turns a number into a string.
    const char* name(int index) const { return lua_tolstring(L_, index, nullptr); }
    template <class T>
    T& upvalue() const {
        return detail::upvalue<T>(L_);
    }

private:
    lua_State* L_;
};

using ThisLayout = LuaLayout<LUA_VERSION_NUM>;
using DirectStack = std::conditional_t<kMayReadSlots, SlotsOf<ThisLayout>, ApiStack>;

inline bool readsSlots(const State& state) { return kMayReadSlots && state.slotAccess != 0; }
GB_INLINE bool readsSlots(const Call& call) { return kMayReadSlots && GB_LIKELY((call.flags & kReadsSlots) != 0); }

GB_INLINE CellOf<ThisLayout> cellAt(const Call& call, int index) {
    return readsSlots(call) ? SlotsOf<ThisLayout>(call.L).cell(index) : CellOf<ThisLayout>();
}

GB_INLINE Handle* possibleHandleAt(const Call& call, int index) {
    return readsSlots(call) && index > 0 ? cellAt(call, index).possibleHandle() : toPossibleHandle(call.L, index);
}

#if LUA_VERSION_NUM >= 503

/// Pushes a value of each kind, and compares. A pointer is followed only once the API has confirmed it.
template <class Layout>
GB_COLD bool valuesAgree(lua_State* L) {
    const auto last = [L] { return SlotsOf<Layout>(L).cell(lua_gettop(L)); };
    const auto startsAt = [&](const void* memory, std::size_t header) {
        return last().template read<std::uintptr_t>() == reinterpret_cast<std::uintptr_t>(memory) - header;
    };
    std::int64_t integer = 0;
    double number = 0;
    bool truth = false;
    lua_pushinteger(L, -7);
    bool agree = last().integer(integer) && integer == -7 && last().number(number) && number == -7;
    lua_pushnumber(L, 2.5);
    agree = agree && !last().integer(integer) && last().number(number) && number == 2.5;
    for (const bool pushed : {false, true}) {
        lua_pushboolean(L, static_cast<int>(pushed));
        agree = agree && last().boolean(truth) && truth == pushed;
    }
    for (const std::size_t length : {1, 7}) {
        std::size_t size = 0;
        const char* text = lua_pushlstring(L, "a sample", length);
        agree =
            agree && startsAt(text, sizeof(typename Layout::Text)) && last().shortText(size) == text && size == length;
    }
    for (const std::size_t size : {sizeof(Handle) - 1, sizeof(Handle)}) {
        void* memory = lua_newuserdata(L, size);
        agree = agree && startsAt(memory, sizeof(typename Layout::Userdata)) &&
                last().possibleHandle() == (size == sizeof(Handle) ? memory : nullptr);
    }
    lua_pushnil(L);
    lua_pushlightuserdata(L, L);
    lua_newtable(L);
    lua_pushthread(L);
    for (int index = 1; agree && index <= lua_gettop(L); ++index)
        agree = SlotsOf<Layout>(L).type(index) == lua_type(L, index);
    return agree;
}

template <class Layout>
GB_COLD bool pushesAgree(lua_State* L) {
    lua_settop(L, 0);
    pushScalar<Layout>(L, lua_Integer{-7});
    pushScalar<Layout>(L, lua_Number{2.5});
    pushScalar<Layout>(L, false);
    pushScalar<Layout>(L, true);
    pushScalar<Layout>(L, lua_gettop);
    return lua_gettop(L) == 5 && lua_tocfunction(L, 5) == lua_gettop && lua_isinteger(L, 1) != 0 &&
           lua_tointeger(L, 1) == -7 && lua_tonumber(L, 2) == 2.5 && lua_isboolean(L, 3) && lua_toboolean(L, 3) == 0 &&
           lua_isboolean(L, 4) && lua_toboolean(L, 4) != 0;
}

template <class Layout>
GB_COLD int checkLayout(lua_State* L) {
    lua_Debug running;
    bool holds = lua_getstack(L, 0, &running) != 0 &&
                 loadAt<void*>(L, offsetof(typename Layout::Thread, frame)) == static_cast<void*>(running.i_ci);
    holds = holds && SlotsOf<Layout>(L).top() == 0;
    lua_getinfo(L, "f", &running);
    const auto* closure = static_cast<const char*>(lua_topointer(L, 1));
    holds = holds && SlotsOf<Layout>(L).top() == 1 && SlotsOf<Layout>(L).cell(1).object() == closure &&
            lua_upvalueid(L, 1, 1) == closure + offsetof(typename Layout::Closure, firstUpvalue) &&
            &SlotsOf<Layout>(L).template upvalue<lua_State>() == L;
    lua_pushboolean(L, static_cast<int>(holds && valuesAgree<Layout>(L) && pushesAgree<Layout>(L)));
    return 1;
}

#endif

/// Whether this Lua's structs are as the layout says. May raise.
template <class Layout>
GB_COLD bool layoutHolds([[maybe_unused]] lua_State* L) {
#if LUA_VERSION_NUM >= 503
    pushClosure(L, checkLayout<Layout>, L);
    lua_call(L, 0, 1);
    const bool holds = lua_toboolean(L, -1) != 0;
    lua_pop(L, 1);
    return holds;
#else
    return false;
#endif
}

}  // namespace genbindings::detail
