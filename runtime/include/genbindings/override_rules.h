// Arguments and results of overrides that a rule speaks about. Each mirrors what a wrapper does under that rule, so
// that an override can hand its arguments to the C++ version, and return what that returns.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/buffers.h"
#include "genbindings/ownership.h"
#include "genbindings/subclass.h"

namespace genbindings {

/// What an override is given for a place that C++ points to.
enum class Given { Nothing, Size, Contents };

/// One value. It may be null.
template <class T, Given What>
struct Place {
    T* pointer;
};

/// Elements that Lua sees as a table. An override returns no more than there are, or with `Exact` just as many.
template <class T, Given What, bool Exact = false>
struct Elements {
    T* data;
    std::size_t size;
};

/// Bytes that Lua sees as a string.
template <class T, Given What>
struct Bytes {
    T* data;
    std::size_t size;
};

/// An object, by pointer or reference, that the method destroys.
template <class Parameter>
struct Doomed {
    Parameter value;
};

/// A counted object, together with one reference to it.
template <class T>
struct Retained {
    T* pointer;
};

template <class Length>
std::size_t sizeFrom(Length length) {
    return length > 0 ? static_cast<std::size_t>(length) : 0;
}

/// Without an end, the bytes are a C string.
inline std::size_t sizeBetween(const void* begin, const void* end) {
    const auto* first = static_cast<const char*>(begin);
    if (first == nullptr) return 0;
    return end != nullptr ? sizeFrom(static_cast<const char*>(end) - first) : std::strlen(first);
}

template <class T>
struct Converter<Retained<T>> : detail::Infallible {
    static Retained<T> get(Call& call, int index) {
        T* object = Converter<T*>::get(call, index);
        detail::retainForCaller(call, detail::erased(object), typeKey<std::remove_cv_t<T>>);
        return {object};
    }
    static void push(Call& call, Retained<T> retained) { pushRetained(call, retained.pointer); }
};

namespace detail {

/// What is not const takes the override's next result. Nil leaves it as it was.
template <class T, Given What>
struct PassingPointer {
    static constexpr int kArguments = What == Given::Nothing ? 0 : 1;
    static constexpr int kResults = std::is_const_v<T> ? 0 : 1;

    /// The stack index of that result, or 0 if there is nothing to store, or nowhere.
    static int nextResult(Invocation& call, T* target, int& position) {
        const int index = call.stackIndex(++position);
        return target == nullptr || call.isNil(index) ? 0 : index;
    }

    static void pushSize(Invocation& call, T* data, std::size_t size) { call.push(data != nullptr ? size : 0); }
};

inline void requireRoom(Call& call, int index, std::size_t size, std::size_t room, const char* unit) {
    if (size <= room) return;
    call.refuse(index, "expected at most " + std::to_string(room) + unit + ", got " + std::to_string(size));
}

template <class T, Given What>
struct Passing<Place<T, What>> : PassingPointer<T, What> {
    static void push(Invocation& call, Place<T, What> place) {
        if constexpr (What == Given::Contents) {
            place.pointer != nullptr ? pushOutput(call, std::as_const(*place.pointer)) : call.push(nullptr);
        }
    }
    static void read(Invocation& call, Place<T, What> place, int& position) {
        if constexpr (!std::is_const_v<T>) {
            const int index = Passing::nextResult(call, place.pointer, position);
            if (index == 0) return;
            if constexpr (std::is_pointer_v<T> || std::is_same_v<T, std::string_view>) call.holdResult(position);
            *place.pointer = Converter<T>::get(call, index);
            if constexpr (kIsObject<T>) call.holdIfPointedInto(position);
        }
    }
};

template <class T, Given What, bool Exact>
struct Passing<Elements<T, What, Exact>> : PassingPointer<T, What> {
    static void push(Invocation& call, Elements<T, What, Exact> elements) {
        if constexpr (What == Given::Contents) pushArray(call, static_cast<const T*>(elements.data), elements.size);
        if constexpr (What == Given::Size) Passing::pushSize(call, elements.data, elements.size);
    }
    static void read(Invocation& call, Elements<T, What, Exact> elements, int& position) {
        if constexpr (!std::is_const_v<T>) {
            const int index = Passing::nextResult(call, elements.data, position);
            if (index == 0) return;
            const std::size_t size = listLength(call, index, Exact ? static_cast<std::ptrdiff_t>(elements.size) : -1);
            requireRoom(call, index, size, elements.size, " elements");
            if constexpr (kIsObject<T>) call.holdResult(position);
            T* next = elements.data;
            readList<T>(call, index, size, [&](T&& value) { *next++ = std::move(value); });
        }
    }
};

template <class T, Given What>
struct Passing<Bytes<T, What>> : PassingPointer<T, What> {
    static void push(Invocation& call, Bytes<T, What> bytes) {
        if constexpr (What == Given::Contents) pushBytes(call, bytes.data, bytes.size);
        if constexpr (What == Given::Size) Passing::pushSize(call, bytes.data, bytes.size);
    }
    static void read(Invocation& call, Bytes<T, What> bytes, int& position) {
        if constexpr (!std::is_const_v<T>) {
            const int index = Passing::nextResult(call, bytes.data, position);
            if (index == 0) return;
            std::size_t size = 0;
            const char* text = call.string(index, size);
            requireRoom(call, index, size, bytes.size, " bytes");
            std::memcpy(bytes.data, text, size);
            if constexpr (std::is_same_v<T, char>) {
                if (size < bytes.size) bytes.data[size] = '\0';
            }
        }
    }
};

template <class Parameter>
struct Passing<Doomed<Parameter>> {
    static constexpr int kArguments = 1;
    static constexpr int kResults = 0;

    static void push(Invocation& call, Doomed<Parameter> doomed) {
        pushArgument<Parameter>(call, doomed.value);
        permitDestruction(call);
    }
    static void read(Invocation& /*call*/, Doomed<Parameter> /*doomed*/, int& /*position*/) {}
};

}  // namespace detail
}  // namespace genbindings

#include "genbindings/restore_macros.h"
