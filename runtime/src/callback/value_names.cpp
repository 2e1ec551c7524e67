#include "value_names.h"

#include "../core/errors.h"
#include "../core/link.h"

namespace genbindings::detail {
namespace {

constexpr std::string_view kAfterScript = ": ";

std::string_view givenName(const Reference& value) {
    return value && value.slot()->name != nullptr ? std::string_view(*value.slot()->name) : std::string_view();
}

std::string suffixOf(const Key& key) {
    if (const auto* text = std::get_if<std::string>(&key)) return join({".", *text});
    if (const auto* number = std::get_if<std::int64_t>(&key)) return join({"[", std::to_string(*number), "]"});
    return "[...]";
}

void giveName(const Reference& value, std::string_view name) {
    constexpr std::size_t kLongest = 300;  // or else the names along a linked list would take quadratic space
    const std::size_t cut = name.size() > kLongest ? name.size() - kLongest : 0;
    if (value) value.slot()->name = std::make_unique<std::string>(join({cut != 0 ? "..." : "", name.substr(cut)}));
}

}  // namespace

std::string followedBy(std::string_view name, std::string_view rest) {
    const bool hasKey = !name.empty() && (name.size() < 2 || name.substr(name.size() - 2) != kAfterScript);
    if (!hasKey) rest.remove_prefix(rest.substr(0, 1) == "." ? 1 : (rest.substr(0, 2) == kAfterScript ? 2 : 0));
    return join({name, rest});
}

std::string nameOf(const Reference& root, const Step* last) {  // NOLINT(misc-no-recursion)
    if (last == nullptr) return std::string(givenName(root));
    return followedBy(nameOf(root, last->before.get()), suffixOf(last->key));
}

std::string keySuffix(Call& call, int index) {
    if (lua_type(call.L, index) == LUA_TSTRING) return join({".", lua_tostring(call.L, index)});
    std::int64_t number = 0;
    return lua::readWholeNumber(call.L, index, number) ? suffixOf(number) : join({"[", describe(call, index), "]"});
}

Reference namedReference(Call& call, int index, std::string_view name) {
    Reference value = Converter<Reference>::get(call, index);
    giveName(value, name);
    return value;
}

Reference fromScript(Reference value, std::string_view script) {
    giveName(value, join({script, kAfterScript}));
    return value;
}

}  // namespace genbindings::detail
