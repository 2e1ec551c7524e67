// Lua sees a std::bitset as an integer or, above 64 bits, as a string of 0 and 1 with the highest bit first.
#pragma once
#include "genbindings/hide_macros.h"

#include <bitset>

#include "genbindings/convert.h"

namespace genbindings {

template <std::size_t N>
struct Converter<std::bitset<N>> {
    static constexpr bool kIsInteger = N <= 64;
    using Limits = std::conditional_t < N<64, Range<0, static_cast<std::int64_t>((std::uint64_t{1} << (N % 64)) - 1)>,
                                          std::numeric_limits<std::uint64_t>>;
    using Integer = detail::IntegerConverter<std::uint64_t, std::uint64_t, Limits, detail::kCostOfEnum + 1>;

    static std::bitset<N> get(Call& call, int index) {
        if constexpr (kIsInteger) {
            return Integer::get(call, index);
        } else {
            const std::string_view digits = Converter<std::string_view>::get(call, index);
            if (digits.size() > N || digits.find_first_not_of("01") != std::string_view::npos) {
                call.refuse(index, "expected a string of at most " + std::to_string(N) + " digits 0 and 1");
            }
            return std::bitset<N>(digits.data(), digits.size());
        }
    }
    static int match(Call& call, int index) {
        return kIsInteger ? Integer::match(call, index) : call.matchString(index, 9);
    }
    static void push(Call& call, const std::bitset<N>& bits) {
        if constexpr (kIsInteger) {
            Integer::push(call, bits.to_ullong());
        } else {
            Converter<std::string>::push(call, call.temporary<std::string>([&] { return bits.to_string(); }));
        }
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
