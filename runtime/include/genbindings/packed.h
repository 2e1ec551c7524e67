// Arrays in packed structs, whose elements may be at any address.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/containers.h"

namespace genbindings {

namespace detail {
/// For the object on top of the stack.
void makeResultConst(Call& call);
}  // namespace detail

template <class T>
struct Unaligned {
    Unaligned() = default;
    Unaligned(const T& value) { std::memcpy(bytes, GB_ADDRESS_OF(value), sizeof bytes); }

    unsigned char bytes[sizeof(T)];
};

template <class T>
struct Converter<Unaligned<T>> {
    static Unaligned<T> get(Call& call, int index) { return Converter<T>::get(call, index); }
    static int match(Call& call, int index) { return detail::match<T>(call, index); }
    static void push(Call& call, const Unaligned<T>& element) {
        alignas(T) unsigned char aligned[sizeof(T)];
        std::memcpy(aligned, element.bytes, sizeof aligned);
        Converter<T>::push(call, std::move(*std::launder(reinterpret_cast<T*>(aligned))));
        if constexpr (detail::kIsObject<T>) detail::makeResultConst(call);  // a write to the copy would be lost
    }
};

namespace detail {
template <class T>
struct AsUnaligned {
    using Type = std::conditional_t<std::is_const_v<T>, const Unaligned<std::remove_const_t<T>>, Unaligned<T>>;
};
template <class T, std::size_t N>
struct AsUnaligned<T[N]> {
    using Type = typename AsUnaligned<T>::Type[N];
};
}  // namespace detail

/// The array at that address, with elements that need no alignment.
template <class Array>
auto& unaligned(const void* address) {
    return *static_cast<typename detail::AsUnaligned<Array>::Type*>(const_cast<void*>(address));
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"
