// Lua sees a std::filesystem::path as a string.
#pragma once
#include "genbindings/hide_macros.h"

#include <filesystem>

#include "genbindings/convert.h"

namespace genbindings {

template <>
struct Converter<std::filesystem::path> {
    static std::filesystem::path get(Call& call, int index) {
        if (call.isNull(index)) return Converter<std::string>::get(call, index);
        return call.cString(index, 0);
    }
    static int match(Call& call, int index) { return call.matchString(index, 3); }
    static void push(Call& call, const std::filesystem::path& path) {
        Converter<std::string>::push(call, call.temporary<std::string>([&] { return path.string(); }));
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
