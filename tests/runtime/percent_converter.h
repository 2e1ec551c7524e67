#pragma once

#include <genbindings/convert.h>

#include <charconv>

#include "workshop.h"

/// A string such as "40%".
template <>
struct genbindings::Converter<workshop::Percent> {
    static workshop::Percent get(Call& call, int index) {
        std::size_t size = 0;
        const char* text = call.string(index, size);
        workshop::Percent percent{};
        const auto [rest, error] = std::from_chars(text, text + size, percent.value);
        if (error != std::errc() || std::string_view(rest) != "%") call.refuse(index, "it is not a percentage");
        return percent;
    }
    static void push(Call& call, const workshop::Percent& percent) { lua_pushfstring(call.L, "%d%%", percent.value); }
    static int match(Call& call, int index) { return lua_type(call.L, index) == LUA_TSTRING ? 0 : kNoMatch; }
};
