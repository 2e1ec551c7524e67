// A result that holds a value or an error, as std::expected does.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/convert.h"

namespace genbindings {

/// Pushes the value or the error as one Lua value of its own. With `Moves`, it is taken out of the result.
template <bool Moves, class Item>
int pushHeld(Call& call, Item&& item) {
    using T = detail::Plain<Item>;
    call.protect([&] {
        if constexpr (Moves) {
            Converter<T>::push(call, std::move(const_cast<T&>(item)));
        } else {
            Converter<T>::push(call, item);
        }
    });
    return 1;
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"
