#include "genbindings/bounds.h"

#include "../core/errors.h"

namespace genbindings {
namespace detail {
namespace {

constexpr const char* kIfUnbounded = " (if C++ takes others, add the rule unbounded)";

[[noreturn]] GB_COLD void refuseOutside(Call& call, int position, std::string_view expected) {
    const int index = call.stackIndex(position);
    call.refuse(index, join({"expected ", expected, ", got ", describe(call, index), kIfUnbounded}));
}

[[noreturn]] GB_COLD void refuseReckoned(Call& call, int position, std::string_view deed) {
    if (position == 0) refuseCall({"C++ would ", deed, kIfUnbounded});
    call.refuse(call.stackIndex(position), join({"C++ would ", deed, kIfUnbounded}));
}

}  // namespace

GB_COLD void refuseIndex(Call& call, int position, std::uint64_t size) {
    if (size == 0) refuseOutside(call, position, "an index, but there are no elements");
    refuseOutside(call, position, join({"an index from 0 to ", std::to_string(size - 1)}));
}

GB_COLD void refuseElement(Call& call, int position, std::uint64_t index, std::uint64_t size) {
    if (size == 0) refuseReckoned(call, position, "take an element, but there are none");
    const std::string taken = std::to_string(static_cast<std::int64_t>(index));
    refuseReckoned(call, position, join({"take index ", taken, " of ", std::to_string(size), " elements"}));
}

GB_COLD void refuseDivision(Call& call, int position) { refuseReckoned(call, position, "divide by zero"); }

GB_COLD void refuseAsserted(Call& call, int position, const char* condition) {
    refuseReckoned(call, position, join({"fail its assertion that ", condition}));
}

GB_COLD void refuseLength(Call& call, int position, std::uint64_t size) {
    refuseOutside(call, position, join({"a length from 0 to ", std::to_string(size)}));
}

}  // namespace detail

GB_COLD void refuseKey(Call& call, int position) { detail::refuseOutside(call, position, "a key that is there"); }

void escapeFormat(Call& call, int position) {
    const int index = call.stackIndex(position);
    if (lua_type(call.L, index) != LUA_TSTRING) return;
    const std::string_view text(lua_tostring(call.L, index), lua::rawLength(call.L, index));
    if (text.find('%') == std::string_view::npos) return;
    std::string escaped;
    for (const char character : text) escaped.append(character == '%' ? 2 : 1, character);
    call.pushText(escaped.data(), escaped.size());
    lua_replace(call.L, index);
}

}  // namespace genbindings
