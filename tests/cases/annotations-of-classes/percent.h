#pragma once
#include <genbindings/convert.h>

#include "api.h"

template <>
struct genbindings::Converter<api::Percent> {
    static api::Percent get(Call& call, int index) { return {static_cast<int>(call.integer(index, 0, 100))}; }
    static void push(Call& call, const api::Percent& percent) { lua_pushinteger(call.L, percent.value); }
};
