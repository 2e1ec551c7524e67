// Lua sees an atomic as its value.
#pragma once
#include "genbindings/hide_macros.h"

#include <atomic>

#include "genbindings/convert.h"

namespace genbindings {

template <class T>
struct Converter<std::atomic<T>> {
    static std::atomic<T> get(Call& call, int index) { return {Converter<T>::get(call, index)}; }
    static int match(Call& call, int index) { return detail::match<T>(call, index) + 1; }
    static void push(Call& call, const std::atomic<T>& value) { Converter<T>::push(call, value.load()); }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
