// One call between Lua and C++: its arguments, its temporaries and its results.
//
// A refused argument is a C++ exception, which becomes a Lua error once the wrapper's frames are gone. Lua's own
// errors (any allocation may raise one) are let loose only where no C++ object is alive; see Call::protect.
#pragma once
#include "genbindings/hide_macros.h"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>

#include "genbindings/description.h"
#include "genbindings/lua_api.h"

namespace genbindings {

/// Moves values of one type between C++ and Lua. Specialize it for your own; see docs/runtime-api.md.
template <class T, class = void>
struct Converter;

inline constexpr int kNoMatch = 1 << 20;

class Nested;

namespace detail {

struct Binding;
struct Handle;
struct Record;
struct State;

inline constexpr std::size_t kSmallValueSize = 64;

template <class T>
inline constexpr bool kIsSmallValue = std::is_trivially_copyable_v<T> && sizeof(T) <= kSmallValueSize;

struct Layout {
    TypeKey key;
    std::uint32_t size;
    std::uint16_t alignment;
    bool small;
    void (*destruct)(void*);
};

template <class T>
constexpr auto destructorOf() -> void (*)(void*) {
    if constexpr (std::is_trivially_destructible_v<T> || !std::is_destructible_v<T>) {
        return nullptr;
    } else {
        return destruct<T>;
    }
}

template <class T>
inline constexpr Layout layoutOf{typeKey<T>, sizeof(T), alignof(T), kIsSmallValue<T>, destructorOf<T>()};

/// The notes that are looked for again. Their functions cannot tell them apart, since each shared object has its own.
enum class NoteKind : std::uint8_t {
    Other,
    Pin,
    Leaving,
    Destroyed,
    Permitted,
    Disturbed,
    Offered,
    Lingering,
    Thrown,
    Copied,
    Walked,

    CatchUp
};

/// Something that a call owns, or has left to do, until it returns.
struct Temporary {
    Temporary* next;
    void* object;
    std::size_t size;
    void (*destruct)(void*);
    void (*finish)(Call&, void* object, bool succeeded);
    bool onHeap;
    NoteKind kind;
};

// How an object is asked for, or handed to Lua.
inline constexpr unsigned kMutable = 1U << 0U;
inline constexpr unsigned kNullable = 1U << 1U;  // nil or genbindings.null
inline constexpr unsigned kAddressEscapes = 1U << 2U;
inline constexpr unsigned kConvertible = 1U << 3U;  // a table, string or number may stand for it
inline constexpr unsigned kCopied = 1U << 4U;       // not needed once it is read
inline constexpr unsigned kUnrooted = 1U << 5U;     // not borrowed from the call's object
inline constexpr unsigned kScoped = 1U << 6U;       // valid until the callback returns
inline constexpr unsigned kTakesNull = 1U << 12U;   // genbindings.null, but not nil
inline constexpr unsigned kNeverNull = 1U << 13U;   // a pointer that takes neither
inline constexpr unsigned kText = 1U << 14U;        // a C string
inline constexpr unsigned kSized = 1U << 15U;       // it may hold a NUL

// A call's progress, above its overload's flags.
inline constexpr unsigned kCatches = 1U << 16U;      // a wrapper is running, so an exception reaches a script
inline constexpr unsigned kProtected = 1U << 17U;    // inside protect()
inline constexpr unsigned kNeedsFinish = 1U << 18U;  // has temporaries or deferred text
inline constexpr unsigned kDeferredText = 1U << 19U;
inline constexpr unsigned kIntoScratch = 1U << 20U;  // a constructor is making a temporary
inline constexpr unsigned kRehearsing = 1U << 21U;   // checks moves without making them
inline constexpr unsigned kAwaiting = 1U << 22U;
inline constexpr unsigned kDestroying = 1U << 23U;
inline constexpr unsigned kInvocation = 1U << 24U;  // C++ is calling Lua
inline constexpr unsigned kDefersText = 1U << 25U;
inline constexpr unsigned kInScratch = 1U << 26U;   // storage() has handed out `lastScratch`
inline constexpr unsigned kConverting = 1U << 27U;  // an implicit conversion is under way, and allows no second
inline constexpr unsigned kInTable = 1U << 28U;     // `self` is a temporary that a table is copied to or from
inline constexpr unsigned kReadsSlots = 1U << 30U;  // it may read the stack without the API
inline constexpr unsigned kRanking = 1U << 31U;

/// The runtime's view of a call. Only what the hot path reads is initialised; flags guard the rest.
struct CallData {  // NOLINT(cppcoreguidelines-pro-type-member-init)
    static constexpr int kMaxOperands = 16;
    static constexpr std::size_t kScratchSize = 384;

    lua_State* L;
    State* state;
    Call* outer;
    const Binding* binding;
    const Overload* overload;
    void* selfObject;
    Handle* selfHandle;
    const Nested* path;
    Record* created;       // under construction
    unsigned operandMask;  // by stack index
    int checkedIndex;      // of `checkedHandle`, or 0
    int base;              // the stack index below the first argument
    int firstArgument;     // for messages, while `base` moves into a table
    int count;
    unsigned flags;
    int rankedByClass;      // counts parameters that have looked at no more than an object's class
    Handle* checkedHandle;  // the argument that choosing an overload looked at last

    Temporary* temporaries;  // from here to `text`: with kNeedsFinish
    std::size_t scratchUsed;
    const char* text;
    std::size_t textSize;
    Temporary* lastScratch;
    const Layout* lastLayout;
    Handle* operands[kMaxOperands];
    alignas(std::string) char newText[sizeof(std::string)];
    alignas(std::max_align_t) char scratch[kScratchSize];
};

}  // namespace detail

class Call : public detail::CallData {
public:
    // Arguments count from 1, after the object.

    template <class T>
    T& self() const {
        return *static_cast<T*>(selfObject);
    }
    /// A reference to an object, a plain value, or else a reference to a converted copy that the call owns.
    template <class Parameter>
    decltype(auto) arg(int position);
    int stackIndex(int position) const { return base + position; }
    /// Whether nothing but nil is given from this position on.
    bool omits(int position) const { return position > count || onlyNilFrom(position); }
    void refuseNil(int position);

    /// Pushes a value, and returns the number of Lua values that it made. An lvalue object is borrowed.
    template <class T>
    int push(T&& value);
    /// Like push, for a wrapper's only result: `return call.result(value);`
    template <class T>
    int result(T&& value);
    /// Pushes a member of `self`, which is const if `self` is.
    template <class T>
    int member(T& value);
    int pushSelf();

    /// Memory for an object that Lua will own: `::new (call.storage<T>()) T(...); return call.adopt();`
    template <class T>
    void* storage() {
        return allocateObject(detail::layoutOf<T>);
    }
    int adopt();
    /// Likewise for a std::string that is the only result. It spares the wrapper the code that destroys one.
    void* textStorage() { return newText; }
    int adoptText();

    // Lifetime rules. They go between reading the arguments and calling C++. Position 0 is `self`.

    void keep(int position);
    void destroys(int position);
    /// Makes the pushed results, and the objects in their tables, views into that argument.
    int view(int position, int results);

    /// Runs `body`, which may use all of Lua's API but must hold no object that has a destructor. It starts with an
    /// empty stack, and what it pushes stays pushed. A Lua error comes out as a ScriptError.
    template <class Body>
    void protect(Body body) {
        protect([](Call&, void* context) { (*static_cast<Body*>(context))(); }, &body);
    }

    /// Refuses the value at a stack index: "expected integer, got string".
    [[noreturn]] void mismatch(int index, const char* expected);
    [[noreturn]] void refuse(int index, const std::string& problem);
    [[noreturn]] void fail(const char* problem);

    // For converters, by stack index.

    bool boolean(int index);
    int int32(int index);
    std::int64_t integer(int index, std::int64_t min, std::int64_t max);
    std::uint64_t uint64(int index);
    double number(int index);
    const char* string(int index, std::size_t& size);
    /// A string that stays valid until the call returns.
    const char* pinnedString(int index, std::size_t& size);
    const char* cString(int index, unsigned how);
    std::string& stringCopy(int index);
    void* lightPointer(int index);
    void* object(int index, TypeKey key, unsigned how);
    bool isNil(int index) const { return lua_type(L, index) <= LUA_TNIL; }
    /// Nil or `genbindings.null`.
    bool isNull(int index) const;
    /// Whether the value stands for a null pointer. Refuses it if `how` does not allow that.
    bool passesNull(int index, unsigned how, const char* expected = "a value that is not nil");

    int matchBoolean(int index);
    int matchInteger(int index, std::int64_t min, std::int64_t max, int cost);
    int matchNumber(int index, int cost);
    int matchString(int index, int cost);
    int matchObject(int index, TypeKey key, unsigned how);

    // These three return 1, so that a wrapper can end in a jump to them.
    int pushBoolean(bool value);
    int pushInteger(std::int64_t value);
    int pushNumber(double value);
    void pushInt64(std::int64_t value);
    void pushUint64(std::uint64_t value);
    void pushLightPointer(void* pointer);
    void pushText(const char* data, std::size_t size);
    int returnText(const char* data, std::size_t size);
    /// For a string that the wrapper does not own.
    int returnBorrowedText(const std::string& borrowed);
    /// Returns the object's record, or null if the object is null or became a table.
    detail::Record* pushObject(void* object, TypeKey key, unsigned how);
    void takeSelf(TypeKey key, unsigned how);
    int returnObject(void* object, TypeKey key, unsigned how);
    bool selfIsConst() const;
    void reserveStack(int slots);

    /// An object that the call owns.
    template <class T, class Make>
    T& temporary(Make&& make) {
        detail::Temporary& slot = addTemporary(sizeof(T), alignof(T));
        T* made = ::new (slot.object) T(make());
        slot.destruct = detail::destructorOf<T>();
        return *made;
    }

    detail::Temporary& addTemporary(std::size_t size, std::size_t alignment);
    void protect(void (*body)(Call&, void*), void* context, int passedIndex = 0);
    void* allocateObject(const detail::Layout& layout);
    bool ownsTemporary(const void* address) const;
    bool onlyNilFrom(int position) const;
};

/// Marks a converter's descent into a table: it limits the depth, and puts the key into error messages.
class Nested {
public:
    static constexpr int kMaxDepth = 100;
    static constexpr int kMaxTables = 1 << 20;

    Nested(Call& call, int tableIndex);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { call_.path = outer; }

    void atElement(std::size_t position) { element = position; }
    void atKey(int stackIndex) { keyIndex = stackIndex; }

    const Nested* const outer;
    const int table;
    const int depth;
    std::size_t element = 0;
    int keyIndex = 0;

private:
    Call& call_;
    const Nested& root_;
    mutable int tablesSeen_ = 0;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
