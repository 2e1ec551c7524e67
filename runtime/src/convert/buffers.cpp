#include "genbindings/buffers.h"

#include <codecvt>
#include <locale>

#include "../core/errors.h"

// The standard deprecates these conversions, but offers no others.
GB_PUSH_WARNINGS
GB_QUIET

namespace genbindings {
namespace detail {
namespace {

using Utf32 = std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t>;
using Utf16 = std::wstring_convert<std::codecvt_utf8_utf16<char16_t>, char16_t>;

template <class Conversion>
GB_COLD typename Conversion::wide_string decode(Call& call, int index) {
    std::size_t size = 0;
    const char* data = call.string(index, size);
    try {
        Conversion conversion;
        auto text = conversion.from_bytes(data, data + size);
        if (conversion.converted() == size) return text;
    } catch (const std::range_error&) {  // NOLINT(bugprone-empty-catch): refused below
    }
    call.refuse(index, "the string is not valid UTF-8");
}

template <class Conversion, class Unit>
GB_COLD void encode(Call& call, const Unit* data, std::size_t size) {
    const auto& bytes = call.temporary<std::string>([&] { return Conversion().to_bytes(data, data + size); });
    call.pushText(bytes.data(), bytes.size());
}

}  // namespace

std::size_t requestedSize(Call& call, int position, std::size_t elementSize) {
    constexpr std::size_t kLargestBuffer = std::size_t{1} << 30U;
    const auto most = static_cast<std::int64_t>(kLargestBuffer / elementSize);
    return static_cast<std::size_t>(call.integer(call.stackIndex(position), 0, most));
}

std::u32string decodeUtf8(Call& call, int index) { return decode<Utf32>(call, index); }
std::u16string decodeUtf8To16(Call& call, int index) { return decode<Utf16>(call, index); }
void pushUtf8(Call& call, const char32_t* data, std::size_t size) { encode<Utf32>(call, data, size); }
void pushUtf8(Call& call, const char16_t* data, std::size_t size) { encode<Utf16>(call, data, size); }

}  // namespace detail

void requireLength(Call& call, int position, std::size_t size, std::size_t required) {
    if (size != required)
        call.refuse(call.stackIndex(position), detail::join({"expected ", std::to_string(required), " bytes"}));
}

void requireSameLength(Call& call, int position, std::size_t size, std::size_t earlier) {
    if (size == earlier) return;
    call.refuse(call.stackIndex(position), detail::join({"expected a length of ", std::to_string(earlier),
                                                         " as in the earlier array, got ", std::to_string(size)}));
}

void assignText(Call& call, char* array, std::size_t capacity) {
    std::size_t size = 0;
    const char* data = call.string(call.stackIndex(1), size);
    if (size >= capacity) call.refuse(call.stackIndex(1), "the string is too long for the array");
    std::fill(std::copy_n(data, size, array), array + capacity, '\0');
}

}  // namespace genbindings

GB_POP_WARNINGS
