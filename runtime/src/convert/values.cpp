// Reads, ranks and pushes numbers and strings.
#include <algorithm>
#include <cstdio>

#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "../core/slots.h"
#include "genbindings/containers.h"
#include "genbindings/packed.h"

namespace genbindings {
namespace detail {
namespace {

constexpr int kCostOfIntegerAsFloat = 11;
constexpr int kCostOfCharacter = 40;

bool lenient(const Call& call) { return (call.flags & kLenient) != 0; }

/// A whole number that came as a float, or under lenient rules anything that Lua converts to a number.
bool coerceToInteger(Call& call, int index, std::int64_t& value) {
    if (!lenient(call)) return lua::readWholeFloat(call.L, index, value);
    return lua_isnumber(call.L, index) != 0 && lua::truncate(static_cast<double>(lua_tonumber(call.L, index)), value);
}

/// Without integers, the upper half of uint64_t stands as itself rather than wrapping.
bool readLargeUnsigned(Call& call, int index, std::uint64_t& value) {
    if (lua::kHasIntegers || lua_type(call.L, index) != LUA_TNUMBER) return false;
    const auto number = static_cast<double>(lua_tonumber(call.L, index));
    if (!(number >= 0x1p63 && number < 0x1p64)) return false;
    value = static_cast<std::uint64_t>(number);
    return true;
}

/// Old scripts write a mask as -1 for an unsigned type, and as 0xFFFFFFFF for an int.
bool wrapsAround(const Call& call, std::int64_t value, std::int64_t min, std::int64_t max) {
    if (!lenient(call)) return false;
    return min == 0 ? value < 0 && value >= -max : min == INT32_MIN && value > max && value <= UINT32_MAX;
}

GB_COLD std::int64_t integerOrError(Call& call, int index, std::int64_t min, std::int64_t max) {
    std::int64_t value = 0;
    if (!lua::readInteger(call.L, index, value) && !coerceToInteger(call, index, value))
        call.mismatch(index, "integer");
    if (value >= min && value <= max) return value;
    if (wrapsAround(call, value, min, max)) return value < 0 ? value + max + 1 : value - (max - min + 1);
    char expected[80];
    std::snprintf(expected, sizeof expected, "integer from %lld to %lld", static_cast<long long>(min),
                  static_cast<long long>(max));
    call.mismatch(index, expected);
}

[[noreturn]] GB_COLD void refuseEnumerator(Call& call, int index, std::int64_t min, std::int64_t max) {
    call.refuse(index, join({"expected one of the enum's values, an integer from ", std::to_string(min), " to ",
                             std::to_string(max), ", got ", describe(call, index),
                             " (if C++ takes others, list the enum under open_enums)"}));
}

GB_COLD int int32OrError(Call& call, int index) {
    return static_cast<int>(integerOrError(call, index, INT32_MIN, INT32_MAX));
}

GB_COLD double coerceToNumber(Call& call, int index) {
    if (!lenient(call) || lua_isnumber(call.L, index) == 0) call.mismatch(index, "number");
    return static_cast<double>(lua_tonumber(call.L, index));
}

GB_COLD const char* coerceToString(Call& call, int index, std::size_t& size) {
    size = 0;
    if (lenient(call) && call.isNil(index)) return "";
    const auto* text = static_cast<const std::string*>(standardBase(call, index, typeKey<std::string>));
    if (text == nullptr && (!lenient(call) || lua_type(call.L, index) != LUA_TNUMBER)) call.mismatch(index, "string");
    const std::string copy = text != nullptr ? *text : "";  // allocating may run a finalizer that changes it
    protectWith(call, index, [&] {
        if (text != nullptr) return static_cast<void>(lua_pushlstring(call.L, copy.data(), copy.size()));
        lua_tostring(call.L, 1);
        lua_pushvalue(call.L, 1);
    });
    lua_replace(call.L, index);
    return lua_tolstring(call.L, index, &size);
}

// For what cellAt() cannot tell.

GB_AFTER_SLOTS bool booleanByApi(Call& call, int index) {
    if (GB_UNLIKELY(lua_type(call.L, index) != LUA_TBOOLEAN) && !(lenient(call) && call.isNil(index)))
        call.mismatch(index, "boolean");
    return lua_toboolean(call.L, index) != 0;
}

GB_AFTER_SLOTS int int32ByApi(Call& call, int index) {
    std::int64_t value = 0;
    if (GB_LIKELY(lua::readInteger(call.L, index, value) && value == static_cast<int>(value))) {
        return static_cast<int>(value);
    }
    return int32OrError(call, index);
}

GB_AFTER_SLOTS std::int64_t integerByApi(Call& call, int index, std::int64_t min, std::int64_t max) {
    std::int64_t value = 0;
    if (GB_LIKELY(lua::readInteger(call.L, index, value) && value >= min && value <= max)) return value;
    return integerOrError(call, index, min, max);
}

GB_AFTER_SLOTS double numberByApi(Call& call, int index) {
    if (GB_UNLIKELY(lua_type(call.L, index) != LUA_TNUMBER)) return coerceToNumber(call, index);
    return static_cast<double>(lua_tonumber(call.L, index));
}

GB_AFTER_SLOTS const char* stringByApi(Call& call, int index, std::size_t& size) {
    if (GB_LIKELY(lua_type(call.L, index) == LUA_TSTRING)) return lua_tolstring(call.L, index, &size);
    return coerceToString(call, index, size);
}

GB_AFTER_SLOTS int pushByApi(lua_State* L, bool value) {
    lua_pushboolean(L, static_cast<int>(value));
    return 1;
}

GB_AFTER_SLOTS int pushByApi(lua_State* L, std::int64_t value) {
    lua::pushInteger(L, value);
    return 1;
}

GB_AFTER_SLOTS int pushByApi(lua_State* L, double value) {
    lua_pushnumber(L, static_cast<lua_Number>(value));
    return 1;
}

template <class Scalar, class Value>
GB_INLINE int pushAs(Call& call, Value value) {
    if (!readsSlots(call)) return pushByApi(call.L, value);
    pushScalar<ThisLayout>(call.L, static_cast<Scalar>(value));
    return 1;
}

GB_INLINE bool readInteger(Call& call, int index, std::int64_t& value) {
    return cellAt(call, index).integer(value) || lua::readInteger(call.L, index, value);
}

}  // namespace

char readChar(Call& call, int index) {
    if (matchChar(call, index) == kCostOfCharacter) return *lua_tostring(call.L, index);
    return static_cast<char>(call.integer(index, std::numeric_limits<char>::min(), std::numeric_limits<char>::max()));
}

int matchChar(Call& call, int index) {
    if (lua_type(call.L, index) == LUA_TSTRING) return lua::rawLength(call.L, index) == 1 ? kCostOfCharacter : kNoMatch;
    return call.matchInteger(index, std::numeric_limits<char>::min(), std::numeric_limits<char>::max(),
                             kCostOfEnum - 1);
}

int returnCString(Call& call, const char* text) {
    if (text != nullptr) return call.returnText(text, std::strlen(text));
    lua_pushnil(call.L);
    return 1;
}

GB_DIRECT std::int64_t readEnumerator(Call& call, int index, std::int64_t min, std::int64_t max) {
    std::int64_t value = 0;
    if (!readInteger(call, index, value) && !coerceToInteger(call, index, value)) call.mismatch(index, "integer");
    if (GB_UNLIKELY(value < min || value > max) && !lenient(call)) refuseEnumerator(call, index, min, max);
    return value;
}

GB_DIRECT int matchEnumerator(Call& call, int index, std::int64_t min, std::int64_t max) {
    const int cost = call.matchInteger(index, min, max, kCostOfEnum);
    if (cost < kNoMatch || !lenient(call)) return cost;
    return call.matchInteger(index, INT64_MIN, INT64_MAX, kCostOfEnum + kCostOfCoercion);
}

const void* standardBase(Call& call, int index, TypeKey key) {
    Handle* handle = toHandle(call.L, index);
    const Ancestor* base = handle != nullptr ? handle->cls->ancestor(key) : nullptr;
    return base != nullptr && call.state->confirm(*handle) ? base->locate(handle->object) : nullptr;
}

void makeResultConst(Call& call) {
    if (Handle* handle = toHandle(call.L, -1)) handle->tag |= kConstHandle;
}

void newTable(Call& call, std::size_t elements, std::size_t keys) {
    constexpr std::size_t kLargestHint = 1U << 26U;
    call.reserveStack(4);
    lua_createtable(call.L, static_cast<int>(std::min(elements, kLargestHint)),
                    static_cast<int>(std::min(keys, kLargestHint)));
}

}  // namespace detail

using detail::lenient;

Nested::Nested(Call& call, int tableIndex)
    : outer(call.path),
      table(tableIndex),
      depth(outer != nullptr ? outer->depth + 1 : 1),
      call_(call),
      root_(outer != nullptr ? outer->root_ : *this) {
    if (depth > kMaxDepth) call.refuse(tableIndex, "the table contains itself, or is nested over 100 deep");
    if (++root_.tablesSeen_ > kMaxTables) call.refuse(tableIndex, "the value holds over a million tables");
    call.reserveStack(12);
    call.path = this;
}

bool Call::onlyNilFrom(int position) const {
    for (; position <= count; ++position) {
        if (!isNil(base + position)) return false;
    }
    return true;
}

GB_DIRECT bool Call::boolean(int index) {
    bool value = false;
    return detail::cellAt(*this, index).boolean(value) ? value : detail::booleanByApi(*this, index);
}

GB_DIRECT int Call::int32(int index) {
    std::int64_t value = 0;
    if (GB_LIKELY(detail::cellAt(*this, index).integer(value) && value == static_cast<int>(value))) {
        return static_cast<int>(value);
    }
    return detail::int32ByApi(*this, index);
}

GB_DIRECT std::int64_t Call::integer(int index, std::int64_t min, std::int64_t max) {
    std::int64_t value = 0;
    if (GB_LIKELY(detail::cellAt(*this, index).integer(value) && value >= min && value <= max)) return value;
    return detail::integerByApi(*this, index, min, max);
}

std::uint64_t Call::uint64(int index) {
    std::uint64_t value = 0;
    if (detail::readLargeUnsigned(*this, index, value)) return value;
    return static_cast<std::uint64_t>(integer(index, INT64_MIN, INT64_MAX));
}

GB_DIRECT double Call::number(int index) {
    double value = 0;
    return detail::cellAt(*this, index).number(value) ? value : detail::numberByApi(*this, index);
}

GB_DIRECT const char* Call::string(int index, std::size_t& size) {
    const char* text = detail::cellAt(*this, index).shortText(size);
    return GB_LIKELY(text != nullptr) ? text : detail::stringByApi(*this, index, size);
}

GB_FLATTEN GB_DIRECT std::string& Call::stringCopy(int index) {
    std::size_t size = 0;
    const char* data = string(index, size);
    detail::Temporary& slot = detail::beginTemporary(*this, sizeof(std::string), alignof(std::string));
    auto* copy = ::new (slot.object) std::string(data, size);
    slot.destruct = detail::destruct<std::string>;
    return *copy;
}

void* Call::lightPointer(int index) {
    if (lua_type(L, index) != LUA_TLIGHTUSERDATA && !isNil(index)) mismatch(index, "light userdata");
    return lua_touserdata(L, index);
}

int Call::matchBoolean(int index) {
    if (lua_type(L, index) == LUA_TBOOLEAN) return 0;
    return lenient(*this) && isNil(index) ? detail::kCostOfCoercion : kNoMatch;
}

GB_DIRECT int Call::matchInteger(int index, std::int64_t min, std::int64_t max, int cost) {
    std::int64_t value = 0;
    std::uint64_t large = 0;
    if (!detail::readInteger(*this, index, value)) {
        if (max == INT64_MAX && detail::readLargeUnsigned(*this, index, large)) return cost;
        if (!detail::coerceToInteger(*this, index, value)) return kNoMatch;
        cost += lenient(*this) ? detail::kCostOfCoercion : detail::kCostOfFloatAsInteger;
    }
    if (value >= min && value <= max) return cost;
    return detail::wrapsAround(*this, value, min, max) ? cost + detail::kCostOfCoercion : kNoMatch;
}

GB_DIRECT int Call::matchNumber(int index, int cost) {
    std::int64_t value = 0;
    if (detail::readInteger(*this, index, value)) return cost + detail::kCostOfIntegerAsFloat;
    if (lua_type(L, index) == LUA_TNUMBER) return cost;
    return lenient(*this) && lua_isnumber(L, index) != 0 ? cost + detail::kCostOfCoercion - 3 : kNoMatch;
}

GB_DIRECT int Call::matchString(int index, int cost) {
    const int type = lua_type(L, index);
    if (type == LUA_TSTRING) return cost;
    if (type == LUA_TUSERDATA && detail::standardBase(*this, index, typeKey<std::string>) != nullptr)
        return cost + detail::kCostOfTable;
    return lenient(*this) && (type == LUA_TNUMBER || type <= LUA_TNIL) ? 2 * detail::kCostOfCoercion : kNoMatch;
}

GB_DIRECT int Call::pushBoolean(bool value) { return detail::pushAs<bool>(*this, value); }

GB_DIRECT int Call::pushInteger(std::int64_t value) { return detail::pushAs<lua_Integer>(*this, value); }

GB_DIRECT int Call::pushNumber(double value) { return detail::pushAs<lua_Number>(*this, value); }

void Call::pushInt64(std::int64_t value) {
    if (!lua::holdsExactly(value)) fail("a 64-bit integer would lose precision as a number of this Lua");
    lua::pushInteger(L, value);
}

void Call::pushUint64(std::uint64_t value) {
    const auto number = static_cast<double>(value);
    if (lua::kHasIntegers || value <= INT64_MAX) return pushInt64(static_cast<std::int64_t>(value));
    if (number >= 0x1p64 || static_cast<std::uint64_t>(number) != value) return pushInt64(INT64_MAX);  // which fails
    lua_pushnumber(L, number);
}

void Call::pushText(const char* data, std::size_t size) {
    const auto push = [&] { lua_pushlstring(L, size != 0 ? data : "", size); };
    if ((flags & detail::kProtected) != 0) return push();
    protect(push);
}

/// Short text waits in the scratch space until the wrapper's objects are gone, which saves a protected call.
GB_DIRECT int Call::returnText(const char* data, std::size_t size) {
    const std::size_t used = (flags & detail::kNeedsFinish) != 0 ? scratchUsed : 0;
    if ((flags & detail::kDefersText) == 0 || (flags & detail::kProtected) != 0 || size > kScratchSize - used) {
        pushText(data, size);
        return 1;
    }
    if ((flags & detail::kNeedsFinish) == 0) temporaries = nullptr;
    flags |= detail::kNeedsFinish | detail::kDeferredText;
    if (size != 0) std::memcpy(scratch + used, data, size);
    text = scratch + used;
    textSize = size;
    scratchUsed = kScratchSize;
    return 1;
}

GB_DIRECT int Call::returnBorrowedText(const std::string& borrowed) {
    if (!lua::kCopiesTextFirst || (flags & (detail::kDefersText | detail::kAllocatesWithCare)) != detail::kDefersText) {
        return returnText(borrowed.data(), borrowed.size());
    }
    state->current = outer;  // as in allocating(), but nothing is used afterwards
    lua_pushlstring(L, borrowed.data(), borrowed.size());
    state->current = this;
    return 1;
}

GB_DIRECT int Call::adoptText() {
    const std::unique_ptr<std::string, void (*)(void*)> made(std::launder(reinterpret_cast<std::string*>(newText)),
                                                             detail::destruct<std::string>);
    return returnText(made->data(), made->size());
}

}  // namespace genbindings
