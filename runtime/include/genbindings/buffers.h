// Pointers that a rule has given a length, character arrays, and strings of wide characters.
#pragma once
#include "genbindings/hide_macros.h"

#include <algorithm>
#include <memory>

#include "genbindings/containers.h"

namespace genbindings {
namespace detail {

/// A size that a script asks for, in elements.
std::size_t requestedSize(Call& call, int position, std::size_t elementSize);
std::u32string decodeUtf8(Call& call, int index);
void pushUtf8(Call& call, const char32_t* data, std::size_t size);
void pushUtf8(Call& call, const char16_t* data, std::size_t size);
std::u16string decodeUtf8To16(Call& call, int index);

}  // namespace detail

// Values that C++ may change, and that go back to Lua after the result.

template <class T>
T& output(Call& call) {
    return call.temporary<T>([] { return T(); });
}

template <class T>
T& input(Call& call, int position) {
    if constexpr (std::is_class_v<T> && !detail::kIsText<T> && !detail::kIsObject<T>) {
        if (void* viewed = detail::viewedContainer(call, position, typeKey<T>)) return *static_cast<T*>(viewed);
    }
    return call.temporary<T>([&] { return Converter<T>::get(call, call.stackIndex(position)); });
}

template <class T>
T& inputOrDefault(Call& call, int position) {
    return call.omits(position) ? output<T>(call) : input<T>(call, position);
}

template <class T>
T* inputOrNull(Call& call, int position) {
    return call.isNull(call.stackIndex(position)) ? nullptr : std::addressof(input<T>(call, position));
}

/// Pushes exactly one Lua value, and moves out of `value` if that is the call's own.
template <class T>
int pushOutput(Call& call, T& value) {
    using Plain = std::remove_const_t<T>;
    using Source = std::conditional_t<std::is_const_v<T>, T&, T&&>;
    if constexpr (detail::kInfallible<Plain>) {
        Converter<Plain>::push(call, static_cast<Source>(value));
    } else if (detail::kIsObject<Plain> || call.ownsTemporary(std::addressof(value))) {
        call.protect([&] { Converter<Plain>::push(call, static_cast<Source>(value)); });
    } else {
        call.protect([&] { Converter<Plain>::push(call, value); });
    }
    return 1;
}

/// Elements that the call owns. One spare zero follows them, so that a buffer of characters is terminated.
template <class T>
struct Buffer {
    explicit Buffer(std::size_t count) : items(new T[count + 1]()), size(count) {}

    /// The size, for a length parameter of that type.
    template <class Length>
    Length length(Call& call) const {
        if (size > static_cast<std::size_t>((std::numeric_limits<Length>::max)())) {
            call.fail("an argument is too long for its length parameter");
        }
        return static_cast<Length>(size);
    }
    T* begin() const { return items.get(); }
    T* end() const { return items.get() + size; }

    std::unique_ptr<T[]> items;
    std::size_t size;
};

template <class T>
struct Converter<Buffer<T>> {
    static Buffer<T> get(Call& call, int index) {
        Buffer<T> buffer(detail::listLength(call, index));
        T* next = buffer.begin();
        detail::readList<T>(call, index, buffer.size, [&](T&& value) { *next++ = std::move(value); });
        return buffer;
    }
    static int match(Call& call, int index) { return detail::matchList(call, index, detail::matchPart<T>); }
    static void push(Call& call, const Buffer<T>& buffer) { detail::pushList<T>(call, buffer, buffer.size); }
};

/// An `argv`. The strings are copies that C++ may change, which lie behind the null that ends the pointers.
template <>
struct Converter<Buffer<char*>> {
    static Buffer<char*> get(Call& call, int index) {
        const std::size_t count = detail::listLength(call, index);
        std::string texts;
        detail::readList<NoNull<const char*>>(call, index, count, [&](const char* text) { (texts += text) += '\0'; });
        Buffer<char*> buffer(count + 1 + texts.size() / sizeof(char*));
        buffer.size = count;
        char* text = reinterpret_cast<char*>(buffer.end() + 1);
        texts.copy(text, texts.size());
        for (char*& item : buffer) item = std::exchange(text, text + std::strlen(text) + 1);
        return buffer;
    }
    static int match(Call& call, int index) { return Converter<Buffer<const char*>>::match(call, index); }
    static void push(Call& call, const Buffer<char*>& buffer) {
        detail::pushList<const char*>(call, buffer, buffer.size);
    }
};

/// A zeroed buffer of as many elements as the argument says.
template <class T>
Buffer<T>& outputBuffer(Call& call, int position) {
    return call.temporary<Buffer<T>>([&] { return Buffer<T>(detail::requestedSize(call, position, sizeof(T))); });
}

/// A copy of a string's bytes, which C++ may change.
inline Buffer<char>& byteBuffer(Call& call, int position) {
    std::size_t size = 0;
    const char* data = call.string(call.stackIndex(position), size);
    auto& buffer = call.temporary<Buffer<char>>([&] { return Buffer<char>(size); });
    std::copy_n(data, size, buffer.begin());
    return buffer;
}

inline Buffer<char>& fixedBytes(Call& call, std::size_t size) {
    return call.temporary<Buffer<char>>([&] { return Buffer<char>(size); });
}

void requireLength(Call& call, int position, std::size_t size, std::size_t required);
/// For an array whose length parameter belongs to an earlier one too.
void requireSameLength(Call& call, int position, std::size_t size, std::size_t earlier);

/// The length of a string argument, for a length parameter of that type.
template <class Length>
Length lengthOf(Call& call, std::string_view bytes) {
    if (bytes.size() > static_cast<std::size_t>((std::numeric_limits<Length>::max)())) {
        call.fail("a string is too long for its length parameter");
    }
    return static_cast<Length>(bytes.size());
}

template <class Length>
int pushBytes(Call& call, const void* data, Length length) {
    if (data == nullptr) return call.push(nullptr);
    const std::size_t size = length > 0 ? static_cast<std::size_t>(length) : 0;
    return call.push(std::string_view(static_cast<const char*>(data), size));
}

template <class T, class Length>
int pushArray(Call& call, T* data, Length length) {
    if (data == nullptr) return call.push(nullptr);
    struct Span {
        T* begin() const { return first; }
        T* end() const { return first + size; }
        T* first;
        std::size_t size;
    };
    const Span span{data, length > 0 ? static_cast<std::size_t>(length) : 0};
    call.protect([&] { detail::pushList<std::remove_cv_t<T>>(call, span, span.size); });
    return 1;
}

template <class Span>
int pushSpan(Call& call, Span span) {
    call.protect([&] { detail::pushList<typename Span::value_type>(call, span, span.size()); });
    return 1;
}

/// The text in a character array, which need not be terminated.
inline std::string_view textIn(const char* array, std::size_t capacity) {
    return {array, static_cast<std::size_t>(std::find(array, array + capacity, '\0') - array)};
}

/// Copies argument 1 into a character array, with a terminator.
void assignText(Call& call, char* array, std::size_t capacity);

/// Lua sees wide strings as UTF-8.
template <class Char>
struct WideStringConverter {
    using String = std::basic_string<Char>;
    using Unit = std::conditional_t<sizeof(Char) == sizeof(char16_t), char16_t, char32_t>;

    static String get(Call& call, int index) {
        if constexpr (sizeof(Char) == sizeof(char16_t)) {
            const std::u16string units = detail::decodeUtf8To16(call, index);
            return {units.begin(), units.end()};
        } else {
            const std::u32string units = detail::decodeUtf8(call, index);
            return {units.begin(), units.end()};
        }
    }
    static int match(Call& call, int index) { return call.matchString(index, 3 + static_cast<int>(sizeof(Char))); }
    static void push(Call& call, std::basic_string_view<Char> text) {
        using Units = std::basic_string<Unit>;
        const Units& units = call.temporary<Units>([&] { return Units(text.begin(), text.end()); });
        detail::pushUtf8(call, units.data(), units.size());
    }
};

template <>
struct Converter<std::wstring> : WideStringConverter<wchar_t> {};
template <>
struct Converter<std::u16string> : WideStringConverter<char16_t> {};
template <>
struct Converter<std::u32string> : WideStringConverter<char32_t> {};

template <>
struct Converter<const wchar_t*> {
    static const wchar_t* get(Call& call, int index, unsigned how = detail::kNullable) {
        if (call.cString(index, how) == nullptr) return nullptr;
        return call.temporary<std::wstring>([&] { return Converter<std::wstring>::get(call, index); }).c_str();
    }
    static int match(Call& call, int index) { return call.isNull(index) ? 9 : call.matchString(index, 9); }
    static void push(Call& call, const wchar_t* text) {
        if (text == nullptr) return lua_pushnil(call.L);
        Converter<std::wstring>::push(call, text);
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
